package race_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/racekit-go/racekit/internal/version"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
)

func save(t require.TestingT, r *race.Race) []byte {
	data, err := r.AppendBinary(nil)
	require.NoError(t, err)
	return data
}

func TestPinnedRallySet(t *testing.T) {
	for rules, want := range map[int]struct{ races, checkpoints string }{
		version.Two:   {"5d8be413320e3367", "804ecf50ff63a6d0"},
		version.Three: {"5d8be413320e3367", "d79d166600e47a01"},
	} {
		var races, checkpoints sim.Hash
		for i, road := range daily(t) {
			config := race.DefaultConfig()
			config.Version, config.Bump = rules, physics.Bump(i%2)
			r := rally(t, config, road, 8, 7)
			step(r, 1000)
			restored := rally(t, config, road, 8, 0)
			require.NoError(t, restored.UnmarshalBinary(save(t, r)))
			step(restored, math.MaxInt32)
			races = races.Uint(uint64(restored.Hash()))
			checkpoints = checkpoints.Text(string(save(t, restored)))
		}
		assert.Equal(t, want.races, races.String(), "rules version %d", rules)
		assert.Equal(t, want.checkpoints, checkpoints.String(), "the bytes of the checkpoints, in rules version %d", rules)
	}
}

func TestARaceRestoredAtEveryTickEndsAsOneLeftAlone(t *testing.T) {
	config, road := race.DefaultConfig(), daily(t)[1]
	config.Laps = 1
	alone, a, b := rally(t, config, road, 8, 3), rally(t, config, road, 8, 3), rally(t, config, road, 8, 99)
	for tick := 0; alone.Phase() != race.Over; tick++ {
		if tick == 500 {
			require.NoError(t, alone.Respawn(2))
			require.NoError(t, a.Respawn(2))
		}
		require.NoError(t, b.UnmarshalBinary(save(t, a)))
		a, b = b, a
		require.Equal(t, alone.Step(nil), a.Step(nil))
	}
	assert.Equal(t, alone.Hash(), a.Hash())
	assert.Equal(t, view(alone), view(a))
}

func TestRollingBackAndReplayingGivesTheSameRace(t *testing.T) {
	road := daily(t)[2]
	rapid.Check(t, func(t *rapid.T) {
		r := rally(t, sprint(1), road, rapid.IntRange(1, 12).Draw(t, "cars"), rapid.Uint64().Draw(t, "seed"))
		step(r, rapid.IntRange(0, 1500).Draw(t, "tick"))
		saved := save(t, r)
		step(r, 200)
		first := save(t, r)
		require.NoError(t, r.UnmarshalBinary(saved))
		step(r, 200)
		require.Equal(t, first, save(t, r))
	})
}

func TestAFailedRestoreSaysWhyAndChangesNothing(t *testing.T) {
	tracks := daily(t)
	r := rally(t, sprint(3), tracks[0], 8, 1)
	step(r, 100)
	before := save(t, r)

	for want, other := range map[string]*race.Race{
		"Laps:2":            rally(t, sprint(2), tracks[0], 8, 1),
		"the track differs": rally(t, sprint(3), tracks[1], 8, 1),
		"there were 7 cars": rally(t, sprint(3), tracks[0], 7, 1),
	} {
		err := r.UnmarshalBinary(save(t, other))
		require.ErrorIs(t, err, sim.ErrMismatch)
		require.ErrorContains(t, err, want)
	}
	require.ErrorIs(t, r.UnmarshalBinary(before[:len(before)-1]), sim.ErrCorrupt)
	assert.Equal(t, before, save(t, r))
}
