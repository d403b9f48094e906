package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/scoring/memstore"
	"github.com/racekit-go/racekit/sim"
)

// rankedBoards is how many boards a node keeps in order in memory.
const rankedBoards = 16

// onlyKey is that of the one board in a ranking's order.
const onlyKey = "board"

// boards is the cluster's [scoring.KeyedStore].
type boards struct {
	ledger *ledger
	logger *slog.Logger
	marked sync.Map // the ids of the boards that are known to have had entries

	mu     sync.Mutex
	ranked []*ranking // the most recently used last
}

// ranking is one board, which follows NATS. Its rows may come in any order, and more than once.
type ranking struct {
	*follower
	id     boardID
	logger *slog.Logger

	mu        sync.Mutex
	order     memstore.Keyed
	revisions map[string]uint64 // by player
	holders   map[uint64]holder // by print
	dropped   uint64            // the revision before which no row counts
	reached   uint64            // once it has loaded, it has had every row up to this revision
}

type holder struct {
	player   string
	revision uint64
}

// receive takes a row that was read in the stream's order.
func (r *ranking) receive(stored row) {
	r.keepRow(stored)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.reached = max(r.reached, stored.revision)
}

func (r *ranking) keepRow(stored row) {
	var err error
	switch token, _, _ := strings.Cut(strings.TrimPrefix(stored.key, r.id.entries()), "."); token {
	case dropToken:
		r.drop(stored.revision)
	case claimToken:
		var c claim
		c, err = decode[claim](stored)
		r.keepClaim(c, stored.revision)
	default:
		var line boardLine
		line, err = r.id.readLine(stored)
		r.keepLine(line) // a damaged row takes the entry out, as a node that loads the board later never sees it
	}
	if err != nil {
		r.logger.Error("reading the leaderboard", "error", err)
	}
}

// keepLine and drop can ignore the errors of a store in memory, which has none but its context's.
func (r *ranking) keepLine(line boardLine) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if line.revision <= max(r.revisions[line.Player], r.dropped) {
		return
	}
	r.revisions[line.Player] = line.revision
	if !line.found {
		_ = r.order.Remove(context.Background(), onlyKey, line.Player)
		return
	}
	_ = r.order.Update(context.Background(), onlyKey, line.Player, func(scoring.Entry, bool) scoring.Change {
		return scoring.Change{Write: true, Entry: line.Entry}
	})
}

func (r *ranking) drop(revision uint64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.dropped = max(r.dropped, revision)
	for player, written := range r.revisions {
		if written < r.dropped {
			delete(r.revisions, player)
			_ = r.order.Remove(context.Background(), onlyKey, player)
		}
	}
	maps.DeleteFunc(r.holders, func(_ uint64, h holder) bool { return h.revision < r.dropped })
}

func (r *ranking) keepClaim(c claim, revision uint64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if revision < r.dropped {
		return
	}
	claimant := holder{string(c.Player), revision}
	for _, p := range c.Prints {
		if h, held := r.holders[p]; !held || revision < h.revision {
			r.holders[p] = claimant
		}
	}
}

// holdersOf returns who holds each print, and the prints that nobody does.
func (r *ranking) holdersOf(prints []uint64) (players []string, free []uint64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, p := range prints {
		h, held := r.holders[p]
		players = append(players, h.player)
		if !held {
			free = append(free, p)
		}
	}
	return players, free
}

// catchUp asks the stream's leader for the rows that are still on their way to a ranking that has loaded.
func (r *ranking) catchUp(ctx context.Context) error {
	for {
		r.mu.Lock()
		reached := r.reached
		r.mu.Unlock()
		next, err := r.ledger.after(ctx, r.prefix, reached)
		if err != nil || next.revision == 0 {
			return err
		}
		r.receive(next)
	}
}

// order returns a board's entries. A board that never had any is not worth following.
func (b *boards) order(ctx context.Context, id boardID) (*memstore.Keyed, error) {
	if _, known := b.marked.Load(id); !known {
		if marker, err := b.ledger.latest(ctx, id.marker()); err != nil || marker.revision == 0 {
			return new(memstore.Keyed), err
		}
		b.marked.Store(id, true)
	}
	r, err := b.loaded(ctx, id)
	if err != nil {
		return nil, err
	}
	return &r.order, nil
}

// loaded returns a board's ranking, once that has loaded.
func (b *boards) loaded(ctx context.Context, id boardID) (*ranking, error) {
	for b.ledger.ctx.Err() == nil {
		r := b.follow(id)
		if err := r.await(ctx); !errors.Is(err, errStopped) { // or other boards have just pushed it out
			return r, err
		}
	}
	return nil, fmt.Errorf("cluster: %w: the node is closed", sim.ErrPhase)
}

// show and showLine give a board's ranking, if there is one, what NATS may not have delivered yet.
func (b *boards) show(id boardID, stored row) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if r := b.find(id); r != nil {
		r.keepRow(stored)
	}
}

func (b *boards) showLine(id boardID, line boardLine) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if r := b.find(id); r != nil && line.found {
		r.keepLine(line)
	}
}

func (b *boards) close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, r := range b.ranked {
		r.stop()
	}
	b.ranked = nil
}

// find returns a board's ranking, if there is one, as the most recently used.
func (b *boards) find(id boardID) *ranking {
	i := slices.IndexFunc(b.ranked, func(r *ranking) bool { return r.id == id })
	if i < 0 {
		return nil
	}
	r := b.ranked[i]
	b.ranked = append(slices.Delete(b.ranked, i, i+1), r)
	return r
}

// follow returns a board's ranking, and starts one if need be.
func (b *boards) follow(id boardID) *ranking {
	b.mu.Lock()
	defer b.mu.Unlock()
	if r := b.find(id); r != nil {
		return r
	}
	r := &ranking{id: id, logger: b.logger, revisions: map[string]uint64{}, holders: map[uint64]holder{}}
	r.follower = b.ledger.follow(id.entries(), r.receive)
	b.ranked = append(b.ranked, r)
	if len(b.ranked) > rankedBoards {
		// The latest day is what nearly everybody asks for, so browsing other boards must not push it out.
		latest := slices.MaxFunc(b.ranked, func(a, b *ranking) int { return cmp.Compare(a.day(), b.day()) }).day()
		i := max(slices.IndexFunc(b.ranked[:rankedBoards], func(r *ranking) bool { return r.day() != latest }), 0)
		b.ranked[i].stop()
		b.ranked = slices.Delete(b.ranked, i, i+1)
	}
	return r
}

func (r *ranking) day() sim.Day {
	day, _ := r.id.day()
	return day
}
