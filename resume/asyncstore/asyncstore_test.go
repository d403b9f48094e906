package asyncstore_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/resume"
	"github.com/racekit-go/racekit/resume/asyncstore"
	"github.com/racekit-go/racekit/resume/memstore"
	"github.com/racekit-go/racekit/sim"
)

// slow takes a second over each save, and fails the first few.
type slow struct {
	memstore.Store
	failures atomic.Int32
	refusal  error
}

func (s *slow) Save(ctx context.Context, key string, data []byte) error {
	time.Sleep(time.Second)
	left := s.failures.Add(-1)
	if left >= 0 {
		return cmp.Or(s.refusal, errors.New("the disk is full"))
	}
	return s.Store.Save(ctx, key, data)
}

func TestSavingNeverWaitsAndTheNewestAlwaysLands(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store, start := new(slow), time.Now()
		store.failures.Store(3)
		var reported atomic.Int32
		saver := asyncstore.New(store, func(string, error) { reported.Add(1) })
		for n := range byte(100) {
			saver.Save("kept", []byte{n})
			saver.Save("closed", []byte{n})
			synctest.Wait()
		}
		var seen [][]byte
		saver.Then("closed", func(ctx context.Context) (err error) {
			seen, err = store.Load(ctx, "closed")
			return err
		})
		saver.Delete("closed")
		assert.Zero(t, time.Since(start))

		require.NoError(t, saver.Close(t.Context()))
		kept, _ := store.Load(t.Context(), "kept")
		keys, _ := store.Keys(t.Context())
		assert.Equal(t, [][]byte{{99}}, kept)
		assert.Equal(t, kept, seen)
		assert.Equal(t, []string{"kept"}, keys)
		assert.EqualValues(t, 3, reported.Load())
	})
}

func TestCloseGivesUpOnAStoreThatNeverWorks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := new(slow)
		store.failures.Store(1000)
		saver := asyncstore.New(store, nil)
		saver.Save("a", nil)
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		assert.ErrorIs(t, saver.Close(ctx), context.DeadlineExceeded)
		time.Sleep(time.Second) // for the save that ignores its context, and was left running
	})
}

func TestWhatIsDiscardedIsNotTriedAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := new(slow)
		store.failures.Store(1)
		saver := asyncstore.New(store, nil)
		saver.Save("a", []byte{1})
		saver.Then("a", func(context.Context) error { return store.Save(t.Context(), "result", nil) })
		synctest.Wait()
		saver.Save("a", []byte{2})
		saver.Discard("a")
		require.NoError(t, saver.Close(t.Context()))
		keys, _ := store.Keys(t.Context())
		assert.Empty(t, keys)
	})
}

func TestWorkThatHangsHoldsUpNoCheckpoint(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := new(memstore.Store)
		saver := asyncstore.New(store, nil)
		for n := range 40 {
			saver.Then(fmt.Sprint(n), func(ctx context.Context) error { <-ctx.Done(); return ctx.Err() })
		}
		time.Sleep(time.Minute)
		saver.Save("a", []byte{1})
		synctest.Wait()
		keys, _ := store.Keys(t.Context())
		assert.Equal(t, []string{"a"}, keys)
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		assert.Error(t, saver.Close(ctx))
	})
}

func TestNothingFollowsACheckpointThatIsRefusedForGood(t *testing.T) {
	for _, refusal := range []error{resume.ErrNotOwner, sim.ErrInvalid} {
		synctest.Test(t, func(t *testing.T) {
			store := &slow{refusal: refusal}
			store.failures.Store(1000)
			saver := asyncstore.New(store, nil)
			saver.Save("a", []byte{1})
			synctest.Wait()
			saver.Then("a", func(context.Context) error { t.Error("it was published"); return nil })
			saver.Delete("a")
			assert.NoError(t, saver.Close(t.Context()))
		})
	}
}

func TestLagIsTheAgeOfTheOldestWorkThatIsNotDone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := new(slow)
		saver := asyncstore.New(store, nil)
		save := func(times int) {
			for range times {
				saver.Save("room", []byte{1})
				time.Sleep(300 * time.Millisecond)
			}
		}
		assert.Zero(t, saver.Lag())
		save(31)
		assert.InDelta(t, 1.35, saver.Lag().Seconds(), 0.65, "a slow store is always busy, and falls no further behind")
		saver.Wait(t.Context())
		assert.Zero(t, saver.Lag())

		store.failures.Store(100)
		save(30)
		assert.Equal(t, 9*time.Second, saver.Lag(), "from the first checkpoint that has not landed")
		saver.Discard("room")
		assert.Zero(t, saver.Lag())

		saver.Then("result", func(context.Context) error { return errors.New("the hook is down") })
		time.Sleep(2500 * time.Millisecond)
		assert.Equal(t, 2500*time.Millisecond, saver.Lag())
		saver.Discard("result")
		require.NoError(t, saver.Close(t.Context()))
	})
}
