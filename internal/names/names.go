// Package names tidies players' names, and tells which would be taken for each other.
//
// It follows the nicknames of RFC 8266, less that profile's rules for identifiers, which
// refuse ordinary names such as ㅋㅋㅋ, 马克·吐温 and any with a recent emoji.
package names

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/racekit-go/racekit/sim"
)

// Max is the longest name, in characters. Invisible ones, such as an emoji's joiners, do not count.
const Max = 20

// The most bytes that a name may have for each character that it is allowed.
const (
	typedBytes = 16
	cleanBytes = 12 // with which a player's name fits in that of a race's entry
)

// Reasons for refusing a name. Each matches [sim.ErrInvalid] too.
var (
	ErrTooLong = fmt.Errorf("%w: the name is over %d characters", sim.ErrInvalid, Max)
	ErrEmpty   = fmt.Errorf("%w: the name has nothing visible in it", sim.ErrInvalid)
	ErrControl = fmt.Errorf("%w: the name has a control character", sim.ErrInvalid)
	ErrNotText = fmt.Errorf("%w: the name is not valid text", sim.ErrInvalid)
)

// Clean returns a name in Unicode's form NFKC, wherever that leaves it reading the same. It has
// no spare spaces, no accent before its first letter, and no invisible character that does nothing.
func Clean(name string) (string, error) { return CleanUpTo(name, Max) }

// CleanUpTo is [Clean] for a name of at most so many characters, such as a track's.
func CleanUpTo(name string, most int) (string, error) {
	switch {
	case len(name) > most*typedBytes:
		return "", tooLong(most)
	case !utf8.ValidString(name):
		return "", ErrNotText
	case strings.ContainsFunc(name, unicode.IsControl):
		return "", ErrControl
	}
	name = Tidy(name)
	switch {
	case name == "":
		return "", ErrEmpty
	case isOver(name, most):
		return "", tooLong(most)
	case strings.ContainsFunc(name, isUnknown):
		return "", ErrNotText
	}
	return name, nil
}

// Tidy is [Clean] for text of any length, and refuses nothing.
func Tidy(name string) string {
	var text strings.Builder
	done := 0
	for _, span := range keptAsTyped.Compiled().FindAllStringIndex(name, -1) {
		text.WriteString(plain(name[done:span[0]]))
		text.WriteString(name[span[0]:span[1]])
		done = span[1]
	}
	text.WriteString(plain(name[done:]))
	name = strings.TrimLeftFunc(text.String(), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsMark(r) || isInvisible(r) })
	return strings.Join(strings.Fields(name), " ")
}

// plain returns the visible part of a text, in the form NFKC.
func plain(text string) string { return norm.NFKC.String(visible(text)) }

func visible(text string) string {
	return strings.Map(func(r rune) rune {
		if isInvisible(r) {
			return -1
		}
		return r
	}, text)
}

func isOver(name string, most int) bool {
	return len(name) > most*cleanBytes || utf8.RuneCountInString(visible(name)) > most
}

func tooLong(most int) error {
	if most == Max {
		return ErrTooLong
	}
	return fmt.Errorf("%w: the name is over %d characters", sim.ErrInvalid, most)
}

// Key is the same for texts that differ only by case, spacing, invisible characters,
// Unicode spelling, or the style of a dash, a dot or an apostrophe. It is not for showing.
func Key(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r) || r == tatweel:
			return -1
		case unicode.Is(unicode.Pd, r):
			return '-'
		case strings.ContainsRune("・‧∙⋅", r):
			return '·'
		case strings.ContainsRune("‘’ʼ", r):
			return '\''
		}
		return unicode.ToLower(unicode.ToUpper(r))
	}, plain(text))
}

// Alike reports whether two names could be taken for each other.
func Alike(a, b string) bool { return Key(a) == Key(b) }

// Distinct returns a clean name, or else the first of "name 2", "name 3" and so on,
// that is not like any of those taken. It is shortened to make room for the number.
func Distinct(name string, taken []string) string {
	keys := make([]string, len(taken))
	for i, other := range taken {
		keys[i] = Key(other)
	}
	candidate := name
	for n := 2; slices.Contains(keys, Key(candidate)); n++ {
		candidate = numbered(name, n)
	}
	return candidate
}

func numbered(name string, n int) string {
	suffix := " " + strconv.Itoa(n)
	for isOver(name+suffix, Max) {
		_, size := utf8.DecodeLastRuneInString(name)
		name = Tidy(name[:len(name)-size]) // so that no part of a flag is left behind
	}
	return name + suffix
}
