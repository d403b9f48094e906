package scoring

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/scoring/internal/boardkey"
)

// Limits on [Boards].
const (
	MaxKeyBytes    = boardkey.MaxBytes
	MaxReplayBytes = 16 << 20
)

// ErrNoReplay is a player who has no entry on a board, or one without a replay.
var ErrNoReplay = errors.New("the player has no replay on that board")

// Boards are leaderboards by any key, such as "monza/gt3" or "season/4". A key is UTF-8 text with no control
// characters. Each board has one entry for each player, in the order of [CompareEntries]:
// leave Points zero for a board by time. It is safe for concurrent use.
type Boards struct{ store KeyedStore }

// NewBoards returns the boards that a store holds.
func NewBoards(store KeyedStore) (*Boards, error) {
	if store == nil {
		return nil, check.First("scoring", check.Invalid("the KeyedStore is nil"))
	}
	return &Boards{store}, nil
}

func checkKey(key string) error { return check.First("scoring", boardkey.Check(key)) }

func checkPlayers(key string, players ...string) error {
	err := cmp.Or(checkKey(key), check.First("scoring", check.Range("the number of players", len(players), 0, MaxPage)))
	for i := 0; i < len(players) && err == nil; i++ {
		err = check.First("scoring", check.Range("the length of a player's id", len(players[i]), 1, MaxPlayerBytes))
	}
	return err
}

// Record keeps a result and its replay, which may be nil, if it is the player's best on a board, and reports whether
// it was. The entry keeps any name that it already has. Delivering a result again changes nothing.
func (b *Boards) Record(ctx context.Context, key string, e Entry, replay []byte) (best bool, err error) {
	return b.write(ctx, key, e, replay, false)
}

// Set is Record for a result that counts even if it is worse, such as a season's total.
func (b *Boards) Set(ctx context.Context, key string, e Entry, replay []byte) error {
	_, err := b.write(ctx, key, e, replay, true)
	return err
}

func (b *Boards) write(ctx context.Context, key string, e Entry, replay []byte, always bool) (written bool, err error) {
	e, err = e.cleaned()
	if err := cmp.Or(checkKey(key), err, check.First("scoring", check.Range("the size of the replay", len(replay), 0, MaxReplayBytes))); err != nil {
		return false, err
	}
	err = b.store.Update(ctx, key, e.Player, func(old Entry, found bool) Change {
		entry, better := e.improve(old, found)
		written = better || always
		return Change{Write: written, Entry: entry, Replay: replay}
	})
	return written && err == nil, err
}

// SetName puts a name to a player's entry. Names follow the rules of package lobby, and need not be unique.
func (b *Boards) SetName(ctx context.Context, key, player, name string) error {
	if err := checkPlayers(key, player); err != nil {
		return err
	}
	return b.rename(ctx, key, player, name)
}

// Remove takes a player's entry and replay off a board, if it has them.
func (b *Boards) Remove(ctx context.Context, key, player string) error {
	if err := checkPlayers(key, player); err != nil {
		return err
	}
	return b.store.Remove(ctx, key, player)
}

// Claim tells who was first with something on a board, such as a run's inputs, by up to [MaxPage] hashes of it.
// It gives the player each print that nobody holds, and returns who then holds each. A claim lasts as long as its board.
func (b *Boards) Claim(ctx context.Context, key, player string, prints []uint64) (holders []string, err error) {
	if err := cmp.Or(checkPlayers(key, player), check.First("scoring", check.Range("the number of prints", len(prints), 0, MaxPage))); err != nil {
		return nil, err
	}
	return b.store.Claim(ctx, key, player, prints)
}

// Drop deletes a board, with its replays and its claims.
func (b *Boards) Drop(ctx context.Context, key string) error {
	if err := checkKey(key); err != nil {
		return err
	}
	return b.store.Drop(ctx, key)
}

// Page returns up to count entries, after skipping some.
func (b *Boards) Page(ctx context.Context, key string, skip, count int) ([]Placing, error) {
	if err := checkKey(key); err != nil {
		return nil, err
	}
	return b.page(ctx, key, skip, count)
}

// Rank returns a player's entry and rank, or an error that matches [ErrNoEntry].
func (b *Boards) Rank(ctx context.Context, key, player string) (Placing, error) {
	if err := checkPlayers(key, player); err != nil {
		return Placing{}, err
	}
	return b.find(ctx, key, player)
}

// Around returns a player's entry, with up to so many neighbours above it and below it.
func (b *Boards) Around(ctx context.Context, key, player string, neighbours int) ([]Placing, error) {
	if err := checkPlayers(key, player); err != nil {
		return nil, err
	}
	return b.around(ctx, key, player, neighbours)
}

// Among returns the entries of up to [MaxPage] players, such as somebody's friends, the best first. Each
// has its rank on the whole board, and its index is its rank among them. Those with no entry are left out.
func (b *Boards) Among(ctx context.Context, key string, players []string) ([]Placing, error) {
	if err := checkPlayers(key, players...); err != nil {
		return nil, err
	}
	found, err := b.store.Find(ctx, key, slices.Compact(slices.Sorted(slices.Values(players))))
	if err != nil {
		return nil, err
	}
	slices.SortFunc(found, func(a, b Placing) int { return cmp.Compare(a.Rank, b.Rank) })
	return found, nil
}

// Count returns how many entries a board has.
func (b *Boards) Count(ctx context.Context, key string) (int, error) {
	if err := checkKey(key); err != nil {
		return 0, err
	}
	return b.store.Count(ctx, key)
}

// Replay returns that of a player's entry, or an error that matches [ErrNoReplay].
func (b *Boards) Replay(ctx context.Context, key, player string) ([]byte, error) {
	if err := checkPlayers(key, player); err != nil {
		return nil, err
	}
	replay, err := b.store.Replay(ctx, key, player)
	if err == nil && len(replay) == 0 {
		return nil, fmt.Errorf("scoring: %w", ErrNoReplay)
	}
	return replay, err
}

// Keys returns those of the boards with entries that start with a prefix, which may be empty, in order.
func (b *Boards) Keys(ctx context.Context, prefix string) ([]string, error) {
	if err := checkKey(prefix); prefix != "" && err != nil {
		return nil, err
	}
	return b.store.Keys(ctx, prefix)
}
