package netplay_test

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay"
	"github.com/racekit-go/racekit/netplay/client"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/netplay/wire"
)

// slowCluster takes 3 s over a claim.
type slowCluster struct {
	soleHost
	down atomic.Bool
}

func (c *slowCluster) Claim(context.Context, host.Summary) error {
	time.Sleep(3 * time.Second)
	if c.down.Load() {
		return wire.ErrUnavailable
	}
	return nil
}

func TestASlowClusterStillSeatsOrRefusesAPlayer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cluster := new(slowCluster)
		w := newWorld(t, 1, func(c *host.Config) { c.Cluster = cluster })
		a := w.join("a", quick("drag"))
		assert.Equal(t, 1, w.host.Counters().Rooms)
		w.until(func() bool { return a.at("finished") }, a)
		a.do(wire.CommandAgain)
		w.play(4*time.Second, a)
		assert.True(t, a.at("waiting"))

		cluster.down.Store(true)
		assert.ErrorIs(t, w.player("b", wire.JSON).Join(t.Context(), quick("rally")), wire.ErrUnavailable)
		w.until(func() bool { return a.at("finished") }, a)
		a.do(wire.CommandAgain)
		w.play(4*time.Second, a)
		assert.True(t, a.at("finished"), "the player keeps the seat")
		assert.True(t, slices.ContainsFunc(a.notices, func(m wire.Message) bool { return m.Error != nil && errors.Is(m.Error, wire.ErrUnavailable) }))
	})
}

func TestARestoredRoomIsDormantUntilItsFirstPlayerIsBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, 1, func(c *host.Config) { c.Dormancy, c.ReconnectTime = time.Minute, time.Second })
		a, b := w.join("a", quick("rally")), w.join("b", quick("rally"))
		w.until(func() bool { return a.view.Race.Clock > 5*time.Second }, a, b)
		w.stop()
		require.NoError(t, errors.Join(a.Close(), b.Close()))
		w.start()
		w.play(50 * time.Second)
		back := w.join("a", wire.Join{Way: wire.JoinToken, Token: a.view.Token})
		w.play(3*time.Second, back)
		assert.InDelta(t, 7, back.view.Race.Clock.Seconds(), 0.5, "it then waited a second for the other")
	})
}

func TestOneAddressCannotTakeEveryRoom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, 1, func(c *host.Config) { c.Openings = 3 })
		open := func(address string) error {
			c := must(client.New(client.DefaultConfig(func(context.Context, string) (netplay.Conn, error) { return w.direct(address), nil }, "here")))
			defer c.Close()
			return c.Join(t.Context(), wire.Join{Way: wire.JoinHost, Mode: "rally"})
		}
		require.NoError(t, errors.Join(open("x"), open("x"), open("x")))
		assert.ErrorIs(t, open("x"), lobby.ErrTooManyRooms)
		assert.NoError(t, open("y"))
		w.play(61 * time.Second)
		assert.NoError(t, open("x"))
	})
}

func TestAGameThatEmbedsASetIsPlayedAsOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, 1, func(c *host.Config) {
			inner := c.Lobby.Modes[0].NewGame
			c.Lobby.Modes[0].NewGame = func() (lobby.Game, error) { return struct{ *raceset.Set }{must(inner()).(*raceset.Set)}, nil }
		})
		a := w.join("a", quick("rally"))
		w.play(15*time.Second, a)
		assert.Len(t, a.view.Race.Cars, 8)
	})
}

func TestAClientSaysWhyItCannotConnect(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cause := errors.New("no route")
		c := must(client.New(client.DefaultConfig(func(context.Context, string) (netplay.Conn, error) { return nil, cause }, "here")))
		defer c.Close()
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		assert.ErrorIs(t, c.Join(ctx, quick("rally")), cause)
	})
}
