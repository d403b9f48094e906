//go:build unix

package postgres_test

import (
	"io/fs"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/racekit-go/racekit/track"
)

func TestEveryHostGetsATrackThatOneHasPut(t *testing.T) {
	db, ctx, road := open(t), t.Context(), must(track.Stunts{}.Generate(1))
	id := must(db.Tracks().Put(ctx, road))
	assert.Equal(t, id, must(db.Tracks().Put(ctx, road)))
	got := must(db.Tracks().Get(ctx, id))
	assert.Equal(t, road.Layout(), got.Layout())
	assert.Equal(t, road.Mesh().Len(), got.Mesh().Len())
	_, err := db.Tracks().Get(ctx, strings.Repeat("0", 64))
	assert.ErrorIs(t, err, fs.ErrNotExist)
}
