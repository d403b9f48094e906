package memstore

import (
	"bytes"

	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/scoring/internal/ranked"
)

// table is one board.
type table struct {
	order    *ranked.Set[scoring.Entry]
	byPlayer map[string]*scoring.Entry // in order
	replays  map[string][]byte         // by player
	holders  map[uint64]string         // by print
}

func newTable() *table {
	compare := func(a, b *scoring.Entry) int { return scoring.CompareEntries(*a, *b) }
	return &table{ranked.New(compare), map[string]*scoring.Entry{}, map[string][]byte{}, map[uint64]string{}}
}

func (t *table) apply(player string, c scoring.Change) {
	if !c.Write {
		return
	}
	t.put(player, c.Entry)
	switch {
	case c.KeepReplay:
	case len(c.Replay) == 0:
		delete(t.replays, player)
	default:
		t.replays[player] = bytes.Clone(c.Replay)
	}
}

func (t *table) put(player string, e scoring.Entry) {
	if old := t.byPlayer[player]; old != nil {
		t.order.Remove(old)
	}
	t.byPlayer[player] = t.order.Add(e)
}

func (t *table) remove(player string) {
	if old := t.byPlayer[player]; old != nil {
		t.order.Remove(old)
	}
	delete(t.byPlayer, player)
	delete(t.replays, player)
}

func (t *table) entry(player string) (_ scoring.Entry, found bool) {
	if e := t.byPlayer[player]; e != nil {
		return *e, true
	}
	return scoring.Entry{}, false
}

func (t *table) placing(player string) (_ scoring.Placing, found bool) {
	if e := t.byPlayer[player]; e != nil {
		return scoring.Placing{Rank: t.order.Before(e) + 1, Entry: *e}, true
	}
	return scoring.Placing{}, false
}

func (t *table) page(skip, count int) []scoring.Entry {
	entries := make([]scoring.Entry, 0, min(max(count, 0), len(t.byPlayer)))
	for e := range t.order.From(skip) {
		if len(entries) >= count {
			break
		}
		entries = append(entries, *e)
	}
	return entries
}
