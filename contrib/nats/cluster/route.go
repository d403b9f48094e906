package cluster

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/racekit-go/racekit/internal/names"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/netplay/wire"
)

// router is the [host.Cluster] of a node.
type router struct{ *Node }

var errUninformed = errors.New("the host has not heard from the directory for longer than Lease")

// unavailable logs a failure, and returns what to tell the client.
func (r router) unavailable(doing string, err error) error {
	r.alarms.raise(doing, err)
	refusal := wire.ErrorOf(wire.ErrUnavailable)
	refusal.Text = "the cluster's directory cannot be reached; try again"
	return refusal
}

// Route leaves a code or a token that leads nowhere to this host's lobby, which refuses it.
func (r router) Route(ctx context.Context, j wire.Join, bracket string) (url string, err error) {
	var id string
	switch j.Way {
	case wire.JoinQuick, wire.JoinHost:
		return r.place(j, bracket), nil
	case wire.JoinCode:
		if code := names.CleanCode(j.Code); len(code) == names.CodeLength {
			id, _, err = fetch[string](ctx, r.directory, codeKey+escape(code))
			if err != nil {
				return "", r.unavailable("finding an invite code", err)
			}
		}
	case wire.JoinToken:
		id, _ = lobby.RoomOf(j.Token)
		if id != "" {
			return r.follow(ctx, id)
		}
	}
	if id == "" {
		return "", nil
	}
	owner, err := r.owner(ctx, id)
	return owner.URL, err
}

// place returns where to send a join that names no room, or "" to take it here.
func (r router) place(j wire.Join, bracket string) (url string) {
	retiring := r.retiring()
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.informed() || j.Redirected && !retiring {
		return ""
	}
	if j.Way == wire.JoinQuick && !j.Rookie {
		if rooms := r.mirror.gathering(j.Mode, bracket, retiring, false); len(rooms) > 0 {
			if owner := r.mirror.open[rooms[0]].Host; owner != r.id {
				return r.mirror.url(owner)
			}
		}
	}
	if retiring || r.full() {
		return r.mirror.relief()
	}
	return ""
}

func (r router) Gathering(mode, bracket string) (rooms []host.Summary) {
	retiring := r.retiring()
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.informed() {
		return nil
	}
	for _, id := range r.mirror.gathering(mode, bracket, retiring, true) {
		rooms = append(rooms, r.mirror.open[id].summary(id))
	}
	return rooms
}

// otherHost is a host that is fit to be sent a room's clients and calls.
type otherHost struct {
	id string
	heartbeat
}

// owner returns the other host that has a room, or zero if none has. It asks NATS, not the
// mirror, so that a node that has just woken seats nobody in a room that it has lost.
func (r router) owner(ctx context.Context, id string) (otherHost, error) {
	l, revision, err := fetch[lease](ctx, r.directory, roomKey+id)
	if err != nil {
		return otherHost{}, r.unavailable("finding a room", err)
	}
	if h := r.holding(id); h != nil && l.Epoch > h.epoch {
		r.lose(h, takenOver)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	switch h := r.held[id]; {
	case revision == 0 || l.Ended || h != nil && h.running:
		return otherHost{}, nil
	case l.Host != r.id && r.informed() && r.mirror.url(l.Host) != "":
		return otherHost{l.Host, r.mirror.hosts[l.Host].heartbeat}, nil
	}
	return otherHost{}, moving()
}

func (r router) Claim(ctx context.Context, room host.Summary) error {
	h, err := r.acquire(ctx, room.ID, lease{}.describing(room), 0)
	if err == nil && room.Code != "" {
		err = r.reserve(ctx, room.Code, room.ID)
		if err != nil {
			r.drop(h) // it is then an orphan with no checkpoint, which is ended
		}
	}
	if err != nil {
		return r.unavailable("opening a room", err)
	}
	r.setRunning(h)
	return nil
}

func (r router) Listed(context.Context) (listed []wire.Listing, _ error) {
	r.mu.Lock()
	informed := r.informed()
	for id, l := range r.mirror.open {
		if l.People > 0 && !r.mirror.dead(l.Host) {
			listed = append(listed, l.summary(id).Listing)
		}
	}
	r.mu.Unlock()
	if !informed {
		return nil, r.unavailable("listing rooms", errUninformed)
	}
	slices.SortFunc(listed, func(a, b wire.Listing) int { return cmp.Compare(a.Code, b.Code) })
	return listed, nil
}

// List takes other hosts' rooms from the mirror, so it costs NATS nothing and has those that are between hosts too.
func (r router) List(context.Context) (all []host.Summary, _ error) {
	if running := r.host.Load(); running != nil {
		all = running.Rooms()
	}
	own := map[string]bool{}
	for _, room := range all {
		own[room.ID] = true
	}
	r.mu.Lock()
	informed := r.informed()
	for id, l := range r.mirror.rooms {
		if !own[id] && l.Host != r.id && l.Phase != lobby.Closed {
			all = append(all, l.summary(id))
		}
	}
	r.mu.Unlock()
	if !informed {
		return nil, r.unavailable("listing rooms", errUninformed)
	}
	slices.SortFunc(all, func(a, b host.Summary) int { return cmp.Compare(a.ID, b.ID) })
	return all, nil
}
