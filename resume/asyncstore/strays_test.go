package asyncstore_test

import (
	"context"
	"fmt"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/resume/asyncstore"
	"github.com/racekit-go/racekit/resume/memstore"
)

// deaf holds each save of the checkpoint "stuck" until it is woken, whatever the context does.
type deaf struct {
	memstore.Store
	wake chan struct{}
	held atomic.Int32
}

func (d *deaf) Save(_ context.Context, key string, data []byte) error {
	if string(data) == "stuck" {
		d.held.Add(1)
		<-d.wake
	}
	return d.Store.Save(context.Background(), key, data)
}

func TestSavesThatNeverReturnHoldUpNoOtherKeyAndPileUpSlowly(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := &deaf{wake: make(chan struct{})}
		defer close(store.wake)
		saver := asyncstore.New(store, nil)
		for n := range 20 {
			saver.Save(fmt.Sprint(n), []byte("stuck"))
		}
		saver.Save("early", []byte{1})
		time.Sleep(3 * time.Second)
		keys, _ := store.Keys(t.Context())
		require.Equal(t, []string{"early"}, keys)

		time.Sleep(time.Hour)
		saver.Save("late", []byte{1})
		synctest.Wait()
		keys, _ = store.Keys(t.Context())
		assert.Equal(t, []string{"early", "late"}, keys)
		assert.Less(t, store.held.Load(), int32(20*100))
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		assert.ErrorContains(t, saver.Close(ctx), `"19"`)
	})
}

func TestASaveThatLandsLateUndoesNothing(t *testing.T) {
	for _, deleted := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			store := &deaf{wake: make(chan struct{})}
			saver := asyncstore.New(store, nil)
			saver.Save("a", []byte("stuck"))
			synctest.Wait()
			saver.Save("a", []byte("newer"))
			time.Sleep(time.Minute)
			before, _ := store.Load(t.Context(), "a")
			assert.Equal(t, [][]byte{[]byte("newer")}, before)
			if deleted {
				saver.Delete("a")
				synctest.Wait()
			}
			close(store.wake)
			synctest.Wait()
			require.NoError(t, saver.Close(t.Context()))
			after, _ := store.Load(t.Context(), "a")
			if deleted {
				assert.Empty(t, after)
			} else {
				assert.Equal(t, "newer", string(after[0]))
			}
		})
	}
}
