// Package enginetest stands in for a studio's engine in tests. Its cars follow the middle of the road.
package enginetest

import (
	"math"

	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// Route returns a hilly circuit of about 600 m, with a grid of its own if places is not zero. It is in Unity's axes.
func Route(places int) (*track.Track, error) {
	const points, radius, hill = 48, 90, 6
	route := &track.Route{Axes: track.Axes{YUp: true, LeftHanded: true}}
	at := func(share float64) sim.Vec3 {
		round := sim.Direction(float64(share * 2 * math.Pi))
		return sim.Vec3{X: float64(round.X * radius * 1.2), Y: float64(round.X * round.Y * hill), Z: float64(round.Y * radius)}
	}
	for i := range points {
		route.Line = append(route.Line, track.RoutePoint{Pos: at(float64(i) / points), Width: 14})
	}
	for i := range places {
		route.Grid = append(route.Grid, track.RoutePoint{Pos: at(-float64(i+1) / 80)})
	}
	return track.New(track.Layout{Route: route})
}

// Engine simulates any of a race's cars. Use a new one for a new connection.
type Engine struct {
	Speed float64 // m/s that its cars get up to
	// Weave is how far they swing from side to side, in metres, once in each WeaveLength of road.
	Weave, WeaveLength float64

	race *race.Race
	cars map[int]*car
}

type car struct {
	handover int
	tick     sim.Tick
	spot     track.Spot
	speed    float64
}

// Report moves a car on to the tick of a view of its race. It returns false if the car is not to be reported.
func (e *Engine) Report(r *race.Race, view *race.View, number int) (race.Report, bool) {
	const acceleration = 12 // m/s²
	shown, road := &view.Cars[number], r.Track()
	if e.race != r {
		e.race, e.cars = r, map[int]*car{}
	}
	if shown.Control != race.Remote || view.Phase == race.Over {
		return race.Report{}, false
	}
	c := e.cars[number]
	if c == nil || c.handover != shown.Handover {
		c = &car{handover: shown.Handover, tick: view.Tick, spot: road.Follow(road.Axes().In(shown.Pose).Pos, shown.Spot)}
		e.cars[number] = c
	}
	seconds := (view.Tick - c.tick).Duration().Seconds()
	c.tick = view.Tick
	if view.Phase == race.Racing && shown.Elapsed > 0 {
		c.speed = min(c.speed+float64(acceleration*seconds), e.Speed)
		c.spot = road.SpotAt(c.spot.Distance+float64(c.speed*seconds), c.spot.Offset)
	}
	spot, turn := c.spot, 0.0
	if e.Weave > 0 {
		swing := sim.Direction(2 * math.Pi * spot.Distance / e.WeaveLength)
		spot.Offset += float64(e.Weave * swing.Y)
		turn = 2 * math.Pi * e.Weave * swing.X / e.WeaveLength
	}
	pose := road.Pose(spot)
	const span = 7 // m each way, over which the nose rounds off the road's corners
	ahead := road.Pose(road.SpotAt(spot.Distance+span, 0)).Pos.Sub(road.Pose(road.SpotAt(spot.Distance-span, 0)).Pos)
	up := pose.Rot.Rotate(sim.Vec3{Z: 1})
	pose.Rot = sim.Facing(sim.Facing(ahead, up).Rotate(sim.Vec3{X: 1, Y: turn}), up)
	pose.Vel = pose.Rot.Rotate(sim.Vec3{X: c.speed})
	return race.Report{Handover: c.handover, Tick: view.Tick, Pose: road.Axes().Out(pose)}, true
}
