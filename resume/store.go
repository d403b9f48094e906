package resume

import (
	"context"
	"errors"
	"fmt"

	"github.com/racekit-go/racekit/sim"
)

// MaxKeyBytes is the longest key that a [Store] must take.
const MaxKeyBytes = 100

// ErrNoCheckpoint is a key with no checkpoint that can be used.
var ErrNoCheckpoint = errors.New("there is no usable checkpoint")

// ErrNotOwner is how a store that several processes share refuses one that has lost a key to another.
var ErrNotOwner = errors.New("another process owns the key")

// Store keeps the last few checkpoints under each key. A key is any 1 to [MaxKeyBytes] bytes.
// It must be safe for concurrent use. Package storetest checks an implementation.
type Store interface {
	// Save adds a checkpoint, whole or not at all, and keeps no reference to data. It keeps
	// at least the one before too, and drops some older ones.
	Save(ctx context.Context, key string, data []byte) error
	// Load returns a key's checkpoints, the newest first, or none.
	Load(ctx context.Context, key string) ([][]byte, error)
	// Keys returns those that have checkpoints, in order.
	Keys(ctx context.Context) ([]string, error)
	// Delete removes all of a key's checkpoints, if it has any.
	Delete(ctx context.Context, key string) error
}

// SharedStore is a [Store] in which each key has an owner: the process that first saved it, or last took it.
// Keys lists this process's own. A Save or a Delete of another's gives [ErrNotOwner].
type SharedStore interface {
	Store
	// Abandoned returns the keys whose owners have gone.
	Abandoned(ctx context.Context) ([]string, error)
	// Take makes this process the owner of an abandoned key. It returns false if the key has no
	// checkpoints or is this process's already, and [ErrNotOwner] if its owner is still there.
	Take(ctx context.Context, key string) (taken bool, err error)
}

// Restore gives a key's checkpoints to open, the newest first, until one is not damaged.
// It returns what was wrong with each that it passed over. Any other failure stops it,
// since an older checkpoint would lose play and fare no better.
func Restore(ctx context.Context, s Store, key string, open func(data []byte) error) (damaged []error, err error) {
	checkpoints, err := s.Load(ctx, key)
	if err != nil {
		return nil, err
	}
	for age, data := range checkpoints {
		err := open(data)
		if !errors.Is(err, sim.ErrCorrupt) {
			return damaged, err
		}
		damaged = append(damaged, fmt.Errorf("resume: checkpoint %d from the newest of %q: %w", age+1, key, err))
	}
	return damaged, fmt.Errorf("resume: %q: %w", key, ErrNoCheckpoint)
}
