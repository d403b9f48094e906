package timing

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/racekit-go/racekit/internal/check"
)

// A FaultKind is what was wrong with a crossing.
type FaultKind uint8

const (
	// Repeated is a crossing too soon after another of the same point. It is left out.
	Repeated FaultKind = iota
	// Missed is one that the car's other crossings prove. A missed line still gives the lap.
	Missed
	// Suspected is a lap as long as two or three of the car's others, while the field
	// kept its pace. A spin or an untimed stop looks the same, so nothing is
	// changed: [Session.Credit] gives the lap.
	Suspected
)

// String returns the kind in lower case.
func (k FaultKind) String() string { return check.Name(k, "repeated", "missed", "suspected") }

// A Fault is a crossing that was read twice, or not at all.
type Fault struct {
	Name  string
	Kind  FaultKind
	Point Point
	Lap   int // that the car was on, from 1
	// At is the time of a repeat, an estimate for the line, and otherwise when the miss came to light.
	At time.Duration
}

// String describes the fault in a sentence without a full stop.
func (f Fault) String() string {
	what := "was read twice at"
	switch f.Kind {
	case Missed:
		what = "was missed at"
	case Suspected:
		what = "may have been missed at"
	case Repeated:
	}
	where := f.Point.String()
	if f.Point == Line {
		where = "the line"
	}
	return fmt.Sprintf("%q %s %s on lap %d (%v)", f.Name, what, where, f.Lap, f.At.Round(time.Millisecond))
}

// Faults returns what was wrong with the crossings that count, in order of time.
func (s *Session) Faults() []Fault {
	var faults []Fault
	runs := s.runs()
	for _, r := range runs {
		for _, f := range r.faults {
			if f.At <= r.until {
				f.Name = r.Name
				faults = append(faults, f)
			}
		}
		for lap := 1; lap <= r.laps; lap++ {
			faults = r.appendSuspected(faults, lap, runs)
		}
	}
	slices.SortStableFunc(faults, func(a, b Fault) int { return cmp.Compare(a.At, b.At) })
	return faults
}

const (
	mostHidden   = 3  // laps in one that is suspected
	paceSpan     = 3  // laps on each side that show a car's pace
	paceFraction = 16 // hidden laps average within one part in this of that pace
)

// appendSuspected appends the crossings that a long lap may hide.
func (r run) appendSuspected(faults []Fault, lap int, field []run) []Fault {
	p := r.passes[lap-1]
	if p.pit || p.split || p.time < r.quickest/2*3 {
		return faults
	}
	pace := r.paceNear(lap)
	if pace == 0 {
		return faults
	}
	laps := (p.time + pace/2) / pace
	if laps < 2 || laps > mostHidden || (p.time/laps-pace).Abs() > pace/paceFraction || fieldSlowed(field, r, p.at-p.time/2) {
		return faults
	}
	for i := range laps - 1 {
		faults = append(faults, Fault{r.Name, Suspected, Line, lap, p.at - p.time + p.time/laps*(i+1)})
	}
	return faults
}

// paceNear returns the median of the timed laps round one, or 0 if there are none.
func (r run) paceNear(lap int) time.Duration {
	times := make([]time.Duration, 0, 2*paceSpan)
	for other := max(lap-paceSpan, 1); other <= min(lap+paceSpan, r.laps); other++ {
		if t := r.passes[other-1].time; other != lap && t > 0 {
			times = append(times, t)
		}
	}
	if len(times) == 0 {
		return 0
	}
	slices.Sort(times)
	return times[(len(times)-1)/2]
}

// fieldSlowed reports whether most other cars were on a slow lap at a time, as behind a safety car.
func fieldSlowed(field []run, except run, at time.Duration) bool {
	slow, quick := 0, 0
	for _, r := range field {
		lap := r.lapsBefore(at)
		switch {
		case r.car == except.car || lap >= r.laps:
		case r.passes[lap].time > r.quickest/3*4:
			slow++
		default:
			quick++
		}
	}
	return slow > quick
}
