package race_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
)

func TestAReplayThatHandsItselfLapsIsNotTheExpectedRace(t *testing.T) {
	r := rally(t, race.DefaultConfig(), daily(t)[0], 1, 1)
	expected := r.Setup()
	require.NoError(t, r.Record())
	gift := race.Restart{Laps: []int{2}, BestLaps: []time.Duration{time.Millisecond}, PaceSpeed: 100}
	require.NoError(t, r.Restart(gift))
	step(r, 300)

	replay := stored(t, r)
	require.NoError(t, replay.Verify(nil), "its results do follow from its commands")
	assert.Equal(t, []race.Command{{Method: "Restart", Car: race.NoCar, Restart: &gift}}, must(replay.Commands()))
	err := replay.VerifyAs(expected, nil)
	assert.ErrorIs(t, err, sim.ErrMismatch)
	assert.ErrorContains(t, err, "calls Restart")
}

func TestAReplayIsVerifiedAgainstTheRaceThatWasExpected(t *testing.T) {
	roads := daily(t)
	r := rally(t, race.DefaultConfig(), roads[0], 2, 1)
	require.NoError(t, r.Record())
	step(r, 200)
	require.NoError(t, r.Respawn(1))
	step(r, 20)
	replay := stored(t, r)
	assert.Equal(t, []race.Command{{Tick: 200, Method: "Respawn", Car: 1}}, must(replay.Commands()))

	renamed := r.Setup()
	renamed.Entrants[0].Name = "anybody"
	require.NoError(t, replay.VerifyAs(renamed, nil))
	data, read := must(replay.AppendBinary(nil)), new(race.Replay)
	require.NoError(t, read.UnmarshalAs(renamed, data))
	assert.Same(t, roads[0], read.Setup().Track)
	require.NoError(t, read.Verify(nil))

	slower := physics.DefaultTruckConfig()
	slower.TopSpeed--
	for want, change := range map[string]func(*race.Setup){
		"Laps:3":          func(s *race.Setup) { s.Config.Laps = 4 },
		"Version:3":       func(s *race.Setup) { s.Config.Version = 1 },
		"another track":   func(s *race.Setup) { s.TrackHash = roads[1].Hash() },
		"2 cars, not 1":   func(s *race.Setup) { s.Entrants = s.Entrants[:1] },
		"car 0 has anoth": func(s *race.Setup) { s.Models[0].Settings = must(physics.NewTruck(slower)).Spec().Settings },
		"car 1 has anoth": func(s *race.Setup) { s.Entrants[1].Class = "GT" },
	} {
		expected := r.Setup()
		change(&expected)
		err := replay.VerifyAs(expected, nil)
		assert.ErrorIs(t, err, sim.ErrMismatch)
		assert.ErrorContains(t, err, want)
		assert.Equal(t, err, read.UnmarshalAs(expected, data))
	}
}
