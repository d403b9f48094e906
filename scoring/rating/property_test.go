package rating_test

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/scoring/rating"
)

// rounding is what two sums of the same value may differ by.
const rounding = 1e-6

// A scene is any race, with its players' ratings. Its first result is that of "me", a player who finished.
type scene struct {
	before ratings
	race   []scoring.Result
	ai     map[string]float64
}

const me = "me"

var (
	ways = []scoring.Result{
		{Finished: true}, {Finished: true}, {Finished: true}, {Finished: true}, {},
		{Retired: true}, {Retired: true, Finished: true}, {NotClassified: true}, {DidNotStart: true},
		{Finished: true, Disqualified: true}, {Finished: true, Violations: scoring.Violations{Count: 1, Serious: 1}},
	}
	quits, cheats = ways[5:9], ways[9:]
	usualValues   = rapid.Map(rapid.IntRange(0, 3000), func(n int) float64 { return float64(n) })
	values        = rapid.OneOf(usualValues, usualValues, usualValues, rapid.Float64Range(-1e6, 1e6))
)

func drawScene(t *rapid.T) scene {
	s := scene{before: ratings{}, ai: map[string]float64{}}
	size := rapid.IntRange(2, 12).Draw(t, "drivers")
	if rapid.IntRange(0, 30).Draw(t, "crowd") == 20 {
		size = 128
	}
	for i := range size {
		r := scoring.Result{Name: me, Finished: true}
		if i > 0 {
			r = rapid.SampledFrom(ways).Draw(t, "way")
			r.Name = fmt.Sprint(i)
			r.Class = rapid.SampledFrom([]string{"", "", "", "gt"}).Draw(t, "class")
		}
		r.Place = rapid.IntRange(1, size).Draw(t, "place")
		s.race = append(s.race, r)
		switch kind := rapid.IntRange(0, 4).Draw(t, "kind"); {
		case kind == 4 && i > 0:
			s.ai[r.Name] = values.Draw(t, "value")
		case kind < 3:
			s.before[r.Name] = rating.Rating{Value: values.Draw(t, "value"), Uncertainty: float64(rapid.IntRange(1, 300).Draw(t, "uncertainty")), At: today}
		default:
			s.before[r.Name] = rating.Rating{Value: 1500, Uncertainty: 300, At: today}
		}
	}
	return s
}

func (s scene) rate(t *rapid.T, abandoned bool) ratings {
	return after(t, s.before, rating.Match{At: today, Races: [][]scoring.Result{s.race}, AI: s.ai, Abandoned: abandoned})
}

// with returns the scene with another result for me.
func (s scene) with(way scoring.Result, place int) scene {
	way.Name, way.Place = me, place
	s.race = append([]scoring.Result{way}, s.race[1:]...)
	return s
}

func (s scene) without(leftOut func(scoring.Result) bool) scene {
	s.race = slices.DeleteFunc(slices.Clone(s.race), leftOut)
	return s
}

func noBetter(t *rapid.T, r, than rating.Rating) {
	require.LessOrEqual(t, r.Value, than.Value+rounding)
	require.LessOrEqual(t, r.Value-2*r.Uncertainty, than.Value-2*than.Uncertainty+rounding, "the points")
}

func TestQuittingOrCheatingIsNeverBetterThanFinishingLastAndNeverGains(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawScene(t)
		last := s.with(scoring.Result{Finished: true}, len(s.race)+1).rate(t, false)[me]
		quit := s.with(rapid.SampledFrom(slices.Concat(quits, cheats)).Draw(t, "my way"), s.race[0].Place).rate(t, false)[me]
		noBetter(t, quit, last)
		noBetter(t, s.with(quits[0], s.race[0].Place).rate(t, true)[me], last)
		if quit.Value > -1e6 { // the lowest that there is
			noBetter(t, quit, s.before[me])
		}
	})
}

func TestQuittingDeniesNothingToThoseWhoStay(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawScene(t)
		last, quit := s.with(scoring.Result{Finished: true}, len(s.race)+1).rate(t, false), s.with(quits[0], 1).rate(t, false)
		for _, r := range s.race[1:] {
			if r.Status() <= scoring.Finished && !r.Retired {
				require.InDelta(t, last[r.Name].Value, quit[r.Name].Value, rounding)
			}
		}
	})
}

func TestAWorsePlaceNeverGivesABetterRating(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawScene(t)
		worse := s.with(s.race[0], s.race[0].Place+rapid.IntRange(1, 3).Draw(t, "places lost"))
		noBetter(t, worse.rate(t, false)[me], s.rate(t, false)[me])
	})
}

func TestAWinNeverCosts(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawScene(t)
		for i := range s.race[1:] {
			s.race[i+1].Place++
		}
		noBetter(t, s.before[me], s.with(s.race[0], 1).rate(t, false)[me])
	})
}

func TestACheatChangesNothingForAnybodyElse(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, abandoned := drawScene(t), rapid.Bool().Draw(t, "abandoned")
		got := s.with(rapid.SampledFrom(cheats).Draw(t, "my way"), s.race[0].Place).rate(t, abandoned)
		delete(got, me)
		require.Equal(t, s.without(func(r scoring.Result) bool { return r.Name == me }).rate(t, abandoned), got)
	})
}

func TestAnAbandonedMatchChangesNobodyWhoStayed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawScene(t)
		got := s.rate(t, true)
		for _, r := range s.race {
			if !r.Retired && !r.Disqualified && r.Violations.Serious == 0 {
				require.Equal(t, s.before[r.Name], got[r.Name])
			}
		}
	})
}

func TestTheAILiftsNobodyPastItsCeiling(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawScene(t)
		ceiling := math.Inf(-1)
		for value := range maps.Values(s.ai) {
			ceiling = max(ceiling, value+200)
		}
		got := s.rate(t, false)[me]
		amongPeople := s.without(func(r scoring.Result) bool { return s.before[r.Name] == rating.Rating{} }).rate(t, false)[me]
		require.LessOrEqual(t, got.Value, max(ceiling, amongPeople.Value))
		if s.before[me].Value >= ceiling && amongPeople.Value >= ceiling {
			noBetter(t, got, amongPeople)
		}
	})
}

func TestOtherClassesAndTheOrderOfTheResultsChangeNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawScene(t)
		want := s.rate(t, false)
		require.Equal(t, want[me], s.without(func(r scoring.Result) bool { return r.Class != "" }).rate(t, false)[me])
		s.race = rapid.Permutation(s.race).Draw(t, "order")
		require.Equal(t, want, s.rate(t, false))
	})
}
