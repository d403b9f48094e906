package lobby_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/lobby"
)

func TestPrivateGrace(t *testing.T) {
	// The host of this room has just gone away.
	open := func(t *testing.T, enter func(*lobby.Lobby, string, lobby.Player) (lobby.Ticket, error)) (*lobby.Lobby, lobby.Ticket) {
		l := must(lobby.New(sharedConfig, rand.NewChaCha8([32]byte{}), noon))
		ann := must(enter(l, "rally", lobby.Player{ID: "ann"}))
		require.NoError(t, ann.Room.Drop(ann))
		return l, ann
	}
	t.Run("keeps a lone host's room for that long", func(t *testing.T) {
		_, ann := open(t, (*lobby.Lobby).Host)
		wait(ann.Room, 10*time.Minute-time.Millisecond)
		assert.Equal(t, lobby.Waiting, ann.Room.Phase())
		wait(ann.Room, time.Millisecond)
		assert.Equal(t, lobby.Closed, ann.Room.Phase())
	})
	t.Run("keeps the host's seat when a friend comes, but not the friend's", func(t *testing.T) {
		l, ann := open(t, (*lobby.Lobby).Host)
		wait(ann.Room, 45*time.Second)
		bob := must(l.Join(view(ann.Room).Code, lobby.Player{ID: "bob"}))
		require.NoError(t, bob.Room.Drop(bob))
		wait(ann.Room, 30*time.Second)
		assert.Equal(t, lobby.Open, view(ann.Room).Seats[bob.Seat].Occupant)
		assert.Equal(t, ann.Seat, must(l.Reconnect(ann.Token)).Seat)
	})
	t.Run("ends with the start, so that the AI takes the car", func(t *testing.T) {
		l, ann := open(t, (*lobby.Lobby).Host)
		wait(ann.Room, 45*time.Second)
		bob := must(l.Join(view(ann.Room).Code, lobby.Player{ID: "bob"}))
		require.NoError(t, bob.Room.Start(bob))
		assert.Equal(t, lobby.Dropped, view(ann.Room).Seats[ann.Seat].Presence)
	})
	t.Run("is not for quick rooms", func(t *testing.T) {
		_, ann := open(t, (*lobby.Lobby).Quick)
		wait(ann.Room, 30*time.Second)
		assert.Equal(t, lobby.Closed, ann.Room.Phase())
	})
}

func TestTheViewSaysWhenAnAbsentHostWillBeReplaced(t *testing.T) {
	l := newLobby()
	ann := must(l.Host("rally", lobby.Player{}))
	must(l.Join(view(ann.Room).Code, lobby.Player{}))
	assert.Zero(t, view(ann.Room).NewHostIn)
	require.NoError(t, ann.Room.Drop(ann))
	wait(ann.Room, 12*time.Second)
	assert.Equal(t, 18*time.Second, view(ann.Room).NewHostIn)
	wait(ann.Room, 18*time.Second)
	assert.Zero(t, view(ann.Room).NewHostIn)
}
