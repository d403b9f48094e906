package scoring_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/scoring"
)

var countback = scoring.Config{System: scoring.Table{0}, TieBreak: scoring.Countback}

// ofTwelve is a race of 50 laps, with others in the places that the given cars leave.
func ofTwelve(cars ...scoring.Result) race {
	results := inOrder("1 2 3 4 5 6 7 8 9 10 11 12")
	for i := range results {
		results[i].Laps = 50
	}
	for _, car := range cars {
		results[car.Place-1] = car
	}
	return results
}

func placed(name string, place int) scoring.Result {
	return scoring.Result{Name: name, Place: place, Finished: true, Laps: 50, Time: time.Hour}
}

func leader(t *testing.T, rounds ...scoring.Round) string {
	table, err := scoring.Rank(countback, rounds...)
	require.NoError(t, err)
	for _, line := range table {
		if line.Name == "ann" || line.Name == "bo" {
			return line.Name
		}
	}
	return ""
}

func TestNinthAndEleventhBeatNinthAndARetirement(t *testing.T) {
	for name, c := range map[string]struct {
		ann  scoring.Result
		want string
	}{
		"on the first lap":       {scoring.Result{Retired: true}, "bo"},
		"at half distance":       {scoring.Result{Retired: true, Laps: 25}, "bo"},
		"stuck, and estimated":   {scoring.Result{Laps: 3, Time: 2 * time.Hour}, "bo"},
		"not classified":         {scoring.Result{Finished: true, Laps: 50, NotClassified: true}, "bo"},
		"before the start":       {scoring.Result{DidNotStart: true}, "bo"},
		"unless it went the 90%": {scoring.Result{Retired: true, Laps: 45}, "ann"},
	} {
		c.ann.Name, c.ann.Place = "ann", 10
		assert.Equal(t, c.want, leader(t,
			scoring.Round{Results: ofTwelve(placed("ann", 9), placed("bo", 11))},
			scoring.Round{Results: ofTwelve(placed("bo", 9), c.ann)},
		), name)
	}
}

func TestASprintOrARetirementOnlyPartsThoseWhoAreLevelOnAllElse(t *testing.T) {
	sprint := scoring.Round{Sprint: true, Results: ofTwelve(placed("bo", 1), placed("ann", 12))}
	assert.Equal(t, "ann", leader(t, scoring.Round{Results: ofTwelve(placed("ann", 9), placed("bo", 10))}, sprint))
	assert.Equal(t, "bo", leader(t, sprint))
	assert.Equal(t, "bo", leader(t, scoring.Round{Results: ofTwelve(
		scoring.Result{Name: "ann", Place: 11, DidNotStart: true}, scoring.Result{Name: "bo", Place: 12, NotClassified: true},
	)}))
}

func TestABonusIsDroppedWithItsRoundAndADeductionIsNot(t *testing.T) {
	cfg := scoring.DefaultConfig()
	cfg.BestOf = 1
	second := scoring.Round{Results: inOrder("b a"), Bonus: map[string]int{"a": 1}, Deduction: map[string]int{"a": 3}}
	table, err := scoring.Rank(cfg, scoring.Round{Results: inOrder("a")}, second)
	require.NoError(t, err)
	assert.Equal(t, []any{"a", 7, 6, true}, []any{table[1].Name, table[1].Points, table[1].Races[1].Points, table[1].Races[1].Dropped})

	second.Deduction["a"] = -1
	_, err = scoring.Rank(cfg, second)
	assert.ErrorContains(t, err, "Deduction is -1")
	second.Bonus["c"] = 1
	_, err = scoring.Rank(cfg, second)
	assert.ErrorContains(t, err, "not in Results")
}
