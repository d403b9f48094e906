package wireform

import (
	"math"

	"github.com/racekit-go/racekit/internal/units"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// The bits of a [Car]'s Flags.
const (
	carGhost = 1 << iota
	carFinished
	carWrongWay
	carBoosting
	carComputer // the AI has it
	carParked
	carMissedGate
	carRetired
)

// Car is one car of a [Frame].
type Car struct {
	Body     Body  `json:"body"`
	Distance int32 `json:"distance"` // m past the start line, laps included
	Flags    int   `json:"flags"`
	Nitro    int   `json:"nitro"` // canisters left
	Handover int   `json:"handover"`
	Gear     int   `json:"gear"`
	Revs     int32 `json:"revs"` // hundreds of rpm
	OffRoad  bool  `json:"off_road,omitempty"`
	// With the body, these are the car's pose.
	Height int32 `json:"height,omitempty" since:"3"`
	Pitch  int32 `json:"pitch,omitempty" since:"3"`
	Roll   int32 `json:"roll,omitempty" since:"3"`
	// A car in three dimensions also has a rate of climb, and an orientation that is packed as a [Pose]'s is, and so is never zero.
	Climb    int32  `json:"climb,omitempty" since:"3"`
	Rotation uint32 `json:"rotation,omitempty" since:"3"`
}

// CarOf rounds a car for the wire, given the axes of its track. The result is in racekit's.
func CarOf(v *race.CarView, axes track.Axes) Car {
	car := Car{
		Body:     bodyOf(&v.Body),
		Distance: units.Scaled(v.Distance-0.5, 1), // rounded down
		Flags:    flagsOf(v),
		Nitro:    v.Gauges.Canisters,
		Handover: v.Handover,
		Gear:     v.Gauges.Gear,
		Revs:     units.Scaled(v.Gauges.RPM, 0.01),
		OffRoad:  v.OffRoad,
		Height:   cm(v.Gauges.Height),
		Pitch:    units.Scaled(v.Gauges.Pitch, 1000),
		Roll:     units.Scaled(v.Gauges.Roll, 1000),
	}
	if v.Solid {
		pose := axes.In(v.Pose)
		car.Height = cm(pose.Pos.Z)
		car.Climb = cm(pose.Vel.Z)
		car.Rotation = packRotation(pose.Rot.Unit())
	}
	return car
}

func flagsOf(v *race.CarView) int {
	return flagIf(v.Ghost, carGhost) |
		flagIf(v.Finished, carFinished) |
		flagIf(v.WrongWay, carWrongWay) |
		flagIf(v.Retired, carRetired) |
		flagIf(v.MissedGate, carMissedGate) |
		flagIf(v.Gauges.Boosting, carBoosting) |
		flagIf(v.Control == race.Computer || v.Finished, carComputer) |
		flagIf(v.Control == race.Parked || v.Elapsed < 0, carParked)
}

func flagIf(set bool, flag int) int {
	if set {
		return flag
	}
	return 0
}

// View returns what the car tells of a [race.CarView] on a road. Its Control is that of the room's players, unless its flags say otherwise.
func (c *Car) View(road *track.Track, players race.Control) race.CarView {
	v := viewOf(road, c.Flags, c.Distance, players)
	v.Body, v.Handover, v.OffRoad = c.Body.Physics(), c.Handover, c.OffRoad
	v.Gauges = physics.Gauges{
		Speed: v.Body.Speed(), RPM: float64(c.Revs) * 100, Gear: c.Gear, Canisters: c.Nitro, Boosting: v.Gauges.Boosting,
		Height: float64(c.Height) / 100, Pitch: float64(c.Pitch) / 1000, Roll: float64(c.Roll) / 1000,
	}
	if c.Rotation != 0 {
		pose := sim.Pose{
			Pos: metresOf([3]int32{c.Body.X, c.Body.Y, c.Height}),
			Rot: unpackRotation(c.Rotation),
			Vel: metresOf([3]int32{c.Body.VX, c.Body.VY, c.Climb}),
		}
		v.Solid, v.Spot = true, road.Follow(pose.Pos, v.Spot)
		v.Gauges.Speed = pose.Vel.Dot(pose.Rot.Rotate(sim.Vec3{X: 1}))
		Place(&v, road.Axes(), pose)
		return v
	}
	v.Spot = road.Locate(v.Body.Pos, v.Spot)
	if c.Height == 0 && c.Pitch == 0 && c.Roll == 0 { // as from a server that does not send them
		v.Gauges.Height, _, _ = road.Terrain(v.Spot)
	}
	return v
}

// Place gives a car in three dimensions a pose that is in racekit's axes, and makes its body and gauges agree with it.
func Place(v *race.CarView, axes track.Axes, pose sim.Pose) {
	nose := pose.Rot.Rotate(sim.Vec3{X: 1})
	sky := pose.Rot.Unrotate(sim.Vec3{Z: 1})
	v.Pose = axes.Out(pose)
	v.Body = physics.Body{Pos: pose.Pos.Plan(), Facing: nose.Plan().Unit(), Vel: pose.Vel.Plan(), Spin: v.Body.Spin}
	v.Gauges.Height = pose.Pos.Z
	v.Gauges.Pitch = sim.Vec2{X: nose.Plan().Len(), Y: nose.Z}.Angle()
	v.Gauges.Roll = sim.Vec2{X: sky.Z, Y: sky.Y}.Angle()
}

// viewOf returns what a car's flags and its distance tell of it. Its Spot is on the centre line.
func viewOf(road *track.Track, flags int, metres int32, players race.Control) race.CarView {
	has := func(flag int) bool { return flags&flag != 0 }
	distance := float64(metres) + 0.5 // the middle of the metre that it is in
	v := race.CarView{
		Spot:       road.SpotAt(distance, 0),
		Control:    players,
		Distance:   distance,
		Laps:       int(max(math.Floor((distance+0.5)/road.Length()), 0)),
		Ghost:      has(carGhost),
		Finished:   has(carFinished),
		Retired:    has(carRetired),
		WrongWay:   has(carWrongWay),
		MissedGate: has(carMissedGate),
		Gauges:     physics.Gauges{Boosting: has(carBoosting)},
	}
	switch {
	case has(carComputer):
		v.Control = race.Computer
	case has(carParked):
		v.Control = race.Parked
	}
	return v
}
