package cluster

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
)

// current reads a player's row from the stream's leader. It reports a damaged one and takes
// it for none, so that it does not hold up the player's next result.
func (b *boards) current(ctx context.Context, id boardID, player string) (boardLine, error) {
	stored, err := b.ledger.latest(ctx, id.entry(player))
	if err != nil || stored.revision == 0 {
		return boardLine{}, err
	}
	drop, err := b.ledger.latest(ctx, id.entries()+dropToken)
	if err != nil || stored.revision < drop.revision {
		return boardLine{revision: stored.revision}, err
	}
	line, err := id.readLine(stored)
	if errors.Is(err, sim.ErrCorrupt) {
		b.ledger.alarms.raise("passing over a damaged row", err)
		return boardLine{revision: stored.revision}, nil
	}
	return line, err
}

// write puts a row in place of a player's, unless that has changed, and shows it to this node at once.
func (b *boards) write(ctx context.Context, id boardID, r row) (err error) {
	r.revision, err = b.ledger.swap(ctx, r)
	if err == nil {
		b.show(id, r)
	}
	return err
}

// mark writes a row that says something by being there. It asks each time, as NATS may have lost the row.
func (b *boards) mark(ctx context.Context, key string) error {
	marker, err := b.ledger.latest(ctx, key)
	if err == nil && marker.revision == 0 {
		_, err = b.ledger.put(ctx, encode(key, 0, ""))
	}
	return err
}

func (b *boards) Update(ctx context.Context, key, player string, change func(scoring.Entry, bool) scoring.Change) error {
	id := idOf(key)
	for {
		old, err := b.current(ctx, id, player)
		if err != nil {
			return err
		}
		c := change(old.Entry, old.found)
		if !c.Write {
			b.showLine(id, old) // which another node may have written a moment ago
			return nil
		}
		if err := b.replace(ctx, id, player, old, c); !errors.Is(err, errConflict) {
			return err
		}
	}
}

// replace stores the replay before the row that links to it, so that no reader finds half of one.
func (b *boards) replace(ctx context.Context, id boardID, player string, old boardLine, c scoring.Change) (err error) {
	if !old.found {
		if err := b.mark(ctx, id.marker()); err != nil {
			return err
		}
	}
	if c.KeepReplay {
		return b.write(ctx, id, encode(id.entry(player), old.revision, id.resultOf(c.Entry, old.replay)))
	}
	replay, err := b.ledger.putParts(ctx, id.replays(), c.Replay)
	if err != nil {
		return err
	}
	err = b.write(ctx, id, encode(id.entry(player), old.revision, id.resultOf(c.Entry, replay)))
	if err == nil {
		b.ledger.discardParts(ctx, id.replays(), old.replay)
	} else if errors.Is(err, errConflict) { // after any other error, the row may have been written
		b.ledger.discardParts(ctx, id.replays(), replay)
	}
	return err
}

func (b *boards) Remove(ctx context.Context, key, player string) error {
	id := idOf(key)
	for {
		old, err := b.current(ctx, id, player)
		if err != nil || old.revision == 0 {
			return err
		}
		if err := b.mark(ctx, id.thinned()); err != nil {
			return err
		}
		err = b.write(ctx, id, row{key: id.entry(player), revision: old.revision, header: nats.Header{removedHeader: {"true"}}})
		if err == nil {
			b.ledger.discardParts(ctx, id.replays(), old.replay)
		}
		if !errors.Is(err, errConflict) {
			return err
		}
	}
}

// Drop takes effect with one row. The purges only free the space.
func (b *boards) Drop(ctx context.Context, key string) (err error) {
	id := idOf(key)
	if err := b.mark(ctx, id.thinned()); err != nil {
		return err
	}
	drop := row{key: id.entries() + dropToken}
	drop.revision, err = b.ledger.put(ctx, drop)
	if err != nil {
		return err
	}
	b.show(id, drop)
	before := jetstream.WithPurgeSequence(drop.revision)
	return errors.Join(b.ledger.purge(ctx, id.entries(), before), b.ledger.purge(ctx, id.replays(), before))
}

func (b *boards) Replay(ctx context.Context, key, player string) ([]byte, error) {
	id := idOf(key)
	var broken link
	for {
		line, err := b.current(ctx, id, player)
		if err != nil || line.replay.Name == "" {
			return nil, err
		}
		if line.replay == broken {
			return nil, fmt.Errorf("cluster: board %q, the replay of player %q: %w: a piece is bad or missing", key, player, sim.ErrCorrupt)
		}
		replay, whole, err := b.ledger.getParts(ctx, id.replays(), line.replay)
		if err != nil || whole {
			return replay, err
		}
		broken = line.replay // or else a better result has just replaced it
	}
}

// Claim adds a row for the prints that seem free. The stream's order then decides between rivals.
func (b *boards) Claim(ctx context.Context, key, player string, prints []uint64) ([]string, error) {
	id := idOf(key)
	for {
		r, err := b.loaded(ctx, id)
		if err != nil {
			return nil, err
		}
		if err := r.catchUp(ctx); err != nil {
			return nil, err
		}
		holders, free := r.holdersOf(prints)
		if len(free) == 0 {
			return holders, nil
		}
		if _, err := b.ledger.put(ctx, encode(id.entries()+claimToken+"."+rand.Text(), 0, claim{[]byte(player), free})); err != nil {
			return nil, err
		}
	}
}

func (b *boards) Range(ctx context.Context, key string, skip, count int) ([]scoring.Entry, error) {
	order, err := b.order(ctx, idOf(key))
	if err != nil {
		return nil, err
	}
	return order.Range(ctx, onlyKey, skip, count)
}

func (b *boards) Find(ctx context.Context, key string, players []string) ([]scoring.Placing, error) {
	order, err := b.order(ctx, idOf(key))
	if err != nil {
		return nil, err
	}
	return order.Find(ctx, onlyKey, players)
}

func (b *boards) Count(ctx context.Context, key string) (int, error) {
	order, err := b.order(ctx, idOf(key))
	if err != nil {
		return 0, err
	}
	return order.Count(ctx, onlyKey)
}

func (b *boards) Keys(ctx context.Context, prefix string) (keys []string, _ error) {
	days, err := b.ledger.keys(ctx, "day.")
	if err != nil {
		return nil, err
	}
	others, err := b.ledger.keys(ctx, "board.")
	if err != nil {
		return nil, err
	}
	var ids []boardID
	thinned := map[boardID]bool{}
	for _, marker := range slices.Concat(days, others) {
		if id, cut := strings.CutSuffix(marker, "."+thinnedToken); cut {
			thinned[boardID(id)] = true
		} else {
			ids = append(ids, boardID(marker))
		}
	}
	for _, id := range ids {
		key, err := id.key()
		b.ledger.alarms.raise("passing over a damaged row", err)
		listed := err == nil && strings.HasPrefix(key, prefix)
		if listed && thinned[id] {
			listed, err = b.hasEntries(ctx, id)
			if err != nil {
				return nil, err
			}
		}
		if listed {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys, nil
}

// hasEntries reads as far as a board's first entry, which spares loading it.
func (b *boards) hasEntries(ctx context.Context, id boardID) (bool, error) {
	stored, err := b.ledger.latest(ctx, id.entries()+dropToken)
	for err == nil {
		stored, err = b.ledger.after(ctx, id.entries(), stored.revision)
		if stored.revision == 0 {
			break
		}
		if line, _ := id.readLine(stored); line.found {
			return true, nil
		}
	}
	return false, err
}
