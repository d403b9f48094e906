package table

import (
	"bufio"
	"encoding/csv"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/racekit-go/racekit/internal/pattern"
	"github.com/racekit-go/racekit/internal/textfile"
)

const (
	maxLineBytes = 1 << 14
	maxColumns   = 100
	maxPreamble  = 1000 // lines of title and comment above the data
	sampleLines  = 2000 // that vote on the separator
)

// separators are in the order in which they are preferred.
var separators = [...]rune{'\t', ';', ' ', ','}

// line is a line that holds more than separators.
type line struct {
	number  int
	text    string // without a comment's #
	comment bool
	timed   bool // as its Format is
	// buffer is shared by a file's lines, or package csv would allocate 4 KiB for each that has quotes.
	buffer *bufio.Reader
}

// failedFormula matches a row that starts with a spreadsheet's error, such as #N/A, #DIV/0!
// or the ### of a narrow column, which would otherwise be lost as a comment.
var failedFormula = pattern.Lazy{Text: `^\s*"?#((N/?[ABDV]|\p{Lu}/\p{Lu}|[¡¿]?[\p{Lu}/0]+[!?])"?([,;\t]| +[-#\d])|#+"?[,;\t] *"?[-#\d])`}

func readLines(r io.Reader, format Format) ([]line, error) {
	decoded, err := textfile.Read(r, format.MaxBytes)
	if err != nil {
		return nil, err
	}

	var lines []line
	at, buffer := Row{}, bufio.NewReader(nil)
	for text := range strings.SplitSeq(decoded, "\n") {
		at.Line++
		switch {
		case strings.ContainsRune(text, 0):
			return nil, at.Invalid("this is not text; save the file as CSV in UTF-8")
		case len(text) > maxLineBytes:
			return nil, at.Invalid("the line is over %d bytes", maxLineBytes)
		case strings.Trim(text, " \u00a0\t,;\"\x1a") == "" || strings.HasPrefix(text, "```"):
			continue
		case len(lines) > 2*format.MaxRows+maxPreamble: // which leaves room for a comment on every row
			return nil, at.Invalid("there are more than %d rows", format.MaxRows)
		}
		before, after, found := strings.Cut(text, "#")
		before = strings.TrimSpace(before)
		if found && (before == "" || before == `"`) && !failedFormula.Compiled().MatchString(text) {
			lines = append(lines, line{at.Line, before + after, true, format.Timed, buffer})
		} else {
			lines = append(lines, line{at.Line, text, false, format.Timed, buffer})
		}
	}
	return lines, nil
}

// findSeparator obeys and removes a "sep=" line, or else picks the separator of most lines.
// Names may hold any separator, so among names a header that fits its rows has the first say.
func (f Format) findSeparator(lines []line) (rune, []line) {
	if len(lines) > 0 {
		named, found := strings.CutPrefix(strings.ToLower(strings.Trim(lines[0].text, `"`)), "sep=")
		if separator, size := utf8.DecodeRuneInString(named); found && size == 1 {
			return separator, lines[1:]
		}
	}
	sample := slices.DeleteFunc(slices.Clone(lines[:min(len(lines), sampleLines)]), func(l line) bool { return l.comment })
	for _, separator := range ";,\t" {
		if f.Text && f.headsRows(sample, separator) {
			return separator, lines
		}
	}
	var votes [len(separators)]int
	for _, l := range sample {
		if i := l.vote(); i >= 0 {
			votes[i]++
		}
	}
	if most := slices.Max(votes[:]); most > 0 {
		return separators[slices.Index(votes[:], most)], lines
	}
	return ',', lines
}

// headsRows reports whether a separator splits a header, and makes data of every line below it.
func (f Format) headsRows(lines []line, separator rune) bool {
	header := slices.IndexFunc(lines, func(l line) bool {
		row, _ := l.split(separator) // a line that cannot be split names no columns
		return f.rename(row.Cells) >= 2
	})
	return header >= 0 && !slices.ContainsFunc(lines[header+1:], func(l line) bool { return !l.isData(separator) })
}

// vote returns the index of the first separator that makes data of a line, or else of the first that splits it, or -1.
func (l line) vote() int {
	if i := slices.IndexFunc(separators[:], func(s rune) bool { return l.isData(s) && l.suggests(s) }); i >= 0 {
		return i
	}
	return slices.IndexFunc(separators[:], l.suggests)
}

// isData reports whether a separator finds two numbers in a line, or the time that it needs.
func (l line) isData(separator rune) bool {
	row, _ := l.split(separator) // a line that cannot be split is no data
	return countNumbers(row.Cells) >= 2 || l.hasTime(row)
}

func (l line) suggests(separator rune) bool {
	row, _ := l.split(separator) // a line that cannot be split suggests nothing
	if len(row.Cells) < 2 {
		return false
	}
	if separator == ' ' {
		return countNumbers(row.Cells) == len(row.Cells)
	}
	// Tabs may only be lining up cells that something else separates.
	return separator != '\t' || row.Cells[0] != "" && strings.TrimRight(row.Cells[0], ",;") == row.Cells[0] || countNumbers(row.Cells) >= 2
}

func (l line) split(separator rune) (Row, error) {
	row := Row{Line: l.number}
	var cells []string
	switch {
	case separator == ' ':
		cells = strings.Fields(l.text)
	case !strings.Contains(l.text, `"`):
		unpadded := strings.TrimRight(l.text, string(separator))
		cells = strings.Split(unpadded, string(separator))
	default:
		l.buffer.Reset(strings.NewReader(strings.TrimRight(l.text, " ")))
		reader := csv.NewReader(l.buffer)
		reader.Comma, reader.TrimLeadingSpace = separator, separator != '\t'
		var err error
		cells, err = reader.Read()
		if err != nil {
			return row, row.Invalid("a quote is out of place, or is not closed on its line")
		}
	}
	used := 0
	for i := range cells {
		cells[i] = strings.TrimSpace(cells[i])
		if cells[i] != "" {
			used = i + 1
		}
	}
	if used > maxColumns {
		return row, row.Invalid("there are more than %d columns", maxColumns)
	}
	row.Cells = slices.Clone(cells[:used])
	return row, nil
}
