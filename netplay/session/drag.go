package session

import (
	"github.com/racekit-go/racekit/drag"
	"github.com/racekit-go/racekit/internal/units"
	"github.com/racekit-go/racekit/internal/wireform"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/netplay/wire"
)

// usualGears is the number of gears that the protocol leaves unsaid.
const usualGears = 5

func (s *Session) matchState() *wire.Match {
	config := s.match.Config()
	if s.view.Phase != lobby.Waiting {
		config = s.match.Match().Config()
	}
	car := &config.Car
	state := &wire.Match{Phase: "waiting", Runs: config.Runs, Outcome: drag.Undecided.String(), Dial: wireform.DialOf(car)}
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
	state.Lanes = make([]wire.Lane, len(v.Lanes))
	log := match.Log()
	for _, line := range log.Standings {
		state.Lanes[line.Lane] = wire.Lane{Place: line.Place, Points: line.Points, Out: line.Out}
	}
	for seat := range s.view.Seats {
		if lane := s.match.Lane(seat); lane != drag.NoLane {
			state.Lanes[lane].Seat = seat
		}
	}
	if len(log.Runs) > 0 {
		for _, r := range log.Runs[len(log.Runs)-1].Lanes {
			state.Lanes[r.Lane].Slip = slipOf(&r)
		}
	}
	return state
}

func slipOf(r *drag.Result) *wire.Slip {
	s := &r.Slip
	return &wire.Slip{
		Place: r.Place, Points: r.Points, Left: s.Left, Reaction: s.Reaction.Milliseconds(), Feet60: s.Feet60.Milliseconds(), Feet330: s.Feet330.Milliseconds(),
		Eighth: s.Eighth.Milliseconds(), EighthSpeed: units.Scaled(s.EighthSpeed, 100), Feet1000: s.Feet1000.Milliseconds(),
		ET: s.ET.Milliseconds(), TrapSpeed: units.Scaled(s.TrapSpeed, 100), Margin: r.Margin.Milliseconds(),
	}
}

func (s *Session) sendStrip() {
	v := &s.strip
	s.match.Match().View(v)
	strip := wire.Strip{Staging: v.Staging}
	for i := range v.Lanes {
		d := &v.Lanes[i].Dash
		strip.Lanes = append(strip.Lanes, wire.Dash{
			RPM: d.RPM, Gear: d.Gear, Speed: units.Scaled(d.Speed, 100), Distance: units.Scaled(d.Distance, 100),
			Flags: bits(d.Left, d.Done, d.Bogging, d.Spinning, d.Shifting, d.ShiftLight, d.NitrousReady, d.NitrousLeft > 0, d.Foul),
		})
		strip.Now = max(strip.Now, int32(d.Now.Milliseconds()))
		if d.Lights.Green > 0 && strip.Lights == nil {
			for _, lamp := range append(d.Lights.Ambers[:], d.Lights.Green) {
				strip.Lights = append(strip.Lights, int32(lamp.Milliseconds()))
			}
		}
	}
	predicts := func(c *Client) bool {
		return c.Predict && c.watching == nil && s.match.Lane(c.ticket.Seat) != drag.NoLane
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

// bits packs flags, the lowest first.
func bits(flags ...bool) (all int) {
	for i, set := range flags {
		if set {
			all |= 1 << i
		}
	}
	return all
}
