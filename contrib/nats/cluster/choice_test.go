package cluster

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay/client"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/netplay/ws"
	"github.com/racekit-go/racekit/resume/memstore"
	"github.com/racekit-go/racekit/resume/trackstore"
	"github.com/racekit-go/racekit/track"
)

func TestAChosenTrackMovesWithItsRoomToAHostWithAnotherRotation(t *testing.T) {
	shared := new(memstore.Store)
	var ids []string
	for seed := range uint64(3) {
		ids = append(ids, must(trackstore.New(shared).Put(t.Context(), must(track.DefaultTiles().Generate(seed)))))
	}
	rotating := func(id string) func(*host.Config) {
		config := raceset.DefaultConfig()
		config.Store, config.Race.Countdown = trackstore.New(shared), 200*time.Millisecond
		mode := raceset.Mode("own", config)
		mode.Rotation = []string{id}
		return func(c *host.Config) { c.Lobby.Modes, c.Boards = []lobby.Mode{mode}, nil }
	}
	r := newRig(t, "")
	a, b := r.start(rotating(ids[0])), r.start(rotating(ids[1]))
	ann := must(client.New(client.DefaultConfig(ws.Dial, a.config.URL, b.config.URL)))
	defer ann.Close()
	require.NoError(t, ann.Join(t.Context(), wire.Join{Way: wire.JoinHost, Mode: "own"}))
	var v client.View
	r.await("a room", func() bool { ann.View(&v); return v.State != nil })
	assert.Equal(t, ids[0], v.State.Track.ID)
	b.awaitRoute(host.Summary{Code: v.State.Code}, a)
	require.NoError(t, b.host.Direct(t.Context(), v.State.Room, wire.Request{Command: &wire.Command{Kind: wire.CommandTrack, Track: ids[2]}}))
	require.NoError(t, ann.Command(wire.Command{Kind: wire.CommandStart}))
	r.await("the green", func() bool { ann.View(&v); return v.Race.Clock > 0 })

	a.stop()
	later := v.Race.Clock + time.Second
	r.await("the race on the other host", func() bool { ann.View(&v); return len(b.host.Rooms()) == 1 && v.Race.Clock > later })
	assert.Equal(t, ids[2], must(b.host.Inspect(t.Context(), v.State.Room)).Track.ID)
	assert.Equal(t, must(track.DefaultTiles().Generate(2)).Hash(), v.Track.Hash())
}
