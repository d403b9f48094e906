package lobby_test

import (
	"crypto/rand"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
)

// sponsored is any game, with a sponsor's name in its result.
type sponsored struct{ lobby.Game }

func (g sponsored) Report(result *lobby.Result) {
	if inner, ok := lobby.As[lobby.Reporter](g.Game); ok {
		inner.Report(result)
	}
	result.Details = []byte("Acme Tyres")
}

// A wrapper changes one method, and keeps the rest of the game.
func ExampleAs() {
	mode := raceset.Mode("rally", raceset.DefaultConfig())
	newSet := mode.NewGame
	mode.NewGame = func() (lobby.Game, error) {
		set, err := newSet()
		return sponsored{set}, err
	}
	room := must(must(lobby.New(lobby.DefaultConfig(mode), rand.Reader, time.Now())).Host("rally", lobby.Player{})).Room

	if set, ok := lobby.As[*raceset.Set](room.Game()); ok {
		var v raceset.View
		set.View(&v)
		fmt.Println("a set of", v.Races, "races")
	}
	// Output: a set of 3 races
}

type (
	plainWrapper  struct{ lobby.Game }
	hiddenGame    interface{ lobby.Game }
	hiddenWrapper struct{ hiddenGame }
	valueWrapper  struct{ parlour }
	namedHolder   struct {
		lobby.Game
		other lobby.Game
	}
)

func TestAsSearchesWhateverAGameEmbeds(t *testing.T) {
	inner, byValue := new(parlour), new(valueWrapper)
	for name, game := range map[string]lobby.Game{
		"itself":                  inner,
		"a value":                 plainWrapper{inner},
		"a pointer":               &plainWrapper{inner},
		"an unexported interface": hiddenWrapper{inner},
		"three deep":              &hiddenWrapper{sponsored{&plainWrapper{inner}}},
	} {
		found, ok := lobby.As[*parlour](game)
		assert.True(t, ok && found == inner, name)
	}
	found, _ := lobby.As[*parlour](byValue)
	assert.Same(t, &byValue.parlour, found)

	ring := new(plainWrapper)
	ring.Game = ring
	for name, game := range map[string]lobby.Game{
		"nil":           nil,
		"a nil pointer": (*plainWrapper)(nil),
		"empty":         plainWrapper{},
		"a nil inside":  struct{ *parlour }{},
		"a named field": namedHolder{other: inner},
		"a ring":        ring,
	} {
		_, ok := lobby.As[*parlour](game)
		assert.False(t, ok, name)
	}
}

// greeter changes one method of an usher, and has a post of its own.
type greeter struct {
	lobby.Game
	lobby.Post
}

func (g *greeter) Arrive(seat int, _ lobby.Player) { _ = g.Send(seat, lobby.NoSeat, "welcome") }
func (*greeter) Admits(lobby.Player) bool          { return true }

func roomOf(game lobby.Game) (*lobby.Lobby, lobby.Ticket) {
	mode := lobby.Mode{Name: "m", Seats: 3, Empty: time.Minute, NewGame: func() (lobby.Game, error) { return game, nil }}
	l := must(lobby.New(lobby.DefaultConfig(mode), rand.Reader, noon))
	return l, must(l.Host("m", lobby.Player{}))
}

func TestARoomCallsTheOutermostGameThatHasEachMethod(t *testing.T) {
	inner := new(parlour)
	l, host := roomOf(&greeter{Game: inner})
	room := host.Room
	require.NoError(t, room.Leave(must(l.Join(view(room).Code, lobby.Player{}))))
	require.NoError(t, room.Say(host, "hello"))
	require.NoError(t, room.Start(host))
	_, err := l.Join(view(room).Code, lobby.Player{})
	require.NoError(t, err, "the wrapper admits a player during play")

	var messages []string
	for _, e := range room.Advance(0, nil) {
		if e.Kind == lobby.Message {
			messages = append(messages, fmt.Sprint(e.To, " ", e.Data))
		}
	}
	assert.Equal(t, []string{"0 welcome", "1 welcome", "-1 hello"}, messages, "the leaver's welcome is dropped")
	assert.Equal(t, []string{"depart 1"}, inner.told)
}

func TestAWrapperMayReplaceItsGame(t *testing.T) {
	wrapper := &plainWrapper{new(parlour)}
	_, host := roomOf(wrapper)
	next := new(parlour)
	wrapper.Game = next
	require.NoError(t, host.Room.Leave(host))
	assert.Equal(t, []string{"depart 0"}, next.told)
}

// BenchmarkWrapper shows what a wrapper adds to a room's tick, with a game that does nothing.
func BenchmarkWrapper(b *testing.B) {
	for name, game := range map[string]lobby.Game{"bare": new(parlour), "wrapped": &plainWrapper{new(parlour)}} {
		b.Run(name, func(b *testing.B) {
			_, host := roomOf(game)
			require.NoError(b, host.Room.Start(host))
			b.ReportAllocs()
			for b.Loop() {
				host.Room.Advance(time.Nanosecond, nil)
			}
		})
	}
}
