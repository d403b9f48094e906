package drag

import (
	"slices"
	"time"
)

// View is a match at one moment. It holds nothing that a player should not know,
// and shares no memory with the match.
type View struct {
	Phase   Phase
	Run     int // the one that is on or is next, from 1
	Staging int // what a press must quote
	// TimeLeft is until the next staging, or until a held match is abandoned.
	TimeLeft time.Duration
	Outcome  Outcome
	Lanes    []LaneView
}

// LaneView is one lane in a [View]. Until the run is scored, a late press can still change it.
type LaneView struct {
	Standing
	Human, Away bool
	Dash        Dash
	Presses     []Press // as placed, for a client's own [Lane]
}

// View fills v, reusing its slices.
func (m *Match) View(v *View) {
	s := &m.state
	*v = View{
		Phase: s.Phase, Run: min(len(s.Runs)+1, m.config.Runs), Staging: s.Staging, Outcome: s.Outcome,
		Lanes: slices.Grow(v.Lanes[:0], len(m.lanes))[:len(m.lanes)],
	}
	switch s.Phase {
	case Paused:
		v.TimeLeft = m.config.Pause - s.Now
	case Held:
		v.TimeLeft = m.config.Silence - s.Now
	}
	for i, lane := range m.lanes {
		seat := &s.Seats[i]
		v.Lanes[i] = LaneView{
			Human: seat.Human, Away: seat.Away, Dash: lane.Dash(), Presses: append(v.Lanes[i].Presses[:0], lane.presses...),
		}
	}
	var table [MaxLanes]Standing
	for _, line := range m.standingsIn(table[:len(m.lanes)]) {
		v.Lanes[line.Lane].Standing = line
	}
}
