package boltstore

import (
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/scoring/memstore"
	"github.com/racekit-go/racekit/scoring/rating"
	"github.com/racekit-go/racekit/scoring/storetest"
	"github.com/racekit-go/racekit/sim"
)

func openKeyed(t testing.TB, path string) (*Store, *scoring.Boards) {
	store, _ := open(t, path)
	store.file.db.NoSync = true
	boards, err := scoring.NewBoards(store.Keyed())
	require.NoError(t, err)
	return store, boards
}

func TestConformance(t *testing.T) {
	storetest.RunKeyed(t, func(t *testing.T) scoring.KeyedStore {
		store, _ := openKeyed(t, filepath.Join(t.TempDir(), "board.db"))
		return store.Keyed()
	})
}

func TestRatingsConform(t *testing.T) {
	storetest.RunRatings(t, func(t *testing.T) rating.Store {
		store, _ := openKeyed(t, filepath.Join(t.TempDir(), "board.db"))
		return store
	})
}

func TestAMatchCountsOnceAcrossARestart(t *testing.T) {
	path := filepath.Join(t.TempDir(), "board.db")
	match := rating.Match{ID: "m", Races: [][]scoring.Result{{{Name: "a", Place: 1}, {Name: "b", Place: 2}}}}
	store, _ := openKeyed(t, path)
	first := must(rating.Ladder{Store: store, Key: "rating"}.Record(t.Context(), match))
	require.NoError(t, store.Close())

	store, _ = openKeyed(t, path)
	ladder := rating.Ladder{Store: store, Key: "rating"}
	assert.Equal(t, first, must(ladder.Record(t.Context(), match)))
	assert.Equal(t, first[0].After, must(ladder.Rating(t.Context(), "a", match.At)))
	assert.NoError(t, store.Damage())
}

func TestKeyedBoardsAndTheDailyBoardShareAFileAndOpenAgain(t *testing.T) {
	path := filepath.Join(t.TempDir(), "board.db")
	store, boards := openKeyed(t, path)
	require.NoError(t, must(scoring.NewBoard(store)).Record(t.Context(), entry("a", 1)))
	require.NoError(t, boards.Set(t.Context(), "four", entry("a", 2), []byte("run")))
	require.NoError(t, store.Close())

	store, boards = openKeyed(t, path)
	days, err := must(scoring.NewBoard(store)).Days(t.Context())
	require.NoError(t, err)
	assert.Equal(t, []sim.Day{20812}, days)
	placing, err := boards.Rank(t.Context(), "four", "a")
	require.NoError(t, err)
	assert.Equal(t, entry("a", 2), placing.Entry)
	replay, err := boards.Replay(t.Context(), "four", "a")
	require.NoError(t, err)
	assert.Equal(t, "run", string(replay))
}

// The conformance suite's boards are too small to reach the ladder's upper levels. This one starts with
// the even rungs of a converted file.
func TestALargeBoardAgreesWithOneInMemory(t *testing.T) {
	const players = 12_000
	const key = "/2026-12-25"
	path, first := filepath.Join(t.TempDir(), "board.db"), field(1, players/4)
	writeDayBuckets(t, path, first)
	store, _ := openKeyed(t, path)
	model, random := new(memstore.Keyed), sim.NewRand(1, "large", 0)
	set(t, model, first...)
	for round := range 30 {
		require.NoError(t, store.write(key, func(b board) {
			for range players / 10 {
				player := fmt.Sprint(random.IntN(players))
				if random.IntN(30) < round {
					require.NoError(t, model.Remove(t.Context(), key, player))
					b.remove(player)
					continue
				}
				set(t, model, entry(player, round))
				b.put(entry(player, round))
			}
		}))
	}
	require.NoError(t, store.Close())
	store, boards := openKeyed(t, path)
	require.NoError(t, store.Damage())
	want, err := model.Range(t.Context(), key, 0, players)
	require.NoError(t, err)
	count, err := boards.Count(t.Context(), key)
	require.NoError(t, err)
	require.Equal(t, len(want), count)
	for i, e := range want {
		page, err := boards.Around(t.Context(), key, e.Player, 0)
		require.NoError(t, err)
		require.Equal(t, []scoring.Placing{{Rank: i + 1, Entry: e}}, page)
	}
}

// BenchmarkMillion asks about boards and players at random, so that no cache could help.
func BenchmarkMillion(b *testing.B) {
	const total, batch = 1_000_000, 1000
	for _, keys := range []int{1000, 1} {
		b.Run(fmt.Sprint(keys, " boards"), func(b *testing.B) {
			store, boards := openKeyed(b, filepath.Join(b.TempDir(), "board.db"))
			players := total / keys
			for first := 0; first < total; first += batch {
				require.NoError(b, store.write(fmt.Sprint(first/players), func(rows board) {
					for n := first; n < first+batch; n++ {
						rows.put(entry(fmt.Sprint(n%players), n))
					}
				}))
			}
			random := sim.NewRand(0, "questions", 0)
			anyone := func() string { return fmt.Sprint(random.IntN(players)) }
			measure := func(name string, ask func(key string) error) {
				b.Run(name, func(b *testing.B) { timeEach(b, func() error { return ask(fmt.Sprint(random.IntN(keys))) }) })
			}
			measure("record", func(key string) error {
				return boards.Set(b.Context(), key, entry(anyone(), random.IntN(1e9)), nil)
			})
			measure("around", func(key string) error {
				_, err := boards.Around(b.Context(), key, anyone(), 5)
				return err
			})
			measure("page of 100", func(key string) error {
				_, err := boards.Page(b.Context(), key, random.IntN(players-100), 100)
				return err
			})
			measure("20 friends", func(key string) error {
				friends := make([]string, 20)
				for i := range friends {
					friends[i] = anyone()
				}
				_, err := boards.Among(b.Context(), key, friends)
				return err
			})
		})
	}
}

// timeEach adds the median, the 99th percentile and the live heap to a benchmark.
func timeEach(b *testing.B, do func() error) {
	var times []time.Duration
	for b.Loop() {
		start := time.Now()
		if err := do(); err != nil {
			b.Fatal(err)
		}
		times = append(times, time.Since(start))
	}
	slices.Sort(times)
	b.ReportMetric(float64(times[len(times)/2]), "median-ns")
	b.ReportMetric(float64(times[len(times)*99/100]), "p99-ns")
	runtime.GC()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(memory.HeapAlloc)/1e6, "heap-MB")
}
