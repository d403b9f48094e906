package sim

import "errors"

// The kinds of failure that every racekit package shares. Match them with
// [errors.Is]; the error's text names the cause.
var (
	// ErrInvalid is a setting or an argument outside its allowed range.
	ErrInvalid = errors.New("invalid value")
	// ErrPhase is a command that does not apply at this stage of a race, a match or a room.
	ErrPhase = errors.New("not at this stage")
	// ErrDiverged is a recording whose inputs do not give its results.
	ErrDiverged = errors.New("the inputs do not give the results")
	// ErrCorrupt is stored data that is truncated, garbled or oversized.
	ErrCorrupt = errors.New("damaged data")
	// ErrVersion is stored data written by a later release.
	ErrVersion = errors.New("newer format version")
	// ErrMismatch is sound data that was saved under other settings.
	ErrMismatch = errors.New("saved under other settings")
)
