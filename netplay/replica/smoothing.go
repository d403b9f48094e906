package replica

import (
	"github.com/racekit-go/racekit/internal/wireform"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

const (
	// A correction is hidden at first, and this share of it is still hidden after each tick.
	fading = 0.75
	// No more than this many metres of it are shown in a tick, which is less than a fast car covers.
	fastestFade = 0.4
	// One of more than snap metres, such as a respawn, is shown at once. So is one that moves a unit vector by more than snapTurn.
	snap, snapTurn = 8, 1.5
)

// stance is all of a car that its pose is made from, in racekit's axes. A flat car has a nose in plan
// view, and a tilt. A solid has a nose and a roof, since pitch and roll jump about as it goes round a loop.
type stance struct {
	pos, nose, roof sim.Vec3
	tilt            sim.Vec2 // pitch and roll
}

func stanceOf(vehicle physics.Vehicle) stance {
	if solid, is := vehicle.(physics.Solid); is {
		return solidStance(solid.Chassis().Pose())
	}
	body, gauges := vehicle.Body(), vehicle.Gauges()
	return stance{
		pos:  sim.Vec3{X: body.Pos.X, Y: body.Pos.Y, Z: gauges.Height},
		nose: sim.Vec3{X: body.Facing.X, Y: body.Facing.Y},
		tilt: sim.Vec2{X: gauges.Pitch, Y: gauges.Roll},
	}
}

func solidStance(pose sim.Pose) stance {
	return stance{pos: pose.Pos, nose: pose.Rot.Rotate(sim.Vec3{X: 1}), roof: pose.Rot.Rotate(sim.Vec3{Z: 1})}
}

// smoothing is the part of a car's corrections that has yet to be shown.
type smoothing stance

// hide keeps a car drawn as it was before a correction, and returns how far that moved it, in metres. For a flat car that is in plan view.
func (s *smoothing) hide(before stance, vehicle physics.Vehicle) float64 {
	after := stanceOf(vehicle)
	miss := before.pos.Sub(after.pos)
	s.pos = s.pos.Add(miss)
	s.nose = s.nose.Add(before.nose.Sub(after.nose))
	s.roof = s.roof.Add(before.roof.Sub(after.roof))
	s.tilt = s.tilt.Add(before.tilt.Sub(after.tilt))
	if s.pos.Len() > snap || max(s.nose.Len(), s.roof.Len()) > snapTurn {
		*s = smoothing{}
	}
	if after.roof == (sim.Vec3{}) {
		return miss.Plan().Len()
	}
	return miss.Len()
}

func (s *smoothing) fade() {
	const unseen = 1e-5
	s.pos = s.pos.Scale(max(fading, 1-fastestFade/(s.pos.Len()+unseen)))
	s.nose = s.nose.Scale(fading)
	s.roof = s.roof.Scale(fading)
	s.tilt = s.tilt.Scale(fading)
	if s.pos.Dot(s.pos)+s.nose.Dot(s.nose)+s.roof.Dot(s.roof)+s.tilt.Dot(s.tilt) < unseen*unseen {
		*s = smoothing{}
	}
}

// apply moves a car, on a track with some axes, to where it is to be drawn.
func (s *smoothing) apply(car *race.CarView, axes track.Axes) {
	if *s == (smoothing{}) {
		return
	}
	if car.Solid {
		pose := axes.In(car.Pose)
		seen := solidStance(pose)
		pose.Pos, pose.Rot = pose.Pos.Add(s.pos), sim.Facing(seen.nose.Add(s.nose), seen.roof.Add(s.roof))
		wireform.Place(car, axes, pose)
		return
	}
	body, gauges := &car.Body, &car.Gauges
	body.Pos, body.Facing = body.Pos.Add(s.pos.Plan()), body.Facing.Add(s.nose.Plan()).Unit()
	gauges.Height += s.pos.Z
	gauges.Pitch += s.tilt.X
	gauges.Roll += s.tilt.Y
}
