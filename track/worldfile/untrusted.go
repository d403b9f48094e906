package worldfile

import (
	"fmt"
	"io"
	"iter"
	"math"
	"slices"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/sim/mesh"
	"github.com/racekit-go/racekit/track"
)

// Limits on a world that is not trusted. Between them they bound the time that it takes to build and to drive.
const (
	untrustedTriangles = 250_000
	untrustedLength    = 30_000 // m of the line and the branches together
	untrustedWidth     = 100    // m

	// Depth is how many triangles a search for the ground meets: about 10 on squares of 2 m, and 50 on squares of 50 cm.
	// It is limited at each place, and summed over every metre of the route.
	untrustedDepth, untrustedDepthMetres = 1000, 400_000
)

// LoadUntrusted is [Load] for a world that anybody may have made. It refuses early whatever would be slow to build or to drive on:
// over 250,000 triangles, over 30 km of route, a road over 100 m wide, or triangles that are piled up beside the route.
func LoadUntrusted[File io.ReadCloser](open func(name string) (File, error), name string) (World, error) {
	return loadInto(newFile(true), open, name)
}

// checkGround refuses triangles that are too many, or too deep along some stretches. It counts no further than the limit.
func checkGround(triangles iter.Seq[mesh.Triangle], stretches []stretch, axes track.Axes) error {
	var boxes []box
	for t := range triangles {
		if len(boxes) == untrustedTriangles {
			return check.Invalid(`it has more than %d triangles, counting every copy of a mesh; mark scenery as "ignore"`, untrustedTriangles)
		}
		b := boxAround(t.Corners[0], margin).with(boxAround(t.Corners[1], margin)).with(boxAround(t.Corners[2], margin))
		if math.IsNaN(b.hi.Sub(b.lo).Len()) { // the mesh will drop it
			b = box{}
		}
		boxes = append(boxes, b)
	}
	return checkDepth(boxes, stretches, axes)
}

// margin is how near to a triangle a search meets it, in metres.
const margin = 1

type box struct{ lo, hi sim.Vec3 }

func boxAround(p sim.Vec3, reach float64) box {
	half := sim.Vec3{X: reach, Y: reach, Z: reach}
	return box{p.Sub(half), p.Add(half)}
}

func (b box) with(o box) box {
	return box{
		sim.Vec3{X: min(b.lo.X, o.lo.X), Y: min(b.lo.Y, o.lo.Y), Z: min(b.lo.Z, o.lo.Z)},
		sim.Vec3{X: max(b.hi.X, o.hi.X), Y: max(b.hi.Y, o.hi.Y), Z: max(b.hi.Z, o.hi.Z)},
	}
}

// shared returns the volume that two boxes have in common.
func (b *box) shared(o *box) float64 {
	if b.lo.X >= o.hi.X || o.lo.X >= b.hi.X || b.lo.Y >= o.hi.Y || o.lo.Y >= b.hi.Y || b.lo.Z >= o.hi.Z || o.lo.Z >= b.hi.Z {
		return 0
	}
	return float64((min(b.hi.X, o.hi.X) - max(b.lo.X, o.lo.X)) * (min(b.hi.Y, o.hi.Y) - max(b.lo.Y, o.lo.Y)) * (min(b.hi.Z, o.hi.Z) - max(b.lo.Z, o.lo.Z)))
}

// stretch is a short piece of the route, in racekit's axes.
type stretch struct {
	middle        sim.Vec3
	length, reach float64 // m; a car keeps within reach of the middle
}

// checkRoute divides up a route that is not trusted, or refuses it for its length or its width.
func (f *file) checkRoute() (all []stretch, _ error) {
	if !f.untrusted {
		return nil, nil
	}
	const longest, verge = 16, 12 // m
	axes, total := f.route.Axes, 0.0
	metre := axes.In(sim.Pose{Pos: sim.Vec3{X: 1}}).Pos.Len()
	line := f.route.Line
	if !f.open {
		line = append(slices.Clip(line), line[0])
	}
	var next stretch
	for _, road := range append([][]track.RoutePoint{line}, f.route.Branches...) {
		for i, to := range road {
			from := road[max(i-1, 0)]
			a, b := axes.In(sim.Pose{Pos: from.Pos}).Pos, axes.In(sim.Pose{Pos: to.Pos}).Pos
			length, width := b.Sub(a).Len(), float64(max(from.Width, to.Width, 0)*metre)
			total += length
			switch {
			case !(total <= untrustedLength):
				return nil, check.Invalid("the route passes %d km, branches included, on its way to %s", untrustedLength/1000, place(to.Pos))
			case !(width <= untrustedWidth):
				return nil, check.Invalid("the road is %.0f m wide at %s, and may be %d m", width, place(to.Pos), untrustedWidth)
			}
			parts := int(math.Ceil(length / longest))
			for part := range parts {
				next.length += float64(length / float64(parts))
				next.reach = max(next.reach, verge+float64(width/2))
				if next.length >= longest/2 {
					next.middle = a.Lerp(b, (float64(part)+0.5)/float64(parts))
					all, next = append(all, next), stretch{}
				}
			}
		}
	}
	return all, nil
}

// checkDepth refuses ground that is slow to search where cars go.
func checkDepth(boxes []box, stretches []stretch, axes track.Axes) error {
	const group = 16 // stretches that share a list of triangles
	var near []box
	var total, deepest float64
	var worst sim.Vec3
	for some := range slices.Chunk(stretches, group) {
		whole := boxAround(some[0].middle, 0)
		for _, s := range some {
			whole = whole.with(boxAround(s.middle, s.reach))
		}
		near = near[:0]
		for i := range boxes {
			if whole.shared(&boxes[i]) > 0 {
				near = append(near, boxes[i])
			}
		}
		for _, s := range some {
			around, volume := boxAround(s.middle, s.reach), 0.0
			for i := range near {
				volume += around.shared(&near[i])
			}
			side := float64(2 * s.reach)
			depth := volume / float64(float64(side*side)*(2*margin))
			total += float64(depth * s.length)
			if depth > deepest {
				deepest, worst = depth, s.middle
			}
			if deepest > untrustedDepth || total > untrustedDepthMetres {
				return check.Invalid("too many triangles overlap or crowd together beside the route, most of all at %s; give cars a simpler mesh", place(axes.Out(sim.Pose{Pos: worst}).Pos))
			}
		}
	}
	return nil
}

func place(p sim.Vec3) string { return fmt.Sprintf("[%.1f, %.1f, %.1f]", p.X, p.Y, p.Z) }
