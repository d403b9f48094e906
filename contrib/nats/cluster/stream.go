package cluster

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// anchorKey is a row that is never replaced, so that its going shows that the stream was purged.
const anchorKey = "anchor"

// errLeaderless is an answer from a copy of a stream, which may be behind. NATS gives one during an election.
var errLeaderless = errors.New("the stream has no leader")

// era is a stretch of a stream's life in which its revisions only grow, and nothing is lost.
// What was read in one era says nothing of the next.
type era struct {
	ctx context.Context // done when the era is over, or the ledger is closed
	end context.CancelFunc

	created time.Time // when the stream was made
	began   time.Time // by NATS's clock
	start   uint64    // the stream's last revision at that time

	last, anchor atomic.Uint64 // the revisions of the last row so far, and of the anchor
	reign        atomic.Int64  // of the leader that last showed the stream to be whole
}

// reignOf tells one leader of a stream from the next. It is 0 if the stream has one copy, or NATS does not say.
func reignOf(info *jetstream.StreamInfo) int64 {
	if c := info.Cluster; c != nil && len(c.Replicas) > 0 && c.LeaderSince != nil {
		return c.LeaderSince.UnixNano()
	}
	return 0
}

// wentBack reports whether a stream has lost a revision that it had. A busy leader can be behind
// the copy that a consumer reads, but no stream goes back without a change of leader.
func (e *era) wentBack(info *jetstream.StreamInfo, had uint64) bool {
	reign := reignOf(info)
	return info.State.LastSeq < had && (reign == 0 || reign != e.reign.Load())
}

// reach notes that the stream has had a revision.
func (e *era) reach(revision uint64) {
	for last := e.last.Load(); last < revision; last = e.last.Load() {
		e.last.CompareAndSwap(last, revision)
	}
}

// openLedger leaves a stream that exists as it is, since an operator may have tuned it.
func openLedger(ctx context.Context, js jetstream.JetStream, c Config, name string, want jetstream.StreamConfig) (*ledger, error) {
	l := &ledger{js: js, prefix: c.Name + "." + name + ".", followers: map[*follower]bool{}, loading: make(chan struct{}, 1)}
	want.Name = c.Name + "_" + name
	want.Subjects = []string{l.prefix + ">"}
	want.Replicas = c.Replicas
	l.config = want
	l.alarms = &alarms{logger: c.Logger.With("stream", want.Name)}
	var err error
	l.stream, err = l.findOrMake(ctx)
	if err != nil {
		return nil, fmt.Errorf("cluster: opening the stream %s: %w", want.Name, err)
	}
	info := l.stream.CachedInfo()
	l.config = info.Config
	// Where a stream allows it, nats.go reads from any copy, however far behind. It goes by this field.
	info.Config.AllowDirect = false
	warn(l.alarms.logger, unsafeInStream(info.Config, want))

	l.ctx, l.cancel = context.WithCancel(context.Background())
	e := l.newEra(info.Created, info.TimeStamp, info.State.LastSeq)
	e.reign.Store(reignOf(info))
	l.era.Store(e)
	l.anchor(ctx, e)
	l.spawn(func() {
		for pause(l.ctx, 2*c.Lease) {
			_, err := l.inspect(l.ctx)
			l.alarms.raise("inspecting the stream", err)
		}
	})
	return l, nil
}

func (l *ledger) findOrMake(ctx context.Context) (jetstream.Stream, error) {
	stream, err := l.js.Stream(ctx, l.config.Name)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		stream, err = l.js.CreateStream(ctx, l.config)
	}
	if errors.Is(err, jetstream.ErrStreamNameAlreadyInUse) { // another host was quicker, with other settings
		return l.js.Stream(ctx, l.config.Name)
	}
	return stream, err
}

// spawn runs work that ends with the ledger's context.
func (l *ledger) spawn(work func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.ctx.Err() == nil {
		l.running.Go(work)
	}
}

// close stops all that reads the ledger in the background.
func (l *ledger) close() {
	l.mu.Lock()
	l.cancel()
	l.mu.Unlock()
	l.running.Wait()
}

func (l *ledger) newEra(created, began time.Time, start uint64) *era {
	e := &era{created: created, began: began, start: start}
	e.ctx, e.end = context.WithCancel(l.ctx)
	e.last.Store(start)
	return e
}

// succeed ends an era, unless it has been ended already.
func (l *ledger) succeed(old, next *era) bool {
	if !l.era.CompareAndSwap(old, next) {
		next.end()
		return false
	}
	old.end()
	return true
}

// startOver ends the era at a row, for a reader that finds that it has missed some.
func (l *ledger) startOver(at row) {
	old := l.era.Load()
	l.succeed(old, l.newEra(old.created, at.written, at.revision))
}

// inspect returns the stream's state. It makes the stream again if it has gone, and ends the era if rows have.
func (l *ledger) inspect(ctx context.Context) (info *jetstream.StreamInfo, err error) {
	e := l.era.Load()
	last, anchor := e.last.Load(), e.anchor.Load()
	if err := l.call(ctx, func(ctx context.Context) error {
		stream, err := l.findOrMake(ctx)
		if err != nil {
			return err
		}
		info = stream.CachedInfo()
		return fromLeader(info)
	}); err != nil {
		return nil, err
	}

	var fate string
	switch {
	case !info.Created.Equal(e.created):
		fate = "it was deleted and made again"
	case e.wentBack(info, last):
		fate = "it went back to an earlier state"
	case anchor > 0 && info.State.FirstSeq > anchor:
		fate = "its oldest rows were purged"
	default:
		e.reach(info.State.LastSeq)
		e.reign.Store(reignOf(info))
		l.anchor(ctx, e)
		return info, nil
	}
	next := l.newEra(info.Created, info.TimeStamp, info.State.LastSeq)
	if l.succeed(e, next) {
		l.alarms.logger.Error("NATS has lost rows", "cause", fate)
		l.anchor(context.WithoutCancel(ctx), next) // ctx may have ended with the old era
	}
	return info, nil
}

func fromLeader(info *jetstream.StreamInfo) error {
	if info.Cluster != nil && info.Cluster.Leader == "" {
		return errLeaderless
	}
	return nil
}

// anchor finds or writes an era's anchor. A stream whose rows expire has none.
func (l *ledger) anchor(ctx context.Context, e *era) {
	if e.anchor.Load() > 0 || l.config.MaxAge > 0 {
		return
	}
	r, err := l.latest(ctx, anchorKey)
	if err == nil && r.revision == 0 {
		r.revision, err = l.swap(ctx, encode(anchorKey, 0, ""))
	}
	if errors.Is(err, errConflict) {
		r, err = l.latest(ctx, anchorKey)
	}
	e.anchor.CompareAndSwap(0, r.revision)
	l.alarms.raise("marking the start of the stream", err)
}

// pause waits, and reports false if ctx is done first.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
