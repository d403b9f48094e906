package scoring_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
)

type rulings = []scoring.Penalty

func seconds(name string, n time.Duration) scoring.Penalty {
	return scoring.Penalty{Name: name, Time: n * time.Second}
}

func inLaps(name string, n time.Duration) scoring.Penalty {
	return scoring.Penalty{Name: name, Time: n * time.Second, CostsLaps: true}
}

func places(name string, n int) scoring.Penalty { return scoring.Penalty{Name: name, Places: n} }

func penalize(t require.TestingT, results race, penalties ...scoring.Penalty) race {
	after, err := scoring.Penalize(results, penalties...)
	require.NoError(t, err)
	return after
}

func TestPenaltiesReorderARace(t *testing.T) {
	f := finisher
	four := inOrder("a b c d")
	deadHeat := race{f("a", 1, 100), f("b", 1, 100), f("c", 3, 105)}
	mixed := race{f("a", 1, 100), lapped(f("b", 2, 101)), unfinished(f("c", 3, 130)), unfinished(f("d", 4, 131))}
	out := func(name string, place int, n time.Duration) scoring.Result { return unfinished(f(name, place, n)) }
	cutShort := race{f("a", 1, 100), out("b", 2, 101), out("c", 3, 120)}
	lapDown := race{f("a", 1, 90), lapped(f("b", 2, 92)), lapped(f("c", 3, 99)), lapped(lapped(f("d", 4, 91)))}
	for name, tc := range map[string]struct {
		race      race
		penalties rulings
		want      string
	}{
		"an equal time keeps the place":    {four, rulings{seconds("a", 2)}, "1b 2a 3c 4d"},
		"penalties add up":                 {four, rulings{seconds("a", 2), seconds("a", 2)}, "1b 2c 3d 4a"},
		"time alone never costs a lap":     {mixed, rulings{seconds("a", 60)}, "1a 2b 3c 4d"},
		"an estimate can be quicker":       {cutShort, rulings{seconds("a", 5)}, "1b 2a 3c"},
		"an equal estimate is not":         {cutShort, rulings{seconds("a", 1)}, "1a 2b 3c"},
		"the lapped fall behind one too":   {mixed, rulings{seconds("a", 60), seconds("b", 60)}, "1c 2d 3a 4b"},
		"an estimate takes a penalty":      {mixed, rulings{seconds("c", 60)}, "1a 2b 3d 4c"},
		"a retired car gains nothing":      {race{f("a", 1, 100), out("b", 2, 0), out("c", 3, 98)}, rulings{seconds("a", 60)}, "1a 2b 3c"},
		"nor hides a quicker car":          {race{f("a", 1, 100), out("b", 2, 0), out("c", 3, 110)}, rulings{seconds("a", 60)}, "1b 2c 3a"},
		"stopping sooner is not quicker":   {race{out("a", 1, 100), out("b", 2, 50)}, rulings{seconds("a", 1)}, "1a 2b"},
		"less than a lap costs none":       {lapDown, rulings{inLaps("a", 29)}, "1a 2b 3c 4d"},
		"a lap and a little":               {lapDown, rulings{inLaps("a", 35)}, "1b 2a 3c 4d"},
		"parts add up to a lap":            {lapDown, rulings{inLaps("a", 25), inLaps("a", 25)}, "1b 2c 3a 4d"},
		"only the parts that cost laps":    {lapDown, rulings{inLaps("a", 25), seconds("a", 25)}, "1a 2b 3c 4d"},
		"more laps than were run":          {lapDown, rulings{inLaps("a", 900)}, "1b 2c 3d 4a"},
		"a lost lap hides no time":         {cutShort, rulings{inLaps("a", 40)}, "1b 2c 3a"},
		"an estimate can lose a lap":       {race{f("a", 1, 90), out("b", 2, 99), lapped(f("c", 3, 92))}, rulings{inLaps("b", 40)}, "1a 2c 3b"},
		"places are lost across laps":      {mixed, rulings{places("a", 2)}, "1b 2c 3a 4d"},
		"nobody falls below last":          {four, rulings{places("b", 99)}, "1a 2c 3d 4b"},
		"neighbours each lose a place":     {four, rulings{places("a", 1), places("b", 1)}, "1c 2a 3b 4d"},
		"time comes before places":         {four, rulings{places("a", 1), seconds("a", 2)}, "1b 2c 3a 4d"},
		"the disqualified stay last":       {four, rulings{{Name: "a", Disqualify: true}, places("c", 9)}, "1b 2d 3c 4a"},
		"a dead heat moves up together":    {race{f("c", 1, 99), f("a", 2, 100), f("b", 2, 100)}, rulings{places("c", 2)}, "1a 1b 3c"},
		"a dead heat is not split":         {race{f("c", 1, 99), f("a", 2, 100), f("b", 2, 100)}, rulings{places("c", 1)}, "1a 1b 3c"},
		"time parts a dead heat":           {deadHeat, rulings{seconds("a", 1)}, "1b 2a 3c"},
		"a shared place is one to lose":    {deadHeat, rulings{places("b", 1)}, "1a 2b 3c"},
		"a dead heat can lose a place too": {deadHeat, rulings{places("a", 1), places("b", 1)}, "1c 2a 2b"},
	} {
		t.Run(name, func(t *testing.T) {
			var got []string
			for _, r := range penalize(t, tc.race, tc.penalties...) {
				got = append(got, fmt.Sprint(r.Place, r.Name))
			}
			require.Equal(t, tc.want, strings.Join(got, " "))
		})
	}
}

func TestAPenaltyIsNotTakenAgainInTheNextRace(t *testing.T) {
	first := penalize(t, inOrder("a b"), seconds("a", 5))
	table := standings(t, scoring.DefaultConfig(), first, inOrder("a b"))
	require.Equal(t, "a", table[1].Name)
	require.Equal(t, 205*time.Second, table[1].Time)
	require.Equal(t, 8+10, table[1].Points)
}

func TestATimePenaltyGivesNoTimeToACarWithout(t *testing.T) {
	require.Zero(t, penalize(t, race{unfinished(finisher("a", 1, 0))}, seconds("a", 5))[0].Time)

	retired := race{finisher("a", 1, 100), unfinished(finisher("b", 2, 98))}
	table := standings(t, scoring.DefaultConfig(), penalize(t, retired, seconds("b", 5)))
	require.Zero(t, table[1].Time)
}

func TestAnEstimateStillCountsWhenEveryFinisherIsPenalizedPastIt(t *testing.T) {
	raced := race{finisher("a", 1, 20), unfinished(finisher("b", 2, 21))}
	table := standings(t, scoring.DefaultConfig(), penalize(t, raced, seconds("a", 30)))
	require.Equal(t, []scoring.Score{{Place: 1, Points: 10, Time: 21 * time.Second}}, table[0].Races)
	require.Equal(t, []scoring.Score{{Place: 2, Points: 8, Time: 50 * time.Second, Status: scoring.Finished}}, table[1].Races)
}

func TestLostLapsShowInTheResultAndWinNoTie(t *testing.T) {
	first := penalize(t, race{finisher("a", 1, 90), unfinished(finisher("b", 2, 99))}, inLaps("a", 65))
	require.Equal(t, scoring.Result{
		Name: "a", Place: 2, ClassPlace: 2, Finished: true, Laps: 1, Time: 95 * time.Second, PenaltyTime: 5 * time.Second, PenaltyLaps: 2,
	}, first[1])
	require.Equal(t, []string{"b", "a"}, scoring.Grid(standings(t, scoring.DefaultConfig(), first, inOrder("a b"))))
}

func TestOnOneLapTimePenaltiesLeaveTheCarsInOrderOfTime(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		raced := inOrder("a b c d e f")
		for i := rapid.IntRange(0, len(raced)).Draw(t, "finishers"); i < len(raced); i++ {
			raced[i] = unfinished(raced[i])
		}
		var penalties rulings
		for _, r := range raced {
			penalties = append(penalties, seconds(r.Name, time.Duration(rapid.IntRange(0, 8).Draw(t, "seconds"))))
		}
		after := penalize(t, raced, penalties...)
		for i := 1; i < len(after); i++ {
			require.LessOrEqual(t, after[i-1].Time, after[i].Time)
		}
	})
}

func TestBadPenaltiesAreNamed(t *testing.T) {
	for want, p := range map[string]scoring.Penalty{
		`"z" is not in this race`: places("z", 1),
		"Places is -1":            places("a", -1),
		"Time is -5s":             seconds("a", -5),
		"Time is 2562047h":        {Name: "a", Time: math.MaxInt64},
	} {
		_, err := scoring.Penalize(inOrder("a b"), p)
		require.ErrorIs(t, err, sim.ErrInvalid, want)
		require.ErrorContains(t, err, want)
	}
}

func TestPenaltiesHarmOnlyThePenalized(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		raced := drawRace(t)
		for i := range raced {
			raced[i].Finished = rapid.Bool().Draw(t, "finished")
		}
		var penalties rulings
		for _, r := range raced {
			if rapid.Bool().Draw(t, "penalized") {
				penalties = append(penalties,
					seconds(r.Name, time.Duration(rapid.IntRange(0, 5).Draw(t, "seconds"))),
					inLaps(r.Name, time.Duration(rapid.IntRange(0, 120).Draw(t, "seconds that cost laps"))),
					places(r.Name, rapid.IntRange(0, 3).Draw(t, "places")),
					scoring.Penalty{Name: r.Name, Disqualify: rapid.Bool().Draw(t, "disqualified")})
			}
		}
		before := slices.Clone(raced)
		after := penalize(t, raced, penalties...)
		require.Equal(t, before, raced)
		require.Len(t, after, len(raced))
		require.Equal(t, after, penalize(t, after), "nothing is taken twice")
		require.Equal(t, after, penalize(t, raced, rapid.Permutation(penalties).Draw(t, "shuffled")...))

		for _, was := range raced {
			now := after[slices.IndexFunc(after, func(r scoring.Result) bool { return r.Name == was.Name })]
			if !slices.ContainsFunc(penalties, func(p scoring.Penalty) bool { return p.Name == was.Name }) {
				require.LessOrEqual(t, now.Place, was.Place)
				require.Equal(t, was.Time, now.Time)
			}
			classPlace := 1
			for _, other := range after {
				if other.Class == now.Class && other.Place < now.Place {
					classPlace++
				}
			}
			require.Equal(t, classPlace, now.ClassPlace)
		}
	})
}
