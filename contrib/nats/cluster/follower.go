package cluster

import (
	"context"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// follower passes on every row whose key has a prefix, and then each new one, in order and
// through any failure of NATS.
//
// It does not use nats.go's ordered consumer, which retries under one name. NATS may have
// placed that name on a server that has just died, and then never answers for it.
type follower struct {
	ledger *ledger
	prefix string
	take   func(row)
	seen   uint64 // the revision of the last row

	loaded   chan struct{} // closed after the last row that was there already
	caughtUp func()
	stop     func()
}

func (l *ledger) follow(prefix string, take func(row)) *follower {
	ctx, cancel := context.WithCancel(context.Background())
	f := &follower{ledger: l, prefix: prefix, take: take, loaded: make(chan struct{})}
	f.caughtUp = sync.OnceFunc(func() { close(f.loaded) })
	var running sync.WaitGroup
	running.Go(func() {
		for ctx.Err() == nil {
			f.consume(ctx)
			select {
			case <-time.After(200 * time.Millisecond):
			case <-ctx.Done():
			}
		}
	})
	f.stop = func() {
		cancel()
		running.Wait()
	}
	return f
}

// consume uses a new consumer until it fails, falls silent or skips a row.
func (f *follower) consume(ctx context.Context) {
	l := f.ledger
	var consumer jetstream.Consumer
	if l.call(ctx, func(ctx context.Context) (err error) {
		consumer, err = l.stream.CreateConsumer(ctx, jetstream.ConsumerConfig{
			FilterSubject: l.prefix + f.prefix + ">", DeliverPolicy: jetstream.DeliverByStartSequencePolicy, OptStartSeq: f.seen + 1,
			AckPolicy: jetstream.AckNonePolicy, Replicas: 1, MemoryStorage: true, InactiveThreshold: 30 * time.Second,
		})
		return err
	}) != nil {
		return
	}
	if consumer.CachedInfo().NumPending == 0 {
		f.caughtUp()
	}
	messages, err := consumer.Messages(jetstream.PullHeartbeat(time.Second), jetstream.PullExpiry(10*time.Second), jetstream.WithMessagesErrOnMissingHeartbeat(true))
	if err != nil {
		return
	}
	defer messages.Stop()
	for due := uint64(1); ; due++ {
		// Making another now and then is cheap, and mends whatever else may have gone wrong.
		wait, cancel := context.WithTimeout(ctx, time.Minute)
		m, err := messages.Next(jetstream.NextContext(wait))
		if cancel(); err != nil {
			return
		}
		meta, err := m.Metadata()
		if err != nil || meta.Sequence.Consumer != due {
			return
		}
		f.seen = meta.Sequence.Stream
		if f.take(row{strings.TrimPrefix(m.Subject(), l.prefix), f.seen, m.Headers(), m.Data()}); meta.NumPending == 0 {
			f.caughtUp()
		}
	}
}
