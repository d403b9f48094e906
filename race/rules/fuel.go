package rules

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
)

// OutOfFuel is the name of the event for a car whose tank is dry. It is retired once it has rolled to a stop.
const OutOfFuel = "out of fuel"

// FuelConfig is the settings of [Fuel].
type FuelConfig struct {
	Tank, Start float64 // kg that a tank holds, and has at the start
	Thirst      float64 // kg for each kWh that the engine gives
	Flow        float64 // kg/s into the tank at a stop
}

// DefaultFuelConfig returns a full tank of 90 kg, and the thirst of a racing petrol engine.
func DefaultFuelConfig() FuelConfig { return FuelConfig{Tank: 90, Start: 90, Thirst: 0.3, Flow: 3} }

const (
	idling = 0.03 // of full throttle
	// loadLoss is the share of its grip that a car loses if its load doubles: tyres grip less for each newton, the more they carry.
	loadLoss    = 0.15
	fuelMargin  = 1.1 // times what a car should need
	reserve     = 400 // m more that it is fuelled for, as a straight burns far more than the mean
	rollsOn     = 100 // m past the pit lane's exit that a car would reach even with a dry tank
	knownThirst = 300 // m after which a car's use of fuel is known
)

// Fuel is burnt by the engine's work, and runs out. Its mass takes away from a car's acceleration and
// grip, though not from its weight in a collision. Its kind is "fuel".
//
// At a stop a car gets enough to finish. A player can instead send the kg to fill the tank to, such as "60", or "auto".
type Fuel interface {
	Based
	// Left returns the kg in a car's tank.
	Left(car int) float64
}

type fuelRule struct{ Base[FuelConfig, []tank] }

type tank struct {
	Left         float64 // kg
	Used, Driven float64 // kg and m, while it was free to race
	Order        float64 // kg to fill to, if Ordered
	Ordered      bool
	Speed        float64 // m/s before this step
}

// NewFuel returns the rule.
func NewFuel(config FuelConfig) Fuel {
	f := &fuelRule{}
	f.Kind, f.Settings = "fuel", config
	f.CheckState = f.checkState
	return f
}

func (f *fuelRule) Left(car int) float64 { return atOrZero(f.State, car).Left }

// Start implements [race.Rule].
func (f *fuelRule) Start(t *race.Tower) error {
	c := &f.Settings
	f.State = slices.Repeat([]tank{{Left: c.Start}}, len(t.Cars()))
	return check.First("rules: FuelConfig",
		needsPhysics(t, "Fuel"),
		check.Range("Tank", c.Tank, 0.1, 2000), check.Range("Start", c.Start, 0.1, c.Tank),
		check.Range("Thirst", c.Thirst, 0, 100), check.Range("Flow", c.Flow, 0.01, 1000),
	)
}

// Welcome implements [race.Welcomer].
func (f *fuelRule) Welcome(*race.Tower) { f.State = append(f.State, tank{Left: f.Settings.Start}) }

// Before implements [race.Rule].
func (f *fuelRule) Before(t *race.Tower) {
	flag := courseFlag(t)
	for i, car := range t.Cars() {
		k := &f.State[i]
		in := car.Input()
		body := car.Body()
		k.Speed = body.Speed()
		if !car.Running() {
			continue
		}
		car.Grip(1 - loadLoss*k.Left/(car.Spec().Mass+k.Left))
		if k.Left == 0 {
			in.Throttle, in.Nitro = 0, false
			car.Drive(in)
		} else if !switches(car.Cockpit).FuelByWork && flag != Red {
			f.burn(t, car, in, true)
		}
	}
}

// burn takes the fuel for one step from a car's tank. A typical step counts towards what the car is expected to need.
func (f *fuelRule) burn(t *race.Tower, car race.Car, in physics.Input, typical bool) {
	k := &f.State[car.Number()]
	burnt := min(float64(output(car.Spec(), in, k.Speed)*f.Settings.Thirst*(sim.Dt/3.6e6)), k.Left)
	k.Left -= burnt
	if typical {
		k.Used += burnt
		k.Driven += float64(max(k.Speed, 0) * sim.Dt)
	}
	if k.Left == 0 {
		t.Tell(car.Number(), OutOfFuel, "")
	}
}

// output returns the watts that the engine gives: what the throttle asks for, as far as the tyres can use it.
func output(spec *physics.Spec, in physics.Input, speed float64) float64 {
	asked := float64(spec.Power * math.Abs(float64(in.Throttle)) / physics.Full)
	usable := float64(spec.Traction * spec.Mass * math.Abs(speed))
	return max(min(asked, usable), float64(spec.Power*idling))
}

// After implements [race.Rule]. The engine's force has had to move the fuel too, so the car gives back that share of the speed that it gained.
func (f *fuelRule) After(t *race.Tower) {
	flag := courseFlag(t)
	for i, car := range t.Cars() {
		if !car.Running() {
			continue
		}
		k := &f.State[i]
		in := car.Input()
		if switches(car.Cockpit).FuelByWork {
			in = car.Applied()
			if k.Left > 0 && flag != Red {
				f.burn(t, car, in, flag == Green || k.Driven < knownThirst)
			}
		}
		body := car.Body()
		spec := car.Spec()
		switch gained := min(body.Speed()-k.Speed, float64(spec.Traction*sim.Dt)); {
		case k.Left == 0 && body.Vel.Len() < standing/2:
			car.Retire()
		case gained > 0 && in.Throttle > 0:
			car.Push(body.Facing.Scale(-gained*k.Left/(spec.Mass+k.Left)), 0)
		}
	}
}

// need returns the kg for a distance, going by what a car has used so far.
func (k *tank) need(metres float64) float64 {
	return fuelMargin * metres * k.Used / max(k.Driven, knownThirst)
}

// Due implements [Service].
func (f *fuelRule) Due(car race.Cockpit, next float64) bool {
	k := atOrZero(f.State, car.Number())
	toGo, toExit := car.ToGo(), next-car.Track().Length()
	toFinish := k.need(toGo+reserve/2) / fuelMargin // with the flag in reach, the whole margin is not worth a stop
	return toGo > toExit+rollsOn && k.Left < min(k.need(next), toFinish)
}

// fuelledFor returns the most metres that a car may yet have to race. Fuel for a lap too many costs far less than another stop.
func fuelledFor(car race.Cockpit) float64 {
	config, lap := car.Config(), car.Track().Length()
	switch {
	case config.Duration == 0:
		return float64(float64(config.Laps)*lap) - car.Distance()
	case switches(car).FuelByWork:
		return car.ToGo() + lap
	}
	return float64(meanSpeed(car)*max(config.Duration-car.Clock(), 0).Seconds()) + lap
}

// Serve implements [Service].
func (f *fuelRule) Serve(_ *race.Tower, car race.Car) time.Duration {
	k := &f.State[car.Number()]
	level := k.need(fuelledFor(car.Cockpit) + reserve)
	if k.Ordered {
		level = k.Order
	}
	added := max(min(level, f.Settings.Tank)-k.Left, 0)
	k.Left = min(k.Left+added, f.Settings.Tank)
	return time.Duration(added / f.Settings.Flow * float64(time.Second))
}

// Command implements [race.Rule].
func (f *fuelRule) Command(t *race.Tower, car int, data string) error {
	if carried, err := takeCarry(t, car, data, f.State, f.validate); carried {
		return err
	}
	level, err := strconv.ParseFloat(data, 64)
	if car == race.NoCar || err != nil && data != "auto" {
		return check.Invalid(`it takes a player's order: the kg to fill the tank to, or "auto"`)
	}
	f.State[car].Order, f.State[car].Ordered = level, err == nil
	return check.Range("the kg to fill the tank to", level, 0, f.Settings.Tank)
}

// Carry implements [Carrier].
func (f *fuelRule) Carry(from, to int) string { return carry(atOrZero(f.State, from), to) }

func (f *fuelRule) checkState(saved *[]tank) error {
	return validateCars(*saved, f.State, f.validate)
}

func (f *fuelRule) validate(k *tank) error {
	return cmp.Or(check.Range("the fuel in a tank", k.Left, 0, 2000), check.That(min(k.Used, k.Driven, k.Order) >= 0, "a use of fuel is negative"))
}
