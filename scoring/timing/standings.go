package timing

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"github.com/racekit-go/racekit/scoring"
)

// A Gap is how far one car is behind another. In a race it is measured at the
// last crossing of the line by the car behind. By best lap it is the difference
// between two laps, and zero without both.
type Gap struct {
	Laps int           // whole laps down; a table shows these if there are any
	Time time.Duration // since the other car completed the same lap
}

// A Standing is one car's line in the classification.
type Standing struct {
	Name, Class       string
	Place, ClassPlace int // from 1, and never shared
	Status            scoring.Status
	Laps              int           // that count, less a penalty's
	Time              time.Duration // of the last crossing that counts, plus a race's penalty
	LastLap           time.Duration // 0 if it has no time
	BestLap           time.Duration // 0 if there is none; by best lap, with the penalty
	BestLapNumber     int
	BestSectors       []time.Duration // over completed laps; 0 where there is none

	Gap      Gap // to the leader
	Interval Gap // to the car one place ahead
	ClassGap Gap // to the leader of the class

	Stops   int // times through the pit lane
	InPit   bool
	Penalty Penalty
}

// Standings returns the classification as it stands, leader first.
func (s *Session) Standings() []Standing {
	runs := s.runs()
	rows := make([]row, len(runs))
	order := make([]*row, len(runs))
	for i, r := range runs {
		rows[i] = row{r, r.standing()}
		order[i] = &rows[i]
	}
	compare, gap := s.compareDistance, raceGap
	if s.config.Order == ByBestLap {
		compare, gap = compareBestLap, lapGap
	}
	slices.SortStableFunc(order, func(a, b *row) int {
		if order := cmp.Or(
			falseFirst(a.Status == scoring.Disqualified, b.Status == scoring.Disqualified),
			falseFirst(a.Status == scoring.DidNotStart, b.Status == scoring.DidNotStart),
		); order != 0 {
			return order
		}
		return compare(a, b)
	})

	type class struct {
		leader *row
		cars   int
	}
	classes := make(map[string]class)
	standings := make([]Standing, len(order))
	for i, r := range order {
		c := classes[r.Class]
		c.leader = cmp.Or(c.leader, r)
		c.cars++
		classes[r.Class] = c
		r.Place, r.ClassPlace = i+1, c.cars
		if i > 0 && r.Status != scoring.Disqualified {
			r.Gap = gap(order[0], r)
			r.Interval = gap(order[i-1], r)
			r.ClassGap = gap(c.leader, r)
		}
		standings[i] = r.Standing
	}
	return standings
}

// Results returns the classification as package scoring takes it. Only a car that
// finished has a Time.
func (s *Session) Results() []scoring.Result {
	standings := s.Standings()
	results := make([]scoring.Result, len(standings))
	for i, st := range standings {
		r := scoring.Result{
			Name: st.Name, Class: st.Class, Place: st.Place, ClassPlace: st.ClassPlace, Laps: st.Laps, BestLap: st.BestLap,
			Finished: st.Status == scoring.Finished, Retired: st.Status == scoring.Retired, Disqualified: st.Status == scoring.Disqualified,
			DidNotStart: st.Status == scoring.DidNotStart,
		}
		if r.Finished {
			r.Time = st.Time
		}
		if r.Finished && s.config.Order == ByDistance {
			r.PenaltyTime, r.PenaltyLaps = st.Penalty.Time, st.Penalty.Laps
		}
		results[i] = r
	}
	return results
}

// A row is a standing with the run that it came from.
type row struct {
	run run
	Standing
}

// standing fills in all that does not depend on the other cars.
func (r run) standing() Standing {
	st := Standing{
		Name: r.Name, Class: r.Class, Status: r.status, Penalty: r.Penalty,
		Laps: r.laps, Time: r.endOf(r.laps), BestSectors: slices.Clone(r.sectorsOf(r.bestSectors, r.laps)),
	}
	st.Stops = sort.Search(len(r.stops), func(i int) bool { return r.stops[i].over > r.until })
	st.InPit = r.inPit && r.pitIn <= r.until
	if st.Stops < len(r.stops) {
		in := r.stops[st.Stops].in
		st.InPit = in != unseen && in <= r.until
	}
	if r.laps > 0 {
		last := r.passes[r.laps-1]
		st.LastLap, st.BestLapNumber = last.time, last.best
	}
	if st.BestLapNumber > 0 {
		st.BestLap = r.passes[st.BestLapNumber-1].time
	}

	switch {
	case r.config.Order == ByDistance && r.laps > 0:
		st.Laps = max(st.Laps-r.Penalty.Laps, 0)
		st.Time += r.Penalty.Time
	case st.BestLap > 0:
		st.BestLap += r.Penalty.Time
	}
	if r.Penalty.Disqualify {
		st.Status = scoring.Disqualified
	}
	return st
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}

func (s *Session) compareDistance(a, b *row) int {
	if s.config.MustFinish {
		if order := falseFirst(a.Status == scoring.Retired, b.Status == scoring.Retired); order != 0 {
			return order
		}
	}
	order := cmp.Or(cmp.Compare(b.Laps, a.Laps), cmp.Compare(a.Time, b.Time), cmp.Compare(b.run.laps, a.run.laps))
	for lap := a.run.laps; order == 0 && lap > 0; lap-- {
		order = cmp.Compare(a.run.endOf(lap), b.run.endOf(lap))
	}
	return order
}

func compareBestLap(a, b *row) int {
	return cmp.Or(
		falseFirst(a.BestLap == 0, b.BestLap == 0),
		cmp.Compare(a.BestLap, b.BestLap),
		cmp.Compare(a.run.endOf(a.BestLapNumber), b.run.endOf(b.BestLapNumber)),
	)
}

func raceGap(ahead, behind *row) Gap {
	laps := ahead.Laps - behind.Laps
	if laps <= 0 {
		if laps < 0 { // it stopped, in a race that must be finished
			return Gap{}
		}
		return Gap{Time: max(behind.Time-ahead.Time, 0)}
	}
	gap := Gap{Laps: laps}
	if behind.Laps > 0 {
		gap.Time = max(behind.Time-ahead.run.endOf(ahead.run.laps-laps)-ahead.Penalty.Time, 0)
	}
	// A car that has yet to follow the other over the line has not lost that lap.
	if behind.Status == scoring.Running && behind.run.endOf(behind.run.laps) < ahead.run.endOf(ahead.run.laps) {
		gap.Laps--
	}
	return gap
}

func lapGap(ahead, behind *row) Gap {
	if behind.BestLap == 0 {
		return Gap{}
	}
	return Gap{Time: behind.BestLap - ahead.BestLap}
}
