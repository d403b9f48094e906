package boltstore

import (
	"context"
	"fmt"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/sim"
)

// BenchmarkNineDays times a daily board of nine days, each with 100,000 entries. Each recording waits for the disk.
func BenchmarkNineDays(b *testing.B) {
	const days, each = 9, 100_000
	path := filepath.Join(b.TempDir(), "board.db")
	writeDayBuckets(b, path, field(days, each))
	start := time.Now()
	require.NoError(b, must(Open(path)).Close())
	converting := time.Since(start)
	b.Run("open", func(b *testing.B) {
		for b.Loop() {
			require.NoError(b, must(Open(path)).Close())
		}
		b.ReportMetric(converting.Seconds(), "s-to-convert")
	})

	store, board := open(b, path)
	newcomers := 0
	record := func(b *testing.B) {
		for b.Loop() {
			newcomers++
			require.NoError(b, board.Record(b.Context(), entry(fmt.Sprint("new ", newcomers), 0)))
		}
		b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "records/s")
	}
	b.Run("record", record)
	b.Run("record beside a reader", func(b *testing.B) {
		reading, stop := context.WithCancel(b.Context())
		var reader sync.WaitGroup
		defer reader.Wait()
		defer stop()
		reader.Go(func() {
			for n := 0; reading.Err() == nil; n++ {
				day := today - sim.Day(n%days)
				if _, err := store.Range(reading, "/"+day.String(), n/days*100%each, 100); err != nil {
					b.Error(err)
					return
				}
			}
		})
		record(b)
	})
}
