package netplay_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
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
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/resume"
	"github.com/racekit-go/racekit/resume/memstore"
)

// bucket is a studio's store of pieces.
type bucket struct {
	t    *testing.T
	down atomic.Bool

	mu     sync.Mutex
	pieces map[string]lobby.Piece
	last   lobby.Piece
}

func (b *bucket) put(_ context.Context, p lobby.Piece) error {
	if b.down.Load() {
		return errors.New("the bucket is down")
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if old, had := b.pieces[p.Key()]; had {
		assert.Equal(b.t, old, p, "a piece that comes again is the same")
	} else {
		assert.Len(b.t, b.pieces, p.Number, "pieces come in order")
	}
	b.pieces[p.Key()], b.last = p, p
	return nil
}

func (b *bucket) contents() (map[string]lobby.Piece, lobby.Piece) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return maps.Clone(b.pieces), b.last
}

// verified returns the one recording in the bucket, which must be whole.
func (b *bucket) verified() *race.Replay {
	pieces, last := b.contents()
	require.True(b.t, last.Last)
	require.Len(b.t, pieces, last.Number+1)
	replay := must(race.OpenPieces(last.Number+1, func(number int) ([]byte, error) {
		return pieces[fmt.Sprintf("%s/1/%d", last.Match, number)].Data, nil
	}))
	require.NoError(b.t, replay.Verify(nil))
	return replay
}

func recordingWorld(t *testing.T, store resume.Store) (*world, *bucket, *ledger) {
	b, books := &bucket{t: t, pieces: map[string]lobby.Piece{}}, new(ledger)
	return newWorld(t, 1, func(c *host.Config) {
		oneRace(c, func(c *raceset.Config) { c.KeepReplay, c.PieceTime = true, 3*time.Second })
		c.Pieces, c.Results, c.Checkpoints, c.ReconnectTime = b.put, books.receive, store, 2*time.Second
	}), b, books
}

func TestARecordingInPiecesSurvivesCrashesAndAStoreThatIsDown(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, b, books := recordingWorld(t, new(memstore.Store))
		ann := w.join("ann", quick("rally"))
		w.until(allAt("playing", ann), ann)
		for _, down := range []bool{false, true, false} {
			b.down.Store(down)
			w.play(5500*time.Millisecond, ann)
			left := w.stored()
			was := b.down.Swap(true) // a host that has crashed delivers nothing as it stops
			w.crashTo(left)
			b.down.Store(was)
		}
		require.Empty(t, books.results(), "the race is still on")
		w.until(allAt("finished", ann), ann)
		w.play(3*time.Second, ann)

		result := books.results()[0]
		assert.Equal(t, result.Races[0], b.verified().Results())
		assert.Empty(t, result.Replays)
		_, last := b.contents()
		assert.Equal(t, result.Match, last.Match)
		assert.Less(t, len(must(w.config.Checkpoints.Load(t.Context(), result.Room))[0]), 6000, "the checkpoint has none of it")
	})
}

func TestAClosedRoomsPiecesAreKeptUntilTheyAreDelivered(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, b, _ := recordingWorld(t, new(memstore.Store))
		b.down.Store(true)
		ann := w.join("ann", quick("rally"))
		w.until(allAt("finished", ann), ann)
		require.NoError(t, w.host.CloseRoom(t.Context(), ann.view.State.Room))
		w.play(2 * time.Second)
		w.crashTo(w.stored())
		b.down.Store(false)
		w.play(3 * time.Second)
		b.verified()
		assert.Empty(t, must(w.config.Checkpoints.Keys(t.Context())))
	})
}

func TestARecordingThatNoHookTakesIsReportedAndLeavesTheCheckpoint(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, 1, func(c *host.Config) {
			oneRace(c, func(c *raceset.Config) { c.KeepReplay, c.PieceTime = true, 3*time.Second })
		})
		ann := w.join("ann", quick("rally"))
		w.until(allAt("finished", ann), ann)
		w.play(3*time.Second, ann)
		assert.Positive(t, w.host.Counters().Failures)
		assert.Less(t, len(must(w.config.Checkpoints.Load(t.Context(), ann.view.State.Room))[0]), 6000)
	})
}

// laggard is a store that takes longer over a checkpoint than a host takes to make the next.
type laggard struct {
	memstore.Store
	down atomic.Bool
}

func (l *laggard) Save(ctx context.Context, key string, data []byte) error {
	if l.down.Load() {
		return errors.New("the disk is full")
	}
	time.Sleep(2500 * time.Millisecond)
	return l.Store.Save(ctx, key, data)
}

func TestAPieceWaitsForItsCheckpointAndNoLonger(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := new(laggard)
		store.down.Store(true)
		w, b, _ := recordingWorld(t, store)
		ann := w.join("ann", quick("rally"))
		w.until(allAt("playing", ann), ann)
		w.play(7*time.Second, ann)
		pieces, _ := b.contents()
		assert.Empty(t, pieces)

		store.down.Store(false)
		w.play(5*time.Second, ann)
		pieces, _ = b.contents()
		assert.GreaterOrEqual(t, len(pieces), 2)
	})
}
