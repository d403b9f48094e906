package drag_test

import (
	"cmp"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/racekit-go/racekit/drag"
	"github.com/racekit-go/racekit/internal/alloctest"
	"github.com/racekit-go/racekit/sim"
)

// fixedTree always turns green at the same moment.
type fixedTree struct{}

func (fixedTree) Lights(uint64, int) drag.Lights {
	return drag.Lights{Ambers: [3]time.Duration{2500 * ms, 3000 * ms, 3500 * ms}, Green: green}
}

// newMatch has a lane for each letter: P for a person and B for a bot.
func newMatch(seed uint64, lanes string, tree drag.Tree) *drag.Match {
	config := drag.DefaultConfig()
	config.Tree = cmp.Or(tree, config.Tree)
	var entries []drag.Entry
	for i, kind := range lanes {
		entries = append(entries, drag.Entry{Name: string(rune('a' + i)), Human: kind == 'P'})
	}
	return must(drag.New(config, seed, entries))
}

func view(m *drag.Match) (v drag.View) {
	m.View(&v)
	return v
}

// until advances to the next event of a kind, and returns how long that took.
func until(m *drag.Match, kind drag.EventKind) (elapsed time.Duration) {
	m.Advance(0, nil)
	for elapsed < time.Hour {
		elapsed += ms
		events := m.Advance(ms, nil)
		if slices.ContainsFunc(events, func(e drag.Event) bool { return e.Kind == kind }) {
			return elapsed
		}
	}
	panic("no " + kind.String())
}

// delivery is a press on its way to the server.
type delivery struct {
	lane  int
	press drag.Press
	delay time.Duration
}

func sent(lane int, presses []drag.Press) (all []delivery) {
	for _, p := range presses {
		all = append(all, delivery{lane: lane, press: p})
	}
	return all
}

// deliver plays one run, from its staging until it is scored.
func deliver(m *drag.Match, all []delivery) drag.Run {
	all, staging := slices.Clone(all), view(m).Staging
	slices.SortStableFunc(all, func(a, b delivery) int { return cmp.Compare(a.press.At+a.delay, b.press.At+b.delay) })
	for now := time.Duration(0); m.Phase() == drag.Running; now += ms {
		for len(all) > 0 && all[0].press.At+all[0].delay <= now {
			_, _ = m.Press(all[0].lane, staging, all[0].press) // repeats are refused
			all = all[1:]
		}
		m.Advance(ms, nil)
	}
	runs := m.Log().Runs
	return runs[len(runs)-1]
}

func points(m *drag.Match) (all []int) {
	for _, lane := range view(m).Lanes {
		all = append(all, lane.Points)
	}
	return all
}

func TestTheTreeCoversItsRangeAndHidesItUntilTheFirstAmber(t *testing.T) {
	var firsts []time.Duration
	for seed := range uint64(1000) {
		l := drag.DefaultConfig().Tree.Lights(seed, 1)
		require.Equal(t, [3]time.Duration{l.Green - 1500*ms, l.Green - 1000*ms, l.Green - 500*ms}, l.Ambers)
		firsts = append(firsts, l.Ambers[0])
	}
	slices.Sort(firsts)
	for i, first := range firsts {
		require.InDelta(t, 2.6+0.8*float64(i)/999, first.Seconds(), 0.04)
	}
	assert.InDelta(t, 2.602, firsts[0].Seconds(), 0.0021)
	assert.InDelta(t, 3.398, firsts[999].Seconds(), 0.0021)

	m := newMatch(77, "PB", fixedTree{})
	m.Advance(2499*ms, nil)
	assert.Zero(t, view(m).Lanes[0].Dash.Lights)
	assert.Equal(t, []drag.Event{{Kind: drag.Amber, Lane: drag.NoLane}}, m.Advance(ms, nil))
	assert.Equal(t, green, view(m).Lanes[0].Dash.Lights.Green)
	assert.Zero(t, m.Log().Seed)
	m.Advance(time.Hour, nil)
	assert.EqualValues(t, 77, m.Log().Seed)
}

func TestAMatchIsThreeRunsFiveSecondsApart(t *testing.T) {
	m := newMatch(1, "BBBB", nil)
	until(m, drag.Scored)
	assert.Equal(t, 5*time.Second, until(m, drag.Staged))
	until(m, drag.Ended)
	assert.Len(t, m.Log().Runs, 3)
	assert.Equal(t, drag.Won, view(m).Outcome)
}

func TestCarsArePlacedByReactionPlusETThenByDistance(t *testing.T) {
	quick := good.drive().Presses()
	slowAway := []drag.Press{quick[0], {At: green, Action: drag.ThrottleUp}, {At: green + time.Second}}
	for _, p := range quick[1:] {
		slowAway = append(slowAway, drag.Press{At: p.At + time.Second, Action: p.Action})
	}
	noShot := strategy{5500, at(6600), 0, 0}.drive().Presses()
	run := deliver(newMatch(1, "PPPP", fixedTree{}), slices.Concat(sent(0, slowAway), sent(1, noShot), sent(2, []drag.Press{{At: 20 * time.Second}})))
	assert.Less(t, run.Lanes[0].Slip.ET, run.Lanes[1].Slip.ET)
	for lane, want := range [][2]int{{2, 3}, {1, 4}, {3, 2}, {4, 0}} {
		assert.Equal(t, want, [2]int{run.Lanes[lane].Place, run.Lanes[lane].Points})
	}
	assert.Equal(t, run.Lanes[0].Slip.Total()-run.Lanes[1].Slip.Total(), run.Lanes[1].Margin)
}

func TestADeadHeatSharesTheHigherPointsAndASharedTopScoreIsADraw(t *testing.T) {
	m, quick := newMatch(1, "PPB", fixedTree{}), good.drive().Presses()
	for range 3 {
		deliver(m, slices.Concat(sent(0, quick), sent(1, quick)))
		m.Advance(5*time.Second, nil)
	}
	assert.Equal(t, []int{9, 9, 3}, points(m))
	assert.Equal(t, drag.Drawn, view(m).Outcome)
	assert.NoError(t, m.Log().Verify())
}

func TestResigningRerunsTheRunAndTheLastCarLeftWins(t *testing.T) {
	m := newMatch(1, "PPP", fixedTree{})
	deliver(m, sent(0, good.drive().Presses()))
	m.Advance(12*time.Second, nil)
	require.NoError(t, m.Resign(0))
	v := view(m)
	assert.Equal(t, [3]int{2, 3, 0}, [3]int{v.Run, v.Staging, int(v.Lanes[1].Dash.Now)})
	require.ErrorIs(t, m.SetAway(0, false), sim.ErrPhase, "it is final")
	assert.Len(t, deliver(m, sent(1, good.drive().Presses())).Lanes, 2)
	assert.Equal(t, []int{3, 2, 0}, points(m))

	require.NoError(t, m.Resign(1))
	assert.Equal(t, drag.Won, view(m).Outcome)
	assert.Equal(t, drag.Standing{Lane: 2, Name: "c", Place: 1}, m.Standings()[0])
	assert.NoError(t, m.Log().Verify())
}

func TestABotTakesOverAtOnceAndTwoWholeRunsAwayForfeitTheSeat(t *testing.T) {
	config := drag.DefaultConfig()
	config.Runs, config.Tree = 5, fixedTree{}
	m := must(drag.New(config, 1, []drag.Entry{{Name: "a", Human: true}, {Name: "b", Human: true}, {Name: "c"}}))
	m.Advance(green+time.Second, nil)
	require.NoError(t, m.SetAway(0, true))
	m.Advance(20*time.Millisecond, nil)
	assert.True(t, view(m).Lanes[0].Dash.Left)
	until(m, drag.Forfeited)
	assert.Len(t, m.Log().Runs, 3, "the run that the player began does not count")
	assert.Positive(t, points(m)[0])
	until(m, drag.Ended)
	assert.Equal(t, 0, m.Standings()[2].Lane)
	assert.NoError(t, m.Log().Verify())
}

func TestAReturningPlayersPressGoesAfterTheBotsCover(t *testing.T) {
	m := newMatch(1, "PP", fixedTree{})
	require.NoError(t, m.SetAway(0, true))
	m.Advance(5005*ms, nil)
	shift := drag.Press{At: 4900 * ms, Action: drag.Shift}
	_, err := m.Press(0, 1, shift)
	require.ErrorIs(t, err, drag.ErrCovered)
	bots := view(m).Lanes[0].Presses
	require.NoError(t, m.SetAway(0, false))
	assert.Equal(t, 110*ms, must(m.Press(0, 1, shift)))
	assert.Equal(t, append(bots, drag.Press{At: 5010 * ms, Action: drag.Shift}), view(m).Lanes[0].Presses)
}

func TestLosingTheHostRerunsTheRunAndKeepsPoints(t *testing.T) {
	m := newMatch(1, "BB", nil)
	until(m, drag.Scored)
	scored := points(m)
	until(m, drag.Green)
	before := view(m).Lanes[0].Dash.Lights
	require.NoError(t, m.SetHeld(true))
	m.Advance(5*time.Minute-ms, nil)
	require.NoError(t, m.SetHeld(false))
	until(m, drag.Amber)
	assert.Equal(t, 2, view(m).Run)
	assert.NotEqual(t, before, view(m).Lanes[0].Dash.Lights)
	assert.Equal(t, scored, points(m))
}

func TestFiveMinutesWithNoHostOrPlayerAbandonsTheMatch(t *testing.T) {
	noHost, noPlayer := newMatch(1, "PB", nil), newMatch(1, "PB", nil)
	require.NoError(t, noHost.SetHeld(true))
	require.NoError(t, noPlayer.SetAway(0, true))
	until(noPlayer, drag.Stopped)
	for _, m := range []*drag.Match{noHost, noPlayer} {
		assert.Equal(t, 5*time.Minute, until(m, drag.Ended))
		assert.Equal(t, drag.Abandoned, view(m).Outcome)
		assert.NoError(t, m.Log().Verify())
	}
}

func TestLagBeyondTheLimitLosesTheExcessAndCheatsGainNothing(t *testing.T) {
	m := newMatch(1, "PB", fixedTree{})
	m.Advance(time.Second, nil)
	assert.Zero(t, must(m.Press(0, 1, drag.Press{At: 700 * ms})))
	assert.Equal(t, 50*ms, must(m.Press(0, 1, drag.Press{At: 650 * ms, Action: drag.ThrottleUp})))
	assert.Zero(t, must(m.Press(0, 1, drag.Press{At: green})))
	placed := []drag.Press{{At: 700 * ms}, {At: 700 * ms, Action: drag.ThrottleUp}, {At: time.Second}}
	assert.Equal(t, placed, view(m).Lanes[0].Presses)

	m.Advance(time.Second, nil)
	refusal := func(lane, staging int, p drag.Press) error {
		_, err := m.Press(lane, staging, p)
		return err
	}
	require.ErrorIs(t, refusal(0, 1, drag.Press{At: green}), drag.ErrRepeated)
	require.ErrorIs(t, refusal(0, 0, drag.Press{}), sim.ErrPhase)
	require.ErrorIs(t, refusal(1, 1, drag.Press{}), drag.ErrCovered)
	for _, err := range []error{refusal(2, 1, drag.Press{}), refusal(0, 1, drag.Press{At: -time.Second}), refusal(0, 1, drag.Press{Action: 9}), refusal(0, 1, drag.Press{Gear: 2})} {
		require.ErrorIs(t, err, sim.ErrInvalid)
	}
	assert.Equal(t, placed, view(m).Lanes[0].Presses)
	for i := range 1000 - len(placed) {
		require.NoError(t, refusal(0, 1, drag.Press{At: time.Duration(i) * ms, Action: drag.Nitrous}))
	}
	assert.ErrorIs(t, refusal(0, 1, drag.Press{}), drag.ErrTooManyPresses)
}

// anyDriving is a fair run with stray presses added, some as the car reaches the line.
var anyDriving = rapid.Custom(func(t *rapid.T) []drag.Press {
	s := strategy{launch: rapid.IntRange(1000, 8000).Draw(t, "launch"), shifts: at(rapid.IntRange(5000, 8001).Draw(t, "shift"))}
	lane := s.drive()
	presses := append(lane.Presses(), drag.Press{At: lane.Dash().Now - time.Duration(rapid.IntRange(0, 400).Draw(t, "last"))*ms, Action: drag.Nitrous})
	for range rapid.IntRange(0, 6).Draw(t, "strays") {
		presses = append(presses, drag.Press{At: time.Duration(rapid.IntRange(0, 16_000).Draw(t, "at")) * ms, Action: drag.Action(rapid.IntRange(0, 3).Draw(t, "action"))})
	}
	return presses
})

func TestDelaysUpToTheLimitGiveExactlyTheSlipThatNoDelayGives(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		prompt := slices.Concat(sent(0, anyDriving.Draw(t, "a")), sent(1, anyDriving.Draw(t, "b")))
		late := slices.Concat(prompt, prompt) // and every press is sent twice
		for i := range late {
			late[i].delay = time.Duration(300-rapid.IntRange(0, 300).Draw(t, "delay")) * ms
		}
		a, b := newMatch(1, "PP", fixedTree{}), newMatch(1, "PP", fixedTree{})
		require.Equal(t, deliver(a, prompt).Lanes[0].Slip, deliver(b, late).Lanes[0].Slip)
		require.Equal(t, a.Log().Hash(), b.Log().Hash())
	})
}

func TestALanesSlipNeverDependsOnAnother(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		own, seed := sent(1, anyDriving.Draw(t, "own")), rapid.Uint64().Draw(t, "seed")
		alone := deliver(newMatch(seed, "PPB", fixedTree{}), own)
		crowd := deliver(newMatch(seed, "PPBB", fixedTree{}), append(sent(0, anyDriving.Draw(t, "other")), own...))
		require.Equal(t, alone.Lanes[1].Slip, crowd.Lanes[1].Slip)
		require.Equal(t, alone.Lanes[2].Slip, crowd.Lanes[2].Slip)
	})
}

func TestBotsMeanTimesRunStrongMiddlingWeak(t *testing.T) {
	if testing.Short() {
		t.Skip("a long sweep on one goroutine")
	}
	var total, runs [3]float64
	for seed := range uint64(1000) {
		m := newMatch(seed, "BB", nil)
		m.Advance(time.Hour, nil)
		for _, run := range m.Log().Runs {
			for lane, r := range run.Lanes {
				strength := drag.StrengthOf(seed, lane)
				require.True(t, r.Slip.Finished)
				total[strength] += r.Slip.Total().Seconds()
				runs[strength]++
				if shot := slices.IndexFunc(r.Presses, func(p drag.Press) bool { return p.Action >= drag.Shift }); strength == drag.Weak {
					require.Equal(t, drag.Nitrous, r.Presses[shot].Action, "the weakest spends its shot in first")
				}
			}
		}
	}
	means := []float64{total[0] / runs[0], total[1] / runs[1], total[2] / runs[2]}
	t.Logf("mean totals from weak to strong: %.2f", means)
	assert.IsDecreasing(t, means)
	assert.InDeltaSlice(t, []float64{2000, 2000, 2000}, runs[:], 250)
}

func TestRacingAllocatesNothing(t *testing.T) {
	assert.Zero(t, alloctest.Count(800, func() func() {
		m, v, events := newMatch(1, "BBBB", nil), drag.View{}, make([]drag.Event, 0, 8)
		m.Advance(16*time.Second, events)
		m.View(&v)
		until(m, drag.Staged)
		return func() {
			m.Advance(16*ms, events)
			m.View(&v)
		}
	}))
}

func TestBadMatchesNameTheCause(t *testing.T) {
	two := []drag.Entry{{Name: "a"}, {Name: "b"}}
	for cause, spoil := range map[string]func(*drag.Config, *[]drag.Entry){
		"number of lanes":    func(_ *drag.Config, e *[]drag.Entry) { *e = two[:1] },
		`"a" is taken`:       func(_ *drag.Config, e *[]drag.Entry) { *e = append(*e, two[0]) },
		"Tree is nil":        func(c *drag.Config, _ *[]drag.Entry) { c.Tree = nil },
		"Staging":            func(c *drag.Config, _ *[]drag.Entry) { c.Tree = drag.FullTree{} },
		"Gearbox":            func(c *drag.Config, _ *[]drag.Entry) { c.Car.Gearbox[2] = 20_000 },
		"whole milliseconds": func(c *drag.Config, _ *[]drag.Entry) { c.Pause++ },
	} {
		config, entries := drag.DefaultConfig(), two
		spoil(&config, &entries)
		_, err := drag.New(config, 1, entries)
		require.ErrorIs(t, err, sim.ErrInvalid)
		assert.ErrorContains(t, err, cause)
	}
}

func BenchmarkMatchOfFourBots(b *testing.B) {
	for b.Loop() {
		newMatch(1, "BBBB", nil).Advance(time.Hour, nil)
	}
}
