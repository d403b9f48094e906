package main

import (
	"slices"

	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// In metres.
const (
	wander        = 6 // how far a seed may move each bend
	roadWidth     = 13
	shortcutWidth = 6
)

// jump is the start of every track, along +Z: a run-up, a ramp, a gap and a landing.
var jump = []track.RoutePoint{
	{Pos: sim.Vec3{}, Width: roadWidth},
	{Pos: sim.Vec3{Z: 70}},
	{Pos: sim.Vec3{Y: 0.5, Z: 78}},
	{Pos: sim.Vec3{Y: 2.6, Z: 94}, Gap: true},
	{Pos: sim.Vec3{Y: 1.4, Z: 106}},
	{Pos: sim.Vec3{Z: 130}},
}

// bends are what the rest of the lap is fitted through. The first two and last two keep it in line with the jump.
var bends = []sim.Vec3{
	{Z: 110}, {Z: 150},
	{X: 20, Z: 190}, {X: 62, Y: 2, Z: 196}, {X: 92, Z: 160},
	{X: 100, Z: 115}, {X: 138, Z: 92}, {X: 156, Y: 2, Z: 56}, {X: 136, Z: 20}, {X: 100, Z: -4},
	{X: 90, Z: -48}, {X: 58, Y: 1.5, Z: -82}, {X: 18, Z: -76},
	{Z: -40}, {},
}

// The shortcut joins two of the bends. Each stretch between two bends has this many points.
const (
	fork, join    = 5, 9
	pointsPerBend = 10
)

// stunts makes a lap with a jump and a shortcut, with Y up, as three.js and Rapier have it.
func stunts(seed uint64) (*track.Track, error) {
	luck := sim.NewRand(seed, "stunts", 0)
	through := slices.Clone(bends)
	for i := 2; i < len(through)-2; i++ {
		through[i].X += luck.Between(-wander, wander)
		through[i].Z += luck.Between(-wander, wander)
	}

	line := slices.Clone(jump)
	for i := 1; i < len(through)-2; i++ {
		for step := range pointsPerBend {
			at := curve(through[i-1:i+3], float64(step)/pointsPerBend)
			at.Y = max(at.Y, 0)
			line = append(line, track.RoutePoint{Pos: at})
		}
	}
	line = append(line, track.RoutePoint{Pos: through[len(through)-2]})
	shortcut := []track.RoutePoint{{Pos: through[fork], Width: shortcutWidth}, {Pos: through[join]}}

	return track.New(track.Layout{Route: &track.Route{
		Axes:     track.Axes{YUp: true},
		Line:     line,
		Branches: [][]track.RoutePoint{shortcut},
	}})
}

// curve returns the point that is a share s of the way from p[1] to p[2], on a Catmull-Rom spline.
func curve(p []sim.Vec3, s float64) sim.Vec3 {
	weights := [4]float64{s * (s*(2-s) - 1), s*s*(3*s-5) + 2, s * (s*(4-3*s) + 1), s * s * (s - 1)}
	var sum sim.Vec3
	for i, weight := range weights {
		sum = sum.Add(p[i].Scale(weight / 2))
	}
	return sum
}
