package ai

import (
	"cmp"
	"math"

	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
)

const (
	// glanceTicks is how often a driver looks at the traffic and makes up its mind.
	glanceTicks = 4

	anticipation = 0.13 // s by which the steering and the pedals lead the car
	// The driver aims to be back on its line this far ahead.
	aimTime, nearestMark = 0.52, 5 // s, and m
	courseGain           = 2.75    // how hard it steers against crossing its line; under 2 it would weave
	speedGain            = 8.0     // m/s² asked for each m/s of error
	rising               = 0.5     // of a rise in the path's speed, which it follows before there is any error
	heldBelow            = 2.0     // m/s² under which the traffic is holding it up

	// Beyond strayFree m from its path it gives up strayCost of its speed for each metre. A metre that it meant counts as asideCost.
	strayFree, strayCost, asideCost = 0.55, 0.05, 0.5

	reverseLock = 4 // times the lock that the way ahead needs, which it uses the other way in reverse

	sideRate  = 0.9 // 1/s at which the car moves over to a half of the road
	sideSpeed = 4.0 // m/s that this may take at most
	asideRate = 5.0 // m/s at which it edges away
)

// Circuit drives a [Line] among other cars. It passes, defends and leaves room, goes
// round a car that has stopped, and reverses when it is pinned.
type Circuit struct {
	line  *Line
	state circuitState
}

type circuitState struct {
	Skill    float64
	Half     float64 // the half of the road that it is making for: 1 the left, -1 the right, or 0 for its line
	Side     float64 // how far it has got there
	Aside    float64 // m further to the left, to keep clear of another car
	Hands    hands
	Recovery recovery

	Aggression  float64  `since:"2"`
	Consistency float64  `since:"2"`
	Adapt       float64  `since:"2"`
	Random      sim.Rand `since:"2"`
	Mind        mind     `since:"2"`
	Intent      intent   `since:"2"`

	Bearings bearings `since:"3"`
}

// intent is what a driver means to do until its next glance.
type intent struct {
	Pace            float64 // the share of the line's speed to corner at
	MaxAcceleration float64 // m/s² that the traffic allows
	Waiting         bool    // it stands still by choice, and is not pinned
	Aside           float64 // m to the left of its path or, on a detour, of the centre line
}

// Drive implements [race.Driver].
func (d *Circuit) Drive(c race.Cockpit) physics.Input {
	s := &d.state
	justTookOver := c.Tick() != s.Recovery.Driven+1 || s.Intent.Pace == 0
	if d.line.way != nil {
		return d.driveRoute(c, justTookOver)
	}
	v := flatView(c, d.line)
	return d.drive(&v, justTookOver)
}

func (d *Circuit) drive(c *view, afresh bool) physics.Input {
	s, speed := &d.state, c.body.Speed()
	if afresh || (c.Tick()+sim.Tick(c.Number()))%c.glanceTicks() == 0 {
		d.glance(c, afresh)
	}
	var bend, demand float64
	if s.Mind.Detour {
		var limit float64
		bend, limit = detour(c, s.Intent.Aside)
		demand = float64((min(limit, float64(c.line.glimpse(0, c.spot.Distance).speed*cautionPace)) - speed) * speedGain)
	} else {
		bend, demand = d.keepToPath(c)
	}
	if c.place != nil {
		bend = c.turnRound(bend)
		if in, backing := s.Recovery.backOut(c, bend, s.Intent.Waiting); backing {
			return in
		}
	} else if s.Recovery.reversing(c.Cockpit, math.Abs(speed) < pinnedCar && !s.Intent.Waiting) {
		return physics.Input{Steer: physics.Axis(float64(bend * c.Spec().TurnRadius * reverseLock)), Throttle: -physics.Full / 2}
	}
	in := physics.Input{Steer: s.Hands.steer(c, bend)}
	s.Mind.Held = s.Intent.MaxAcceleration < min(demand, heldBelow)
	in.Throttle, in.Brake = s.Hands.pedals(c, bend, s.Intent.Pace, min(demand, s.Intent.MaxAcceleration))
	if s.Intent.Waiting && speed < pinnedCar {
		in.Throttle, in.Brake = 0, physics.Full
	}
	return in
}

// keepToPath returns the curvature and the acceleration that follow the driver's path.
func (d *Circuit) keepToPath(c *view) (bend, demand float64) {
	s, body := &d.state, &c.body
	speed := body.Speed()
	distance := c.spot.Distance
	d.moveOver(c)
	here, direction, speedHere := c.pathHere(s.Side)
	soon := c.line.glimpse(s.Side, distance+float64(max(speed, 0)*anticipation))

	// The path's own bend, and an arc back onto it.
	course := body.Vel.AddScaled(body.Facing, slowest+max(-speed, 0)).Unrotate(direction).Angle()
	astray := direction.Cross(body.Pos.Sub(here)) - s.Aside
	aim := max(nearestMark, float64(speed*aimTime))
	bend = soon.curvature / max(1-float64(soon.curvature*s.Aside), 0.5)
	bend -= (float64(courseGain*course) + float64(2*sim.Clamp(astray/aim, -0.7, 0.7))) / aim

	demand = d.demand(c, speed, speedHere, soon.speed, math.Abs(astray)+float64(asideCost*math.Abs(s.Aside)))
	demand = max(demand, c.floorDemand())
	if math.Abs(course) > 1 {
		demand = min(demand, float64((c.turningSpeed()-speed)*speedGain))
	}
	return bend, demand
}

// moveOver takes the driver's path a tick nearer to where it means to be.
func (d *Circuit) moveOver(c *view) {
	s, distance := &d.state, c.spot.Distance
	s.Aside = sim.Approach(s.Aside, s.Intent.Aside+c.attemptAside(), float64(asideRate*sim.Dt*c.ticks))
	if s.Side != s.Half { // the further apart the paths lie, the longer the move takes
		across := math.Abs(c.line.offset(math.Copysign(1, cmp.Or(s.Side, s.Half)), distance) - c.line.offset(0, distance))
		s.Side = sim.Approach(s.Side, s.Half, float64(min(sideRate, sideSpeed/(across+0.1))*sim.Dt*c.ticks))
	}
}

// demand returns the acceleration that keeps to the path's speed, which is given here and a moment on.
func (d *Circuit) demand(c *view, speed, here, soon, astray float64) float64 {
	s := &d.state
	share := float64(s.Intent.Pace * c.attempt.pace)
	if footing := c.Footing(); footing < 1 { // a slower car has less downforce too
		wings := float64(c.Spec().Downforce * min(here, c.Spec().TopSpeed) * min(here, c.Spec().TopSpeed))
		share = float64(share * math.Sqrt(footing/(1+float64((1-footing)*wings))))
	}
	// Off its line, the car needs grip in hand to get back.
	share = float64(share * (1 - sim.Clamp(float64((astray-strayFree)*strayCost), 0, 0.3)))
	if s.Half != s.Side && s.Half != 0 { // it will soon be on the other path
		if other := c.line.glimpse(s.Half, c.spot.Distance).speed; other < here {
			here, soon = other, c.line.glimpse(s.Half, c.spot.Distance+float64(max(speed, 0)*anticipation)).speed
		}
	}
	slowing := float64((here - soon) / anticipation * min(speed/here, share))
	return float64((float64(here*share)-speed)*speedGain) - max(slowing, float64(slowing*rising))
}

// AppendBinary implements [sim.Stateful].
func (d *Circuit) AppendBinary(b []byte) ([]byte, error) { return codec.AppendShort(b, &d.state) }

// UnmarshalBinary implements [sim.Stateful]. The driver takes on the saved settings in place of its own.
func (d *Circuit) UnmarshalBinary(data []byte) error {
	var saved circuitState
	if err := codec.Decode(data, &saved); err != nil {
		return err
	}
	saved.upgrade(&d.state)
	config := CircuitConfig{saved.Skill, saved.Aggression, saved.Consistency, saved.Adapt}
	if config.Validate() == nil { // or else it is another release's, and the driver starts afresh
		d.state = saved
	}
	return nil
}
