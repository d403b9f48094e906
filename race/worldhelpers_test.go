package race_test

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/sim/mesh"
	"github.com/racekit-go/racekit/track"
)

// follower drives down the main line at a speed, and more slowly where it bends. It is its own, so
// that these tests and their hashes do not change with package ai.
type follower struct {
	idle
	speed, lane float64 // m/s, and m to the left
}

func (f follower) Drive(c race.Cockpit) physics.Input {
	road, pose, here, speed := c.Track(), c.Pose(), c.Spot().Distance, c.Gauges().Speed
	if c.Gauges().WheelsDown == 0 {
		return physics.Input{}
	}
	const step = 10 // m
	wanted, grip := f.speed, float64(0.7*c.Spec().Grip)
	from := road.Pose(road.SpotAt(here, 0))
	for ahead := 0.0; ahead < 100; ahead += step {
		to := road.Pose(road.SpotAt(here+ahead+step, 0))
		bend := float64(math.Abs(from.Rot.Unrotate(to.Rot.Rotate(sim.Vec3{X: 1})).Y)/step) + 1e-9
		wanted, from = min(wanted, math.Sqrt(grip/bend+float64(grip*ahead))), to
	}
	aim := pose.Rot.Unrotate(road.Pose(road.SpotAt(here+6+float64(0.3*speed), f.lane)).Pos.Sub(pose.Pos))
	bend := 2 * aim.Y * (1 + float64(c.Spec().Understeer*speed*speed)) / aim.Dot(aim)
	if rival, ok := c.Rival(1); ok && rival.Gap < 12 && math.Abs(rival.Offset-c.Spot().Offset) < 2.5 {
		wanted = min(wanted, rival.Speed+rival.Gap-8)
	}
	in := physics.Input{Steer: physics.Axis(-bend / c.Spec().Lock(speed))}
	if wanted > speed {
		in.Throttle = physics.Axis(min(wanted-speed, 1-float64(3*c.Gauges().Wheelspin)))
		in.Throttle = max(in.Throttle, 20)
	} else {
		in.Brake = physics.Axis(float64((speed - wanted) * 0.3))
	}
	return in
}

func rigid(t require.TestingT) *physics.RigidCar {
	v, err := physics.NewRigidCar(physics.SportsCar())
	require.NoError(t, err)
	return v
}

func stunts(t require.TestingT, seed uint64) *track.Track {
	road, err := track.Stunts{}.Generate(seed)
	require.NoError(t, err)
	return road
}

func followers(t require.TestingT, cars int) (entries []race.Entry) {
	for i := range cars {
		entries = append(entries, race.Entry{Name: fmt.Sprint("car ", i), Vehicle: rigid(t), Driver: follower{speed: 38, lane: float64(2 - 4*(i%2))}})
	}
	return entries
}

func laps(n int) race.Config {
	config := race.DefaultConfig()
	config.Countdown, config.Laps, config.FinishWindow = 0, n, 0
	return config
}

// The park is a level ring, 16 m wide and high over a floor that resets. It starts at +X and runs anticlockwise.
const (
	parkRadius, parkHeight = 100, 10 // m
	parkLap                = 2 * math.Pi * parkRadius
)

// onPark returns the point some metres round the park's ring, and to the left.
func onPark(metres, left float64) sim.Vec3 {
	p := sim.Direction(float64(metres / parkRadius)).Scale(parkRadius - left)
	return sim.Vec3{X: p.X, Y: p.Y, Z: parkHeight}
}

// parkPlan is what a park has besides its ring.
type parkPlan struct {
	gapFrom, gapTo float64    // m round the ring with no road
	branch         []sim.Vec3 // paved as the ring is
	floor          mesh.Material
	floorHeight    float64
	axes           track.Axes
}

func lava() mesh.Material { return mesh.Material{Friction: 1, Reset: true} }

func (p parkPlan) build() *track.Track {
	const pieces, half, far = 157, 8, 400
	var triangles []mesh.Triangle
	quad := func(m mesh.Material, a, b, c, d sim.Vec3) {
		triangles = append(triangles, mesh.Triangle{Corners: [3]sim.Vec3{a, b, c}, Material: m}, mesh.Triangle{Corners: [3]sim.Vec3{a, c, d}, Material: m})
	}
	point := func(pos sim.Vec3, gap bool) track.RoutePoint {
		return track.RoutePoint{Pos: p.axes.Out(sim.Pose{Pos: pos}).Pos, Width: 2 * half / cmp.Or(p.axes.Scale, 1), Gap: gap}
	}
	route := &track.Route{Axes: p.axes}
	for i := range pieces {
		from, to := float64(float64(i)*parkLap/pieces), float64(float64(i+1)*parkLap/pieces)
		gap := to > p.gapFrom && from < p.gapTo
		route.Line = append(route.Line, point(onPark(from, 0), gap))
		if !gap {
			quad(track.Tarmac.Material(), onPark(from, half), onPark(from, -half), onPark(to, -half), onPark(to, half))
		}
	}
	var branch []track.RoutePoint
	for i, to := range p.branch {
		branch = append(branch, point(to, false))
		if i > 0 {
			from := p.branch[i-1]
			side := sim.Vec3{Z: 1}.Cross(to.Sub(from)).Unit().Scale(half)
			quad(track.Tarmac.Material(), from.Add(side), from.Sub(side), to.Sub(side), to.Add(side))
		}
	}
	if branch != nil {
		route.Branches = [][]track.RoutePoint{branch}
	}
	if z := p.floorHeight; p.floor != (mesh.Material{}) {
		quad(p.floor, sim.Vec3{X: -far, Y: -far, Z: z}, sim.Vec3{X: far, Y: -far, Z: z}, sim.Vec3{X: far, Y: far, Z: z}, sim.Vec3{X: -far, Y: far, Z: z})
	}
	ground, _, err := mesh.New(slices.Values(triangles))
	return must(track.NewOn(track.Layout{Route: route}, must(ground, err)))
}

// drone is a studio's own vehicle in three dimensions. It flies through the points that a test gives it, at a steady speed.
type drone struct {
	chassis physics.Chassis
	path    []sim.Vec3 // on the ground
	speed   float64    // m/s
}

const droneHeight = 0.8 // m

func (d *drone) Spec() physics.Spec {
	return physics.Spec{Kind: "drone", Mass: 500, Length: 4, Width: 2, TopSpeed: 50, Grip: 10, Traction: 10, Braking: 10, Power: 1e5, TurnRadius: 5}
}

func (d *drone) Body() *physics.Body       { return &d.chassis.Body }
func (d *drone) Chassis() *physics.Chassis { return &d.chassis }
func (d *drone) Gauges() physics.Gauges    { return physics.Gauges{} }

func (d *drone) Hull() physics.Hull {
	return physics.Hull{Floor: -0.3, Roof: 0.5, Inertia: sim.Vec3{X: 300, Y: 700, Z: 800}}
}

func (d *drone) Step(in physics.Input, ground physics.Ground) { physics.StepSolid(d, in, ground) }

func (d *drone) Place(pos, facing sim.Vec2, ground physics.Ground) {
	at := sim.Vec3{X: pos.X, Y: pos.Y, Z: ground.Patch(pos).Height + droneHeight}
	d.chassis.Set(sim.Pose{Pos: at, Rot: sim.Facing(sim.Vec3{X: facing.X, Y: facing.Y}, sim.Vec3{Z: 1})}, sim.Vec3{})
	d.path = nil
}

func (d *drone) Drive(physics.Input, physics.Terrain) {
	pose := d.chassis.Pose()
	pose.Vel = sim.Vec3{}
	for len(d.path) > 0 {
		if way := d.path[0].Add(sim.Vec3{Z: droneHeight}).Sub(pose.Pos); way.Len() > d.speed*sim.Dt {
			pose.Vel, pose.Rot = way.Unit().Scale(d.speed), sim.Facing(way, sim.Vec3{Z: 1})
			break
		}
		d.path = d.path[1:]
	}
	d.chassis.Set(pose, sim.Vec3{})
}

func (d *drone) AppendBinary(b []byte) ([]byte, error) { return codec.Append(b, &d.chassis) }
func (d *drone) UnmarshalBinary(data []byte) error     { return codec.Decode(data, &d.chassis) }

// arc returns points along the park's ring, in either direction.
func arc(from, to, left float64) (path []sim.Vec3) {
	pieces := math.Ceil(math.Abs(to-from) / 4)
	for i := 0.0; i <= pieces; i++ {
		path = append(path, onPark(sim.Lerp(from, to, i/pieces), left))
	}
	return path
}

// outing3D is a race in three dimensions, with all that it has told.
type outing3D struct {
	rig
	drones []*drone
}

func outingOf(config race.Config, road *track.Track, entries []race.Entry, rules ...race.Rule) *outing3D {
	return &outing3D{rig: rig{Race: must(race.Parts{Track: road, Entries: entries, Rules: rules}.New(config))}}
}

// fly races a drone along each path. Each is a person's, with a driver to hand over to.
func fly(config race.Config, road *track.Track, rules []race.Rule, paths ...[]sim.Vec3) *outing3D {
	var drones []*drone
	var entries []race.Entry
	for i := range paths {
		drones = append(drones, &drone{speed: 30})
		entries = append(entries, race.Entry{Name: fmt.Sprint("drone ", i), Vehicle: drones[i], Driver: idle{}, Human: true})
	}
	o := outingOf(config, road, entries, rules...)
	for i, d := range drones {
		d.path = paths[i]
	}
	o.drones = drones
	return o
}

// until steps to the next event of a kind, which must come within some time.
func (o *outing3D) until(t *testing.T, kind race.EventKind, within time.Duration) race.Event {
	t.Helper()
	had := len(o.seen(kind))
	for range sim.Ticks(within) {
		o.run(sim.Tick(1).Duration())
		if len(o.seen(kind)) > had {
			return o.seen(kind)[had]
		}
	}
	require.Failf(t, "no such event", "%v within %v", kind, within)
	return race.Event{}
}

func (o *outing3D) car(number int) race.CarView { return view(o.Race).Cars[number] }

// watcher is a rule that calls a function after each step.
func watcher(after func(*race.Tower)) *script { return (&script{after: after}).named("watcher") }

func roofOf(pose sim.Pose) sim.Vec3 { return pose.Rot.Rotate(sim.Vec3{Z: 1}) }

// looped returns the first stunt track that has a loop.
func looped(t require.TestingT) *track.Track {
	for seed := uint64(1); ; seed++ {
		road := stunts(t, seed)
		if slices.ContainsFunc(road.Sections(), func(s track.Section) bool { return roofOf(road.Pose(road.SpotAt(s.Distance, 0))).Z < -0.9 }) {
			return road
		}
	}
}
