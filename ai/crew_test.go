package ai_test

import (
	"cmp"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/ai"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/race/rules"
	"github.com/racekit-go/racekit/track"
)

func overLaps(laps int) race.Config {
	config := race.DefaultConfig()
	config.Laps = laps
	config.FinishWindow, config.TimeLimit = 0, time.Hour
	return config
}

func overTime(d time.Duration) race.Config {
	config := overLaps(0)
	config.Duration = d
	return config
}

func crewed(t *testing.T, road *track.Track, cars int, config race.Config, all ...race.Rule) *race.Race {
	road, err := road.WithPit()
	require.NoError(t, err)
	var line *ai.Line
	parts := race.Parts{Track: road, Rules: all, NewDriver: func(car int, spec physics.Spec) (race.Driver, error) {
		if line == nil {
			line, err = ai.NewLine(road, spec, ai.Pro())
			require.NoError(t, err)
		}
		driver, err := ai.NewCircuit(line, 0.97-0.01*float64(car))
		require.NoError(t, err)
		return ai.NewCrew(driver)
	}}
	for i := range cars {
		car, err := physics.NewCar(physics.RacerCar())
		require.NoError(t, err)
		parts.Entries = append(parts.Entries, race.Entry{Name: fmt.Sprint(i), Vehicle: car})
	}
	r, err := parts.New(config)
	require.NoError(t, err)
	return r
}

// pitTally runs a race out, and counts its events by name or kind.
func pitTally(r *race.Race) map[string]int {
	counts := map[string]int{}
	var events []race.Event
	for r.Phase() != race.Over {
		events = r.Step(events[:0])
		for _, e := range events {
			counts[cmp.Or(e.Name, e.Kind.String())]++
		}
	}
	return counts
}

func TestCrewsMakeTheirStopsCleanlyOnAnyCircuit(t *testing.T) {
	long := track.DefaultCircuits()
	long.MinLength, long.MaxLength = 1500, 2500
	for seed := range uint64(10) {
		generator := []track.Circuits{track.DefaultCircuits(), long}[seed%5/4]
		road, err := generator.Generate(seed)
		require.NoError(t, err)
		stewards := rules.DefaultStewardConfig()
		stewards.Stops = 1
		r := crewed(t, road, 3, overLaps(4), rules.NewPits(rules.DefaultPitConfig()), rules.NewStewards(stewards))
		require.NoError(t, r.Command("stewards", race.NoCar, "penalize 1 drive-through"))
		require.NoError(t, r.Command("stewards", race.NoCar, "penalize 2 stop-go"))
		seen := pitTally(r)
		assert.Equal(t, []int{3, 2, 2, 0, 0}, []int{seen["finished"], seen[rules.Penalized], seen[rules.Served], seen["respawned"], seen[rules.Speeding]}, "seed %d: %v", seed, seen)
		assert.Equal(t, 3, seen[rules.PitStop], "seed %d", seed)
		assert.Zero(t, seen["cut"], "seed %d", seed)
	}
}

func TestCrewsStopForFuelAndTyresInTime(t *testing.T) {
	road, err := track.DefaultCircuits().Generate(3)
	require.NoError(t, err)
	fuel := rules.FuelConfig{Tank: 20, Start: 20, Thirst: 4, Flow: 4}
	tyres := rules.TyreConfig{Change: time.Second, Compounds: []rules.Compound{{Name: "soft", Grip: 1, Worn: 0.85, Life: 2500}}}
	for _, service := range []race.Rule{rules.NewFuel(fuel), rules.NewTyres(tyres)} {
		seen := pitTally(crewed(t, road, 3, overLaps(12), rules.NewPits(rules.DefaultPitConfig()), service))
		assert.Equal(t, []int{3, 0, 0}, []int{seen["finished"], seen[rules.OutOfFuel], seen["respawned"]}, "%v", seen)
		assert.InDelta(t, 7.5, seen[rules.PitStop], 4.5, "%v", seen)
	}
}
