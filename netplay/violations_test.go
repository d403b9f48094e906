package netplay_test

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
)

// tampered is a set in which the owner of seat 0 claims each second to be 200 m further on.
type tampered struct{ *raceset.Set }

func (g tampered) Advance(elapsed time.Duration, events []lobby.Event) ([]lobby.Event, error) {
	if r := g.Race(); r.Phase() == race.Racing && r.Tick()%sim.TickRate == 0 {
		var view race.View
		r.View(&view)
		car := view.Cars[g.Car(0)]
		car.Body.Pos = car.Body.Pos.AddScaled(car.Body.Facing, 200)
		_ = g.Apply(0, raceset.Report{Handover: car.Handover, Tick: view.Tick + 10, Body: car.Body}) // which is refused
	}
	return g.Set.Advance(elapsed, events)
}

func ownersMode() lobby.Mode {
	config := shortSet(raceset.DefaultConfig(), raceset.Owner)
	config.Races = 1
	return raceset.Mode("owners", config)
}

func TestAViolationReachesTheHookDuringPlayAndCostsTheResult(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var (
			books ledger
			mu    sync.Mutex
			tries int
			heard []lobby.Violation
		)
		w := newWorld(t, 1, func(c *host.Config) {
			mode := ownersMode()
			inner := mode.NewGame
			mode.NewGame = func() (lobby.Game, error) { return tampered{must(inner()).(*raceset.Set)}, nil }
			c.Lobby.Modes, c.Results = append(c.Lobby.Modes, mode), books.receive
			c.Violations = func(_ context.Context, v lobby.Violation) error {
				mu.Lock()
				defer mu.Unlock()
				tries++
				if tries == 1 {
					return errors.New("the log is down")
				}
				heard = append(heard, v)
				return nil
			}
		})
		soFar := func() []lobby.Violation {
			mu.Lock()
			defer mu.Unlock()
			return slices.Clone(heard)
		}
		eve, ann := w.join("eve", quick("owners")), w.join("ann", quick("owners"))
		w.until(func() bool { return slices.ContainsFunc(soFar(), func(v lobby.Violation) bool { return v.Serious }) }, eve, ann)
		assert.True(t, ann.at("playing"))
		w.until(func() bool { return books.results() != nil }, eve, ann)

		result := books.results()[0]
		assert.Equal(t, result.Violations, soFar())
		assert.Equal(t, "eve", result.Violations[0].Player)
		last := result.Scores[len(result.Scores)-1]
		assert.Equal(t, lobby.Score{Seat: 0, Time: last.Time, Estimated: true, Unranked: true}, last)
		assert.True(t, result.Races[0][len(result.Races[0])-1].Disqualified)
	})
}

func TestViolationsThatTheHookHadNotTakenOutliveACrash(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var (
			books   ledger
			up      atomic.Bool
			refused atomic.Int32
			heard   sync.Map
		)
		w := newWorld(t, 1, func(c *host.Config) {
			mode := ownersMode()
			inner := mode.NewGame
			mode.NewGame = func() (lobby.Game, error) { return tampered{must(inner()).(*raceset.Set)}, nil }
			c.Lobby.Modes, c.Results, c.Checkpoints = append(c.Lobby.Modes, mode), books.receive, new(laggard)
			c.Violations = func(_ context.Context, v lobby.Violation) error {
				if !up.Load() {
					refused.Add(1)
					return errors.New("the log is down")
				}
				heard.Store(v.Number, v)
				return nil
			}
		})
		eve, ann := w.join("eve", quick("owners")), w.join("ann", quick("owners"))
		w.until(func() bool { return refused.Load() > 0 }, eve, ann)
		w.play(8*time.Second, eve, ann)
		left := new(laggard)
		for _, id := range must(w.config.Checkpoints.Keys(t.Context())) {
			require.NoError(t, left.Store.Save(t.Context(), id, must(w.config.Checkpoints.Load(t.Context(), id))[0]))
		}
		w.crashTo(left)
		up.Store(true)
		ann = w.join("ann", byToken(ann.view.Token))
		w.until(func() bool { return books.results() != nil }, ann)

		violations := books.results()[0].Violations
		require.NotEmpty(t, violations)
		for _, v := range violations {
			got, _ := heard.Load(v.Number)
			assert.Equal(t, v, got)
		}
	})
}

func TestAnOwnerIsNotRankedOnTheAIsDriving(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var books ledger
		w := newWorld(t, 1, func(c *host.Config) {
			c.Lobby.Modes, c.Results = append(c.Lobby.Modes, ownersMode()), books.receive
		})
		bo, ann := w.join("bo", quick("owners")), w.join("ann", quick("owners"))
		w.until(func() bool { return bo.view.Race.Clock > 5*time.Second }, bo, ann)
		require.NoError(t, bo.Close())
		w.play(4*time.Second, ann)
		bo = w.join("bo", wire.Join{Way: wire.JoinToken, Token: bo.view.Token})
		w.until(func() bool { return books.results() != nil }, bo, ann)
		unranked := map[int]bool{}
		for _, score := range books.results()[0].Scores {
			assert.True(t, score.Earned)
			unranked[score.Seat] = score.Unranked
		}
		assert.True(t, unranked[0])
		assert.False(t, unranked[1])
	})
}
