package scoring

import (
	"cmp"
	"math"
	"slices"
	"time"
)

// A finish sums up the cars that took the flag in one race, as they did before any penalty.
type finish struct {
	flagged              bool // a car took it
	mostLaps, fewestLaps int
	earliest             time.Duration
	furthest             int // the most laps of any classified car, finished or not
}

func finishOf(race []Result) finish {
	var f finish
	for _, r := range race {
		laps, at := r.racedLaps(), r.racedTime()
		if r.Status().classified() {
			f.furthest = max(f.furthest, laps)
		}
		if r.Status() != Finished {
			continue
		}
		if !f.flagged {
			f.flagged = true
			f.fewestLaps = laps
			f.earliest = at
		}
		f.mostLaps = max(f.mostLaps, laps)
		f.fewestLaps = min(f.fewestLaps, laps)
		f.earliest = min(f.earliest, at)
	}
	return f
}

// wentTheDistance reports whether r's place counts in a countback: the car took the flag, or all but did.
func (f finish) wentTheDistance(r Result) bool {
	switch {
	case r.Status() != Running && r.Status() != Retired:
		return r.Status() == Finished
	case f.furthest == 0: // the results give no laps, and may give nothing but places
		return !f.flagged && !r.Retired
	}
	return r.racedLaps() >= max(f.furthest*9/10, 1)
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

// noPlace is worse than any place.
const noPlace = math.MaxInt32

// A record is a Standing with what its tie-breaks need.
type record struct {
	Standing
	timedRaces  int
	lapsDown    int
	placeIn     []int // for each race, the place that the countback has, or noPlace
	places      []int // those places, best first
	otherPlaces []int // in sprints and in races that the driver started and gave up, best first
}

func newRecord(name string, races int) *record {
	return &record{
		Standing: Standing{Name: name, Races: slices.Repeat([]Score{{Status: DidNotStart, Absent: true}}, races)},
		placeIn:  slices.Repeat([]int{noPlace}, races),
	}
}

func (d *record) add(round Round, r Result, points int, flag finish) {
	race, status := round.Number-1, r.Status()
	d.Class = r.Class
	d.Races[race] = Score{Place: r.Place, Points: points, Status: status}
	switch {
	case flag.wentTheDistance(r) && !round.Sprint:
		d.placeIn[race] = r.Place
		d.places = append(d.places, r.Place)
	case status != Disqualified && status != DidNotStart:
		d.otherPlaces = append(d.otherPlaces, r.Place)
	}
	if status.classified() && flag.timed(r) {
		d.Races[race].Time = r.Time
		d.Time += r.Time
		d.timedRaces++
		d.lapsDown += flag.lapsDown(r)
	}
}

// total drops all but the best scores, adds those up, and then takes away the deductions.
// Of equal scores, the one with the worse place is dropped, and then the later one.
func (d *record) total(cfg Config, rounds []Round) {
	slices.Sort(d.places)
	slices.Sort(d.otherPlaces)
	counted := cmp.Or(cfg.BestOf, len(d.Races))
	scores := make([]*Score, 0, len(d.Races))
	for i, s := range d.Races {
		if s.Status == Disqualified && cfg.CountDisqualified {
			counted--
			d.Points += s.Points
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
	for i, round := range rounds {
		d.Races[i].Points -= round.Deduction[d.Name]
		d.Points -= round.Deduction[d.Name]
	}
}

// merit is the place, or worse than any place if the score has none that stands.
func (s Score) merit() int {
	if !s.Status.classified() {
		return noPlace
	}
	return s.Place
}

// compare is a total order, as names are unique. The better driver is the lesser.
func (t TieBreak) compare(a, b *record) int {
	if a.Points != b.Points {
		return cmp.Compare(b.Points, a.Points)
	}
	first, second := byTotalTime(a, b), countBack(a.places, b.places)
	if t == Countback {
		first, second = second, first
	}
	return cmp.Or(first, second, byLatestRace(a, b), countBack(a.otherPlaces, b.otherPlaces), cmp.Compare(a.Name, b.Name))
}

func byTotalTime(a, b *record) int {
	return cmp.Or(
		cmp.Compare(b.timedRaces, a.timedRaces),
		cmp.Compare(a.lapsDown, b.lapsDown),
		cmp.Compare(a.Time, b.Time),
	)
}

// countBack compares two lists of places, each the best first. Any place beats none.
func countBack(a, b []int) int {
	n := min(len(a), len(b))
	return cmp.Or(slices.Compare(a[:n], b[:n]), cmp.Compare(len(b), len(a)))
}

func byLatestRace(a, b *record) int {
	for i, place := range slices.Backward(a.placeIn) {
		if order := cmp.Compare(place, b.placeIn[i]); order != 0 {
			return order
		}
	}
	return 0
}
