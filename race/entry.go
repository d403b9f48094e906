package race

import (
	"fmt"
	"slices"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/physics"
)

// maxName is in bytes.
const maxName = 256

// Entry is one car of a race. The race takes over its Vehicle and its Driver:
// each must be new, and used for nothing else.
type Entry struct {
	Name    string // unique in the race
	Class   string // empty in a race without classes
	Vehicle physics.Vehicle
	// Driver drives the car unless it is Human. A person's car needs one only for
	// when the person is away, and to be driven round after the flag. A proxy needs none.
	Driver Driver
	// Human starts the car under [Manual] control, and makes the race wait for it.
	// A proxy starts under [Remote] control either way.
	Human bool
}

func validateEntries(entries []Entry, gridSize int) error {
	if err := check.First("race", check.Range("the number of entries", len(entries), 1, min(MaxCars, gridSize))); err != nil {
		return err
	}
	for i, e := range entries {
		repeated := slices.ContainsFunc(entries[:i], func(other Entry) bool { return other.Name == e.Name })
		if err := check.First(fmt.Sprintf("race: entry %d", i),
			check.Range("the length of Name", len(e.Name), 1, maxName),
			check.Range("the length of Class", len(e.Class), 0, maxName),
			check.That(!repeated, fmt.Sprintf("Name %q is taken", e.Name)),
			check.That(e.Human || e.Driver != nil || isProxy(e.Vehicle), "a car that is not Human needs a Driver"),
		); err != nil {
			return err
		}
	}
	return nil
}
