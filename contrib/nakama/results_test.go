package nakama_test

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/heroiclabs/nakama-common/runtime"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/contrib/nakama"
	"github.com/racekit-go/racekit/lobby"
)

// faults are the ways in which a call can go wrong, each with the counter that it adds to.
var faults = []struct {
	name, counter string
	happen        func(*testing.T, context.Context) error
}{
	{"an error", "racekit_failed_calls", func(*testing.T, context.Context) error { return errAway }},
	{"a panic", "racekit_failed_calls", func(*testing.T, context.Context) error { panic(errAway) }},
	{"a wait for its context", "racekit_overdue_calls", func(_ *testing.T, ctx context.Context) error {
		<-ctx.Done()
		return ctx.Err()
	}},
	{"a hang", "racekit_overdue_calls", func(t *testing.T, _ context.Context) error { return hang(t) }},
}

// hang heeds no call's context.
func hang(t *testing.T) error {
	<-t.Context().Done()
	return errAway
}

func away(context.Context) error { return errAway }

// eachFault runs a test once for each of the faults. Afterwards it mends the database, so that nothing is still being tried.
func eachFault(t *testing.T, test func(t *testing.T, fault func(context.Context) error, counter string)) {
	for _, f := range faults {
		t.Run(f.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				mended, mend := context.WithCancel(t.Context())
				test(t, func(ctx context.Context) error {
					if mended.Err() != nil {
						return nil
					}
					return f.happen(t, ctx)
				}, f.counter)
				mend()
				time.Sleep(time.Minute)
			})
		})
	}
}

// ledger is a Results hook. Its fault, if it has one, is asked first.
type ledger struct {
	fault func(context.Context, lobby.Result) error

	mu      sync.Mutex
	tries   int
	results []lobby.Result
}

func (l *ledger) config() nakama.Config {
	config := nakama.DefaultConfig(sprintMode)
	config.Results = func(ctx context.Context, result lobby.Result) error {
		l.mu.Lock()
		l.tries++
		l.mu.Unlock()
		if l.fault != nil {
			if err := l.fault(ctx, result); err != nil {
				return err
			}
		}
		l.mu.Lock()
		defer l.mu.Unlock()
		l.results = append(l.results, result)
		return nil
	}
	return config
}

func (l *ledger) taken() []lobby.Result {
	synctest.Wait()
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.results
}

func closedLedger() *ledger {
	return &ledger{fault: func(context.Context, lobby.Result) error { return errAway }}
}

// sprint plays a quick game until its players have seen it end.
func (s *server) sprint(first, second string) *match {
	m := must(s.find(first, quickSprint))
	a, b := m.join(first, nil), m.join(second, nil)
	m.play(a.in("finished"), a, b)
	return m
}

func TestResultsThatPlayersHaveSeenOutliveTheProcess(t *testing.T) {
	const games = 10 // whose parcels are more than a page of the sweep
	synctest.Test(t, func(t *testing.T) {
		s := newServer(t, closedLedger().config())
		s.inject(func(_ context.Context, call string) error {
			if call != "StorageWrite" {
				return errAway
			}
			time.Sleep(300 * time.Millisecond)
			return nil
		})
		var players []string
		for n := range games {
			players = append(players, fmt.Sprint("ann ", n), fmt.Sprint("bob ", n))
			s.sprint(players[2*n], players[2*n+1]).stop()
		}
		for _, object := range s.snapshot().objects {
			assert.Zero(t, object.PermissionRead+object.PermissionWrite, "no client may read or change it")
		}

		var l ledger
		s = s.restart(l.config())
		must(s.find("cy", quickSprint))
		assert.ElementsMatch(t, players, s.ranked())
		assert.Contains(t, s.snapshot().records, record{"racekit_sprint_2000-01-01", "bob 0", "user bob 0", 8, 8_999_998_999})
		assert.Equal(t, `{"estimated":false}`, s.snapshot().metadata[[2]string{"racekit_sprint_2000-01-01", "bob 0"}])
		require.Len(t, l.taken(), games)
		assert.Equal(t, lobby.Score{Seat: 1, Points: 8, Time: time.Second, Earned: true}, l.taken()[0].Scores[1])
		assert.Empty(t, s.snapshot().objects)
		assert.Empty(t, s.logged())
	})
}

func TestAResultIsStoredBeforeItIsDeliveredAndOnlyTheRestIsDeliveredAfterACrash(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var l ledger
		s := newServer(t, l.config())
		l.fault = func(ctx context.Context, result lobby.Result) error {
			assert.Len(t, must(s.StorageRead(ctx, []*runtime.StorageRead{{Collection: "racekit_results", Key: result.Match}})), 1)
			return nil
		}
		s.fail("LeaderboardRecordWrite bob", away)
		s.sprint("ann", "bob")
		require.Len(t, l.taken(), 1)
		require.Equal(t, []string{"ann"}, s.ranked())

		s = s.restart(l.config())
		must(s.MatchCreate(t.Context(), "racekit", map[string]any{"mode": "sprint", "kind": "quick"}))
		assert.Equal(t, []string{"ann", "bob"}, s.ranked())
		assert.Len(t, l.taken(), 1)
	})
}

func TestOneResultsFailureKeepsNoOtherFromTheBoardAndIsLoggedInFull(t *testing.T) {
	eachFault(t, func(t *testing.T, fault func(context.Context) error, counter string) {
		var l ledger
		s := newServer(t, l.config())
		s.fail("LeaderboardRecordWrite ann", fault)
		s.sprint("ann", "bob")
		assert.Equal(t, []string{"bob"}, s.ranked())
		assert.Len(t, l.taken(), 1)
		time.Sleep(time.Hour)
		assert.Contains(t, s.logged(), `leaderboard racekit_sprint_2000-01-01, user ann, name "user ann", 10 points in 1000 ms: `)
		assert.Positive(t, s.counted(counter, "leaderboard"))
		assert.Len(t, s.snapshot().objects, 1, "it is never given up")
	})
}

func TestAResultThatFailsForHoursIsDeliveredOnceInTheEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newServer(t, nakama.DefaultConfig(sprintMode))
		s.fail("Leaderboard", away)
		s.sprint("ann", "bob").stop()
		time.Sleep(5 * time.Hour)
		s.inject(nil)
		time.Sleep(5 * time.Minute)
		assert.ElementsMatch(t, []string{"ann", "bob"}, s.ranked())
		assert.Empty(t, s.snapshot().objects)
	})
}

func TestAResultsHookThatFailsForSomeGamesHoldsUpNoOther(t *testing.T) {
	const stuck = 20
	eachFault(t, func(t *testing.T, fault func(context.Context) error, counter string) {
		l := ledger{fault: func(ctx context.Context, result lobby.Result) error {
			if result.Players[0].ID != "ann" {
				return fault(ctx)
			}
			return nil
		}}
		s := newServer(t, l.config())
		for range stuck {
			s.sprint("cursed", "bob").stop()
		}
		s.sprint("ann", "bob")
		assert.Len(t, l.taken(), 1)
		assert.Len(t, s.ranked(), 2*(stuck+1))
		assert.Contains(t, s.logged(), "delivering the result of ")
		assert.Positive(t, s.counted(counter, "results"))
	})
}

func TestAHookThatNeverReturnsIsCalledOnlyAFewTimes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := ledger{fault: func(context.Context, lobby.Result) error { return hang(t) }}
		newServer(t, l.config()).sprint("ann", "bob").stop()
		time.Sleep(time.Hour)
		require.Empty(t, l.taken())
		assert.Equal(t, 3, l.tries)
	})
}

func TestAHookThatSucceedsLateHasSucceeded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := ledger{fault: func(context.Context, lobby.Result) error {
			time.Sleep(5 * time.Minute)
			return nil
		}}
		s := newServer(t, l.config())
		s.sprint("ann", "bob").stop()
		time.Sleep(time.Hour)
		assert.NotEmpty(t, l.taken())
		assert.LessOrEqual(t, len(l.taken()), 3)
		assert.Empty(t, s.snapshot().objects)
	})
}

func TestResultsAreDeliveredAndShownWhenStorageFails(t *testing.T) {
	eachFault(t, func(t *testing.T, fault func(context.Context) error, counter string) {
		var l ledger
		s := newServer(t, l.config())
		s.fail("Storage", fault)
		s.sprint("ann", "bob")
		seenAt := time.Now()
		time.Sleep(11 * time.Second)
		require.Len(t, l.taken(), 1)
		assert.WithinDuration(t, time.UnixMilli(l.taken()[0].EndedAt), seenAt, 1100*time.Millisecond)
		time.Sleep(time.Hour)
		assert.Len(t, l.taken(), 1)
		assert.ElementsMatch(t, []string{"ann", "bob"}, s.ranked())
		assert.Contains(t, s.logged(), "storing ")
		assert.Positive(t, s.counted(counter, "storage"))
	})
}

func TestAResultIsStoredOnceStorageIsBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newServer(t, closedLedger().config())
		s.fail("Storage", away)
		m := s.sprint("ann", "bob")
		m.play(after(5 * time.Minute))
		assert.False(t, m.stopped(), "a shutdown waits only for matches")
		s.inject(nil)
		m.play(m.stopped)
		assert.Len(t, s.snapshot().objects, 1)
	})
}

func TestAResultThatIsOnlyInMemoryWhenNakamaStopsItsMatchIsLogged(t *testing.T) {
	serve(t, func(t *testing.T, s *server) {
		s.fail("StorageWrite", func(context.Context) error {
			time.Sleep(5 * time.Second)
			return nil
		})
		s.sprint("ann", "bob").stop()
		assert.Regexp(t, `user ann, .* 10 points.*\n.*user bob, .* 8 points`, s.logged())
		time.Sleep(time.Minute)
		assert.ElementsMatch(t, []string{"ann", "bob"}, s.ranked(), "if the server lives on")
	}, sprintMode)
}

// recordedSprint hands over one piece as it ends.
type recordedSprint struct{ sprint }

func (*recordedSprint) TakePieces(end bool) []lobby.Piece {
	if !end {
		return nil
	}
	return []lobby.Piece{{Last: true, Data: []byte("a lap")}}
}

func TestTheLossOfARecordingIsLoggedOnce(t *testing.T) {
	mode := sprintMode
	mode.NewGame = func() (lobby.Game, error) { return &recordedSprint{}, nil }
	serve(t, func(t *testing.T, s *server) {
		s.sprint("ann", "bob")
		assert.Equal(t, 1, strings.Count(s.logged(), "of a recording is lost"))
	}, mode)
}

func TestADamagedOrUnwantedStoredResultIsKeptAndCostsOnlyItself(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newServer(t, closedLedger().config())
		s.fail("Leaderboard", away)
		s.sprint("ann", "bob")
		must(s.StorageWrite(t.Context(), []*runtime.StorageWrite{
			{Collection: "racekit_results", Key: "damaged", Value: `{"sealed":"AAAA"}`},
			{Collection: "racekit_results", Key: "a client's", UserID: "cy", Value: `{}`},
		}))

		s = s.restart(nakama.DefaultConfig(sprintMode))
		must(s.find("cy", quickSprint))
		assert.ElementsMatch(t, []string{"ann", "bob"}, s.ranked())
		logged := s.logged()
		assert.Contains(t, logged, "reading damaged in racekit_results: ")
		assert.Contains(t, logged, "stored for a Results hook, and there is none")
		assert.NotContains(t, logged, "a client's")
		assert.Len(t, s.snapshot().objects, 3)
	})
}
