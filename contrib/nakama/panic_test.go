package nakama_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/netplay/wire"
)

// trap is a studio's own game, which panics in the call that it names.
type trap struct {
	sprint
	call   string
	scored bool
}

func (g *trap) spring(call string) {
	if call == g.call {
		panic("sprung in " + call)
	}
}

func (g *trap) Start(lobby.Field) error {
	g.spring("Start")
	return nil
}

func (g *trap) Apply(int, lobby.Command) error {
	g.spring("Apply")
	return nil
}

func (g *trap) SetPresence(int, lobby.Presence) { g.spring("SetPresence") }

func (g *trap) Advance(elapsed time.Duration, events []lobby.Event) ([]lobby.Event, error) {
	g.spring("Advance")
	return g.sprint.Advance(elapsed, events)
}

func (g *trap) Scores() []lobby.Score {
	g.spring("Scores")
	if g.scored {
		g.spring("Scores, for the leaderboard")
	}
	scores := g.sprint.Scores()
	g.scored = scores != nil
	return scores
}

func (g *trap) Decode([]byte) (lobby.Command, error) {
	g.spring("Decode")
	return horn{}, nil
}

type horn struct{}

func (horn) HostOnly() bool { return false }

func (g *trap) AppendView(b []byte, _ int) []byte {
	if g.played > 0 {
		g.spring("AppendView")
	}
	return append(b, 1)
}

func TestAPanicInAnyCallOfAGameIsToldAndLoggedAndClosesNoSocket(t *testing.T) {
	for _, call := range []string{"BotName", "Start", "Decode", "Apply", "SetPresence", "Advance", "AppendView", "Scores", "Scores, for the leaderboard"} {
		mode := sprintMode
		mode.Seats = 3
		mode.NewGame = func() (lobby.Game, error) { return &trap{call: call}, nil }
		mode.BotName = func(lobby.Kind, int) string {
			(&trap{call: call}).spring("BotName")
			return ""
		}
		t.Run(call, func(t *testing.T) {
			serve(t, func(t *testing.T, s *server) {
				m := must(s.find("ann", quickSprint))
				ann, bob := m.join("ann", nil), m.join("bob", nil)
				told := func() bool { return slices.Contains(ann.refusals, "internal") }
				m.play(func() bool { return told() || ann.state.Phase == "playing" }, ann, bob)
				ann.send(wire.Request{Custom: []byte{1}})
				bob.leave()
				m.play(told, ann)
				m.play(after(time.Second), ann)

				assert.False(t, ann.cutOff)
				assert.Contains(t, s.logged(), "sprung in "+call)
				assert.NotSame(t, m, must(s.find("ann", quickSprint)))
				ann.leave()
				m.play(m.stopped)
			}, mode)
		})
	}
}
