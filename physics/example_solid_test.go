package physics_test

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/sim/mesh"
)

// skimmer is a studio's own vehicle in three dimensions. It floats a metre over the ground.
type skimmer struct{ chassis physics.Chassis }

func (s *skimmer) Chassis() *physics.Chassis { return &s.chassis }
func (s *skimmer) Body() *physics.Body       { return &s.chassis.Body }

func (s *skimmer) Hull() physics.Hull {
	return physics.Hull{Floor: -0.3, Roof: 0.5, Inertia: sim.Vec3{X: 200, Y: 500, Z: 600}}
}

func (s *skimmer) Drive(in physics.Input, terrain physics.Terrain) {
	pose, spin := s.chassis.Pose(), s.chassis.Spin()
	nose, up := pose.Rot.Rotate(sim.Vec3{X: 1}), pose.Rot.Rotate(sim.Vec3{Z: 1})
	pull := sim.Vec3{Z: -sim.Gravity} // m/s²
	if hit, found := terrain.Ray(pose.Pos, pose.Pos.AddScaled(up, -2)); found {
		lift := float64(2*sim.Gravity*(1-hit.Share)) - float64(4*pose.Vel.Dot(hit.Normal))
		pull = pull.AddScaled(hit.Normal, lift).AddScaled(nose, float64(in.Throttle)/8).AddScaled(pose.Vel, -0.4)
		spin = up.Cross(hit.Normal).Scale(6).AddScaled(up, -float64(in.Steer)/64)
	}
	pose.Vel = pose.Vel.AddScaled(pull, sim.Dt)
	s.chassis.Set(pose, spin)
}

func (s *skimmer) Step(in physics.Input, ground physics.Ground) { physics.StepSolid(s, in, ground) }

func (s *skimmer) Place(pos, facing sim.Vec2, ground physics.Ground) {
	s.chassis = physics.Chassis{}
	s.chassis.Set(sim.Pose{
		Pos: sim.Vec3{X: pos.X, Y: pos.Y, Z: ground.Patch(pos).Height + 1},
		Rot: sim.Facing(sim.Vec3{X: facing.X, Y: facing.Y}, sim.Vec3{Z: 1}),
	}, sim.Vec3{})
}

func (s *skimmer) Spec() physics.Spec {
	return physics.Spec{
		Kind: "skimmer", Mass: 500, Length: 3.5, Width: 2,
		TopSpeed: 39, Grip: 6, Traction: 15, Braking: 8, Power: 150e3, TurnRadius: 4, TurnRate: 2,
	}
}

func (s *skimmer) Gauges() physics.Gauges {
	return physics.Gauges{Speed: s.chassis.Body.Speed(), Height: s.chassis.Height}
}

func (s *skimmer) AppendBinary(b []byte) ([]byte, error) {
	return binary.Append(b, binary.LittleEndian, &s.chassis)
}

func (s *skimmer) UnmarshalBinary(data []byte) error {
	var saved physics.Chassis
	if _, err := binary.Decode(data, binary.LittleEndian, &saved); err != nil {
		return err
	}
	if err := saved.Validate(); err != nil {
		return err
	}
	s.chassis = saved
	return nil
}

// hillside is one triangle that rises by a tenth along X.
func hillside() *mesh.Mesh {
	ground, _, err := mesh.New(slices.Values([]mesh.Triangle{{
		Corners:  [3]sim.Vec3{{X: -10, Y: -500, Z: -1}, {X: -10, Y: 500, Z: -1}, {X: 1000, Z: 100}},
		Material: mesh.Material{Friction: 1},
	}}))
	if err != nil {
		panic(err)
	}
	return ground
}

func ExampleSolid() {
	space, err := physics.NewSpace(hillside())
	if err != nil {
		panic(err)
	}
	craft := new(skimmer)
	actor, err := space.Add(craft)
	if err != nil {
		panic(err)
	}
	space.Stand(0, sim.Pose{})
	actor.Input.Throttle = physics.Full
	for range 5 * sim.TickRate {
		space.Step(nil)
	}
	pos := craft.Chassis().Pose().Pos
	fmt.Printf("%.0f m on, %.1f m over the hill\n", pos.X, pos.Z-pos.X/10)
	// Output: 106 m on, 1.0 m over the hill
}

func ExampleSpace() {
	ground, start := hillside(), sim.Pose{}
	space, err := physics.NewSpace(ground)
	if err != nil {
		panic(err)
	}
	car, err := physics.NewRigidCar(physics.SportsCar())
	if err != nil {
		panic(err)
	}
	actor, err := space.Add(car)
	if err != nil {
		panic(err)
	}
	space.Stand(0, start)
	var hits []physics.Hit
	for range 30 * sim.TickRate {
		actor.Input = physics.Input{Throttle: physics.Full}
		hits = space.Step(hits[:0])
		if trouble := space.Trouble(0); trouble != physics.NoTrouble {
			fmt.Println(trouble)
			space.Stand(0, start)
		}
	}
	// Output: out of the world
}
