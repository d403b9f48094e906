package filestore

import (
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/resume"
)

const (
	kept               = 3
	suffix             = ".checkpoint"
	maxCheckpointBytes = 128 << 20
)

// Store is a [resume.Store] that keeps three checkpoints a key, of up to 128 MiB. Each key
// has a folder, named in hexadecimal, of numbered files.
type Store struct {
	root string

	mu   sync.RWMutex // which each call holds for reading, so that Close waits for it
	lock *folderLock  // or nil once the store is closed
}

// Open returns the store in a folder, which it creates if need be. It locks the folder until [Store.Close] or the end
// of the process. If another process holds the lock for two seconds more, the error matches [resume.ErrNotOwner].
// One process may open a folder any number of times. A folder that cannot be written to opens for reading.
func Open(folder string) (*Store, error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, fmt.Errorf("filestore: %w", err)
	}
	lock, err := lockFolder(folder)
	if err != nil {
		return nil, fmt.Errorf("filestore: %w", err)
	}
	return &Store{root: folder, lock: lock}, nil
}

// Close waits for the calls under way, and gives up the store's hold on its folder. Later calls give [fs.ErrClosed].
// Nothing is lost if a process ends without it.
func (s *Store) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.lock == nil {
		return nil
	}
	err := s.lock.release()
	s.lock = nil
	return check.First("filestore", err)
}

var errClosed = fmt.Errorf("filestore: %w", fs.ErrClosed)

// with calls do with a key's folder and its checkpoints' numbers, the newest first.
func (s *Store) with(ctx context.Context, key string, do func(folder string, numbers []int64) error) error {
	if err := cmp.Or(ctx.Err(), check.Range("the length of the key", len(key), 1, resume.MaxKeyBytes)); err != nil {
		return fmt.Errorf("filestore: %w", err)
	}
	s.mu.RLock()
	defer s.mu.RUnlock()
	if s.lock == nil {
		return errClosed
	}
	lock := &s.lock.keys[crc32.ChecksumIEEE([]byte(key))%uint32(len(s.lock.keys))]
	lock.Lock()
	defer lock.Unlock()
	folder := filepath.Join(s.root, hex.EncodeToString([]byte(key)))
	files, err := os.ReadDir(folder)
	var numbers []int64
	for _, file := range slices.Backward(files) {
		if n, err := strconv.ParseInt(strings.TrimSuffix(file.Name(), suffix), 10, 64); err == nil && file.Name() == fileName(n) {
			numbers = append(numbers, n)
		}
	}
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		err = do(folder, numbers)
	}
	return check.First("filestore", err)
}

func fileName(n int64) string { return fmt.Sprintf("%016d%s", n, suffix) }

// Save implements [resume.Store].
func (s *Store) Save(ctx context.Context, key string, data []byte) error {
	return s.with(ctx, key, func(folder string, numbers []int64) error {
		if err := cmp.Or(s.lock.readOnly, check.Range("the size of the checkpoint", len(data), 0, maxCheckpointBytes)); err != nil {
			return err
		}
		next := int64(1)
		if len(numbers) > 0 {
			next = numbers[0] + 1
		} else if err := cmp.Or(os.MkdirAll(folder, 0o700), syncFolder(s.root)); err != nil {
			return err
		}
		if err := writeFile(folder, fileName(next), data, 0o600); err != nil {
			return err
		}
		return remove(folder, numbers[min(len(numbers), kept-1):])
	})
}

// remove goes from the oldest, so that a crash part-way never leaves an old checkpoint as the newest.
func remove(folder string, numbers []int64) error {
	for _, n := range slices.Backward(numbers) {
		if err := os.Remove(filepath.Join(folder, fileName(n))); err != nil {
			return err
		}
	}
	return nil
}

// Load implements [resume.Store]. A file that cannot be read is given as empty, so
// that it counts as damaged and does not hide the others.
func (s *Store) Load(ctx context.Context, key string) (all [][]byte, err error) {
	err = s.with(ctx, key, func(folder string, numbers []int64) error {
		var unread []error
		for _, n := range numbers[:min(len(numbers), kept)] {
			data, err := readFile(filepath.Join(folder, fileName(n)), maxCheckpointBytes)
			all = append(all, data)
			if err != nil {
				unread = append(unread, err)
			}
		}
		if len(unread) < len(all) {
			return nil
		}
		return errors.Join(unread...)
	})
	return all, err
}

// Keys implements [resume.Store]. A key whose folder cannot be read is listed, so that
// Load says what is wrong with it and the others can still be restored.
func (s *Store) Keys(ctx context.Context) ([]string, error) {
	var keys []string
	folders, err := os.ReadDir(s.root)
	for _, folder := range folders {
		key, notOurs := hex.DecodeString(folder.Name())
		if notOurs != nil || !folder.IsDir() || len(key) > resume.MaxKeyBytes {
			continue
		}
		saved := false
		unread := s.with(ctx, string(key), func(_ string, numbers []int64) error {
			saved = len(numbers) > 0
			return nil
		})
		if errors.Is(unread, errClosed) {
			return nil, unread
		}
		if saved || unread != nil {
			keys = append(keys, string(key))
		}
	}
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return nil, fmt.Errorf("filestore: %w", err)
	}
	return keys, nil
}

// Delete implements [resume.Store].
func (s *Store) Delete(ctx context.Context, key string) error {
	return s.with(ctx, key, func(folder string, numbers []int64) error {
		if s.lock.readOnly != nil {
			return s.lock.readOnly
		}
		if err := remove(folder, numbers); err != nil {
			return err
		}
		return cmp.Or(os.RemoveAll(folder), syncFolder(s.root))
	})
}
