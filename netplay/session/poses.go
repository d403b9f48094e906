package session

import (
	"cmp"
	"slices"

	"github.com/racekit-go/racekit/internal/wireform"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
)

// errNoEngine turns a client away from a room that it cannot play.
var errNoEngine = &wire.Error{
	Code: wire.ErrVersion.Code,
	Text: "this client cannot play the room: its cars are simulated by the players' own engines, and the client did not say that it handles poses",
}

// errNoRoutes turns away an earlier release's predicting client, which cannot read the track.
var errNoRoutes = &wire.Error{Code: wire.ErrVersion.Code, Text: "this client cannot play the room: its track is in three dimensions, so update the client"}

// simulators is a game that may give a player's engine more cars than the player's own.
type simulators interface{ Simulator(car int) (seat int) }

// carSet is a set of cars' numbers.
type carSet [race.MaxCars]bool

// Suits returns the refusal for a join, if the client's hello shows that it could not play a game or watch it.
// Ask before the client is given a seat. A session dismisses such a client only when the race begins.
func (c *Client) Suits(game lobby.Game, way wire.Way) error {
	if races, ok := abilityOf[RaceGame](game); ok && races.Authority() == raceset.Engine && !c.suitsEngines(way == wire.JoinWatch) {
		return wire.ErrorOf(errNoEngine)
	}
	return nil
}

// suitsEngines lets racekit's own clients watch without an engine, as they read poses anyway.
func (c *Client) suitsEngines(watching bool) bool {
	return c.skills.reports || watching && c.skills.predicts && c.skills.tolerant
}

func (s *Session) removeUnsuited() {
	f := s.races
	for _, c := range slices.Clone(s.clients) {
		refusal := errNoEngine
		switch {
		case f.engine && !c.suitsEngines(c.watching != nil):
		case f.race.Track().IsRoute() && c.skills.predicts && c.form() == asStrictMsgpack:
			refusal = errNoRoutes
		default:
			continue
		}
		_ = s.room.Drop(c.ticket) // refused for a spectator
		s.remove(c, refusal)
	}
}

// readsPoses reports whether a client is sent poses in place of frames.
func (f *raceFeed) readsPoses(c *Client) bool {
	return f.engine || c.skills.reports && !c.skills.predicts
}

// streamingPoses reports whether every client is hearing from the race, and so needs no other sign of life.
func (s *Session) streamingPoses() bool {
	f := s.races
	return f != nil && f.engine && f.race != nil && s.tick-f.posedAt <= wireform.PoseTicks
}

// trackSpace returns the race's track as the wire has it.
func (f *raceFeed) trackSpace() *wireform.Space {
	if f.space == nil {
		f.space = wireform.SpaceOf(f.race.Track())
	}
	return f.space
}

// sendPoses sends every car's pose, if that is due.
func (s *Session) sendPoses() {
	f, v := s.races, &s.races.raceView
	tick := f.race.Tick()
	// The first of a course and the last of a race must arrive, as there may be no other.
	vital := f.posed < 0 || f.race.Phase() == race.Over
	if tick == f.posed || !vital && tick%wireform.PoseTicks != 0 || !slices.ContainsFunc(s.clients, f.readsPoses) {
		return
	}
	f.posed, f.posedAt = tick, s.tick
	if f.engine {
		s.sendYours()
	}
	f.race.View(v)
	f.poses = wireform.NewPoses(f.poses, f.course, tick, v.TimeLeft)
	for car := range v.Cars {
		record := f.trackSpace().RecordOf(car, &v.Cars[car])
		f.poses = f.poses.Add(&record)
	}
	message := outgoing{queued: queued{slices.Clone(f.poses), Frames}}
	if vital {
		message.stream = Reliable
	}
	for _, c := range s.clients {
		if f.readsPoses(c) {
			s.deliver(c, &message)
		}
	}
}

// simulator returns the seat whose engine simulates a car, or [lobby.NoSeat].
func (s *Session) simulator(car int) int {
	if game := s.races.simulators; game != nil {
		return game.Simulator(car)
	}
	return s.seatOf(car)
}

// sendYours tells each player which cars to simulate, if that is news.
func (s *Session) sendYours() {
	f := s.races
	var seats [race.MaxCars]int
	for car := range f.specs {
		seats[car] = s.simulator(car)
	}
	for _, c := range s.clients {
		if c.watching != nil {
			continue
		}
		var cars carSet
		for car, seat := range seats[:len(f.specs)] {
			cars[car] = seat == c.ticket.Seat
		}
		if c.yours != nil && *c.yours == cars {
			continue
		}
		c.yours = new(carSet)
		*c.yours = cars
		yours := &wireform.Yours{Course: f.course, Cars: []int{}}
		for car, given := range cars {
			if given {
				yours.Cars = append(yours.Cars, car)
			}
		}
		s.sendTo(c, Reliable, &wire.Message{Yours: yours})
	}
}

// takePoses gives the game a client's reports. It returns the first refusal, and goes on with the other cars.
func (s *Session) takePoses(c *Client, poses wireform.Poses) (refusal error) {
	f, v := s.races, &s.races.raceView
	if err := poses.Validate(); err != nil {
		return err
	}
	if !f.engine || f.race == nil || !poses.Of(f.course) || c.yours == nil {
		return nil
	}
	f.race.View(v)
	for record := range poses.Records() {
		if record.Car < len(v.Cars) && c.yours[record.Car] && record.Handover == wireform.HandoverOf(&v.Cars[record.Car]) {
			refusal = cmp.Or(refusal, unlessLate(s.takeRecord(c, &record, poses.Tick(), v.Cars[record.Car].Handover)))
		}
	}
	return refusal
}

func (s *Session) takeRecord(c *Client, record *wireform.Record, tick sim.Tick, handover int) error {
	report, err := s.races.trackSpace().ReportOf(record, tick)
	if err != nil {
		return err
	}
	report.Handover = handover
	err = s.room.Do(c.ticket, raceset.ForCar{Car: record.Car, Command: raceset.Report(report)})
	if err != nil || record.Flags&wireform.AsksRespawn == 0 {
		return err
	}
	return s.room.Do(c.ticket, raceset.ForCar{Car: record.Car, Command: raceset.Respawn{}})
}
