//go:build unix

package postgres_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/scoring"
)

// serverTime returns the CPU time of the process that serves the site's one connection, or zero if the system does not say.
func (s site) serverTime(b *testing.B) (spent time.Duration) {
	stats, _ := os.ReadFile(fmt.Sprintf("/proc/%d/schedstat", s.number(b, `SELECT pg_backend_pid()`)))
	_, _ = fmt.Sscan(string(stats), &spent)
	return spent
}

// measure reports the median and the 99th percentile of a call, and its mean cost to the server, which a busy machine changes less.
func (s site) measure(b *testing.B, name string, call func() error) {
	b.Run(name, func(b *testing.B) {
		before := s.serverTime(b)
		var times []time.Duration
		for b.Loop() {
			start := time.Now()
			require.NoError(b, call())
			times = append(times, time.Since(start))
		}
		if spent := s.serverTime(b) - before; spent > 0 {
			b.ReportMetric(spent.Seconds()*1000/float64(len(times)), "server-cpu-ms")
		}
		slices.Sort(times)
		b.ReportMetric(times[len(times)/2].Seconds()*1000, "p50-ms")
		b.ReportMetric(times[len(times)*99/100].Seconds()*1000, "p99-ms")
	})
}

func only[T any](_ T, err error) error { return err }

// BenchmarkMillion has all its entries on one board. The writes come first, so that the reads do not find a freshly vacuumed table.
func BenchmarkMillion(b *testing.B) {
	const entries = 1_000_000
	s, ctx := openWith(b, "pool_max_conns=1"), b.Context()
	s.fill(b, entries)
	s.exec(b, `VACUUM ANALYZE racekit.entries, racekit.spans`)
	boards, random := s.boards(), rand.New(rand.NewPCG(1, 2))
	anyone := func() string { return strconv.Itoa(1 + random.IntN(entries)) }

	s.measure(b, "Write", func() error {
		return boards.Set(ctx, board, scoring.Entry{Player: anyone(), Time: time.Duration(random.Int32())}, nil)
	})
	s.measure(b, "Rank", func() error { return only(boards.Rank(ctx, board, anyone())) })
	s.measure(b, "Around", func() error { return only(boards.Around(ctx, board, anyone(), 5)) })
	s.measure(b, "Page", func() error { return only(boards.Page(ctx, board, random.IntN(entries), 100)) })
	s.measure(b, "Friends", func() error {
		friends := make([]string, 20)
		for i := range friends {
			friends[i] = anyone()
		}
		return only(boards.Among(ctx, board, friends))
	})
	s.measure(b, "Match", func() error {
		players, first := make([]string, 8), random.IntN(entries-8)
		for i := range players {
			players[i] = strconv.Itoa(first + i + 1)
		}
		return only(s.ladder().Record(ctx, matchOf(fmt.Sprint(random.Uint64()), players...)))
	})
}

func BenchmarkCheckpoint(b *testing.B) {
	s := openWith(b, "pool_max_conns=1")
	store, random := s.Checkpoints("host"), rand.NewChaCha8([32]byte{})
	data := make([]byte, 5000)
	s.measure(b, "Save", func() error {
		_, _ = random.Read(data)
		return store.Save(b.Context(), fmt.Sprint("room", data[0]), data)
	})
}
