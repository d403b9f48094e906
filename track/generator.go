package track

import (
	"fmt"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/sim"
)

// Generator makes tracks. One seed must always give one track, on every machine.
type Generator interface {
	Generate(seed uint64) (*Track, error)
}

// maxSeries is the most tracks that one call generates.
const maxSeries = 100

// Series returns count tracks from one seed, as for a set of races. A longer
// series starts with the tracks of a shorter one.
func Series(g Generator, seed uint64, count int) ([]*Track, error) {
	if err := check.First("track",
		check.That(g != nil, "the Generator is nil"),
		check.Range("count", count, 1, maxSeries),
	); err != nil {
		return nil, err
	}
	seeds := sim.NewRand(seed, "series", 0)
	tracks := make([]*Track, count)
	for i := range tracks {
		t, err := g.Generate(seeds.Uint64())
		if err == nil {
			err = check.That(t != nil, "the Generator gave no track")
		}
		if err != nil {
			return nil, fmt.Errorf("track %d of the series: %w", i+1, err)
		}
		tracks[i] = t
	}
	return tracks, nil
}

// Daily returns a date's tracks, which are the same for everybody.
func Daily(g Generator, day sim.Day, count int) ([]*Track, error) {
	return Series(g, uint64(sim.NewRand(0, "daily", int(day))), count)
}
