package netplay_test

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
)

func watching(room string) wire.Join { return wire.Join{Way: wire.JoinWatch, Room: room} }

// onlooker is a client that only watches.
type onlooker struct{ *player }

func (w *world) onlooker(id string, j wire.Join) onlooker {
	p := w.player(id, wire.Encoding(len(id)%2))
	require.NoError(w.t, p.Join(w.t.Context(), j))
	return onlooker{p}
}

func (o onlooker) look() *player {
	o.View(&o.view)
	o.notices = o.Notices(o.notices)
	return o.player
}

func TestSpectatorsJoinAtAnyTimeUpToALimitAndChangeNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, 1, duels(2, 0))
		a := w.join("a", hosting("duel"))
		room, byInvite := a.view.State.Room, wire.Join{Way: wire.JoinWatch, Code: a.view.State.Code}
		assert.ErrorIs(t, w.tryJoin("x", watching(room)), wire.ErrNoRoom, "a private room needs its code")
		assert.ErrorIs(t, w.tryJoin("x", watching("")), wire.ErrNoRoom)
		assert.ErrorIs(t, w.tryJoin("x", watching(w.join("r", quick("rally")).view.State.Room)), lobby.ErrFull, "a mode takes none unless it says so")

		early := w.onlooker("early", byInvite)
		b := w.join("b", byCode(byInvite.Code))
		early.do(wire.CommandStart)
		early.do(wire.CommandAgain)
		require.NoError(t, errors.Join(early.Say("hi"), a.Say("psst"), a.Say("hello"), early.Command(wire.Command{Kind: wire.CommandLoadout})))
		w.play(time.Second, a, b)
		assert.Equal(t, []string{"no_seat", "no_seat", "no_seat", "no_seat"}, early.look().refusals())
		assert.Equal(t, []string{"0:hello"}, early.heard())

		a.do(wire.CommandStart)
		w.until(func() bool { return a.view.Race.Clock > 3*time.Second }, a, b)
		late := w.onlooker("late", byInvite)
		assert.ErrorIs(t, w.tryJoin("x", byInvite), lobby.ErrFull)
		w.play(time.Second, a, b)
		for _, p := range []*player{early.look(), late.look()} {
			assert.Equal(t, []int{lobby.NoSeat, race.NoCar}, []int{p.view.Seat, p.view.Car})
			assert.InDelta(t, a.view.Race.Cars[0].Distance, p.view.Race.Cars[0].Distance, 6)
		}
		assert.Equal(t, []int{2, 2}, []int{a.view.State.Spectators, must(w.host.Inspect(t.Context(), room)).Spectators})

		require.NoError(t, w.host.Bar(t.Context(), room, "late"))
		w.play(time.Second, a, b)
		assert.Equal(t, []string{"seat_lost"}, late.look().refusals())
		assert.ErrorIs(t, w.tryJoin("late", byInvite), lobby.ErrBarred)

		w.crashTo(w.stored())
		w.play(5*time.Second, a, b)
		assert.Equal(t, 1, a.view.State.Spectators, "it came back by itself")
		early.do(wire.CommandLeave)
		w.play(time.Second, a, b)
		assert.Zero(t, a.view.State.Spectators)
	})
}

func TestADelayedSpectatorSeesTheEndThoughThePlayersHaveGone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const delay = 10 * time.Second
		w := newWorld(t, 1, duels(1, delay))
		a := w.join("a", quick("duel"))
		fan := w.onlooker("fan", watching(a.view.State.Room))
		b := w.join("b", quick("duel"))
		w.play(delay-time.Second, a, b)
		assert.Nil(t, fan.look().view.State)
		w.play(7*time.Second, a, b)
		assert.InDelta(t, int64(sim.Ticks(delay)), int64(a.view.Race.Tick-fan.look().view.Race.Tick), 15)

		w.until(allAt("finished", a), a, b)
		a.do(wire.CommandLeave)
		b.do(wire.CommandLeave)
		w.play(delay - time.Second)
		assert.True(t, fan.look().at("playing"))
		w.play(2 * time.Second)
		assert.Equal(t, []string{"seat_lost"}, fan.look().refusals())
		assert.Zero(t, w.host.Counters().Rooms)
	})
}

func TestASpectatorSeesADragMatch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, 1, func(c *host.Config) { c.Lobby.Modes[3].Spectators = 1 })
		a := w.join("a", quick("drag"))
		fan := w.onlooker("fan", watching(a.view.State.Room))
		w.until(func() bool { return fan.look().view.MatchConfig != nil && fan.view.Match.Lanes[0].Dash.Distance > 0 }, a)
		w.until(func() bool { return fan.look().at("finished") }, a)
		assert.Empty(t, fan.refusals())
	})
}

func TestAPlainClientRacesAmongLoadoutsMessagesAndSpectators(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, 1, duels(1, 0))
		a := w.join("a", wire.Join{Way: wire.JoinQuick, Mode: "duel", Loadout: wire.Loadout{Livery: "red"}})
		fan := w.onlooker("fan", watching(a.view.State.Room))
		plain := w.raw(t, "plain", quick("duel"))
		require.NoError(t, a.Say("hi"))
		var state *wire.State
		plain.await(func(m *wire.Message) bool {
			if m.State != nil {
				state = m.State
			}
			assert.Nil(t, m.Error)
			return m.Frame != nil && m.Frame.Tick >= 60
		})
		assert.Equal(t, []any{1, "red"}, []any{state.Spectators, state.Seats[0].Loadout.Livery})
		state = fan.look().view.State
		assert.Equal(t, []any{1, "red"}, []any{state.Spectators, state.Seats[0].Loadout.Livery})
		assert.Equal(t, []string{"0:hi"}, fan.heard())
	})
}
