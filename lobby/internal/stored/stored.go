// Package stored has what sets, weekends and time attack share in racing on a track that was chosen for the room.
package stored

import (
	"context"
	"errors"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/venue"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/track"
)

// Tracks is a *trackstore.Store or a *workshop.Workshop.
type Tracks interface {
	Get(ctx context.Context, id string) (*track.Track, error)
}

type describer interface {
	Describe(ctx context.Context, id string) (name string, author lobby.Player, err error)
}

// ForMode returns the Store of a lobby's mode, which is zero if there are no tracks.
func ForMode(tracks Tracks) (store venue.Store) {
	if tracks == nil {
		return store
	}
	store.Get = func(ctx context.Context, id string) (any, error) { return Get(ctx, tracks, id) }
	if d, ok := tracks.(describer); ok {
		store.Describe = func(ctx context.Context, id string) (string, string, error) {
			name, author, err := d.Describe(ctx, id)
			if errors.Is(err, venue.ErrMissing) { // it is one of the studio's own
				err = nil
			}
			return name, author.Name, err
		}
	}
	return store
}

// Get returns a track. In a room it waits for nothing, as the room keeps its track in memory.
func Get(ctx context.Context, tracks Tracks, id string) (*track.Track, error) {
	if tracks == nil {
		return nil, check.Invalid("the track is from a store, and the config has no Store")
	}
	road, err := tracks.Get(ctx, id)
	if err == nil && road == nil {
		err = venue.ErrMissing
	}
	return road, err
}

// TimeLimit returns a race's, raised if need be to suit a lap of some metres.
func TimeLimit(config race.Config, length float64) time.Duration {
	const crawl = 5 // m/s, at which a car still finishes
	seconds := min(float64(config.Laps)*float64(int(length/crawl)), race.MaxDuration.Seconds())
	return max(config.TimeLimit, time.Duration(seconds)*time.Second)
}
