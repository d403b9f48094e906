package drag

import "time"

// Dash is what a driver sees at one moment: the tree and the instruments.
type Dash struct {
	Now time.Duration
	// Lights is zero until the first amber, so that nobody can know the wait.
	Lights Lights
	Ambers int // that have come on
	Green  bool

	Throttle              bool
	RPM, LimiterRPM       int
	LaunchLow, LaunchHigh int // the band of rpm for a clean launch
	RevRise               int // rpm a millisecond, with the throttle down on the line

	Left                 bool // the car has left the line
	Done                 bool // the car has finished, or the run's time is up
	Bogging, Spinning    bool
	Gear                 int
	Shifting, ShiftLight bool
	NitrousReady         bool
	NitrousLeft          time.Duration // of a shot that is burning

	Speed    float64 // m/s
	Distance float64 // m

	Gears int // that the car has
	// RedLight and ProTree are the rules of those names. Foul is set once the car has left before the green.
	RedLight, Foul bool
	ProTree        time.Duration
}

// Dash reads the tree and the instruments.
func (l *Lane) Dash() Dash {
	car, m := &l.car, &l.model
	d := Dash{
		Now: l.now, Throttle: car.throttle || car.left, RPM: int(car.rpm), LimiterRPM: m.LimiterRPM,
		LaunchLow: m.LaunchLow, LaunchHigh: m.LaunchHigh, RevRise: m.RevRise,
		Left: car.left, Done: l.done(), Gear: car.gear, NitrousReady: !car.nitrousUsed,
		Speed: metresPerSecond(car.speed), Distance: metres(car.position),
		Gears: m.gears, RedLight: m.redLight, ProTree: m.proTree, Foul: car.left && (l.lights.Green == 0 || car.leftAt < l.lights.Green),
	}
	if car.left && !d.Done {
		d.Bogging = car.now < car.bogEnds
		d.Spinning = car.now < car.spinEnds
		d.Shifting = car.now < car.shiftEnds
		d.ShiftLight = d.RPM >= m.ShiftLight && car.gear < m.gears && !d.Shifting
		d.NitrousLeft = max(car.nitrousEnds-car.now, 0)
	}
	if l.lights.Green > 0 && l.now >= l.lights.Ambers[0] {
		d.Lights, d.Green = l.lights, l.now >= l.lights.Green
		for _, amber := range l.lights.Ambers {
			if l.now >= amber {
				d.Ambers++
			}
		}
	}
	return d
}

func metresPerSecond(speed int64) float64 { return float64(float64(speed) / micrometres) }

func metres(position int64) float64 {
	return float64(float64(min(position, marks[len(marks)-1])) / nanometres)
}
