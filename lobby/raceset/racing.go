package raceset

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/internal/stored"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

func (c *Config) loadTracks(day sim.Day, seed uint64, races int) ([]*track.Track, error) {
	random := sim.NewRand(seed, "tracks", 0)
	return c.Tracks.Load(Fixture{Day: day, Seed: random.Uint64(), Races: races})
}

func (s *Set) loadTracks() (err error) {
	if s.state.Track != "" {
		road, err := stored.Get(context.Background(), s.config.Store, s.state.Track)
		if err == nil {
			s.tracks = slices.Repeat([]*track.Track{road}, s.state.Terms.Races)
		}
		return err
	}
	s.tracks, err = s.config.loadTracks(s.state.Day, s.state.Seed, s.state.Terms.Races)
	return err
}

// Tracks returns the set's, once it has started. The slice must be left as it is.
func (s *Set) Tracks() []*track.Track { return s.tracks }

// prepareSet has Tracks and NewDriver get ready for a set. A failure comes again when the set starts.
func (c *Config) prepareSet(day sim.Day, seed uint64) {
	tracks, _ := c.loadTracks(day, seed, c.Races)
	for _, road := range tracks {
		c.Prepare(road)
	}
}

// raceConfig returns the config of this set's races.
func (s *Set) raceConfig() race.Config {
	t, config := &s.state, s.config.Race
	if laps := t.Options.Laps; t.Chosen && laps != config.Laps {
		config.TimeLimit = min(config.TimeLimit*time.Duration(laps/max(config.Laps, 1)+1), race.MaxDuration)
		config.Laps, config.Duration = laps, 0
	}
	if t.Track != "" {
		config.TimeLimit = stored.TimeLimit(config, s.tracks[0].Length())
	}
	if t.Kind == lobby.Rookie {
		config.FinishWindow = s.config.RookieWindow
	}
	config.Bump = cmp.Or(config.Bump, physics.BumpOn(t.Day, s.config.BumpCutOver))
	return config
}

// parts returns what the current race is built from, with its cars in the order of a grid of seats.
func (s *Set) parts(grid []int) (race.Parts, error) {
	t := &s.state
	cars := make([]lobby.Seat, len(grid))
	for car, seat := range grid {
		cars[car] = s.drivers()[seat].Seat
	}
	random := sim.NewRand(t.Seed, "race", t.Number)
	driversSeed := random.Uint64()
	rulesSeed := uint64(sim.NewRand(t.Seed, "rules", t.Number))
	return s.config.Parts(s.tracks[t.Number-1], cars, rulesSeed, func(car int) Assignment {
		seat := grid[car]
		d := &s.drivers()[seat]
		return Assignment{Level: d.Level, Pace: d.pace(t.Options.Pace), Seed: driversSeed, Seat: seat}
	})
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
	return s.Run(r, grid)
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
	if s.race != nil {
		if replay, err := s.race.Replay(); err == nil {
			data, _ = replay.AppendBinary(nil) // which gives nil if it fails
		}
	}
	if data == nil && (!s.config.KeepReplay || s.Heat.state.Recording.Every > 0) {
		return replays
	}
	return append(replays, data)
}

// countReplays tells the heat how much of a checkpoint the earlier races' replays take.
func (s *Set) countReplays() {
	s.keptBytes = 0
	for _, replay := range s.state.Replays {
		s.keptBytes += len(replay)
	}
}

// SetPresence implements [lobby.Game].
func (s *Set) SetPresence(seat int, p lobby.Presence) {
	if s.running() {
		s.Heat.SetPresence(seat, p)
	}
}
