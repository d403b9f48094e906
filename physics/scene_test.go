package physics_test

import (
	"math"
	"slices"

	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/internal/world"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/sim/mesh"
)

var (
	asphalt = mesh.Material{Friction: 1, Drag: 0.012}
	upwards = sim.Vec3{Z: 1}
	braked  = physics.Input{Brake: physics.Full}
)

func xyz(x, y, z float64) sim.Vec3 { return sim.Vec3{X: x, Y: y, Z: z} }

// sheet returns a surface of rows by columns quads, given the point at each share of the way along and across it.
func sheet(rows, columns int, at func(along, across float64) sim.Vec3) (triangles []mesh.Triangle) {
	point := func(i, j int) sim.Vec3 { return at(float64(i)/float64(rows), float64(j)/float64(columns)) }
	for i := range rows {
		for j := range columns {
			a, b, c, d := point(i, j), point(i+1, j), point(i+1, j+1), point(i, j+1)
			triangles = append(triangles, mesh.Triangle{Corners: [3]sim.Vec3{a, b, c}, Material: asphalt}, mesh.Triangle{Corners: [3]sim.Vec3{a, d, c}, Material: asphalt})
		}
	}
	return triangles
}

// panel returns a parallelogram, cut into pieces along each side.
func panel(pieces int, corner, along, across sim.Vec3) []mesh.Triangle {
	return sheet(pieces, pieces, func(u, v float64) sim.Vec3 { return corner.AddScaled(along, u).AddScaled(across, v) })
}

// field is level ground, 40 km square.
func field() []mesh.Triangle { return panel(1, xyz(-2e4, -2e4, 0), xyz(4e4, 0, 0), xyz(0, 4e4, 0)) }

func meshOf(t require.TestingT, parts ...[]mesh.Triangle) *mesh.Mesh {
	m, _, err := mesh.New(slices.Values(slices.Concat(parts...)))
	require.NoError(t, err)
	return m
}

// scene is some rigid cars in a space.
type scene struct {
	*world.Space
	t    require.TestingT
	cars []*driven
	hits []physics.Hit // of the last step
}

type driven struct {
	*physics.RigidCar
	actor *world.Actor
}

func newScene(t require.TestingT, m *mesh.Mesh) *scene {
	space, err := world.NewSpace(m)
	require.NoError(t, err)
	return &scene{Space: space, t: t, hits: make([]physics.Hit, 0, 256)}
}

func newRigidCar(t require.TestingT, config physics.CarConfig) *physics.RigidCar {
	car, err := physics.NewRigidCar(config)
	require.NoError(t, err)
	return car
}

func anyRigidCar(t require.TestingT) physics.Vehicle { return newRigidCar(t, physics.RacerCar()) }

// stand adds a car on the ground, which rolls forwards at a speed.
func (s *scene) stand(config physics.CarConfig, pos, forward sim.Vec3, speed float64) *driven {
	car := s.throw(config, sim.Pose{Rot: sim.Quat{W: 1}}, sim.Vec3{})
	require.True(s.t, s.Stand(len(s.cars)-1, sim.Pose{Pos: pos, Rot: sim.Facing(forward, upwards)}))
	pose := car.pose()
	pose.Vel = car.nose().Scale(speed)
	car.Chassis().Set(pose, sim.Vec3{})
	return car
}

// throw adds a car with any motion.
func (s *scene) throw(config physics.CarConfig, pose sim.Pose, spin sim.Vec3) *driven {
	car := &driven{RigidCar: newRigidCar(s.t, config)}
	car.Chassis().Set(pose, spin)
	var err error
	car.actor, err = s.Add(car.RigidCar)
	require.NoError(s.t, err)
	s.cars = append(s.cars, car)
	return car
}

func (s *scene) step() { s.hits = s.Step(s.hits[:0]) }

// run takes steps for some seconds, and returns all their hits.
func (s *scene) run(seconds float64) (hits []physics.Hit) {
	for range int(math.Round(seconds * sim.TickRate)) {
		s.step()
		hits = append(hits, s.hits...)
	}
	return hits
}

// onField returns a scene with one car, which rolls along X.
func onField(t require.TestingT, config physics.CarConfig, speed float64, parts ...[]mesh.Triangle) (*scene, *driven) {
	s := newScene(t, meshOf(t, append(parts, field())...))
	return s, s.stand(config, sim.Vec3{}, xyz(1, 0, 0), speed)
}

func (c *driven) pose() sim.Pose { return c.Chassis().Pose() }
func (c *driven) pos() sim.Vec3  { return c.pose().Pos }
func (c *driven) speed() float64 { return c.pose().Vel.Len() }
func (c *driven) nose() sim.Vec3 { return c.pose().Rot.Rotate(xyz(1, 0, 0)) }
func (c *driven) roof() sim.Vec3 { return c.pose().Rot.Rotate(upwards) }

// middle returns the centre of the hull.
func (c *driven) middle() sim.Vec3 {
	return c.pos().AddScaled(c.roof(), (c.Hull().Floor+c.Hull().Roof)/2)
}

// slide returns the angle in degrees between the nose and the direction of travel.
func (c *driven) slide() float64 {
	return math.Abs(c.pose().Rot.Unrotate(c.pose().Vel).Plan().Angle()) * 180 / math.Pi
}

// cruise sets the throttle to hold a speed.
func (c *driven) cruise(speed float64) {
	c.actor.Input.Throttle = physics.Axis(sim.Clamp(0.3*(speed-c.speed()), 0, 0.6))
}

// chase steers for a point, by what the car's Spec says.
func (c *driven) chase(point sim.Vec3) {
	spec, speed := c.Spec(), c.speed()
	aim := c.pose().Rot.Unrotate(point.Sub(c.pos()))
	bend := float64(2 * aim.Y / aim.Dot(aim) * (1 + float64(spec.Understeer*speed*speed)))
	c.actor.Input.Steer = physics.Axis(-bend / spec.Lock(speed))
}

// energy returns the joules in the car's height and motion.
func (c *driven) energy() float64 {
	pose, inertia := c.pose(), c.Hull().Inertia
	spin := pose.Rot.Unrotate(c.Chassis().Spin())
	turning := inertia.X*spin.X*spin.X + inertia.Y*spin.Y*spin.Y + inertia.Z*spin.Z*spin.Z
	return c.Spec().Mass*(pose.Vel.Dot(pose.Vel)/2+sim.Gravity*pose.Pos.Z) + turning/2
}
