package cluster

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/resume"
)

// everyBeat calls do now, and then at each beat until ctx is done.
func (n *Node) everyBeat(ctx context.Context, do func()) {
	ticker := time.NewTicker(n.config.Lease / beatsPerLease)
	defer ticker.Stop()
	for ctx.Err() == nil {
		do()
		select {
		case <-ticker.C:
		case <-ctx.Done():
		}
	}
}

// beat keeps the node's leases alive, and gives them up once it has been cut off for too long.
func (n *Node) beat(ctx, serving context.Context) {
	reached, failing := time.Now(), false
	n.everyBeat(ctx, func() {
		// One lost beat must not cost the lease, so it is not waited for as other calls are.
		attempt, cancel := context.WithTimeout(ctx, n.config.Lease/4)
		defer cancel()
		beat := encode(hostKey+n.id, 0, heartbeat{URL: n.config.URL, Draining: serving.Err() != nil})
		_, err := n.directory.put(attempt, beat, jetstream.WithMsgTTL(2*n.config.Lease))
		switch {
		case err == nil:
			reached = time.Now()
		case !failing && ctx.Err() == nil:
			n.config.Logger.Error("NATS cannot be reached", "error", err)
		case time.Since(reached) > n.config.Isolation:
			for _, h := range n.holdings() {
				_ = n.lose(h)
			}
		}
		failing = err != nil
	})
}

// advertise keeps each lease's description of its room up to date. A failure is mended at the next beat.
func (n *Node) advertise(ctx context.Context, running *host.Host) {
	n.everyBeat(ctx, func() {
		_ = inParallel(running.Rooms(), func(room host.Summary) error {
			return n.holding(room.ID).do(func(h *holding) error {
				if l := h.lease.describing(room); l != h.lease && l.Host == n.id {
					return n.amend(ctx, h, l)
				}
				return nil
			})
		})
	})
}

func (n *Node) lookForOrphans() {
	select {
	case n.wake <- struct{}{}:
	default:
	}
}

func (n *Node) adoptOrphans(ctx context.Context, running *host.Host) {
	// A room that this host cannot run, being full or too old a release, is left to others for a while.
	const shunTime = 10 * time.Second
	var mu sync.Mutex
	shunned := map[string]time.Time{}
	for {
		select {
		case <-n.wake:
		case <-ctx.Done():
			return
		}
		n.mu.Lock()
		orphans := n.mirror.orphans(n.held)
		n.mu.Unlock()
		maps.DeleteFunc(shunned, func(_ string, since time.Time) bool { return time.Since(since) > shunTime })
		maps.DeleteFunc(orphans, func(id string, _ mirrored) bool { return !shunned[id].IsZero() })
		_ = inParallel(slices.Collect(maps.Keys(orphans)), func(id string) error {
			h, err := n.acquire(ctx, id, orphans[id].lease, orphans[id].revision)
			if err == nil && !n.adopt(ctx, running, h) {
				mu.Lock()
				defer mu.Unlock()
				shunned[id] = time.Now()
			}
			return err // another host was quicker, or it is still an orphan at the next beat
		})
	}
}

// abandonTime is how long a room that every host refuses is offered round.
const abandonTime = 10 * time.Minute

// adopt puts a room that has just been acquired on the host, and reports false if the host cannot run it.
func (n *Node) adopt(ctx context.Context, running *host.Host, h *holding) bool {
	err := h.do(func(h *holding) error { return checkpoints{n}.fence(ctx, h) })
	refused := false
	if err == nil {
		if err = running.Adopt(ctx, h.id); err == nil {
			n.setRunning(h)
			return true
		}
		refused = !errors.Is(err, context.DeadlineExceeded)
	}
	n.config.Logger.Warn("room cannot be adopted", "room", h.id, "error", err)
	_ = h.do(func(h *holding) error { // if this fails too, it is an orphan again
		defer n.drop(h)
		if l := &h.lease; refused {
			l.Refused, l.Gathering, l.People = cmp.Or(l.Refused, time.Now().Unix()), false, 0
		}
		if errors.Is(err, resume.ErrNoCheckpoint) || refused && time.Since(time.Unix(h.lease.Refused, 0)) > abandonTime {
			return n.end(ctx, h)
		}
		return n.release(ctx, h)
	})
	return !refused
}

// setRunning notes that the host has a room, or takes it back if it was lost meanwhile.
func (n *Node) setRunning(h *holding) {
	n.mu.Lock()
	h.running = true
	lost := n.held[h.id] == nil
	n.mu.Unlock()
	if running := n.host.Load(); lost && running != nil {
		running.Evict(h.id)
	}
}

func (n *Node) holdings() []*holding {
	n.mu.Lock()
	defer n.mu.Unlock()
	return slices.Collect(maps.Values(n.held))
}

// inParallel calls do for each item, on a few goroutines, and returns the first error of each.
func inParallel[T any](items []T, do func(T) error) error {
	const most = 32
	var group sync.WaitGroup
	failures := make([]error, min(len(items), most))
	for worker := range failures {
		group.Go(func() {
			for i := worker; i < len(items); i += most {
				if err := do(items[i]); failures[worker] == nil {
					failures[worker] = err
				}
			}
		})
	}
	group.Wait()
	return errors.Join(failures...)
}
