package session_test

import (
	seeded "math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/drag"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/dragmatch"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/lobby/timeattack"
	"github.com/racekit-go/racekit/lobby/weekend"
	"github.com/racekit-go/racekit/netplay/session"
	"github.com/racekit-go/racekit/netplay/wire"
)

// transcript is all that a game gave its player and its backend.
type transcript struct {
	sent    []string
	lateErr error
	results []lobby.Result
	pieces  []lobby.Piece
}

func (r *transcript) Send(data []byte, _ session.Stream) { r.sent = append(r.sent, string(data)) }
func (r *transcript) Detached(error)                     {}

// playThrough hosts a game, has a second player knock during play, and runs it to its end.
func playThrough(t *testing.T, mode lobby.Mode) *transcript {
	config := lobby.DefaultConfig(mode)
	config.KeepResults, config.KeepPieces = true, true
	l, err := lobby.New(config, seeded.NewChaCha8([32]byte{}), time.Unix(0, 0))
	require.NoError(t, err)
	ticket, err := l.Host(mode.Name, lobby.Player{ID: "p1"})
	require.NoError(t, err)
	room, record := ticket.Room, new(transcript)
	s := session.New(l, room)
	client := &session.Client{Outlet: record, Encoding: wire.JSON}
	s.Attach(client, ticket)
	require.NoError(t, s.Handle(client, &wire.Request{Command: &wire.Command{Kind: wire.CommandStart}}))

	var v lobby.View
	room.View(&v)
	_, record.lateErr = l.Join(v.Code, lobby.Player{ID: "p2"})
	for seconds := 0; room.Phase() == lobby.Playing && seconds < 600; seconds++ {
		s.Heard(client)
		s.Advance(time.Second, nil)
	}
	require.Equal(t, lobby.Finished, room.Phase(), s.Err())
	record.results, record.pieces = room.Results(), room.Pieces()
	return record
}

func wrappedIn(mode lobby.Mode, wrap func(lobby.Game) lobby.Game) lobby.Mode {
	newGame := mode.NewGame
	mode.NewGame = func() (lobby.Game, error) {
		game, err := newGame()
		return wrap(game), err
	}
	return mode
}

func shortWeekend() lobby.Mode {
	config := weekend.DefaultConfig()
	config.Sessions = []weekend.Session{{Kind: weekend.Practice, Duration: 10 * time.Second}}
	config.Race.FinishWindow, config.PieceTime = time.Second, 5*time.Second
	mode := weekend.Mode("weekend", config)
	mode.Seats = 3
	return mode
}

func TestAWrappedGamePlaysAsTheBareOneDoes(t *testing.T) {
	set := raceset.DefaultConfig()
	set.Races, set.Race.TimeLimit, set.KeepReplay, set.PieceTime = 1, 10*time.Second, true, 5*time.Second
	attack := timeattack.DefaultConfig()
	attack.Race.TimeLimit = 10 * time.Second
	match := drag.DefaultConfig()
	match.Runs = 1
	for _, mode := range []lobby.Mode{raceset.Mode("set", set), shortWeekend(), timeattack.Mode(attack), dragmatch.Mode("drag", match)} {
		t.Run(mode.Name, func(t *testing.T) {
			bare := playThrough(t, mode)
			wrapped := playThrough(t, wrappedIn(mode, func(g lobby.Game) lobby.Game { return struct{ lobby.Game }{g} }))
			assert.Equal(t, bare.results, wrapped.results)
			assert.Equal(t, bare.lateErr, wrapped.lateErr)
			assert.Equal(t, mode.Name == "weekend", wrapped.lateErr == nil)
			assert.True(t, assert.ObjectsAreEqual(bare.pieces, wrapped.pieces), "the pieces differ")
			assert.True(t, assert.ObjectsAreEqual(bare.sent, wrapped.sent), "the player was sent something else")
		})
	}
}

// captioned changes one of the two methods of a CustomGame.
type captioned struct{ lobby.Game }

func (captioned) AppendView(b []byte, _ int) []byte { return append(b, "abc"...) }

func TestAWrapperMayChangeOneMethodOfAnAbility(t *testing.T) {
	record := playThrough(t, wrappedIn(shortWeekend(), func(g lobby.Game) lobby.Game { return captioned{g} }))
	assert.Contains(t, record.sent, `{"custom":"YWJj"}`)
}
