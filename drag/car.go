package drag

import (
	"cmp"
	"slices"
	"time"

	"github.com/racekit-go/racekit/internal/check"
)

// MaxGears is the most that a car can have.
const MaxGears = 16

// Car is the machine that every lane races. It is all integers, so that a run
// comes out the same in any language that a client is written in.
type Car struct {
	Mass        int // kg
	WheelRadius int // mm
	DragArea    int // cm², the frontal area times the drag coefficient
	Traction    int // mm/s², the most that the tyres can give
	// Torque is in N·m, at every 1,000 rpm from 0, with straight lines between.
	Torque [13]int
	// Gearbox has each gear's turns of the engine to 1,000 of the wheels, first gear first. It ends at its first zero.
	Gearbox [MaxGears]int

	IdleRPM, LimiterRPM int
	RevRise, RevFall    int // rpm a millisecond, on the line
	// A launch from LaunchLow to LaunchHigh rpm is clean. Below them the engine bogs,
	// for BogTime. Above them the tyres spin, for up to SpinTime on the limiter.
	LaunchLow, LaunchHigh int
	BogTime, SpinTime     time.Duration

	ShiftLight int // rpm
	ShiftTime  time.Duration

	NitrousTime  time.Duration
	NitrousDrive int // percent of the engine's own
}

// Gears returns the number of gears in the Gearbox.
func (c Car) Gears() int { return len(c.ratios()) }

func (c *Car) ratios() []int {
	if end := slices.Index(c.Gearbox[:], 0); end >= 0 {
		return c.Gearbox[:end]
	}
	return c.Gearbox[:]
}

// defaultCar returns a car that runs the quarter in 11.25 s when it is driven well.
func defaultCar() Car {
	return Car{
		Mass: 1270, WheelRadius: 320, DragArea: 8500, Traction: 8830,
		Torque:  [13]int{200, 260, 335, 385, 410, 415, 390, 310, 130},
		Gearbox: [MaxGears]int{10_600, 7400, 5600, 4450, 3600},
		IdleRPM: 1000, LimiterRPM: 8000, RevRise: 5, RevFall: 4,
		LaunchLow: 3000, LaunchHigh: 6200, BogTime: 600 * time.Millisecond, SpinTime: 1200 * time.Millisecond,
		ShiftLight: 6600, ShiftTime: 110 * time.Millisecond,
		NitrousTime: 2 * time.Second, NitrousDrive: 150,
	}
}

func (c *Car) validateTorque() error {
	for _, torque := range c.Torque {
		if err := check.Range("a value of Torque", torque, 0, 10_000); err != nil {
			return err
		}
	}
	return nil
}

func (c *Car) validateGearbox() error {
	highest := 30_000
	for _, ratio := range c.ratios() {
		if err := check.Range("a value of Gearbox, which must fall,", ratio, 1000, highest); err != nil {
			return err
		}
		highest = ratio
	}
	unused := c.Gearbox[c.Gears():]
	return cmp.Or(
		check.That(!slices.ContainsFunc(unused, func(ratio int) bool { return ratio != 0 }), "Gearbox has a ratio after a zero"),
		check.That(c.Gears() > 0, "Gearbox is empty"),
	)
}

// validate reports the first setting that is out of range.
func (c *Car) validate() error {
	return check.First("drag: Car",
		check.Range("Mass", c.Mass, 100, 20_000),
		check.Range("WheelRadius", c.WheelRadius, 200, 600),
		check.Range("DragArea", c.DragArea, 0, 50_000),
		check.Range("Traction", c.Traction, 1000, 60_000),
		c.validateTorque(),
		c.validateGearbox(),
		check.Range("LimiterRPM", c.LimiterRPM, 3000, 1000*(len(c.Torque)-1)),
		check.Range("IdleRPM", c.IdleRPM, 0, c.LimiterRPM),
		check.Range("RevRise", c.RevRise, 1, 100),
		check.Range("RevFall", c.RevFall, 1, 100),
		check.Range("LaunchLow", c.LaunchLow, 0, c.LimiterRPM-1),
		check.Range("LaunchHigh", c.LaunchHigh, c.LaunchLow, c.LimiterRPM-1),
		millis("BogTime", c.BogTime, 0, 10*time.Second),
		millis("SpinTime", c.SpinTime, 0, 10*time.Second),
		check.Range("ShiftLight", c.ShiftLight, c.IdleRPM, c.LimiterRPM),
		millis("ShiftTime", c.ShiftTime, 0, time.Second),
		millis("NitrousTime", c.NitrousTime, 0, time.Minute),
		check.Range("NitrousDrive", c.NitrousDrive, 100, 500),
	)
}

// millis requires a whole number of milliseconds within a range.
func millis(field string, value, lo, hi time.Duration) error {
	return cmp.Or(check.Range(field, value, lo, hi), check.That(value%time.Millisecond == 0, field+" is not whole milliseconds"))
}
