package host

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/matching"
	"github.com/racekit-go/racekit/internal/names"
	"github.com/racekit-go/racekit/lobby"
)

// pool is the quick rooms that a player may be matched into.
type pool struct{ mode, bracket string }

// directory makes a host's shards one lobby. It never waits for a shard.
type directory struct {
	shards   []*shard
	maxRooms int

	mu           sync.Mutex
	byID, byCode map[string]*room
	load         map[*shard]int
	// pools has the shards where each pool's rooms are gathering, or one is about to open.
	// Players go to the first, so that they meet. The next room opens on the emptiest shard.
	pools map[pool][]*shard
	// queues has the waiting rooms of each pool that is matched by skill. Those gather on every shard at once.
	queues map[pool]*matching.Queue[*room]
}

func (d *directory) open(shards []*shard, maxRooms int) {
	d.shards = shards
	d.maxRooms = maxRooms
	d.byID, d.byCode = map[string]*room{}, map[string]*room{}
	d.load = map[*shard]int{}
	d.pools = map[pool][]*shard{}
	d.queues = map[pool]*matching.Queue[*room]{}
}

func (d *directory) len() int {
	d.mu.Lock()
	defer d.mu.Unlock()
	return len(d.byID)
}

func (d *directory) add(r *room) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	switch {
	case d.byID[r.id] != nil || d.byCode[r.code] != nil:
		return check.First("host", check.Invalid("there is already a room with the id or the code of %s", r.id))
	case len(d.byID) >= d.maxRooms:
		return fmt.Errorf("host: %w", lobby.ErrTooManyRooms)
	}
	d.byID[r.id] = r
	if r.code != "" {
		d.byCode[r.code] = r
	}
	d.load[r.shard]++
	return nil
}

func (d *directory) remove(r *room) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.byID[r.id] == r {
		delete(d.byID, r.id)
		delete(d.byCode, r.code)
		d.load[r.shard]--
	}
	d.dequeue(r)
}

// room returns the one with an id, or nil. Take its shard's lock to use it.
func (d *directory) room(id string) *room {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.byID[id]
}

func (d *directory) rooms() []*room {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Collect(maps.Values(d.byID))
}

// setGathering says whether a shard has rooms of a pool that are waiting.
func (d *directory) setGathering(key pool, s *shard, waiting bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	shards := d.pools[key]
	switch i := slices.Index(shards, s); {
	case waiting && i < 0:
		d.pools[key] = append(shards, s)
	case !waiting && i >= 0 && len(shards) == 1:
		delete(d.pools, key)
	case !waiting && i >= 0:
		d.pools[key] = slices.Delete(shards, i, i+1)
	}
}

// destination is where a request is going: to the room of an id or a code, to a pool, or else to a new room.
type destination struct {
	id, code string
	pool     *pool
	party    *party // in place of a pool that is matched by skill
}

// shardFor returns a destination's shard. For a room that does not exist, any shard's lobby gives the right refusal.
func (d *directory) shardFor(to destination) *shard {
	d.mu.Lock()
	defer d.mu.Unlock()
	if r := cmp.Or(d.byID[to.id], d.byCode[names.CleanCode(to.code)]); r != nil {
		return r.shard
	}
	if r := d.nearest(to.party); r != nil {
		return r.shard
	}
	if to.pool == nil {
		return d.emptiest()
	}
	shards := d.pools[*to.pool]
	if i := slices.IndexFunc(shards, func(s *shard) bool { return !s.stalled.Load() }); i >= 0 {
		return shards[i]
	}
	s := d.emptiest()
	if !slices.Contains(shards, s) {
		d.pools[*to.pool] = append(shards, s)
	}
	return s
}

func (d *directory) emptiest() *shard {
	load := func(s *shard) int {
		if s.stalled.Load() {
			return math.MaxInt
		} else if s.full.Load() {
			return math.MaxInt - 1
		}
		return d.load[s]
	}
	return slices.MinFunc(d.shards, func(a, b *shard) int { return cmp.Compare(load(a), load(b)) })
}

// visit calls do with the lock of a destination's shard held.
func (h *Host) visit(ctx context.Context, to destination, do func(*shard) error) error {
	for {
		s := h.directory.shardFor(to)
		if err := s.lockWithin(ctx.Done()); err != nil {
			return err
		}
		if to.pool != nil && h.directory.shardFor(to) != s { // the pool's room has started meanwhile
			s.refilePool(*to.pool)
			s.unlock()
			continue
		}
		return s.finish(func() error {
			if to.pool != nil {
				defer s.refilePool(*to.pool)
			}
			return do(s)
		})
	}
}

// refile tells the directory if a room has begun or ceased to gather players.
func (s *shard) refile(r *room) {
	if r.bySkill {
		s.requeue(r)
		return
	}
	gathering := r.quick && r.Room().Phase() == lobby.Waiting
	if gathering == r.gathering {
		return
	}
	r.gathering = gathering
	if gathering {
		s.gathering[r.pool]++
	} else {
		s.gathering[r.pool]--
	}
	s.refilePool(r.pool)
}

func (s *shard) refilePool(key pool) {
	waiting := s.gathering[key] > 0
	if !waiting {
		delete(s.gathering, key)
	}
	s.host.directory.setGathering(key, s, waiting)
}
