package scoring_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/scoring"
)

func TestAResultHasTheGravestOfItsStatuses(t *testing.T) {
	for want, r := range map[string]scoring.Result{
		"running":        {},
		"finished":       {Finished: true},
		"retired":        {Retired: true},
		"not classified": {Retired: true, NotClassified: true},
		"did not start":  {Retired: true, NotClassified: true, DidNotStart: true},
		"disqualified":   {Finished: true, DidNotStart: true, Disqualified: true},
	} {
		assert.Equal(t, want, r.Status().String())
	}
}

func TestOnlyAClassifiedCarScores(t *testing.T) {
	results := race{
		finisher("won", 1, 100),
		{Name: "retired", Place: 2, Laps: 2, Retired: true},
		{Name: "slow", Place: 3, Laps: 1, Finished: true, NotClassified: true},
		{Name: "parked", Place: 4, Time: time.Hour, DidNotStart: true},
	}
	for _, system := range []scoring.System{scoring.Table{4, 4, 4, 4}, perCar(1)} {
		points := map[string]int{}
		for _, line := range standings(t, scoring.Config{System: system}, results) {
			points[line.Name] = line.Points
		}
		assert.Equal(t, map[string]int{"won": 4, "retired": 4, "slow": 0, "parked": 0}, points)
	}
}

func TestNoPenaltyPutsACarBehindOneThatIsNotClassified(t *testing.T) {
	final, err := scoring.Penalize(race{
		finisher("cheat", 1, 99), finisher("late", 2, 100),
		{Name: "parked", Place: 3, Time: 101 * time.Second, DidNotStart: true},
		{Name: "slow", Place: 4, Laps: 1, Time: 102 * time.Second, NotClassified: true},
	}, scoring.Penalty{Name: "late", Time: time.Minute, Places: 3}, scoring.Penalty{Name: "cheat", Disqualify: true})
	require.NoError(t, err)
	var order []string
	for _, r := range final {
		order = append(order, r.Name)
	}
	assert.Equal(t, []string{"late", "slow", "parked", "cheat"}, order)
}
