package weekend

import (
	"cmp"
	"slices"
	"time"

	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/scoring/timing"
	"github.com/racekit-go/racekit/sim"
)

// This file gives the tower of a race that is under way its places and gaps, from where the cars are.

const (
	sampleTicks = sim.TickRate / 4
	marksPerLap = 48 // at most
)

// mark is a time at which a car was so far into the race.
type mark struct {
	Distance float64 // m
	Clock    time.Duration
}

// markOf returns where a car is, or where it finished.
func markOf(c *race.CarView, clock time.Duration) mark {
	if c.Finished {
		clock = c.LapStart
	}
	return mark{c.Distance, clock}
}

// trail is a car's marks over its last lap, the earliest first.
type trail []mark

// add keeps a mark if the car has gone far enough since the last.
func (t *trail) add(now mark, lap float64) {
	if n := len(*t); n > 0 && now.Distance < (*t)[n-1].Distance+float64(lap/marksPerLap) {
		return
	}
	*t = append(*t, now)
	for len(*t) > 1 && (*t)[1].Distance < now.Distance-lap {
		*t = slices.Delete(*t, 0, 1)
	}
}

// passed returns when the car was at a distance, given where it is now. Before its first mark, it gives that mark's time.
func (t trail) passed(distance float64, now mark) time.Duration {
	after := now
	for _, before := range slices.Backward(t) {
		if before.Distance <= distance && distance < after.Distance {
			share := (distance - before.Distance) / (after.Distance - before.Distance)
			return before.Clock + time.Duration(share*float64(after.Clock-before.Clock))
		}
		if before.Distance > distance {
			after = before
		}
	}
	return after.Clock
}

// markCars adds to every car's trail.
func (w *Weekend) markCars() {
	w.Race().View(&w.view)
	for number, index := range w.state.Field {
		w.state.Cars[index].Trail.add(markOf(&w.view.Cars[number], w.view.Clock), w.Race().Track().Length())
	}
}

// goLive turns the classification of a race that is not over into its running order. A time penalty
// moves a car only among those that have finished, and until then is only shown.
func (w *Weekend) goLive(lines []Line) {
	var view race.View
	w.Race().View(&view)
	placed := lines
	if first := slices.IndexFunc(lines, func(l Line) bool { return l.Status == scoring.Disqualified }); first >= 0 {
		placed = lines[:first]
	}
	finishers := slices.DeleteFunc(slices.Clone(placed), func(l Line) bool { return l.Status != scoring.Finished })
	slices.SortFunc(placed, func(a, b Line) int {
		return cmp.Or(cmp.Compare(view.Cars[b.Car].Distance, view.Cars[a.Car].Distance), cmp.Compare(a.Car, b.Car))
	})
	for i := range placed {
		if placed[i].Status == scoring.Finished {
			placed[i], finishers = finishers[0], finishers[1:]
		}
	}
	for i := range placed {
		l := &placed[i]
		l.Place, l.ClassPlace = i+1, 1
		classLeader := l
		for j := i - 1; j >= 0; j-- {
			if placed[j].Class == l.Class {
				l.ClassPlace++
				classLeader = &placed[j]
			}
		}
		l.Gap = w.liveGap(&view, &placed[0], l)
		l.Interval = w.liveGap(&view, &placed[max(i-1, 0)], l)
		l.ClassGap = w.liveGap(&view, classLeader, l)
	}
}

// liveGap is how long ago one car was where another is now, or else by how many whole laps it leads.
// Under a red flag it stays as it last was.
func (w *Weekend) liveGap(view *race.View, ahead, behind *Line) timing.Gap {
	s := &w.state
	from, to := markOf(&view.Cars[ahead.Car], view.Clock), markOf(&view.Cars[behind.Car], view.Clock)
	finished := ahead.Status == scoring.Finished && behind.Status == scoring.Finished
	laps := int((from.Distance - to.Distance) / w.Race().Track().Length())
	switch {
	case finished && ahead.Laps == behind.Laps:
		return timing.Gap{Time: max(behind.Time-ahead.Time, 0)}
	case finished:
		return timing.Gap{Laps: max(ahead.Laps-behind.Laps, 0)}
	case laps > 0 || ahead == behind:
		return timing.Gap{Laps: laps}
	}
	leading, following := s.Cars[s.Field[ahead.Car]].Trail, s.Cars[s.Field[behind.Car]].Trail
	if s.Phase == Stopped {
		if len(leading) == 0 || len(following) == 0 {
			return timing.Gap{}
		}
		from, to = leading[len(leading)-1], following[len(following)-1]
	}
	return timing.Gap{Time: max(to.Clock-leading.passed(to.Distance, from), 0)}
}
