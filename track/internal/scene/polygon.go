package scene

import (
	"slices"

	"github.com/racekit-go/racekit/sim"
)

// cutter cuts polygons into triangles.
type cutter struct {
	vertices []sim.Vec3
	steps    int64 // that are left for concave ones, each of which takes quadratic time
}

func newCutter(vertices []sim.Vec3, triangles int) *cutter {
	const stepsEach, stepsSpare = 100, 50_000_000
	return &cutter{vertices, stepsEach*int64(triangles) + stepsSpare}
}

// cut appends the corners of a polygon's triangles, and may change the polygon. It
// clips ears while the polygon is concave, since a fan would cover the inside of a bend.
func (c *cutter) cut(triangles, polygon []int32) []int32 {
	if len(polygon) > 3 {
		normal := c.normal(polygon)
		concave := false
		for i := range polygon {
			concave = concave || c.turn(normal, corner(polygon, i)) < 0
		}
		for i, misses := 0, 0; concave && len(polygon) > 3 && misses < len(polygon) && c.steps >= 0; i = (i + 1) % len(polygon) {
			misses++
			c.steps -= int64(len(polygon))
			if ear := corner(polygon, i); c.isEar(normal, ear, polygon) {
				triangles = append(triangles, ear[:]...)
				polygon, misses = slices.Delete(polygon, i, i+1), 0
			}
		}
	}
	for i := 2; i < len(polygon); i++ {
		triangles = append(triangles, polygon[0], polygon[i-1], polygon[i])
	}
	return triangles
}

// corner returns a vertex of a polygon between its neighbours.
func corner(polygon []int32, i int) [3]int32 {
	n := len(polygon)
	return [3]int32{polygon[(i+n-1)%n], polygon[i], polygon[(i+1)%n]}
}

func (c *cutter) normal(polygon []int32) (sum sim.Vec3) {
	first := c.vertices[polygon[0]]
	for i := 2; i < len(polygon); i++ {
		sum = sum.Add(c.vertices[polygon[i-1]].Sub(first).Cross(c.vertices[polygon[i]].Sub(first)))
	}
	return sum
}

// turn is positive if three vertices go anticlockwise about a normal.
func (c *cutter) turn(normal sim.Vec3, three [3]int32) float64 {
	first := c.vertices[three[0]]
	return c.vertices[three[1]].Sub(first).Cross(c.vertices[three[2]].Sub(first)).Dot(normal)
}

// isEar reports whether a corner is convex, with no other vertex in it.
func (c *cutter) isEar(normal sim.Vec3, ear [3]int32, polygon []int32) bool {
	return c.turn(normal, ear) >= 0 && !slices.ContainsFunc(polygon, func(v int32) bool {
		for i, from := range ear {
			if c.vertices[v] == c.vertices[from] || c.turn(normal, [3]int32{from, ear[(i+1)%3], v}) < 0 {
				return false
			}
		}
		return true
	})
}
