package memstore_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/scoring/memstore"
	"github.com/racekit-go/racekit/scoring/rating"
	"github.com/racekit-go/racekit/scoring/storetest"
)

func TestConformance(t *testing.T) {
	storetest.RunKeyed(t, func(*testing.T) scoring.KeyedStore { return new(memstore.Keyed) })
}

func TestRatingsConform(t *testing.T) {
	storetest.RunRatings(t, func(*testing.T) rating.Store { return new(memstore.Keyed) })
}

func TestPartOfAStoreConforms(t *testing.T) {
	storetest.RunKeyed(t, func(t *testing.T) scoring.KeyedStore {
		boards, err := scoring.NewBoards(new(memstore.Keyed))
		require.NoError(t, err)
		require.NoError(t, boards.Set(t.Context(), "outside", scoring.Entry{Player: "a"}, nil))
		part, err := boards.Daily("part")
		require.NoError(t, err)
		return part
	})
}
