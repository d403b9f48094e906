package race_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
)

func TestARuleSeesWhatTheViewShows(t *testing.T) {
	g := newSlotted(t, sprint(3), 20, 30)
	v := g.run(2 * time.Second)
	require.NoError(t, g.try(func(tower *race.Tower) {
		assert.Equal(t, []any{v.Tick, v.Clock, v.Phase, []int{1, 0}}, []any{tower.Tick(), tower.Clock(), tower.Phase(), tower.Order()})
		assert.Same(t, g.Track(), tower.Track())
		for i, car := range tower.Cars() {
			assert.Equal(t, v.Cars[i], car.View())
			assert.Equal(t, []any{i, v.Cars[i].Distance, v.Cars[i].Body, true}, []any{car.Number(), car.Distance(), car.Body(), car.Running()})
		}
	}))
}

func TestRivalsAreRightInTheStepThatCrossesTheLine(t *testing.T) {
	g := newSlotted(t, sprint(3), 30, 30)
	g.cars[1].at = -20
	g.after = func(tower *race.Tower) {
		ahead, _ := tower.Cars()[1].Rival(1)
		assert.InDelta(t, 20, ahead.Gap, 0.1, "tick %d", tower.Tick())
	}
	assert.Equal(t, 1, g.run(20 * time.Second).Cars[1].Laps)
}

func TestARuleThatSortsWhatItSeesHarmsNothing(t *testing.T) {
	g := newSlotted(t, sprint(3), 30, 20)
	g.after = func(tower *race.Tower) {
		assert.Equal(t, []int{0, 0}, []int{tower.Cars()[0].Number(), tower.Order()[0]})
		slices.Reverse(tower.Cars())
		slices.Reverse(tower.Order())
	}
	assert.Equal(t, []int{0, 1}, g.run(time.Second).Order)
}

func TestAButtonIsPressedOnceHoweverLongItIsHeld(t *testing.T) {
	g := newScripted(t, 1)
	var down, pressed []uint16
	g.keep(func(c race.Car) {
		down, pressed = append(down, c.Input().Buttons), append(pressed, c.Pressed())
		c.Drive(flatOut) // which lets go of no button
	})
	given := []uint16{0, 1, 1, 0x8001, 0x8000, 0x8001, 0}
	for _, buttons := range given {
		g.input(physics.Input{Buttons: buttons})
		g.tick()
	}
	assert.Equal(t, given, down)
	assert.Equal(t, []uint16{0, 1, 0, 0x8000, 0, 1, 0}, pressed)
}

func TestPushesAddUpToABound(t *testing.T) {
	g := newScripted(t, 1)
	push := func(c race.Car) { c.Push(sim.Vec2{X: 120, Y: 160}, -20) }
	g.to(0, push)
	body := view(g.Race).Cars[0].Body
	assert.Equal(t, []float64{120, 160, -20}, []float64{body.Vel.X, body.Vel.Y, body.Spin})
	g.to(0, push)
	body = view(g.Race).Cars[0].Body
	assert.Equal(t, []float64{180, 240, -30}, []float64{body.Vel.X, body.Vel.Y, body.Spin})
}

func TestTheLowestLimitHoldsForOneStep(t *testing.T) {
	g := newScripted(t, 1)
	g.input(flatOut)
	g.keep(func(c race.Car) {
		c.Limit(20)
		c.Limit(10)
		c.Limit(15)
	})
	top := 0.0
	for range 120 {
		top = max(top, g.tick().Body.Vel.Len())
	}
	assert.InDelta(t, 9.95, top, 0.05, "it settles just under the limit")
	g.before = nil
	assert.Greater(t, g.tick().Body.Vel.Len(), 10.0)
}

func TestALimiterHoldsASteadyThrottle(t *testing.T) {
	g := newScripted(t, 1)
	g.input(flatOut)
	g.keep(func(c race.Car) {
		assert.Equal(t, c.Input(), c.Applied(), "before the step")
		c.Limit(10)
	})
	g.run(2 * time.Second)
	var throttles []int8
	g.after = func(tower *race.Tower) { throttles = append(throttles, tower.Cars()[0].Applied().Throttle) }
	g.run(time.Second / 4)
	assert.Positive(t, slices.Min(throttles))
	assert.Less(t, slices.Max(throttles), int8(physics.Full/4))
}

func TestACarOverItsLimitSlowsAsOnFullBrakes(t *testing.T) {
	g := newScripted(t, 1)
	g.input(flatOut)
	speed := g.run(2 * time.Second).Cars[0].Body.Vel.Len()
	g.keep(func(c race.Car) { c.Limit(0) })
	assert.InDelta(t, speed-g.Specs()[0].Braking*sim.Dt, g.tick().Body.Vel.Len(), 1e-9)
	assert.Zero(t, g.run(3 * time.Second).Cars[0].Body.Vel.Len())
}

func TestNitroHeldUnderALimitFiresOnce(t *testing.T) {
	g := newScripted(t, 1)
	g.input(physics.Input{Throttle: physics.Full, Nitro: true})
	g.keep(func(c race.Car) { c.Limit(5) })
	g.run(3 * time.Second)
	g.before = nil
	assert.Equal(t, 2, g.run(time.Second).Cars[0].Gauges.Canisters)
}

func TestACarThatARuleHoldsIsNotStuck(t *testing.T) {
	respawns := func(hold func(race.Car)) int {
		g := newSlotted(t, race.DefaultConfig(), 0)
		g.keep(hold)
		return g.run(10 * time.Second).Cars[0].Respawns
	}
	assert.Positive(t, respawns(func(c race.Car) { c.Limit(50) }))
	assert.Zero(t, respawns(func(c race.Car) { c.Limit(0) }))
	assert.Zero(t, respawns(func(c race.Car) { c.Drive(physics.Input{}) }))
}

func TestSharesOfGripMultiplyForOneStep(t *testing.T) {
	lost := func(shares ...float64) (first, second float64) {
		g := newScripted(t, 1)
		g.to(0, func(c race.Car) {
			c.Push(c.Body().Facing.Left().Scale(30), 0)
			for _, share := range shares {
				c.Grip(share)
			}
		})
		speed := g.tick().Body.Vel.Len()
		return 30 - speed, speed - g.tick().Body.Vel.Len()
	}
	dry, next := lost()
	icy, afterIce := lost(0.25)
	twice, _ := lost(0.5, 0.5)
	assert.Less(t, icy, dry/2)
	assert.Equal(t, icy, twice)
	assert.InEpsilon(t, next, afterIce, 0.2)
}

func TestADrivenCarStillShowsItsDriversInput(t *testing.T) {
	g, own := newScripted(t, 1), newScripted(t, 1)
	brake := physics.Input{Brake: physics.Full}
	g.input(brake)
	g.keep(func(c race.Car) { c.Drive(flatOut) })
	own.input(flatOut)
	driven := g.run(time.Second).Cars[0]
	assert.Equal(t, own.run(time.Second).Cars[0].Body, driven.Body)
	assert.Equal(t, brake, driven.Input)
	g.before = nil
	assert.Less(t, g.tick().Body.Vel.Len(), driven.Body.Vel.Len())
}

func TestOnlyItsOwnerMovesAnOwnersCar(t *testing.T) {
	g := newScripted(t, 1)
	require.NoError(t, g.SetControl(0, race.Remote))
	body := g.tick().Body
	g.keep(func(c race.Car) {
		c.Push(sim.Vec2{X: 10}, 1)
		c.Drive(flatOut)
	})
	assert.Equal(t, body.Pos, g.run(time.Second).Cars[0].Body.Pos)
}

func TestAGhostIsDrivenThroughForItsTime(t *testing.T) {
	contacts := func(d time.Duration) int {
		g := newScripted(t, 3)
		g.to(2, func(c race.Car) {
			c.Push(c.Body().Facing.Scale(30), 0)
			if d > 0 {
				c.Ghost(d)
				c.Ghost(0) // which does not shorten it
			}
		})
		assert.Equal(t, d > 0, g.run(2*time.Second - sim.TickTime).Cars[2].Ghost)
		assert.False(t, g.run(2 * sim.TickTime).Cars[2].Ghost)
		return len(g.seen(race.Contact))
	}
	assert.Positive(t, contacts(0))
	assert.Zero(t, contacts(2*time.Second))
}

func TestARuleRespawnsOnlyACarThatIsRacing(t *testing.T) {
	g := newScripted(t, 2)
	g.tick()
	g.to(1, race.Car.Retire)
	g.to(0, race.Car.Respawn)
	g.to(1, race.Car.Respawn)
	car := g.tick()
	assert.True(t, car.Ghost)
	assert.InDelta(t, 0, car.Spot.Offset, 0.01)
	require.Len(t, g.seen(race.Respawned), 1)
	assert.Equal(t, 0, g.seen(race.Respawned)[0].Car)
}

func TestACarThatFinishesBeforeItsRespawnIsLeftAlone(t *testing.T) {
	g := newSlotted(t, sprint(1), 30, 10)
	g.keep(func(c race.Car) {
		if c.Distance()+30*sim.Dt > c.Track().Length() {
			c.Respawn()
		}
	})
	assert.True(t, g.run(20 * time.Second).Cars[0].Finished)
	assert.Empty(t, g.seen(race.Respawned))
}

func TestPenaltiesAddUpAndChangeTheResults(t *testing.T) {
	for name, test := range map[string]struct {
		given []scoring.Penalty
		order string
		time  time.Duration
	}{
		"time":         {[]scoring.Penalty{{Time: time.Second}, {Time: time.Second}}, "BAC", 2 * time.Second},
		"taken back":   {[]scoring.Penalty{{Time: time.Minute, Places: 1}, {Time: -time.Hour, Places: -2}}, "ABC", 0},
		"places":       {[]scoring.Penalty{{Places: 1}, {Places: 1}}, "BCA", 0},
		"disqualified": {[]scoring.Penalty{{Disqualify: true}, {}}, "BCA", 0},
		"the most":     {slices.Repeat([]scoring.Penalty{{Time: race.MaxDuration, Places: race.MaxCars, CostsLaps: true}}, 20), "BCA", race.MaxDuration},
	} {
		g := newSlotted(t, sprint(1), 30, 28, 20)
		for _, p := range test.given {
			g.to(0, func(c race.Car) { c.Penalize(p) })
		}
		assert.Equal(t, test.time, g.finish().Cars[0].Penalty, name)
		assert.Equal(t, test.order, g.names(), name)
	}
}

func TestCarsFinishInTheOrderThatTheyAreToldTo(t *testing.T) {
	timed := sprint(0)
	timed.Duration = time.Minute
	for laps, config := range map[int]race.Config{3: sprint(3), 1: timed} {
		g := newSlotted(t, config, 30, 20, 10)
		g.run(5 * time.Second)
		for _, car := range []int{2, 1, 2} {
			g.to(car, race.Car.Finish)
		}
		g.tick()
		assert.Equal(t, []int{2, 1, 0}, view(g.Race).Order)
		finished := g.seen(race.Finished)
		require.Len(t, finished, 2)
		assert.Equal(t, race.Event{Kind: race.Finished, Car: 2, Lap: laps, Time: 5 * time.Second}, finished[0])
		g.finish()
		assert.Equal(t, "CBA", g.names())
		assert.Less(t, g.Results()[0].Time, g.Results()[1].Time)
	}
}

func TestACarThatFinishesAtTheGreenStillTakesItsPenalty(t *testing.T) {
	g := newScripted(t, 1)
	g.keep(func(c race.Car) {
		c.Penalize(scoring.Penalty{Time: time.Second})
		c.Finish()
	})
	g.finish()
	assert.Equal(t, time.Second, g.Results()[0].PenaltyTime)
}

func TestNoCarFinishesBeforeTheGreen(t *testing.T) {
	g := newSlotted(t, race.DefaultConfig(), 30)
	g.to(0, race.Car.Finish)
	assert.False(t, g.tick().Finished)
}

func TestRetiredCarsArePlacedByDistanceAndEliminatedOnesByWhenTheyWentOut(t *testing.T) {
	order := func(out func(race.Car)) (string, []int) {
		g := newSlotted(t, sprint(3), 60, 30, 10, 1)
		g.run(4 * time.Second)
		require.NoError(t, g.Retire(0))
		for _, car := range []int{1, 2, 1} {
			g.to(car, out)
		}
		return g.names(), g.run(time.Second).Order
	}
	names, live := order(race.Car.Retire)
	assert.Equal(t, []any{"ABCD", []int{0, 1, 2, 3}}, []any{names, live})
	names, live = order(race.Car.Eliminate)
	assert.Equal(t, []any{"DCBA", []int{3, 2, 1, 0}}, []any{names, live})
}
