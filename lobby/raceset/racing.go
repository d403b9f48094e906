package raceset

import (
	"cmp"
	"slices"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/race/rules"
	"github.com/racekit-go/racekit/sim"
)

func (s *Set) loadTracks() (err error) {
	seed := sim.NewRand(s.state.Seed, "tracks", 0)
	s.tracks, err = s.config.Tracks(Fixture{s.state.Day, seed.Uint64(), s.state.Terms.Races})
	if err != nil {
		return err
	}
	for i := range s.state.Terms.Races {
		if i >= len(s.tracks) || s.tracks[i] == nil {
			return check.First("raceset", check.Invalid("Tracks gave none for race %d", i+1))
		}
	}
	return nil
}

// prepare asks for what a set's races will need, so that Tracks and NewDriver have it ready. A failure comes again when the set starts.
func (c *Config) prepare(day sim.Day, seed uint64) {
	s := Set{config: c, state: state{Day: day, Seed: seed, Terms: terms{Races: c.Races}}}
	if s.loadTracks() != nil {
		return
	}
	for _, road := range s.tracks[:c.Races] {
		for n := range max(len(c.Choices), 1) {
			if vehicle, err := c.choice(c.botLoadout(n).Vehicle).New(); err == nil && vehicle != nil {
				_, _ = c.NewDriver(Assignment{Track: road, Spec: vehicle.Spec(), Level: c.Cover, Pace: 1})
			}
		}
	}
}

// raceConfig returns the config of this set's races.
func (s *Set) raceConfig() race.Config {
	t, config := &s.state, s.config.Race
	if laps := t.Options.Laps; t.Chosen && laps != config.Laps {
		config.TimeLimit = min(config.TimeLimit*time.Duration(laps/max(config.Laps, 1)+1), race.MaxDuration)
		config.Laps, config.Duration = laps, 0
	}
	if t.Kind == lobby.Rookie {
		config.FinishWindow = s.config.RookieWindow
	}
	config.Bump = cmp.Or(config.Bump, physics.BumpOn(t.Day, s.config.BumpCutOver))
	return config
}

// parts returns what the current race is built from, with its cars in the order of a grid of seats.
func (s *Set) parts(grid []int) (_ race.Parts, err error) {
	t, config := &s.state, s.config
	luck := sim.NewRand(t.Seed, "race", t.Number)
	road, seed := s.tracks[t.Number-1], luck.Uint64()
	parts := race.Parts{Track: road, Entries: make([]race.Entry, len(grid)), Garage: config.Garage, Rulebook: config.Rulebook}
	if parts.Rulebook == nil {
		parts.Rulebook = rules.Book()
	}
	parts.NewDriver = func(car int, spec physics.Spec) (race.Driver, error) {
		seat := grid[car]
		driver, err := config.NewDriver(Assignment{Track: road, Spec: spec, Level: s.drivers()[seat].Level, Pace: t.Options.Pace, Seed: seed, Seat: seat})
		return driver, cmp.Or(err, check.That(driver != nil, "NewDriver gave nil"))
	}
	for car, seat := range grid {
		d := &s.drivers()[seat]
		vehicle, err := config.choice(d.Loadout.Vehicle).New()
		err = cmp.Or(err, check.That(vehicle != nil, "NewVehicle gave nil"))
		if err != nil {
			return parts, err
		}
		parts.Entries[car] = race.Entry{Name: d.Name, Class: d.Loadout.Class, Vehicle: vehicle, Human: d.Occupant == lobby.Human}
	}
	if config.NewRules != nil {
		parts.Rules, err = config.NewRules(road, uint64(sim.NewRand(t.Seed, "rules", t.Number)))
	}
	return parts, err
}

// startRace puts a grid of seats on the track of the current race.
func (s *Set) startRace(grid []int) error {
	parts, err := s.parts(grid)
	if err != nil {
		return err
	}
	r, err := parts.New(s.raceConfig())
	if err != nil {
		return err
	}
	if s.config.KeepReplay {
		_ = r.Record() // it is new
	}
	s.state.Phase = Countdown
	for seat := range s.drivers() {
		s.drivers()[seat].Back, s.drivers()[seat].Ready = false, false
	}
	return s.heat.Run(r, grid)
}

func (s *Set) nextRace() error {
	grid := make([]int, len(s.standings))
	for i, line := range s.standings {
		grid[i] = s.seatOf(line.Name)
	}
	s.state.Replays = s.appendReplay(s.state.Replays)
	s.countReplays()
	s.state.Number++
	return s.startRace(grid)
}

// appendReplay adds that of the latest race if the set keeps replays, or nil if that race has none to give whole.
func (s *Set) appendReplay(replays [][]byte) [][]byte {
	var data []byte
	if s.heat.race != nil {
		if replay, err := s.heat.race.Replay(); err == nil {
			data, _ = replay.AppendBinary(nil) // which gives nil if it fails
		}
	}
	if data == nil && (!s.config.KeepReplay || s.heat.state.Recording.Every > 0) {
		return replays
	}
	return append(replays, data)
}

// countReplays tells the heat how much of a checkpoint the earlier races' replays take.
func (s *Set) countReplays() {
	s.heat.keptBytes = 0
	for _, replay := range s.state.Replays {
		s.heat.keptBytes += len(replay)
	}
}

// SetPresence implements [lobby.Game].
func (s *Set) SetPresence(seat int, p lobby.Presence) {
	if !s.running() {
		return
	}
	s.heat.SetPresence(seat, p)
	stays := func(d driver) bool { return d.Occupant == lobby.Human && d.Presence != lobby.Left }
	if t := &s.state; t.Phase == Banner && t.Number == t.Terms.Races && !slices.ContainsFunc(s.drivers(), stays) {
		s.conclude() // as the room is about to close
	}
}
