package scoring

import (
	"context"
	"strings"
)

// KeyedStore keeps the entries of [Boards], and so of a daily [Board]: one for each key and player. A board needs no creating,
// and one that was never written is empty. Its arguments are within the limits of Boards.
//
// It must be safe for concurrent use, and each call must be atomic. A write that returns nil is as durable
// as the store can make it. It keeps no slice that it is given, and shares none that it returns.
// storetest.RunKeyed checks an implementation.
type KeyedStore interface {
	// Update does to a player's entry what change returns. It may call change more than once.
	Update(ctx context.Context, key, player string, change func(old Entry, found bool) Change) error
	// Remove deletes a player's entry and its replay, if there is one. The player's claims stay.
	Remove(ctx context.Context, key, player string) error
	// Claim gives a player each of the prints that nobody holds on a board, and returns who then holds each.
	Claim(ctx context.Context, key, player string, prints []uint64) (holders []string, err error)
	// Drop deletes a board, with its replays and its claims.
	Drop(ctx context.Context, key string) error

	// Range returns up to count entries in the order of [CompareEntries], after skipping some.
	Range(ctx context.Context, key string, skip, count int) ([]Entry, error)
	// Find returns the entries and ranks of those of some distinct players who have one, in any order.
	Find(ctx context.Context, key string, players []string) ([]Placing, error)
	// Count returns how many entries a board has.
	Count(ctx context.Context, key string) (int, error)
	// Replay returns that of a player's entry. It is empty if there is no entry, or the entry has none.
	Replay(ctx context.Context, key, player string) ([]byte, error)
	// Keys returns those that start with a prefix and have entries, in the order of their bytes.
	Keys(ctx context.Context, prefix string) ([]string, error)
}

// Change is what [KeyedStore.Update] is to do. The zero Change does nothing.
type Change struct {
	// Write puts Entry in place of the player's, and Replay in place of its replay.
	Write  bool
	Entry  Entry
	Replay []byte // empty for none
	// KeepReplay leaves the replay as it is instead.
	KeepReplay bool
}

// Daily returns the part of the store whose keys start with a name. [NewBoard] makes of it
// the board that [NewDailyBoard] returns for that name.
func (b *Boards) Daily(name string) (KeyedStore, error) {
	if err := checkKey(name + dayKey(0)); err != nil {
		return nil, err
	}
	return prefixed{b.store, name}, nil
}

// prefixed is the boards of a store whose keys have a prefix, by the rest of their keys.
type prefixed struct {
	store  KeyedStore
	prefix string
}

func (p prefixed) Update(ctx context.Context, key, player string, change func(Entry, bool) Change) error {
	return p.store.Update(ctx, p.prefix+key, player, change)
}

func (p prefixed) Remove(ctx context.Context, key, player string) error {
	return p.store.Remove(ctx, p.prefix+key, player)
}

func (p prefixed) Claim(ctx context.Context, key, player string, prints []uint64) ([]string, error) {
	return p.store.Claim(ctx, p.prefix+key, player, prints)
}

func (p prefixed) Drop(ctx context.Context, key string) error { return p.store.Drop(ctx, p.prefix+key) }

func (p prefixed) Range(ctx context.Context, key string, skip, count int) ([]Entry, error) {
	return p.store.Range(ctx, p.prefix+key, skip, count)
}

func (p prefixed) Find(ctx context.Context, key string, players []string) ([]Placing, error) {
	return p.store.Find(ctx, p.prefix+key, players)
}

func (p prefixed) Count(ctx context.Context, key string) (int, error) {
	return p.store.Count(ctx, p.prefix+key)
}

func (p prefixed) Replay(ctx context.Context, key, player string) ([]byte, error) {
	return p.store.Replay(ctx, p.prefix+key, player)
}

func (p prefixed) Keys(ctx context.Context, prefix string) ([]string, error) {
	keys, err := p.store.Keys(ctx, p.prefix+prefix)
	for i, key := range keys {
		keys[i] = strings.TrimPrefix(key, p.prefix)
	}
	return keys, err
}
