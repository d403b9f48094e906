package session

import (
	"slices"
	"strconv"

	"github.com/racekit-go/racekit/internal/units"
	"github.com/racekit-go/racekit/internal/wireform"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
)

// raceFeed is what a session keeps for a [RaceGame].
type raceFeed struct {
	game   RaceGame
	race   *race.Race
	specs  []physics.Spec
	course int
	kept   keptCourse
	tracks gameTracks
	framed sim.Tick // the race's tick in the last frame

	engine     bool       // the players' engines simulate the race's cars
	simulators simulators // nil if each has only its player's own
	space      *wireform.Space
	poses      wireform.Poses
	// posed is the race's tick in the last poses, and posedAt the session's.
	posed, posedAt sim.Tick

	setView    raceset.View
	raceView   race.View
	events     []race.Event
	steps      stepFeed
	cars       []wireform.Car
	state, own []byte
}

func (f *raceFeed) driving() bool {
	return f.race.Phase() != race.Over && f.game.Authority() == raceset.Server
}

func (f *raceFeed) carOf(c *Client) int {
	if c.watching != nil {
		return race.NoCar
	}
	return f.game.Car(c.ticket.Seat)
}

func (s *Session) seatOf(car int) int {
	for seat := range s.view.Seats {
		if car != race.NoCar && s.races.game.Car(seat) == car {
			return seat
		}
	}
	return lobby.NoSeat
}

// sendToCar sends a message to whoever has a car, or simulates it.
func (s *Session) sendToCar(car int, m *wire.Message) {
	s.sendWhere(Reliable, m, func(c *Client) bool { return s.races.carOf(c) == car || c.yours != nil && c.yours[car] })
}

// sendRace sends the race's events, and a frame if one is due.
func (s *Session) sendRace() {
	f := s.races
	if f.race == nil {
		return
	}
	f.events = f.game.RaceEvents(f.events[:0])
	if s.Observe != nil && len(f.events) > 0 {
		s.Observe(f.race, f.events)
	}
	for i := range f.events {
		switch e := &f.events[i]; e.Kind {
		case race.OrderChanged, race.Ended:
			s.sendOrder(func(c *Client) bool { return !c.follow.on })
		case race.LapDone:
			s.tell(e, e.LapTime.Milliseconds())
			s.sendOrder(func(c *Client) bool { return !c.follow.on })
		case race.Finished, race.Respawned:
			s.tell(e, e.Time.Milliseconds())
		case race.Cut:
			s.tell(e, e.Cost.Milliseconds())
		case race.Split:
			s.sendToCar(e.Car, &wire.Message{Event: &wire.Event{Kind: e.Kind.String(), Seat: s.seatOf(e.Car), Time: e.LapTime.Milliseconds(), Data: strconv.Itoa(e.Split)}})
		case race.Shoved:
			shove := wireform.ShoveOf(e.Shove)
			s.sendToCar(e.Car, &wire.Message{Shove: &shove})
		case race.Violated, race.MissedGate, race.Pushed:
			s.sendFinding(e)
		case race.Ruled:
			s.sendRuled(e)
		}
	}
	s.sendPoses()
	tick := f.race.Tick()
	due := tick != f.framed && (f.framed < 0 || tick%frameTicks == 0 || f.race.Phase() == race.Over)
	if due {
		s.sendFrame()
	}
	if due || slices.ContainsFunc(s.clients, s.owedState) {
		s.sendSteps()
	}
	if due {
		f.framed = tick
	}
}

func (s *Session) sendOrder(wanted func(*Client) bool) {
	f := s.races
	if !slices.ContainsFunc(s.clients, wanted) {
		return
	}
	f.race.View(&f.raceView)
	order := &wireform.Order{Course: f.course, Cars: f.raceView.Order}
	for i := range f.raceView.Cars {
		car := &f.raceView.Cars[i]
		order.LastLaps, order.BestLaps = append(order.LastLaps, car.LastLap.Milliseconds()), append(order.BestLaps, car.BestLap.Milliseconds())
	}
	if slices.Max(order.BestLaps) == 0 {
		order.LastLaps, order.BestLaps = nil, nil
	}
	s.sendWhere(orders, &wire.Message{Order: order}, wanted)
}

func (s *Session) sendRuled(e *race.Event) {
	event := &wire.Event{Kind: wireform.RuleEvent + e.Name, Seat: s.seatOf(e.Car), Time: e.Time.Milliseconds(), Data: e.Data}
	if e.Private {
		event.Kind = wireform.SecretEvent + e.Name
	}
	s.sendWhere(Reliable, &wire.Message{Event: event}, func(c *Client) bool { return !e.Private || e.Car == race.NoCar || s.races.carOf(c) == e.Car })
}

// sendFinding tells whoever simulates a car what the referee has found, or of a rule's push.
func (s *Session) sendFinding(e *race.Event) {
	event := &wire.Event{Seat: s.seatOf(e.Car), Time: e.Time.Milliseconds()}
	switch v := &e.Violation; e.Kind {
	case race.Violated:
		event.Kind, event.Data = wireform.ViolationEvent, v.Offence.String()
		event.Serious, event.Amount = v.Serious, units.Scaled(float64(v.Amount), 1000)
	case race.MissedGate:
		event.Kind, event.Data = wireform.MissedGateEvent, strconv.Itoa(e.Gate)
	default:
		event.Kind, event.Push = wireform.PushedEvent, s.races.trackSpace().PushOf(e.Push)
	}
	s.sendToCar(e.Car, &wire.Message{Event: event})
}

func (s *Session) tell(e *race.Event, time int64) {
	s.sendToCar(e.Car, &wire.Message{Event: &wire.Event{Kind: e.Kind.String(), Seat: s.seatOf(e.Car), Time: time}})
}
