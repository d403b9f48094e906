package ai

import (
	"math"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/race/rules"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// Distances before the pit lane's entry, in metres.
const (
	pitCall     = 350 // within which a stop is decided on,
	pitHandover = 130 // and from which the car makes for the lane
	leastWindow = 30  // between the two, on a lap too short for them
)

const (
	pitGrip    = 0.55 // of the car's own, used in bends and in braking on the way
	pitLookout = 200  // m ahead for bends
	underLimit = 0.5  // m/s
	pitRejoin  = 25   // m after the taper in which the car leaves the edge, from where its driver could cut the next bend
)

// crew drives the pit lane itself, and leaves the rest to the driver.
type crew struct {
	driver race.Driver
	state  crewState
}

type crewState struct {
	Pitting, Stopping bool
	Entered           bool    // it has passed the entry
	Aside             float64 // m from its way to the lane, which it makes up as it goes
	Steering          bool    // the crew has the wheel
	Hands             hands
	Driver            []byte
}

// NewCrew returns the driver with a pit crew, which makes the stops that the race's rules call for: for fuel,
// tyres and penalties, and mandatory ones. In a race without [rules.Pits] it only passes on what the driver does.
func NewCrew(driver race.Driver) (race.Driver, error) {
	if err := check.First("ai", check.That(driver != nil, "the Driver is nil")); err != nil {
		return nil, err
	}
	return &crew{driver: driver}, nil
}

// Drive implements [race.Driver].
func (d *crew) Drive(c race.Cockpit) physics.Input {
	pits := ruleOf[rules.Pits](c)
	if pits == nil {
		return d.driver.Drive(c)
	}
	s := &d.state
	t := c.Track()
	visit := pits.Visit(c.Number())
	pit, length := t.Pit()
	along := t.Gap(pit.Entry, c.Spot().Distance)
	if along < -t.Length()/4 && s.Entered { // a short lap's exit is nearer its next entry than its last
		along += t.Length()
	}
	call := min(pitCall, float64(t.Length()/2))
	handover := min(pitHandover, call-leastWindow)
	switch {
	case s.Pitting && (along > length+track.PitTaper+pitRejoin || along < -2*pitCall):
		*s = crewState{Driver: s.Driver}
	case !s.Pitting && (visit.In || along > -call && along < -handover):
		stop, driveThrough := callIn(c, along)
		s.Stopping, s.Pitting = stop, stop || driveThrough || visit.In
	}
	if !s.Pitting {
		return d.driver.Drive(c)
	}
	s.Entered = s.Entered || along > 0

	limit := pits.Limit() - underLimit
	braking := float64(c.Spec().Braking * c.Footing() * pitGrip)
	speed := min(bendSpeed(c), approachSpeed(limit, braking, -along-5))
	if along > length {
		speed = bendSpeed(c)
	}
	if toBox := rules.Box(t, c.Number()) - along; s.Stopping && !visit.Served && toBox > -2 {
		speed = min(speed, approachSpeed(0, float64(braking*0.8), toBox-1))
	}
	if along < -handover {
		return d.ease(c, speed)
	}
	return d.steer(c, along, speed)
}

// callIn decides what a car is to do on this pass of the pits, from so many metres past their entry.
// A stop comes before a drive-through, unless the penalty cannot wait for the next pass.
func callIn(c race.Cockpit, along float64) (stop, driveThrough bool) {
	_, length := c.Track().Pit()
	toExit := length - along
	toNextExit := toExit + c.Track().Length()
	stop = serviceIsDue(c, toNextExit) && c.ToGo() > rules.Box(c.Track(), c.Number())-along
	stewards := ruleOf[rules.Stewards](c)
	if stewards == nil {
		return stop, false
	}
	record := stewards.Record(c.Number())
	if record.DriveThroughs == 0 || stewards.Flag() == rules.Yellow || c.ToGo() < toExit {
		return stop, false
	}
	canWait := record.Deadline > c.Distance()+min(toNextExit, c.ToGo())
	stop = stop && canWait
	return stop, !stop
}

// serviceIsDue reports whether any rule wants the car to stop now, when its next chance is so many metres on.
func serviceIsDue(c race.Cockpit, next float64) bool {
	for _, rule := range c.Rules() {
		if service, ok := rule.(rules.Service); ok && service.Due(c, next) {
			return true
		}
	}
	return false
}

func ruleOf[R race.Rule](c race.Cockpit) (found R) {
	for _, rule := range c.Rules() {
		if r, ok := rule.(R); ok {
			return r
		}
	}
	return found
}

// approachSpeed returns the speed from which a car can slow to another within a distance.
func approachSpeed(speed, braking, distance float64) float64 {
	return math.Sqrt(float64(speed*speed) + float64(2*braking*max(distance, 0)))
}

// bendSpeed returns the speed at which the road ahead can be taken at its edge, with grip to spare.
func bendSpeed(c race.Cockpit) float64 {
	const step = 8 // m
	spec, speed := c.Spec(), c.Spec().TopSpeed
	for ahead := 0.0; ahead < pitLookout; ahead += step {
		s := c.Track().Section(c.Spot().Distance + ahead)
		hold := float64(s.Surface.Friction() * c.Footing() * pitGrip)
		radius := max(1/(math.Abs(s.Curvature)+1e-6)-max(s.Left, s.Right), spec.TurnRadius)
		speed = min(speed, approachSpeed(math.Sqrt(spec.Grip*hold*radius), float64(spec.Braking*hold), ahead-step))
	}
	return speed
}

// ease leaves the steering to the driver, and has the car down to a speed by the handover.
func (d *crew) ease(c race.Cockpit, speed float64) physics.Input {
	in, v := d.driver.Drive(c), flatView(c, nil)
	body := &v.body
	if excess := body.Speed() - speed; excess > 0 {
		_, brake := d.state.Hands.pedals(&v, body.Spin/max(body.Speed(), crawl), 1, float64(-excess*speedGain))
		in.Throttle, in.Brake = 0, max(in.Brake, min(brake, physics.Axis(pitGrip)))
	}
	return in
}

// steer follows the pit lane by pure pursuit.
func (d *crew) steer(c race.Cockpit, along, speed float64) physics.Input {
	s := &d.state
	t := c.Track()
	v := flatView(c, nil)
	body, spot := &v.body, v.spot
	if !s.Steering || math.Abs(body.Speed()) < standstill { // as after a respawn
		s.Steering, s.Aside = true, spot.Offset-t.PitSpot(spot.Distance).Offset
	}
	// It is to be on its way by the middle of the taper.
	moved, left := float64(max(body.Speed(), 0)*sim.Dt), max(-along-track.PitTaper/2, 20)
	s.Aside -= float64(s.Aside * min(1.5*moved/left, 1))

	look := 5 + float64(0.35*max(body.Speed(), 0))
	target := t.PitSpot(spot.Distance + look)
	target.Offset += float64(s.Aside * max(1-look/left, 0))
	_, length := t.Pit()
	target.Offset = sim.Lerp(target.Offset, 0, sim.Clamp(float64((along-length-track.PitTaper)/pitRejoin), 0, 1))
	aim := t.Point(target).Sub(body.Pos).Unrotate(body.Facing)
	bend := 2 * aim.Y / (aim.Dot(aim) + 1e-9)

	if rival, ok := c.Rival(1); ok && math.Abs(rival.Offset-spot.Offset) < rival.Width+1 && rival.Speed > crawl {
		speed = min(speed, approachSpeed(rival.Speed, float64(c.Spec().Braking*pitGrip), rival.Gap-float64(2*rival.Length))-1)
	}
	in := physics.Input{Steer: s.Hands.steer(&v, bend)}
	in.Throttle, in.Brake = s.Hands.pedals(&v, bend, 1, float64((speed-body.Speed())*speedGain))
	if speed < standstill {
		in.Throttle, in.Brake = 0, physics.Full
	}
	return in
}

const standstill = 0.5 // m/s

// AppendBinary implements [sim.Stateful].
func (d *crew) AppendBinary(b []byte) (_ []byte, err error) {
	d.state.Driver, err = d.driver.AppendBinary(d.state.Driver[:0])
	if err != nil {
		return b, err
	}
	return codec.Append(b, &d.state)
}

// UnmarshalBinary implements [sim.Stateful].
func (d *crew) UnmarshalBinary(data []byte) error {
	return codec.Restore(data, &d.state, func(s *crewState) error { return d.driver.UnmarshalBinary(s.Driver) })
}
