package nakama_test

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/contrib/nakama"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/netplay/wire"
)

func TestAnAdmitThatIgnoresItsContextRefusesOnlyItsPlayer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		config := nakama.DefaultConfig(sprintMode)
		config.Admit = func(_ context.Context, asked host.Admission) (lobby.Player, error) {
			if asked.ID == "stuck" {
				return lobby.Player{}, hang(t)
			}
			return asked.Player, nil
		}
		s := newServer(t, config)
		began := time.Now()
		_, err := s.find("stuck", quickSprint)
		assert.ErrorContains(t, err, "refused: ")
		m := must(s.find("ann", quickSprint))
		for range 10 {
			_, refusal := m.attempt("stuck", nil)
			assert.Contains(t, refusal, "refused: ")
		}
		assert.Equal(t, 3*2*time.Second, time.Since(began), "after three calls that have not returned, no more are made")
		assert.Empty(t, m.join("ann", nil).refusals)
		assert.Contains(t, s.logged(), "asking Admit about user stuck: no answer in time")
		assert.Equal(t, 11, s.counted("racekit_overdue_calls", "admit"))
	})
}

func TestANewGameThatHangsHoldsUpNoOtherOpening(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var broken atomic.Bool
		mode := sprintMode
		mode.Name = "stuck"
		mode.NewGame = func() (lobby.Game, error) {
			if broken.Load() {
				return nil, hang(t)
			}
			return &sprint{}, nil
		}
		s := newServer(t, nakama.DefaultConfig(mode, sprintMode))
		quickStuck := wire.Join{Way: wire.JoinQuick, Mode: "stuck"}
		broken.Store(true)
		var seekers sync.WaitGroup
		for _, user := range []string{"cy", "di"} {
			seekers.Go(func() {
				_, err := s.find(user, quickStuck)
				assert.ErrorContains(t, err, "internal: ")
			})
		}
		synctest.Wait()
		began := time.Now()
		must(s.find("ann", quickSprint))
		assert.Zero(t, time.Since(began))
		seekers.Wait()
		assert.Regexp(t, "opening a match for user (cy|di): no answer in time", s.logged())
		assert.Positive(t, s.counted("racekit_overdue_calls", "game"))

		broken.Store(false)
		assert.Empty(t, must(s.find("cy", quickStuck)).join("cy", nil).refusals)
	})
}

func TestQuickPlayersWhoComeDuringAnOpeningShareItsMatch(t *testing.T) {
	mode := sprintMode
	mode.NewGame = func() (lobby.Game, error) {
		time.Sleep(time.Second)
		return &sprint{}, nil
	}
	serve(t, func(t *testing.T, s *server) {
		found := make(chan *match)
		for _, user := range []string{"ann", "bob", "cy", "di"} {
			go func() { found <- must(s.find(user, quickSprint)) }()
		}
		players := map[*match]int{}
		for range 4 {
			players[<-found]++
		}
		assert.Equal(t, map[*match]int{s.matches[0]: 2, s.matches[1]: 2}, players)
	}, mode)
}

// stuckRule is a start rule that hangs once it is told to.
type stuckRule struct {
	t     *testing.T
	stuck *atomic.Bool
}

func (r stuckRule) StartsIn(lobby.Wait) (time.Duration, bool) {
	if r.stuck.Load() {
		_ = hang(r.t)
	}
	return 0, false
}

func TestAMatchThatHangsInAStudiosCodeIsReportedAndOfferedNoMore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var stuck atomic.Bool
		config := nakama.DefaultConfig(sprintMode)
		config.Lobby.Quick = stuckRule{t, &stuck}
		s := newServer(t, config)
		m := must(s.find("ann", quickSprint))
		ann := m.join("ann", nil)
		m.play(after(30*time.Second), ann)
		require.Empty(t, s.logged())

		stuck.Store(true)
		go m.attempt("bob", nil)
		time.Sleep(11 * time.Second)
		assert.NotSame(t, m, must(s.find("bob", quickSprint)))
		assert.Contains(t, s.logged(), "running match 0: no answer in time")
		assert.Equal(t, 1, s.counted("racekit_overdue_calls", "game"))
	})
}
