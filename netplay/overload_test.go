package netplay_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/sim"
)

const toilTime = 30 * time.Second

// toil is a game that does nothing but take time from its shard. As in a race's countdown, its first 3 s cost less.
type toil struct {
	cost   time.Duration // of a tick
	played time.Duration
}

func (*toil) Start(lobby.Field) error               { return nil }
func (*toil) Apply(int, lobby.Command) error        { return nil }
func (*toil) SetPresence(int, lobby.Presence)       {}
func (*toil) AppendBinary(b []byte) ([]byte, error) { return b, nil }
func (*toil) UnmarshalBinary([]byte) error          { return nil }

func (g *toil) Advance(elapsed time.Duration, events []lobby.Event) ([]lobby.Event, error) {
	g.played += elapsed
	cost := g.cost * elapsed / sim.TickTime
	if g.played < 3*time.Second {
		cost = cost * 3 / 4
	}
	time.Sleep(cost)
	return events, nil
}

func (g *toil) Scores() []lobby.Score {
	if g.played < toilTime {
		return nil
	}
	return []lobby.Score{{}}
}

// rush is a host of toils, and what became of those who came to it.
type rush struct {
	*world
	refused, sentOn, finished atomic.Int64
}

// newRush returns a host on which one shard's tick has time for a number of games.
func newRush(t *testing.T, carried int, change func(*host.Config)) *rush {
	return &rush{world: newWorld(t, 1, func(c *host.Config) {
		c.Lobby.Modes = []lobby.Mode{{
			Name: "toil", Seats: 2, Empty: time.Hour,
			NewGame: func() (lobby.Game, error) { return &toil{cost: sim.TickTime / time.Duration(carried)}, nil },
		}}
		c.Checkpoints, c.Boards = nil, nil
		c.Shards, c.Silence = 1, time.Hour
		c.Admit = apart
		change(c)
	})}
}

// arrive has a player ask for a room, and stay until the game is over or they are turned away.
func (r *rush) arrive(id int) {
	c := raw{r.t, r.direct("")}
	defer c.Close()
	c.send(wire.Request{Hello: &wire.Hello{Version: wire.Version, Player: fmt.Sprint(id)}})
	c.send(wire.Request{Join: &wire.Join{Way: wire.JoinQuick, Mode: "toil"}})
	for {
		var m wire.Message
		data, err := c.Read()
		switch {
		case err != nil || m.Decode(data) != nil:
		case m.Error != nil && errors.Is(m.Error, lobby.ErrTooManyRooms):
			r.refused.Add(1)
		case m.Error != nil && errors.Is(m.Error, lobby.ErrSeatLost):
			r.sentOn.Add(1)
		case m.State != nil && m.State.Phase == "finished":
			r.finished.Add(1)
			c.send(wire.Request{Command: &wire.Command{Kind: wire.CommandLeave}})
		default:
			continue
		}
		return
	}
}

// keepComing offers as many rooms as would keep a number of games under way.
func (r *rush) keepComing(games int, length time.Duration) {
	gap := toilTime / time.Duration(games)
	for id := range int(length / gap) {
		go r.arrive(id)
		time.Sleep(gap)
	}
}

// lateTicks counts those that began a millisecond late, or more.
func (r *rush) lateTicks() (n int64) {
	lateness := r.host.Counters().Lateness
	for _, ticks := range lateness[1:] {
		n += ticks
	}
	return n
}

func TestUnderTwiceItsLoadAHostRunsNoGameLate(t *testing.T) {
	for _, c := range []struct{ carried, shards int }{{6, 1}, {30, 2}, {80, 1}} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				r, carried := newRush(t, c.carried, func(config *host.Config) { config.Shards = c.shards }), c.carried*c.shards
				r.keepComing(2*carried, 80*time.Second)
				assert.Zero(t, r.lateTicks())
				assert.Positive(t, r.refused.Load())
				assert.GreaterOrEqual(t, r.host.Counters().Playing, carried*45/100, "and yet it is put to use")

				time.Sleep(3 * time.Minute)
				assert.Zero(t, r.lateTicks())
				assert.False(t, r.host.Full())
				assert.EqualValues(t, 80*time.Second/(toilTime/time.Duration(2*carried)), r.refused.Load()+r.sentOn.Load()+r.finished.Load(), "nobody is left waiting")
			})
		})
	}
}

func TestWithoutAMaxLoadTheSameLoadMakesGamesLate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRush(t, 6, func(c *host.Config) { c.MaxLoad = 0 })
		r.keepComing(12, 40*time.Second)
		assert.Positive(t, r.lateTicks())
		assert.Zero(t, r.refused.Load())
	})
}

func TestACrowdThatComesAllAtOnceIsRacedOrToldAndMakesNoGameLate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const crowd = 300
		r := newRush(t, 20, func(*host.Config) {})
		time.Sleep(time.Second)
		for id := range crowd {
			go r.arrive(id)
		}
		time.Sleep(20 * time.Second)
		assert.True(t, r.host.Full())
		_, err := r.host.Reserve(t.Context(), lobby.Reservation{Mode: "toil", Kind: lobby.Booked, Players: party("ann")})
		assert.ErrorIs(t, err, lobby.ErrTooManyRooms)

		time.Sleep(90 * time.Second)
		assert.Zero(t, r.lateTicks())
		assert.False(t, slices.Contains([]int64{r.refused.Load(), r.sentOn.Load(), r.finished.Load()}, 0))
		assert.EqualValues(t, crowd, r.refused.Load()+r.sentOn.Load()+r.finished.Load())
	})
}

func TestAHostWithinItsLoadRefusesNobody(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRush(t, 60, func(*host.Config) {})
		r.keepComing(30, time.Minute)
		assert.Zero(t, r.refused.Load()+r.sentOn.Load())
	})
}

func TestByDefaultAHostUsesEveryCore(t *testing.T) {
	require.Equal(t, runtime.GOMAXPROCS(0), host.DefaultConfig().Shards)
}

// apart gives each player a room of their own.
func apart(_ context.Context, asked host.Admission) (lobby.Player, error) {
	asked.Bracket = asked.ID
	return asked.Player, nil
}
