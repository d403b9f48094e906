package lobby_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/drag"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/race"
)

// begin starts a game for Ann in a kind of room.
func begin(t *testing.T, l *lobby.Lobby, mode string, kind lobby.Kind) (ticket lobby.Ticket) {
	ann := lobby.Player{ID: "ann", Role: "vip", Rookie: kind == lobby.Rookie}
	switch kind {
	case lobby.Booked:
		_, tokens := reserve(t, l, lobby.Reservation{Mode: mode, Kind: kind, Players: []lobby.Player{ann}, Bots: 1})
		return must(l.Reconnect(tokens[0]))
	case lobby.Rookie:
		return must(l.Quick(mode, ann))
	case lobby.Private:
		ticket = must(l.Host(mode, ann))
	default:
		ticket = must(l.Quick(mode, ann))
	}
	require.NoError(t, ticket.Room.Start(ticket))
	return ticket
}

func playOut(r *lobby.Room) {
	for r.Phase() == lobby.Playing {
		wait(r, time.Second)
	}
}

func TestEveryKindOfRoomKeepsItsResultUntilItIsDelivered(t *testing.T) {
	for _, kind := range []lobby.Kind{lobby.Quick, lobby.Private, lobby.Rookie, lobby.Booked} {
		ann := begin(t, studioLobby(nil), "sprint", kind)
		r, match := ann.Room, view(ann.Room).Match
		require.NoError(t, r.Do(ann, raceset.Drive{Throttle: 100}))
		wait(r, 4*time.Second)
		twin := must(studioLobby(nil).Restore(must(r.AppendBinary(nil))))
		require.Empty(t, r.Results())
		playOut(r)
		playOut(twin)

		require.Len(t, r.Results(), 1, kind)
		result := r.Results()[0]
		assert.Equal(t, []lobby.Result{result}, twin.Results(), "a crash changes nothing, nor the id")
		assert.Equal(t, []any{match, r.ID(), "sprint", kind}, []any{result.Match, result.Room, result.Mode, result.Kind})
		assert.Equal(t, lobby.Player{ID: "ann", Role: "vip"}, result.Players[result.Scores[0].Seat])
		assert.Equal(t, 10, result.Scores[0].Points)
		var replay race.Replay
		require.NoError(t, replay.UnmarshalBinary(result.Replays[0]))
		assert.Equal(t, result.Races[0], replay.Results())
		assert.Equal(t, kind == lobby.Quick, len(r.Entries()) == 1)

		require.NoError(t, r.Leave(ann))
		closed := must(studioLobby(nil).Restore(must(r.AppendBinary(nil))))
		require.Equal(t, []lobby.Result{result}, closed.Results())
		closed.Delivered("another")
		require.Len(t, closed.Results(), 1)
		closed.Delivered(match)
		assert.Empty(t, closed.Results())
	}
}

func TestADragMatchsResultHasItsLogEvenIfAllLeave(t *testing.T) {
	for _, leave := range []bool{false, true} {
		l := studioLobby(nil)
		r, tokens := reserve(t, l, lobby.Reservation{Mode: "drag", Kind: lobby.Booked, Players: people("ann", "bo")})
		ann, bo := must(l.Reconnect(tokens[0])), must(l.Reconnect(tokens[1]))
		if leave {
			require.NoError(t, errors.Join(r.Leave(ann), r.Leave(bo)))
		}
		playOut(r)
		require.Len(t, r.Results(), 1)
		var log drag.Log
		require.NoError(t, log.UnmarshalBinary(r.Results()[0].Replays[0]))
		assert.NoError(t, log.Verify())
	}
}

func TestNoResultIsKeptUnasked(t *testing.T) {
	r := begin(t, studioLobby(func(c *lobby.Config) { c.KeepResults = false }), "parlour", lobby.Quick).Room
	playOut(r)
	assert.Empty(t, r.Results())
}

func TestARoomWithEightUndeliveredResultsStartsNoMore(t *testing.T) {
	ann := begin(t, studioLobby(nil), "parlour", lobby.Private)
	r, matches := ann.Room, map[string]bool{}
	for range 7 {
		playOut(r)
		require.NoError(t, r.Start(ann))
	}
	playOut(r)
	for _, result := range r.Results() {
		matches[result.Match] = true
	}
	assert.Len(t, matches, 8)
	refuses(t, r, lobby.ErrDraining, func() error { return r.Start(ann) })
	r.Delivered(r.Results()[0].Match)
	assert.NoError(t, r.Start(ann))
}

func TestABookedRoomIsRankedIfItsBackendSaysSo(t *testing.T) {
	l := studioLobby(nil)
	r, tokens := reserve(t, l, lobby.Reservation{Mode: "parlour", Kind: lobby.Booked, Players: people("ann"), Ranked: true})
	must(l.Reconnect(tokens[0]))
	playOut(r)
	assert.Len(t, r.Entries(), 1)
}

func TestAFinishedRoomOutlastsItsPlayersByTheSpectatorsDelay(t *testing.T) {
	l := studioLobby(func(c *lobby.Config) { c.Modes[0].SpectatorDelay = 2 * time.Minute })
	ann, quitter := begin(t, l, "parlour", lobby.Private), begin(t, l, "parlour", lobby.Private)
	require.NoError(t, quitter.Room.Leave(quitter))
	assert.Equal(t, lobby.Closed, quitter.Room.Phase(), "there is no end to see")
	playOut(ann.Room)
	require.NoError(t, ann.Room.Leave(ann))
	wait(ann.Room, 2*time.Minute-1)
	require.Equal(t, lobby.Finished, ann.Room.Phase())
	wait(ann.Room, 1)
	assert.Equal(t, lobby.Closed, ann.Room.Phase())
}

// savedSize returns that of a room's checkpoint, in play and with a person in every seat.
func savedSize(t *testing.T, mode string, seats int, role string, loadout lobby.Loadout) int {
	l := studioLobby(nil)
	players := make([]lobby.Player, seats)
	for i := range players {
		players[i] = lobby.Player{ID: fmt.Sprintf("%036d", i), Name: fmt.Sprint("Somebody ", i), Role: role, Loadout: loadout}
	}
	r, tokens := reserve(t, l, lobby.Reservation{Mode: mode, Kind: lobby.Booked, Players: players})
	for _, token := range tokens {
		must(l.Reconnect(token))
	}
	wait(r, 9*time.Second)
	return len(must(r.AppendBinary(nil)))
}

func TestAFullRoomSavesInUnder6KBAndHoldsEachLoadoutOnce(t *testing.T) {
	label := strings.Repeat("x", lobby.MaxLabel)
	longest := lobby.Loadout{Livery: label, Extra: strings.Repeat("x", maxExtra)}
	for mode, seats := range map[string]int{"trucks": 8, "choice": 8, "cars": 8, "owner": 8, "drag": 4} {
		plain, dressed := savedSize(t, mode, seats, "", lobby.Loadout{}), savedSize(t, mode, seats, label, longest)
		t.Logf("%s: %d bytes, and %d with the longest roles and loadouts", mode, plain, dressed)
		const lengthBytes = 4
		assert.LessOrEqual(t, dressed-plain, seats*(2*lobby.MaxLabel+maxExtra+lengthBytes), mode)
		if mode != "owner" { // whose race also holds what it needs to judge eight owners' reports
			assert.Less(t, plain, 6000, mode)
		}
	}
}
