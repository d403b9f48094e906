package storetest

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/scoring/rating"
	"github.com/racekit-go/racekit/sim"
)

// RunRatings tests what a [rating.Store] adds to the stores of [RunKeyed]. Each that open returns must be empty.
func RunRatings(t *testing.T, open func(*testing.T) rating.Store) {
	for _, test := range []struct {
		name string
		run  func(ratingSuite)
	}{
		{"entries change together", ratingSuite.several}, {"a refused edit changes nothing", ratingSuite.refused},
		{"no update is lost beside single ones", ratingSuite.rivalUpdates}, {"a match counts once", ratingSuite.once},
		{"rival deliveries count once and lose nothing", ratingSuite.rivalDeliveries}, {"the largest field", ratingSuite.largest},
	} {
		t.Run(test.name, func(t *testing.T) {
			store := open(t)
			ladder := rating.Ladder{Store: store, Key: key, Season: func(time.Time) string { return "1" }}
			test.run(ratingSuite{newSuite(t, store), ladder})
		})
	}
}

type ratingSuite struct {
	suite
	ladder rating.Ladder
}

var matchTime = time.UnixMilli(1_798_156_800_000).UTC()

// match returns one of a single race, with the players in their order.
func match(id string, players ...string) rating.Match {
	var race []scoring.Result
	for i, player := range players {
		race = append(race, scoring.Result{Name: player, Place: i + 1, Finished: true})
	}
	return rating.Match{ID: id, At: matchTime, Races: [][]scoring.Result{race}}
}

func (s ratingSuite) rate(m rating.Match) []rating.Change {
	s.Helper()
	changes, err := s.ladder.Record(s.ctx, m)
	s.ok(err)
	return changes
}

// stands checks a player's rating, and the entries that show it.
func (s ratingSuite) stands(player string, want rating.Rating) {
	s.Helper()
	got, err := s.ladder.Rating(s.ctx, player, matchTime)
	s.ok(err)
	equal(s.suite, "a rating", got, want)
	for _, key := range []string{key, key + "/season/1"} {
		placing, err := s.boards.Rank(s.ctx, key, player)
		s.ok(err)
		equal(s.suite, "the points on "+key, placing.Points, want.Points())
	}
}

func (s ratingSuite) several() {
	s.put(key, entry("a", 1, 90, 0), "a's")
	s.put(key, entry("b", 2, 90, 0), "b's")
	s.put("other", entry("a", 3, 90, 0), "other")
	keys, players := []string{key, "new", key, "other", "unwritten"}, []string{"b", "\x00\xff", "a", "a", "a"}
	var given string
	s.ok(s.ladder.Store.UpdateAll(s.ctx, keys, players, func(rows []scoring.Change) error {
		given = ""
		for _, row := range rows {
			given += fmt.Sprintf("%v %s %d %s, ", row.Write, row.Entry.Player, row.Entry.Points, row.Replay)
			clear(row.Replay)
		}
		rows[0] = scoring.Change{Write: true, Entry: entry("b", 0, 90, 0), KeepReplay: true}
		rows[1] = scoring.Change{Write: true, Entry: entry("\x00\xff", 5, 90, 0), Replay: []byte("new")}
		rows[2] = scoring.Change{Write: true, Entry: entry("a", 6, 90, 0)}
		rows[3].Entry.Points = 7
		return nil
	}))
	equal(s.suite, "what was given", given, "false b 2 b's, false  0 , false a 1 a's, false a 3 other, false  0 , ")
	equal(s.suite, "the board", s.list(s.boards.Page(s.ctx, key, 0, 10)), "1a 2b ")
	equal(s.suite, "the keys", s.joined(s.boards.Keys(s.ctx, "")), "new other "+key)
	replays := []string{s.replay(key, "b"), s.replay("new", "\x00\xff"), s.replay(key, "a"), s.replay("other", "a")}
	equal(s.suite, "the replays", replays, []string{"b's", "new", "", "other"})
	untouched, err := s.boards.Rank(s.ctx, "other", "a")
	s.ok(err)
	equal(s.suite, "an entry whose Write was not set", untouched.Entry, entry("a", 3, 90, 0))
}

func (s ratingSuite) refused() {
	refusal := errors.New("refused")
	err := s.ladder.Store.UpdateAll(s.ctx, []string{key}, []string{"a"}, func(rows []scoring.Change) error {
		rows[0] = scoring.Change{Write: true, Entry: entry("a", 1, 90, 0)}
		return refusal
	})
	equal(s.suite, "the error is edit's", errors.Is(err, refusal), true)
	ctx, cancel := context.WithCancel(s.ctx)
	cancel()
	_, err = s.ladder.Record(ctx, match("m", "a", "b"))
	equal(s.suite, "the error is the context's", errors.Is(err, context.Canceled), true)
	equal(s.suite, "the keys", s.joined(s.boards.Keys(s.ctx, "")), "")
}

func (s ratingSuite) rivalUpdates() {
	const each = 5
	s.together(func(n int) (err error) {
		keys := []string{key, "other"}
		if n%2 == 0 {
			slices.Reverse(keys)
		}
		for range each {
			err = errors.Join(err, s.ladder.Store.UpdateAll(s.ctx, keys, []string{"a", "a"}, func(rows []scoring.Change) error {
				for i, row := range rows {
					rows[i] = scoring.Change{Write: true, Entry: entry("a", row.Entry.Points+1, 90, 0)}
				}
				return nil
			}), s.store.Update(s.ctx, key, "a", func(old scoring.Entry, _ bool) scoring.Change {
				return scoring.Change{Write: true, Entry: entry("a", old.Points+1, 90, 0)}
			}))
		}
		return err
	})
	equal(s.suite, "the count of updates", s.rank("a").Points, 8*each*2)
}

func (s ratingSuite) once() {
	want, err := rating.Rate(rating.Default(), nil, match("", "a", "\x00\xff"))
	s.ok(err)
	equal(s.suite, "the changes", s.rate(match("\xffm", "a", "\x00\xff")), want)
	later := s.rate(match("later", "a", "c"))
	equal(s.suite, "where the next match starts", later[0].Before, want[1].After)
	equal(s.suite, "the changes of a repeat", s.rate(match("\xffm", "a", "\x00\xff")), want)
	equal(s.suite, "those of other results under that id", s.rate(match("\xffm", "d", "a")), want)
	s.stands("a", later[0].After)
	s.stands("\x00\xff", want[0].After)
	equal(s.suite, "the number of players", s.count(), 3)
}

// rivalDeliveries has eight hosts deliver the same matches, each in its own order.
func (s ratingSuite) rivalDeliveries() {
	const matches, players = 16, 6
	all, random := make([]rating.Match, matches), sim.NewRand(1, "matches", 0)
	for m := range all {
		first := random.IntN(players)
		all[m] = match(fmt.Sprint(m), fmt.Sprint(first), fmt.Sprint((first+1+random.IntN(2))%players), fmt.Sprint((first+3)%players))
	}
	var told [8][matches][]rating.Change
	s.together(func(host int) (err error) {
		for turn := 0; turn < matches && err == nil; turn++ {
			m := (turn + host/2*4) % matches
			told[host][m], err = s.ladder.Record(s.ctx, all[m])
		}
		return err
	})
	for _, changes := range told {
		equal(s.suite, "what a host was told", changes, told[0])
	}

	history := map[string][]rating.Change{}
	for _, c := range slices.Concat(told[0][:]...) {
		history[c.Player] = append(history[c.Player], c)
	}
	for _, player := range slices.Sorted(maps.Keys(history)) {
		changes := history[player]
		slices.SortFunc(changes, func(a, b rating.Change) int { return a.Before.Races - b.Before.Races })
		for i := 1; i < len(changes); i++ {
			equal(s.suite, "where a match starts", changes[i].Before, changes[i-1].After)
		}
		last := changes[len(changes)-1].After
		equal(s.suite, "the number of races", last.Races, len(changes))
		s.stands(player, last)
	}
}

func (s ratingSuite) largest() {
	players := make([]string, 128)
	for i := range players {
		players[i] = fmt.Sprintf("%0*d", scoring.MaxPlayerBytes, i)
	}
	changes := s.rate(match(players[0], players...))
	equal(s.suite, "the changes of a repeat", s.rate(match(players[0], players...)), changes)
	equal(s.suite, "the number of players", s.count(), len(players))
	equal(s.suite, "the winner's rank", s.rank(players[0]).Rank, 1)
}
