package scoring

import (
	"context"
	"errors"
	"strings"

	"github.com/racekit-go/racekit/sim"
)

// ErrNoEntry is a player who has no result on a board.
var ErrNoEntry = errors.New("the player has no result on that board")

// MaxPage is the most entries that one call returns.
const MaxPage = 1000

// Board is a daily leaderboard, with each player's best result of each day. It is a view of [Boards]:
// each day is the board with a key such as "rally/2026-12-25". It is safe for concurrent use.
type Board struct{ days *Boards }

// NewDailyBoard returns the daily board that a store holds under a name, such as that of a mode.
func NewDailyBoard(store KeyedStore, name string) (*Board, error) {
	boards, err := NewBoards(store)
	if err != nil {
		return nil, err
	}
	days, err := boards.Daily(name)
	if err != nil {
		return nil, err
	}
	return NewBoard(days)
}

// NewBoard returns the daily board with no name, whose keys are such as "/2026-12-25".
// It is for a store that serves one mode.
func NewBoard(store KeyedStore) (*Board, error) {
	days, err := NewBoards(store)
	if err != nil {
		return nil, err
	}
	return &Board{days}, nil
}

func dayKey(day sim.Day) string { return "/" + day.String() }

// Record keeps a result if it is the player's best that day, under any name that
// the player already has. Delivering a result again changes nothing.
func (b *Board) Record(ctx context.Context, e Entry) error {
	_, err := b.days.Record(ctx, dayKey(e.Day), e, nil)
	return err
}

// SetName puts a name to a player's entry. Names follow the rules of package lobby, and need not be unique.
func (b *Board) SetName(ctx context.Context, day sim.Day, player, name string) error {
	return b.days.rename(ctx, dayKey(day), player, name)
}

// Top returns a day's first entries.
func (b *Board) Top(ctx context.Context, day sim.Day, count int) ([]Placing, error) {
	return b.days.page(ctx, dayKey(day), 0, count)
}

// Rank returns a player's entry and rank, or an error that matches [ErrNoEntry].
func (b *Board) Rank(ctx context.Context, day sim.Day, player string) (Placing, error) {
	return b.days.find(ctx, dayKey(day), player)
}

// Around returns a player's entry, with up to so many neighbours above it and below it.
func (b *Board) Around(ctx context.Context, day sim.Day, player string, neighbours int) ([]Placing, error) {
	return b.days.around(ctx, dayKey(day), player, neighbours)
}

// Days returns the days that have entries, the earliest first.
func (b *Board) Days(ctx context.Context) (days []sim.Day, err error) {
	keys, err := b.days.Keys(ctx, "/")
	for _, key := range keys {
		if day, err := sim.ParseDay(strings.TrimPrefix(key, "/")); err == nil && key == dayKey(day) {
			days = append(days, day)
		}
	}
	return days, err
}
