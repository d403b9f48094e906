package track

import (
	"math"

	"github.com/racekit-go/racekit/sim"
)

// Slopes, as the sines of their angles.
const (
	loopSlope  = 0.7  // a climb that may be the start of a loop
	sheerSlope = 0.95 // too steep for the world's up to say which way the road faces
)

var worldUp = sim.Vec3{Z: 1}

// fillUps gives an up vector to each point that has none, or whose own lies along the road. On a ring the last point repeats the first.
func fillUps(points []RoutePoint, ring bool) {
	const parallel = 0.05
	last := len(points) - 1
	steps := make([]sim.Vec3, last)
	for i := range steps {
		steps[i] = points[i+1].Pos.Sub(points[i].Pos)
	}
	ups := upsOf(steps)
	for i := range points {
		in, out := max(i-1, 0), min(i, last-1)
		if ring {
			in, out = (i+last-1)%last, i%last
		}
		p := &points[i]
		if min(p.Up.Cross(steps[in].Unit()).Len(), p.Up.Cross(steps[out].Unit()).Len()) < parallel {
			p.Up = ups[in].Add(ups[out]).Unit()
		}
	}
}

// upsOf returns the up vector of each step of a road: the world's, except in a loop or on a sheer face.
func upsOf(steps []sim.Vec3) []sim.Vec3 {
	ups := make([]sim.Vec3, len(steps))
	before, up := sim.Vec3{X: 1}, worldUp
	for i := 0; i < len(steps); {
		along := steps[i].Unit()
		ups[i] = worldUp
		if math.Abs(along.Z) > sheerSlope {
			ups[i] = carry(up, before, along)
		}
		done := 1
		if along.Z > loopSlope && before.Z <= loopSlope {
			done = max(done, carryThroughLoop(ups[i:], steps[i:]))
		}
		i += done
		before, up = steps[i-1].Unit(), ups[i-1]
	}
	return ups
}

// carryThroughLoop sets the ups of a loop that starts with the first step, whose up is set, and returns how many steps it has.
// A climb is no loop if it never turns over, or if it would stay upside down for longer than a car could: the result is then 0.
func carryThroughLoop(ups, steps []sim.Vec3) int {
	const longestTop = 4 // the length that is upside down, over the height; a circle's is under 2
	rise, height, inverted := steps[0].Z, steps[0].Z, 0.0
	for i := 1; i < len(steps) && inverted <= longestTop*height; i++ {
		along := steps[i].Unit()
		ups[i] = carry(ups[i-1], steps[i-1].Unit(), along)
		rise += steps[i].Z
		height = max(height, rise)
		switch {
		case ups[i].Z < 0:
			inverted += steps[i].Len()
		case math.Abs(along.Z) > loopSlope:
		case inverted > 0:
			untwist(ups[:i], steps[:i])
			return i
		default:
			return 0
		}
	}
	return 0
}

// untwist points the ups of a loop at its axis. A loop moves sideways as it turns, which twists a vector that is carried through it.
func untwist(ups, steps []sim.Vec3) {
	var left sim.Vec3
	for i := 1; i < len(steps); i++ {
		left = left.Add(steps[i].Unit().Cross(steps[i-1].Unit()))
	}
	for i, step := range steps {
		if up := step.Cross(left).Unit(); up.Dot(ups[i]) > 0 {
			ups[i] = up
		}
	}
}

// carry turns an up vector by the least rotation that takes one direction of the road to the next.
func carry(up, from, to sim.Vec3) sim.Vec3 {
	const reversed = 1e-6
	up = up.AddScaled(from, -up.Dot(from)).Unit()
	if agreement := 1 + from.Dot(to); agreement > reversed {
		return up.AddScaled(from.Add(to), -up.Dot(to)/agreement)
	}
	return up
}
