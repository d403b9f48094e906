package timing_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/scoring/timing"
)

func TestLeavingAGridBehindTheLineIsNoLap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		config := timing.DefaultConfig()
		config.Laps = rapid.IntRange(1, 5).Draw(t, "laps")
		pole := time.Duration(rapid.IntRange(0, 15_000).Draw(t, "the pole car's ms to the line")) * time.Millisecond
		var cars []string
		var crossings []crossing
		for slot := range 12 {
			cars = append(cars, fmt.Sprint(slot+1))
			for lap := range config.Laps + 1 {
				crossings = append(crossings, crossing{cars[slot], timing.Line, pole + time.Duration(slot)*400*time.Millisecond + time.Duration(lap)*90*sec})
			}
		}
		s := entered(t, config, cars...)
		for _, c := range rapid.Permutation(crossings).Draw(t, "arrival") {
			require.NoError(t, s.Cross(c.car, c.point, c.at))
			s.Over()
		}
		for slot, st := range s.Standings() {
			require.Equal(t, []any{cars[slot], config.Laps, scoring.Finished}, []any{st.Name, st.Laps, st.Status})
			require.GreaterOrEqual(t, st.BestLap, 90*sec)
		}
		require.Empty(t, s.Faults())
	})
}

func TestTheGridIsToldFromALap(t *testing.T) {
	for name, c := range map[string]struct {
		config     timing.Config
		cars, want []string
	}{
		"live, before any car has come round": {
			timing.Config{Laps: 1}, []string{"a 2", "b 4", "c 6"}, []string{"a 0 0 running", "b 0 0 running", "c 0 0 running"}},
		"a car that stalls, and one that is read twice": {
			timing.Config{}, []string{"a 2 92 182", "b 4 8 94", "c 70 160"}, []string{"a 2 182 running", "b 1 94 running", "c 1 160 running"}},
		"a quick car that starts past the line": {
			timing.Config{}, []string{"a 62 122", "b 4 134", "c 5 135"}, []string{"a 2 122 running", "b 1 134 running", "c 1 135 running"}},
		"short laps": {
			timing.Config{}, []string{"a 5 9 13", "b 6 11"}, []string{"a 3 13 running", "b 2 11 running"}},
		"a short race of one lap": {
			timing.Config{Laps: 1}, []string{"a 11", "b 12"}, []string{"a 1 11 finished", "b 1 12 finished"}},
		"a short first lap": {
			timing.Config{}, []string{"a 25 115", "b 26 117"}, []string{"a 2 115 running", "b 2 117 running"}},
		"a red flag on the second lap": {
			timing.Config{}, []string{"a 90 2000", "b 91 2001"}, []string{"a 2 2000 running", "b 2 2001 running"}},
		"no grid": {
			timing.Config{NoGrid: true}, []string{"a 2 3 92", "b 0 94"}, []string{"a 2 92 running", "b 1 94 running"}},
	} {
		assert.Equal(t, c.want, order(timed(t, c.config, c.cars...)), name)
	}
}

func TestACarThatWasNeverSeenDidNotStart(t *testing.T) {
	s := timed(t, timing.Config{Laps: 1}, "parked", "withdrawn", "crashed", "spun 2", "won 1 91")
	require.NoError(t, s.Retire("withdrawn", 0))
	require.NoError(t, s.Retire("crashed", 20*sec))
	require.NoError(t, s.End(200*sec))
	assert.Equal(t, []string{
		"won 1 91 finished", "crashed 0 0 retired", "spun 0 0 retired", "parked 0 0 did not start", "withdrawn 0 0 did not start",
	}, order(s))
	table, err := scoring.Standings(scoring.DefaultConfig(), s.Results())
	require.NoError(t, err)
	assert.Zero(t, table[slices.Index(scoring.Grid(table), "parked")].Points)
}

func TestTakingTheGreenAtARestartIsNoLap(t *testing.T) {
	const green = 900 * sec
	for _, first := range []time.Duration{0, sec, 8 * sec} {
		s := entered(t, timing.DefaultConfig(), "a", "b", "c")
		for place, car := range []string{"a", "b", "c"} {
			require.NoError(t, s.Credit(car, 10, green))
			for lap := range 3 {
				require.NoError(t, s.Cross(car, timing.Line, green+first+time.Duration(5*place+90*lap)*sec))
			}
		}
		for _, st := range s.Standings() {
			assert.Equal(t, []any{12, 90 * sec}, []any{st.Laps, st.BestLap}, first)
		}
	}

	s := timed(t, timing.Config{}, "a 180", "b 92 184")
	require.NoError(t, s.Credit("a", 1, 90*sec))
	assert.Equal(t, []string{"a 2 180 running", "b 2 184 running"}, order(s), "a first lap that was missed is no restart")
}
