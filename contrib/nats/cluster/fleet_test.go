package cluster

import (
	"context"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/netplay"
	"github.com/racekit-go/racekit/netplay/client"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/netplay/ws"
	"github.com/racekit-go/racekit/sim"
)

// gold is a bracket that would be a wildcard, or end a command, if it were put in a subject.
const gold = "gold.> *\r\n"

// bracketByName has rooms that start only when asked, and puts players whose names start with "gold" in that bracket.
func bracketByName(c *host.Config) {
	c.Lobby.Quick, c.Lobby.Modes[0].Spectators = lobby.OnRequest{}, 2
	c.Admit = func(_ context.Context, a host.Admission) (lobby.Player, error) {
		if strings.HasPrefix(a.Name, "gold") {
			a.Bracket = gold
		}
		return a.Player, nil
	}
}

// guest is a client that knows which host it dialled last.
type guest struct {
	*client.Client
	rig     *rig
	dialled atomic.Pointer[string]
}

func (r *rig) guest(urls ...string) *guest {
	g := &guest{rig: r}
	g.Client = must(client.New(client.DefaultConfig(func(ctx context.Context, url string) (netplay.Conn, error) {
		g.dialled.Store(&url)
		return ws.Dial(ctx, url)
	}, urls...)))
	r.Cleanup(func() { _ = g.Close() })
	return g
}

func (g *guest) join(j wire.Join) error {
	ctx, cancel := context.WithTimeout(g.rig.Context(), 20*time.Second)
	defer cancel()
	return g.Join(ctx, j)
}

func (r *rig) join(url string, j wire.Join) *guest {
	r.Helper()
	g := r.guest(url)
	require.NoError(r, g.join(j))
	return g
}

func (p *peer) quick(name string) *guest {
	return p.rig.join(p.config.URL, wire.Join{Way: wire.JoinQuick, Mode: "rally", Name: name})
}

func (g *guest) url() string  { return *g.dialled.Load() }
func (g *guest) room() string { return g.view().State.Room }

func (g *guest) view() (v client.View) {
	g.rig.await("the room's state", func() bool {
		g.View(&v)
		return v.State != nil
	})
	return v
}

func (p *peer) awaitRooms(count int) (all []host.Summary) {
	p.rig.Helper()
	p.rig.await("a list of rooms", func() bool {
		var err error
		all, err = p.host.List(context.Background())
		return err == nil && len(all) == count
	})
	return all
}

// fleet starts hosts, and returns once each has heard of all.
func (r *rig) fleet(count int) (peers []*peer) {
	for range count {
		peers = append(peers, r.start(bracketByName))
	}
	for _, p := range peers {
		for _, other := range peers {
			p.awaitBeat(other, func(beat heartbeat) bool { return beat.URL != "" })
		}
	}
	return peers
}

func (p *peer) awaitBeat(of *peer, wanted func(heartbeat) bool) {
	p.rig.await("a heartbeat", func() bool {
		p.mu.Lock()
		defer p.mu.Unlock()
		return p.mirror.url(of.id) != "" && wanted(p.mirror.hosts[of.id].heartbeat)
	})
}

func party(bracket string, ids ...string) lobby.Reservation {
	r := lobby.Reservation{Mode: "rally", Kind: lobby.Quick}
	for _, id := range ids {
		r.Players = append(r.Players, lobby.Player{ID: id, Bracket: bracket})
	}
	return r
}

func TestPlayersAndPartiesMeetTheirOwnBracketOnAnyHost(t *testing.T) {
	r, ctx := newRig(t, ""), t.Context()
	hosts := r.fleet(2)
	a, b := hosts[0], hosts[1]
	first := a.quick("gold 1")
	assert.Equal(t, a.host.Rooms(), b.awaitRooms(1))
	plain := b.quick("Ann")
	assert.Equal(t, b.config.URL, plain.url())
	a.awaitRooms(2)
	assert.Equal(t, first.room(), b.quick("gold 2").room())
	assert.Equal(t, plain.room(), a.quick("Bob").room())

	booking := must(b.host.Reserve(ctx, party(gold, "c", "d", "e", "f")))
	assert.Equal(t, first.room(), booking.Room)
	assert.Equal(t, first.room(), r.join(b.config.URL, wire.Join{Way: wire.JoinToken, Token: booking.Tokens[3]}).room())
	tooMany := must(b.host.Reserve(ctx, party(gold, "g", "h", "i")))
	assert.NotContains(t, []string{first.room(), plain.room()}, tooMany.Room)
	assert.Len(t, b.host.Rooms(), 2)
	_, err := b.host.Reserve(ctx, party(gold, "j", "j"))
	assert.ErrorIs(t, err, sim.ErrInvalid)
}

func TestABackendReachesARoomOnAnotherHost(t *testing.T) {
	r, ctx := newRig(t, ""), t.Context()
	hosts := r.fleet(2)
	a, b := hosts[0], hosts[1]
	asked := party("", "ann", "bob")
	asked.Kind = lobby.Private
	booking := must(a.host.Reserve(ctx, asked))
	id := booking.Room
	ann := r.join(b.config.URL, wire.Join{Way: wire.JoinToken, Token: booking.Tokens[0]})
	assert.Equal(t, must(a.host.Inspect(ctx, id)), must(b.host.Inspect(ctx, id)))

	require.NoError(t, b.host.Direct(ctx, id, wire.Request{Command: &wire.Command{Kind: wire.CommandOptions, Laps: 5, Pace: 100}}))
	r.await("five laps", func() bool { return ann.view().State.Set.Laps == 5 })
	assert.ErrorContains(t, b.host.Direct(ctx, id, wire.Request{Custom: make([]byte, 2<<20)}), "max_payload")
	assert.ErrorIs(t, b.host.Kick(ctx, id, 99), sim.ErrInvalid)
	require.NoError(t, b.host.Kick(ctx, id, 1))
	assert.ErrorIs(t, r.guest(b.config.URL).join(wire.Join{Way: wire.JoinToken, Token: booking.Tokens[1]}), lobby.ErrSeatLost)
	require.NoError(t, b.host.Bar(ctx, id, "bob"))
	_, err := b.host.Reserve(ctx, lobby.Reservation{Room: id, Players: asked.Players[1:]})
	assert.ErrorIs(t, err, lobby.ErrBarred)

	for _, text := range []string{"", "*", ">", id + ".>", id + " x", id + "\r\nPING", id[:8], strings.Repeat("a", 1<<16)} {
		assert.ErrorIs(t, b.host.CloseRoom(ctx, text), wire.ErrNoRoom, "%.40q", text)
		assert.ErrorIs(t, r.guest(b.config.URL).join(wire.Join{Way: wire.JoinWatch, Room: text[:min(len(text), 64)]}), wire.ErrNoRoom, "%.40q", text)
	}
	require.NoError(t, b.host.CloseRoom(ctx, id))
	b.awaitRooms(0)
	for _, p := range hosts {
		assert.ErrorIs(t, p.host.Kick(ctx, id, 0), wire.ErrNoRoom)
	}
}

func TestSpectatorsTokensAndCallsFollowARoomThatFailsOver(t *testing.T) {
	r, ctx := newRig(t, ""), t.Context()
	hosts := r.fleet(2)
	a, b := hosts[0], hosts[1]
	booking := must(a.host.Reserve(ctx, party(gold, "ann")))
	_, private := a.openRoom()
	watcher := r.join(b.config.URL, wire.Join{Way: wire.JoinWatch, Room: booking.Room})
	assert.Equal(t, a.config.URL, watcher.url())
	assert.Equal(t, private.ID, r.join(b.config.URL, wire.Join{Way: wire.JoinWatch, Code: private.Code}).room())
	assert.ErrorIs(t, r.guest(b.config.URL).join(wire.Join{Way: wire.JoinWatch, Room: private.ID}), wire.ErrNoRoom)

	a.cable.cut(true)
	a.web.CloseClientConnections()
	r.await("the room to answer again", func() bool {
		_, err := b.host.Inspect(ctx, booking.Room)
		assert.True(t, err == nil || wire.ErrUnavailable.Is(wire.ErrorOf(err)), "%v", err)
		return err == nil
	})
	b.awaitRooms(2)
	a.cable.cut(false)
	r.await("the spectator to follow", func() bool { return must(b.host.Inspect(ctx, booking.Room)).Spectators == 1 })
	ann := r.join(a.config.URL, wire.Join{Way: wire.JoinToken, Token: booking.Tokens[0]})
	assert.Equal(t, b.config.URL, ann.url())
	assert.Equal(t, gold, must(a.host.Inspect(ctx, booking.Room)).Bracket)
}

func TestARoomWithNoHostIsUnavailableAndNotGone(t *testing.T) {
	r := newRig(t, "")
	a := r.start()
	_, room := a.openRoom()
	a.stop()
	assert.ErrorIs(t, a.host.Kick(t.Context(), room.ID, 0), wire.ErrUnavailable)
}

func TestADrainingHostKeepsItsGamesAndGetsNoOthers(t *testing.T) {
	r, ctx := newRig(t, ""), t.Context()
	hosts := r.fleet(3)
	a, b, c := hosts[0], hosts[1], hosts[2]
	racer := a.quick("Ann")
	require.NoError(t, racer.Command(wire.Command{Kind: wire.CommandStart}))
	r.await("the start", func() bool { return racer.view().State.Phase == "playing" })
	a.quick("gold 1")
	for range 8 {
		c.openRoom()
	}
	hurried, cancel := context.WithCancel(ctx)
	cancel()
	require.ErrorIs(t, a.host.Drain(hurried), context.Canceled)

	for _, j := range []wire.Join{
		{Way: wire.JoinQuick, Name: "gold 2", Redirected: true}, {Way: wire.JoinQuick, Rookie: true}, {Way: wire.JoinHost},
	} {
		j.Mode = "rally"
		assert.Equal(t, b.config.URL, r.join(a.config.URL, j).url(), "the idlest takes %+v", j)
	}
	a.awaitRooms(12) // as its own queue has closed
	assert.Equal(t, 3, len(b.host.Rooms()))
	joined := must(a.host.Reserve(ctx, party(gold, "c", "d")))
	assert.Equal(t, "gold 2", must(b.host.Inspect(ctx, joined.Room)).Players[0].Name)
	_, err := a.host.Reserve(ctx, party("silver", "e"))
	assert.ErrorIs(t, err, lobby.ErrDraining)

	b.awaitBeat(a, func(beat heartbeat) bool { return beat.Retiring })
	c.stop()
	r.await("every room to be adopted", func() bool { return len(b.host.Rooms()) == 11 })
	assert.Len(t, a.host.Rooms(), 1)
	assert.NotContains(t, a.log.String(), "cannot be adopted")
	assert.Equal(t, a.config.URL, r.join(b.config.URL, wire.Join{Way: wire.JoinToken, Token: racer.view().Token}).url())

	require.ErrorIs(t, b.host.Drain(hurried), context.Canceled)
	a.awaitBeat(b, func(beat heartbeat) bool { return beat.Retiring })
	assert.ErrorIs(t, r.guest(a.config.URL).join(wire.Join{Way: wire.JoinHost, Mode: "rally"}), wire.ErrUnavailable)
}

func TestRepeatsOfAReservationOnAnyHostGetOneBooking(t *testing.T) {
	r, ctx := newRig(t, ""), t.Context()
	hosts := r.fleet(2)
	for _, kind := range []lobby.Kind{lobby.Quick, lobby.Private, lobby.Booked} {
		asked := party("", "ann", "bob")
		asked.Kind = kind
		bookings := make([]host.Booking, 4)
		var calls sync.WaitGroup
		for i := range bookings {
			calls.Go(func() { bookings[i] = must(hosts[i%2].host.Reserve(ctx, asked)) })
		}
		calls.Wait()
		for i, b := range bookings {
			assert.Equal(t, bookings[0], b, kind)
			assert.Equal(t, bookings[0], must(hosts[i%2].host.Reserve(ctx, asked)), kind)
		}
		hosts[0].awaitRooms(1)
		require.NoError(t, hosts[0].host.CloseRoom(ctx, bookings[0].Room))
		hosts[1].awaitRooms(0)
		rematch := must(hosts[1].host.Reserve(ctx, asked))
		assert.NotEqual(t, bookings[0].Room, rematch.Room, kind)
		require.NoError(t, hosts[1].host.CloseRoom(ctx, rematch.Room))
		hosts[0].awaitRooms(0)
	}
}
