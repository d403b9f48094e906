package timeattack

import (
	"context"
	"fmt"
	"slices"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/internal/stored"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// Course is a track, a car and rules. It never changes, and is safe for concurrent use.
type Course struct {
	key      string
	day      sim.Day
	setup    race.Setup
	garage   race.Garage
	rulebook race.Rulebook
	maxBytes int
}

// Course returns what is raced on a day.
func (c Config) Course(day sim.Day) (*Course, error) {
	return c.CourseOn(context.Background(), "", day)
}

// CourseOn returns what is raced on a day, on the track with an id in the Store. The empty id stands for the day's own track.
func (c Config) CourseOn(ctx context.Context, id string, day sim.Day) (_ *Course, err error) {
	defer check.Contain(&err)
	if err := c.Validate(); err != nil {
		return nil, err
	}
	parts, err := c.partsOn(ctx, id, day)
	if err != nil {
		return nil, fmt.Errorf("timeattack: the course of %s: %w", day, err)
	}
	if id != "" {
		c.Race.TimeLimit = stored.TimeLimit(c.Race, parts.Track.Length())
	}
	model, err := parts.New(c.Race)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(model.Rules(), func(r race.Rule) bool { return r.Model().Secret }) {
		return nil, check.First("timeattack", check.Invalid("a rule is secret, so no run made offline could have it"))
	}
	return c.courseOf(id, day, model.Setup(), parts), nil
}

func (c Config) partsOn(ctx context.Context, id string, day sim.Day) (race.Parts, error) {
	if id != "" {
		road, err := stored.Get(ctx, c.Store, id)
		if err != nil {
			return race.Parts{}, err
		}
		return c.parts(road)
	}
	tracks, err := c.Tracks.Load(raceset.Fixture{Day: day, Seed: uint64(day), Races: 1})
	if err != nil {
		return race.Parts{}, err
	}
	return c.parts(tracks[0])
}

// parts returns today's car and rules on a road.
func (c Config) parts(road *track.Track) (race.Parts, error) {
	set := raceset.Config{NewVehicle: c.NewVehicle, Garage: c.Garage, Rulebook: c.Rulebook}
	if c.NewRules != nil {
		set.NewRules = func(road *track.Track, _ uint64) ([]race.Rule, error) { return c.NewRules(road) }
	}
	return set.Parts(road, []lobby.Seat{{Name: "driver", Occupant: lobby.Human}}, 0, nil)
}

// courseOf returns the course of a setup, whose runs are built by the garage and the rulebook of today's parts.
func (c Config) courseOf(id string, day sim.Day, setup race.Setup, today race.Parts) *Course {
	key := c.Name + "/"
	if c.Period != nil {
		key += c.Period(day) + "/"
	}
	if id != "" { // as a player can give a track any fingerprint
		key += id + "/"
	}
	key += fmt.Sprintf("%016x", codec.Fingerprint(&setup))
	return &Course{key: key, day: day, setup: setup, garage: today.Garage, rulebook: today.Rulebook, maxBytes: c.MaxBytes}
}

// Key returns that of the course's board, such as "stage/2026-12-25/5d1c07e3a9b2f648". Its last part stands for
// the track, the car and the rules, so a change to any of them starts a new board. A stored track's id comes before that part.
func (c *Course) Key() string { return c.key }

// Track returns the track.
func (c *Course) Track() *track.Track { return c.setup.Track }

func (c *Course) parts() (race.Parts, error) { return c.setup.Parts(c.garage, c.rulebook) }

// NewRace returns a run at the start of its countdown, which is being recorded. Drive car 0 by
// [race.Race.SetInput], or by [race.Race.Report] if an engine simulates it. Once it is over, its replay is one to submit.
func (c *Course) NewRace() (*race.Race, error) {
	parts, err := c.parts()
	if err != nil {
		return nil, err
	}
	r, err := parts.New(c.setup.Config)
	if err != nil {
		return nil, err
	}
	return r, r.Record()
}
