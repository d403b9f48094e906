package filestore

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"github.com/racekit-go/racekit/resume"
)

const (
	lockName = "lock"
	// exitTime is how long a lock is waited for, since a process that has been killed holds it for a moment longer.
	exitTime  = 2 * time.Second
	lockRetry = 10 * time.Millisecond
)

// folderLock is this process's hold on a folder. The stores that have the folder open share it.
type folderLock struct {
	file     *flock.Flock
	readOnly error          // why the lock's file could not be made, if the folder cannot be written to
	keys     [64]sync.Mutex // shared out among the keys
	stores   int            // guarded by held
}

// held lists the folders that this process has locked. The system would refuse it a second lock on any of them.
var held struct {
	sync.Mutex
	locks []*folderLock
}

// lockFolder keeps other processes out of a folder.
func lockFolder(folder string) (*folderLock, error) {
	ctx, cancel := context.WithTimeout(context.Background(), exitTime)
	defer cancel()
	for {
		lock, err := tryLock(filepath.Join(folder, lockName))
		if !errors.Is(err, resume.ErrNotOwner) {
			return lock, err
		}
		select {
		case <-ctx.Done():
			return nil, fmt.Errorf("the folder %s is in use: %w", folder, err)
		case <-time.After(lockRetry):
		}
	}
}

func tryLock(path string) (*folderLock, error) {
	held.Lock()
	defer held.Unlock()
	if i := slices.IndexFunc(held.locks, func(l *folderLock) bool { return l.isAt(path) }); i >= 0 {
		held.locks[i].stores++
		return held.locks[i], nil
	}
	// Anyone may read the file, so that a tool run by an administrator cannot leave one that the server cannot lock.
	lock := &folderLock{file: flock.New(path, flock.SetPermissions(0o644)), stores: 1}
	locked, err := lock.file.TryLock()
	switch {
	case locked:
		held.locks = append(held.locks, lock)
	case err == nil:
		return nil, resume.ErrNotOwner
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS):
		lock.readOnly = err
	case !errors.Is(err, errors.ErrUnsupported): // as it is in WebAssembly, which goes without
		return nil, fmt.Errorf("locking %s: %w", path, err)
	}
	return lock, nil
}

// isAt compares files and not names, since a folder may have several names, or be deleted and made again.
func (l *folderLock) isAt(path string) bool {
	ours, err := l.file.Stat()
	if err != nil {
		return false
	}
	other, err := os.Stat(path)
	return err == nil && os.SameFile(ours, other)
}

// release unlocks the folder once the last of its stores has called it.
func (l *folderLock) release() error {
	held.Lock()
	defer held.Unlock()
	l.stores--
	if l.stores > 0 {
		return nil
	}
	held.locks = slices.DeleteFunc(held.locks, func(other *folderLock) bool { return other == l })
	return l.file.Unlock()
}
