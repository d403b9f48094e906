// Package storetest checks that a [scoring.KeyedStore] behaves as leaderboards need, and a rating.Store as ratings do.
package storetest

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
)

// The checks use one board, which is a day of the daily board "rally".
const (
	day = sim.Day(20812)
	key = "rally/2026-12-25"
)

// RunKeyed tests the stores that open returns, each of which must be empty.
func RunKeyed(t *testing.T, open func(*testing.T) scoring.KeyedStore) {
	for _, test := range []struct {
		name string
		run  func(suite)
	}{
		{"an empty day", suite.empty}, {"order, ranks and neighbours", suite.order}, {"a player's best is kept once", suite.best},
		{"names", suite.names}, {"days are apart", suite.days}, {"any player id", suite.ids}, {"updates are atomic", suite.atomic},
		{"a board never written", suite.unwritten}, {"pages and friends", suite.pages}, {"extreme values", suite.extremes},
		{"a replay goes with its entry", suite.replays}, {"keys are apart", suite.keys}, {"claims", suite.claims},
		{"claims are atomic", suite.rivalClaims}, {"records are atomic", suite.rivalRecords}, {"dropping", suite.drop},
		{"entries come, move and go", suite.churn}, {"a cancelled write", suite.cancelled},
		{"an estimate is marked", suite.estimates},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(newSuite(t, open(t))) })
	}
}

func newSuite(t *testing.T, store scoring.KeyedStore) suite {
	s := suite{T: t, ctx: t.Context(), store: store}
	var err error
	s.boards, err = scoring.NewBoards(store)
	s.ok(err)
	s.board, err = scoring.NewDailyBoard(store, "rally")
	s.ok(err)
	return s
}

type suite struct {
	*testing.T
	ctx    context.Context
	store  scoring.KeyedStore
	boards *scoring.Boards
	board  *scoring.Board
}

func (s suite) ok(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func equal[T any](s suite, what string, got, want T) {
	s.Helper()
	if !reflect.DeepEqual(got, want) {
		s.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

func entry(player string, points, seconds, at int) scoring.Entry {
	return scoring.Entry{Day: day, Player: player, Points: points, Time: time.Duration(seconds)*time.Second + 1, At: time.UnixMilli(1_798_156_800_000 + int64(at)).UTC()}
}

func (s suite) record(entries ...scoring.Entry) {
	s.Helper()
	for _, e := range entries {
		s.ok(s.board.Record(s.ctx, e))
	}
}

// list returns a page as ranks and players.
func (s suite) list(page []scoring.Placing, err error) (text string) {
	s.Helper()
	s.ok(err)
	for _, p := range page {
		text += fmt.Sprint(p.Rank, p.Player, " ")
	}
	return text
}

func (s suite) rank(player string) scoring.Placing {
	s.Helper()
	placing, err := s.board.Rank(s.ctx, day, player)
	s.ok(err)
	return placing
}

func (s suite) empty() {
	equal(s, "the top", s.list(s.board.Top(s.ctx, day, 10)), "")
	_, err := s.board.Rank(s.ctx, day, "a")
	equal(s, "a rank is ErrNoEntry", errors.Is(err, scoring.ErrNoEntry), true)
	equal(s, "naming is ErrNoEntry", errors.Is(s.board.SetName(s.ctx, day, "a", "Ann"), scoring.ErrNoEntry), true)
	days, err := s.board.Days(s.ctx)
	s.ok(err)
	equal(s, "the number of days", len(days), 0)
}

func (s suite) order() {
	s.record(entry("e", 20, 90, 2), entry("f", -3, 1, 0), entry("b", 20, 89, 9), entry("d", 20, 90, 2), entry("a", 30, 200, 5), entry("c", 20, 90, 1))
	equal(s, "the top", s.list(s.board.Top(s.ctx, day, 100)), "1a 2b 3c 4d 5e 6f ")
	equal(s, "the top two", s.list(s.board.Top(s.ctx, day, 2)), "1a 2b ")
	equal(s, "the top none", s.list(s.board.Top(s.ctx, day, 0)), "")
	equal(s, "around the second", s.list(s.board.Around(s.ctx, day, "b", 2)), "1a 2b 3c 4d ")
	equal(s, "around the last", s.list(s.board.Around(s.ctx, day, "f", 1)), "5e 6f ")
	equal(s, "a placing", s.rank("d"), scoring.Placing{Rank: 4, Entry: entry("d", 20, 90, 2)})
	beyond, err := s.store.Range(s.ctx, key, 7, 5)
	s.ok(err)
	equal(s, "entries beyond the end", len(beyond), 0)
}

func (s suite) best() {
	s.record(entry("a", 20, 90, 0), entry("b", 18, 90, 1), entry("a", 20, 90, 0), entry("a", 10, 80, 2), entry("a", 20, 90, 3))
	equal(s, "after repeats and worse results", s.rank("a"), scoring.Placing{Rank: 1, Entry: entry("a", 20, 90, 0)})
	s.record(entry("b", 20, 85, 4))
	equal(s, "after a better result", s.list(s.board.Top(s.ctx, day, 10)), "1b 2a ")
}

func (s suite) estimates() {
	estimate := entry("a", 20, 90, 0)
	estimate.Estimated = true
	s.record(estimate, entry("a", 10, 80, 1))
	equal(s, "after a worse result", s.rank("a").Entry, estimate)
	s.ok(s.board.SetName(s.ctx, day, "a", "Ann"))
	top, err := s.board.Top(s.ctx, day, 1)
	s.ok(err)
	estimate.Name = "Ann"
	equal(s, "after a name", top, []scoring.Placing{{Rank: 1, Entry: estimate}})
	s.record(entry("a", 20, 89, 2))
	equal(s, "the mark after a better result that was driven", s.rank("a").Estimated, false)
}

func (s suite) names() {
	s.record(entry("a", 20, 90, 0))
	s.ok(s.board.SetName(s.ctx, day, "a", "  Zoë "))
	s.record(entry("a", 20, 90, 0), entry("a", 25, 90, 1))
	equal(s, "the name after a better result", s.rank("a").Name, "Zoë")
	equal(s, "a bad name is ErrInvalid", errors.Is(s.board.SetName(s.ctx, day, "a", "\n"), sim.ErrInvalid), true)
}

func (s suite) days() {
	var want []sim.Day
	for n := range 12 {
		e := entry("a", n, 90, 0)
		e.Day = day - sim.Day(40*n)
		s.record(e)
		want = append(want, e.Day)
	}
	for range 2 {
		for n, past := range want {
			placing, err := s.board.Rank(s.ctx, past, "a")
			s.ok(err)
			equal(s, "a past day's rank and points", [2]int{placing.Rank, placing.Points}, [2]int{1, n})
		}
	}
	days, err := s.board.Days(s.ctx)
	s.ok(err)
	slices.Reverse(want)
	equal(s, "the days", days, want)
}

func (s suite) ids() {
	for n, player := range []string{"a", "A", "a.b", "a.*", "> ../x", "\x00\xff", "é", string(make([]byte, scoring.MaxPlayerBytes))} {
		s.record(entry(player, -n, 90, 0))
		equal(s, "a placing", s.rank(player), scoring.Placing{Rank: n + 1, Entry: entry(player, -n, 90, 0)})
	}
}

func (s suite) atomic() {
	const writers, each = 8, 10
	var group sync.WaitGroup
	for range writers {
		group.Go(func() {
			for range each {
				if err := s.store.Update(s.ctx, key, "a", func(old scoring.Entry, _ bool) scoring.Change {
					return scoring.Change{Write: true, Entry: entry("a", old.Points+1, 90, 0)}
				}); err != nil {
					s.Error(err)
				}
			}
		})
	}
	group.Wait()
	equal(s, "the count of updates", s.rank("a").Points, writers*each)
}
