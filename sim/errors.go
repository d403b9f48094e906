package sim

import "errors"

// The kinds of failure that every racekit package shares. Match them with
// [errors.Is]; the error's text names the cause.
var (
	// ErrInvalid is a setting or an argument outside its allowed range.
	ErrInvalid = errors.New("invalid value")
	// ErrCorrupt is stored data that is truncated, garbled or oversized.
	ErrCorrupt = errors.New("damaged data")
	// ErrVersion is stored data written by a later release.
	ErrVersion = errors.New("newer format version")
	// ErrMismatch is sound data that was saved under other settings.
	ErrMismatch = errors.New("saved under other settings")
)
