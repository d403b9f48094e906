package scoring_test

import (
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/scoring"
)

// BenchmarkPenalizePastUntimedCars has half of a large field fall behind the last car, past cars that have no time.
func BenchmarkPenalizePastUntimedCars(b *testing.B) {
	const cars = 2000
	race := make([]scoring.Result, cars)
	var penalties []scoring.Penalty
	for i := range race {
		race[i] = scoring.Result{Name: strconv.Itoa(i), Place: i + 1}
		if i < cars/2 || i == cars-1 {
			race[i].Finished, race[i].Time = true, time.Duration(i+1)*time.Second
		}
		if i < cars/2 {
			penalties = append(penalties, scoring.Penalty{Name: race[i].Name, Time: time.Hour})
		}
	}
	for b.Loop() {
		results, err := scoring.Penalize(race, penalties...)
		require.NoError(b, err)
		require.Equal(b, "0", results[cars/2].Name)
	}
}
