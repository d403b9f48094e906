package drag

import (
	"cmp"
	"time"
)

// Slip is a lane's time slip. Its times run from leaving the line, and are zero for a mark not reached.
type Slip struct {
	Left, Finished bool
	LaunchRPM      int
	Reaction       time.Duration // from the green to leaving; negative for a red light

	Feet60, Feet330, Eighth, Feet1000, ET time.Duration
	EighthSpeed, TrapSpeed                float64 // m/s

	Distance float64 // m
}

// Total is the reaction and the ET together, by which finishers are placed.
func (s Slip) Total() time.Duration { return s.Reaction + s.ET }

// Foul reports whether the car left before the green.
func (s Slip) Foul() bool { return s.Reaction < 0 }

// counts reports whether the slip has a time that can win.
func (s *Slip) counts() bool { return s.Finished && !s.Foul() }

// Slip returns the run's times so far.
func (l *Lane) Slip() Slip {
	car := &l.car
	if !car.left {
		return Slip{}
	}
	// A green that is not known yet comes after the present.
	green := cmp.Or(l.lights.Green, l.now+time.Millisecond)
	return Slip{
		Left: true, Finished: car.finished(), LaunchRPM: int(car.launchRPM), Reaction: car.leftAt - green,
		Feet60: car.times[feet60], Feet330: car.times[feet330], Eighth: car.times[eighth], Feet1000: car.times[feet1000], ET: car.times[finish],
		EighthSpeed: metresPerSecond(car.speeds[eighth]), TrapSpeed: metresPerSecond(car.trapSpeed(&l.model)), Distance: metres(car.position),
	}
}

// compareSlips puts the better first. A foul is worse than any run without one, and an earlier foul is worse still.
func compareSlips(a, b *Slip) int {
	if a.Foul() || b.Foul() {
		return cmp.Compare(b.Reaction, a.Reaction)
	}
	if a.Finished && b.Finished {
		return cmp.Compare(a.Total(), b.Total())
	}
	return cmp.Compare(b.Distance, a.Distance)
}

// Run is one scored run.
type Run struct {
	Lights Lights
	Lanes  []Result // of the cars that took part, by lane
}

// Result is what one car did in a run, and what came of it.
type Result struct {
	Lane    int
	Presses []Press
	Slip    Slip
	Place   int // from 1; a dead heat shares one
	Points  int
	// Margin is how far ahead of the best other finisher it was: negative for all but the winner. Fouls are left out.
	Margin time.Duration
}

// score fills in places, points and margins from the slips.
func (r *Run) score() {
	for i := range r.Lanes {
		own := &r.Lanes[i]
		*own = Result{Lane: own.Lane, Presses: own.Presses, Slip: own.Slip, Place: 1}
		var best *Slip
		for j := range r.Lanes {
			other := &r.Lanes[j].Slip
			if compareSlips(other, &own.Slip) < 0 {
				own.Place++
			}
			if j != i && other.counts() && (best == nil || other.Total() < best.Total()) {
				best = other
			}
		}
		if own.Slip.Left && !own.Slip.Foul() {
			own.Points = len(r.Lanes) + 1 - own.Place
		}
		if best != nil && own.Slip.counts() {
			own.Margin = best.Total() - own.Slip.Total()
		}
	}
}
