package names_test

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/unicode/norm"

	"github.com/racekit-go/racekit/internal/names"
	"github.com/racekit-go/racekit/sim"
)

func TestCharactersThatStandForSeveralAreSpeltOut(t *testing.T) {
	for name, want := range map[string]string{"㍍": "メートル", "Ann ㍿ ㌔": "Ann 株式会社 キロ", "ﷻ": "جل جلاله", "Ann™": "AnnTM"} {
		clean, err := names.Clean(name)
		require.NoError(t, err)
		require.Equal(t, want, clean)
	}
	for r := range unicode.MaxRune {
		for count := 1; count <= names.Max && len(norm.NFKC.String(string(r))) > len(string(r)); count++ {
			checkClean(t, strings.Repeat(string(r), count))
		}
	}
}

func FuzzClean(f *testing.F) {
	for _, name := range []string{"Ann", " Ｚoë  ❤️", "a\u200db", "\xff", "abcdefghijklmnopq 23", "\u3164"} {
		f.Add(name)
	}
	f.Fuzz(checkClean)
}

func checkClean(t *testing.T, name string) {
	clean, err := names.Clean(name)
	if err != nil {
		require.ErrorIs(t, err, sim.ErrInvalid)
		return
	}
	require.NotEmpty(t, clean)
	again, err := names.Clean(clean)
	require.NoError(t, err)
	require.Equal(t, clean, again)
	second := names.Distinct(clean, []string{clean})
	require.False(t, names.Alike(clean, second))
	require.LessOrEqual(t, utf8.RuneCountInString(second), names.Max)
}
