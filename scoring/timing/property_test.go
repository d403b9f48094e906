package timing_test

import (
	"cmp"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/racekit-go/racekit/internal/codec/codectest"
	"github.com/racekit-go/racekit/resume"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/scoring/timing"
	"github.com/racekit-go/racekit/sim"
)

type crossing struct {
	car   string
	point timing.Point
	at    time.Duration
}

func byTime(a, b crossing) int { return cmp.Compare(a.at, b.at) }

func entered(t require.TestingT, config timing.Config, cars ...string) *timing.Session {
	s, err := timing.New(config)
	require.NoError(t, err)
	for _, name := range cars {
		require.NoError(t, s.Add(name, ""))
	}
	return s
}

func TestOrderRepeatsAndRestoresChangeNothing(t *testing.T) {
	cars := []string{"a", "b", "c"}
	rapid.Check(t, func(t *rapid.T) {
		seconds := func(t *rapid.T, most int) time.Duration {
			return time.Duration(rapid.IntRange(0, most).Draw(t, "seconds")) * sec
		}
		config := timing.Config{
			Order: timing.Order(rapid.IntRange(0, 1).Draw(t, "order")), Laps: rapid.IntRange(0, 6).Draw(t, "laps"),
			Duration: seconds(t, 60), Sectors: 3, MinLap: seconds(t, 4),
		}
		crossings := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) crossing {
			return crossing{rapid.SampledFrom(cars).Draw(t, "car"), timing.Point(rapid.IntRange(-2, 2).Draw(t, "point")), seconds(t, 90)}
		}), 20, 80).Draw(t, "crossings")
		retired, void := seconds(t, 120), seconds(t, 90)

		tidy, messy := entered(t, config, cars...), entered(t, config, cars...)
		for _, c := range slices.SortedFunc(slices.Values(crossings), byTime) {
			require.NoError(t, tidy.Cross(c.car, c.point, c.at))
		}
		for _, s := range []*timing.Session{tidy, messy} {
			require.NoError(t, cmp.Or(s.Retire("a", retired), s.Void("b", void), s.Credit("c", 2, void), s.SetPenalty("b", timing.Penalty{Time: sec, Laps: 1})))
		}
		for i, c := range append(crossings, crossings[:5]...) {
			require.NoError(t, messy.Cross(c.car, c.point, c.at))
			if i%16 == 0 {
				saved, err := messy.AppendBinary(nil)
				messy = new(timing.Session)
				require.NoError(t, cmp.Or(err, messy.UnmarshalBinary(saved)))
			}
		}
		require.Equal(t, tidy.Standings(), messy.Standings())
		require.Equal(t, tidy.Faults(), messy.Faults())
		for _, name := range cars {
			require.Equal(t, tidy.Laps(name), messy.Laps(name))
			require.Equal(t, tidy.Stops(name), messy.Stops(name))
			for _, lap := range tidy.Laps(name) {
				require.GreaterOrEqual(t, min(lap.Time, slices.Min(lap.Sectors)), time.Duration(0))
			}
		}
		_, err := scoring.Standings(scoring.DefaultConfig(), tidy.Results())
		require.NoError(t, err)
		if positions, _, err := tidy.Field(2); err == nil {
			_, err = resume.ByClass{}.Grid(positions)
			require.NoError(t, err)
		}
	})
}

// The model is a marshal at the line, who sees the cars come by in turn.
func TestATimedRaceEndsAsAMarshalWouldEndIt(t *testing.T) {
	cars := []string{"a", "b", "c", "d"}
	rapid.Check(t, func(t *rapid.T) {
		duration := time.Duration(rapid.IntRange(1, 400).Draw(t, "duration")) * sec
		s := entered(t, timing.Config{Duration: duration}, cars...)
		var crossings []crossing
		for i, name := range cars {
			at := time.Duration(i) // so that none cross together
			for _, lap := range rapid.SliceOfN(rapid.IntRange(40, 120), 0, 10).Draw(t, "laps") {
				at += time.Duration(lap) * sec
				crossings = append(crossings, crossing{name, timing.Line, at})
				require.NoError(t, s.Cross(name, timing.Line, at))
			}
		}
		slices.SortFunc(crossings, byTime)
		laps, times, done := map[string]int{}, map[string]time.Duration{}, map[string]bool{}
		lead, flag := 0, false
		for _, c := range crossings {
			if !done[c.car] {
				laps[c.car]++
				flag = flag || laps[c.car] > lead && c.at >= duration
				lead, times[c.car], done[c.car] = max(lead, laps[c.car]), c.at, flag
			}
		}
		want := slices.Clone(cars)
		slices.SortStableFunc(want, func(a, b string) int { return cmp.Or(laps[b]-laps[a], cmp.Compare(times[a], times[b])) })
		for i, st := range s.Standings() {
			require.Equal(t, []any{want[i], laps[want[i]], times[want[i]], done[want[i]]}, []any{st.Name, st.Laps, st.Time, st.Status == scoring.Finished})
		}
	})
}

func FuzzUnmarshalBinary(f *testing.F) {
	s := entered(f, timing.Config{Sectors: 2, Laps: 2}, "a")
	require.NoError(f, cmp.Or(s.Cross("a", 1, sec), s.Credit("a", 1, 2*sec), s.End(9*sec)))
	saved, _ := s.AppendBinary(nil)
	f.Add(saved)
	f.Fuzz(func(t *testing.T, data []byte) {
		var s timing.Session
		if s.UnmarshalBinary(codectest.Reseal(data)) == nil {
			_, err := scoring.Standings(scoring.DefaultConfig(), s.Results())
			require.NoError(t, err)
		}
	})
}

// BenchmarkDay times 60 cars for 24 hours, on laps of about 100 s with three sectors.
func BenchmarkDay(b *testing.B) {
	var cars []string
	var crossings []crossing
	luck := sim.NewRand(1, "day", 0)
	for i := range 60 {
		cars = append(cars, fmt.Sprint(i))
		for at, n := time.Duration(0), 1; at < 25*time.Hour; n++ {
			at += time.Duration(30_000+50*i+luck.IntN(3000)) * time.Millisecond
			crossings = append(crossings, crossing{cars[i], timing.Point(n % 3), at})
		}
	}
	day := func(name string, readEvery int) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				s := entered(b, timing.Config{Duration: 24 * time.Hour, Sectors: 3, MinLap: 60 * sec}, cars...)
				for i, c := range crossings {
					if err := s.Cross(c.car, c.point, c.at); err != nil {
						b.Fatal(err)
					}
					if (i+1)%readEvery == 0 {
						s.Standings()
					}
				}
				require.Empty(b, s.Faults())
			}
			b.ReportMetric(float64(len(crossings)), "crossings")
		})
	}
	slices.SortFunc(crossings, byTime)
	day("in order", len(crossings))
	day("live", 20)
	for i := range crossings {
		j := luck.IntN(i + 1)
		crossings[i], crossings[j] = crossings[j], crossings[i]
	}
	day("shuffled", len(crossings))
}
