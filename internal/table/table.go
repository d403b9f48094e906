package table

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/racekit-go/racekit/internal/check"
)

// Format describes one kind of file.
type Format struct {
	// Columns lists each column's spellings, in lower case and with only their letters
	// and digits, without accents. The first is its name. A header has two or more of them.
	Columns [][]string
	// Asides are the words, spelt likewise, that head the columns known not to matter.
	Asides   []string
	MaxBytes int
	MaxRows  int // of data
	// Text is set if cells hold names as well as numbers. A name must be in the
	// file's encoding, and in quotes if it starts a row with #.
	Text bool
	// Timed is set if a row may have one figure alone, after its first cell, which [Table.Duration] reads.
	Timed bool
}

// Row is one line of a table.
type Row struct {
	Line  int      // from 1
	Cells []string // without spaces round them, or empty cells at the end
}

// Table is a file's header and data.
type Table struct {
	// Header has no cells if the file has none. A known column has its name
	// from the Format, and any other is as written.
	Header Row
	Rows   []Row
	// Unknown lists the columns that are neither in the Format nor asides.
	// The caller must refuse any of them that may matter, with [Table.Unread].
	Unknown []int

	mark     byte // the decimal mark that the file is seen to use, or 0
	onlyMark byte // in a timed format, the one mark that its figures have, or 0
}

// Cell returns a cell's text, which is empty if the row has no such column.
func (r Row) Cell(column int) string {
	if column < 0 || column >= len(r.Cells) {
		return ""
	}
	return r.Cells[column]
}

// Find returns the column of the first of some headings that the row has, or -1.
func (r Row) Find(headings ...string) int {
	for _, heading := range headings {
		if column := slices.Index(r.Cells, heading); column >= 0 {
			return column
		}
	}
	return -1
}

// Invalid formats a problem with the row.
func (r Row) Invalid(format string, args ...any) error {
	return check.Invalid("line %d: %s", r.Line, fmt.Sprintf(format, args...))
}

// Read reads a whole table. No row is wider than the header; without a header,
// all are as wide as each other.
func Read(r io.Reader, format Format) (*Table, error) {
	lines, err := readLines(r, format)
	if err != nil {
		return nil, err
	}
	separator, lines := format.findSeparator(lines)
	t := &Table{}
	t.Header, lines, err = format.findHeader(lines, separator)
	if err != nil {
		return nil, err
	}
	for _, l := range lines {
		if format.Text {
			l, err = l.withNames(separator)
			if err != nil {
				return nil, err
			}
		}
		if l.comment {
			continue
		}
		row, err := l.split(separator)
		if err != nil {
			return nil, err
		}
		if len(row.Cells) == 0 || t.Header.Cells == nil && t.Rows == nil && isTitle(row) {
			continue
		}
		if len(t.Rows) == format.MaxRows {
			return nil, row.Invalid("there are more than %d rows", format.MaxRows)
		}
		t.Rows = append(t.Rows, row)
		if err := t.checkWidth(row, separator); err != nil {
			return nil, err
		}
	}
	t.mark = findMark(t.Rows, separator)
	if format.Timed {
		t.onlyMark = findOnlyMark(t.Rows)
	}
	t.Unknown = format.unknown(t)
	return t, nil
}

// withNames guards a line's names: it tells a name such as "#7" or "# 7" from a comment,
// and refuses one whose letters were lost in decoding.
func (l line) withNames(separator rune) (line, error) {
	at := Row{Line: l.number}
	if l.comment {
		name, quoted := strings.CutPrefix(l.text, `"`)
		switch {
		case strings.HasPrefix(name, "#") || !l.couldBeRow(separator):
			return l, nil
		case !quoted:
			name, _, _ = strings.Cut(name, string(separator))
			return l, at.Invalid("%.40q could be a name or a comment; put a name in quotes, or start a comment with ##", "#"+name)
		}
		l.text, l.comment = `"#`+name, false
	}
	if strings.ContainsRune(l.text, unicode.ReplacementChar) {
		return l, at.Invalid("a character is not UTF-8; save the file as CSV in UTF-8")
	}
	return l, nil
}

// couldBeRow reports whether a comment has a number after its first cell. One with a
// space after its # is more likely prose, so it needs three cells and two numbers.
func (l line) couldBeRow(separator rune) bool {
	row, err := l.split(separator)
	if err != nil {
		row.Cells = strings.Split(l.text, string(separator))
	}
	if len(row.Cells) < 2 || countNumbers(row.Cells[1:]) == 0 && !l.hasTime(row) {
		return false
	}
	spaced := strings.IndexFunc(strings.TrimPrefix(l.text, `"`), unicode.IsSpace) == 0
	return !spaced || len(row.Cells) >= 3 && (countNumbers(row.Cells) >= 2 || l.hasTime(row))
}

// isTitle reports whether a row that no header follows can only be a title: one
// cell, which starts with a letter and does not hold two numbers.
func isTitle(row Row) bool {
	text := row.Cells[0]
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == ',' || r == ';' })
	return len(row.Cells) == 1 && strings.IndexFunc(text, unicode.IsLetter) == 0 && countNumbers(words) < 2
}

func (t *Table) checkWidth(row Row, separator rune) error {
	model, fits := t.Header, len(row.Cells) <= len(t.Header.Cells)
	if model.Cells == nil {
		model, fits = t.Rows[0], len(row.Cells) == len(t.Rows[0].Cells)
	}
	switch {
	case fits:
		return nil
	case t.Header.Cells == nil && countNumbers(model.Cells) < min(2, countNumbers(row.Cells)):
		return model.Invalid("%.40q is neither a known header nor a full row; start a title with #", strings.Join(model.Cells, string(separator)))
	case separator == ',' && len(row.Cells) > len(model.Cells):
		return row.Invalid("%d cells, but line %d has %d; a number with a comma needs quotes, or semicolons between cells",
			len(row.Cells), model.Line, len(model.Cells))
	}
	return row.Invalid("%d cells, but line %d has %d", len(row.Cells), model.Line, len(model.Cells))
}
