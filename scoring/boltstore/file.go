package boltstore

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"sync"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"github.com/racekit-go/racekit/sim"
)

var errInUse = errors.New("no other process may have it open")

// A file is an open bbolt database whose every failure is an error.
type file struct {
	db      *bolt.DB
	handle  *os.File
	latest  int  // the id of the last transaction that was committed
	rebuilt bool // as it was opened

	gate  sync.Mutex // held for the steps in which bbolt takes its own locks
	fault error      // set once such a step has panicked, and so may have left them locked for ever
}

func damaged(format string, args ...any) error {
	return fmt.Errorf("%w: %s", sim.ErrCorrupt, fmt.Sprintf(format, args...))
}

// guard calls bbolt, which meets a bad page with a panic, or with a fault in the memory that it maps.
func guard(do func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = damaged("bbolt failed: %v", cause)
		}
	}()
	return do()
}

// openFile opens a file that exists.
func openFile(path string, options bolt.Options) (*file, error) {
	f := new(file)
	options.Timeout, options.NoStatistics = time.Second, true
	options.OpenFile = func(name string, flag int, mode os.FileMode) (_ *os.File, err error) {
		f.handle, err = os.OpenFile(name, flag&^os.O_CREATE, mode)
		return f.handle, err
	}
	err := guard(func() (err error) {
		f.db, err = bolt.Open(path, 0o600, &options)
		if err != nil {
			return err
		}
		return f.db.View(func(tx *bolt.Tx) error {
			f.latest = tx.ID()
			return nil
		})
	})
	if errors.Is(err, bolterrors.ErrTimeout) {
		return nil, fmt.Errorf("%w: %w", errInUse, err)
	}
	if err != nil {
		_ = f.handle.Close() // bbolt has done so, unless it panicked
		return nil, err
	}
	return f, nil
}

func (f *file) gated(step func() error) error {
	f.gate.Lock()
	defer f.gate.Unlock()
	if f.fault != nil {
		return f.fault
	}
	err := guard(step)
	if errors.Is(err, sim.ErrCorrupt) {
		f.fault = err
	}
	return err
}

// transact runs do in a transaction, and commits it if it has written. Reads may run together.
// A write must run alone: its commit needs a lock that a reader's panic can leave locked.
func (f *file) transact(writable bool, do func(*transaction)) error {
	t := new(transaction)
	if err := f.gated(func() (err error) {
		t.tx, err = f.db.Begin(writable)
		return err
	}); err != nil {
		return err
	}
	defer func() { _ = f.gated(t.tx.Rollback) }() // which does nothing after a commit
	return guard(func() error {
		id := f.latest
		if writable {
			id++
		}
		if t.tx.ID() < id { // bbolt goes back to the older header without a word
			return damaged("the header of its last write is bad")
		}
		do(t)
		if t.err != nil || !t.written {
			return t.err
		}
		if err := t.commit(); err != nil {
			return err
		}
		f.latest = id
		return nil
	})
}

// close must run alone.
func (f *file) close() error {
	if f.fault != nil {
		return f.handle.Close() // bbolt would wait for its locks, so its mapping is left behind
	}
	return guard(f.db.Close)
}
