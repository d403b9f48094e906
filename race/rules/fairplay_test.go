package rules_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/race/rules"
	"github.com/racekit-go/racekit/sim"
)

// stopInBox takes car A into the lane from a distance round the first lap, and stops it in its box.
func (l *league) stopInBox(from float64) {
	l.drive(from, 20)
	l.cars[0].pitting = true
	l.drive(200+rules.Box(bowl, 0), 20)
	l.cars[0].speed = 0
	l.step()
}

func TestACarThatIsMovedOutOfItsBoxStillWaitsForItsService(t *testing.T) {
	l := newLeague(t, 3, 0, 30)
	l.order("penalize 0 stop-go")
	l.stopInBox(130)
	l.cars[0].at, l.cars[0].pitting = 175, false // as a respawn's run-up does
	l.wait(5 * time.Second)
	assert.InDelta(t, 2+10-5, l.pits.Visit(0).Held.Duration().Seconds(), 0.1)
	l.wait(8 * time.Second)
	assert.False(t, l.pits.Visit(0).In)
}

func TestBackingOutOfTheLaneMakesNoSecondStop(t *testing.T) {
	l := newLeague(t, 3, 2, 30)
	l.stopInBox(130)
	l.wait(3 * time.Second)
	l.cars[0].speed = -10
	l.wait(3 * time.Second)
	require.False(t, l.pits.Visit(0).In)
	l.stopInBox(0)
	assert.Equal(t, 1, l.pits.Visit(0).Stops)
	l.drive(370, 20)
	l.cars[0].pitting = false
	l.pit(1, 20, true)
	assert.Equal(t, 2, l.pits.Visit(0).Stops)
}

func TestCrossingTheVergeToABoxSavesNoTime(t *testing.T) {
	l := newLeague(t, 3, 0, 30)
	l.stopInBox(215)
	assert.InDelta(t, 2+15/l.pits.Limit(), l.pits.Visit(0).Held.Duration().Seconds(), 0.06)
}

func TestADriveThroughIsNotServedAfterTheCarsRaceIsOver(t *testing.T) {
	l := newLeague(t, 3, 0, 30, 1)
	l.order("penalize 0 drive-through")
	l.drive(130, 30)
	l.cars[0].pitting = true
	l.drive(250, 20)
	require.NoError(t, l.Retire(0))
	l.drive(370, 20)
	assert.Equal(t, 1, l.stewards.Record(0).DriveThroughs)
}

func TestARedFlagBurnsNoFuelAndDisqualifiesNobody(t *testing.T) {
	l := newLeague(t, 9, 0, 40)
	l.wait(time.Second)
	l.order("penalize 0 drive-through")
	l.drive(l.stewards.Record(0).Deadline-20, 40)
	l.order("red")
	left := l.fuel.Left(0)
	l.wait(time.Second) // a puppet does not brake
	assert.Equal(t, []any{left, false}, []any{l.fuel.Left(0), l.stewards.Record(0).Disqualified})
}

func TestADisqualificationCanBePardoned(t *testing.T) {
	for _, pardon := range []string{"pardon 0 disqualify", "pardon 0 all"} {
		l := newLeague(t, 1, 0, 40, 30)
		l.wait(35 * time.Second)
		require.Equal(t, []bool{true, false}, []bool{l.car(0).Finished, l.car(1).Finished})
		assert.ErrorIs(t, l.Command("stewards", race.NoCar, "pardon 0 disqualify"), sim.ErrInvalid)
		l.order("penalize 0 disqualify")
		require.Equal(t, "B", l.Results()[0].Name)
		l.order(pardon)
		assert.Equal(t, []any{"A", false, false}, []any{l.Results()[0].Name, l.Results()[0].Disqualified, l.stewards.Record(0).Disqualified})
	}
}

func TestADriveThroughIsNotServedUnderAYellowAndItsDeadlineWaits(t *testing.T) {
	l := newLeague(t, 9, 0, 30)
	l.order("penalize 0 drive-through")
	l.order("yellow")
	l.pit(0, 20, false)
	assert.Equal(t, 1, l.stewards.Record(0).DriveThroughs)
	l.drive(5*bowl.Length(), 60)
	l.order("green")
	l.pit(6, 20, false)
	assert.Equal(t, "A served drive-through", l.told[len(l.told)-1])
	assert.Zero(t, l.car(0).Penalty)
}

func TestOnlyTheCostOfACutIsTurnedIntoLaps(t *testing.T) {
	l := newLeague(t, 0, 0, 30)
	l.drive(100, 30)
	l.cars[0].lane = 25
	l.drive(200, 30)
	l.cars[0].lane = 0
	l.order("penalize 0 2m")
	l.drive(1e9, 30)
	require.Equal(t, 1, l.stewards.Record(0).Cuts)
	assert.Equal(t, l.car(0).Laps, l.Results()[0].Laps)
}
