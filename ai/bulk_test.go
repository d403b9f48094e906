//go:build bulk

package ai_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/track"
)

func TestBulkYearOfDailySets(t *testing.T) { playDays(t, 365) }

func TestBulkStoppedCars(t *testing.T) {
	for seed := range uint64(4) {
		road := must(track.DefaultCircuits().Generate(seed))
		var distances []float64
		for d := 10.0; d < road.Length()-40; d += 7 {
			distances = append(distances, d)
		}
		stoppedCarSweep(t, road, distances)
	}
}

func TestBulkErraticDrivers(t *testing.T) {
	hits := erraticSweep(t, 50)
	t.Logf("hits for each 100 passes: %v", hits)
	for name := range hits {
		assert.LessOrEqual(t, hits[name], 20, name)
	}
}

func TestBulkPaces(t *testing.T) {
	for seed := range uint64(12) {
		car := []physics.CarConfig{physics.RacerCar(), physics.GTCar(), physics.FamilyCar()}[seed%3]
		paceSweep(t, circuitOf(700+400*float64(seed), seed), car, 0.99, 0.95, 0.9, 0.8, 0.7, 0.6)
	}
}

func TestBulkStuntTracks(t *testing.T) { stuntSweep(t, 200, 1) }
