package rating_test

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/scoring/rating"
	"github.com/racekit-go/racekit/sim"
)

type ratings = map[string]rating.Rating

var today = time.Date(2026, 12, 25, 12, 0, 0, 0, time.UTC)

// inOrder returns a race that everybody finished.
func inOrder(names ...string) (race []scoring.Result) {
	for i, name := range names {
		race = append(race, scoring.Result{Name: name, Place: i + 1, Finished: true})
	}
	return race
}

func numbered(count int) (names []string) {
	for n := range count {
		names = append(names, fmt.Sprint(n))
	}
	return names
}

func matchOf(races ...[]scoring.Result) rating.Match { return rating.Match{At: today, Races: races} }

func known(value float64) rating.Rating {
	return rating.Rating{Value: value, Uncertainty: 100, Races: 20, At: today}
}

// after returns the ratings of a match's players.
func after(t require.TestingT, before ratings, match rating.Match) ratings {
	changes, err := rating.Rate(rating.Default(), before, match)
	require.NoError(t, err)
	all := ratings{}
	for _, c := range changes {
		all[c.Player] = c.After
	}
	return all
}

func TestDriversInADeadHeatGetTheSameAndFallBetweenTheirNeighbours(t *testing.T) {
	race := inOrder("a", "b", "c", "d")
	apart := after(t, nil, matchOf(race))
	race[2].Place = 2
	tied := after(t, nil, matchOf(race))
	assert.Equal(t, tied["b"], tied["c"])
	assert.Less(t, tied["b"].Value, apart["b"].Value)
	assert.Greater(t, tied["c"].Value, apart["c"].Value)
}

func TestANewcomerMovesFastAndDisturbsOthersLess(t *testing.T) {
	before := ratings{"a": known(1500), "b": known(1500)}
	byNewcomer, byRegular := after(t, before, matchOf(inOrder("new", "b"))), after(t, before, matchOf(inOrder("a", "b")))
	assert.Greater(t, byNewcomer["new"].Value-1500, 3*(byRegular["a"].Value-1500))
	assert.Greater(t, byNewcomer["b"].Value, byRegular["b"].Value)
	assert.Less(t, byNewcomer["new"].Points(), before["a"].Points(), "one win proves little")
}

func TestAnAbsenceAddsUncertaintyUpToANewcomers(t *testing.T) {
	for days, want := range map[int]float64{-5: 100, 0: 100, 300: 200, 800: 300, 100_000: 300} {
		match := matchOf(inOrder("a", "b"))
		match.At = today.AddDate(0, 0, days)
		changes, err := rating.Rate(rating.Default(), ratings{"a": known(2000)}, match)
		require.NoError(t, err)
		assert.Equal(t, rating.Rating{Value: 2000, Uncertainty: want, Races: 20, At: today.AddDate(0, 0, max(days, 0))}, changes[0].Before)
	}
}

func TestALargeFieldIsStillOneRace(t *testing.T) {
	before := ratings{}
	for _, name := range numbered(128) {
		before[name] = known(1500)
	}
	small, large := after(t, before, matchOf(inOrder(numbered(8)...))), after(t, before, matchOf(inOrder(numbered(128)...)))
	assert.Greater(t, large["0"].Value, small["0"].Value)
	assert.Less(t, large["0"].Value-1500, 1.5*(small["0"].Value-1500))
	assert.Less(t, 1500-large["127"].Value, 1.5*(1500-small["7"].Value))
	assert.InDelta(t, small["0"].Uncertainty, large["0"].Uncertainty, 3)
}

func TestARegularsUncertaintySettles(t *testing.T) {
	_, rated := league{players: 16, field: 8, luck: 1}.play(t, 60)
	for _, r := range rated {
		assert.InDelta(t, 105, r.Uncertainty, 20)
	}
}

func TestOneBadRaceCostsABoundedAmount(t *testing.T) {
	for _, value := range []float64{2500, 4000, 1e6} {
		assert.InDelta(t, 48, value-after(t, ratings{"ace": known(value)}, matchOf(inOrder("a", "b", "c", "ace")))["ace"].Value, 5)
	}
}

func TestADriverWithNoRivalKeepsTheSameRating(t *testing.T) {
	race := inOrder("a", "b")
	race[1].Class = "other"
	before := ratings{"a": known(1700), "b": known(1400)}
	assert.Equal(t, before, after(t, before, matchOf(race, inOrder("a"), nil)))
}

func TestAMatchsRacesAreRatedInTurn(t *testing.T) {
	first, second := inOrder("a", "b", "c"), inOrder("c", "a", "b", "late")
	assert.Equal(t, after(t, after(t, nil, matchOf(first)), matchOf(second)), after(t, nil, matchOf(first, second)))
}

func TestTheAIPlacesAPlayerButCannotBeFarmed(t *testing.T) {
	play := func(order ...string) rating.Rating {
		var player ratings
		match := matchOf(inOrder(order...))
		match.AI = map[string]float64{"easy": 1000, "hard": 1600}
		for range 500 {
			player = after(t, player, match)
		}
		require.Len(t, player, 1)
		return player["ann"]
	}
	assert.Equal(t, 1800.0, play("ann", "hard", "easy").Value)
	assert.InDelta(t, 1300, play("hard", "ann", "easy").Value, 150)
	assert.Less(t, play("hard", "easy", "ann").Value, 1000.0)
}

func TestLeavingAGameThatIsThenAbandonedStillCosts(t *testing.T) {
	match := matchOf(inOrder("left", "stayed", "on the grid"))
	match.Abandoned = true
	match.Races[0][0].Retired = true
	match.Races[0][2].DidNotStart = true
	before := ratings{"left": known(1500), "stayed": known(1500), "on the grid": known(1500)}
	got := after(t, before, match)
	assert.Equal(t, after(t, before, matchOf(inOrder("stayed", "on the grid", "left")))["left"], got["left"])
	assert.Equal(t, before["on the grid"], got["on the grid"])
}

// broken is a System whose After is a function.
type broken func() rating.Rating

func (broken) Current(r rating.Rating, _ time.Time) rating.Rating { return r }
func (b broken) After(rating.Rating, []rating.Rating, []rating.Rating, []rating.Rating) rating.Rating {
	return b()
}

func TestMistakesAreNamed(t *testing.T) {
	duel := inOrder("a", "b")
	var crowd [][]scoring.Result
	for names := range slices.Chunk(numbered(1001), 100) {
		crowd = append(crowd, inOrder(names...))
	}
	for cause, match := range map[string]rating.Match{
		"race 2: invalid value: the number of drivers is 129": matchOf(duel, inOrder(numbered(129)...)),
		"the number of Races is 101":                          matchOf(slices.Repeat([][]scoring.Result{duel}, 101)...),
		"the number of players is 1001":                       matchOf(crowd...),
		"two results":                                         matchOf(inOrder("a", "a")),
		"length of Name is 0":                                 matchOf(inOrder("a", "")),
		"Place must count from 1":                             matchOf([]scoring.Result{{Name: "a"}}),
		"the year of At":                                      {At: today.AddDate(9000, 0, 0)},
		"the AI's Value is NaN":                               {Races: [][]scoring.Result{duel}, AI: map[string]float64{"b": math.NaN()}},
		"Uncertainty is -1":                                   matchOf(inOrder("a", "bad")),
	} {
		_, err := rating.Rate(rating.Default(), ratings{"bad": {Uncertainty: -1}}, match)
		assert.ErrorIs(t, err, sim.ErrInvalid)
		assert.ErrorContains(t, err, cause)
	}
	for cause, system := range map[string]rating.System{
		"System is nil": nil,
		"Value is NaN":  broken(func() rating.Rating { return rating.Rating{Value: math.NaN()} }),
		"panic: oops":   broken(func() rating.Rating { panic("oops") }),
	} {
		_, err := rating.Rate(system, nil, matchOf(duel))
		assert.ErrorContains(t, err, cause)
	}
}

// bell returns a number that is near enough normal, with a deviation of 1.
func bell(random *sim.Rand) float64 {
	sum := -6.0
	for range 12 {
		sum += random.Float64()
	}
	return sum
}

// A league has players of known skill, with a deviation of 1, who meet at random once a day.
type league struct {
	players, field int
	luck           float64 // the deviation of a performance
	quits          float64 // the chance
}

func (l league) play(t *testing.T, rounds int) (skills []float64, rated []rating.Rating) {
	random, names, all := sim.NewRand(1, "league", l.field), numbered(l.players), ratings{}
	order := make([]int, l.players)
	for i := range order {
		skills = append(skills, bell(&random))
		order[i] = i
	}
	performances := make([]float64, l.players)
	for round := range rounds {
		for i := range order {
			j := random.IntN(i + 1)
			order[i], order[j] = order[j], order[i]
			performances[i] = skills[i] + float64(l.luck*bell(&random))
		}
		for field := range slices.Chunk(order, l.field) {
			slices.SortFunc(field, func(a, b int) int { return cmp.Compare(performances[b], performances[a]) })
			race := make([]scoring.Result, len(field))
			for i, player := range field {
				race[i] = scoring.Result{Name: names[player], Place: i + 1, Retired: random.Chance(l.quits)}
			}
			for name, r := range after(t, all, rating.Match{At: today.AddDate(0, 0, round), Races: [][]scoring.Result{race}}) {
				all[name] = r
			}
		}
	}
	for _, name := range names {
		rated = append(rated, all[name])
	}
	return skills, rated
}

// rankCorrelation is Spearman's, for values without ties.
func rankCorrelation(a, b []float64) float64 {
	sortedA, sortedB := slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b))
	var sum float64
	for i := range a {
		rankA, _ := slices.BinarySearch(sortedA, a[i])
		rankB, _ := slices.BinarySearch(sortedB, b[i])
		sum += float64(rankA-rankB) * float64(rankA-rankB)
	}
	n := float64(len(a))
	return 1 - 6*sum/(n*(n*n-1))
}

func TestFifteenRacesFindKnownSkill(t *testing.T) {
	for _, l := range []league{
		{players: 10_000, field: 8, luck: 1},
		{players: 2000, field: 8, luck: 1, quits: 0.1},
		{players: 2000, field: 2, luck: 0.5},
		{players: 128, field: 128, luck: 1},
	} {
		skills, rated := l.play(t, 15)
		var values []float64
		for _, r := range rated {
			values = append(values, r.Value)
		}
		correlation := rankCorrelation(skills, values)
		t.Logf("%+v: rank correlation %.3f", l, correlation)
		assert.GreaterOrEqual(t, correlation, 0.9, "%+v", l)
	}
}

func TestPinnedRatings(t *testing.T) {
	var hash sim.Hash
	for _, field := range []int{2, 8, 128} {
		_, rated := league{players: 128, field: field, luck: 1, quits: 0.1}.play(t, 3)
		for _, r := range rated {
			hash = hash.Uint(math.Float64bits(r.Value)).Uint(math.Float64bits(r.Uncertainty)).Int(r.Points())
		}
	}
	match := matchOf(inOrder("a", "b", "c", "bot"))
	match.Races[0][1].Place = 1
	match.AI = map[string]float64{"bot": 1400}
	hash = hash.Uint(math.Float64bits(after(t, ratings{"a": known(1234)}, match)["a"].Value))
	assert.Equal(t, "e40f3aab2e9c6c26", fmt.Sprintf("%016x", uint64(hash)))
}

func BenchmarkRate(b *testing.B) {
	for _, field := range []int{8, 128} {
		b.Run(fmt.Sprint(field, " drivers"), func(b *testing.B) {
			match := matchOf(inOrder(numbered(field)...))
			for b.Loop() {
				after(b, nil, match)
			}
		})
	}
}
