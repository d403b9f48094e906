package ai_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/race/rules"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

func shortCircuit(t *testing.T, seed uint64) *track.Track {
	road, err := track.DefaultCircuits().Generate(seed)
	require.NoError(t, err)
	return road
}

func ringOf(t *testing.T, length float64) *track.Track {
	layout := track.Layout{Verge: 10, Outside: track.Grass}
	for i := range 60 {
		pos := sim.Direction(float64(i) * math.Pi / 30).Scale(length / (2 * math.Pi))
		layout.Waypoints = append(layout.Waypoints, track.Waypoint{Pos: pos, Left: 6, Right: 6})
	}
	road, err := track.New(layout)
	require.NoError(t, err)
	return road
}

func newPits() rules.Pits { return rules.NewPits(rules.DefaultPitConfig()) }

func newStewards(stops int) rules.Stewards {
	config := rules.DefaultStewardConfig()
	config.Stops = stops
	return rules.NewStewards(config)
}

func fuelOf(kg float64) rules.Fuel {
	config := rules.DefaultFuelConfig()
	config.Start = kg
	return rules.NewFuel(config)
}

func order(t *testing.T, r *race.Race, command string) {
	require.NoError(t, r.Command("stewards", race.NoCar, command))
}

// driveLaps steps a race until its first car has completed so many more laps.
func driveLaps(r *race.Race, laps int) {
	for laps > 0 && r.Phase() != race.Over {
		for _, e := range r.Step(nil) {
			if e.Kind == race.LapDone && e.Car == 0 {
				laps--
			}
		}
	}
}

func TestALapUnderAYellowCostsFarLessFuelAndRubber(t *testing.T) {
	fuel, tyres := fuelOf(20), rules.NewTyres(rules.DefaultTyreConfig())
	r := crewed(t, shortCircuit(t, 3), 1, overLaps(9), fuel, tyres, newStewards(0))
	lapUnder := func(flag string) (burnt, worn float64) {
		order(t, r, flag)
		driveLaps(r, 1)
		left := fuel.Left(0)
		_, wear := tyres.Set(0)
		driveLaps(r, 1)
		_, now := tyres.Set(0)
		return left - fuel.Left(0), now - wear
	}
	burnt, worn := lapUnder("green")
	burntSlowly, wornSlowly := lapUnder("yellow")
	t.Logf("a lap takes %.3f kg and %.4f of a set, and under a yellow %.3f and %.4f", burnt, worn, burntSlowly, wornSlowly)
	assert.Less(t, burntSlowly, 0.7*burnt)
	assert.Less(t, wornSlowly, 0.7*worn)
}

// A stop is needless if the car starts with more fuel than it burns in a race without stops, and some to spare.
func TestInATimedRaceCrewsStopOnlyForFuelThatTheyNeed(t *testing.T) {
	const spare = 0.15 // kg, which is under half a lap's
	stopped, ranThrough := 0, 0
	for seed := range uint64(3) {
		ample := fuelOf(2.5)
		needs := burnOut(crewed(t, shortCircuit(t, seed), 3, overTime(2*time.Minute), ample), ample)
		for _, start := range []float64{1.1, 1.3, 1.5, 1.7} {
			fuel, pits := fuelOf(start), newPits()
			pitTally(crewed(t, shortCircuit(t, seed), 3, overTime(2*time.Minute), pits, fuel))
			for car, need := range needs {
				name := fmt.Sprintf("seed %d: car %d needs %.2f kg, and starts with %.2f", seed, car, need, start)
				assert.Positive(t, fuel.Left(car), name)
				if pits.Visit(car).Stops == 0 {
					ranThrough++
					continue
				}
				stopped++
				assert.Equal(t, 1, pits.Visit(car).Stops, name)
				assert.Less(t, start, need+spare, name)
			}
		}
	}
	assert.Greater(t, min(stopped, ranThrough), 5, "both must happen")
}

// burnOut runs a race out, and returns the kg that each car burnt.
func burnOut(r *race.Race, fuel rules.Fuel) []float64 {
	burnt := make([]float64, len(r.Specs()))
	left := make([]float64, len(burnt))
	var events []race.Event
	for r.Phase() != race.Over {
		events = r.Step(events[:0])
		for car := range burnt {
			burnt[car] += max(left[car]-fuel.Left(car), 0)
			left[car] = fuel.Left(car)
		}
	}
	return burnt
}

func TestCrewsDoNotCountOnAYellowToLast(t *testing.T) {
	r := crewed(t, shortCircuit(t, 3), 1, overLaps(16), newPits(), fuelOf(1.5), newStewards(0))
	driveLaps(r, 1)
	order(t, r, "yellow")
	driveLaps(r, 7)
	require.Equal(t, 1, r.Rules()[0].(rules.Pits).Visit(0).Stops, "the car has been fuelled under the yellow")
	order(t, r, "green")
	seen := pitTally(r)
	assert.Equal(t, []int{1, 0, 0}, []int{seen["finished"], seen[rules.PitStop], seen[rules.OutOfFuel]}, "%v", seen)
}

func TestFuelComesBeforeAPenaltyThatCanWait(t *testing.T) {
	r := crewed(t, shortCircuit(t, 3), 1, overLaps(6), newPits(), fuelOf(0.55), newStewards(0))
	order(t, r, "penalize 0 drive-through")
	seen := pitTally(r)
	assert.Equal(t, []int{1, 0, 1}, []int{seen["finished"], seen[rules.OutOfFuel], seen[rules.Served]}, "%v", seen)
}

func TestTyresAreChangedOnlyIfThatSavesTime(t *testing.T) {
	config := rules.DefaultTyreConfig()
	config.Compounds[0].Life = 4000
	raceTime := func(laps int, all ...race.Rule) time.Duration {
		r := crewed(t, shortCircuit(t, 3), 1, overLaps(laps), append(all, rules.NewTyres(config))...)
		pitTally(r)
		return r.Results()[0].Time
	}
	for _, laps := range []int{8, 9, 10, 12} {
		assert.LessOrEqual(t, raceTime(laps, newPits()), raceTime(laps)+2*time.Second, "%d laps", laps)
	}
	assert.Less(t, raceTime(20, newPits()), raceTime(20))
}

func TestCrewsStopOnTheShortestLaps(t *testing.T) {
	for _, length := range []float64{221, 240, 259, 262, 300, 400} {
		r := crewed(t, ringOf(t, length), 3, overLaps(10), newPits(), newStewards(1))
		order(t, r, "penalize 1 drive-through")
		seen := pitTally(r)
		assert.Equal(t, []int{3, 3, 1, 1, 0}, []int{seen["finished"], seen[rules.PitStop], seen[rules.Penalized], seen[rules.Served], seen["respawned"]}, "%v m: %v", length, seen)
	}
}

func TestDriversWaitOutARedFlag(t *testing.T) {
	r := crewed(t, shortCircuit(t, 3), 2, overLaps(3), newStewards(0))
	driveLaps(r, 1)
	order(t, r, "red")
	var v race.View
	for range 10 * sim.TickRate {
		r.Step(nil)
		r.View(&v)
		require.NotEqual(t, int8(-physics.Full/2), min(v.Cars[0].Input.Throttle, v.Cars[1].Input.Throttle), "a driver is in reverse")
	}
	order(t, r, "green")
	assert.Equal(t, 2, pitTally(r)["finished"])
}
