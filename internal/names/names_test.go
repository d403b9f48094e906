package names_test

import (
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/internal/names"
	"github.com/racekit-go/racekit/sim"
)

func FuzzClean(f *testing.F) {
	for _, name := range []string{"Ann", " Ｚoë  ❤️", "a\u200db", "\xff", "abcdefghijklmnopq 23", "\u3164"} {
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, name string) {
		clean, err := names.Clean(name)
		if err != nil {
			require.ErrorIs(t, err, sim.ErrInvalid)
			return
		}
		require.NotEmpty(t, clean)
		second := names.Distinct(clean, []string{clean})
		require.False(t, names.Alike(clean, second))
		require.LessOrEqual(t, utf8.RuneCountInString(second), names.Max)
	})
}
