//go:build unix

package postgres_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/resume"
	checkpointtest "github.com/racekit-go/racekit/resume/storetest"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/scoring/rating"
	boardtest "github.com/racekit-go/racekit/scoring/storetest"
	"github.com/racekit-go/racekit/sim"
)

// The suite includes that of the daily board.
func TestBoardsConform(t *testing.T) {
	boardtest.RunKeyed(t, func(t *testing.T) scoring.KeyedStore { return open(t).Keyed() })
}

func TestRatingsConform(t *testing.T) {
	boardtest.RunRatings(t, func(t *testing.T) rating.Store { return open(t).tiny(t).Ratings() })
}

func TestCheckpointsConform(t *testing.T) {
	checkpointtest.Run(t, func(t *testing.T) resume.Store { return open(t).Checkpoints("host") })
}

func TestSharedCheckpointsConform(t *testing.T) {
	checkpointtest.Run(t, func(t *testing.T) resume.Store { return open(t).SharedCheckpoints() })
}

func TestEachHostHasItsOwnCheckpoints(t *testing.T) {
	s, ctx := open(t), t.Context()
	a, b := s.Checkpoints("a"), s.Checkpoints("b")
	require.NoError(t, a.Save(ctx, "room", []byte("a's")))
	assert.Empty(t, must(b.Keys(ctx)))
	assert.Empty(t, must(b.Load(ctx, "room")))
	require.NoError(t, b.Delete(ctx, "room"))
	assert.Len(t, must(a.Load(ctx, "room")), 1)

	_, err := s.Checkpoints("").Keys(ctx)
	assert.ErrorIs(t, err, sim.ErrInvalid)
	assert.ErrorIs(t, a.Save(ctx, "", nil), sim.ErrInvalid)
}

func TestARepeatedSaveDoesNotPushOutOlderCheckpoints(t *testing.T) {
	store := open(t).Checkpoints("host")
	for _, data := range []string{"1", "2", "3", "4", "4", "4"} {
		require.NoError(t, store.Save(t.Context(), "room", []byte(data)))
	}
	assert.Equal(t, [][]byte{[]byte("4"), []byte("3"), []byte("2")}, must(store.Load(t.Context(), "room")))
}
