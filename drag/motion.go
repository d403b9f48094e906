package drag

import "time"

// The motion's units make a step two additions: a millisecond at one µm/s is a
// nanometre, and a millisecond at one mm/s² is one µm/s.
const (
	nanometres  = 1e9 // in a metre
	micrometres = 1e6
	fixedPoint  = 32 // bits of fraction in a model's factors

	// These are percentages of the traction.
	bogGrip, spinGrip = 40, 65
	rollingDrag       = 120 // mm/s²
)

// Length is the strip's, in metres: a quarter of a mile.
const Length = 402.336

// marks are the timing lines, in nm: 60 ft, 330 ft, an eighth of a mile, 1,000 ft, 66 ft to go and the finish.
var marks = [...]int64{
	feet60: 18.288 * nanometres, feet330: 100.584 * nanometres, eighth: 201.168 * nanometres, feet1000: 304.8 * nanometres,
	trap: (Length - 20.1168) * nanometres, finish: Length * nanometres,
}

const (
	feet60 = iota
	feet330
	eighth
	feet1000
	trap
	finish
)

// model is a car's settings as factors, which spare a step any division but by a constant.
type model struct {
	Car
	revs, drive [MaxGears + 1]int64 // by gear: rpm for each µm/s, and mm/s² for each N·m
	air         int64               // mm/s² for each (mm/s)²
	gears       int

	redLight, speedTrap bool
	proTree             time.Duration
}

func newModel(config *Config) model {
	c := config.Car
	const microRadiansPerRPM = 104_720 // a second
	m := model{
		Car: c, gears: c.Gears(),
		air:      int64(c.DragArea) << fixedPoint * 6 / (int64(c.Mass) * 100_000_000), // at 1.2 kg/m³
		redLight: config.RedLight, speedTrap: config.SpeedTrap, proTree: config.ProTree,
	}
	for i, ratio := range c.ratios() {
		m.revs[i+1] = int64(ratio) << fixedPoint / (int64(c.WheelRadius) * microRadiansPerRPM)
		m.drive[i+1] = int64(ratio) * 1000 << fixedPoint / int64(c.WheelRadius*c.Mass)
	}
	return m
}

func (m *model) torque(rpm int64) int64 {
	i, past := uint64(rpm)/1000, int64(uint64(rpm)%1000)
	return (int64(m.Torque[i])*(1000-past) + int64(m.Torque[i+1])*past) / 1000
}

// motion is a car at one moment of a run.
type motion struct {
	now             time.Duration
	throttle        bool
	rpm, launchRPM  int64
	gear            int
	speed, position int64 // µm/s and nm

	left        bool // the line
	nitrousUsed bool
	leftAt      time.Duration

	bogEnds, spinEnds, shiftEnds, nitrousEnds time.Duration

	marksPassed       int
	times             [len(marks)]time.Duration
	speeds, positions [len(marks)]int64
}

func (s *motion) finished() bool { return s.marksPassed == len(marks) }

// trapSpeed is in µm/s, and 0 until the finish. The average is between the steps that passed the two marks.
func (s *motion) trapSpeed(m *model) int64 {
	if !m.speedTrap || !s.finished() {
		return s.speeds[finish]
	}
	return (s.positions[finish] - s.positions[trap]) / max((s.times[finish]-s.times[trap]).Milliseconds(), 1)
}

func (s *motion) press(m *model, p Press) {
	switch {
	case p.Action == ThrottleDown || p.Action == ThrottleUp:
		s.throttle = p.Action == ThrottleDown
	case p.Action == Shift && !s.left && m.redLight:
		s.launchRPM = s.rpm
		s.launch(m)
	case !s.left || s.now < s.shiftEnds:
	case p.Action == Nitrous && !s.nitrousUsed:
		s.nitrousUsed, s.nitrousEnds = true, s.now+m.NitrousTime
	case p.Action == Shift && s.gear < m.gears && (p.Gear == 0 || p.Gear > s.gear && p.Gear <= m.gears):
		s.gear, s.shiftEnds = max(p.Gear, s.gear+1), s.now+m.ShiftTime
	}
}

// rev lets time pass on the line.
func (s *motion) rev(m *model, until time.Duration) {
	change := (until - s.now).Milliseconds()
	if s.throttle {
		s.rpm = min(s.rpm+change*int64(m.RevRise), int64(m.LimiterRPM))
	} else {
		s.rpm = max(s.rpm-change*int64(m.RevFall), int64(m.IdleRPM))
	}
	s.now = until
}

func (s *motion) launch(m *model) {
	s.left, s.leftAt = true, s.now
	if excess := s.launchRPM - int64(m.LaunchHigh); excess > 0 {
		s.spinEnds = s.now + (m.SpinTime * time.Duration(excess) / time.Duration(m.LimiterRPM-m.LaunchHigh)).Truncate(time.Millisecond)
	} else if s.launchRPM < int64(m.LaunchLow) {
		s.bogEnds = s.now + m.BogTime
	}
}

// drive lets time pass down the strip, and stops at the finish.
func (s *motion) drive(m *model, until time.Duration) {
	for s.now < until && !s.finished() {
		// Until the next of these, only the speed changes what a step does.
		end := until
		for _, change := range [...]time.Duration{s.bogEnds, s.spinEnds, s.shiftEnds, s.nitrousEnds} {
			if change > s.now {
				end = min(end, change)
			}
		}
		s.accelerate(m, end)
		if s.position >= marks[s.marksPassed] {
			s.times[s.marksPassed] = s.now - s.leftAt
			s.speeds[s.marksPassed] = s.speed
			s.positions[s.marksPassed] = s.position
			s.marksPassed++
		}
	}
}

// accelerate steps to a moment, or to the next mark.
func (s *motion) accelerate(m *model, until time.Duration) {
	revs, drive := m.revs[s.gear], m.drive[s.gear]
	grip := int64(m.Traction)
	switch {
	case s.now < s.shiftEnds:
		drive = 0
	case s.now < s.bogEnds:
		grip = grip * bogGrip / 100
	case s.now < s.spinEnds:
		grip = grip * spinGrip / 100
	}
	if s.now < s.nitrousEnds {
		drive = drive * int64(m.NitrousDrive) / 100
	}
	// In first, the clutch slips at the launch revs until the wheels catch up.
	least, limiter := int64(m.IdleRPM), int64(m.LimiterRPM)
	if s.gear == 1 {
		least = min(max(s.launchRPM, int64(m.LaunchLow)), int64(m.LaunchHigh))
	}

	// The loop works on copies, which can stay in registers.
	now := s.now
	speed, position := s.speed, s.position
	mark := marks[s.marksPassed]
	for now < until && position < mark {
		var push int64
		if rpm := max(speed*revs>>fixedPoint, least); rpm < limiter {
			push = min(m.torque(rpm)*drive>>fixedPoint, grip)
		}
		pace := speed / 1000
		speed = max(speed+push-pace*pace*m.air>>fixedPoint-rollingDrag, 0)
		position += speed
		now += time.Millisecond
	}
	s.now = now
	s.speed, s.position = speed, position
	s.rpm = min(max(speed*revs>>fixedPoint, least), limiter)
}
