package progress

import (
	"slices"
	"time"

	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/scoring/timing"
)

// line is a standing with the car that it is of.
type line struct {
	car *Car
	*timing.Standing
}

// Standings returns [Sheet.Results] as a timing tower, with statuses and gaps.
func (s *Sheet) Standings(by timing.Order, clock time.Duration, over bool) []timing.Standing {
	s = s.withoutLapsGained()
	results := s.results(by, clock, over)
	standings := make([]timing.Standing, len(results))
	lines := make([]line, len(results))
	gap := raceGap
	if by == timing.ByBestLap {
		gap = lapGap
	}
	for i, result := range results {
		c := s.named(result.Name)
		standings[i] = c.standing(result, by, over)
		l := line{c, &standings[i]}
		lines[i] = l
		if i > 0 && l.Status != scoring.Disqualified {
			classLeader := lines[slices.IndexFunc(lines, func(other line) bool { return other.Class == l.Class })]
			l.Gap = gap(lines[0], l)
			l.Interval = gap(lines[i-1], l)
			l.ClassGap = gap(classLeader, l)
		}
	}
	return standings
}

// standing fills in all that does not depend on the other cars.
func (c *Car) standing(r scoring.Result, by timing.Order, over bool) timing.Standing {
	st := timing.Standing{
		Name: r.Name, Class: r.Class, Place: r.Place, ClassPlace: r.ClassPlace, Laps: r.Laps, LastLap: c.LastLap(), BestLap: r.BestLap,
		Penalty: timing.Penalty{Time: c.Penalty.Time, Laps: r.PenaltyLaps, Disqualify: r.Disqualified},
	}
	st.Status = r.Status()
	if over && st.Status == scoring.Running {
		st.Status = scoring.Retired
	}
	switch {
	case by == timing.ByBestLap:
		st.Time = c.CountedAt
		_, st.BestLapNumber = c.bestFlyingLap()
		if c.Counted <= 1 { // an out lap has no time
			st.LastLap = 0
		}
		return st
	case r.Finished:
		st.Time = r.Time
	case r.Laps > 0:
		st.Time = c.CountedAt - c.Start + c.Penalty.Time
	}
	if best := slices.Index(c.Timed, Lap{Time: r.BestLap}); best >= 0 {
		st.BestLapNumber = c.numberOf(best)
	}
	return st
}

// raceGap is measured at the last crossing of the line by the car behind.
func raceGap(ahead, behind line) timing.Gap {
	laps := ahead.Laps - behind.Laps
	if laps < 0 {
		return timing.Gap{}
	}
	if laps == 0 {
		return timing.Gap{Time: max(behind.Time-ahead.Time, 0)}
	}
	gap := timing.Gap{Laps: laps}
	if at, known := ahead.car.endOf(ahead.car.Counted - laps); known {
		gap.Time = max(behind.Time-(at-ahead.car.Start+ahead.Penalty.Time), 0)
	}
	// A car that has yet to follow the other over the line has not lost that lap.
	if behind.Status == scoring.Running && behind.car.CountedAt < ahead.car.CountedAt {
		gap.Laps--
	}
	return gap
}

func lapGap(ahead, behind line) timing.Gap {
	if ahead.BestLap == 0 || behind.BestLap == 0 {
		return timing.Gap{}
	}
	return timing.Gap{Time: max(behind.BestLap-ahead.BestLap, 0)}
}
