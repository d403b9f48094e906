package race

import (
	"fmt"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/world"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"
)

// Control says who drives a car.
type Control uint8

const (
	// Computer leaves the car to its [Driver].
	Computer Control = iota
	// Manual drives it by the last input given to [Race.SetInput].
	Manual
	// Parked holds it on the brake as a ghost, as when it waits on the grid for its driver.
	Parked
	// Remote leaves the car to be simulated by its owner, and moved by [Race.Report]. A [physics.Solid] cannot be.
	Remote
	controlCount
)

// String returns the control's name in lower case.
func (c Control) String() string { return check.Name(c, "computer", "manual", "parked", "remote") }

// SetInput gives a person's input, which holds until the next. It counts while
// the car is under [Manual] control and racing.
func (r *Race) SetInput(car int, in physics.Input) error {
	c, err := r.car(car)
	if err != nil {
		return err
	}
	if err := in.Validate(); err != nil {
		return err
	}
	c.Input = in
	return nil
}

// SetControl hands a car over, as it is, from the next step on. The person's last input is forgotten.
//
// A proxy is driven by its engine or by nothing. It takes Manual for Remote, and Computer for Parked.
func (r *Race) SetControl(car int, control Control) error {
	c, err := r.car(car)
	if err != nil {
		return err
	}
	if c.proxy != nil && control < controlCount {
		control = control.asProxy()
	}
	if err := check.First("race",
		check.Range("the Control", uint8(control), 0, uint8(controlCount-1)),
		check.That(control != Computer || c.entry.Driver != nil, "the car has no Driver to hand over to"),
	); err != nil {
		return err
	}
	if control == Remote && c.solid != nil {
		return errOwnSolid(c.spec)
	}
	if control != c.Control {
		r.note(command{Kind: controlCommand, Car: car, Control: control})
		if c.Control == Parked && r.state.Phase == Racing {
			r.marshals.rejoin(c)
		}
		c.Control, c.Input = control, physics.Input{}
		if c.proxy != nil {
			r.proxies.halt(c)
		}
		r.handOver(c)
	}
	return nil
}

// Reconnect gives a car a fresh start under the same control, as a new connection needs. The
// person's last input is forgotten, and a [Remote] car gets a new Handover.
func (r *Race) Reconnect(car int) error {
	c, err := r.car(car)
	if err != nil {
		return err
	}
	c.Input = physics.Input{}
	if c.Control == Remote {
		r.note(command{Kind: reconnectCommand, Car: car})
		r.handOver(c)
	}
	return nil
}

// SetDriver swaps the car's [Driver]. To restore a race that was saved after a
// swap, enter the car with the new one.
func (r *Race) SetDriver(car int, driver Driver) error {
	c, err := r.car(car)
	if err != nil {
		return err
	}
	if driver == nil {
		return check.First("race", check.Invalid("the Driver is nil"))
	}
	r.note(command{Kind: driverCommand, Car: car})
	c.entry.Driver = driver
	return nil
}

// SetAwaited says whether the car counts as a person's: the race ends once all
// such cars have finished. Clear it when a player leaves for good.
func (r *Race) SetAwaited(car int, awaited bool) error {
	c, err := r.car(car)
	if err != nil || c.Awaited == awaited {
		return err
	}
	c.Awaited = awaited
	if awaited {
		r.note(command{Kind: awaitCommand, Car: car})
	} else {
		r.note(command{Kind: ignoreCommand, Car: car})
	}
	return nil
}

// Respawn puts the car back on the road at the next step: on the centre line,
// no further round the lap, standing still and a ghost until it is clear of the others.
// A car that has tried to drive on since it was last put back, and has got no further, is moved back for a run-up.
//
// A car on a mesh goes to the track's respawn for the furthest that it has been on the road. So does a proxy, which gets a new Handover.
func (r *Race) Respawn(car int) error {
	c, err := r.car(car)
	if err != nil {
		return err
	}
	if !c.canRespawn(r.state.Phase) {
		return fmt.Errorf("race: respawning a car that is not racing: %w", sim.ErrPhase)
	}
	r.note(command{Kind: respawnCommand, Car: car})
	c.Respawning = true
	return nil
}

func (c *car) canRespawn(phase Phase) bool {
	return phase == Racing && c.Running() && c.Control != Parked && !c.Waiting
}

// Retire takes the car out of the race for good. It brakes to a stop as a ghost,
// and is placed by the distance that it had covered when it retired.
func (r *Race) Retire(car int) error {
	c, err := r.car(car)
	if err != nil {
		return err
	}
	if r.state.Phase == Over || !c.Running() {
		return fmt.Errorf("race: retiring a car whose race is over: %w", sim.ErrPhase)
	}
	r.note(command{Kind: retireCommand, Car: car})
	r.retire(c)
	return nil
}

func (r *Race) retire(c *car) {
	r.sheet.Retire(&c.Car)
	if c.Stopped {
		c.stopMarshalling()
	}
}

func (r *Race) car(number int) (*car, error) {
	if number < 0 || number >= len(r.cars) {
		return nil, check.First("race", check.Range("the car's number", number, 0, len(r.cars)-1))
	}
	return r.cars[number], nil
}

// chooseInputs settles every car's input and orders for this step before any of them moves.
func (r *Race) chooseInputs() {
	phase := r.state.Phase
	if phase == Formation {
		r.form()
		return
	}
	if r.proxies.poses != nil { // nothing drives a proxy
		return
	}
	r.surveyTraffic()
	for i, c := range r.cars {
		o := &r.orders[i]
		*o = world.Orders{Ghost: c.slot < 0, Remote: c.remote(phase)}
		switch {
		case o.Remote:
		case phase == Countdown || c.Control == Parked || c.Waiting || c.Retired || c.Finished && (c.entry.Driver == nil || r.track.Open()):
			o.Input.Brake = physics.Full
		case c.Control == Computer || c.Finished:
			o.Input = c.entry.Driver.Drive(Cockpit{r, c})
			o.Bump = r.config.Bump
		default:
			o.Input = c.Input
		}
		if o.Input.Nitro && r.referee.OutOfNitro(i) {
			o.Input.Nitro = false
		}
		r.inputs[i] = o.Input
	}
}
