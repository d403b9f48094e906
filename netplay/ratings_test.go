package netplay_test

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/drag"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/dragmatch"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/scoring/memstore"
	"github.com/racekit-go/racekit/scoring/rating"
)

// ratingStore is one that can be down.
type ratingStore struct {
	memstore.Keyed
	down atomic.Bool
}

func (s *ratingStore) Replay(ctx context.Context, key, player string) ([]byte, error) {
	if s.down.Load() {
		<-ctx.Done()
		return nil, ctx.Err()
	}
	return s.Keyed.Replay(ctx, key, player)
}

func (s *ratingStore) UpdateAll(ctx context.Context, keys, players []string, edit func([]scoring.Change) error) error {
	if s.down.Load() {
		return errors.New("the store is down")
	}
	return s.Keyed.UpdateAll(ctx, keys, players, edit)
}

// ratedWorld has a rated drag mode of one run.
func ratedWorld(t *testing.T, change func(*host.Config)) (*world, *ratingStore, rating.Ladder) {
	store := new(ratingStore)
	ladder := rating.Ladder{Store: store, Key: "rating/drag"}
	return newWorld(t, 1, func(c *host.Config) {
		oneRun := drag.DefaultConfig()
		oneRun.Runs = 1
		c.Lobby.Modes[3] = dragmatch.Mode("drag", oneRun)
		c.Ratings["drag"] = ladder
		if change != nil {
			change(c)
		}
	}), store, ladder
}

func (w *world) skillOf(p *player) int {
	return must(w.host.Inspect(w.t.Context(), p.view.State.Room)).Players[p.view.Seat].Skill
}

func TestSkillComesFromTheStoreWhateverAnybodyElseSays(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, store, _ := ratedWorld(t, func(c *host.Config) {
			c.Admit = func(_ context.Context, a host.Admission) (lobby.Player, error) {
				if a.Skill > 2000 {
					return lobby.Player{Role: "master", Skill: 1}, nil
				}
				return lobby.Player{Skill: 1}, nil
			}
		})
		for _, id := range []string{"ace", "first", "second"} {
			require.NoError(t, must(scoring.NewBoards(store)).Set(t.Context(), "rating/drag", scoring.Entry{Player: id, Points: 2200, At: time.Now()}, nil))
		}
		ace, newcomer, guest := w.join("ace", quick("drag")), w.join("new", quick("drag")), w.join("", quick("drag"))
		assert.Equal(t, []int{2200, 1500, 1500}, []int{w.skillOf(ace), w.skillOf(newcomer), w.skillOf(guest)})
		assert.Equal(t, "master", ace.view.State.Seats[0].Role)

		room := ace.view.State.Room
		assert.Equal(t, room, must(w.host.Reserve(t.Context(), lobby.Reservation{Mode: "drag", Players: []lobby.Player{{ID: "first", Skill: 1500}}})).Room)
		must(w.host.Reserve(t.Context(), lobby.Reservation{Room: room, Players: []lobby.Player{{ID: "second", Skill: 1}}}))
		assert.Equal(t, 2200, must(w.host.Inspect(t.Context(), room)).Skill)
	})
}

func TestPlayGoesOnWithoutTheStoreAndMatchesAreThenRatedInOrderAfterACrash(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		books := new(ledger)
		w, store, ladder := ratedWorld(t, func(c *host.Config) { c.Results = books.receive })
		store.down.Store(true)
		p := w.join("a", quick("drag"))
		const matches = 6
		for match := range matches {
			if match > 0 {
				p.do(wire.CommandAgain)
				w.until(allAt("waiting", p), p)
			}
			p.do(wire.CommandStart)
			w.until(allAt("finished", p), p)
		}
		w.play(time.Second, p)
		paid := books.results()
		require.Len(t, paid, matches, "the Results hook does not wait for the ratings")
		assert.Zero(t, p.view.State.Seats[0].Rating)

		saved := w.stored()
		_ = w.halt() // which names what it could not deliver
		store.down.Store(false)
		w.crashTo(saved)
		w.play(20*time.Second, p)
		inOrder := rating.Ladder{Store: new(memstore.Keyed), Key: "expected"}
		for _, result := range paid {
			must(inOrder.Record(t.Context(), result.Rating()))
		}
		want := must(inOrder.Rating(t.Context(), "a", time.Time{}))
		assert.Equal(t, want, must(ladder.Rating(t.Context(), "a", time.Time{})))
		assert.Equal(t, want.Points(), p.view.State.Seats[0].Rating)
		assert.Len(t, must(w.config.Checkpoints.Keys(t.Context())), 1)

		w.crashTo(w.stored())
		assert.Equal(t, want.Points(), w.join("a", byToken(p.view.Token)).view.State.Seats[0].Rating, "the room keeps it")
	})
}

func TestRatingsDoNotWaitForTheResultsHookAndOtherModesAreNotRated(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		books := new(ledger)
		books.fail(ledgerDown)
		w, _, ladder := ratedWorld(t, func(c *host.Config) { c.Results = books.receive })
		quitter, friend := w.join("a", quick("drag")), w.join("b", hosting("drag"))
		quitter.do(wire.CommandStart)
		friend.do(wire.CommandStart)
		w.play(5*time.Second, quitter, friend)
		quitter.do(wire.CommandLeave)
		w.until(allAt("finished", friend), friend)
		assert.Less(t, must(ladder.Rating(t.Context(), "a", time.Now())).Value, 1400.0)
		assert.Zero(t, must(ladder.Rating(t.Context(), "b", time.Now())).Races)

		w.crashTo(w.stored())
		books.fail(nil)
		w.play(5*time.Second, friend)
		assert.Len(t, books.results(), 2)
		assert.Equal(t, 1, must(ladder.Rating(t.Context(), "a", time.Now())).Races)

		require.NoError(t, errors.Join(
			friend.Command(wire.Command{Kind: wire.CommandRatings, Mode: "rally"}),
			friend.Command(wire.Command{Kind: wire.CommandRatings, Mode: "drag"}),
		))
		w.play(time.Second, friend)
		assert.Equal(t, []string{"invalid"}, friend.refusals())
		board := friend.notices[len(friend.notices)-1].Board
		assert.True(t, len(board.Top) == 1 && len(board.Around) == 0 && board.Day == "", "%+v", board)
	})
}

func TestAClientThatRefusesNewFieldsIsSentNoRating(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, _, ladder := ratedWorld(t, func(c *host.Config) { c.Silence = time.Hour })
		p, strict := w.join("a", quick("drag")), w.raw(t, "b", quick("drag"))
		var latest atomic.Pointer[wire.State]
		go func() {
			for data, err := strict.Read(); err == nil; data, err = strict.Read() {
				var m wire.Message
				if m.Decode(data) == nil && m.State != nil {
					latest.Store(m.State)
				}
			}
		}()
		w.until(func() bool { return p.view.State.Seats[0].Rating != 0 }, p)
		synctest.Wait()
		assert.Equal(t, must(ladder.Rating(t.Context(), "b", time.Time{})).Points(), p.view.State.Seats[1].Rating)
		assert.Equal(t, "finished", latest.Load().Phase)
		assert.False(t, slices.ContainsFunc(latest.Load().Seats, func(s wire.Seat) bool { return s.Rating != 0 || s.RatingChange != 0 }))
	})
}

func TestALadderNeedsAModeAStoreAndAKey(t *testing.T) {
	config := host.DefaultConfig(dragmatch.Mode("drag", drag.DefaultConfig()))
	config.Ratings["drag"] = rating.Ladder{Store: new(memstore.Keyed)}
	assert.ErrorContains(t, config.Validate(), "needs a Store and a Key")
	config.Ratings["dag"] = rating.Ladder{}
	assert.ErrorContains(t, config.Validate(), `"dag", which is no mode`)
}
