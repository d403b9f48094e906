package physics_test

import (
	"encoding/binary"
	"fmt"

	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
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

func ExampleSolid() {
	road, err := track.Stunts{}.Generate(1)
	if err != nil {
		panic(err)
	}
	craft := new(skimmer)
	r, err := race.New(race.DefaultConfig(), road, []race.Entry{{Name: "Ann", Vehicle: craft, Human: true}})
	if err != nil {
		panic(err)
	}
	start := craft.Chassis().Pose().Pos
	if err := r.SetInput(0, physics.Input{Throttle: physics.Full}); err != nil {
		panic(err)
	}
	for range sim.Ticks(r.Config().Countdown) + sim.TickRate {
		r.Step(nil)
	}
	moved := craft.Chassis().Pose().Pos.Sub(start)
	fmt.Printf("%.0f m on\n", moved.Len())
	// Output: 7 m on
}
