package host

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/racekit-go/racekit/internal/hang"
	"github.com/racekit-go/racekit/netplay/wire"
)

// callsUnderWay counts the calls into a studio's code that have yet to return, by what was called.
type callsUnderWay struct {
	mu     sync.Mutex
	counts map[string]int
}

// add changes a count, and returns it.
func (c *callsUnderWay) add(what string, change int) int {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.counts == nil {
		c.counts = map[string]int{}
	}
	c.counts[what] += change
	return c.counts[what]
}

// spareCalls is how many calls of one thing may be under way, beyond one for each connection.
// More are refused, or clients could pile up goroutines without end behind a hook that never returns.
const spareCalls = 10_000

// guard calls a studio's code or a store, and gives up after limit. A call that hangs is counted and logged, and its
// error matches [wire.ErrUnavailable]. It may be left running, so do must hand over its outcome only by what it returns.
func guard[T any](ctx context.Context, h *Host, what string, limit time.Duration, do func(context.Context) (T, error)) (value T, err error) {
	underWay := h.calls.add(what, 1)
	if underWay > h.config.MaxConnections+spareCalls {
		h.calls.add(what, -1)
		return value, fmt.Errorf("host: too many calls of %s have not returned: %w", what, wire.ErrUnavailable)
	}
	value, err = hang.Call(ctx, limit, func(ctx context.Context) (T, error) {
		defer h.calls.add(what, -1)
		return do(ctx)
	})
	if errors.Is(err, hang.ErrHung) {
		h.tally.hangs.Add(1)
		h.config.Logger.Error("call has hung", "call", what, "error", err)
		err = errors.Join(&wire.Error{Code: wire.ErrUnavailable.Code, Text: "the server has had no answer from " + what}, err)
	}
	return value, err
}

// guard is the function of that name, for a call that returns only an error.
func (h *Host) guard(ctx context.Context, what string, limit time.Duration, do func(context.Context) error) error {
	_, err := guard(ctx, h, what, limit, func(ctx context.Context) (struct{}, error) { return struct{}{}, do(ctx) })
	return err
}

// waitFor calls wait, and gives up on it after limit.
func (h *Host) waitFor(what string, limit time.Duration, wait func()) error {
	return h.guard(context.Background(), what, limit, func(context.Context) error {
		wait()
		return nil
	})
}

// storeFailed counts a failed try at a store or a hook.
func (t *tally) storeFailed(err error) {
	t.storeErrors.Add(1)
	if errors.Is(err, hang.ErrHung) {
		t.hangs.Add(1)
	}
}

const (
	logTime = 250 * time.Millisecond
	// maxUnlogged is how many records may wait for a log that is blocked. Later ones are dropped.
	maxUnlogged = 1024
)

// impatientLog keeps a blocked log, such as a pipe that nobody reads, from holding up the host.
type impatientLog struct {
	slog.Handler
	tally     *tally
	unwritten atomic.Int64
	blocked   atomic.Bool
}

// Handle waits for the record to be written, unless the log is blocked.
func (l *impatientLog) Handle(ctx context.Context, record slog.Record) error {
	if l.unwritten.Load() >= maxUnlogged {
		return nil
	}
	l.unwritten.Add(1)
	record = record.Clone()
	write := func(context.Context) error {
		defer l.unwritten.Add(-1)
		defer l.blocked.Store(false)
		return l.Handler.Handle(ctx, record)
	}
	if l.blocked.Load() {
		go hang.Do(ctx, logTime, write) //nolint:errcheck // there is nowhere to report it
		return nil
	}
	err := hang.Do(ctx, logTime, write)
	if errors.Is(err, hang.ErrHung) {
		l.blocked.Store(true)
		l.tally.hangs.Add(1)
	}
	return err
}
