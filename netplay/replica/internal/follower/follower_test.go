package follower_test

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/ai"
	"github.com/racekit-go/racekit/netplay/replica/internal/follower"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/race/rules"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// stewards penalises a car for a button, and gives it the flag for any command.
type stewards struct{ rules.Base[int, int] }

func newStewards() rules.Based { return &stewards{rules.Base[int, int]{Kind: "stewards"}} }

func (s *stewards) Before(t *race.Tower) {
	for _, car := range t.Cars() {
		if car.Pressed() != 0 {
			car.Penalize(scoring.Penalty{Time: time.Second})
			t.Tell(car.Number(), "penalty", "")
		}
	}
}

func (s *stewards) Command(t *race.Tower, car int, _ string) error {
	t.Cars()[car].Finish()
	return nil
}

func circle() *track.Track {
	layout := track.Layout{Verge: 10, Outside: track.Grass}
	for i := range 200 {
		layout.Waypoints = append(layout.Waypoints, track.Waypoint{Pos: sim.Direction(float64(i) * math.Pi / 100).Scale(40), Left: 20, Right: 20})
	}
	return must(track.New(layout))
}

// duel is a race with no countdown between a person on pole and the AI.
func duel(t *testing.T, laps int) *race.Race {
	t.Helper()
	config := race.DefaultConfig()
	config.Laps, config.Countdown = laps, 0
	truck := func() physics.Vehicle { return must(physics.NewTruck(physics.DefaultTruckConfig())) }
	r, err := race.Parts{
		Track: circle(),
		Rules: []race.Rule{newStewards()},
		Entries: []race.Entry{
			{Name: "A", Vehicle: truck(), Human: true},
			{Name: "B", Vehicle: truck(), Driver: must(ai.NewRally(ai.Medium.Profile(), 1, 1))},
		},
	}.New(config)
	require.NoError(t, err)
	return r
}

func step(r *race.Race, ticks int) {
	for range ticks {
		r.Step(nil)
	}
}

func view(r *race.Race) (v race.View) {
	r.View(&v)
	return v
}

func kinds(events []race.Event) (all []race.EventKind) {
	for _, e := range events {
		all = append(all, e.Kind)
	}
	return all
}

// reset gives a follower the race's state, and returns what it has missed.
func reset(t require.TestingT, f *follower.Follower, r *race.Race) []race.Event {
	r.AppendSteps(nil)
	missed, err := f.Reset(must(r.AppendState(nil)), nil)
	require.NoError(t, err)
	return missed
}

func follow(t require.TestingT, r *race.Race) *follower.Follower {
	f := must(follower.New(r.Setup(), nil, rules.Book(newStewards)))
	require.Empty(t, reset(t, f, r))
	return f
}

func shown(f *follower.Follower) (v race.View) {
	f.View(&v)
	return v
}

func TestAPredictionShowsNoResult(t *testing.T) {
	r := duel(t, 1)
	require.NoError(t, r.SetControl(0, race.Manual))
	require.NoError(t, r.SetAwaited(1, true))
	require.NoError(t, r.SetAwaited(0, false))
	var last []race.Event
	f := follow(t, r)
	for r.Phase() != race.Over {
		must(f.Follow(r.AppendSteps(nil), nil))
		last = r.Step(last[:0])
	}
	require.NoError(t, f.Rewind())
	early := f.Predict(0, physics.Input{Buttons: 2}, nil)
	require.Equal(t, race.Over, f.Predicted().Phase())
	require.Positive(t, view(f.Predicted()).Cars[0].Penalty)

	v := shown(f)
	assert.Empty(t, early)
	assert.Equal(t, race.Racing, v.Phase)
	assert.Equal(t, []any{false, 0, time.Duration(0), time.Duration(0)}, []any{v.Cars[1].Finished, v.Cars[1].Laps, v.Cars[1].LastLap, v.Cars[0].Penalty})

	assert.Equal(t, last, must(f.Follow(r.AppendSteps(nil), nil)))
	require.NoError(t, f.Rewind())
	assert.Equal(t, view(r), shown(f))
}

func TestARaceThatHasDivergedShowsNoResultOfItsOwn(t *testing.T) {
	r := duel(t, 3)
	step(r, 1)
	f := follow(t, r)
	require.NoError(t, f.Known().Command("stewards", 0, "finish"))
	for range 2 {
		step(r, 3)
		events, err := f.Follow(r.AppendSteps(nil), nil)
		require.ErrorIs(t, err, sim.ErrDiverged)
		require.NoError(t, f.Rewind())
		assert.Empty(t, events)
		assert.False(t, shown(f).Cars[0].Finished)
		assert.Equal(t, race.Racing, shown(f).Phase)
	}
	assert.Empty(t, reset(t, f, r))
	step(r, 3)
	must(f.Follow(r.AppendSteps(nil), nil))
}

func TestAResetTellsOfTheResultsThatWereMissed(t *testing.T) {
	r := duel(t, 1)
	require.NoError(t, r.SetAwaited(1, true))
	require.NoError(t, r.SetAwaited(0, false))
	f := follow(t, r)
	var last []race.Event
	for r.Phase() != race.Over {
		last = r.Step(last[:0])
	}
	missed := reset(t, f, r)
	require.Equal(t, []race.EventKind{race.OrderChanged, race.LapDone, race.Finished, race.Ended}, kinds(missed))
	assert.Equal(t, last[len(last)-3:], missed[1:])
	assert.Empty(t, reset(t, f, r))
}

func TestAResetTakesNoLapsThatWereGivenBackForDriven(t *testing.T) {
	r := duel(t, 3)
	f := follow(t, r)
	require.NoError(t, r.Restart(race.Restart{Clock: time.Minute, Laps: []int{1, 1}, PaceSpeed: 20}))
	assert.Empty(t, reset(t, f, r))
}
