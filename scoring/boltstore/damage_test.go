package boltstore

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	bolt "go.etcd.io/bbolt"
	"pgregory.net/rapid"

	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
)

// An outcome is what came of opening a file.
type outcome struct {
	refusal, report error
	entries         []scoring.Entry
}

// try opens a file that may be damaged. It checks that a refusal names the file and leaves it alone,
// and otherwise that a damaged file is kept, and that the store works and is sound from then on.
func try(t testing.TB, data []byte) outcome {
	path := save(t, data)
	defer os.RemoveAll(filepath.Dir(path))
	store, err := Open(path)
	if err != nil {
		require.ErrorContains(t, err, path)
		require.True(t, bytes.Equal(data, must(os.ReadFile(path))), "a refused file is as it was")
		require.Len(t, must(os.ReadDir(filepath.Dir(path))), 1)
		return outcome{refusal: err}
	}
	o := outcome{report: store.Damage(), entries: contents(t, store)}
	if o.report != nil {
		require.ErrorIs(t, o.report, sim.ErrCorrupt)
		require.ErrorContains(t, o.report, "board.db.damaged-1")
		require.True(t, bytes.Equal(data, must(os.ReadFile(path+".damaged-1"))), "the damaged file is as it was")
	}
	store.file.db.NoSync = true
	set(t, store, entry("newcomer", 0))
	require.NoError(t, store.Close())
	store = must(Open(path))
	require.NoError(t, store.Damage())
	require.Len(t, contents(t, store), len(o.entries)+1)
	require.NoError(t, store.Close())
	return o
}

func (o outcome) requireWholeOrRefused(t require.TestingT, want []scoring.Entry) {
	if o.refusal != nil {
		require.ErrorIs(t, o.refusal, sim.ErrCorrupt)
	} else {
		require.Equal(t, want, o.entries)
	}
}

func bothLayouts(t testing.TB, entries []scoring.Entry) [][]byte {
	return [][]byte{fileOf(t, writeCurrent, entries), fileOf(t, writeDayBuckets, entries)}
}

// rowOf returns how an entry's row starts in the bucket "entries".
func rowOf(e scoring.Entry) []byte {
	return append([]byte(keyOf(e)+endOfKey+e.Player), new(transaction).encode(e)...)
}

func TestABadRecordIsReportedAndMadeAgainFromTheLadder(t *testing.T) {
	log, entries := logs(t), field(2, 100)
	file, row := fileOf(t, writeCurrent, entries), rowOf(entries[150])
	for name, offset := range map[string]int{"in its board's key": 1, "in its id": len("/2026-12-25") + 1, "in its result": len(row) - 8} {
		o := try(t, flipped(t, file, row, offset))
		assert.Equal(t, entries, o.entries, name)
		assert.ErrorContains(t, o.report, "nothing was lost", name)
	}
	assert.Contains(t, log.String(), "board.db.damaged-1")
}

func TestARecordThatIsBadInEveryCopyCostsOnlyItself(t *testing.T) {
	logs(t)
	entries := field(2, 100)
	victim, files := entries[150], bothLayouts(t, entries)
	for i, data := range [][]byte{new(transaction).encode(victim), dayRecord(victim, 1)} {
		o := try(t, flipped(t, files[i], data, len(data)-8))
		assert.ErrorContains(t, o.report, fmt.Sprintf(`board "/2026-12-25", player %q`, victim.Player))
		assert.ErrorContains(t, o.report, "may be lost")
		assert.Equal(t, slices.Concat(entries[:150], entries[151:]), o.entries)
	}
}

func TestABadReplayOrClaimCostsOnlyItself(t *testing.T) {
	logs(t)
	path := filepath.Join(t.TempDir(), "board.db")
	store, boards := openKeyed(t, path)
	for i, player := range []string{"ann", "bo"} {
		require.NoError(t, boards.Set(t.Context(), "k", entry(player, 0), []byte("the run of "+player)))
		must(boards.Claim(t.Context(), "k", "claimant "+player, []uint64{uint64(i)}))
	}
	require.NoError(t, store.Close())
	data := flipped(t, must(os.ReadFile(path)), []byte("the run of ann"), 0)

	store, boards = openKeyed(t, save(t, flipped(t, data, []byte("claimant ann"), 0)))
	assert.ErrorContains(t, store.Damage(), `the replay of player "ann"`)
	assert.ErrorContains(t, store.Damage(), "the claim on 0000000000000000")
	assert.Len(t, contents(t, store), 2)
	assert.Empty(t, must(store.Replay(t.Context(), "k", "ann")))
	assert.Equal(t, "the run of bo", string(must(boards.Replay(t.Context(), "k", "bo"))))
	assert.Equal(t, []string{"cy", "claimant bo"}, must(boards.Claim(t.Context(), "k", "cy", []uint64{0, 1})))
}

func TestATruncatedFileIsRefused(t *testing.T) {
	for _, file := range bothLayouts(t, field(2, 100)) {
		sizes := []int{0, 1, 100, len(file) - 1}
		for size := pageSize; size < len(file); size += pageSize {
			sizes = append(sizes, size)
		}
		for _, size := range sizes {
			require.ErrorIs(t, try(t, file[:size]).refusal, sim.ErrCorrupt, "%d bytes", size)
		}
	}
}

func TestNoFlippedBitOfAHeaderLosesTheLastWrite(t *testing.T) {
	file := fileOf(t, writeCurrent, field(1, 6))
	for header := range metaPages {
		for at := range metaBytes {
			data := bytes.Clone(file)
			data[header*pageSize+headerBytes+at] ^= 1 << (at % 8)
			require.ErrorIs(t, try(t, data).refusal, sim.ErrCorrupt, "header %d, byte %d", header, at)
		}
	}
}

func TestNoFlippedBitLosesOrChangesAnEntry(t *testing.T) {
	logs(t)
	entries := field(2, 40)
	file := fileOf(t, writeCurrent, entries)
	rapid.Check(t, func(rt *rapid.T) {
		// Small offsets come up most, and that is where a page's structure is.
		at := rapid.IntRange(0, len(file)/pageSize-1).Draw(rt, "page")*pageSize + rapid.IntRange(0, pageSize-1).Draw(rt, "offset")
		data := bytes.Clone(file)
		data[at] ^= 1 << rapid.IntRange(0, 7).Draw(rt, "bit")
		try(t, data).requireWholeOrRefused(rt, entries)
	})
}

func TestABranchThatLeadsToItselfIsNotFollowed(t *testing.T) {
	for _, data := range bothLayouts(t, field(1, 200)) {
		for p := range slices.Chunk(data, pageSize) {
			if page(p).kind() == branchPage {
				copy(p[24:32], p[:8]) // its own number for that of its first child
			}
		}
		require.ErrorContains(t, try(t, data).refusal, "is used twice")
	}
}

func TestABadCountOfBucketsGivesNoEmptyBoard(t *testing.T) {
	data := fileOf(t, writeDayBuckets, field(1, 2))
	for p := range slices.Chunk(data, pageSize) {
		if page(p).kind() == leafPage && page(p).count() == 1 {
			native.PutUint16(p[10:], 0)
		}
	}
	require.ErrorIs(t, try(t, data).refusal, sim.ErrCorrupt)
}

func TestARowThatHasGoneIsMissed(t *testing.T) {
	path := save(t, fileOf(t, writeCurrent, field(1, 10)))
	edit(t, path, func(tx *bolt.Tx) error { return tx.Bucket([]byte(entriesBucket)).Delete([]byte("/2026-12-25\x00p3")) })
	require.ErrorContains(t, try(t, must(os.ReadFile(path))).refusal, "that were written")
}

func overwrite(t *testing.T, path string, data []byte) {
	if runtime.GOOS == "windows" {
		t.Skip("a mapped file cannot be truncated or renamed")
	}
	require.NoError(t, os.WriteFile(path, data, 0o600))
}

func TestDamageToAnOpenFileFailsEveryCallThatMeetsIt(t *testing.T) {
	logs(t)
	file := fileOf(t, writeCurrent, field(2, 100))
	newest := 0
	if native.Uint64(file[pageSize+headerBytes+48:]) > native.Uint64(file[headerBytes+48:]) {
		newest = pageSize
	}
	harms := map[string][]byte{
		"emptied":    nil,
		"truncated":  file[:2*pageSize],
		"zeroed":     append(file[:2*pageSize:2*pageSize], make([]byte, len(file))...),
		"its header": flipped(t, file, file[newest:newest+headerBytes+metaBytes], 40),
	}
	calls := map[string]func(*scoring.Board) error{
		"Record": func(b *scoring.Board) error { return b.Record(t.Context(), entry("newcomer", 0)) },
		"Top":    func(b *scoring.Board) error { _, err := b.Top(t.Context(), today, 10); return err },
		"Days":   func(b *scoring.Board) error { _, err := b.Days(t.Context()); return err },
		"Rank":   func(b *scoring.Board) error { _, err := b.Rank(t.Context(), today, "p7"); return err },
	}
	for harm, data := range harms {
		for name, call := range calls {
			path := save(t, file)
			store, board := open(t, path)
			overwrite(t, path, data)
			var callers sync.WaitGroup
			for range 4 {
				callers.Go(func() {
					err := call(board)
					assert.ErrorIs(t, err, sim.ErrCorrupt, "%s, %s", harm, name)
					assert.ErrorContains(t, err, path)
				})
			}
			callers.Wait()
			require.ErrorIs(t, store.Damage(), sim.ErrCorrupt, "%s, %s", harm, name)
		}
	}
}

func TestBitsThatFlipInAnOpenFileLoseNothing(t *testing.T) {
	logs(t)
	entries := field(1, 100)
	path := save(t, fileOf(t, writeCurrent, entries))
	store, _ := open(t, path)
	row := rowOf(entries[50])
	for repairs, offset := range []int{len(row) - 8, len("/2026-12-25") + 1} {
		overwrite(t, path, flipped(t, must(os.ReadFile(path)), row, offset))
		require.Equal(t, entries, contents(t, store))
		require.ErrorContains(t, store.Damage(), fmt.Sprint("damaged-", repairs+1))
	}
}

func TestAPanicInTheCallersChangeIsNotDamage(t *testing.T) {
	store, board := open(t, filepath.Join(t.TempDir(), "board.db"))
	require.PanicsWithValue(t, "bug", func() {
		_ = store.Update(t.Context(), "k", "a", func(scoring.Entry, bool) scoring.Change { panic("bug") })
	})
	require.NoError(t, board.Record(t.Context(), entry("a", 0)))
	require.NoError(t, store.Damage())
}

func TestFilesThatAreNotOursToRepairAreLeftAlone(t *testing.T) {
	later, foreign := save(t, nil), save(t, nil)
	edit(t, later, func(tx *bolt.Tx) error { return dayBucket(tx, today).Put([]byte("a"), dayRecord(entry("a", 0), 9)) })
	edit(t, foreign, func(tx *bolt.Tx) error { _, err := tx.CreateBucket([]byte("accounts")); return err })
	assert.ErrorIs(t, try(t, must(os.ReadFile(later))).refusal, sim.ErrVersion)
	assert.ErrorContains(t, try(t, must(os.ReadFile(foreign))).refusal, `"accounts"`)
	assert.ErrorContains(t, try(t, []byte("name,points\nAnn,10\n")).refusal, "not a leaderboard file")

	busy := filepath.Join(t.TempDir(), "board.db")
	open(t, busy)
	_, err := Open(busy)
	assert.ErrorContains(t, err, "no other process")
}

func TestConvertingKeepsALinkToTheFileAndItsPermissions(t *testing.T) {
	entries := field(1, 3)
	target, link := save(t, fileOf(t, writeDayBuckets, entries)), filepath.Join(t.TempDir(), "link.db")
	if err := os.Symlink(target, link); err != nil {
		t.Skip(err)
	}
	require.NoError(t, os.Chmod(target, 0o640))
	mode := must(os.Stat(target)).Mode()
	store, _ := open(t, link)
	assert.Equal(t, entries, contents(t, store))
	assert.Equal(t, target, must(os.Readlink(link)))
	assert.Equal(t, mode, must(os.Stat(target)).Mode())
	assert.Len(t, must(os.ReadDir(filepath.Dir(target))), 1)
}

func TestWhatAnEarlierReleaseAddsToAConvertedFileIsMerged(t *testing.T) {
	at := func(player string, points int) scoring.Entry {
		e := entry(player, 0)
		e.Points = points
		return e
	}
	path := filepath.Join(t.TempDir(), "board.db")
	store, _ := openKeyed(t, path)
	set(t, store, at("a", 5), at("b", 4))
	require.NoError(t, store.Close())
	writeDayBuckets(t, path, []scoring.Entry{at("a", 1), at("b", 6), at("c", 2)})
	assert.Equal(t, outcome{entries: []scoring.Entry{at("b", 6), at("a", 5), at("c", 2)}}, try(t, must(os.ReadFile(path))))
}

// FuzzOpen overwrites part of a file. No file may crash Open, and one of today's never changes unreported.
func FuzzOpen(f *testing.F) {
	logs(f)
	entries := field(2, 30)
	files := bothLayouts(f, entries)
	f.Add(true, uint32(4*pageSize+10), []byte{0xff, 0xff, 0xff, 0xff, 0xff, 0x7f})
	f.Add(false, uint32(3*pageSize), []byte("garbage, garbage, garbage"))
	f.Fuzz(func(t *testing.T, current bool, at uint32, patch []byte) {
		data := bytes.Clone(files[1])
		if current {
			data = bytes.Clone(files[0])
		}
		copy(data[at%uint32(len(data)):], patch)
		if o := try(t, data); current && o.report == nil {
			o.requireWholeOrRefused(t, entries)
		}
	})
}
