package filestore_test

import (
	"bufio"
	"errors"
	"fmt"
	"iter"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/resume"
	"github.com/racekit-go/racekit/resume/filestore"
	"github.com/racekit-go/racekit/resume/storetest"
	"github.com/racekit-go/racekit/sim"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var noon = time.Date(2026, 12, 25, 12, 0, 0, 0, time.UTC)

// open returns a store that is closed as the test ends, since Windows cannot delete a folder that is locked.
func open(t *testing.T, folder string) *filestore.Store {
	store := must(filestore.Open(folder))
	t.Cleanup(func() { assert.NoError(t, store.Close()) })
	return store
}

func TestConformance(t *testing.T) {
	storetest.Run(t, func(t *testing.T) resume.Store { return open(t, t.TempDir()) })
}

// openRoom restores a store's room, or else opens one.
func openRoom(t *testing.T, store resume.Store) (room *lobby.Room, damaged []error) {
	l := must(lobby.New(lobby.DefaultConfig(raceset.Mode("rally", raceset.DefaultConfig())), rand.NewChaCha8([32]byte{}), noon))
	damaged, err := resume.Restore(t.Context(), store, "room", func(data []byte) (err error) {
		room, err = l.Restore(data)
		return err
	})
	if errors.Is(err, resume.ErrNoCheckpoint) {
		return must(l.Quick("rally", lobby.Player{})).Room, damaged
	}
	require.NoError(t, err)
	return room, damaged
}

const slice = 100 * time.Millisecond

func finish(room *lobby.Room) []byte {
	for room.Phase() != lobby.Finished {
		room.Advance(slice, nil)
	}
	return must(room.AppendBinary(nil))
}

func TestAProcessKilledAHundredTimesEndsAsOneLeftAlone(t *testing.T) {
	if folder := os.Getenv("CHECKPOINTS"); folder != "" {
		store := open(t, folder)
		room, damaged := openRoom(t, store)
		for len(damaged) == 0 && room.Phase() != lobby.Finished { // nearly all its time goes on writing
			room.Advance(slice, nil)
			require.NoError(t, store.Save(t.Context(), "room", must(room.AppendBinary(nil))))
			fmt.Println()
		}
		return
	}
	folder, random, midWrite := t.TempDir(), sim.NewRand(1, "kills", 0), 0
	for range 100 {
		child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), "CHECKPOINTS="+folder)
		saves := bufio.NewScanner(must(child.StdoutPipe()))
		require.NoError(t, child.Start())
		for range 1 + random.IntN(20) {
			saves.Scan()
		}
		for moment := time.Now().Add(time.Duration(random.IntN(500_000))); time.Now().Before(moment); {
			continue
		}
		require.NoError(t, child.Process.Kill())
		require.Error(t, child.Wait())
		require.False(t, child.ProcessState.Exited(), "it stopped by itself")
		midWrite += len(must(filepath.Glob(filepath.Join(folder, "*", "*.tmp"))))
	}
	t.Logf("%d kills were in the middle of a write", midWrite)
	assert.Positive(t, midWrite)
	survivor, damaged := openRoom(t, open(t, folder))
	require.Empty(t, damaged)
	require.NotEqual(t, lobby.Waiting, survivor.Phase())
	alone, _ := openRoom(t, open(t, t.TempDir()))
	assert.Equal(t, finish(alone), finish(survivor))
}

func TestADamagedNewestCheckpointIsReportedAndTheOneBeforeIsUsed(t *testing.T) {
	folder := t.TempDir()
	store := open(t, folder)
	room, _ := openRoom(t, store)
	var saves [][]byte
	for range 5 {
		room.Advance(3*time.Second, nil)
		saves = append(saves, must(room.AppendBinary(nil)))
		require.NoError(t, store.Save(t.Context(), "room", saves[len(saves)-1]))
	}
	files := must(filepath.Glob(filepath.Join(folder, "*", "*")))
	require.Len(t, files, 3)
	require.NoError(t, os.Truncate(files[2], 100))
	restored, damaged := openRoom(t, store)
	require.Len(t, damaged, 1)
	assert.ErrorContains(t, damaged[0], "truncated")
	assert.Equal(t, saves[3], must(restored.AppendBinary(nil)))
}

func TestEveryCutAndFlippedByteOfAFileIsReportedAsDamage(t *testing.T) {
	folder := t.TempDir()
	store := open(t, folder)
	room, _ := openRoom(t, store)
	save := must(room.AppendBinary(nil))
	for range 2 {
		require.NoError(t, store.Save(t.Context(), "room", save))
	}
	newest := must(filepath.Glob(filepath.Join(folder, "*", "*")))[1]
	for at, data := range harmed(save) {
		require.NoError(t, os.WriteFile(newest, data, 0o600))
		restored, damaged := openRoom(t, store)
		require.Len(t, damaged, 1, "byte %d", at)
		require.Equal(t, save, must(restored.AppendBinary(nil)), "byte %d", at)
	}

	lap := filestore.SavedLap{Path: filepath.Join(folder, "Lap0001.record")}
	for at, data := range harmed(must(record(1, "a").AppendBinary(nil))) {
		require.NoError(t, os.WriteFile(lap.Path, data, 0o600))
		_, err := lap.Read()
		require.ErrorIs(t, err, sim.ErrCorrupt, "byte %d", at)
		require.ErrorContains(t, err, lap.Path)
	}
}

// harmed gives, for each byte of a file, the file cut off there and the file with a bit flipped there.
func harmed(file []byte) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		for at := range file {
			flipped := slices.Clone(file)
			flipped[at] ^= 1 << (at % 8)
			if !yield(at, file[:at]) || !yield(at, flipped) {
				return
			}
		}
	}
}

func record(lap int, name string) *resume.Record {
	field := []resume.Car{{Name: name, Laps: lap - 1, Fraction: 1}}
	return &resume.Record{Lap: lap, Clock: time.Minute + 1, Field: field, Grid: must(resume.ByClass{}.Grid(field))}
}

func filesIn(folder string) (names []string) {
	for _, path := range must(filepath.Glob(filepath.Join(folder, "Log", "ResumeRace", "*", "*"))) {
		names = append(names, filepath.Base(filepath.Dir(path))+"/"+filepath.Base(path))
	}
	return names
}

func TestAJournalWritesOnlyWhenSwitchedOnAndNeverOverAnotherRace(t *testing.T) {
	userData := t.TempDir()
	switches := func(text string) {
		require.NoError(t, os.WriteFile(filepath.Join(userData, "ResumeRace.json"), []byte(text), 0o666))
	}
	write := func(r *resume.Record) error { return must(filestore.NewJournal(userData, noon)).Write(r) }
	require.NoError(t, write(record(1, "a")))
	switches(`{"enable": false, "doDebug": true}`)
	require.NoError(t, write(record(1, "a")))
	assert.NoDirExists(t, filepath.Join(userData, "Log"))

	switches(`{"enable": true, "doDebug": false}`)
	require.NoError(t, write(record(12, "../../a")))
	switches(`{"enable": true, "doDebug": true}`)
	require.ErrorContains(t, write(record(12, "b\n/kick a")), "control character")
	assert.Equal(t, strings.Fields(`
		2026-12-25_120000_001/Lap0012.record 2026-12-25_120000_001/Lap0012_Grid.ini 2026-12-25_120000_001/Lap0012_Laps.ini
		2026-12-25_120000_002/Lap0012.record 2026-12-25_120000_002/Lap0012_Field.json`), filesIn(userData))

	laps := must(filestore.SavedLaps(userData))
	require.Len(t, laps, 2)
	assert.Equal(t, 12, laps[0].Lap)
	assert.Equal(t, record(12, "../../a"), must(laps[0].Read()))
	require.NoError(t, os.Truncate(laps[1].Path, 1<<30))
	_, err := laps[1].Read()
	assert.ErrorIs(t, err, sim.ErrCorrupt)
}
