package drag

import (
	"cmp"
	"time"

	"github.com/racekit-go/racekit/internal/version"
)

// This file alone knows how a saved match and a log lay out their config, and what the first
// version left out. That version had five gears, no league options and no rules version.

// firstGears is how many gears every car had in the first version.
const firstGears = 5

// storedConfig is a [Config] as it is stored and sent. Fields are stored by position.
type storedConfig struct {
	Car                      storedCar
	Runs                     int
	Pause, RunLimit, FreeLag time.Duration
	ForfeitRuns              int
	Silence                  time.Duration

	Version   int           `since:"2"`
	RedLight  bool          `since:"2"`
	ProTree   time.Duration `since:"2"`
	SpeedTrap bool          `since:"2"`
}

// storedCar has a [Car]'s gearbox in FiveGears if it fits exactly, and otherwise in Gearbox.
type storedCar struct {
	Mass, WheelRadius, DragArea, Traction int
	Torque                                [13]int
	FiveGears                             [firstGears]int
	IdleRPM, LimiterRPM                   int
	RevRise, RevFall                      int
	LaunchLow, LaunchHigh                 int
	BogTime, SpinTime                     time.Duration
	ShiftLight                            int
	ShiftTime, NitrousTime                time.Duration
	NitrousDrive                          int

	Gearbox [MaxGears]int `since:"2"`
}

func (c *Config) stored() storedConfig {
	return storedConfig{
		Car: c.Car.stored(), Runs: c.Runs, Pause: c.Pause, RunLimit: c.RunLimit, FreeLag: c.FreeLag,
		ForfeitRuns: c.ForfeitRuns, Silence: c.Silence, Version: version.OrNewest(c.Version),
		RedLight: c.RedLight, ProTree: c.ProTree, SpeedTrap: c.SpeedTrap,
	}
}

// config returns today's form, which has no Tree.
func (s *storedConfig) config() Config {
	return Config{
		Car: s.Car.car(), Runs: s.Runs, Pause: s.Pause, RunLimit: s.RunLimit, FreeLag: s.FreeLag,
		ForfeitRuns: s.ForfeitRuns, Silence: s.Silence, Version: cmp.Or(s.Version, version.One),
		RedLight: s.RedLight, ProTree: s.ProTree, SpeedTrap: s.SpeedTrap,
	}
}

func (c *Car) stored() storedCar {
	s := storedCar{
		Mass: c.Mass, WheelRadius: c.WheelRadius, DragArea: c.DragArea, Traction: c.Traction, Torque: c.Torque,
		IdleRPM: c.IdleRPM, LimiterRPM: c.LimiterRPM, RevRise: c.RevRise, RevFall: c.RevFall,
		LaunchLow: c.LaunchLow, LaunchHigh: c.LaunchHigh, BogTime: c.BogTime, SpinTime: c.SpinTime,
		ShiftLight: c.ShiftLight, ShiftTime: c.ShiftTime, NitrousTime: c.NitrousTime, NitrousDrive: c.NitrousDrive,
	}
	if c.Gears() == firstGears {
		s.FiveGears = [firstGears]int(c.ratios())
	} else {
		s.Gearbox = c.Gearbox
	}
	return s
}

func (s *storedCar) car() Car {
	c := Car{
		Mass: s.Mass, WheelRadius: s.WheelRadius, DragArea: s.DragArea, Traction: s.Traction, Torque: s.Torque, Gearbox: s.Gearbox,
		IdleRPM: s.IdleRPM, LimiterRPM: s.LimiterRPM, RevRise: s.RevRise, RevFall: s.RevFall,
		LaunchLow: s.LaunchLow, LaunchHigh: s.LaunchHigh, BogTime: s.BogTime, SpinTime: s.SpinTime,
		ShiftLight: s.ShiftLight, ShiftTime: s.ShiftTime, NitrousTime: s.NitrousTime, NitrousDrive: s.NitrousDrive,
	}
	if c.Gearbox == [MaxGears]int{} {
		copy(c.Gearbox[:], s.FiveGears[:])
	}
	return c
}
