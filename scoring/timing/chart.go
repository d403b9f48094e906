package timing

import (
	"slices"
	"sort"
	"time"
)

// unseen stands for the time of a crossing that has not happened.
const unseen = -never

// A pass is the end of one lap.
type pass struct {
	at        time.Duration
	time      time.Duration // 0 if it is not known
	best      int           // the number of the best lap up to this one, or 0
	void, pit bool
	estimated bool // the car was not seen on the line
	split     bool // it was seen at a split on the way
}

// A visit is a car's time in the pit lane. Either end may be unseen.
type visit struct {
	in, out time.Duration
	over    time.Duration // when it was known to have left
}

// A chart is one car's laps, read from its marks in order of time. It knows
// nothing of the flag, which a late crossing by any car can move.
type chart struct {
	config Config
	// gridUntil is the time before which a crossing of the line, by a car that has done nothing else, is no lap.
	gridUntil time.Duration
	passes    []pass
	// Each of these has config.sectors() times for each pass.
	sectorTimes, bestSectors []time.Duration
	stops                    []visit
	faults                   []Fault
	progress
}

// progress is the part of a chart that a mark may change. The rest is only added to.
type progress struct {
	lap      pass                      // in progress
	began    time.Duration             // that lap, or unseen
	seen     [maxSectors]time.Duration // the latest crossing of the line and of each split
	reached  Point                     // the latest split of this lap, or the line
	quickest time.Duration             // of all timed laps, void or not

	inPit         bool
	pitIn, pitOut time.Duration // the latest crossings
}

func newChart(config Config) chart {
	c := chart{config: config, progress: progress{began: unseen, pitIn: unseen, pitOut: unseen}}
	for i := range c.seen {
		c.seen[i] = unseen
	}
	if c.config.Order == ByDistance {
		c.began, c.seen[Line] = 0, 0
	}
	return c
}

func (c *chart) read(m mark) {
	switch m.Point {
	case voided:
		c.lap.void = true
	case credited:
		for range m.Laps {
			c.complete(m.At, true)
		}
	case PitIn:
		c.enterPit(m.At)
	case PitOut:
		c.leavePit(m.At)
	case Line:
		c.crossLine(m.At)
	default:
		c.crossSplit(m.Point, m.At)
	}
}

func (c *chart) tooSoon(last, at time.Duration) bool { return at-last < max(c.config.MinLap, 1) }

func (c *chart) fault(kind FaultKind, point Point, at time.Duration) {
	c.faults = append(c.faults, Fault{Kind: kind, Point: point, Lap: len(c.passes) + 1, At: at})
}

func (c *chart) crossLine(at time.Duration) {
	if at < c.gridUntil && c.seen[Line] == 0 && c.reached == Line {
		return
	}
	shortFirstLap := c.config.NoGrid && len(c.passes) == 0 && at > 0
	if c.tooSoon(c.seen[Line], at) && !shortFirstLap {
		if len(c.passes) > 0 {
			c.fault(Repeated, Line, at)
		}
		return
	}
	if c.inPit && c.pitIn <= c.seen[Line] && len(c.passes) > 0 {
		c.missPitOut(at) // nobody laps in the pit lane
	}
	c.missSplits(Point(c.config.sectors()), at)
	c.complete(at, false)
	c.seen[Line] = at
}

func (c *chart) crossSplit(split Point, at time.Duration) {
	// A car that spins may cross a split again long after MinLap, but not a lap's time after.
	again := split <= c.reached
	if c.tooSoon(c.seen[split], at) || again && at-c.seen[split] < c.quickest/4*3 {
		c.fault(Repeated, split, at)
		return
	}
	if again {
		line := c.estimateLine(split, at)
		c.missSplits(Point(c.config.sectors()), line)
		c.fault(Missed, Line, line)
		c.complete(line, true)
	}
	c.missSplits(split, at)
	c.seen[split], c.reached = at, split
	c.lap.split = true
}

// estimateLine returns when a car passed the line unseen on its way to a split.
func (c *chart) estimateLine(split Point, at time.Duration) time.Duration {
	before, after := 1-c.shareBefore(c.reached, len(c.passes)), c.shareBefore(split, len(c.passes))
	from := c.seen[c.reached]
	return from + time.Duration(float64(at-from)*before/(before+after))
}

// shareBefore is the part of a lap that comes before a split. It goes by the car's best
// sectors after so many laps, and takes them to be equal until it has them all.
func (c *chart) shareBefore(split Point, laps int) float64 {
	best := c.sectorsOf(c.bestSectors, laps)
	if len(best) == 0 || slices.Contains(best, 0) {
		return float64(split) / float64(max(c.config.Sectors, 1))
	}
	var before, whole time.Duration
	for i, took := range best {
		whole += took
		if i < int(split) {
			before += took
		}
	}
	return float64(before) / float64(whole)
}

// missSplits names the splits that the car skipped on its way to the end of a sector.
func (c *chart) missSplits(sector Point, at time.Duration) {
	if len(c.passes) == 0 && c.config.Order == ByBestLap {
		return // an out lap may begin anywhere
	}
	for split := c.reached + 1; split < sector; split++ {
		c.fault(Missed, split, at)
	}
}

// complete ends the lap in progress.
func (c *chart) complete(at time.Duration, estimated bool) {
	lap := c.lap
	lap.at, lap.estimated = at, estimated
	if c.began != unseen && !estimated {
		lap.time = at - c.began
		if c.quickest == 0 || lap.time < c.quickest {
			c.quickest = lap.time
		}
	}
	done := len(c.passes)
	if done > 0 {
		lap.best = c.passes[done-1].best
	}
	if lap.time > 0 && !lap.void && (lap.best == 0 || lap.time < c.passes[lap.best-1].time) {
		lap.best = done + 1
	}
	c.timeSectors(lap)
	c.passes = append(c.passes, lap)

	c.lap = pass{pit: c.inPit}
	c.reached = Line
	c.began = at
	if estimated {
		c.began = unseen
	}
}

// timeSectors adds the sector times of a lap that is about to join the passes.
func (c *chart) timeSectors(lap pass) {
	n, done := c.config.sectors(), len(c.passes)
	from := c.began
	for i := range n {
		to := unseen
		switch {
		case i == n-1 && !lap.estimated:
			to = lap.at
		case i < int(c.reached) && (done == 0 || c.seen[i+1] > c.passes[done-1].at):
			to = c.seen[i+1]
		}
		var took, best time.Duration
		if from != unseen && to != unseen {
			took = to - from
		}
		if done > 0 {
			best = c.bestSectors[(done-1)*n+i]
		}
		if took > 0 && !lap.void && (best == 0 || took < best) {
			best = took
		}
		c.sectorTimes = append(c.sectorTimes, took)
		c.bestSectors = append(c.bestSectors, best)
		from = to
	}
}

// sectorsOf returns one lap's part of sectorTimes or bestSectors, or nil for lap 0.
func (c *chart) sectorsOf(times []time.Duration, lap int) []time.Duration {
	n := c.config.sectors()
	if lap == 0 || n == 0 {
		return nil
	}
	return times[(lap-1)*n : lap*n]
}

func (c *chart) enterPit(at time.Duration) {
	if c.tooSoon(c.pitIn, at) {
		c.fault(Repeated, PitIn, at)
		return
	}
	if c.inPit {
		c.missPitOut(at)
	}
	c.inPit = true
	c.pitIn = at
	c.lap.pit = true
}

func (c *chart) missPitOut(at time.Duration) {
	c.fault(Missed, PitOut, at)
	c.stops = append(c.stops, visit{c.pitIn, unseen, at})
	c.inPit = false
}

func (c *chart) leavePit(at time.Duration) {
	switch {
	case c.inPit:
		c.stops = append(c.stops, visit{c.pitIn, at, at})
	case c.tooSoon(c.pitOut, at):
		c.fault(Repeated, PitOut, at)
		return
	case c.leavesGarage():
	default:
		c.fault(Missed, PitIn, at)
		c.stops = append(c.stops, visit{unseen, at, at})
	}
	c.inPit = false
	c.pitOut = at
	c.lap.pit = true
}

// leavesGarage reports whether the car has yet to be on the track. Outside a race
// it may have crossed the line already, on its way down the pit lane.
func (c *chart) leavesGarage() bool {
	laps := 0
	if c.config.Order == ByBestLap {
		laps = 1
	}
	return c.pitIn == unseen && c.pitOut == unseen && c.reached == Line && len(c.passes) <= laps
}

// lapsBefore is how many laps the car had completed before a time.
func (c *chart) lapsBefore(at time.Duration) int {
	return sort.Search(len(c.passes), func(i int) bool { return c.passes[i].at >= at })
}

// lapsBy is lapsBefore with a lap that ends at that very time.
func (c *chart) lapsBy(at time.Duration) int { return c.lapsBefore(at + 1) }

// endOf is when the car completed a lap, which for lap 0 is the start.
func (c *chart) endOf(lap int) time.Duration {
	if lap <= 0 {
		return 0
	}
	return c.passes[lap-1].at
}
