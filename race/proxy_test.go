package race_test

import (
	"cmp"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/racekit-go/racekit/internal/alloctest"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/race/rules"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// anyNetwork gives a car a report rate of 2 to 50 a second, a latency, and a stall that the flag can wait out.
func anyNetwork(t *rapid.T, c *engineCar) *engineCar {
	c.every = rapid.SampledFrom([]int{2, 5, 10, 50}).Draw(t, "steps between reports")
	c.latency = time.Duration(rapid.IntRange(0, 400).Draw(t, "latency")) * time.Millisecond
	c.stall[0] = rapid.Float64Range(0, 35).Draw(t, "stall")
	c.stall[1] = c.stall[0] + rapid.Float64Range(0, 3).Draw(t, "its length")
	return c
}

func TestTheNetworkChangesNeitherAProxysTimeNorTheOrderAtTheFlag(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var cars []*engineCar
		for range 2 {
			cars = append(cars, anyNetwork(t, going(rapid.Float64Range(28, 29).Draw(t, "speed"))))
		}
		e := newEngineRace(t, engineLaps(1), anyRoute(t), stated(), cars).finish()
		e.requireClean()
		require.Empty(t, e.seen(race.MissedGate))
		for i, c := range cars {
			// The test's lane is not quite square to the road at the line.
			require.InDelta(t, c.crossings[0].Seconds(), e.result(i).Time.Seconds(), 0.02)
		}
		flags := e.seen(race.Finished)
		require.Len(t, flags, 2)
		require.True(t, slices.IsSortedFunc(flags, func(a, b race.Event) int { return cmp.Compare(a.Time, b.Time) }))
		require.Equal(t, flags[0].Car, e.view.Order[0])
	})
}

func TestAProxysLapsAndSplitsAreTimedByItsOwnClock(t *testing.T) {
	for name, network := range map[string]engineCar{
		"prompt": {every: 5}, "twice a second": {every: 50, latency: 300 * time.Millisecond},
		"stalled over the line": {every: 5, stall: [2]float64{20, 30}}, "stalled for longer than the queue": {every: 2, stall: [2]float64{10, 40}},
	} {
		config, car := engineLaps(2), &network
		config.Sectors, car.target = 2, 25
		e := newEngineRace(t, config, levelRing(t), stated(), []*engineCar{car.driven(once(1, func(c *engineCar) { c.lane = 0 }))}).finish()
		e.requireClean()
		laps, _ := e.LapTimes(0)
		splits, _ := e.Splits(0)
		assert.InDeltaSlice(t, []float64{car.crossings[0].Seconds(), e.Track().Length() / 25, e.Track().Length() / 50},
			[]float64{laps[0].Seconds(), laps[1].Seconds(), splits[0].Seconds()}, 0.001, name)
		assert.Len(t, e.seen(race.Split), 2, name)
	}
}

func TestTheFlagOfATimedRaceWaitsForAStalledLeader(t *testing.T) {
	for _, stall := range [][2]float64{{}, {44, 49}} {
		config := engineLaps(0)
		config.Duration = 30 * time.Second
		// The leader ends its second lap just before the other ends its first.
		leader, lapped := going(29), going(13.8)
		leader.stall = stall
		e := newEngineRace(t, config, levelRing(t), stated(), []*engineCar{leader, lapped}).finish()
		require.InDelta(t, 1, (lapped.crossings[0] - leader.crossings[1]).Seconds(), 0.9)
		e.requireClean()
		assert.Equal(t, []int{2, 1}, []int{e.result(0).Laps, e.result(1).Laps}, stall)
		assert.Equal(t, 0, e.seen(race.Finished)[0].Car)
	}
}

func TestTheTimeLimitGoesByAProxysOwnClock(t *testing.T) {
	config := engineLaps(1)
	config.TimeLimit = 27 * time.Second
	inTime, late := going(25), going(24)
	inTime.stall = [2]float64{26, 29}
	e := newEngineRace(t, config, levelRing(t), stated(), []*engineCar{inTime, late}).finish()
	require.Less(t, late.crossings[0], 28*time.Second)
	assert.True(t, e.result(0).Finished)
	assert.False(t, e.result(1).Finished)
	assert.Zero(t, e.result(1).Laps)
}

func TestAPlayerWhoLeavesWhileTheFlagWaitsHasFinished(t *testing.T) {
	stalled := going(25)
	stalled.stall = [2]float64{25, 29}
	e := newEngineRace(t, engineLaps(1), levelRing(t), stated(), []*engineCar{going(25.2), stalled}).run(28)
	require.Len(t, e.seen(race.LapDone), 1)
	require.Empty(t, e.seen(race.Finished))
	require.NoError(t, e.Retire(0))
	assert.Equal(t, scoring.Finished, e.finish().result(0).Status())
	assert.Equal(t, 1, e.result(0).Place)
}

func TestProxiesRaceOnRibbonsAndOpenRoads(t *testing.T) {
	newEngineRace(t, engineLaps(2), daily(t)[0], stated(), []*engineCar{going(20), going(22)}).finish().requireClean()

	route := ring(100, 5, 0, track.Axes{YUp: true})
	route.Line = route.Line[:80]
	stage, err := track.New(track.Layout{Route: route, Open: true})
	require.NoError(t, err)
	config := engineLaps(1)
	config.Interval = 5 * time.Second
	e := newEngineRace(t, config, stage, stated(), []*engineCar{going(20), going(25)}).finish()
	e.requireClean()
	for i, c := range e.cars {
		assert.InDelta(t, c.crossings[0].Seconds(), e.result(i).Time.Seconds(), 0.001)
	}
	assert.Equal(t, 1, e.result(1).Place)
}

func TestAProxyIsShownAsReportedInTheTracksAxes(t *testing.T) {
	axes := track.Axes{LeftHanded: true, Scale: 0.01}
	r, err := race.New(engineLaps(1), routed(t, ring(100, 0, 0, axes)), proxyEntries(t, stated(), 1))
	require.NoError(t, err)
	grid := view(r).Cars[0]
	assert.InDelta(t, 0, grid.Pose.Pos.Sub(axes.Out(r.Track().GridPose(0)).Pos).Len(), 0.1)
	assert.Equal(t, race.Remote, grid.Control)

	step(r, 90)
	pose := sim.Pose{Pos: grid.Pose.Pos.Add(sim.Vec3{X: 150, Z: 40}), Rot: sim.Quat{X: 0.6, W: 0.8}, Vel: sim.Vec3{X: 500}}
	report := race.Report{Handover: grid.Handover, Tick: 84, After: 5 * time.Millisecond, Pose: pose, Payload: race.Payload{1, 2, 31: 3}}
	require.NoError(t, r.Report(0, report))
	step(r, 6)
	shown := view(r).Cars[0]
	assert.InDelta(t, 0, shown.Pose.Pos.Sub(pose.Pos).Len()+shown.Pose.Vel.Sub(pose.Vel).Len(), 0.2)
	assert.InDelta(t, 0.6, shown.Pose.Rot.X, 0.001)
	assert.Equal(t, 195*time.Millisecond, shown.Age)
	assert.Equal(t, report.Payload, shown.Payload)
	assert.Equal(t, grid.Handover, shown.Handover)

	before := save(t, r)
	for _, bad := range []race.Report{{Pose: sim.Pose{Pos: sim.Vec3{X: math.NaN()}}}, {Pose: sim.Pose{Rot: sim.Quat{W: math.Inf(1)}}}, {Tick: -1}, {After: math.MaxInt64}} {
		bad.Handover = grid.Handover
		require.ErrorIs(t, r.Report(0, bad), sim.ErrInvalid)
	}
	require.NoError(t, r.Report(0, report), "a repeat")
	require.NoError(t, r.Report(0, race.Report{Handover: 9, Tick: 96}), "another handover's")
	assert.Equal(t, before, save(t, r))
}

func TestARaceIsAllProxiesOrNone(t *testing.T) {
	proxy, flat := proxyEntries(t, stated(), 1)[0], race.Entry{Name: "truck", Vehicle: truck(t), Human: true}
	twin := proxy
	twin.Name = "twin"
	for cause, entries := range map[string][]race.Entry{"is not a Proxy": {proxy, flat}, "is a Proxy": {flat, proxy}, "already in the race": {proxy, twin}} {
		_, err := race.New(engineLaps(1), daily(t)[0], entries)
		assert.ErrorContains(t, err, cause)
	}
}

func TestADroppedProxyWaitsAsAGhost(t *testing.T) {
	car := going(25)
	car.stall, car.loses = [2]float64{10, 20}, true
	e := loneProxy(t, 1, car).run(11.1)
	left := e.view.Cars[0]
	assert.False(t, left.Ghost)
	assert.True(t, e.run(3).view.Cars[0].Ghost, "it has gone silent")
	require.NoError(t, e.SetControl(0, race.Computer))
	waiting := e.run(7).view.Cars[0]
	assert.Equal(t, race.Parked, waiting.Control)
	assert.Equal(t, sim.Pose{Pos: left.Pose.Pos, Rot: left.Pose.Rot}, waiting.Pose)
	assert.Equal(t, left.Distance, waiting.Distance)

	require.NoError(t, e.SetControl(0, race.Manual))
	assert.False(t, e.run(1).view.Cars[0].Ghost)
	e.finish().requireClean()
	assert.Greater(t, e.result(0).Time, 36*time.Second)
}

func TestTheRacePutsAProxyBackBeforeTheGapThatItFellInto(t *testing.T) {
	route := ring(100, 0, 0, track.Axes{})
	route.Line[60].Gap, route.Line[61].Gap = true, true
	fell := false
	car := going(25).driven(func(c *engineCar, _ float64) {
		if c.at > 315 && !fell {
			c.off.Z -= 0.5
		}
	})
	car.latency = 100 * time.Millisecond
	e := newEngineRace(t, engineLaps(1), routed(t, route), stated(), []*engineCar{car}).run(16.5)
	require.Less(t, car.off.Z, -50.0)
	require.NoError(t, e.Respawn(0))
	fell = true
	back := e.run(0.01).view.Cars[0]
	assert.InDelta(t, 210, back.Distance, 10, "with a run-up")
	assert.Zero(t, back.Pose.Pos.Z)
	assert.Equal(t, []int{2, 1}, []int{back.Handover, back.Respawns})
	assert.True(t, back.Ghost)
	e.finish().requireClean()
}

func TestRestartedProxiesMakeAStandingStart(t *testing.T) {
	e := newEngineRace(t, engineLaps(4), levelRing(t), stated(), []*engineCar{going(25), going(25), going(25)})
	var record scoring.Violations
	record.Add(scoring.Violation{Offence: scoring.Teleport, Serious: true})
	require.NoError(t, e.Restart(race.Restart{Clock: time.Minute, Laps: []int{2, 2, 1}, PaceSpeed: 25, Violations: []scoring.Violations{1: record, 2: {}}}))
	assert.Equal(t, race.Racing, e.run(1.1).Phase())
	e.finish()
	lap := e.Track().Length() / 25
	assert.InDelta(t, 60+1.25+lap, e.result(0).Time.Seconds(), 0.1)
	assert.InDelta(t, 60+1.25+2*lap+8.0/25, e.result(2).Time.Seconds(), 0.1)
	assert.Equal(t, []int{4, 4, 4}, []int{e.result(0).Laps, e.result(1).Laps, e.result(2).Laps})
	assert.Equal(t, record, e.result(1).Violations)
	assert.Empty(t, e.seen(race.Violated))
}

func TestAProxyCanBeEnteredLate(t *testing.T) {
	e := loneProxy(t, 2, going(25)).run(10)
	require.NoError(t, e.Enter(proxyEntries(t, stated(), 2)[1]))
	e.cars = append(e.cars, going(28))
	e.finish().requireClean()
	laps, _ := e.LapTimes(1)
	assert.Len(t, laps, 1)
	assert.InDelta(t, 0, ghostOf(t, e, 1).Pose(9*time.Second).Pos.Sub(e.Track().GridPose(1).Pos).Len(), 0.01)
}

// eventful has a stall, a boost pad, a teleport and a respawn in it.
func eventful(t *testing.T) *engineRace {
	honest, cheat := going(25), going(24).driven(once(200, func(c *engineCar) { c.at += 50 }))
	honest.stall, honest.latency = [2]float64{23, 27}, 80*time.Millisecond
	pad := rules.NewZones(rules.Zone{Distance: 100, Length: 4, Width: 20, Boost: 10})
	return newEngineRace(t, engineLaps(1), routed(t, ring(100, 4, 0, track.Axes{YUp: true})), stated(), []*engineCar{honest, cheat}, pad)
}

func TestARaceOfProxiesContinuesFromAnyCheckpoint(t *testing.T) {
	whole, resumed := eventful(t), eventful(t)
	for whole.Phase() != race.Over {
		if whole.Tick() == 20*sim.TickRate {
			require.NoError(t, cmp.Or(whole.Respawn(1), resumed.Respawn(1)))
		}
		whole.run(0.3)
		resumed.run(0.3)
		var err error
		resumed.Race, err = race.Restore(save(t, resumed.Race), race.Parts{Track: whole.Track(), Rulebook: rules.Book()})
		require.NoError(t, err)
	}
	assert.Equal(t, whole.events, resumed.events)
	assert.Equal(t, save(t, whole.Race), save(t, resumed.Race))
	assert.Equal(t, 1, resumed.result(1).Violations.Serious)
}

func replayOf(t *testing.T, e *engineRace) *race.Replay {
	recorded, err := e.Replay()
	require.NoError(t, err)
	data, err := recorded.AppendBinary(nil)
	require.NoError(t, err)
	var read race.Replay
	require.NoError(t, read.UnmarshalBinary(data))
	return read.With(rules.Book())
}

func ghostOf(t *testing.T, e *engineRace, car int) *race.Ghost {
	ghost, err := replayOf(t, e).Ghost(car, nil)
	require.NoError(t, err)
	return ghost
}

func TestARecordingOfPosesIsJudgedAgainAsItIsPlayed(t *testing.T) {
	e := eventful(t).run(20)
	require.NoError(t, e.Respawn(1))
	replay := replayOf(t, e.finish())
	playback, err := replay.Play(nil)
	require.NoError(t, err)
	var events []race.Event
	for !playback.Done() {
		events, err = playback.Step(events)
		require.NoError(t, err)
	}
	assert.Equal(t, e.events, events)
	require.NoError(t, playback.Seek(100))
	require.NoError(t, playback.Seek(replay.Ticks()))
	var last race.View
	playback.View(&last)
	assert.Equal(t, e.view, last)
	require.ErrorIs(t, replay.Verify(nil), race.ErrUnverifiable)

	commands, err := replay.Commands()
	require.NoError(t, err)
	size, _ := e.Recorded()
	const perStep = 3 // bytes
	assert.Less(t, (size-perStep*int(replay.Ticks()))/len(commands), 18, "bytes a pose")
}

func TestAProxysGhostGoesByTheReportsOwnTimes(t *testing.T) {
	e := eventful(t)
	path := map[time.Duration]sim.Vec3{}
	e.cars[0].driven(func(c *engineCar, seconds float64) {
		if seconds > 0 && len(c.crossings) == 0 { // the car has yet to take this step
			path[time.Duration(seconds*float64(time.Second))-10*time.Millisecond] = e.Track().Axes().Out(e.pose(c)).Pos
		}
	})
	ghost := ghostOf(t, e.finish(), 0)
	data, err := ghost.AppendBinary(nil)
	require.NoError(t, err)
	var stored race.Ghost
	require.NoError(t, stored.UnmarshalBinary(data))
	for at, pos := range path {
		require.Less(t, ghost.Pose(at).Pos.Sub(pos).Len(), 0.05, at)
		require.Less(t, stored.Pose(at).Pos.Sub(pos).Len(), 0.1, at)
	}
	gap, known := ghost.Trace().Gap(&e.view.Cars[0])
	assert.True(t, known)
	assert.Zero(t, gap)
}

// reportsOf returns what a field of proxies reports before each step of a race of three laps.
func reportsOf(t require.TestingT, road *track.Track, cars int) (r *race.Race, steps [][]carReport) {
	config := engineLaps(3)
	config.Countdown, config.TimeLimit = 0, 10*time.Minute
	r, err := race.New(config, road, proxyEntries(t, physics.DefaultProxyConfig(), cars))
	require.NoError(t, err)
	for tick := range 3 * int(road.Length()/25+10) * sim.TickRate {
		var reports []carReport
		for car := tick % 3; car < cars; car += 3 {
			seconds, grid := float64(tick)*sim.Dt, road.GridSlot(car)
			covered := (30 + float64(car)/2) * (seconds - 2*(1-math.Exp(-seconds/2)))
			pose := road.Pose(road.SpotAt(grid.Distance+covered, grid.Offset))
			reports = append(reports, carReport{car, pose})
		}
		steps = append(steps, reports)
	}
	return r, steps
}

type carReport struct {
	car  int
	pose sim.Pose
}

func judgeStep(r *race.Race, reports []carReport, events []race.Event) []race.Event {
	for i := range reports {
		if r.Report(reports[i].car, race.Report{Handover: 1, Tick: r.Tick(), Pose: reports[i].pose}) != nil {
			panic("a report is refused")
		}
	}
	return r.Step(events[:0])
}

// BenchmarkJudgeTick is BenchmarkRaceTick for eight proxies, which each report 20 times a second.
func BenchmarkJudgeTick(b *testing.B) {
	const cars = 8
	r, steps := reportsOf(b, daily(b)[0], cars)
	start, events := save(b, r), make([]race.Event, 0, 1024)
	b.ReportAllocs()
	for b.Loop() {
		events = judgeStep(r, steps[r.Tick()], events)
		if r.Phase() == race.Over {
			require.NoError(b, r.UnmarshalBinary(start))
		}
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N)/cars, "ns/car-step")
}

func TestJudgingAWholeRaceAllocatesNothing(t *testing.T) {
	r, steps := reportsOf(t, daily(t)[0], 8)
	for i := range steps[600:] { // one car jumps ahead, and misses gates
		if first := &steps[600+i][0]; first.car == 0 && i < 60 {
			first.pose = steps[900+i][0].pose
		}
	}
	start, events, v := save(t, r), make([]race.Event, 0, 1024), view(r)
	assert.Zero(t, alloctest.Count(1, func() func() {
		r, _ = reportsOf(t, r.Track(), 8)
		require.NoError(t, r.UnmarshalBinary(start))
		return func() {
			for r.Phase() != race.Over {
				events = judgeStep(r, steps[r.Tick()], events)
				r.View(&v)
			}
		}
	}))
	for _, result := range r.Results() {
		assert.True(t, result.Finished)
		assert.Equal(t, result.Name == "car 0", result.Violations.Count > 0)
	}
}
