package timing

import (
	"math"
	"slices"
	"time"

	"github.com/racekit-go/racekit/internal/check"
)

// A Position is where a car is on the road.
type Position struct {
	Name  string // unique in the field
	Class string
	// Laps is how many it has completed. A car that has yet to reach the start line
	// may have -1, and counts as standing on that line.
	Laps     int
	Fraction float64 // of its current lap, from 0 to 1
	Retired  bool
}

// Field returns where every car was as the leader completed a lap, and when that was. The
// lap is not yet counted, so the leader's Fraction is 1. Cars come in the order added.
//
// Laps are exact and leave out penalties. A Fraction is an estimate: between the car's
// crossings before and after, or at the pace of its last lap where none has come since.
func (s *Session) Field(lap int) (field []Position, at time.Duration, err error) {
	runs := s.runs()
	leader := run{}
	for _, r := range runs {
		if lap >= 1 && r.laps >= lap && (leader.car == nil || r.endOf(lap) < leader.endOf(lap)) {
			leader = r
		}
	}
	if leader.car == nil {
		return nil, 0, check.First("timing", check.Invalid("no car has completed lap %d", lap))
	}
	at = leader.endOf(lap)
	for _, r := range runs {
		p := Position{Name: r.Name, Class: r.Class, Laps: lap - 1, Fraction: 1, Retired: r.Retired < at || r.Penalty.Disqualify}
		if r.car != leader.car {
			until := min(at, r.Retired)
			p.Laps = min(r.lapsBy(until), lap-1)
			p.Fraction = min(r.fraction(p.Laps, until, at/time.Duration(lap)), math.Nextafter(1, 0))
		}
		field = append(field, p)
	}
	return field, at, nil
}

// fraction estimates how far round a car was at a time, after so many laps. It
// takes the field's pace if it has none of its own.
func (r run) fraction(laps int, at, pace time.Duration) float64 {
	from := r.endOf(laps)
	to := never
	reached := Line
	if laps < len(r.passes) {
		to = r.endOf(laps + 1)
	}
	target := 1.0
	first, _ := slices.BinarySearchFunc(r.Marks, mark{At: from, Point: credited}, compareMarks)
	for _, m := range r.Marks[first:] {
		if m.At >= to {
			break
		}
		if m.Point <= reached {
			continue
		}
		if m.At > at {
			to, target = m.At, r.shareBefore(m.Point, laps)
			break
		}
		from, reached = m.At, m.Point
	}
	known := r.shareBefore(reached, laps)
	if to != never {
		return known + float64((target-known)*(float64(at-from)/float64(max(to-from, 1))))
	}
	if laps > 0 && r.passes[laps-1].time > 0 {
		pace = r.passes[laps-1].time
	}
	return min(known+float64(at-from)/float64(max(pace, 1)), r.shareBefore(reached+1, laps))
}
