package timing_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/scoring/timing"
	"github.com/racekit-go/racekit/sim"
)

const sec = time.Second

// timed makes a session from a line for each car: its name, whose first letter is its class, and then
// its crossings in seconds. One is of the line unless it starts with in:, out: or a split's number.
func timed(t *testing.T, config timing.Config, cars ...string) *timing.Session {
	t.Helper()
	config.MinLap = 3 * sec
	s, err := timing.New(config)
	require.NoError(t, err)
	points := map[string]timing.Point{"in": timing.PitIn, "out": timing.PitOut, "1": 1, "2": 2}
	for _, car := range cars {
		words := strings.Fields(car)
		require.NoError(t, s.Add(words[0], words[0][:1]))
		for _, word := range words[1:] {
			point, at, found := strings.Cut(word, ":")
			if !found {
				point, at = "", word
			}
			seconds, err := strconv.Atoi(at)
			require.NoError(t, err)
			require.NoError(t, s.Cross(words[0], points[point], time.Duration(seconds)*sec))
		}
	}
	return s
}

// order gives each car as its name, laps, time and status.
func order(s *timing.Session) (lines []string) {
	for _, st := range s.Standings() {
		lines = append(lines, fmt.Sprint(st.Name, " ", st.Laps, " ", st.Time.Seconds(), " ", st.Status))
	}
	return lines
}

func TestTheFlagAndTheOrder(t *testing.T) {
	for name, c := range map[string]struct {
		config     timing.Config
		cars, want []string
	}{
		"a lapped car that crosses first does not bring out the flag": {
			timing.Config{Duration: 100 * sec}, []string{"a 40 80 120 160", "b 51 102 153 204"}, []string{"a 3 120 finished", "b 3 153 finished"}},
		"nor does the second car on the leader's old lap": {
			timing.Config{Duration: 100 * sec}, []string{"a 50 99 150", "b 51 101 149 200"}, []string{"b 3 149 finished", "a 3 150 finished"}},
		"a crossing on the stroke of time takes the flag": {
			timing.Config{Duration: 100 * sec}, []string{"a 50 100 150", "b 100 190"}, []string{"a 2 100 finished", "b 1 100 finished"}},
		"a leader that stops on the last lap loses to those who finish it": {
			timing.Config{Duration: 100 * sec}, []string{"a 45 90", "b 52 104 156 210", "c 80 160"}, []string{"b 3 156 finished", "a 2 90 running", "c 2 160 finished"}},
		"time and a lap": {
			timing.Config{Duration: 100 * sec, ExtraLaps: 1}, []string{"a 60 120 180 240"}, []string{"a 3 180 finished"}},
		"the laps end it before the time": {
			timing.Config{Duration: 500 * sec, Laps: 2}, []string{"a 60 120 180", "b 121 240"}, []string{"a 2 120 finished", "b 1 121 finished"}},
		"a dead heat keeps the order of the lap before": {
			timing.Config{Laps: 2}, []string{"a 61 120", "b 60 120", "d", "c"}, []string{"b 2 120 finished", "a 2 120 finished", "d 0 0 running", "c 0 0 running"}},
		"leaving the grid and being read twice are no laps": {
			timing.Config{}, []string{"a 2 60 61 60 120"}, []string{"a 2 120 running"}},
		"qualifying lets a lap be finished, and ties go to the earlier": {
			timing.Config{Order: timing.ByBestLap, Duration: 200 * sec}, []string{"n 30", "a 130 190", "b 20 80", "c 140 199 257 300"},
			[]string{"c 3 257 finished", "b 2 80 running", "a 2 190 running", "n 1 30 running"}},
		"qualifying may limit the laps": {
			timing.Config{Order: timing.ByBestLap, Laps: 2}, []string{"a 10 70 100", "b 50 105"}, []string{"b 2 105 finished", "a 2 70 finished"}},
	} {
		assert.Equal(t, c.want, order(timed(t, c.config, c.cars...)), name)
	}
}

func TestTheFlagDoesNotWaitForARetiredLeader(t *testing.T) {
	for _, mustFinish := range []bool{false, true} {
		s := timed(t, timing.Config{Duration: 100 * sec, MustFinish: mustFinish}, "a 20 40 60 80 300", "b 55 110 165 220")
		require.NoError(t, s.Retire("a", 120*sec))
		want := []string{"a 4 80 retired", "b 3 165 finished"}
		if mustFinish {
			want[0], want[1] = want[1], want[0]
		}
		assert.Equal(t, want, order(s))
		assert.True(t, s.Over())
	}
}

func TestARaceIsCutShort(t *testing.T) {
	s := timed(t, timing.Config{Laps: 9}, "a 50 100 150 200", "b 60 120 180", "c 70")
	require.NoError(t, s.End(170*sec))
	assert.Equal(t, []string{"a 3 150 finished", "b 2 120 finished", "c 1 70 retired"}, order(s))
	require.NoError(t, s.ShowFlag(55*sec))
	assert.Equal(t, []string{"a 2 100 finished", "b 1 60 finished", "c 1 70 finished"}, order(s))
}

func TestGapsAndClassPlaces(t *testing.T) {
	s := timed(t, timing.Config{}, "a1 50 100 150", "b1 52 104", "a2 53 107", "b2 101")
	var gaps [][3]timing.Gap
	var places []int
	for _, st := range s.Standings() {
		gaps, places = append(gaps, [3]timing.Gap{st.Gap, st.Interval, st.ClassGap}), append(places, st.ClassPlace)
	}
	assert.Equal(t, []int{1, 1, 2, 2}, places)
	assert.Equal(t, [][3]timing.Gap{
		{}, {{0, 4 * sec}, {0, 4 * sec}, {}}, {{0, 7 * sec}, {0, 3 * sec}, {0, 7 * sec}}, {{1, 51 * sec}, {0, 48 * sec}, {0, 49 * sec}},
	}, gaps)
}

func TestPenaltiesChangePlacesAndNotTheFlag(t *testing.T) {
	s := timed(t, timing.Config{Laps: 2}, "a 50 100", "b 52 104", "c 53 107", "d 54 108", "e 101 150")
	require.NoError(t, s.SetPenalty("a", timing.Penalty{Disqualify: true}))
	require.NoError(t, s.SetPenalty("b", timing.Penalty{Laps: 1}))
	require.NoError(t, s.SetPenalty("c", timing.Penalty{Time: 5 * sec}))
	assert.Equal(t, []string{"d 2 108 finished", "c 2 112 finished", "e 1 101 finished", "b 1 104 finished", "a 2 100 disqualified"}, order(s))
	table, err := scoring.Standings(scoring.DefaultConfig(), s.Results())
	require.NoError(t, err)
	assert.Equal(t, []string{"d", "c", "e", "b", "a"}, scoring.Grid(table))
	require.NoError(t, s.SetPenalty("a", timing.Penalty{}))
	assert.Equal(t, "a 2 100 finished", order(s)[0])
}

func TestAVoidLapGivesNoBest(t *testing.T) {
	s := timed(t, timing.Config{Sectors: 2}, "a 1:30 60 1:85 110 1:138 171")
	require.NoError(t, s.Void("a", 110*sec))
	st := s.Standings()[0]
	assert.Equal(t, []time.Duration{60 * sec, 28 * sec, 30 * sec}, append([]time.Duration{st.BestLap}, st.BestSectors...))
	require.NoError(t, s.Reinstate("a", 70*sec))
	assert.Equal(t, 50*sec, s.Standings()[0].BestLap)
}

func TestStopsAreCountedThoughAnEndIsMissed(t *testing.T) {
	s := timed(t, timing.Config{}, "a out:5 in:55 60 out:80 out:81 130 out:150 200 in:250 260 320 in:370")
	assert.Equal(t, []timing.Stop{{1, 55 * sec, 80 * sec}, {3, 0, 150 * sec}, {4, 250 * sec, 0}}, s.Stops("a"))
	assert.Equal(t, 3, s.Standings()[0].Stops)
	assert.True(t, s.Standings()[0].InPit)
	assert.Equal(t, []timing.Fault{
		{"a", timing.Repeated, timing.PitOut, 2, 81 * sec}, {"a", timing.Missed, timing.PitIn, 3, 150 * sec}, {"a", timing.Missed, timing.PitOut, 5, 320 * sec},
	}, s.Faults())
}

func TestTheSplitsProveAMissedLine(t *testing.T) {
	s := timed(t, timing.Config{Sectors: 3}, "a 1:10 2:30 60 1:70 2:90 1:130 2:150 2:160 180 2:210 240")
	assert.Equal(t, []timing.Fault{
		{"a", timing.Missed, timing.Line, 2, 120 * sec}, {"a", timing.Repeated, 2, 3, 160 * sec}, {"a", timing.Missed, 1, 4, 210 * sec},
	}, s.Faults())
	assert.Equal(t, []timing.Lap{
		{Number: 2, End: 120 * sec, Sectors: []time.Duration{10 * sec, 20 * sec, 0}, Estimated: true},
		{Number: 3, End: 180 * sec, Sectors: []time.Duration{0, 20 * sec, 30 * sec}},
		{Number: 4, End: 240 * sec, Time: 60 * sec, Sectors: []time.Duration{0, 0, 30 * sec}},
	}, s.Laps("a")[1:])
}

func TestADoubleLapIsSuspectedUnlessTheFieldSlowed(t *testing.T) {
	const double = "a 60 120 241 301"
	assert.Empty(t, timed(t, timing.Config{}, double, "b 61 122 243 304").Faults())
	s := timed(t, timing.Config{}, double, "b 61 122 183 244 305")
	require.Equal(t, []timing.Fault{{"a", timing.Suspected, timing.Line, 3, 180500 * time.Millisecond}}, s.Faults())
	require.NoError(t, s.Credit("a", 1, s.Faults()[0].At))
	assert.Equal(t, "a 5 301 running", order(s)[0])
	assert.Empty(t, s.Faults())
}

func TestTheFieldAsTheLeaderCrosses(t *testing.T) {
	s := timed(t, timing.Config{Sectors: 2}, "a 50 100", "b 60 140", "c 1:40 80", "d 1:20 40 1:90", "e 1:25", "f 55 100")
	require.NoError(t, s.Retire("e", 25*sec))
	field, at, err := s.Field(2)
	require.NoError(t, err)
	assert.Equal(t, 100*sec, at)
	assert.Equal(t, []timing.Position{
		{"a", "a", 1, 1, false}, {"b", "b", 1, 0.5, false}, {"c", "c", 1, 0.25, false}, {"d", "d", 1, 0.75, false}, {"e", "e", 0, 0.5, true},
	}, field[:5])
	assert.Less(t, field[5].Fraction, 1.0)
}

func TestARefusalNamesItsCauseAndChangesNothing(t *testing.T) {
	s := timed(t, timing.Config{}, "a 60")
	before, _ := s.AppendBinary(nil)
	_, _, noLap := s.Field(2)
	_, noConfig := timing.New(timing.Config{Sectors: 17})
	for cause, err := range map[string]error{
		"entered already": s.Add("a", ""), "name": s.Add("", ""), `"z" is not entered`: s.Cross("z", timing.Line, 0),
		"no split 1": s.Cross("a", 1, 0), "the time is -1s": s.Retire("a", -sec), "credited": s.Credit("a", 0, 0),
		"Laps is -1": s.SetPenalty("a", timing.Penalty{Laps: -1}), "lap 2": noLap, "Sectors": noConfig,
	} {
		assert.ErrorIs(t, err, sim.ErrInvalid, cause)
		assert.ErrorContains(t, err, cause)
	}
	assert.ErrorIs(t, s.UnmarshalBinary(before[1:]), sim.ErrCorrupt)
	after, _ := s.AppendBinary(nil)
	assert.Equal(t, before, after)
}
