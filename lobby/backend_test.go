package lobby_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/sim"
)

func reserve(t *testing.T, l *lobby.Lobby, asked lobby.Reservation) (*lobby.Room, []string) {
	t.Helper()
	r, tokens, err := l.Reserve(asked)
	require.NoError(t, err)
	require.Len(t, tokens, len(asked.Players))
	return r, tokens
}

func reserving(l *lobby.Lobby, asked lobby.Reservation) func() error {
	return func() error {
		_, _, err := l.Reserve(asked)
		return err
	}
}

func TestABookedRoomHasItsOptionsAndStartsOnceAllHaveCome(t *testing.T) {
	l := studioLobby(nil)
	r, tokens := reserve(t, l, lobby.Reservation{
		Mode: "sprint", Kind: lobby.Booked, Players: people("ann", "bo"), Wait: time.Hour, Options: raceset.Options{Laps: 12, Pace: 1}, Bots: 1,
	})
	assert.NotSame(t, r, must(l.Quick("sprint", lobby.Player{})).Room)
	assert.ErrorIs(t, refusal(l.ReconnectAs(tokens[0], "bo")), lobby.ErrToken)
	ann := must(l.ReconnectAs(tokens[0], "ann"))
	require.NoError(t, r.Start(ann))
	wait(r, 50*time.Minute)
	require.Equal(t, lobby.Waiting, r.Phase(), "it is neither idle, nor for a player to start")

	l = studioLobby(nil)
	r = must(l.Restore(must(r.AppendBinary(nil))))
	must(l.Reconnect(tokens[1]))
	require.Equal(t, lobby.Playing, r.Phase())
	assert.Equal(t, 12, currentRace(r).Config().Laps)
	assert.Len(t, raceView(r).Cars, 3)
}

func TestAReservationThatIsNeverTakenUpLapses(t *testing.T) {
	for _, kind := range []lobby.Kind{lobby.Quick, lobby.Private, lobby.Booked} {
		l := studioLobby(nil)
		r, tokens := reserve(t, l, lobby.Reservation{Mode: "sprint", Kind: kind, Players: people("ann", "bo"), Wait: time.Minute})
		wait(r, time.Minute-1)
		require.Equal(t, lobby.Waiting, r.Phase(), kind)
		wait(r, 1)
		assert.Zero(t, l.Len(), kind)
		assert.Empty(t, r.Results(), kind)
		assert.ErrorIs(t, refusal(l.Reconnect(tokens[0])), lobby.ErrSeatLost, kind)
	}

	l := studioLobby(nil)
	r, tokens := reserve(t, l, lobby.Reservation{Mode: "parlour", Kind: lobby.Booked, Players: people("ann", "bo")})
	must(l.Reconnect(tokens[1]))
	wait(r, 30*time.Second)
	assert.Equal(t, people("", "bo", "", ""), parlourOf(r).field.Players, "it starts with those who came")
	assert.ErrorIs(t, refusal(l.Reconnect(tokens[0])), lobby.ErrSeatLost)
}

func TestComingEarlyAndDroppingDoesNotCostABookedSeat(t *testing.T) {
	l := studioLobby(nil)
	r, tokens := reserve(t, l, lobby.Reservation{Mode: "parlour", Kind: lobby.Booked, Players: people("ann", "bo"), Wait: 10 * time.Minute})
	require.NoError(t, r.Drop(must(l.Reconnect(tokens[0]))))
	wait(r, 5*time.Minute)
	require.NoError(t, r.Drop(must(l.Reconnect(tokens[1]))))
	wait(r, 4*time.Minute)
	must(l.Reconnect(tokens[0]))
	wait(r, time.Minute-1)
	require.Equal(t, lobby.Waiting, r.Phase())
	wait(r, 1)
	assert.Equal(t, lobby.Playing, r.Phase(), "and it puts the start off no further")
}

func TestAPlayerWhoNeverCameEarnsNothingFromAGameThatDidNotWait(t *testing.T) {
	l := studioLobby(nil)
	r, tokens := reserve(t, l, lobby.Reservation{
		Mode: "sprint", Kind: lobby.Private, Players: people("ann", "bo"), Wait: time.Hour, Options: raceset.Options{Laps: 5, Pace: 1},
	})
	ann := must(l.Reconnect(tokens[0]))
	require.NoError(t, errors.Join(r.Start(ann), r.Do(ann, raceset.Drive{Throttle: 60})))
	wait(r, 30*time.Second)
	assert.Equal(t, lobby.Dropped, view(r).Seats[1].Presence)
	playUntil(r, raceset.Final)
	earned := map[int]bool{}
	for _, score := range r.Results()[0].Scores {
		earned[score.Seat] = score.Earned
	}
	assert.Equal(t, map[int]bool{0: true, 1: false}, earned)
}

func TestAPartySitsTogetherAmongStrangersOfItsBracket(t *testing.T) {
	l := studioLobby(nil)
	gold := func(id string) lobby.Player { return lobby.Player{ID: id, Bracket: "gold"} }
	open, first := must(l.Quick("parlour", lobby.Player{})).Room, must(l.Quick("parlour", gold("a"))).Room
	require.NotSame(t, open, first)
	require.Same(t, first, must(l.Quick("parlour", gold("b"))).Room)

	second, _ := reserve(t, l, lobby.Reservation{Mode: "parlour", Players: []lobby.Player{gold("c"), {ID: "d"}, {ID: "e"}}})
	assert.NotContains(t, []*lobby.Room{open, first}, second, "three do not fit")
	assert.Equal(t, "gold", view(second).Bracket)
	r, tokens := reserve(t, l, lobby.Reservation{Mode: "parlour", Players: []lobby.Player{gold("f"), gold("g")}})
	require.Same(t, first, r)

	must(l.Reconnect(tokens[0]))
	wait(r, 20*time.Second)
	require.Equal(t, lobby.Waiting, r.Phase())
	assert.Equal(t, tokens[1], must(l.Quick("parlour", gold("g"))).Token)
	assert.Equal(t, lobby.Playing, r.Phase())

	ticket := must(l.Reconnect(tokens[0]))
	wait(r, 10*time.Second)
	assert.Same(t, open, must(l.Quick(ticket.Room.Mode().Name, lobby.Player{ID: "f"})).Room)
}

func TestABadReservationIsRefusedWhole(t *testing.T) {
	l := studioLobby(nil)
	r := must(l.Quick("parlour", lobby.Player{ID: "ann"})).Room
	for name, asked := range map[string]lobby.Reservation{
		"no mode":               {Mode: "chess", Players: people("a")},
		"no room":               {Room: "0123", Players: people("a")},
		"nobody":                {Mode: "parlour"},
		"too many":              {Mode: "parlour", Players: people("a", "b", "c", "d", "e")},
		"twice":                 {Mode: "parlour", Players: people("a", "a")},
		"a long key":            {Mode: "parlour", Players: people("a"), Key: strings.Repeat("k", 65)},
		"a bad name":            {Mode: "parlour", Players: []lobby.Player{{}, {Name: "a\x00"}}},
		"a rookie room":         {Mode: "parlour", Kind: lobby.Rookie, Players: people("a")},
		"no quick rooms":        {Mode: "hosted", Players: people("a")},
		"keeping strangers":     {Mode: "parlour", Players: people("a"), Wait: 61 * time.Second},
		"days":                  {Mode: "parlour", Kind: lobby.Booked, Players: people("a"), Wait: 25 * time.Hour},
		"too many bots":         {Mode: "parlour", Kind: lobby.Booked, Players: people("a"), Bots: 4},
		"options for strangers": {Mode: "parlour", Players: people("a"), Options: order("x")},
		"bad options":           {Mode: "sprint", Kind: lobby.Booked, Players: people("a"), Options: raceset.Options{}},
		"ranked among friends":  {Mode: "parlour", Kind: lobby.Private, Players: people("a"), Ranked: true},
	} {
		t.Run(name, func(t *testing.T) {
			refuses(t, r, sim.ErrInvalid, reserving(l, asked))
			assert.Equal(t, 1, l.Len())
		})
	}
	refuses(t, r, lobby.ErrFull, reserving(l, lobby.Reservation{Room: r.ID(), Players: people("a", "b", "c", "d")}))
	wait(r, 8*time.Second)
	refuses(t, r, lobby.ErrStarted, reserving(l, lobby.Reservation{Room: r.ID(), Players: people("a")}))
}

func TestTheBackendDirectsKicksAndBars(t *testing.T) {
	l := studioLobby(nil)
	ann := must(l.Host("parlour", lobby.Player{ID: "ann"}))
	r, code := ann.Room, view(ann.Room).Code
	bo := must(l.Join(code, lobby.Player{ID: "bo"}))
	require.NoError(t, r.Direct(order("rain")))
	assert.Contains(t, parlourOf(r).told, "rain -1")
	require.EqualError(t, r.Direct(order("nonsense")), "no such order")
	for _, seat := range []int{-1, 2, 4} {
		refuses(t, r, sim.ErrInvalid, func() error { return r.Kick(seat) })
	}
	refuses(t, r, sim.ErrInvalid, func() error { return r.Bar("") })

	wait(r, 0)
	require.NoError(t, r.Kick(ann.Seat))
	assert.Contains(t, wait(r, 0), lobby.Event{Kind: lobby.Kicked, To: lobby.Everyone, Seat: ann.Seat})
	assert.Equal(t, bo.Seat, view(r).Host)
	assert.ErrorIs(t, r.Say(ann, "hi"), lobby.ErrStale)
	assert.ErrorIs(t, refusal(l.Reconnect(ann.Token)), lobby.ErrSeatLost)

	ann = must(l.Join(code, lobby.Player{ID: "ann"}))
	require.NoError(t, r.Bar("ann"))
	l = studioLobby(nil)
	r = must(l.Restore(must(r.AppendBinary(nil))))
	assert.ErrorIs(t, refusal(l.Reconnect(ann.Token)), lobby.ErrSeatLost)
	refuses(t, r, lobby.ErrBarred, func() error { return refusal(l.Join(code, lobby.Player{ID: "ann"})) })
	refuses(t, r, lobby.ErrBarred, reserving(l, lobby.Reservation{Room: r.ID(), Players: people("cy", "ann")}))

	for n := range 255 {
		require.NoError(t, r.Bar(fmt.Sprint(n)))
	}
	refuses(t, r, sim.ErrInvalid, func() error { return r.Bar("bo") })
	assert.NoError(t, r.Bar("ann"), "a call can be repeated")
	r.Close()
	refuses(t, r, sim.ErrPhase, func() error { return r.Direct(order("rain")) })
}

func TestABarredPlayerIsMatchedElsewhere(t *testing.T) {
	l := studioLobby(nil)
	r := must(l.Quick("parlour", lobby.Player{ID: "ann"})).Room
	require.NoError(t, r.Bar("bo"))
	assert.NotSame(t, r, must(l.Quick("parlour", lobby.Player{ID: "bo"})).Room)
}

func TestAHeldRoomDoesNotWaitForAPlayerWhoIsKicked(t *testing.T) {
	l := studioLobby(nil)
	ann, bo := must(l.Quick("parlour", lobby.Player{})), must(l.Quick("parlour", lobby.Player{}))
	ann.Room.Hold(time.Hour)
	must(l.Reconnect(ann.Token))
	require.NoError(t, ann.Room.Kick(bo.Seat))
	assert.False(t, view(ann.Room).Held)
}

func TestADrainingLobbyStartsNothingAndFinishesTheRest(t *testing.T) {
	l := studioLobby(nil)
	playing, waiting := must(l.Host("parlour", lobby.Player{})), must(l.Quick("parlour", lobby.Player{}))
	require.NoError(t, playing.Room.Start(playing))
	l.Drain()
	assert.ErrorIs(t, refusal(l.Quick("parlour", lobby.Player{})), lobby.ErrDraining)
	assert.ErrorIs(t, refusal(l.Quick("parlour", lobby.Player{Rookie: true})), lobby.ErrDraining)
	assert.ErrorIs(t, refusal(l.Host("parlour", lobby.Player{})), lobby.ErrDraining)
	assert.ErrorIs(t, reserving(l, lobby.Reservation{Mode: "parlour", Players: people("a")})(), lobby.ErrDraining)
	refuses(t, waiting.Room, lobby.ErrDraining, func() error { return waiting.Room.Start(waiting) })

	wait(playing.Room, time.Minute)
	wait(waiting.Room, time.Minute)
	assert.Len(t, playing.Room.Results(), 1)
	refuses(t, playing.Room, lobby.ErrDraining, func() error { return playing.Room.Start(playing) })
	assert.Equal(t, lobby.Waiting, waiting.Room.Phase())

	moved := must(studioLobby(nil).Restore(must(waiting.Room.AppendBinary(nil))))
	wait(moved, 0)
	assert.Equal(t, lobby.Playing, moved.Phase(), "it starts in the next lobby")
}
