package session

import (
	"slices"

	"github.com/racekit-go/racekit/internal/units"
	"github.com/racekit-go/racekit/internal/wireform"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay/internal/physicsdata"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// keptCourse is a course as it was encoded. A room with spectators keeps it for the next to arrive:
// a course is large, and a copy for each would stay in memory for the whole of the delay.
type keptCourse struct {
	id      int
	cars    []wireform.Entrant // the only part that can differ under one id
	encoded map[courseForm][]byte
}

// courseForm is what decides the bytes of a client's course.
type courseForm struct {
	form           form
	physics, poses bool
}

// sendCourse gives each client the race that is on, if it has not had it. A car
// that is entered late or changes hands makes a new course of the same race.
func (s *Session) sendCourse(events []lobby.Event) {
	f := s.races
	if slices.ContainsFunc(events, func(e lobby.Event) bool { return e.Kind == lobby.Started }) {
		f.tracks = gameTracks{}
	}
	s.noteTracks()
	handed := slices.ContainsFunc(events, func(e lobby.Event) bool { return e.Kind == raceset.Handed })
	if r := f.game.Race(); r != f.race || handed {
		f.race, f.course, f.steps = r, f.course+1, stepFeed{}
		f.engine, f.space = f.game.Authority() == raceset.Engine, nil
	}
	lacks := func(c *Client) bool { return c.course != f.course }
	if f.race == nil || !slices.ContainsFunc(s.clients, lacks) {
		return
	}
	s.removeUnsuited()
	s.room.View(&s.view)
	f.race.View(&f.raceView)
	f.specs = f.race.Specs()
	if cars := s.entrants(); f.kept.id != f.course || !slices.Equal(f.kept.cars, cars) {
		f.kept = keptCourse{f.course, cars, map[courseForm][]byte{}}
	}
	for _, c := range s.clients {
		if lacks(c) {
			s.deliver(c, &outgoing{queued: queued{s.courseFor(c), Reliable}})
		}
	}
	if s.Spectators() == 0 {
		f.kept = keptCourse{}
	}
	s.sendOrder(lacks)
	for _, c := range s.clients {
		if lacks(c) {
			c.course, c.inputs, c.follow = f.course, inputs{}, following{}
			c.yours = nil
		}
	}
	f.framed, f.posed = -1, -1
}

// courseFor returns the kept course in a client's form, which it encodes for the first such client.
func (s *Session) courseFor(c *Client) []byte {
	f := s.races
	form := courseForm{c.form(), c.skills.predicts, f.readsPoses(c)}
	if f.kept.encoded[form] == nil {
		course, road := s.describe(), f.race.Track()
		if !form.poses || !road.IsRoute() {
			addSections(course, road)
		}
		if form.poses || road.IsRoute() {
			course.Space = f.trackSpace()
		}
		if form.physics {
			course.Physics = physicsdata.AppendCourse(nil, f.race.Setup())
		}
		f.kept.encoded[form] = s.encode(&wire.Message{Course: course}, c)
	}
	return f.kept.encoded[form]
}

func cm(metres float64) int32 { return units.Scaled(metres, 100) }

func (s *Session) entrants() []wireform.Entrant {
	f := s.races
	cars := make([]wireform.Entrant, len(f.specs))
	for car, spec := range f.specs {
		cars[car] = wireform.Entrant{Seat: s.seatOf(car), Kind: spec.Kind, Length: cm(spec.Length), Width: cm(spec.Width), Class: f.raceView.Cars[car].Class}
	}
	return cars
}

func (s *Session) describe() *wireform.Course {
	f := s.races
	t, config := f.race.Track(), f.race.Config()
	course := &wireform.Course{
		ID: f.course, Cars: f.kept.cars, Owner: f.game.Authority() == raceset.Owner, Green: int64(sim.Ticks(config.Countdown)), Laps: config.Laps,
		Length: cm(t.Length()), Verge: t.Layout().Outside.String(), Open: t.Open(), Interval: int64(sim.Ticks(config.Interval)), Engine: f.engine,
	}
	for _, split := range t.Splits(config.Sectors) {
		course.Splits = append(course.Splits, cm(split))
	}
	course.Mesh = t.Layout().Mesh
	return course
}

// addSections gives a course its road in plan view.
func addSections(course *wireform.Course, t *track.Track) {
	for i, s := range t.Sections() {
		if t.Open() && s.Distance <= 0 {
			course.Start = i
		}
		if t.Open() && s.Distance <= t.Length() {
			course.Finish = i
		}
		course.Sections = append(course.Sections, wireform.SectionOf(&s))
	}
}
