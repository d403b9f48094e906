package wireform

import (
	"github.com/racekit-go/racekit/drag"
)

// Press is a drag racer's.
type Press struct {
	Staging int   `json:"staging"`
	At      int32 `json:"at"`
	Action  uint8 `json:"action"` // 0 throttle down, 1 throttle up, 2 shift, 3 nitrous
	Gear    int   `json:"gear"`
}

// PressOf rounds a press in a staging for the wire.
func PressOf(staging int, p drag.Press) Press {
	return Press{Staging: staging, At: int32(p.At.Milliseconds()), Action: uint8(p.Action), Gear: p.Gear}
}

// Drag returns the press without its staging.
func (p Press) Drag() drag.Press {
	return drag.Press{At: millis(p.At), Action: drag.Action(p.Action), Gear: p.Gear}
}

// Dial is what a rev counter shows, in rpm, and how fast its needle moves on the line, in rpm a millisecond.
type Dial struct {
	Idle       int `json:"idle"`
	LaunchLow  int `json:"launch_low"`
	LaunchHigh int `json:"launch_high"`
	ShiftLight int `json:"shift_light"`
	Limiter    int `json:"limiter"`
	Rise       int `json:"rise"`
	Fall       int `json:"fall"`
}

// DialOf returns a car's dial.
func DialOf(car *drag.Car) Dial {
	return Dial{
		Idle:       car.IdleRPM,
		LaunchLow:  car.LaunchLow,
		LaunchHigh: car.LaunchHigh,
		ShiftLight: car.ShiftLight,
		Limiter:    car.LimiterRPM,
		Rise:       car.RevRise,
		Fall:       car.RevFall,
	}
}
