package netplay_test

import (
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
)

func TestRepeatsOfAReservationGetOneBookingFromAnyShard(t *testing.T) {
	for _, kind := range []lobby.Kind{lobby.Quick, lobby.Private, lobby.Booked} {
		synctest.Test(t, func(t *testing.T) {
			w := newWorld(t, 1, nil)
			asked := lobby.Reservation{Mode: "rally", Kind: kind, Players: party("ann", "bo")}
			bookings := make([]host.Booking, 6)
			var calls sync.WaitGroup
			for i := range bookings {
				calls.Go(func() { bookings[i] = must(w.host.Reserve(t.Context(), asked)) })
			}
			calls.Wait()
			w.play(time.Second)
			w.crashTo(w.stored())
			for _, b := range append(bookings, must(w.host.Reserve(t.Context(), asked))) {
				assert.Equal(t, bookings[0], b, kind)
			}
			assert.Len(t, must(w.host.List(t.Context())), 1, kind)
			w.join("ann", byToken(bookings[0].Tokens[0]))

			require.NoError(t, w.host.CloseRoom(t.Context(), bookings[0].Room))
			assert.NotEqual(t, bookings[0].Room, must(w.host.Reserve(t.Context(), asked)).Room, kind)
		})
	}
}

func TestAPlayerWhoWatchesAndJoinsTwiceHasOneSeat(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, 1, duels(1, 0))
		first := w.join("ann", hosting("duel"))
		room, code := first.view.State.Room, first.view.State.Code
		w.join("ann", wire.Join{Way: wire.JoinWatch, Code: code})
		second := w.join("ann", wire.Join{Way: wire.JoinCode, Code: code})
		w.play(time.Second, first, second)
		assert.Equal(t, []lobby.Player{{ID: "ann"}, {}}, must(w.host.Inspect(t.Context(), room)).Players)
		assert.ErrorIs(t, first.view.Err, wire.ErrReplaced)
	})
}

func TestAGameThatIsLeftOrClosedReachesTheResultsHookButOneThatMovesDoesNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		books := new(ledger)
		w := newWorld(t, 1, func(c *host.Config) { c.Results = books.receive })
		var players []*player
		for _, id := range []string{"leaves", "is closed", "drops"} {
			p := w.join(id, hosting("rally"))
			p.do(wire.CommandStart)
			players = append(players, p)
		}
		w.play(4*time.Second, players...)
		w.stop()
		w.start()
		w.play(4*time.Second, players...)
		require.Empty(t, books.results())

		players[0].do(wire.CommandLeave)
		require.NoError(t, w.host.CloseRoom(t.Context(), players[1].view.State.Room))
		require.NoError(t, players[2].Close())
		w.play(time.Minute)
		presence := map[string]lobby.Presence{}
		for _, result := range books.results() {
			presence[result.Players[0].ID] = result.Seats[0].Presence
		}
		assert.Len(t, books.results(), 3)
		assert.Equal(t, map[string]lobby.Presence{"leaves": lobby.Left, "is closed": lobby.Connected, "drops": lobby.Dropped}, presence)
		assert.Empty(t, must(w.config.Checkpoints.Keys(t.Context())))
	})
}

func TestAnEstimatedTimeIsMarkedForClients(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, 1, nil)
		entry := scoring.Entry{Day: sim.DayOf(time.Now().UTC()), Player: "x", Time: time.Minute, At: time.Now(), Estimated: true}
		require.NoError(t, w.config.Boards["rally"].Record(t.Context(), entry))
		for _, id := range []string{"a", "bb"} { // one for each encoding
			p := w.join(id, hosting("rally"))
			require.NoError(t, p.Command(wire.Command{Kind: wire.CommandBoard, Mode: "rally"}))
			w.until(func() bool { return len(p.notices) > 0 && p.notices[len(p.notices)-1].Board != nil }, p)
			assert.True(t, p.notices[len(p.notices)-1].Board.Top[0].Estimate)
		}
	})
}
