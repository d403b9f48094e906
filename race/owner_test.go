package race_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// pair is two owners' trucks and an AI's, standing on the grid, with a fourth car far away.
func pair(t *testing.T) (*race.Race, func(car int, ticks sim.Tick) race.Report) {
	var entries []race.Entry
	for i := range 16 {
		entries = append(entries, race.Entry{Name: fmt.Sprint(i), Vehicle: truck(t), Driver: idle{}})
	}
	r := must(race.New(sprint(3), circle(t, 300), entries))
	require.NoError(t, r.SetControl(0, race.Remote))
	require.NoError(t, r.SetControl(1, race.Remote))
	step(r, 1)
	return r, func(car int, ticks sim.Tick) race.Report {
		step(r, int(ticks))
		v := view(r)
		return race.Report{Handover: v.Cars[car].Handover, Tick: v.Tick, Body: v.Cars[car].Body, Canisters: v.Cars[car].Gauges.Canisters}
	}
}

func TestEachKindOfCheatIsRefusedAndItsOwnerPutRight(t *testing.T) {
	for name, c := range map[string]struct {
		cheat   func(*race.Report)
		want    error
		offence scoring.Offence
	}{
		"teleport":     {func(r *race.Report) { r.Body.Pos.Y += 30 }, race.ErrTeleport, scoring.Teleport},
		"instant pace": {func(r *race.Report) { r.Body.Vel.Y = 40 }, race.ErrSpeed, scoring.Overdriving},
		"fast clock":   {func(r *race.Report) { r.Tick += 16 }, race.ErrSpeed, scoring.WrongClock},
		"extra nitro":  {func(r *race.Report) { r.Canisters = -1 }, race.ErrSpeed, scoring.Speeding},
		"distant hit":  {func(r *race.Report) { r.Shoves = []race.Shove{{Car: 15, Vel: sim.Vec2{X: 1}}} }, race.ErrHit, scoring.FalseHit},
		"huge hit":     {func(r *race.Report) { r.Shoves = []race.Shove{{Car: 2, Vel: sim.Vec2{X: 90}}} }, race.ErrHit, scoring.FalseHit},
	} {
		r, honest := pair(t)
		report := honest(0, 3)
		before := report.Body
		c.cheat(&report)
		require.ErrorIs(t, r.Report(0, report), c.want, name)
		events := r.Step(nil)
		require.Len(t, events, 1, name)
		assert.Equal(t, race.Violated, events[0].Kind, name)
		assert.Equal(t, c.offence, events[0].Violation.Offence, name)
		assert.False(t, events[0].Violation.Serious, name)
		assert.Equal(t, before, view(r).Cars[0].Body, name)
		assert.Equal(t, report.Handover+1, view(r).Cars[0].Handover, name)
		assert.NoError(t, r.Report(0, honest(0, 3)), name)
	}
}

func TestASustainedCheatIsRefused(t *testing.T) {
	// Each accelerates as a truck can, up to a speed, and says so or claims a lower one.
	drive := func(top, claimed, outwards float64) error {
		r, honest := pair(t)
		spot, speed := view(r).Cars[0].Spot, 0.0
		for range 400 {
			report := honest(0, 3)
			speed = min(speed+0.5, top)
			spot = r.Track().SpotAt(spot.Distance+speed/20, spot.Offset-outwards)
			road := r.Track().Direction(spot)
			report.Body = physics.Body{Pos: r.Track().Point(spot), Facing: road, Vel: road.Scale(min(speed, claimed))}
			if err := r.Report(0, report); err != nil {
				return err
			}
		}
		return nil
	}
	assert.NoError(t, drive(45, 45, 0))
	assert.ErrorIs(t, drive(50, 50, 0), race.ErrSpeed, "11% over the top speed")
	assert.ErrorIs(t, drive(60, 45, 0), race.ErrSpeed, "faster than it says")
	assert.ErrorContains(t, drive(30, 30, 0.1), "beyond a wall")
}

func TestAShoveIsPassedOnOnceEvenWhenBothSidesReportIt(t *testing.T) {
	r, honest := pair(t)
	first, second := honest(0, 3), honest(1, 0)
	push := sim.Vec2{X: 0.9}
	first.Shoves, second.Shoves = []race.Shove{{Car: 1, Vel: push}, {Car: 2, Vel: push.Scale(20)}}, []race.Shove{{Car: 0, Vel: push.Scale(-1)}}
	garbled := first
	garbled.Shoves = []race.Shove{{Car: 2, Vel: sim.Vec2{X: math.NaN()}}}
	require.ErrorIs(t, r.Report(0, garbled), sim.ErrInvalid)
	require.NoError(t, r.Report(0, first))
	require.NoError(t, r.Report(0, first))
	require.NoError(t, r.Report(1, second))

	restored, _ := pair(t)
	require.NoError(t, restored.UnmarshalBinary(save(t, r)))
	events := restored.Step(nil)
	require.Len(t, events, 2)
	assert.Equal(t, race.Shove{Car: 0, Vel: push, Until: 0.45}, events[0].Shove)
	assert.Equal(t, 1, events[0].Car)
	assert.InDelta(t, 1, events[1].Shove.Vel.Len(), 1e-9, "standing trucks cannot shove each other hard")
	assert.NotZero(t, view(restored).Cars[2].Body.Vel, "the server applies an AI's")
}

// An honest owner can hit what a frame shows of a car whose reports come in bursts. That car is long gone, and feels nothing.
func TestAHitOnACarThatIsCatchingUpAfterAStallIsBelievedAndNotPassedOn(t *testing.T) {
	r, report := pair(t)
	start := view(r).Cars[1].Spot
	place := func(car int, tick sim.Tick, ahead, speed float64, shoves ...race.Shove) error {
		told := report(car, 0)
		told.Tick, told.Shoves = tick, shoves
		spot := r.Track().SpotAt(start.Distance+ahead, start.Offset)
		told.Body.Pos, told.Body.Facing = r.Track().Point(spot), r.Track().Direction(spot)
		told.Body.Vel = told.Body.Facing.Scale(speed)
		return r.Report(car, told)
	}
	speedUp := func(car int, tick sim.Tick) error { return place(car, tick, float64(tick*tick)/720, float64(tick)/6) }
	// Both drive off. The first stops 30 m on. The second's reports are held up, and then come in two bursts.
	for tick := sim.Tick(3); tick <= 216; tick += 3 {
		step(r, int(tick-view(r).Tick))
		if left := float64(max(180-tick, 0)) / 60; tick > 120 {
			require.NoError(t, place(0, tick, 30-10*left*left, 20*left))
		} else {
			require.NoError(t, speedUp(0, tick))
		}
		if tick <= 99 {
			require.NoError(t, speedUp(1, tick))
		}
	}
	step(r, 1)
	for tick := sim.Tick(102); tick <= 216; tick += 3 {
		require.NoError(t, speedUp(1, tick))
		if tick == 135 {
			step(r, 3)
			require.Less(t, view(r).Cars[1].Body.Pos.Sub(view(r).Cars[0].Body.Pos).Len(), 6.0, "one frame has them side by side")
		}
	}
	step(r, 14)
	require.Greater(t, view(r).Cars[1].Body.Pos.Sub(view(r).Cars[0].Body.Pos).Len(), 40.0)
	assert.NoError(t, place(0, 234, 30, 0, race.Shove{Car: 1, Vel: sim.Vec2{X: 1}}))
	assert.Empty(t, r.Step(nil))
}

func TestAnOwnerIgnoresAShoveThatItHasResolvedItself(t *testing.T) {
	r, _ := pair(t)
	v, vehicle := view(r), truck(t)
	own := must(race.NewOwnCar(r.Track(), vehicle, 0, slices.Repeat([]physics.Spec{vehicle.Spec()}, len(v.Cars))))
	require.True(t, own.Follow(v.Tick, &v.Cars[0]))
	require.False(t, own.Follow(v.Tick, &v.Cars[0]))
	body := v.Cars[0].Body
	v.Cars[1].Body.Pos, v.Cars[1].Body.Vel = body.Pos.AddScaled(body.Facing, -4.1), body.Facing.Scale(20)
	own.Step(physics.Input{}, &v)
	assert.InDelta(t, 13, vehicle.Body().Speed(), 0.5)
	assert.InDelta(t, 13, own.Report().Shoves[0].Vel.Len(), 0.5)
	assert.False(t, own.Take(race.Shove{Car: 1, Vel: body.Facing, Until: 20}))
	assert.True(t, own.Take(race.Shove{Car: 2, Vel: body.Facing, Until: 20}))
	assert.InDelta(t, 14, vehicle.Body().Speed(), 0.5)
	own.Take(race.Shove{Car: 2, Vel: body.Facing.Scale(50), Until: 20})
	assert.InDelta(t, 20, vehicle.Body().Speed(), 1e-9)
}

func TestHandingOverToAndFromTheAIMakesNoJump(t *testing.T) {
	r, players := ownersRace(daily(t)[0], false, 3)
	players = players[:1]
	players[0].up.latency, players[0].down.latency = 3, 3
	last := view(r).Cars[0].Body
	for now := range sim.Tick(900) {
		if control, due := map[sim.Tick]race.Control{300: race.Computer, 600: race.Remote}[now]; due {
			require.NoError(t, r.SetControl(0, control))
		}
		exchange(r, now, players, func(err error) { t.Error(err) })
		body := view(r).Cars[0].Body
		if now >= 300 && now < 330 || now >= 600 && now < 630 {
			require.Greater(t, body.Vel.Len(), 5.0)
			require.Less(t, body.Pos.Sub(last.Pos.AddScaled(last.Vel, sim.Dt)).Len(), 1.0, "tick %d", now)
		}
		last = body
	}
}
