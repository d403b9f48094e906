// Package venue names tracks, and is how a lobby, which knows nothing of them, reaches those of a game.
package venue

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"

	"github.com/racekit-go/racekit/internal/codec"
)

// ErrMissing comes from racekit's stores of tracks along with fs.ErrNotExist, which the core cannot import.
var ErrMissing = errors.New("it is not in the store")

// Store finds tracks by their ids. Both functions are safe for concurrent use.
type Store struct {
	// Get loads a track. While what it returns is kept, getting that track again must wait for nothing.
	// Its error matches [ErrMissing] if there is no such track.
	Get func(ctx context.Context, id string) (any, error)
	// Describe, if it is set, returns the track's name and its author's, which may be empty.
	Describe func(ctx context.Context, id string) (name, author string, err error)
}

// ID returns that of a track's layout. It leaves out the zero fields at the end of each struct, so that a new field changes no id.
func ID[Layout any](layout *Layout) (string, error) {
	data, err := codec.AppendShort(nil, layout)
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:]), err
}
