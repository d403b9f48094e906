package cluster

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/racekit-go/racekit/internal/matching"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/resume"
	"github.com/racekit-go/racekit/sim"
)

// The directory's keys start with one of these.
const (
	hostKey    = "host."    // a heartbeat
	roomKey    = "room."    // a lease
	codeKey    = "code."    // the id of the room with an invite code
	bookingKey = "booking." // the id of the room that a reservation went to
)

// tombstoneTime is how long NATS remembers something that has ended, so that every host hears of it.
const tombstoneTime = 10 * time.Minute

// lease is a room's row in the directory.
type lease struct {
	Host  string `json:"host"`  // or none, if its last one has handed it on
	Epoch uint64 `json:"epoch"` // one more for each owner
	Ended bool   `json:"ended,omitempty"`
	// Refused is the Unix time since which no host has been able to restore the room.
	Refused int64 `json:"refused,omitempty"`
	// TooNew is set if one of the hosts that refused it was of too early a release.
	TooNew bool `json:"too_new,omitempty"`

	Mode    string      `json:"mode"`
	Code    string      `json:"code,omitempty"`
	Kind    lobby.Kind  `json:"kind,omitempty"`
	Phase   lobby.Phase `json:"phase,omitempty"`
	Bracket string      `json:"bracket,omitempty"`
	// Gathering is set for a quick room that can be joined.
	Gathering bool `json:"gathering,omitempty"`
	// Offer is set while the room is matched by skill.
	Offer matching.Offer `json:"offer,omitzero"`
	// A room that is listed has these.
	HostName string `json:"host_name,omitempty"`
	People   int    `json:"people,omitempty"`
	Laps     int    `json:"laps,omitempty"`
	Pace     int    `json:"pace,omitempty"`
}

func (l lease) exists() bool { return l.Epoch > 0 && !l.Ended }

func (l lease) describing(s host.Summary) lease {
	return lease{
		Host: l.Host, Epoch: l.Epoch, Mode: s.Mode, Code: s.Code, Kind: s.Kind, Phase: s.Phase, Bracket: s.Bracket,
		Gathering: s.Gathering, Offer: s.Offer,
		HostName: s.Listing.Host, People: s.Listing.People, Laps: s.Listing.Laps, Pace: s.Listing.Pace,
	}
}

// shut returns the lease of a room that nobody can join.
func (l lease) shut() lease {
	l.Gathering, l.People = false, 0
	return l
}

func (l lease) summary(id string) host.Summary {
	s := host.Summary{ID: id, Mode: l.Mode, Code: l.Code, Gathering: l.Gathering, Bracket: l.Bracket, Kind: l.Kind, Phase: l.Phase, Offer: l.Offer}
	if l.People > 0 {
		s.Listing = wire.Listing{Code: l.Code, Mode: l.Mode, Host: l.HostName, People: l.People, Laps: l.Laps, Pace: l.Pace}
	}
	return s
}

// holding is a room that this node owns, or is about to.
type holding struct {
	id       string
	epoch    uint64
	basis    atomic.Pointer[basis] // for its drafts
	hasParts atomic.Bool           // a checkpoint of it has been too large for a row

	mu            sync.Mutex // held while writing to NATS
	lease         lease
	leased, saved uint64   // the revisions of its lease and of its newest checkpoint
	recentSaves   []uint64 // the revisions of its last few saves, the oldest first

	// The node's lock guards these.
	running   bool      // on the host
	confirmed time.Time // when, by NATS's clock, the directory last showed the room as the node's
	doubted   bool      // it has failed to show that, or the room's code, since they were last written
}

// do calls write with the holding locked. A nil holding is another host's room.
func (h *holding) do(write func(*holding) error) error {
	if h == nil {
		return resume.ErrNotOwner
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	return write(h)
}

func (n *Node) holding(id string) *holding {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.held[id]
}

// acquire takes a lease, if it is still at a revision and the node does not have it already.
func (n *Node) acquire(ctx context.Context, id string, l lease, revision uint64) (h *holding, err error) {
	l.Host, l.Epoch = n.id, l.Epoch+1
	h = &holding{id: id, epoch: l.Epoch, lease: l}
	h.mu.Lock()
	defer h.mu.Unlock()
	n.mu.Lock()
	if n.held[id] != nil {
		n.mu.Unlock()
		return nil, errConflict
	}
	n.held[id] = h
	h.confirmed = n.natsTime
	n.mu.Unlock()
	h.leased, err = n.directory.swap(ctx, encode(roomKey+id, revision, l))
	if err != nil {
		n.drop(h) // if the write landed after all, the room is an orphan like any other
		return nil, err
	}
	return h, nil
}

// amend replaces a holding's lease, unless the room has a later owner.
func (n *Node) amend(ctx context.Context, h *holding, l lease, options ...jetstream.PublishOpt) error {
	for {
		revision, err := n.directory.swap(ctx, encode(roomKey+h.id, h.leased, l), options...)
		if err == nil {
			h.lease, h.leased = l, revision
		}
		if !errors.Is(err, errConflict) {
			return err
		}
		latest, revision, err := fetch[lease](ctx, n.directory, roomKey+h.id)
		switch {
		case errors.Is(err, sim.ErrVersion), latest.Epoch > h.epoch, latest.Epoch == h.epoch && latest.Host != "" && latest.Host != n.id:
			n.lose(h, takenOver)
			return resume.ErrNotOwner
		case err == nil && latest.Epoch < h.epoch:
			err = n.mayRewrite(ctx, h, n.directory)
		}
		if err != nil {
			return err
		}
		h.leased = revision
	}
}

// mayRewrite decides about a holding whose row has gone from a ledger. Either NATS has lost
// the row, or a later owner has ended the room and even its tombstone has expired. That takes
// time, so a room that was lately the node's still is. Any other is lost.
func (n *Node) mayRewrite(ctx context.Context, h *holding, l *ledger) error {
	info, err := l.inspect(ctx)
	if err != nil {
		return err
	}
	n.mu.Lock()
	lately := n.held[h.id] == h && info.TimeStamp.Sub(h.confirmed) < min(n.config.Isolation, n.tombstoneTime/2)
	n.mu.Unlock()
	if !lately {
		n.lose(h, "NATS no longer has it, and another host may have finished it")
		return resume.ErrNotOwner
	}
	l.alarms.logger.Warn("writing a room that NATS has lost", "room", h.id)
	return nil
}

// release leaves a room for another host to take.
func (n *Node) release(ctx context.Context, h *holding) error {
	defer n.drop(h)
	l := h.lease
	l.Host = ""
	return n.amend(ctx, h, l)
}

// end takes a room, and its invite code, out of the directory.
func (n *Node) end(ctx context.Context, h *holding) error {
	expiring := jetstream.WithMsgTTL(n.tombstoneTime)
	if code := h.lease.Code; code != "" {
		id, revision, err := fetch[string](ctx, n.directory, codeKey+escape(code))
		if err == nil && id == h.id {
			_, err = n.directory.swap(ctx, encode(codeKey+escape(code), revision, ""), expiring)
		}
		if err != nil {
			return err
		}
	}
	if err := n.amend(ctx, h, lease{Epoch: h.epoch, Ended: true}, expiring); err != nil {
		return err
	}
	n.drop(h)
	return nil
}

var errCodeTaken = errors.New("another room has the invite code")

// reserve makes an invite code lead to a room.
func (n *Node) reserve(ctx context.Context, code, id string) error {
	other, revision, err := fetch[string](ctx, n.directory, codeKey+escape(code))
	if err != nil || other == id {
		return err
	} else if other != "" {
		return fmt.Errorf("%w %s", errCodeTaken, code)
	}
	_, err = n.directory.swap(ctx, encode(codeKey+escape(code), revision, id))
	return err
}

// drop forgets a holding, and reports whether it was still held.
func (n *Node) drop(h *holding) bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.held[h.id] != h {
		return false
	}
	delete(n.held, h.id)
	return true
}

const takenOver = "another host has taken it over"

// lose stops a room that is no longer the node's.
func (n *Node) lose(h *holding, cause string) {
	if running := n.host.Load(); running != nil && n.holding(h.id) == h {
		running.Evict(h.id) // first, so that it cannot be adopted again meanwhile
	}
	if n.drop(h) {
		n.config.Logger.Warn("room lost", "room", h.id, "cause", cause)
	}
}

// unlessLost leaves out the error for a room that is not the node's, which lose has logged.
func unlessLost(err error) error {
	if errors.Is(err, resume.ErrNotOwner) {
		return nil
	}
	return err
}
