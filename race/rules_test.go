package race_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
)

const tick = time.Second / sim.TickRate

func TestEveryCarIsReleasedOnTheSameTickAfterThreeSeconds(t *testing.T) {
	g := newRig(t, race.DefaultConfig(), 30, 30)
	require.NoError(t, g.SetControl(1, race.Manual))
	v := g.run(3*time.Second - 2*tick)
	assert.Equal(t, race.Countdown, v.Phase)
	assert.Equal(t, tick, v.Countdown)

	v = g.run(tick)
	assert.Equal(t, race.Racing, v.Phase)
	assert.Len(t, g.seen(race.Green), 1)
	assert.True(t, g.cars[0].held && g.cars[1].held)
	g.run(tick)
	assert.False(t, g.cars[0].held || g.cars[1].held)
}

func TestThePoleCarRacesToTheSameLineAsTheRest(t *testing.T) {
	g := newRig(t, sprint(2), 40, 40, 40)
	g.finish()
	results, distance := g.Results(), 2*g.Track().Length()
	assert.InDelta(t, distance/40, results[0].Time.Seconds(), 1e-6, "interpolated within the tick")
	assert.InDelta(t, (distance+8)/40, results[2].Time.Seconds(), 1e-6)
	laps, err := g.LapTimes(2)
	require.NoError(t, err)
	assert.Equal(t, results[2].Time, laps[0]+laps[1])
	assert.Equal(t, laps[1], results[2].BestLap)
}

func TestBackingOverTheLineAndCrossingAgainGainsOneLap(t *testing.T) {
	g := newRig(t, sprint(3), 45, 40)
	require.Equal(t, 1, g.run(13 * time.Second).Cars[1].Laps)
	g.cars[1].speed = -20
	require.Zero(t, g.run(2 * time.Second).Cars[1].Laps)
	g.cars[1].speed = 20
	require.Equal(t, 1, g.run(2 * time.Second).Cars[1].Laps)
	assert.Len(t, g.seen(race.LapDone), 2, "one for each car")
	assert.Empty(t, g.seen(race.OrderChanged), "it never showed as leader")
	assert.Empty(t, g.seen(race.WrongWay), "reversing is not going the wrong way")
}

func TestReversingOffTheGridEarnsNothing(t *testing.T) {
	g := newRig(t, sprint(1), -10, 1)
	assert.Equal(t, []int{1, 0}, g.run(2*time.Second).Order)
	g.cars[0].speed = 20
	assert.Zero(t, g.run(3 * time.Second).Cars[0].Laps)
	assert.Empty(t, g.seen(race.LapDone))
}

func TestAFinishOnTheVergeCountsAtTheLine(t *testing.T) {
	g := newRig(t, sprint(1), 40)
	g.cars[0].lane = -25
	g.finish()
	assert.InDelta(t, g.Track().Length()/40, g.Results()[0].Time.Seconds(), 1e-6)
}

func TestFinishersInOneTickArePlacedByTheirTimes(t *testing.T) {
	g := newRig(t, sprint(1), 40, 40.001)
	v := g.finish()
	results := g.Results()
	require.Equal(t, sim.Ticks(results[0].Time), sim.Ticks(results[1].Time))
	assert.Equal(t, "BA", g.names())
	assert.Less(t, results[0].Time, results[1].Time)
	assert.Equal(t, []int{1, 0}, v.Order)
	assert.Equal(t, 1, g.seen(race.Finished)[0].Car)
}

func TestAPlaceIsTakenOnlyBeyondTheMargin(t *testing.T) {
	g := newRig(t, sprint(1), 0, 0, 0)
	for _, step := range []struct {
		at    [3]float64
		order []int
	}{
		{[3]float64{10, 14, 18}, []int{0, 1, 2}}, // each within the margin of the next
		{[3]float64{10, 14.9, 14}, []int{0, 1, 2}},
		{[3]float64{10, 15.1, 14}, []int{1, 0, 2}},
		{[3]float64{10, 6, 14}, []int{1, 0, 2}},
		{[3]float64{10, 6, 15.1}, []int{2, 1, 0}},
	} {
		for i, car := range g.cars {
			car.at = step.at[i]
		}
		assert.Equal(t, step.order, g.run(time.Second).Order, step.at)
	}
}

func TestTheOrderIsPublishedAtMostFourTimesASecond(t *testing.T) {
	g := newRig(t, sprint(1), 0, 0)
	for i := range 4 * sim.TickRate {
		g.cars[0].at, g.cars[1].at = float64(i%2*20), 10
		g.run(tick)
	}
	assert.Len(t, g.seen(race.OrderChanged), 16)
}

func TestAFinisherHoldsItsPlaceAsAGhost(t *testing.T) {
	g := newRig(t, sprint(1), 40, 39.9, 10)
	g.run(12600 * time.Millisecond)
	g.cars[0].speed = 0
	v := g.run(5 * time.Second)
	assert.Equal(t, []int{0, 1, 2}, v.Order)
	assert.True(t, v.Cars[0].Ghost && v.Cars[0].Finished)
	assert.False(t, v.Cars[2].Ghost)
}

func TestTheRaceEndsThirtySecondsAfterItIsWon(t *testing.T) {
	g := newRig(t, sprint(1), 50, 5, 10)
	assert.Zero(t, g.run(10*time.Second).TimeLeft)
	assert.InDelta(t, 29.05, g.run(time.Second).TimeLeft.Seconds(), 0.01)
	v := g.finish()
	results := g.Results()
	assert.InDelta(t, 30, (v.Clock - results[0].Time).Seconds(), sim.Dt)

	assert.Equal(t, "ACB", g.names(), "the unfinished by distance")
	assert.False(t, results[1].Finished)
	left := g.Track().Length() - v.Cars[2].Distance
	assert.InDelta(t, v.Clock.Seconds()+left/25, results[1].Time.Seconds(), 0.001)
	assert.Equal(t, []int{1, 2, 1}, []int{results[0].ClassPlace, results[1].ClassPlace, results[2].ClassPlace})
}

func TestALongWindowIsPublishedOnlyNearItsEnd(t *testing.T) {
	config := sprint(1)
	config.FinishWindow = 2 * time.Minute
	g := newRig(t, config, 50, 1)
	assert.Zero(t, g.run(100*time.Second).TimeLeft)
	assert.InDelta(t, 29.05, g.run(time.Second).TimeLeft.Seconds(), 0.01)
}

func TestTheRaceEndsWhenEveryPersonHasFinished(t *testing.T) {
	g := newRig(t, sprint(1), 50, 40, 30, 20)
	require.NoError(t, g.SetAwaited(1, true))
	require.NoError(t, g.SetAwaited(3, true))
	require.Equal(t, race.Racing, g.run(14*time.Second).Phase)
	require.NoError(t, g.SetAwaited(3, false)) // leaves
	assert.Equal(t, race.Over, g.run(tick).Phase)
	assert.Len(t, g.seen(race.Ended), 1)
}

func TestTheTimeLimitEndsARaceThatNobodyFinishes(t *testing.T) {
	assert.Equal(t, 10*time.Minute, newRig(t, sprint(1), 0).finish().Clock)
}

func TestATimedRaceIsWonAtTheLeadersFirstCrossingAfterTheTime(t *testing.T) {
	config := sprint(0)
	config.Duration, config.FinishWindow = 45*time.Second, 0
	g := newRig(t, config, 50, 32, 45) // B crosses at 47 s, a lap down; A at 50 s
	g.finish()
	assert.Equal(t, "ACB", g.names())
	for i, laps := range []int{5, 5, 4} {
		assert.Equal(t, laps, g.Results()[i].Laps)
		assert.True(t, g.Results()[i].Finished)
	}
}

func TestUnderTheFlagALappedFinisherStaysBehindTheLeadLap(t *testing.T) {
	config := sprint(3)
	config.FlagAll = true
	g := newRig(t, config, 50, 32, 40)
	v := g.run(33 * time.Second)
	require.True(t, v.Cars[1].Finished && !v.Cars[2].Finished)
	assert.Equal(t, []int{0, 2, 1}, v.Order)
}

func TestARetiredLeaderDoesNotHoldUpATimedRace(t *testing.T) {
	config := sprint(0)
	config.Duration = time.Minute
	g := newRig(t, config, 90, 20)
	g.run(50 * time.Second)
	require.NoError(t, g.Retire(0))
	require.ErrorIs(t, g.Retire(0), sim.ErrPhase)
	assert.InDelta(t, 75.4, g.finish().Clock.Seconds(), 0.1)
	results := g.Results()
	assert.Equal(t, "AB", g.names(), "by distance")
	assert.False(t, results[0].Finished)
}

func TestWrongWayNoticeComesAfterASecondAndIsWithdrawn(t *testing.T) {
	g := newRig(t, sprint(1), -10)
	g.cars[0].facing = -1
	assert.False(t, g.run(time.Second - 2*tick).Cars[0].WrongWay)
	assert.True(t, g.run(tick).Cars[0].WrongWay)
	g.run(time.Second)
	g.cars[0].facing = 1
	assert.False(t, g.run(tick).Cars[0].WrongWay)
	assert.Len(t, g.seen(race.WrongWay), 1)
	assert.Len(t, g.seen(race.RightWay), 1)
}

func TestADriverWhoMovesWithoutProgressIsStuck(t *testing.T) {
	config := sprint(1)
	config.StuckTime = 5 * time.Second
	g := newRig(t, config, 12, 0)
	require.NoError(t, g.SetControl(1, race.Manual))
	for range 11 {
		g.run(time.Second / 2)
		g.cars[0].speed *= -1
	}
	require.Len(t, g.seen(race.Respawned), 1, "a person is left alone")
	assert.Equal(t, race.Event{Kind: race.Respawned, Car: 0, Time: 5 * time.Second}, g.seen(race.Respawned)[0])
}
