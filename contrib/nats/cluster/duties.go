package cluster

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/netplay/host"
)

// everyBeat calls do now, and then at each beat until ctx is done.
func (n *Node) everyBeat(ctx context.Context, do func()) {
	every(ctx, n.config.Lease/beatsPerLease, do)
}

func every(ctx context.Context, interval time.Duration, do func()) {
	ticker := time.NewTicker(interval)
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
func (n *Node) beat(ctx context.Context) {
	reached, failing := time.Now(), false
	n.everyBeat(ctx, func() {
		// One lost beat must not cost the lease, so it is not waited for as other calls are.
		attempt, cancel := context.WithTimeout(ctx, n.config.Lease/4)
		defer cancel()
		beat := encode(hostKey+n.id, 0, heartbeat{URL: n.config.URL, Draining: n.stopping(), Retiring: n.retiring(), Lease: n.config.Lease})
		_, err := n.directory.put(attempt, beat, jetstream.WithMsgTTL(2*n.config.Lease))
		switch {
		case err == nil:
			reached = time.Now()
		case !failing && ctx.Err() == nil:
			n.config.Logger.Error("NATS cannot be reached", "error", err)
		case time.Since(reached) > n.config.Isolation:
			for _, h := range n.holdings() {
				n.lose(h, "NATS has been out of reach for longer than Isolation")
			}
		}
		failing = err != nil
	})
}

// advertise keeps each lease's description of its room up to date. A failure is mended at the next beat.
func (n *Node) advertise(ctx context.Context, running *host.Host) {
	var wasMissing map[*holding]bool
	n.everyBeat(ctx, func() {
		rooms := running.Rooms()
		missing := n.missingFrom(rooms)
		inParallel(rooms, func(room host.Summary) {
			err := n.holding(room.ID).do(func(h *holding) error { return n.describe(ctx, h, h.lease.describing(room)) })
			n.alarms.raise("updating a room in the directory", unlessLost(err))
		})
		// A room that is missing once may have just opened. One that stays so has closed, and is held for its results.
		closed := slices.DeleteFunc(slices.Collect(maps.Keys(missing)), func(h *holding) bool { return !wasMissing[h] })
		inParallel(closed, func(h *holding) {
			err := h.do(func(h *holding) error {
				l := h.lease.shut()
				l.Phase = lobby.Closed
				return n.describe(ctx, h, l)
			})
			n.alarms.raise("updating a room in the directory", unlessLost(err))
		})
		wasMissing = missing
	})
}

// missingFrom returns the holdings that were given to the host, and are not among its rooms.
func (n *Node) missingFrom(rooms []host.Summary) map[*holding]bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	held := maps.Clone(n.held)
	for _, room := range rooms {
		delete(held, room.ID)
	}
	missing := map[*holding]bool{}
	for _, h := range held {
		if h.running {
			missing[h] = true
		}
	}
	return missing
}

// describe amends a room's lease if it is out of date. If the directory seems to have lost the room, it puts it back.
func (n *Node) describe(ctx context.Context, h *holding, l lease) error {
	n.mu.Lock()
	doubted := h.doubted
	n.mu.Unlock()
	if l.Host != n.id || l == h.lease && !doubted {
		return nil
	}
	err := n.amend(ctx, h, l)
	if err != nil || !doubted {
		return err
	}
	if l.Code != "" {
		err = n.reserve(ctx, l.Code, h.id)
	}
	if err == nil || errors.Is(err, errCodeTaken) {
		n.mu.Lock()
		defer n.mu.Unlock()
		h.doubted = false
	}
	return err
}

// retiring reports whether the host has been told to drain. The node must not be locked.
func (n *Node) retiring() bool {
	running := n.host.Load()
	return running != nil && running.Draining()
}

// full reports whether the host would refuse a new room for its load.
func (n *Node) full() bool {
	running := n.host.Load()
	return running != nil && running.Full()
}

func (n *Node) holdings() []*holding {
	n.mu.Lock()
	defer n.mu.Unlock()
	return slices.Collect(maps.Values(n.held))
}

// inParallel calls do for each item, on a few goroutines.
func inParallel[T any](items []T, do func(T)) {
	const most = 32
	var group sync.WaitGroup
	for worker := range min(len(items), most) {
		group.Go(func() {
			for i := worker; i < len(items); i += most {
				do(items[i])
			}
		})
	}
	group.Wait()
}
