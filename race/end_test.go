package race_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/ai"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/race/rules"
	"github.com/racekit-go/racekit/sim"
)

func TestALapThatIsTakenBackIsNoBestLap(t *testing.T) {
	g := newRig(t, sprint(9), 50, 46)
	g.run(21 * time.Second)
	g.cars[0].speed = 100
	g.run(6 * time.Second)
	quick := g.Results()[0].BestLap
	g.end(t)
	assert.Equal(t, []int{2, 2}, g.laps())
	assert.Greater(t, g.Results()[0].BestLap, quick+3*time.Second)
}

func TestAnAmendmentIsInTheReplayWhereverItIsPlayedFrom(t *testing.T) {
	config := race.DefaultConfig()
	config.Laps = 6
	parts, err := rally(t, config, daily(t)[0], 2, 1).Setup().Parts(nil, nil)
	require.NoError(t, err)
	for i := range parts.Entries {
		parts.Entries[i].Driver, err = ai.NewRally(ai.Hard.Profile(), 1, i)
		require.NoError(t, err)
	}
	parts.Rules = []race.Rule{rules.NewStewards(rules.DefaultStewardConfig())}
	r, err := parts.New(config)
	require.NoError(t, err)
	require.NoError(t, r.Record())
	_, err = r.Amend("stewards", "penalize 0 5s", nil)
	assert.ErrorIs(t, err, sim.ErrPhase)
	for r.Phase() != race.Over {
		r.Step(nil)
	}

	raced := r.Results()
	for _, order := range []string{"delete 0 1", "delete 0 6", "penalize 0 10m", "penalize 1 disqualify", "pardon 1 disqualify"} {
		events, err := r.Amend("stewards", order, nil)
		require.NoError(t, err, order)
		assert.Len(t, events, 1, order)
	}
	for _, order := range []string{"delete 0 1", "restore 0 2", "delete 0 7", "delete 0 0", "delete 0 best", "yellow"} {
		_, err := r.Amend("stewards", order, nil)
		assert.ErrorIs(t, err, sim.ErrInvalid, order)
	}
	assert.NotEqual(t, raced, r.Results())

	replay := stored(t, r).With(rules.Book())
	assert.Equal(t, r.Results(), replay.Results())
	require.NoError(t, replay.Verify(nil))
	assert.ErrorIs(t, replay.VerifyAs(r.Setup(), nil), sim.ErrMismatch)
	playback, err := replay.Play(nil)
	require.NoError(t, err)
	for _, tick := range []sim.Tick{r.Tick(), r.Tick() - 1, r.Tick()} { // from a keyframe, which has no first lap
		require.NoError(t, playback.Seek(tick))
	}
}

func TestOnlyARestartOfTheSameCarsFallsBack(t *testing.T) {
	stopped, g := newRig(t, sprint(9), 50), newRig(t, sprint(9), 50, 46)
	assert.ErrorIs(t, g.FallBackOn(nil), sim.ErrInvalid)
	assert.ErrorIs(t, g.FallBackOn(stopped.Race), sim.ErrMismatch)
	assert.ErrorIs(t, stopped.FallBackOn(g.Race), sim.ErrPhase)
}
