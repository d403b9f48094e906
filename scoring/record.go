package scoring

import (
	"cmp"
	"math"
	"slices"
	"time"
)

// A finish sums up the cars that took the flag in one race, as they did before any penalty.
type finish struct {
	mostLaps, fewestLaps int
	earliest             time.Duration
}

func finishOf(race []Result) finish {
	var f finish
	first := true
	for _, r := range race {
		if r.Status() != Finished {
			continue
		}
		laps, at := r.racedLaps(), r.racedTime()
		if first {
			f = finish{mostLaps: laps, fewestLaps: laps, earliest: at}
			first = false
		}
		f.mostLaps = max(f.mostLaps, laps)
		f.fewestLaps = min(f.fewestLaps, laps)
		f.earliest = min(f.earliest, at)
	}
	return f
}

// timed reports whether r's time can be compared with others. An unfinished
// car's time from before the flag fell is when it stopped, not an estimate.
func (f finish) timed(r Result) bool {
	return r.Time > 0 && !r.DidNotStart && (r.Finished || r.Time >= f.earliest)
}

// lapsDown is how many laps short of the full distance r's time stands for. An
// estimate already pays for the laps not run, but ranks behind every finisher.
func (f finish) lapsDown(r Result) int {
	if r.Finished {
		return f.mostLaps - r.Laps
	}
	return f.mostLaps - f.fewestLaps
}

// A record is a Standing with what its tie-breaks need.
type record struct {
	Standing
	timedRaces int
	lapsDown   int
	places     []int // those that stand, best first
}

func newRecord(name string, races int) *record {
	return &record{Standing: Standing{Name: name, Races: slices.Repeat([]Score{{Status: DidNotStart, Absent: true}}, races)}}
}

func (d *record) add(race int, r Result, points int, flag finish) {
	d.Races[race] = Score{Place: r.Place, Points: points, Status: r.Status()}
	d.places = append(d.places, r.Place)
	if flag.timed(r) {
		d.Races[race].Time = r.Time
		d.Time += r.Time
		d.timedRaces++
		d.lapsDown += flag.lapsDown(r)
	}
}

// total drops all but the best scores and adds those up. Of equal scores, the
// one with the worse place is dropped, and then the later one.
func (d *record) total(cfg Config) {
	slices.Sort(d.places)
	counted := cmp.Or(cfg.BestOf, len(d.Races))
	scores := make([]*Score, 0, len(d.Races))
	for i, s := range d.Races {
		if s.Status == Disqualified && cfg.CountDisqualified {
			counted--
		} else {
			scores = append(scores, &d.Races[i])
		}
	}
	slices.SortStableFunc(scores, func(a, b *Score) int {
		return cmp.Or(cmp.Compare(b.Points, a.Points), cmp.Compare(a.merit(), b.merit()))
	})
	for i, s := range scores {
		s.Dropped = i >= counted
		if !s.Dropped {
			d.Points += s.Points
		}
	}
}

// merit is the place, or worse than any place if the score has none that stands.
func (s Score) merit() int {
	if !s.Status.classified() {
		return math.MaxInt32
	}
	return s.Place
}

// compare is a total order, as names are unique. The better driver is the lesser.
func (t TieBreak) compare(a, b *record) int {
	if a.Points != b.Points {
		return cmp.Compare(b.Points, a.Points)
	}
	first, second := byTotalTime(a, b), byCountback(a, b)
	if t == Countback {
		first, second = second, first
	}
	return cmp.Or(first, second, byLatestRace(a, b), cmp.Compare(a.Name, b.Name))
}

func byTotalTime(a, b *record) int {
	return cmp.Or(
		cmp.Compare(b.timedRaces, a.timedRaces),
		cmp.Compare(a.lapsDown, b.lapsDown),
		cmp.Compare(a.Time, b.Time),
	)
}

func byCountback(a, b *record) int {
	n := min(len(a.places), len(b.places))
	return cmp.Or(slices.Compare(a.places[:n], b.places[:n]), cmp.Compare(len(b.places), len(a.places)))
}

func byLatestRace(a, b *record) int {
	for i, s := range slices.Backward(a.Races) {
		if order := cmp.Compare(s.merit(), b.Races[i].merit()); order != 0 {
			return order
		}
	}
	return 0
}
