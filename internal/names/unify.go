package names

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Unify returns a file's column of names with each entrant's spelt one way, the commonest.
//
// Names that [Tidy] makes equal are one entrant. So are those with one [Key], such as "Ann Lee" and
// "ann lee", unless the file shows that they are several. To learn that, Unify gives apart the numbers
// of the rows of each such spelling, from 0, the commonest spelling first. The order of the rows does not matter.
func Unify(column []string, apart func(spellings [][]int) bool) []string {
	var groups [][]*spelling
	groupOf := map[string]int{}
	for _, s := range spellingsOf(column) {
		key := Key(s.tidy)
		if _, known := groupOf[key]; !known {
			groupOf[key] = len(groups)
			groups = append(groups, nil)
		}
		groups[groupOf[key]] = append(groups[groupOf[key]], s)
	}

	unified := make([]string, len(column))
	for _, group := range groups {
		rows := make([][]int, len(group))
		for i, s := range group {
			rows[i] = s.rows
		}
		several := len(group) > 1 && apart(rows)
		for _, s := range group {
			name := group[0].shown
			if several {
				name = s.shown
			}
			for _, row := range s.rows {
				unified[row] = name
			}
		}
	}
	return unified
}

// A spelling is the rows whose names are equal once they are tidy.
type spelling struct {
	tidy, shown string
	rows        []int
}

// spellingsOf returns the commonest first.
func spellingsOf(column []string) (spellings []*spelling) {
	byWritten, byTidy := map[string]*spelling{}, map[string]*spelling{}
	for row, written := range column {
		s := byWritten[written]
		if s == nil {
			tidy := Tidy(written)
			s = byTidy[tidy]
			switch {
			case s == nil:
				s = &spelling{tidy: tidy, shown: shown(written, tidy)}
				byTidy[tidy] = s
				spellings = append(spellings, s)
			case s.shown != shown(written, tidy):
				s.shown = tidy
			}
			byWritten[written] = s
		}
		s.rows = append(s.rows, row)
	}
	slices.SortFunc(spellings, func(a, b *spelling) int {
		return cmp.Or(cmp.Compare(len(b.rows), len(a.rows)), cmp.Compare(a.tidy, b.tidy))
	})
	return spellings
}

// shown keeps the likes of "Nº 7" as they were typed, unless there is something unseen to take out.
func shown(written, tidy string) string {
	unseen := func(r rune) bool { return isInvisible(r) || unicode.IsSpace(r) && r != ' ' }
	if strings.ContainsFunc(written, unseen) || strings.Contains(written, "  ") {
		return tidy
	}
	return norm.NFC.String(written)
}
