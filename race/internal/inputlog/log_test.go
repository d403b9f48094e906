package inputlog_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	_ "github.com/racekit-go/racekit/internal/seedtest"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race/internal/inputlog"
)

// notes is a player that writes down each item.
type notes struct {
	inputs []physics.Input
	items  []string
}

func (n *notes) Inputs() []physics.Input   { return n.inputs }
func (n *notes) Step() error               { return n.add("step %v", n.inputs) }
func (n *notes) Command(data []byte) error { return n.add("command %q", data) }
func (n *notes) Check(hash uint16) error   { return n.add("check %d", hash) }

func (n *notes) add(format string, args ...any) error {
	n.items = append(n.items, fmt.Sprintf(format, args...))
	return nil
}

func TestALogPlaysWhatWasWritten(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		cars := rapid.IntRange(1, 4).Draw(t, "cars")
		written := notes{inputs: make([]physics.Input, cars)}
		var log inputlog.Log
		check := func(t *rapid.T) {
			hash := rapid.Uint16().Draw(t, "hash")
			log.Check(hash)
			require.NoError(t, written.Check(hash))
		}
		t.Repeat(map[string]func(*rapid.T){
			"step": func(t *rapid.T) {
				before := slices.Clone(written.inputs)
				written.inputs[rapid.IntRange(0, cars-1).Draw(t, "car")] = rapid.Make[physics.Input]().Draw(t, "input")
				log.Step(before, written.inputs)
				require.NoError(t, written.Step())
			},
			"command": func(t *rapid.T) {
				data := rapid.SliceOf(rapid.Byte()).Draw(t, "data")
				log.Command(data)
				require.NoError(t, written.Command(data))
			},
			"check": check,
		})
		check(t)

		played := notes{inputs: make([]physics.Input, cars)}
		for reader := log.Reader(); !reader.AtEnd(); {
			require.NoError(t, reader.PlayToCheck(&played))
		}
		require.Equal(t, written, played)
	})
}

func FuzzReader(f *testing.F) {
	var seed inputlog.Log
	seed.Command([]byte("pit"))
	seed.Step(make([]physics.Input, 2), []physics.Input{{Steer: 9}, {Nitro: true, Buttons: 300}})
	seed.Check(7)
	f.Add(seed.Bits.Bytes)
	f.Fuzz(func(t *testing.T, data []byte) {
		var log inputlog.Log
		log.Bits.Bytes = data
		reader, played := log.Reader(), notes{inputs: make([]physics.Input, 2)}
		var err error
		for err == nil {
			err = reader.PlayToCheck(&played)
		}
		require.ErrorIs(t, err, inputlog.ErrTruncated)
		require.LessOrEqual(t, len(played.items), 8*len(data))
	})
}
