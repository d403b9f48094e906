package boltstore

import (
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	bolterrors "go.etcd.io/bbolt/errors"

	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
)

// reopenPause is the time between checks of a file that stays damaged, since each reads all of it.
const reopenPause = time.Minute

// Store is a [scoring.KeyedStore] and a rating.Store. A write is on the disk before it returns.
type Store struct {
	path    string
	writing sync.Mutex // held from reading what a write depends on until that write is done

	mu         sync.RWMutex // shared by reads; see file.transact for why a write cannot share it
	file       *file        // nil if the store is closed, or the file could not be opened again
	failure    error        // why file is nil
	damage     error
	nextReopen time.Time
}

// Open opens a file, or creates it. Only one process can have it open. Open reads all of the file, and writes
// it afresh if it has bad rows or is from an earlier release, which needs room for a copy in the same folder.
func Open(path string) (*Store, error) {
	s := &Store{path: path}
	err := createIfMissing(path)
	if err == nil {
		err = s.open()
	}
	if err != nil {
		return nil, fmt.Errorf("boltstore: opening %s: %w", path, err)
	}
	return s, nil
}

func (s *Store) open() (err error) {
	s.file, err = openSound(s.path, s.report)
	return err
}

// Close closes the file.
func (s *Store) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	f := s.file
	s.file, s.failure = nil, bolterrors.ErrDatabaseNotOpen
	if f == nil {
		return nil
	}
	return f.close()
}

// Keyed returns the store itself, as other databases return their boards.
func (s *Store) Keyed() scoring.KeyedStore { return s }

// Damage returns nil, or an error that matches [sim.ErrCorrupt] and tells of all damage found since
// [Open] was called: which rows were bad, whether anything is lost, and where the damaged file is.
func (s *Store) Damage() error {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.damage
}

func (s *Store) report(damage error) {
	damage = s.named(damage)
	slog.Error("the leaderboard file is damaged", "error", damage)
	s.damage = errors.Join(s.damage, damage)
}

func (s *Store) named(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("boltstore: %s: %w", s.path, err)
}

// transact runs do in a transaction. If that meets damage, it opens the file again, which repairs it, and runs do again.
func (s *Store) transact(writable bool, do func(*transaction)) error {
	used, err := s.attempt(writable, do)
	if (used == nil || errors.Is(err, sim.ErrCorrupt)) && s.reopen(used, err) {
		_, err = s.attempt(writable, do)
	}
	return s.named(err)
}

func (s *Store) attempt(writable bool, do func(*transaction)) (used *file, _ error) {
	lock := s.mu.RLocker()
	if writable {
		lock = &s.mu
	}
	lock.Lock()
	defer lock.Unlock()
	if s.file == nil {
		return nil, s.failure
	}
	return s.file, s.file.transact(writable, do)
}

// reopen replaces the file that a call failed with, and reports whether the call is worth trying again.
func (s *Store) reopen(used *file, cause error) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.file != used { // another call has seen to it
		return true
	}
	if errors.Is(s.failure, bolterrors.ErrDatabaseNotOpen) || time.Now().Before(s.nextReopen) {
		return false
	}
	if used != nil {
		s.report(cause)
		_ = used.close() // every write has been synced
	}
	s.failure = s.open()
	if s.failure != nil || !s.file.rebuilt {
		s.nextReopen = time.Now().Add(reopenPause)
	}
	return true
}
