package weekend

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/memo"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/internal/stored"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/race/rules"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// circuitKey has the id of a stored track too, since a player can give one any Hash.
type circuitKey struct {
	hash sim.Hash
	id   string
}

// findTrack returns the circuit as it comes.
func (w *Weekend) findTrack() (*track.Track, error) {
	s := &w.state
	if s.Track != "" {
		return stored.Get(context.Background(), w.config.Store, s.Track)
	}
	tracks, err := w.config.Tracks.Load(raceset.Fixture{Day: s.Day, Seed: uint64(sim.NewRand(s.Seed, "tracks", 0)), Races: 1})
	if err != nil {
		return nil, err
	}
	return tracks[0], nil
}

// loadTrack finds the circuit, and gives it a pit lane. A restored weekend keeps the lane that it had.
// If that lane does not fit today's circuit, the error matches [sim.ErrMismatch].
func (w *Weekend) loadTrack() error {
	s := &w.state
	road, err := w.findTrack()
	if err != nil {
		return err
	}
	if !w.config.hasPits(road) {
		w.track, s.Pit = road, track.Pit{}
		hasStops := slices.ContainsFunc(w.config.Sessions, func(s Session) bool { return s.Stops > 0 })
		return check.First("weekend",
			check.That(!road.Open(), "its track must be a circuit, and not an open road"),
			check.That(!hasStops, "a session's Stops must be zero on a route, as there is no pit lane"),
		)
	}
	w.track, err = w.circuits.Get(circuitKey{road.Hash(), s.Track}, road.WithPit)
	if err != nil {
		return err
	}
	if pit, _ := w.track.Pit(); s.Pit == (track.Pit{}) || s.Pit == pit {
		s.Pit = pit
		return nil
	}
	layout := road.Layout()
	layout.Pit = s.Pit
	w.track, err = track.New(layout)
	if err != nil {
		return fmt.Errorf("weekend: %w: the circuit does not take the pit lane that it had: %w", sim.ErrMismatch, err)
	}
	return nil
}

// parts returns what the current session is built from, for a field of indices into the state's Cars.
func (w *Weekend) parts(field []int) (race.Parts, error) {
	s := &w.state
	cars := make([]lobby.Seat, len(field))
	assignments := make([]raceset.Assignment, len(field))
	// The seed is the weekend's, so that a driver is as good in the race as in qualifying.
	seed := uint64(sim.NewRand(s.Seed, "drivers", 0))
	for number, index := range field {
		c := &s.Cars[index]
		cars[number] = lobby.Seat{Name: c.Name, Occupant: lobby.Bot, Loadout: lobby.Loadout{Vehicle: c.Vehicle, Class: c.Class}}
		if c.Human {
			cars[number].Occupant = lobby.Human
		}
		assignments[number] = raceset.Assignment{Level: c.Level, Pace: 1, Seed: seed, Seat: index}
	}
	set, session := w.config.set(), w.session()
	set.NewRules = func(road *track.Track, _ uint64) ([]race.Rule, error) { return w.config.rules(road, session) }
	return set.Parts(w.track, cars, 0, func(number int) raceset.Assignment { return assignments[number] })
}

// partsAgain returns new parts for the race that is on, as it was built, whatever has been retuned since. Its entries have their drivers.
func (w *Weekend) partsAgain() (race.Parts, error) {
	today, err := w.parts(w.state.Field)
	if err != nil {
		return today, err
	}
	parts, err := w.Race().Setup().Parts(today.Garage, today.Rulebook)
	if err != nil {
		return parts, err
	}
	for _, rule := range today.Rules {
		if rule != nil && rule.Model().Secret { // which a setup leaves out
			parts.Rules = append(parts.Rules, rule)
		}
	}
	return parts, addDrivers(parts.Entries, today)
}

// addDrivers gives each entry its AI, if the parts have any.
func addDrivers(entries []race.Entry, parts race.Parts) (err error) {
	for number := 0; number < len(entries) && parts.NewDriver != nil && err == nil; number++ {
		entry := &entries[number]
		entry.Driver, err = parts.NewDriver(number, entry.Vehicle.Spec())
	}
	return err
}

// trySessions builds each session's race ahead of any room, so that a rule that cannot work is refused
// with the config. A circuit that fails to load is left for a room to report.
func (c *Config) trySessions(circuits *memo.Memo[circuitKey, *track.Track]) (err error) {
	defer check.Contain(&err)
	w := Weekend{config: c, circuits: circuits, state: state{Sessions: c.Sessions, Cars: []car{{Name: "driver", Human: true}}}}
	if err := w.loadTrack(); w.track == nil || err != nil {
		if errors.Is(err, sim.ErrInvalid) {
			return err
		}
		return nil
	}
	for number := 0; number < len(c.Sessions) && err == nil; number++ {
		w.state.Number = number
		var parts race.Parts
		parts, err = w.parts([]int{0})
		if err == nil {
			_, err = parts.New(w.raceConfig())
		}
	}
	return err
}

// rules returns those of a session: any pits, the studio's own, and the stewards.
func (c *Config) rules(road *track.Track, session Session) ([]race.Rule, error) {
	var all []race.Rule
	if c.hasPits(road) {
		all = append(all, rules.NewPits(c.Pits))
	}
	if c.NewRules != nil {
		own, err := c.NewRules(road, session)
		if err != nil {
			return nil, err
		}
		all = append(all, own...)
	}
	stewards := c.Stewards
	stewards.Stops = session.Stops
	if session.Kind != Race {
		stewards.BlueGap = 0
		stewards.CutPenalty = 0 // a cut lap has no time, which is penalty enough
		stewards.SpeedingPenalty = 0
		all = append(all, rules.NewSession())
	}
	return append(all, rules.NewStewards(stewards)), nil
}
