package raceset

import (
	"slices"
	"sync"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// Tracks returns the tracks for a set of races. It must give the same ones for the
// same fixture, because a restored room asks again.
type Tracks func(Fixture) ([]*track.Track, error)

// Fixture is the set that tracks are needed for.
type Fixture struct {
	Day   sim.Day
	Seed  uint64
	Races int
}

// Daily gives every room the day's tracks, which they share.
func Daily(g track.Generator) Tracks {
	days := memo[Fixture, []*track.Track]{size: 4}
	return func(f Fixture) ([]*track.Track, error) {
		return days.get(Fixture{Day: f.Day, Races: f.Races}, func() ([]*track.Track, error) { return track.Daily(g, f.Day, f.Races) })
	}
}

// Seeded gives each set tracks of its own.
func Seeded(g track.Generator) Tracks {
	return func(f Fixture) ([]*track.Track, error) { return track.Series(g, f.Seed, f.Races) }
}

// Supplied gives every set the same tracks, in order and round again.
func Supplied(tracks ...*track.Track) Tracks {
	tracks = slices.Clone(tracks)
	return func(f Fixture) ([]*track.Track, error) {
		return slices.Repeat(tracks, max(f.Races, 0)), check.First("raceset", check.That(len(tracks) > 0, "no tracks were supplied"))
	}
}

// memo remembers the last few results of something slow. It has a lock because one
// config may serve several lobbies.
type memo[K comparable, V any] struct {
	size   int
	mu     sync.Mutex
	keys   []K
	values []V
}

func (m *memo[K, V]) get(key K, compute func() (V, error)) (V, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if i := slices.Index(m.keys, key); i >= 0 {
		return m.values[i], nil
	}
	value, err := compute()
	if err == nil {
		old := max(len(m.keys)+1-m.size, 0)
		m.keys, m.values = append(slices.Delete(m.keys, 0, old), key), append(slices.Delete(m.values, 0, old), value)
	}
	return value, err
}
