package cluster

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay/client"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/netplay/ws"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/track"
)

func TestPosesFollowARedirectAndARoomThatMoves(t *testing.T) {
	config := raceset.EngineConfig(physics.DefaultProxyConfig(), must(track.DefaultTiles().Generate(1)))
	config.Race.Countdown = 200 * time.Millisecond
	engines := func(c *host.Config) { c.Lobby.Modes, c.Boards = []lobby.Mode{raceset.Mode("engine", config)}, nil }
	r := newRig(t, "")
	a, b := r.start(engines), r.start(engines)
	join := func(j wire.Join, urls ...string) *client.Client {
		config := client.DefaultConfig(ws.Dial, urls...)
		config.Engine = true
		c := must(client.New(config))
		t.Cleanup(func() { _ = c.Close() })
		require.NoError(t, c.Join(t.Context(), j))
		return c
	}
	var hers, his client.View
	ann := join(wire.Join{Way: wire.JoinHost, Mode: "engine"}, a.config.URL, b.config.URL)
	r.await("a room", func() bool { ann.View(&hers); return hers.State != nil })
	b.awaitRoute(host.Summary{Code: hers.State.Code}, a)
	bob := join(wire.Join{Way: wire.JoinCode, Code: hers.State.Code}, b.config.URL)
	require.NoError(t, ann.Command(wire.Command{Kind: wire.CommandStart}))

	shows := func(payload race.Payload) func() bool {
		return func() bool {
			ann.View(&hers)
			bob.View(&his)
			if len(hers.Yours) == 0 || his.Track == nil {
				return false
			}
			car := &hers.Race.Cars[hers.Car]
			require.NoError(t, ann.Report(hers.Car, race.Report{Handover: car.Handover, Tick: hers.Race.Tick, Pose: car.Pose, Payload: payload}))
			return his.Race.Cars[hers.Car].Payload == payload
		}
	}
	r.await("Ann's payload", shows(race.Payload{1}))
	a.stop()
	r.await("Ann's payload on the other host", shows(race.Payload{2}))
}
