package resume

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/scoring/timing"
)

// Limits on a field.
const (
	maxCars = 1000
	maxLaps = 100_000
	maxName = 256 // bytes
)

// Car is where one car is as the overall leader reaches the line, before that lap is
// counted. The leader's Fraction is therefore 1.
type Car = timing.Position

// Slot is one place on a restart grid.
type Slot struct {
	Name, Class string
	Laps        int // to give back, before the formation lap adds one
	Retired     bool
}

// Builder turns a field into a restart grid, pole first, with every car in it once.
type Builder interface {
	Grid(field []Car) ([]Slot, error)
}

// ByClass is the [Builder] that keeps each class together, and every car as many
// whole laps behind its class leader as it was. The order of the field makes no difference.
//
// Classes go in the order of their leaders. Within one, the grid runs backwards round
// the track from its leader. Cars level on the road go by more laps, and then by name.
// A retired car leads no class that has another running: it goes to the back of its
// class, and keeps the laps that it drove. A field may have 1,000 cars, with 100,000 laps each.
type ByClass struct{}

// Grid implements [Builder].
func (ByClass) Grid(field []Car) ([]Slot, error) {
	if err := validateField(field); err != nil {
		return nil, err
	}
	cars := slices.Clone(field)
	for i := range cars {
		if cars[i].Laps < 0 {
			cars[i].Laps, cars[i].Fraction = 0, 0
		}
	}
	slices.SortFunc(cars, byRacePosition)
	var classes [][]Car
	index := map[string]int{}
	for _, car := range cars {
		if _, seen := index[car.Class]; !seen {
			index[car.Class] = len(classes)
			classes = append(classes, nil)
		}
		classes[index[car.Class]] = append(classes[index[car.Class]], car)
	}

	grid := make([]Slot, 0, len(cars))
	for _, class := range classes {
		grid = lineUp(grid, class)
	}
	return grid, nil
}

func byRacePosition(a, b Car) int {
	return cmp.Or(cmp.Compare(oneIf(a.Retired), oneIf(b.Retired)), cmp.Compare(b.Laps, a.Laps), cmp.Compare(b.Fraction, a.Fraction), cmp.Compare(a.Name, b.Name))
}

// lineUp appends a class, which is in race position. Fractions are compared, and distances
// never subtracted, because that would misround a gap of exactly one lap.
func lineUp(grid []Slot, class []Car) []Slot {
	leader, running := class[0], class
	if i := slices.IndexFunc(class, func(c Car) bool { return c.Retired }); i >= 0 {
		running = class[:i]
	}
	// A car further round the lap than its leader is moved round to the back, which completes that lap.
	gains := func(c Car) int { return oneIf(!c.Retired && c.Fraction > leader.Fraction) }
	slices.SortStableFunc(running, func(a, b Car) int {
		return cmp.Or(cmp.Compare(gains(a), gains(b)), cmp.Compare(b.Fraction, a.Fraction))
	})
	for _, car := range class {
		grid = append(grid, Slot{car.Name, car.Class, car.Laps + gains(car), car.Retired})
	}
	return grid
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func validateField(field []Car) error {
	if err := check.First("resume", check.Range("the number of cars", len(field), 1, maxCars)); err != nil {
		return err
	}
	seen := make(map[string]bool, len(field))
	for i, car := range field {
		if err := validateCar(car, seen); err != nil {
			return fmt.Errorf("resume: car %d: %w", i+1, err)
		}
	}
	return nil
}

// validate also adds the car's name to those seen.
func validateCar(c Car, seen map[string]bool) error {
	if seen[c.Name] {
		return check.Invalid("the name %.40q is there twice", c.Name)
	}
	seen[c.Name] = true
	return cmp.Or(
		check.Range("the length of the name", len(c.Name), 1, maxName),
		check.Range("the length of the class", len(c.Class), 0, maxName),
		check.Range("laps", c.Laps, -1, maxLaps),
		check.Range("fraction", c.Fraction, 0, 1),
	)
}
