//go:build !js

package compat

import (
	"bytes"
	"log/slog"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/scoring/boltstore"
	"github.com/racekit-go/racekit/sim"
)

func boardFileOf(t *testing.T, data []byte) (path string) {
	path = filepath.Join(t.TempDir(), "board.db")
	require.NoError(t, os.WriteFile(path, data, 0o600))
	return path
}

func TestAReleasesTruncatedBoardFileIsRefusedByName(t *testing.T) {
	for _, fixture := range fixtures(t, "*.db") {
		for _, size := range []int{0, 100, 8192, 16384} {
			path := boardFileOf(t, must(os.ReadFile(fixture))[:size])
			_, err := boltstore.Open(path)
			assert.ErrorIs(t, err, sim.ErrCorrupt, fixture)
			assert.ErrorContains(t, err, path)
		}
	}
}

// The bad key is out of order, where it could hide the sound one from a search.
func TestABadKeyInAReleasesLadderCostsOnlyItsEntry(t *testing.T) {
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.DiscardHandler))
	file := must(os.ReadFile("testdata/v2/boards.db"))
	const noPoints = "\x80\x00\x00\x00\x00\x00\x00\x00"
	const time89 = "\x80\x00\x00\x14\xb8\xd0\x3a\x00"
	const time90 = "\x80\x00\x00\x14\xf4\x6b\x04\x00"
	for _, c := range []struct{ key, badKey, kept string }{
		{"\x00" + noPoints + time89, "\x40" + noPoints + time89, "a"},
		{"\x00" + noPoints + time90, "\x40" + noPoints + time90, "b"},
	} {
		store := must(boltstore.Open(boardFileOf(t, bytes.ReplaceAll(file, []byte(c.key), []byte(c.badKey)))))
		boards := must(scoring.NewBoards(store))
		assert.ErrorContains(t, store.Damage(), "bad rows: 1")
		assert.Equal(t, 1, must(boards.Count(t.Context(), "stage/all")))
		replay, err := boards.Replay(t.Context(), "stage/all", c.kept)
		assert.Equal(t, "the replay of "+c.kept, string(replay), err)
		require.NoError(t, store.Close())
	}
}
