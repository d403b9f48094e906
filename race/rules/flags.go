package rules

import (
	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
)

// Flag is what the marshals show a car.
type Flag uint8

// The flags.
const (
	Green  Flag = iota
	Blue        // a car that is about to lap this one is close behind
	Yellow      // a car has stopped on the road ahead, or there is a full-course yellow
	Red         // the race has been stopped
)

// String returns the flag's colour in lower case.
func (f Flag) String() string { return check.Name(f, "green", "blue", "yellow", "red") }

const (
	flagTicks     = sim.TickRate / 4 // between looks
	watched       = 4                // cars each way
	yellowReach   = 250              // m
	stranded      = 4                // m/s, below which a car is a hazard
	pulledAway    = 50               // m from the start, before which a slow car is not
	blueHeldShare = 1.5              // times BlueGap until a blue flag is taken in, so that it does not flicker
)

func (s *stewardsRule) showFlags(t *race.Tower) {
	if t.Tick()%flagTicks != 0 {
		return
	}
	for i, car := range t.Cars() {
		if r, flag := &s.State.Cars[i], s.flagFor(t, car); flag != r.Flag {
			r.Flag = flag
			t.Tell(i, Flagged, flag.String())
		}
	}
}

func (s *stewardsRule) flagFor(t *race.Tower, car race.Car) Flag {
	if s.State.Course != Green {
		return s.State.Course
	}
	for n := 1; n <= watched; n++ {
		ahead, ok := car.Rival(n)
		if ok && ahead.Gap < yellowReach && ahead.Speed < stranded && t.Cars()[ahead.Car].Distance() > pulledAway {
			return Yellow
		}
	}
	gap := s.Settings.BlueGap.Seconds()
	if s.State.Cars[car.Number()].Flag == Blue {
		gap = float64(gap * blueHeldShare)
	}
	for n := -1; n >= -watched; n-- {
		behind, ok := car.Rival(n)
		if ok && -behind.Gap < behind.Speed*gap && t.Cars()[behind.Car].Distance()-behind.Gap > car.Distance()+float64(t.Track().Length()/2) {
			return Blue
		}
	}
	return Green
}
