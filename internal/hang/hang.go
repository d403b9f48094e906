// Package hang calls code that may never return, such as a studio's hook or a store on a dead disk.
package hang

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/racekit-go/racekit/internal/check"
)

// ErrHung is a call that ran out of time, or that went on after its context had ended.
var ErrHung = errors.New("the call has hung")

// grace is how long a call has to return once its context has ended.
const grace = 250 * time.Millisecond

// Limit returns a context that ends after a time. A [Call] that it cuts short counts as hung.
func Limit(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, limit, ErrHung)
}

// Call runs do on a goroutine of its own, with a context that ends after limit, and returns a panic as an error.
// If do ignores the end of its context, Call leaves it running and returns [ErrHung].
// So do must hand over its outcome only by what it returns.
func Call[T any](ctx context.Context, limit time.Duration, do func(context.Context) (T, error)) (T, error) {
	ctx, cancel := Limit(ctx, limit)
	defer cancel()
	var value T
	err := errors.New("the call ended its goroutine")
	returned := make(chan struct{})
	go func() {
		defer close(returned)
		defer check.Contain(&err)
		value, err = do(ctx)
	}()
	select {
	case <-returned:
	case <-ctx.Done():
	}
	select {
	case <-returned:
	case <-time.After(grace):
		var none T
		return none, fmt.Errorf("%w, and is left running: %w", ErrHung, ctx.Err())
	}
	if err != nil && errors.Is(context.Cause(ctx), ErrHung) {
		return value, fmt.Errorf("%w: %w", ErrHung, err)
	}
	return value, err
}

// Do is [Call] for a function that returns only an error.
func Do(ctx context.Context, limit time.Duration, do func(context.Context) error) error {
	_, err := Call(ctx, limit, func(ctx context.Context) (struct{}, error) { return struct{}{}, do(ctx) })
	return err
}
