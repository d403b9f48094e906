package drag

import (
	"cmp"
	"time"
)

// Slip is a lane's time slip. Its times run from leaving the line, and are zero for a mark not reached.
type Slip struct {
	Left, Finished bool
	LaunchRPM      int
	Reaction       time.Duration // from the green to leaving

	Feet60, Feet330, Eighth, Feet1000, ET time.Duration
	EighthSpeed, TrapSpeed                float64 // m/s

	Distance float64 // m
}

// Total is the reaction and the ET together, by which finishers are placed.
func (s Slip) Total() time.Duration { return s.Reaction + s.ET }

// Slip returns the run's times so far.
func (l *Lane) Slip() Slip {
	car := &l.car
	if !car.left {
		return Slip{}
	}
	return Slip{
		Left: true, Finished: car.finished(), LaunchRPM: int(car.launchRPM), Reaction: car.leftAt - l.lights.Green,
		Feet60: car.times[0], Feet330: car.times[1], Eighth: car.times[2], Feet1000: car.times[3], ET: car.times[4],
		EighthSpeed: metresPerSecond(car.speeds[2]), TrapSpeed: metresPerSecond(car.speeds[4]), Distance: metres(car.position),
	}
}

// compareSlips puts the better first.
func compareSlips(a, b *Slip) int {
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
	// Margin is how far ahead of the best other finisher it was: negative for all but the winner.
	Margin time.Duration
}

// score fills in places, points and margins from the slips.
func (r *Run) score() {
	for i := range r.Lanes {
		own := &r.Lanes[i]
		own.Place, own.Points, own.Margin = 1, 0, 0
		var best *Slip
		for j := range r.Lanes {
			other := &r.Lanes[j].Slip
			if compareSlips(other, &own.Slip) < 0 {
				own.Place++
			}
			if j != i && other.Finished && (best == nil || other.Total() < best.Total()) {
				best = other
			}
		}
		if own.Slip.Left {
			own.Points = len(r.Lanes) + 1 - own.Place
		}
		if best != nil && own.Slip.Finished {
			own.Margin = best.Total() - own.Slip.Total()
		}
	}
}
