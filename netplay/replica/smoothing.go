package replica

import (
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
)

const (
	// A correction is hidden at first, and this share of it is still hidden after each tick.
	fading = 0.75
	// No more than this many metres of it are shown in a tick, which is less than a fast car covers.
	fastestFade = 0.4
	// One of more than snap metres, such as a respawn, is shown at once.
	snap = 8
)

// stance is all of a flat car that its pose is made from.
type stance struct {
	pos    sim.Vec3
	facing sim.Vec2
	tilt   sim.Vec2 // pitch and roll
}

func stanceOf(vehicle physics.Vehicle) stance {
	body, gauges := vehicle.Body(), vehicle.Gauges()
	return stance{
		pos:    sim.Vec3{X: body.Pos.X, Y: body.Pos.Y, Z: gauges.Height},
		facing: body.Facing,
		tilt:   sim.Vec2{X: gauges.Pitch, Y: gauges.Roll},
	}
}

// smoothing is the part of a car's corrections that has yet to be shown.
type smoothing stance

// hide keeps a car drawn as it was before a correction, and returns how far that moved it in plan, in metres.
func (s *smoothing) hide(before stance, vehicle physics.Vehicle) float64 {
	after := stanceOf(vehicle)
	miss := before.pos.Sub(after.pos)
	s.pos = s.pos.Add(miss)
	s.facing = s.facing.Add(before.facing.Sub(after.facing))
	s.tilt = s.tilt.Add(before.tilt.Sub(after.tilt))
	if s.pos.Len() > snap || s.facing.Len() > 1.5 {
		*s = smoothing{}
	}
	return miss.Plan().Len()
}

func (s *smoothing) fade() {
	const unseen = 1e-5
	s.pos = s.pos.Scale(max(fading, 1-fastestFade/(s.pos.Len()+unseen)))
	s.facing, s.tilt = s.facing.Scale(fading), s.tilt.Scale(fading)
	if s.pos.Dot(s.pos)+s.facing.Dot(s.facing)+s.tilt.Dot(s.tilt) < unseen*unseen {
		*s = smoothing{}
	}
}

func (s *smoothing) apply(car *race.CarView) {
	if *s == (smoothing{}) {
		return
	}
	body, gauges := &car.Body, &car.Gauges
	body.Pos, body.Facing = body.Pos.Add(s.pos.Plan()), body.Facing.Add(s.facing).Unit()
	gauges.Height += s.pos.Z
	gauges.Pitch += s.tilt.X
	gauges.Roll += s.tilt.Y
}
