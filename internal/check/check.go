// Package check validates settings and arguments. Its errors name the field,
// its value and what is allowed, and match [sim.ErrInvalid].
package check

import (
	"fmt"
	"runtime/debug"
	"strings"

	"golang.org/x/exp/constraints"

	"github.com/racekit-go/racekit/sim"
)

// Range requires lo <= value <= hi, which NaN never satisfies.
func Range[T constraints.Integer | constraints.Float](field string, value, lo, hi T) error {
	if value >= lo && value <= hi {
		return nil
	}
	return Invalid("%s is %v, want %v to %v", field, value, lo, hi)
}

// That reports the problem unless ok holds.
func That(ok bool, problem string) error {
	if ok {
		return nil
	}
	return Invalid("%s", problem)
}

// Invalid formats a problem as an error that matches [sim.ErrInvalid].
func Invalid(format string, args ...any) error {
	return fmt.Errorf("%w: %s", sim.ErrInvalid, fmt.Sprintf(format, args...))
}

// First returns the first failure, prefixed with what was being checked.
func First(subject string, errs ...error) error {
	for _, err := range errs {
		if err != nil {
			return fmt.Errorf("%s: %w", subject, err)
		}
	}
	return nil
}

// Cause returns the text of an error without the words of [sim.ErrInvalid], for use within another such error.
func Cause(err error) string {
	return strings.ReplaceAll(err.Error(), sim.ErrInvalid.Error()+": ", "")
}

// Name returns the name of one of a run of constants that starts at zero, or "unknown".
func Name[T ~uint8](value T, names ...string) string {
	if int(value) < len(names) {
		return names[value]
	}
	return "unknown"
}

// Contain turns a panic in a studio's plug-in into an error. Defer it.
func Contain(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
	}
}

// Try calls do, and returns any panic in it as an error.
func Try(do func()) (err error) {
	defer Contain(&err)
	do()
	return nil
}
