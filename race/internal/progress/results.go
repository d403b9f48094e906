package progress

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/scoring/timing"
	"github.com/racekit-go/racekit/sim"
)

// longestEstimate bounds the time added for the distance that a car had left, in seconds.
const longestEstimate = 500 * 60 * 60

// Results classifies the cars as if the race ended now, winner first, with their penalties.
// Until the race is over, only a car that has retired can be a non-starter or not classified.
func (s *Sheet) Results(by timing.Order, clock time.Duration, over bool) []scoring.Result {
	return s.withoutLapsGained().results(by, clock, over)
}

// withoutLapsGained returns the sheet in which a finisher has no last lap that only a cut let it begin before the flag fell.
// A penalty of a whole lap or more is left to [scoring.Penalize].
func (s *Sheet) withoutLapsGained() *Sheet {
	fair := s
	for number, c := range s.cars {
		began, known := c.endOf(c.Counted - 1)
		gained := known && c.InLaps > 0 && began+c.InLaps >= s.State.WinningTime
		if !gained || !c.Finished || !s.Config.Switches.CutsCost || !s.FlagsAll() || c.InLaps >= (began-c.Start)/time.Duration(c.Counted-1) {
			continue
		}
		if fair == s {
			fair = &Sheet{Config: s.Config, State: s.State, cars: slices.Clone(s.cars)}
		}
		twin := *c
		twin.Timed = slices.Clone(c.Timed)
		twin.finishFirstAfter(began)
		fair.cars[number] = &twin
	}
	return fair
}

func (s *Sheet) results(by timing.Order, clock time.Duration, over bool) []scoring.Result {
	order := slices.Clone(s.State.Order)
	if by == timing.ByBestLap {
		s.sort(order, compareBestLap)
	} else {
		s.sort(order, compareDistance)
	}
	raceLaps := max(s.Config.Laps, s.State.WinningLaps)
	if raceLaps == 0 { // a timed race that nobody has won
		raceLaps = max(s.cars[order[0]].Lap, 0) + 1
	}
	results := make([]scoring.Result, len(order))
	for i, number := range order {
		c := s.cars[number]
		r := scoring.Result{
			Name: c.Name, Class: c.Class, Place: i + 1, ClassPlace: s.ClassPlace(order, i),
			Finished: c.Finished, Retired: c.Retired && !c.Finished,
		}
		if c.Violations != nil {
			r.Violations = *c.Violations
		}
		if by == timing.ByBestLap {
			r.Laps = max(c.Counted, 0)
			r.BestLap, _ = c.bestFlyingLap()
		} else {
			r.Laps, r.BestLap = c.Laps(), c.BestLap
			r.Time = s.raceTime(c, raceLaps, clock)
		}
		results[i] = r
	}
	for i := range results {
		if r := &results[i]; s.Config.Switches.Statuses && (over || r.Retired) {
			s.setStatus(r, by, raceLaps)
		}
	}
	return s.penalize(results, by)
}

// setStatus marks a car that did too little to be ranked. No penalty can then put a classified car behind it.
func (s *Sheet) setStatus(r *scoring.Result, by timing.Order, raceLaps int) {
	c := s.named(r.Name)
	switch {
	case !c.LeftGrid && !c.Finished && len(c.Timed) == 0: // a formation lap is no start
		r.DidNotStart = true
	case by == timing.ByBestLap:
		r.NotClassified = r.BestLap == 0
	case s.State.Unraced:
		r.NotClassified = true
	case !c.Finished && c.Outlasted == 0:
		r.NotClassified = c.Laps() == 0 && c.Distance() < float64(raceLaps)*c.length/2
	}
}

// named returns the car of one of the sheet's results.
func (s *Sheet) named(name string) *Car {
	return s.cars[slices.IndexFunc(s.cars, func(c *Car) bool { return c.Name == name })]
}

// raceTime is a finisher's own. Another car's is the time so far, plus the distance that it has left at the reference pace.
func (s *Sheet) raceTime(c *Car, raceLaps int, clock time.Duration) time.Duration {
	if c.Finished {
		return c.Elapsed(clock)
	}
	left := float64(float64(raceLaps)*c.length) - c.Distance()
	millis := math.Ceil(1000 * sim.Clamp(left/s.Config.ReferencePace, 0.001, longestEstimate))
	return max(c.Elapsed(clock), 0) + time.Duration(millis)*time.Millisecond
}

// Penalties returns those of every car that has any, by name. The time that may cost laps is a penalty of its own.
func (s *Sheet) Penalties() (penalties []scoring.Penalty) {
	for _, c := range s.cars {
		p := c.Penalty
		if s.Config.Switches.CutsCost {
			p.Time, p.CostsLaps = p.Time-c.InLaps, false
			if c.InLaps > 0 {
				penalties = append(penalties, scoring.Penalty{Name: c.Name, Time: c.InLaps, CostsLaps: true})
			}
		}
		if p != (scoring.Penalty{}) {
			p.Name = c.Name
			penalties = append(penalties, p)
		}
	}
	return penalties
}

func (s *Sheet) penalize(results []scoring.Result, by timing.Order) []scoring.Result {
	penalties := s.Penalties()
	if by == timing.ByBestLap { // which has the time in it already
		for i := range penalties {
			penalties[i].Time = 0
		}
		penalties = slices.DeleteFunc(penalties, func(p scoring.Penalty) bool { return p.Places == 0 && !p.Disqualify })
	}
	if len(penalties) == 0 {
		return results
	}
	penalized, err := scoring.Penalize(results, penalties...)
	if err != nil { // the results and the penalties are within its limits
		return results
	}
	return penalized
}

// bestFlyingLap returns the time, with any penalty, and the number of the car's best lap after its out lap. It gives zeros if there is none.
func (c *Car) bestFlyingLap() (best time.Duration, number int) {
	for i, lap := range c.Timed {
		if n := c.numberOf(i); n > 1 && !lap.Void && (best == 0 || lap.Time < best) {
			best, number = lap.Time, n
		}
	}
	if best > 0 {
		best += c.Penalty.Time
	}
	return best, number
}

// numberOf returns that of the lap at an index of Timed.
func (c *Car) numberOf(index int) int { return c.Counted - (len(c.Timed) - 1 - index) }

// compareBestLap ranks by best lap, then by who set it first, then by the grid. Cars without a time come last.
func compareBestLap(a, b *Car) int {
	const noTime = time.Duration(math.MaxInt64)
	bestA, numberA := a.bestFlyingLap()
	bestB, numberB := b.bestFlyingLap()
	setA, _ := a.endOf(numberA)
	setB, _ := b.endOf(numberB)
	return cmp.Or(cmp.Compare(cmp.Or(bestA, noTime), cmp.Or(bestB, noTime)), cmp.Compare(setA, setB), cmp.Compare(a.Number, b.Number))
}
