package raceset

import (
	"errors"
	"slices"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/memo"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/internal/stored"
	"github.com/racekit-go/racekit/race"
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

// Load returns exactly one track for each of the fixture's races, or an error.
func (t Tracks) Load(f Fixture) ([]*track.Track, error) {
	if err := check.First("raceset", check.That(t != nil, "Tracks is nil"), check.Range("the fixture's Races", f.Races, 1, maxRaces)); err != nil {
		return nil, err
	}
	tracks, err := t(f)
	if err != nil {
		return nil, err
	}
	for i := range f.Races {
		if i >= len(tracks) || tracks[i] == nil {
			return nil, check.First("raceset", check.Invalid("Tracks gave none for race %d", i+1))
		}
	}
	return tracks[:f.Races:f.Races], nil
}

// Daily gives every room the day's tracks, which they share.
func Daily(g track.Generator) Tracks {
	days := memo.Memo[Fixture, []*track.Track]{Size: 4}
	return func(f Fixture) ([]*track.Track, error) {
		return days.Get(Fixture{Day: f.Day, Races: f.Races}, func() ([]*track.Track, error) { return track.Daily(g, f.Day, f.Races) })
	}
}

// preparedSets is how many waiting rooms can have tracks of their own ready. See [lobby.Mode].
const preparedSets = 64

// Seeded gives each set tracks of its own.
func Seeded(g track.Generator) Tracks {
	prepared := memo.Memo[Fixture, []*track.Track]{Size: preparedSets}
	return func(f Fixture) ([]*track.Track, error) {
		return prepared.Get(Fixture{Seed: f.Seed, Races: f.Races}, func() ([]*track.Track, error) { return track.Series(g, f.Seed, f.Races) })
	}
}

// Supplied gives every set the same tracks, in order and round again.
func Supplied(tracks ...*track.Track) Tracks {
	tracks = slices.Clone(tracks)
	return func(f Fixture) ([]*track.Track, error) {
		return slices.Repeat(tracks, max(f.Races, 0)), check.First("raceset", check.That(len(tracks) > 0, "no tracks were supplied"))
	}
}

// raceOn gives the config a race on each of some tracks.
func (c *Config) raceOn(tracks []*track.Track) {
	c.Races, c.Tracks = max(len(tracks), 1), Supplied(tracks...)
	for _, road := range tracks {
		if road != nil {
			c.allowFor(road.Length())
		}
	}
}

// allowFor raises the time limit to suit a lap of some metres.
func (c *Config) allowFor(length float64) { c.Race.TimeLimit = stored.TimeLimit(c.Race, length) }

// tryTracks builds a race of one car on each track of a set, and returns how many cars
// every grid holds. A track that fails to load is left for a room to report.
func (c *Config) tryTracks(choice Choice) (places int, err error) {
	defer check.Contain(&err)
	places = race.MaxCars
	tracks, err := c.loadTracks(0, 0, c.Races)
	if err != nil && !errors.Is(err, sim.ErrInvalid) {
		return places, nil
	}
	cars := []lobby.Seat{{Name: "driver", Occupant: lobby.Human, Loadout: lobby.Loadout{Vehicle: choice.Name}}}
	for i := 0; i < len(tracks) && err == nil; i++ {
		var parts race.Parts
		parts, err = c.Parts(tracks[i], cars, 0, nil)
		if err == nil {
			_, err = parts.New(c.Race)
		}
		if c.Race.Interval == 0 {
			places = min(places, tracks[i].GridSize())
		}
	}
	return places, err
}
