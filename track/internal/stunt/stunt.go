// Package stunt designs stunt tracks, and turns them into triangles.
//
// A design is made in steps, and any of them may fail, which starts another attempt:
//
//  1. A brief says which stunts the lap is to have (brief.go, piece.go).
//  2. A plan joins them with random bends, and lengthens two straights to close the lap (plan.go, bend.go).
//  3. Where the road meets itself, it must cross squarely and clear of any stunt (crossing.go).
//  4. A shortcut is looked for across some of the bends (shortcut.go).
//  5. The level stretches are given heights that part the crossings, and are joined by slopes (height.go).
package stunt

import "github.com/racekit-go/racekit/sim"

// Station is a slice across a road. The road is straight from each to the next.
type Station struct {
	Pos     sim.Vec3 // m, of its middle
	Up      sim.Vec3 // a unit vector away from the surface
	Width   float64  // m
	Gap     bool     // there is no road from here to the next
	Respawn bool     // a car that is put here has the run-up for what comes next

	along    sim.Vec3 // a unit vector
	distance float64  // m from the road's first station
	use      use
	leg      int  // of the plan
	level    bool // the ground that it is built on has no slope
	junction bool // it touches the other road of a fork or a join
}

// use is what a stretch of road is for.
type use uint8

const (
	plain   use = iota
	banked      // a bend that leans
	runUp       // the straight before a jump or a loop
	feature     // the jump and its landing, or the loop
	runOut      // the straight to brake on after it, or the grid
)

// flat reports whether another road may cross or join here.
func (s *Station) flat() bool { return s.use != banked && s.use != feature }

// Design is a finished track.
type Design struct {
	Line     []Station // from the start line, which the last repeats
	Shortcut []Station // from the line to the line, or none

	fork, join int // the stations of the line at the ends of the shortcut
	crossings  []crossing
}

// Spacings of stations, in metres.
const (
	step     = 3.0
	fineStep = 2.0 // in loops and on walls
)

var vertical = sim.Vec3{Z: 1}

// New returns the design for a seed, in bounded time.
func New(seed uint64) *Design {
	const briefs, spareSeed = 8, 0
	random := sim.NewRand(seed, "stunts", 0)
	for range briefs {
		if d := newBrief(&random).design(&random); d != nil {
			return d
		}
	}
	return New(spareSeed) // which the tests show to have a design
}

// design returns nil if no attempt meets the brief.
func (b *brief) design(random *sim.Rand) *Design {
	const attempts = 4000
	var d Design
	var p plan
	for range attempts {
		p = b.sketch(p[:0], random)
		if !p.close(b.longest) {
			continue
		}
		d = Design{Line: p.lay(d.Line[:0], b.width), crossings: d.crossings[:0]}
		if d.Line[len(d.Line)-1].distance < minLength || !d.findCrossings() {
			continue
		}
		if b.bridge != (len(d.crossings) > 0) || b.shortcut && !d.findShortcut(random) || !d.raise(random) {
			continue
		}
		markRespawns(d.Line)
		markRespawns(d.Shortcut)
		return &d
	}
	return nil
}

// markRespawns puts one at the start of each run-up, and others along the road wherever a car needs no speed.
func markRespawns(road []Station) {
	const spacing = 40 // m
	last := float64(-spacing)
	for i := range len(road) - 1 {
		s := &road[i]
		free := (s.use == plain || s.use == runOut) && !s.junction
		s.Respawn = free && s.distance-last >= spacing || s.use == runUp && road[i-1].use != runUp
		if s.Respawn {
			last = s.distance
		}
	}
}

// measure sets each station's distance.
func measure(road []Station) {
	for i := 1; i < len(road); i++ {
		road[i].distance = road[i-1].distance + road[i].Pos.Sub(road[i-1].Pos).Len()
	}
}

// smooth rises from 0 to 1 as a share does, and is level at both ends.
func smooth(share float64) float64 {
	share = sim.Clamp(share, 0, 1)
	return float64(share * share * (3 - float64(2*share)))
}

// eitherWay returns 1 or -1.
func eitherWay(random *sim.Rand) float64 { return float64(2*random.IntN(2) - 1) }

func inSpace(v sim.Vec2, z float64) sim.Vec3 { return sim.Vec3{X: v.X, Y: v.Y, Z: z} }
