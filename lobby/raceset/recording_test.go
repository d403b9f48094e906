package raceset_test

import (
	"crypto/rand"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/race/rules"
	"github.com/racekit-go/racekit/track"
)

// radio takes any command, which makes a recording long in little time.
type radio struct{ rules.Base[int, int] }

func newRadio() rules.Based {
	r := &radio{}
	r.Kind = "radio"
	return r
}

func (*radio) Command(*race.Tower, int, string) error { return nil }

func TestALongRecordingIsHandedOverBeforeItCostsTheRoomItsCheckpoints(t *testing.T) {
	config := raceset.DefaultConfig()
	config.Races, config.KeepReplay, config.Break, config.Race.TimeLimit = 2, true, 0, 10*time.Second
	config.NewRules = func(*track.Track, uint64) ([]race.Rule, error) { return []race.Rule{newRadio()}, nil }
	mode := raceset.Mode("m", config)
	mode.Seats = 1
	lobbyConfig := lobby.DefaultConfig(mode)
	lobbyConfig.KeepResults, lobbyConfig.KeepPieces = true, true
	l, err := lobby.New(lobbyConfig, rand.Reader, time.Now())
	require.NoError(t, err)
	ticket, err := l.Quick("m", lobby.Player{ID: "a"})
	require.NoError(t, err)
	room := ticket.Room

	var pieces []lobby.Piece
	chatter := raceset.RuleCommand{Kind: "radio", Data: strings.Repeat("x", 1000)}
	for second := 0; room.Phase() != lobby.Finished; second++ {
		room.Advance(time.Second, nil)
		for n := 0; second < 3 && n < 10_000; n++ {
			require.NoError(t, room.Direct(chatter))
		}
		room.Advance(time.Second/10, nil)
		for _, piece := range room.Pieces() {
			pieces = append(pieces, piece)
			room.Delivered(piece.Key())
		}
		saved, err := room.AppendBinary(nil)
		require.NoError(t, err)
		require.Less(t, len(saved), 25<<20)
	}

	replay, err := race.OpenPieces(len(pieces), func(n int) ([]byte, error) { return pieces[n].Data, nil })
	require.NoError(t, err)
	assert.True(t, pieces[len(pieces)-1].Last)
	assert.NoError(t, replay.With(rules.Book(newRadio)).Verify(nil))
	replays := room.Results()[0].Replays
	require.Len(t, replays, 2, "each replay is in the place of its race")
	assert.Nil(t, replays[0])
	assert.NoError(t, new(race.Replay).UnmarshalBinary(replays[1]))
}
