package race

import (
	"slices"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
)

// Bounds on what a rule can do to a car.
const (
	fastestPush = 300 // m/s
	hardestSpin = 30  // rad/s
	mostGrip    = 10
)

// Car is one car, as a [Rule] sees it and acts on it. It has all that the car's driver can see.
//
// Limit, Grip and Drive last for one step: the one about to be taken. To keep them up, call them in
// every Before. They have no effect on a car that is simulated elsewhere, and such a car has no Input.
type Car struct{ Cockpit }

// Running reports whether the car has neither finished nor retired.
func (c Car) Running() bool { return c.car.Running() }

// Input returns what its driver chose for this step, or between steps for the last.
func (c Car) Input() physics.Input { return c.race.inputs[c.car.Number] }

// Applied returns the input that the car took this step with, after every rule's Drive and Limit.
// That is known only in the After of a rule that is not secret. Anywhere else it is the same as Input.
func (c Car) Applied() physics.Input {
	if !c.race.tower.stepped {
		return c.Input()
	}
	return c.race.orders[c.car.Number].Input
}

// Pressed returns those of the input's Buttons that were up in the step before.
func (c Car) Pressed() uint16 { return c.race.inputs[c.car.Number].Buttons &^ c.car.Ruling.Held }

// View returns all else that is known of the car. It costs more than the other methods.
func (c Car) View() CarView {
	return c.race.viewCar(slices.Index(c.race.sheet.State.Order, c.car.Number))
}

// Push adds to the car's velocity, in m/s, and to its spin, in rad/s anticlockwise. They are those
// of its Body, so a push along the Body's Facing is along the nose, on a ramp and in a loop too.
//
// A car that is simulated elsewhere gets the velocity alone, and may then go that much faster.
// An [OwnCar] is told by a [Shoved] event, and the engine of a proxy by a [Pushed] event.
func (c Car) Push(vel sim.Vec2, spin float64) {
	if !c.allows(check.Range("the size of a push", vel.Len(), 0, fastestPush), check.Range("a push's spin", spin, -hardestSpin, hardestSpin)) {
		return
	}
	if c.car.proxy != nil {
		c.race.proxies.grant(c.car, vel)
		return
	}
	remote := c.car.remote(c.race.state.Phase)
	if remote && !c.race.switches.OwnersHeldToGrip {
		return
	}
	if remote {
		spin = 0
	}
	// What throws the car's nose sideways excuses a cut. A boost does not.
	sideways := vel.Unrotate(c.race.track.Direction(c.car.Spot)).Y
	c.race.marshals.notePush(c.car, sim.Vec2{Y: sideways + float64(spin*c.car.spec.Length/2)})
	if remote {
		c.race.referee.Push(c.car.Number, vel)
		return
	}
	b := c.car.levelled()
	c.car.setLevelled(noFaster(b.Vel.Add(vel), fastestPush), sim.Clamp(b.Spin+spin, -hardestSpin, hardestSpin))
}

// Limit keeps the car from going faster than a speed in m/s. One that is already faster slows as on full brakes.
func (c Car) Limit(speed float64) {
	if next := &c.car.Ruling.Next; c.allows(check.Range("a limit", speed, 0, fastestPush)) && (!next.Limited || speed < next.Limit) {
		next.Limited, next.Limit = true, speed
	}
}

// Grip multiplies the grip of the ground under the car: 0.2 is ice.
func (c Car) Grip(share float64) {
	next := &c.car.Ruling.Next
	if !c.allows(check.Range("a share of grip", share, 0, mostGrip)) {
		return
	}
	if next.Gripped {
		share = min(float64(share*next.Grip), mostGrip)
	}
	next.Gripped, next.Grip = true, share
}

// Drive takes the controls from the car's driver.
func (c Car) Drive(in physics.Input) {
	if next := &c.car.Ruling.Next; c.allows(in.Validate()) {
		next.Driven, next.Input = true, in
	}
}

// Ghost lets others drive through the car for a time, and then until it is clear of them.
func (c Car) Ghost(d time.Duration) {
	if c.allows(check.Range("the time as a ghost", d, 0, MaxDuration)) {
		c.car.Ghost = max(c.car.Ghost, sim.Ticks(d))
		c.race.marshals.rejoin(c.car)
	}
}

// Respawn is [Race.Respawn]. It does nothing to a car that is not racing.
func (c Car) Respawn() {
	if c.allows() && c.car.canRespawn(c.race.state.Phase) {
		c.car.Respawning = true
	}
}

// Penalize adds to the penalty that the race's results will apply to the car. It needs no Name.
// A negative Time or Places takes back what was given before. CostsLaps applies to all the car's Time.
func (c Car) Penalize(p scoring.Penalty) {
	if !c.allows(check.Range("a penalty's Time", p.Time, -MaxDuration, MaxDuration), check.Range("a penalty's Places", p.Places, -MaxCars, MaxCars)) {
		return
	}
	c.car.Penalize(p)
}

// Reinstate takes back a disqualification that [Car.Penalize] gave. A car that has retired stays retired.
func (c Car) Reinstate() {
	if c.allows() {
		c.car.Penalty.Disqualify = false
	}
}

// Finish gives a racing car the flag where it is, and credits it with the winner's laps.
// The first to finish wins the race.
func (c Car) Finish() {
	r := c.race
	if !c.allows() || !c.Running() || r.state.Phase != Racing {
		return
	}
	flag := r.sheet.Finish(&c.car.Car, r.clock())
	c.car.stopMarshalling()
	r.tower.tell(Event{Kind: Finished, Car: flag.Car, Lap: flag.Lap})
}

// Retire is [Race.Retire]. It does nothing to a car whose race is over.
func (c Car) Retire() {
	if c.allows() && c.Running() {
		c.race.retire(c.car)
	}
}

// Eliminate retires the car, and places it by when it went out and not by distance: behind
// every car that is still in the race, and ahead of every car that has retired before.
func (c Car) Eliminate() {
	if !c.allows() || !c.Running() {
		return
	}
	c.race.retire(c.car)
	c.race.sheet.Eliminate(&c.car.Car)
}

func (c Car) allows(problems ...error) bool {
	t := c.race.tower
	return t.allows(check.That(!t.secret, "a secret rule acts on cars only through commands")) && t.allows(problems...)
}

// noFaster returns a velocity, shortened if need be to a speed.
func noFaster(vel sim.Vec2, speed float64) sim.Vec2 {
	if now := vel.Len(); now > speed {
		return vel.Scale(speed / now)
	}
	return vel
}
