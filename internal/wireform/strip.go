package wireform

import (
	"time"

	"github.com/racekit-go/racekit/drag"
)

// Strip is a drag run at one moment. It is sent 20 times a second.
type Strip struct {
	Staging int     `json:"staging"`
	Now     int32   `json:"now"`
	Lights  []int32 `json:"lights"` // the three ambers and the green, or none before the first amber
	Lanes   []Dash  `json:"lanes"`
	Presses []Press `json:"presses"` // a predicting client's own, as they were placed
}

// The bits of a [Dash]'s Flags.
const (
	dashLeft = 1 << iota
	dashDone
	dashBogging
	dashSpinning
	dashShifting
	dashShiftLight
	dashNitrousReady
	dashNitrousBurning
	dashFoul
)

// Dash is one lane of a [Strip].
type Dash struct {
	RPM      int   `json:"rpm"`
	Gear     int   `json:"gear"`
	Flags    int   `json:"flags"`
	Speed    int32 `json:"speed"`
	Distance int32 `json:"distance"`
}

// StripOf rounds a view's run for the wire. It leaves out the presses, which are each player's own.
func StripOf(v *drag.View) Strip {
	strip := Strip{Staging: v.Staging}
	for i := range v.Lanes {
		d := &v.Lanes[i].Dash
		strip.Lanes = append(strip.Lanes, Dash{RPM: d.RPM, Gear: d.Gear, Flags: dashFlags(d), Speed: cm(d.Speed), Distance: cm(d.Distance)})
		strip.Now = max(strip.Now, int32(d.Now.Milliseconds()))
		if d.Lights.Green > 0 && strip.Lights == nil {
			for _, lamp := range append(d.Lights.Ambers[:], d.Lights.Green) {
				strip.Lights = append(strip.Lights, int32(lamp.Milliseconds()))
			}
		}
	}
	return strip
}

func dashFlags(d *drag.Dash) int {
	return flagIf(d.Left, dashLeft) |
		flagIf(d.Done, dashDone) |
		flagIf(d.Bogging, dashBogging) |
		flagIf(d.Spinning, dashSpinning) |
		flagIf(d.Shifting, dashShifting) |
		flagIf(d.ShiftLight, dashShiftLight) |
		flagIf(d.NitrousReady, dashNitrousReady) |
		flagIf(d.NitrousLeft > 0, dashNitrousBurning) |
		flagIf(d.Foul, dashFoul)
}

// Tree returns the strip's lights, which are zero before the first amber.
func (s *Strip) Tree() drag.Lights {
	l := s.Lights
	if len(l) != 4 {
		return drag.Lights{}
	}
	return drag.Lights{Ambers: [3]time.Duration{millis(l[0]), millis(l[1]), millis(l[2])}, Green: millis(l[3])}
}

// Dash returns what the strip tells of a lane's dash, in a match with some rules.
func (s *Strip) Dash(lane int, config *drag.Config) drag.Dash {
	sent, car := &s.Lanes[lane], &config.Car
	has := func(flag int) bool { return sent.Flags&flag != 0 }
	d := drag.Dash{
		Now: millis(s.Now), Lights: s.Tree(),
		RPM: sent.RPM, Gear: sent.Gear, Speed: float64(sent.Speed) / 100, Distance: float64(sent.Distance) / 100,
		Throttle: has(dashLeft), Left: has(dashLeft), Done: has(dashDone), Foul: has(dashFoul),
		Bogging: has(dashBogging), Spinning: has(dashSpinning),
		Shifting: has(dashShifting), ShiftLight: has(dashShiftLight), NitrousReady: has(dashNitrousReady),
		LimiterRPM: car.LimiterRPM, LaunchLow: car.LaunchLow, LaunchHigh: car.LaunchHigh, RevRise: car.RevRise, Gears: car.Gears(),
		RedLight: config.RedLight, ProTree: config.ProTree,
	}
	if has(dashNitrousBurning) {
		d.NitrousLeft = time.Millisecond // the least, as a strip says only that there is some
	}
	if d.Lights.Green == 0 {
		return d
	}
	d.Green = d.Now >= d.Lights.Green
	for _, amber := range d.Lights.Ambers {
		if d.Now >= amber {
			d.Ambers++
		}
	}
	return d
}
