package wire_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vmihailenco/msgpack/v5"

	"github.com/racekit-go/racekit/internal/wireform"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/sim"
)

// additions are values of every kind that a later release could send.
var additions = []any{
	nil, true, false, 7, -7, 300, int64(-1) << 40, 1.5, float32(1.5), "text", string(make([]byte, 300)), []byte{0xc1},
	[]any{}, []any{[]any{1, []any{"deep"}}, nil}, make([]any, 20),
}

// grown is a msgpack struct with some fields, as many unset ones as any struct could have, and then the additions.
func grown(fields ...any) []any { return slices.Concat(fields, make([]any, 40), additions) }

func pack(t *testing.T, fields []any) []byte {
	data, err := msgpack.Marshal(fields)
	require.NoError(t, err)
	return data
}

func TestAReaderIgnoresFieldsThatItDoesNotKnow(t *testing.T) {
	for _, data := range [][]byte{
		pack(t, grown(grown(4, []any{grown(1, 0, -20), grown(2)}))),
		[]byte(`{"later":[1],"drive":{"course":4,"later":{"a":1.5},"inputs":[{"number":1,"later":"x","steer":-20},{"number":2}]}}`),
	} {
		var r wire.Request
		require.NoError(t, r.Decode(data))
		assert.Equal(t, wire.Request{Drive: &wireform.Drive{Course: 4, Inputs: []wireform.Input{{Number: 1, Steer: -20}, {Number: 2}}}}, r)
	}
	for _, data := range [][]byte{
		pack(t, grown(nil, nil, nil, nil, grown("lap", 3))),
		[]byte(`{"event":{"kind":"lap","later":[[]],"seat":3}}`),
	} {
		var m wire.Message
		require.NoError(t, m.Decode(data))
		assert.Equal(t, wire.Message{Event: &wire.Event{Kind: "lap", Seat: 3}}, m)
	}
}

func TestAnUnknownRequestOrMessageIsReadAsEmpty(t *testing.T) {
	for _, data := range [][]byte{pack(t, grown()), []byte(`{"later":{"x":1}}`)} {
		r, m := wire.Request{Say: "stale"}, wire.Message{Custom: []byte("stale")}
		require.NoError(t, r.Decode(data))
		require.NoError(t, m.Decode(data))
		assert.Zero(t, r)
		assert.Zero(t, m)
	}
}

func TestAnUnknownFieldMustStillBeWhole(t *testing.T) {
	data := pack(t, grown())
	for size := range len(data) {
		assert.ErrorIs(t, new(wire.Message).Decode(data[:size]), sim.ErrCorrupt, "cut to %d bytes", size)
	}
	data[len(data)-1] = 0xc1 // which msgpack never uses
	assert.ErrorIs(t, new(wire.Message).Decode(data), sim.ErrCorrupt)
}
