package timing

import (
	"slices"
	"time"
)

// bookmarkEvery is how many marks lie between a car's bookmarks.
const bookmarkEvery = 64

// An entry is all that a session was told of one car.
type entry struct {
	Name, Class string
	Marks       []mark
	Retired     time.Duration // or never
	Penalty     Penalty
}

// A car is an entry and what follows from it.
type car struct {
	entry
	chart
	// charted is how many of the Marks the chart has read. Those are in order, and the rest may not be.
	charted   int
	bookmarks []bookmark
}

// A bookmark is a chart as it stood, so that a late mark need not have the whole race read again.
type bookmark struct {
	progress
	passes, stops, faults int // how many there were
}

// add takes a mark, and charts it at once if all have come in order.
func (c *car) add(m mark) {
	n := len(c.Marks)
	c.Marks = append(c.Marks, m)
	if c.charted == n && (n == 0 || compareMarks(c.Marks[n-1], m) < 0) {
		c.chartNext()
	}
}

func (c *car) chartNext() {
	if c.charted%bookmarkEvery == 0 {
		c.bookmarks = append(c.bookmarks, bookmark{c.progress, len(c.passes), len(c.stops), len(c.faults)})
	}
	c.read(c.Marks[c.charted])
	c.charted++
}

// rewind takes the chart back to when it had read no more than so many marks.
func (c *car) rewind(marks int) {
	if marks >= c.charted {
		return
	}
	i := marks / bookmarkEvery
	b := c.bookmarks[i]
	c.bookmarks, c.charted = c.bookmarks[:i], i*bookmarkEvery
	c.progress, c.passes = b.progress, c.passes[:b.passes]
	c.stops, c.faults = c.stops[:b.stops], c.faults[:b.faults]
	sectors := b.passes * c.config.sectors()
	c.sectorTimes, c.bestSectors = c.sectorTimes[:sectors], c.bestSectors[:sectors]
}

// settle puts the marks in order and charts them. It drops those that were told twice, and returns their weight.
func (c *car) settle() (repeated int) {
	if c.charted == len(c.Marks) {
		return 0
	}
	earliest := slices.MinFunc(c.Marks[c.charted:], compareMarks)
	undisturbed, _ := slices.BinarySearchFunc(c.Marks[:c.charted], earliest, compareMarks)
	c.rewind(undisturbed)
	rest := c.Marks[c.charted:]
	slices.SortFunc(rest, compareMarks)
	c.Marks = c.Marks[:c.charted]
	for _, m := range rest {
		if n := len(c.Marks); n > 0 && c.Marks[n-1] == m {
			repeated += m.weight()
			continue
		}
		c.add(m)
	}
	return repeated
}
