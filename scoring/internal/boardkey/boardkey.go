// Package boardkey says what the key of a board may be.
package boardkey

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/racekit-go/racekit/internal/check"
)

// MaxBytes is the longest key.
const MaxBytes = 256

// Check refuses a key that a store need not take.
func Check(key string) error {
	return cmp.Or(
		check.Range("the length of the board's key", len(key), 1, MaxBytes),
		check.That(utf8.ValidString(key) && !strings.ContainsFunc(key, unicode.IsControl), "the board's key is not UTF-8, or has a control character"),
	)
}
