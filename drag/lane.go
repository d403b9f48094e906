package drag

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/racekit-go/racekit/internal/check"
)

// ErrTooManyPresses refuses a press when a lane has had 1,000 in one run.
var ErrTooManyPresses = errors.New("too many presses in one run")

// Lane is one car's run. Its state is nothing but the lights, the presses and the
// time, so these may come in any order: a change to the past simulates the run again.
// It is not safe for concurrent use.
type Lane struct {
	model   model
	limit   time.Duration
	lights  Lights
	presses []Press // in order
	now     time.Duration

	car  motion
	next int // the first press not yet applied
}

// NewLane returns a staged car, whose tree is not yet lit.
func NewLane(config Config) (*Lane, error) {
	if err := config.validateRules(); err != nil {
		return nil, err
	}
	return newLane(&config), nil
}

func newLane(config *Config) *Lane {
	l := &Lane{model: newModel(config), limit: config.RunLimit, presses: make([]Press, 0, 16)}
	l.Stage()
	return l
}

// Stage starts a new run: no lights, no presses, and the time at zero.
func (l *Lane) Stage() {
	l.lights = Lights{}
	l.presses = l.presses[:0]
	l.now = 0
	l.rewind()
}

func (l *Lane) rewind() { l.car, l.next = motion{rpm: int64(l.model.IdleRPM), gear: 1}, 0 }

// SetLights says when the lamps come on. Until SetLights is called the car is held, or would leave on a red light.
func (l *Lane) SetLights(lights Lights) {
	if lights != (Lights{}) && lights != l.lights {
		l.lights = lights.orderly()
		l.rewind()
		l.AdvanceTo(l.now)
	}
}

// Press places a press at its moment, past or future.
func (l *Lane) Press(p Press) error {
	if err := p.validate(); err != nil {
		return err
	}
	if p.Gear > l.model.gears {
		return check.First("drag: Press", check.Range("Gear", p.Gear, 0, l.model.gears))
	}
	if len(l.presses) >= maxPresses {
		return fmt.Errorf("drag: %w", ErrTooManyPresses)
	}
	p.At = p.At.Truncate(time.Millisecond)
	i, _ := slices.BinarySearchFunc(l.presses, p, comparePresses)
	l.presses = slices.Insert(l.presses, i, p)
	if p.At < l.car.now {
		l.rewind()
		l.AdvanceTo(l.now)
	}
	return nil
}

// Presses returns a copy of the run's presses, in order.
func (l *Lane) Presses() []Press { return append([]Press(nil), l.presses...) }

// AdvanceTo moves the run to a moment, which may be an earlier one. A press takes
// effect in the millisecond that follows it.
func (l *Lane) AdvanceTo(moment time.Duration) {
	car, m := &l.car, &l.model
	green := l.lights.Green
	l.now = min(max(moment, 0), 2*latestGreen+time.Minute).Truncate(time.Millisecond)
	if l.now < car.now {
		l.rewind()
	}
	end := l.now
	if green > 0 {
		end = min(end, green+l.limit)
	}
	for car.now < end && !car.finished() {
		for l.next < len(l.presses) && l.presses[l.next].At == car.now {
			car.press(m, l.presses[l.next])
			l.next++
		}
		until := end
		if l.next < len(l.presses) {
			until = min(until, l.presses[l.next].At)
		}
		if !m.redLight && !car.left && car.throttle && green > 0 && car.now >= green {
			car.launch(m)
		}
		switch {
		case car.left:
			car.drive(m, until)
		case car.now < green:
			car.rev(m, min(until, green))
			car.launchRPM = car.rpm
		default:
			car.rev(m, until)
		}
	}
}

// done reports whether the car has finished or been stopped. Its own clock then stands at that moment.
func (l *Lane) done() bool {
	return l.car.finished() || l.lights.Green > 0 && l.car.now >= l.lights.Green+l.limit
}
