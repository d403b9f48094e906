package ai

import (
	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
)

// Style says how a [Line] is planned. Start from [Club] or [Pro].
type Style struct {
	// Road is the share of the road's width that the line may use. At 0 it follows the centre line.
	Road float64
	// Grip and Braking are the shares of the car's own limits that the line counts on.
	Grip, Braking float64
	// LeastSkill is the lowest that [Style.Skills] gives.
	LeastSkill float64
	// Kerbs is the share of a kerb's width that the line may use.
	Kerbs float64
	// LeastTime plans the quickest line for the car, and not the one of least curvature. A route ignores it, and Kerbs.
	LeastTime bool
}

// Club follows the centre line, with grip to spare: 1.05 g in the racer.
func Club() Style { return Style{Grip: 0.775, Braking: 0.7, LeastSkill: 0.9} }

// Pro takes the quickest line, over the kerbs and close to the car's limits.
func Pro() Style {
	return Style{Road: 1, Grip: 0.99, Braking: 0.95, LeastSkill: 0.9, Kerbs: 1, LeastTime: true}
}

// Skills returns the skills for a field of cars: spread evenly from 1 down to
// LeastSkill, in an order that the seed decides.
func (s Style) Skills(seed uint64, cars int) []float64 {
	random := sim.NewRand(seed, "circuit drivers", 0)
	skills := make([]float64, min(max(cars, 0), race.MaxCars))
	for i := range skills {
		other := random.IntN(i + 1)
		skills[i] = skills[other]
		skills[other] = max(sim.Lerp(1, s.LeastSkill, float64(i)/float64(max(cars-1, 1))), s.LeastSkill)
	}
	return skills
}

const leastSkill = 0.3

// Validate reports the first setting that is out of range.
func (s Style) Validate() error {
	return check.First("ai: Style",
		check.Range("Road", s.Road, 0, 1),
		check.Range("Grip", s.Grip, 0.1, 1),
		check.Range("Braking", s.Braking, 0.1, 1),
		check.Range("Kerbs", s.Kerbs, 0, 1),
		check.Range("LeastSkill", s.LeastSkill, leastSkill, 1),
	)
}
