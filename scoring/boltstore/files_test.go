package boltstore

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"log/slog"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
	bolt "go.etcd.io/bbolt"

	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
)

const today = sim.Day(20812)

var pageSize = os.Getpagesize()

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// logs collects what is logged until the test ends.
func logs(t testing.TB) *bytes.Buffer {
	old, text := slog.Default(), new(bytes.Buffer)
	slog.SetDefault(slog.New(slog.NewTextHandler(text, nil)))
	t.Cleanup(func() { slog.SetDefault(old) })
	return text
}

// field returns entries for the days up to today, by day and then by rank. The players are "p0", "p1" and so on.
func field(days, each int) (entries []scoring.Entry) {
	for past := range days {
		for n := range each {
			e := entry("p"+strconv.Itoa(n), past)
			e.Day -= sim.Day(past)
			entries = append(entries, e)
		}
	}
	slices.SortFunc(entries, func(a, b scoring.Entry) int { return cmp.Or(cmp.Compare(a.Day, b.Day), scoring.CompareEntries(a, b)) })
	return entries
}

func keyOf(e scoring.Entry) string { return "/" + e.Day.String() }

func set(t testing.TB, store scoring.KeyedStore, entries ...scoring.Entry) {
	for _, e := range entries {
		require.NoError(t, must(scoring.NewBoards(store)).Set(t.Context(), keyOf(e), e, nil))
	}
}

// edit changes a file as another program would.
func edit(t testing.TB, path string, change func(*bolt.Tx) error) {
	db := must(bolt.Open(path, 0o600, &bolt.Options{NoSync: true}))
	require.NoError(t, db.Update(change))
	require.NoError(t, db.Close())
}

func dayRecord(e scoring.Entry, version int) []byte {
	format := codec.Format{Name: "board entry", Version: version, MaxSize: 4096}
	return must(codec.Seal(nil, format, &record{e.Name, e.Points, e.Time, e.At.UnixMilli()}))
}

func dayBucket(tx *bolt.Tx, day sim.Day) *bolt.Bucket {
	return must(tx.CreateBucketIfNotExists(binary.BigEndian.AppendUint32(nil, uint32(day))))
}

// writeDayBuckets adds entries to a file as the first two releases did.
func writeDayBuckets(t testing.TB, path string, entries []scoring.Entry) {
	byPlayer := slices.Clone(entries) // in any other order, one transaction takes quadratic time
	slices.SortFunc(byPlayer, func(a, b scoring.Entry) int { return cmp.Compare(a.Player, b.Player) })
	edit(t, path, func(tx *bolt.Tx) error {
		for _, e := range byPlayer {
			if err := dayBucket(tx, e.Day).Put([]byte(e.Player), dayRecord(e, 1)); err != nil {
				return err
			}
		}
		return nil
	})
}

// writeCurrent makes a file as the store does, with the free pages that some use leaves.
func writeCurrent(t testing.TB, path string, entries []scoring.Entry) {
	const recorded = 5
	writeDayBuckets(t, path, entries[recorded:])
	store, _ := openKeyed(t, path)
	set(t, store, entries[:recorded]...)
	require.NoError(t, store.Close())
}

// fileOf returns the bytes that write gives a file, without the unused space at its end.
func fileOf(t testing.TB, write func(testing.TB, string, []scoring.Entry), entries []scoring.Entry) []byte {
	path := filepath.Join(t.TempDir(), "board.db")
	write(t, path, entries)
	db := must(bolt.Open(path, 0o600, &bolt.Options{ReadOnly: true}))
	defer db.Close()
	tx := must(db.Begin(false))
	defer tx.Rollback() //nolint:errcheck // it only read
	return must(os.ReadFile(path))[:tx.Size()]
}

func save(t testing.TB, data []byte) string {
	path := filepath.Join(t.TempDir(), "board.db")
	require.NoError(t, os.WriteFile(path, data, 0o600))
	return path
}

// contents returns a store's entries, by key and then by rank. It checks that each is also found by its player.
func contents(t testing.TB, store scoring.KeyedStore) (entries []scoring.Entry) {
	for _, key := range must(store.Keys(t.Context(), "")) {
		page := must(store.Range(t.Context(), key, 0, math.MaxInt))
		var players []string
		var want []scoring.Placing
		for i, e := range page {
			players = append(players, e.Player)
			want = append(want, scoring.Placing{Rank: i + 1, Entry: e})
		}
		require.True(t, slices.Equal(want, must(store.Find(t.Context(), key, players))), "the ranks on %s", key)
		entries = append(entries, page...)
	}
	return entries
}

// flipped returns a file with one bit changed in every copy of some bytes, at an offset from their start.
func flipped(t testing.TB, file, part []byte, offset int) []byte {
	require.True(t, bytes.Contains(file, part))
	changed := bytes.Clone(part)
	changed[offset] ^= 1
	return bytes.ReplaceAll(file, part, changed)
}
