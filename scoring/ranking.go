package scoring

import (
	"context"
	"fmt"
	"math"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/names"
)

// cleaned returns the entry as a board keeps it.
func (e Entry) cleaned() (_ Entry, err error) {
	if err := e.Validate(); err != nil {
		return e, err
	}
	e.At = time.UnixMilli(e.At.UnixMilli()).UTC()
	if e.Name == "" {
		return e, nil
	}
	e.Name, err = names.Clean(e.Name)
	if err != nil {
		return e, fmt.Errorf("scoring: %w", err)
	}
	return e, nil
}

// improve returns the entry under any name that the old one has, and whether it is the better.
func (e Entry) improve(old Entry, found bool) (_ Entry, better bool) {
	if old.Name != "" {
		e.Name = old.Name
	}
	return e, !found || CompareEntries(e, old) < 0
}

func (b *Boards) rename(ctx context.Context, key, player, name string) error {
	name, err := names.Clean(name)
	if err != nil {
		return fmt.Errorf("scoring: %w", err)
	}
	var exists bool
	err = b.store.Update(ctx, key, player, func(old Entry, found bool) Change {
		exists = found
		old.Name = name
		return Change{Write: found, Entry: old, KeepReplay: true}
	})
	if err == nil && !exists {
		return fmt.Errorf("scoring: %w", ErrNoEntry)
	}
	return err
}

func (b *Boards) find(ctx context.Context, key, player string) (Placing, error) {
	found, err := b.store.Find(ctx, key, []string{player})
	if err != nil {
		return Placing{}, err
	}
	if len(found) == 0 {
		return Placing{}, fmt.Errorf("scoring: %w", ErrNoEntry)
	}
	return found[0], nil
}

func (b *Boards) page(ctx context.Context, key string, skip, count int) ([]Placing, error) {
	if err := check.First("scoring",
		check.Range("the number to skip", skip, 0, math.MaxInt32-MaxPage),
		check.Range("the count", count, 0, MaxPage),
	); err != nil {
		return nil, err
	}
	entries, err := b.store.Range(ctx, key, skip, count)
	if err != nil {
		return nil, err
	}
	placings := make([]Placing, len(entries))
	for i, e := range entries {
		placings[i] = Placing{skip + i + 1, e}
	}
	return placings, nil
}

func (b *Boards) around(ctx context.Context, key, player string, neighbours int) ([]Placing, error) {
	if err := check.First("scoring", check.Range("the number of neighbours", neighbours, 0, MaxPage/2-1)); err != nil {
		return nil, err
	}
	own, err := b.find(ctx, key, player)
	if err != nil {
		return nil, err
	}
	skip := max(own.Rank-1-neighbours, 0)
	return b.page(ctx, key, skip, own.Rank+neighbours-skip)
}
