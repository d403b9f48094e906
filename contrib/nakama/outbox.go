package nakama

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/heroiclabs/nakama-common/api"
	"github.com/heroiclabs/nakama-common/runtime"
)

const (
	// A new parcel that fails is tried again after firstRetry, and then after twice as long each time, up to upkeepTime.
	firstRetry = time.Second
	// sweepPage is how many stored parcels a sweep has in hand at once.
	sweepPage = 16
	// systemUser owns the parcels. Any client can write to any collection, but only under its own user's id.
	systemUser = "00000000-0000-0000-0000-000000000000"
)

// outbox stores results in Nakama, delivers them, and then deletes them. If storage fails it
// delivers them all the same. A stored parcel that keeps failing leaves memory, and is tried by each sweep.
type outbox struct {
	config     *Config
	collection string

	mu     sync.Mutex
	inHand map[string]bool // the keys of the parcels that are being tried
}

func newOutbox(config *Config) *outbox {
	return &outbox{config: config, collection: config.Name + "_results", inHand: map[string]bool{}}
}

// send takes the parcels of one game, and returns at once.
func (o *outbox) send(s server, parcels []*parcel) {
	if len(parcels) == 0 {
		return
	}
	for _, p := range parcels {
		o.claim(p.key)
	}
	go func() {
		o.store(s, parcels...)
		for _, p := range parcels {
			go o.attempt(s, p, firstRetry)
		}
	}()
}

// claim reports false if the key is in hand already.
func (o *outbox) claim(key string) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	free := !o.inHand[key]
	o.inHand[key] = true
	return free
}

func (o *outbox) release(key string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	delete(o.inHand, key)
}

// store writes parcels in one transaction, as objects that no client can read or change.
func (o *outbox) store(s server, parcels ...*parcel) {
	_ = s.try(storage, "storing "+parcels[0].key, func(ctx context.Context) error {
		var writes []*runtime.StorageWrite
		for _, p := range parcels {
			value, err := p.encode()
			if err != nil {
				return err
			}
			writes = append(writes, &runtime.StorageWrite{Collection: o.collection, Key: p.key, Value: value})
		}
		if _, err := s.nk.StorageWrite(ctx, writes); err != nil {
			return err
		}
		for _, p := range parcels {
			p.stored.Store(true)
		}
		return nil
	})
}

// attempt tries a parcel once, and again after wait if it must stay in hand.
func (o *outbox) attempt(s server, p *parcel, wait time.Duration) {
	subject := fmt.Sprintf("delivering %v", p)
	if !p.delivered.Load() {
		o.deliver(s, p, subject)
	}
	var finished bool
	switch running := s.overdue.count(subject) > 0; { // first, as an overdue call may yet deliver it
	case p.delivered.Load():
		finished = o.erase(s, p) == nil
	case p.stored.Load():
		finished = wait >= upkeepTime && !running
	}
	if finished {
		o.release(p.key)
		p.released.Store(true)
		return
	}
	time.AfterFunc(wait, func() {
		if !p.safe() {
			o.store(s, p)
		}
		o.attempt(s, p, min(2*wait, upkeepTime))
	})
}

// deliver marks the parcel from within the call, so that a success counts even if it comes too late to be waited for.
func (o *outbox) deliver(s server, p *parcel, subject string) {
	to := resultsHook
	if p.Entry != nil {
		to = leaderboard
	}
	_ = s.try(to, subject, func(ctx context.Context) (err error) {
		switch {
		case p.Entry != nil:
			err = p.Entry.write(ctx, s.nk)
		case o.config.Results != nil:
			err = o.config.Results(ctx, *p.Result)
		default:
			err = errors.New("it was stored for a Results hook, and there is none")
		}
		if err == nil {
			p.delivered.Store(true)
		}
		return err
	})
}

// erase is for a parcel that seems unstored too, as a write that failed may have taken effect.
func (o *outbox) erase(s server, p *parcel) error {
	return s.try(storage, "deleting "+p.key, func(ctx context.Context) error {
		return s.nk.StorageDelete(ctx, []*runtime.StorageDelete{{Collection: o.collection, Key: p.key}})
	})
}

// sweep tries every stored parcel that is not in hand: those that keep failing, and those that another process has left.
func (o *outbox) sweep(s server) {
	_ = eachPage(s, call{storage, "listing " + o.collection, callTime},
		func(ctx context.Context, cursor string) ([]*api.StorageObject, string, error) {
			return s.nk.StorageList(ctx, "", systemUser, o.collection, sweepPage, cursor)
		},
		func(objects []*api.StorageObject) error {
			var attempts sync.WaitGroup
			for _, object := range objects {
				if o.claim(object.GetKey()) {
					attempts.Go(func() { o.resume(s, object.GetKey()) })
				}
			}
			attempts.Wait()
			return nil
		})
}

// resume tries a claimed parcel. It reads the parcel afresh, which may have been delivered since it was listed.
func (o *outbox) resume(s server, key string) {
	p, _ := ask(context.Background(), s, call{storage, fmt.Sprintf("reading %s in %s", key, o.collection), callTime}, func(ctx context.Context) (*parcel, error) {
		objects, err := s.nk.StorageRead(ctx, []*runtime.StorageRead{{Collection: o.collection, Key: key}})
		if err != nil || len(objects) == 0 {
			return nil, err
		}
		return decodeParcel(key, objects[0].GetValue())
	})
	if p == nil {
		o.release(key)
		return
	}
	o.attempt(s, p, upkeepTime)
}
