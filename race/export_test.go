package race_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/internal/codec/codectest"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
)

// meshedRace has been recorded for five seconds.
func meshedRace(t testing.TB) *race.Race {
	r, err := race.New(race.DefaultConfig(), stunts(t, 1), followers(t, 2))
	require.NoError(t, err)
	require.NoError(t, r.Record())
	for range 5 * sim.TickRate {
		r.Step(nil)
	}
	return r
}

func storedAndExported(t testing.TB, r *race.Race) (stored, exported []byte) {
	replay, err := r.Replay()
	require.NoError(t, err)
	stored, err = replay.AppendBinary(nil)
	require.NoError(t, err)
	exported, err = race.Export(stored, nil, r.Track())
	require.NoError(t, err)
	return stored, exported
}

func TestAReplayNamesItsMeshUntilItIsExported(t *testing.T) {
	r, other := meshedRace(t), stunts(t, 2)
	stored, exported := storedAndExported(t, r)
	assert.Greater(t, len(exported)-len(stored), 4*r.Track().Mesh().Len())

	var bare race.Replay
	require.NoError(t, bare.UnmarshalBinary(stored))
	assert.Equal(t, r.Results(), bare.Results())
	assert.ErrorContains(t, bare.Verify(nil), r.Track().Mesh().Hash())
	_, err := bare.Ghost(0, nil)
	assert.ErrorIs(t, err, sim.ErrInvalid)
	again, err := bare.AppendBinary(nil)
	require.NoError(t, err)
	assert.Equal(t, stored, again)

	_, err = bare.On(other.Mesh())
	assert.ErrorIs(t, err, sim.ErrMismatch)
	_, err = race.Export(stored, other)
	assert.ErrorIs(t, err, sim.ErrMismatch)
	complete, err := bare.On(r.Track().Mesh())
	require.NoError(t, err)
	assert.NoError(t, complete.Verify(nil))
	assert.NotEmpty(t, bare.MissingMesh(), "a replay never changes")

	var whole race.Replay
	require.NoError(t, whole.UnmarshalBinary(exported))
	assert.NoError(t, whole.Verify(nil))
	require.NoError(t, whole.UnmarshalAs(r.Setup(), exported))
	assert.NoError(t, whole.Verify(nil))
	twice, err := race.Export(exported)
	require.NoError(t, err)
	assert.Equal(t, exported, twice)
	assert.ErrorIs(t, whole.UnmarshalBinary(exported[:len(exported)-100]), sim.ErrCorrupt)
}

func TestPiecesTakeTheirMeshFromTheFirstOrFromTheCaller(t *testing.T) {
	r := meshedRace(t)
	var pieces [][]byte
	for range 3 {
		_, piece, err := r.TakePiece()
		require.NoError(t, err)
		pieces = append(pieces, piece)
		r.Step(nil)
	}
	open := func() *race.Replay {
		replay, err := race.OpenPieces(len(pieces), func(number int) ([]byte, error) { return pieces[number], nil })
		require.NoError(t, err)
		return replay
	}
	assert.ErrorIs(t, open().Verify(nil), sim.ErrInvalid)
	complete, err := open().On(r.Track().Mesh())
	require.NoError(t, err)
	assert.NoError(t, complete.Verify(nil))

	pieces[0], err = race.Export(pieces[0], r.Track())
	require.NoError(t, err)
	assert.NoError(t, open().Verify(nil))
}

func FuzzExport(f *testing.F) {
	r := meshedRace(f)
	stored, exported := storedAndExported(f, r)
	f.Add(stored)
	f.Add(exported)
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := race.Export(codectest.Reseal(data), r.Track())
		var replay race.Replay
		if err == nil && replay.UnmarshalBinary(file) == nil && replay.MissingMesh() == "" {
			assert.NotNil(t, replay.Setup().Track)
		}
	})
}
