package stunt

import (
	"math"

	"github.com/racekit-go/racekit/sim"
)

// shortcutWidth is in metres.
const shortcutWidth = 7

// findShortcut looks for a way across some bends that skips no jump or loop, and reports whether it found one.
func (d *Design) findShortcut(random *sim.Rand) bool {
	const (
		attempts                = 300
		leastSaved, mostSaved   = 35, 130 // m
		fewestSkipped, mostMore = 45, 90  // stations
	)
	for range attempts {
		fork := random.IntN(len(d.Line))
		join := fork + fewestSkipped + random.IntN(mostMore)
		if !d.skippable(fork, join) {
			continue
		}
		road := link(&d.Line[fork], &d.Line[join])
		if road == nil {
			continue
		}
		saved := d.Line[join].distance - d.Line[fork].distance - road[len(road)-1].distance
		if saved >= leastSaved && saved <= mostSaved && d.attach(road, fork, join) {
			return true
		}
	}
	return false
}

func (d *Design) skippable(fork, join int) bool {
	if join >= len(d.Line) || d.Line[fork].use != plain || d.Line[join].use != plain {
		return false
	}
	for i := fork; i < join; i++ {
		if d.Line[i].use >= runUp {
			return false
		}
	}
	return true
}

// link returns a cubic curve that leaves one station and arrives at another the way that they run, or nil if that is too tight.
func link(from, to *Station) []Station {
	chord := to.Pos.Sub(from.Pos).Len()
	handle := float64(0.4 * chord)
	a, b := from.Pos.AddScaled(from.along, handle), to.Pos.AddScaled(to.along, -handle)
	count := math.Ceil(chord / fineStep)
	var road []Station
	for i := 0.0; i <= count; i++ {
		share := i / count
		middle := a.Lerp(b, share)
		behind, ahead := from.Pos.Lerp(a, share).Lerp(middle, share), middle.Lerp(b.Lerp(to.Pos, share), share)
		s := Station{Pos: behind.Lerp(ahead, share), along: ahead.Sub(behind).Unit(), Up: vertical, Width: shortcutWidth}
		if len(road) > 0 {
			last := &road[len(road)-1]
			if s.along.Sub(last.along).Len()*tightestRadius > s.Pos.Sub(last.Pos).Len() {
				return nil
			}
		}
		road = append(road, s)
	}
	measure(road)
	return road
}

// attach makes a road the shortcut, if it parts from the line once and meets it once, both where the line is flat.
func (d *Design) attach(road []Station, fork, join int) bool {
	const (
		leastApart = 12 // stations of the shortcut
		abreast    = 25 // m by which the two roads' distances from a junction may differ
	)
	length := road[len(road)-1].distance
	var touched []int
	apart, joining := 0, false
	for i := range road {
		s := &road[i]
		for j := range near(s, d.Line, 0) {
			joining = apart > 0
			expected := d.Line[fork].distance + s.distance
			if joining {
				expected = d.Line[join].distance + s.distance - length
			}
			if !d.Line[j].flat() || math.Abs(d.Line[j].distance-expected) > abreast {
				return false
			}
			s.junction, s.level = true, true
			touched = append(touched, j)
		}
		if !s.junction {
			if joining {
				return false
			}
			apart++
		}
	}
	if apart < leastApart {
		return false
	}
	for _, j := range touched {
		d.Line[j].junction, d.Line[j].level = true, true
	}
	d.Shortcut, d.fork, d.join = road, fork, join
	return true
}
