package codec

import (
	"fmt"

	"github.com/racekit-go/racekit/sim"
)

// Restore decodes data and, only if it passes validate, stores it in state.
func Restore[T any](data []byte, state *T, validate func(*T) error) error {
	var saved T
	if err := Decode(data, &saved); err != nil {
		return err
	}
	if err := validate(&saved); err != nil {
		return Corrupt(err)
	}
	*state = saved
	return nil
}

// Corrupt turns a failed check of stored data into an error that matches
// [sim.ErrCorrupt]. It passes nil through.
func Corrupt(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w: %w", sim.ErrCorrupt, err)
}
