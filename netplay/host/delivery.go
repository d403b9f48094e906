package host

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/racekit-go/racekit/resume"
	"github.com/racekit-go/racekit/resume/asyncstore"
	"github.com/racekit-go/racekit/scoring/rating"
	"github.com/racekit-go/racekit/sim"
)

// saveFirstTime is the longest that a single host keeps a result waiting for a store that has neither saved nor failed.
const saveFirstTime = 15 * time.Second

// parcel is a result, a leaderboard entry, a violation or a piece, on its way out of a room. It first waits for a checkpoint
// that holds it, so that no crash can have the game end otherwise. Its courier then calls its hook until that succeeds.
type parcel struct {
	id      string // by which the lobby's room keeps it, or empty for an entry or a violation
	piece   bool
	courier *asyncstore.Saver
	queue   string // in which parcels are delivered in turn
	hook    func(context.Context) error
	after   func() // if it is set, it is called once the hook has first succeeded
	// twin is the other parcel of a result that has two receivers. The room keeps the result until both have it.
	twin *parcel

	delivered atomic.Bool
}

// couriers has one for each receiver, so that none can hold up another, or a checkpoint.
type couriers struct {
	results, pieces, violations, tracks *asyncstore.Saver
	boards, ratings                     map[string]*asyncstore.Saver // by mode
}

func (h *Host) newCouriers() couriers {
	newCourier := func(receiver string) *asyncstore.Saver {
		return asyncstore.New(nil, func(queue string, err error) {
			h.config.Logger.Error("delivering to "+receiver, "match", queue, "error", err)
			h.tally.storeFailed(err)
		})
	}
	c := couriers{results: newCourier("the Results hook"), pieces: newCourier("the Pieces hook"), boards: map[string]*asyncstore.Saver{}}
	c.violations = newCourier("the Violations hook")
	c.tracks = newCourier("the store of tracks")
	for mode := range h.config.Boards {
		c.boards[mode] = newCourier("a leaderboard")
	}
	c.ratings = map[string]*asyncstore.Saver{}
	for mode := range h.config.Ratings {
		c.ratings[mode] = newCourier("the ratings of " + mode)
	}
	return c
}

func (c couriers) all() []*asyncstore.Saver {
	byMode := slices.AppendSeq(slices.Collect(maps.Values(c.boards)), maps.Values(c.ratings))
	return append(byMode, c.results, c.pieces, c.violations, c.tracks)
}

// outgoing is what a room has on its way to the store and the hooks. It has
// a lock of its own, so that no delivery and no eviction waits for a shard.
type outgoing struct {
	evicted     chan struct{} // closed once the room is another host's
	hasReceipts atomic.Bool

	mu          sync.Mutex // take it after a shard's lock, and before the host's
	waiting     []*parcel  // for a checkpoint
	undelivered int
	receipts    []string        // the ids of delivered parcels that the lobby's room still keeps
	ratings     []rating.Change // that the lobby's room has yet to be shown
	ended       bool            // the room has closed, so its checkpoints go with its last parcel
}

// send queues a room's checkpoint, unless that is nil, with the room's new parcels to follow it.
// If saved is not nil, it is closed once the checkpoint is stored. The shard must be locked.
func (h *Host) send(r *room, checkpoint []byte, saved chan struct{}) {
	parcels := h.pack(r)
	var then []func(context.Context) error
	if len(parcels) > 0 || saved != nil {
		then = append(then, func(context.Context) error {
			r.release(func(p *parcel) bool { return slices.Contains(parcels, p) })
			if saved != nil {
				close(saved)
			}
			return nil
		})
	}
	o := &r.outgoing
	o.mu.Lock()
	defer o.mu.Unlock()
	if isClosed(o.evicted) {
		return
	}
	if len(parcels) > 0 {
		h.hold(r, parcels)
	}
	if checkpoint != nil {
		h.saver.Save(r.id, checkpoint, then...)
	} else if then != nil {
		h.saver.Then(r.id, then[0])
	}
}

// hold has parcels wait for their checkpoint. The room's outgoing must be locked.
func (h *Host) hold(r *room, parcels []*parcel) {
	r.outgoing.waiting = append(r.outgoing.waiting, parcels...)
	r.outgoing.undelivered += len(parcels)
	if h.config.Cluster == nil {
		time.AfterFunc(saveFirstTime, func() {
			r.release(func(p *parcel) bool { return h.mayGoUnsaved(p) && slices.Contains(parcels, p) })
		})
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.owing[r.id] = r
}

// mayGoUnsaved reports whether a parcel is delivered though the store is down. In a cluster, only a
// checkpoint shows that no other host has the room. A piece must never be of a stretch that is raced again.
func (h *Host) mayGoUnsaved(p *parcel) bool { return h.config.Cluster == nil && !p.piece }

// release gives the chosen parcels that are waiting to their couriers.
func (r *room) release(chosen func(*parcel) bool) {
	o := &r.outgoing
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, p := range o.waiting {
		if chosen(p) {
			p.courier.Then(p.queue, func(ctx context.Context) error { return r.deliver(ctx, p) })
		}
	}
	o.waiting = slices.DeleteFunc(o.waiting, chosen)
}

// deliver makes one try at a parcel's hook. An earlier try that hung may succeed at any moment.
func (r *room) deliver(ctx context.Context, p *parcel) error {
	if p.delivered.Load() {
		return nil
	}
	if err := p.hook(ctx); err != nil {
		return errors.New(err.Error()) // without its kind, as some kinds make a courier give up
	}
	already := p.delivered.Swap(true)
	if already {
		return nil
	}
	if p.after != nil {
		p.after()
	}
	o := &r.outgoing
	o.mu.Lock()
	defer o.mu.Unlock()
	o.undelivered--
	if p.id != "" && (p.twin == nil || p.twin.delivered.Load()) {
		o.receipts = append(o.receipts, p.id)
		o.hasReceipts.Store(true)
	}
	r.shard.host.settle(r)
	return nil
}

// show has the room tell its players of their ratings, as it takes its receipts.
func (o *outgoing) show(ratings []rating.Change) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.ratings = ratings
	o.hasReceipts.Store(true)
}

// takeReceipts lets a room forget what has been delivered, and reports whether there was any. The shard must be locked.
func (r *room) takeReceipts() bool {
	o := &r.outgoing
	if !o.hasReceipts.Load() {
		return false
	}
	o.mu.Lock()
	receipts := o.receipts
	ratings := o.ratings
	o.receipts, o.ratings = nil, nil
	o.hasReceipts.Store(false)
	o.mu.Unlock()
	if ratings != nil {
		r.Room().ShowRatings(ratings)
	}
	for _, id := range receipts {
		r.Room().Delivered(id)
	}
	delivered := func(id string) bool { return slices.Contains(receipts, id) }
	r.sentResults = slices.DeleteFunc(r.sentResults, delivered)
	r.sentPieces = slices.DeleteFunc(r.sentPieces, delivered)
	return true
}

// end has the checkpoints of a room that has closed deleted, once its parcels have been delivered.
func (h *Host) end(r *room) {
	r.outgoing.mu.Lock()
	defer r.outgoing.mu.Unlock()
	r.outgoing.ended = true
	h.settle(r)
}

// settle tidies up after a room that has nothing left to deliver. Its outgoing must be locked.
func (h *Host) settle(r *room) {
	o := &r.outgoing
	if o.undelivered > 0 || isClosed(o.evicted) {
		return
	}
	if o.ended && h.config.Checkpoints != nil {
		h.saver.Delete(r.id)
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.owing, r.id)
}

// disown stops a room from saving or deleting anything more, and drops the parcels that no checkpoint holds.
func (h *Host) disown(r *room) {
	o := &r.outgoing
	o.mu.Lock()
	defer o.mu.Unlock()
	if isClosed(o.evicted) {
		return
	}
	close(o.evicted)
	o.waiting = nil
	if m := r.unrated.Load(); m != nil {
		h.backlog.remove(m)
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.owing, r.id)
}

// owingRoom returns the room with an id if it has parcels undelivered, or else nil.
func (h *Host) owingRoom(id string) *room {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.owing[id]
}

func (h *Host) saveFailed(id string, err error) {
	h.config.Logger.Error("saving a room", "room", id, "error", err)
	h.tally.storeFailed(err)
	if h.heir != nil && errors.Is(err, resume.ErrNotOwner) { // another host took the room while this one was cut off
		h.Evict(id)
		return
	}
	// The store will never take such a checkpoint, as when it is too large.
	hopeless := errors.Is(err, sim.ErrInvalid) && !errors.Is(err, resume.ErrNotOwner)
	if r := h.owingRoom(id); r != nil {
		r.release(func(p *parcel) bool { return hopeless || h.mayGoUnsaved(p) })
	}
}
