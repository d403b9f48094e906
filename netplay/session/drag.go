package session

import (
	"github.com/racekit-go/racekit/drag"
	"github.com/racekit-go/racekit/internal/wireform"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/netplay/wire"
)

// usualGears is the number of gears that the protocol leaves unsaid.
const usualGears = 5

func (s *Session) matchState() *wireform.Match {
	config := s.match.Config()
	if s.view.Phase != lobby.Waiting {
		config = s.match.Match().Config()
	}
	car := &config.Car
	state := &wireform.Match{Phase: "waiting", Runs: config.Runs, Outcome: drag.Undecided.String(), Dial: wireform.DialOf(car)}
	state.RedLight, state.ProTree, state.SpeedTrap = config.RedLight, int32(config.ProTree.Milliseconds()), config.SpeedTrap
	if car.Gears() != usualGears {
		state.Gears = car.Gears()
	}
	match, v := s.match.Match(), &s.strip
	if s.view.Phase == lobby.Waiting {
		return state
	}
	match.View(v)
	state.Phase, state.Run, state.TimeLeft, state.Outcome = v.Phase.String(), v.Run, v.TimeLeft.Milliseconds(), v.Outcome.String()
	state.Physics, _ = config.AppendBinary(nil) // it is all integers
	state.Lanes = make([]wireform.Lane, len(v.Lanes))
	for i := range v.Lanes {
		line := &v.Lanes[i].Standing
		state.Lanes[i] = wireform.Lane{Place: line.Place, Points: line.Points, Out: line.Out}
	}
	for seat := range s.view.Seats {
		if lane := s.match.Lane(seat); lane != drag.NoLane {
			state.Lanes[lane].Seat = seat
		}
	}
	if log := match.Log(); len(log.Runs) > 0 {
		for _, r := range log.Runs[len(log.Runs)-1].Lanes {
			state.Lanes[r.Lane].Slip = wireform.SlipOf(&r)
		}
	}
	return state
}

func (s *Session) sendStrip() {
	v := &s.strip
	s.match.Match().View(v)
	strip := wireform.StripOf(v)
	predicts := func(c *Client) bool {
		return c.skills.predicts && c.watching == nil && s.match.Lane(c.ticket.Seat) != drag.NoLane
	}
	s.sendWhere(Frames, &wire.Message{Strip: &strip}, func(c *Client) bool { return !predicts(c) })
	for _, c := range s.clients {
		if predicts(c) {
			strip.Presses = strip.Presses[:0]
			for _, p := range v.Lanes[s.match.Lane(c.ticket.Seat)].Presses {
				strip.Presses = append(strip.Presses, wireform.PressOf(v.Staging, p))
			}
			s.sendTo(c, Frames, &wire.Message{Strip: &strip})
		}
	}
}
