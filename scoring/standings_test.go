package scoring_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
)

type race = []scoring.Result

// finisher ran three laps in the given number of seconds.
func finisher(name string, place int, seconds time.Duration) scoring.Result {
	return scoring.Result{Name: name, Place: place, Finished: true, Laps: 3, Time: seconds * time.Second}
}

func lapped(r scoring.Result) scoring.Result       { r.Laps--; return r }
func unfinished(r scoring.Result) scoring.Result   { r.Laps, r.Finished = 2, false; return r }
func disqualified(r scoring.Result) scoring.Result { r.Disqualified = true; return r }

// inOrder is a race that the named cars finish a second apart.
func inOrder(names string) race {
	var results race
	for i, name := range strings.Fields(names) {
		results = append(results, finisher(name, i+1, time.Duration(100+i)))
	}
	return results
}

func standings(t require.TestingT, cfg scoring.Config, races ...race) []scoring.Standing {
	table, err := scoring.Standings(cfg, races...)
	require.NoError(t, err)
	return table
}

func drawRace(t *rapid.T) race {
	names := rapid.Permutation(strings.Fields("a b c d e f")).Draw(t, "names")
	results := make(race, rapid.IntRange(0, len(names)).Draw(t, "cars"))
	for i := range results {
		r := finisher(names[i], i+1, time.Duration(100+i))
		if i > 0 && rapid.Bool().Draw(t, "dead heat") {
			r.Place, r.Time = results[i-1].Place, results[i-1].Time
		}
		r.Class = rapid.SampledFrom([]string{"GT", "LMP"}).Draw(t, "class")
		results[i] = r
	}
	return results
}

func TestDefaultPointsGoDownToSeventh(t *testing.T) {
	var points []int
	for _, s := range standings(t, scoring.DefaultConfig(), inOrder("a b c d e f g h i")) {
		points = append(points, s.Points)
	}
	require.Equal(t, []int{10, 8, 6, 4, 3, 2, 1, 0, 0}, points)
}

func TestTiesOnPoints(t *testing.T) {
	f := finisher
	quickOrWinning := []race{{f("a", 1, 100), f("b", 2, 101)}, {f("c", 1, 90), f("b", 2, 91), f("a", 3, 200)}}
	for name, tc := range map[string]struct {
		tieBreak scoring.TieBreak
		races    []race
		want     string
	}{
		"lower total time wins":            {scoring.TotalTime, quickOrWinning, "b a c"},
		"countback prefers the win":        {scoring.Countback, quickOrWinning, "a c b"},
		"a missed race saves no time":      {scoring.TotalTime, []race{inOrder("a b"), inOrder("b")}, "b a"},
		"level countback goes to time":     {scoring.Countback, []race{{f("b", 1, 100), f("a", 2, 150)}, inOrder("a b")}, "b a"},
		"a lap not run saves no time":      {scoring.TotalTime, []race{{f("b", 1, 100), lapped(f("a", 2, 101))}, {f("a", 1, 100), f("b", 2, 130)}}, "b a"},
		"retiring saves no time":           {scoring.TotalTime, []race{{f("b", 1, 100), unfinished(f("a", 2, 60))}, inOrder("a b")}, "b a"},
		"an estimate counts as a time":     {scoring.TotalTime, []race{{f("a", 1, 100), unfinished(f("b", 2, 140))}, {f("b", 1, 50), f("a", 2, 99)}}, "b a"},
		"an estimate is not a lap up":      {scoring.TotalTime, []race{{f("c", 1, 100), lapped(f("b", 2, 101)), unfinished(f("a", 3, 140))}}, "c b a"},
		"disqualification saves no time":   {scoring.TotalTime, []race{{f("b", 1, 100), disqualified(f("a", 2, 50))}}, "b a"},
		"a disqualified win is not a win":  {scoring.Countback, []race{{disqualified(f("a", 1, 50)), f("b", 2, 100)}}, "b a"},
		"then the latest race decides":     {scoring.TotalTime, []race{inOrder("a b"), inOrder("b a")}, "b a"},
		"and a full tie goes by the names": {scoring.TotalTime, []race{{f("b", 1, 100), f("a", 1, 100)}}, "a b"},
	} {
		t.Run(name, func(t *testing.T) {
			nobodyScores := scoring.Config{System: scoring.Table{0}, TieBreak: tc.tieBreak}
			require.Equal(t, strings.Fields(tc.want), scoring.Grid(standings(t, nobodyScores, tc.races...)))
		})
	}
}

func TestOnlyTheBestResultsCount(t *testing.T) {
	cfg := scoring.DefaultConfig()
	cfg.BestOf = 2
	table := standings(t, cfg, inOrder("a b"), inOrder("b"), inOrder("b a"), inOrder("a b"))
	require.Equal(t, scoring.Standing{Name: "a", Place: 2, Points: 20, Time: 301 * time.Second, Races: []scoring.Score{
		{Place: 1, Points: 10, Time: 100 * time.Second, Status: scoring.Finished},
		{Status: scoring.DidNotStart, Absent: true, Dropped: true},
		{Place: 2, Points: 8, Time: 101 * time.Second, Status: scoring.Finished, Dropped: true},
		{Place: 1, Points: 10, Time: 100 * time.Second, Status: scoring.Finished},
	}}, table[1])
}

func TestADisqualificationCanBeMadeToCount(t *testing.T) {
	won, thrownOut := inOrder("a"), race{disqualified(finisher("a", 1, 100))}
	for name, tc := range map[string]struct {
		cfg     scoring.Config
		points  int
		dropped []bool
	}{
		"dropped by default":     {scoring.Config{BestOf: 3}, 30, []bool{false, true, false, true, false}},
		"counted":                {scoring.Config{BestOf: 3, CountDisqualified: true}, 10, []bool{false, false, true, false, true}},
		"more than there's room": {scoring.Config{BestOf: 1, CountDisqualified: true}, 0, []bool{true, false, true, false, true}},
		"with nothing to drop":   {scoring.Config{CountDisqualified: true}, 30, make([]bool, 5)},
	} {
		tc.cfg.System = scoring.DefaultTable()
		line := standings(t, tc.cfg, won, thrownOut, won, thrownOut, won)[0]
		require.Equal(t, tc.points, line.Points, name)
		for i, score := range line.Races {
			require.Equal(t, tc.dropped[i], score.Dropped, "%s: race %d", name, i+1)
		}
	}
}

// perCar gives that many points for each car in the field.
type perCar int

func (p perCar) Points(_ scoring.Result, round scoring.Round) int { return int(p) * len(round.Results) }

func TestADisqualifiedCarScoresNothingUnderAnySystem(t *testing.T) {
	table := standings(t, scoring.Config{System: perCar(1)}, race{disqualified(finisher("a", 1, 9)), finisher("b", 2, 10)})
	require.Equal(t, 2, table[0].Points)
	require.Equal(t, []scoring.Score{{Place: 1, Status: scoring.Disqualified}}, table[1].Races)
}

func TestAClassIsScoredAsAFieldOfItsOwn(t *testing.T) {
	results := inOrder("a b c")
	results[1].Class = "GT"
	classes, err := scoring.ClassStandings(scoring.Config{System: perCar(1)}, results, inOrder("a"))
	require.NoError(t, err)
	require.Len(t, classes, 2)
	require.Equal(t, []string{"a", "c"}, scoring.Grid(classes[0].Standings))
	require.Equal(t, []scoring.Score{{Place: 1, Points: 1, Time: 101 * time.Second, Status: scoring.Finished}, {Status: scoring.DidNotStart, Absent: true}}, classes[1].Standings[0].Races)
}

func TestBadInputIsNamed(t *testing.T) {
	good := scoring.DefaultConfig()
	crowd := make([]race, 1000)
	for i := range crowd {
		crowd[i] = inOrder(fmt.Sprintf("a%d b%[1]d c%[1]d d%[1]d e%[1]d", i))
	}
	for want, tc := range map[string]struct {
		cfg   scoring.Config
		races []race
	}{
		"System is nil":                      {},
		"Table is empty":                     {cfg: scoring.Config{System: scoring.Table{}}},
		"Table[1] is 2000000":                {cfg: scoring.Config{System: scoring.Table{1, 2e6}}},
		"TieBreak is 2":                      {cfg: scoring.Config{System: good.System, TieBreak: 2}},
		"BestOf is -1":                       {cfg: scoring.Config{System: good.System, BestOf: -1}},
		"award is 2000000":                   {scoring.Config{System: perCar(2e6)}, []race{inOrder("a")}},
		`race 2: invalid value: "a" has two`: {good, []race{nil, inOrder("a a")}},
		"result 1 has no Name":               {good, []race{{finisher("", 1, 1)}}},
		"Place is 0, want 1 to 1":            {good, []race{{finisher("a", 0, 1)}}},
		"Time is -1s":                        {good, []race{{finisher("a", 1, -1)}}},
		"number of races is 1001":            {good, make([]race, 1001)},
		"number of drivers so far is 4100":   {good, crowd},
	} {
		_, err := scoring.Standings(tc.cfg, tc.races...)
		require.ErrorIs(t, err, sim.ErrInvalid, want)
		require.ErrorContains(t, err, want)
		_, err = scoring.ClassStandings(tc.cfg, tc.races...)
		require.ErrorContains(t, err, want)
	}
}

func TestStandingsAddUpWhateverTheOrderOfResults(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		cfg := scoring.DefaultConfig()
		cfg.BestOf = rapid.IntRange(0, 5).Draw(t, "best of")
		cfg.TieBreak = rapid.SampledFrom([]scoring.TieBreak{scoring.TotalTime, scoring.Countback}).Draw(t, "tie-break")
		races := rapid.SliceOfN(rapid.Custom(drawRace), 0, 4).Draw(t, "races")
		table := standings(t, cfg, races...)

		for i, s := range table {
			require.Equal(t, i+1, s.Place)
			require.LessOrEqual(t, s.Points, table[max(i-1, 0)].Points)
			var points []int
			for _, score := range s.Races {
				points = append(points, score.Points)
			}
			slices.Sort(points)
			if cfg.BestOf > 0 {
				points = points[max(len(points)-cfg.BestOf, 0):]
			}
			sum := 0
			for _, p := range points {
				sum += p
			}
			require.Equal(t, sum, s.Points)
		}

		for i := range races {
			races[i] = rapid.Permutation(races[i]).Draw(t, "shuffled")
		}
		require.Equal(t, table, standings(t, cfg, races...))
	})
}
