package nakama

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/racekit-go/racekit/internal/check"
)

const (
	// callTime is how long any call but Admit is waited for.
	callTime = 10 * time.Second
	// maxOverdue is how many calls about one subject may still be running after their time. No more are made until one returns.
	maxOverdue = 3
)

// errOverdue is a call that did not return in its time.
var errOverdue = errors.New("no answer in time")

// callee is what a call goes to. It labels the count of failures.
type callee string

const (
	admitHook   callee = "admit"
	resultsHook callee = "results"
	gameCode    callee = "game"
	storage     callee = "storage"
	leaderboard callee = "leaderboard"
)

// server is the way to Nakama, its log and its metrics.
type server struct {
	logger  runtime.Logger
	nk      runtime.NakamaModule
	overdue *overdueCalls
}

// call is one call into a studio's code or Nakama's database, either of which can hang or panic.
type call struct {
	to callee
	// subject says what the call is for, as in "storing the result of X". Calls with one subject share a limit of maxOverdue.
	subject string
	limit   time.Duration
}

// ask runs do on a goroutine of its own, and waits for no longer than the call's limit, even if
// do ignores its context. It logs and counts a failure.
func ask[T any](ctx context.Context, s server, c call, do func(context.Context) (T, error)) (T, error) {
	value, err := await(ctx, s.overdue, c, do)
	if err != nil {
		s.report(c, err)
	}
	return value, err
}

// try is ask for a call that returns only an error, and that no client is waiting for.
func (s server) try(to callee, subject string, do func(context.Context) error) error {
	_, err := ask(context.Background(), s, call{to, subject, callTime}, func(ctx context.Context) (struct{}, error) {
		return struct{}{}, do(ctx)
	})
	return err
}

// eachPage asks for one page of a listing after another, and gives each to use. It stops at the first error.
func eachPage[T any](s server, c call, list func(ctx context.Context, cursor string) (items []T, next string, err error), use func([]T) error) error {
	type page struct {
		items []T
		next  string
	}
	for cursor := ""; ; {
		p, err := ask(context.Background(), s, c, func(ctx context.Context) (page, error) {
			items, next, err := list(ctx, cursor)
			return page{items, next}, err
		})
		if err != nil {
			return err
		}
		if err := use(p.items); err != nil || p.next == "" {
			return err
		}
		cursor = p.next
	}
}

func await[T any](ctx context.Context, overdue *overdueCalls, c call, do func(context.Context) (T, error)) (none T, _ error) {
	if overdue.count(c.subject) >= maxOverdue {
		return none, fmt.Errorf("%w: %d earlier calls have yet to return", errOverdue, maxOverdue)
	}
	late := fmt.Errorf("%w: the limit is %v", errOverdue, c.limit)
	ctx, cancel := context.WithTimeoutCause(ctx, c.limit, late)
	defer cancel()
	var value T
	var err error
	returned := make(chan struct{})
	go func() {
		defer close(returned)
		err = errors.New("the call ended its goroutine")
		defer check.Contain(&err)
		value, err = do(ctx)
	}()
	timer := time.NewTimer(c.limit)
	defer timer.Stop()
	select {
	case <-returned:
		if errors.Is(err, context.DeadlineExceeded) && errors.Is(context.Cause(ctx), errOverdue) {
			return none, late
		}
		return value, err
	case <-timer.C:
		overdue.add(c.subject, 1)
		go func() {
			<-returned
			overdue.add(c.subject, -1)
		}()
		return none, late
	}
}

// report logs a failed call, and counts it in Nakama's metrics.
func (s server) report(c call, err error) {
	s.logger.Error("racekit: %s: %v", c.subject, err)
	counter := "racekit_failed_calls"
	if errors.Is(err, errOverdue) {
		counter = "racekit_overdue_calls"
	}
	// On the goroutines that report, a panic would end the server.
	_ = check.Try(func() { s.nk.MetricsCounterAdd(counter, map[string]string{"to": string(c.to)}, 1) })
}

// overdueCalls counts the calls that are still running after their time.
type overdueCalls struct {
	mu        sync.Mutex
	bySubject map[string]int
}

func (o *overdueCalls) count(subject string) int {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.bySubject[subject]
}

func (o *overdueCalls) add(subject string, n int) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.bySubject == nil {
		o.bySubject = map[string]int{}
	}
	o.bySubject[subject] += n
	if o.bySubject[subject] == 0 {
		delete(o.bySubject, subject)
	}
}
