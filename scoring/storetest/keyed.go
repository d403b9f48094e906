package storetest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
)

func (s suite) put(key string, e scoring.Entry, replay string) (best bool) {
	s.Helper()
	best, err := s.boards.Record(s.ctx, key, e, []byte(replay))
	s.ok(err)
	return best
}

func (s suite) replay(key, player string) string {
	s.Helper()
	replay, err := s.store.Replay(s.ctx, key, player)
	s.ok(err)
	return string(replay)
}

func (s suite) count() int {
	s.Helper()
	count, err := s.boards.Count(s.ctx, key)
	s.ok(err)
	return count
}

func (s suite) joined(texts []string, err error) string {
	s.Helper()
	s.ok(err)
	return strings.Join(texts, " ")
}

func (s suite) claim(key, player string, prints ...uint64) string {
	s.Helper()
	return s.joined(s.boards.Claim(s.ctx, key, player, prints))
}

func (s suite) unwritten() {
	s.ok(s.boards.Remove(s.ctx, key, "a"))
	s.ok(s.boards.Drop(s.ctx, key))
	s.ok(s.store.Update(s.ctx, key, "a", func(scoring.Entry, bool) scoring.Change {
		return scoring.Change{Entry: entry("a", 0, 1, 0), Replay: []byte("unwanted")}
	}))
	equal(s, "a page", s.list(s.boards.Page(s.ctx, key, 0, 10)), "")
	equal(s, "friends", s.list(s.boards.Among(s.ctx, key, []string{"a"})), "")
	equal(s, "the count", s.count(), 0)
	equal(s, "the keys", s.joined(s.boards.Keys(s.ctx, "")), "")
	_, err := s.boards.Replay(s.ctx, key, "a")
	equal(s, "a replay is ErrNoReplay", errors.Is(err, scoring.ErrNoReplay), true)
}

func (s suite) pages() {
	for _, n := range []int{3, 0, 5, 1, 4, 2} {
		s.put(key, entry(string(rune('a'+n)), 0, 90+n, 0), "")
	}
	equal(s, "a page", s.list(s.boards.Page(s.ctx, key, 2, 3)), "3c 4d 5e ")
	equal(s, "the last page", s.list(s.boards.Page(s.ctx, key, 5, 3)), "6f ")
	equal(s, "a page past the end", s.list(s.boards.Page(s.ctx, key, 6, 3)), "")
	equal(s, "around", s.list(s.boards.Around(s.ctx, key, "e", 2)), "3c 4d 5e 6f ")
	equal(s, "friends", s.list(s.boards.Among(s.ctx, key, []string{"f", "stranger", "b", "d", "b"})), "2b 4d 6f ")
	equal(s, "no friends", s.list(s.boards.Among(s.ctx, key, nil)), "")
	equal(s, "the count", s.count(), 6)
}

func (s suite) extremes() {
	first, last := time.Date(0, 1, 1, 0, 0, 0, 0, time.UTC), time.Date(9999, 12, 31, 23, 59, 59, 999e6, time.UTC)
	want := []scoring.Entry{
		{Player: "most", Points: 1e9, Time: math.MaxInt64, At: last, Day: 2_932_896, Name: "Zoë"},
		{Player: "early", At: first}, {Player: "unset"},
		{Player: "B", At: last}, {Player: "a", At: last}, {Player: "a\x00", At: last}, {Player: "\xff", At: last}, // by their bytes
		{Player: "slower", Time: 1}, {Player: "least", Points: -1e9},
	}
	for _, e := range slices.Backward(want) {
		s.put(key, e, "")
	}
	got, err := s.store.Range(s.ctx, key, 0, 100)
	s.ok(err)
	equal(s, "the entries", got, want)
}

func (s suite) replays() {
	equal(s, "the first is best", s.put(key, entry("a", 0, 90, 0), "\x00first"), true)
	equal(s, "a worse one is best", s.put(key, entry("a", 0, 91, 1), "worse"), false)
	s.ok(s.boards.SetName(s.ctx, key, "a", "Ann"))
	equal(s, "after a worse result and a name", s.replay(key, "a"), "\x00first")
	s.put(key, entry("a", 0, 89, 2), "")
	equal(s, "after a better result without one", s.replay(key, "a"), "")

	given := bytes.Repeat([]byte("large"), 1<<18)
	want := string(given)
	s.ok(s.boards.Set(s.ctx, key, entry("a", 0, 95, 3), given))
	clear(given)
	returned, err := s.boards.Replay(s.ctx, key, "a")
	s.ok(err)
	clear(returned)
	equal(s, "it is whole after its slices were changed", s.replay(key, "a") == want, true)
	s.ok(s.boards.Remove(s.ctx, key, "a"))
	equal(s, "its length after removal", len(s.replay(key, "a")), 0)
	equal(s, "the keys after removal", s.joined(s.boards.Keys(s.ctx, "")), "")
}

func (s suite) keys() {
	keys := []string{"%", "'; --", "../x", "A", "_", "a", "a%", "a.*", "a/b", "a\\", "ab", "b", strings.Repeat("z", scoring.MaxKeyBytes), "é"}
	for n, key := range slices.Backward(keys) {
		s.put(key, entry("p", n, 90, 0), key)
	}
	for n, key := range keys {
		placing, err := s.boards.Rank(s.ctx, key, "p")
		s.ok(err)
		equal(s, "a placing", placing, scoring.Placing{Rank: 1, Entry: entry("p", n, 90, 0)})
		equal(s, "a replay", s.replay(key, "p"), key)
	}
	for prefix, want := range map[string]string{"": strings.Join(keys, " "), "a": `a a% a.* a/b a\ ab`, "a%": "a%", "_": "_", `a\`: `a\`, "c": ""} {
		equal(s, "the keys from "+prefix, s.joined(s.boards.Keys(s.ctx, prefix)), want)
	}
}

func (s suite) claims() {
	equal(s, "new prints", s.claim(key, "a", 0, math.MaxUint64, 7, 7), "a a a a")
	equal(s, "some that are held", s.claim(key, "\x00b", 8, math.MaxUint64, 0), "\x00b a a")
	equal(s, "one's own again", s.claim(key, "a", 7, 8), "a \x00b")
	equal(s, "none", s.claim(key, "a"), "")
	equal(s, "on another board", s.claim("other", "c", 7), "c")
	equal(s, "the keys of boards with claims alone", s.joined(s.boards.Keys(s.ctx, "")), "")
	s.put(key, entry("a", 0, 90, 0), "")
	s.ok(s.boards.Remove(s.ctx, key, "a"))
	equal(s, "after its holder's removal", s.claim(key, "c", 7), "a")
}

// together runs eight goroutines.
func (s suite) together(do func(n int) error) {
	var group sync.WaitGroup
	for n := range 8 {
		group.Go(func() {
			if err := do(n); err != nil {
				s.Error(err)
			}
		})
	}
	group.Wait()
}

func (s suite) rivalClaims() {
	var seen [8][]string
	s.together(func(n int) (err error) {
		prints := []uint64{1, 2, 3, 4, 5, 6, 7, 8}
		seen[n], err = s.boards.Claim(s.ctx, key, fmt.Sprint(n), append(prints[n:], prints[:n]...))
		return err
	})
	winner := s.claim(key, "late", 1)
	for _, holders := range seen {
		equal(s, "the holders", holders, slices.Repeat([]string{winner}, 8))
	}
}

func (s suite) rivalRecords() {
	s.together(func(n int) error {
		_, err := s.boards.Record(s.ctx, key, entry("a", 0, 99-n, 0), fmt.Append(nil, 99-n))
		return errors.Join(err, s.boards.Set(s.ctx, key, entry(fmt.Sprint(n), 0, 100+n, 0), nil))
	})
	equal(s, "the board", s.list(s.boards.Page(s.ctx, key, 0, 100)), "1a 20 31 42 53 64 75 86 97 ")
	equal(s, "the best replay", s.replay(key, "a"), "92")
}

func (s suite) drop() {
	for _, key := range []string{key, key + "/wet"} {
		s.put(key, entry("a", 0, 90, 0), "run")
		s.claim(key, "a", 1)
	}
	s.ok(s.boards.Drop(s.ctx, key))
	equal(s, "the keys", s.joined(s.boards.Keys(s.ctx, "")), key+"/wet")
	equal(s, "the replays", s.replay(key, "a")+","+s.replay(key+"/wet", "a"), ",run")
	equal(s, "the holders", s.claim(key, "b", 1)+s.claim(key+"/wet", "b", 1), "ba")
	s.put(key, entry("b", 0, 95, 0), "")
	equal(s, "the board anew", s.list(s.boards.Page(s.ctx, key, 0, 10)), "1b ")
}

func (s suite) churn() {
	const players = 150
	random, latest := sim.NewRand(1, "churn", 0), map[string]scoring.Entry{}
	for range 3 * players {
		e := entry(fmt.Sprint(random.IntN(players)), random.IntN(3)-1, random.IntN(20), random.IntN(3))
		if random.IntN(4) == 0 {
			delete(latest, e.Player)
			s.ok(s.boards.Remove(s.ctx, key, e.Player))
		} else {
			latest[e.Player] = e
			s.ok(s.boards.Set(s.ctx, key, e, nil))
		}
	}
	want := slices.SortedFunc(maps.Values(latest), scoring.CompareEntries)
	equal(s, "the count", s.count(), len(want))
	all, err := s.boards.Among(s.ctx, key, slices.Collect(maps.Keys(latest)))
	s.ok(err)
	equal(s, "the number found", len(all), len(want))
	for i, e := range want {
		equal(s, "a placing", all[i], scoring.Placing{Rank: i + 1, Entry: e})
		page, err := s.store.Range(s.ctx, key, i, 3)
		s.ok(err)
		equal(s, "a page", page, want[i:min(i+3, len(want))])
	}
}

func (s suite) cancelled() {
	ctx, cancel := context.WithCancel(s.ctx)
	cancel()
	best, err := s.boards.Record(ctx, key, entry("a", 0, 90, 0), nil)
	equal(s, "the error is the context's", errors.Is(err, context.Canceled), true)
	equal(s, "it was kept", best || s.count() > 0, false)
}
