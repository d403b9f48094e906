// Package names tidies players' names, and tells which would be taken for each other.
package names

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/secure/precis"
	"golang.org/x/text/unicode/norm"

	"github.com/racekit-go/racekit/sim"
)

// Max is the longest name, in characters.
const Max = 20

// Reasons for refusing a name. Each matches [sim.ErrInvalid] too.
var (
	ErrTooLong = fmt.Errorf("%w: the name is over %d characters", sim.ErrInvalid, Max)
	ErrEmpty   = fmt.Errorf("%w: the name has nothing visible in it", sim.ErrInvalid)
	ErrControl = fmt.Errorf("%w: the name has a control character", sim.ErrInvalid)
	ErrNotText = fmt.Errorf("%w: the name is not valid text", sim.ErrInvalid)
)

// Clean returns a name without invisible characters or spare spaces, in the form of RFC 8266.
func Clean(name string) (string, error) {
	switch {
	case len(name) > 16*Max:
		return "", ErrTooLong
	case !utf8.ValidString(name):
		return "", ErrNotText
	case strings.ContainsFunc(name, unicode.IsControl):
		return "", ErrControl
	}
	// The profile would normalise too, but it overruns its buffer when that makes a name
	// much longer, as ㍍ becomes メートル. So it is given nothing to do but check.
	name = strings.Join(strings.Fields(norm.NFKC.String(strings.Map(visible, name))), " ")
	switch {
	case name == "":
		return "", ErrEmpty
	case utf8.RuneCountInString(name) > Max:
		return "", ErrTooLong
	}
	name, err := precis.Nickname.String(name)
	if err != nil {
		return "", ErrNotText
	}
	return name, nil
}

func visible(r rune) rune {
	const brailleBlank = '\u2800'
	if r == brailleBlank || unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) {
		return -1
	}
	return r
}

// Alike reports whether two clean names differ only by case or spacing.
func Alike(a, b string) bool {
	return strings.EqualFold(strings.ReplaceAll(a, " ", ""), strings.ReplaceAll(b, " ", ""))
}

// Distinct returns a clean name, or else the first of "name 2", "name 3" and so on,
// that is not like any of those taken. It is shortened to make room for the number.
func Distinct(name string, taken []string) string {
	candidate := name
	for n := 2; slices.ContainsFunc(taken, func(t string) bool { return Alike(t, candidate) }); n++ {
		suffix, letters := " "+strconv.Itoa(n), []rune(name)
		candidate = strings.TrimSpace(string(letters[:min(len(letters), Max-len(suffix))])) + suffix
	}
	return candidate
}
