package nakama_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/track"
)

func TestAReplayOfAGeneratedTrackComesWithItsMesh(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		set := raceset.RigidConfig(physics.SportsCar())
		set.KeepReplay, set.Tracks, set.Race.TimeLimit = true, raceset.Seeded(track.Stunts{}), 2*time.Second
		var l ledger
		config := l.config()
		config.Lobby.Modes = []lobby.Mode{raceset.Mode(sprintMode.Name, set)}
		newServer(t, config).sprint("ann", "bob")
		require.Len(t, l.taken(), 1)
		var replay race.Replay
		require.NoError(t, replay.UnmarshalBinary(l.taken()[0].Replays[0]))
		assert.NoError(t, replay.Verify(nil))
	})
}
