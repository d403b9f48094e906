package main

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/racekit-go/racekit/internal/names"
	"github.com/racekit-go/racekit/internal/table"
	"github.com/racekit-go/racekit/scoring"
)

// numbered matches a place such as 3, 3.0, 3., 3rd, P3 or =3.
var numbered = regexp.MustCompile(`^(?i:[PT=] ?)?0*([1-9]\d{0,3})(?i:[.,]0{0,2}|st|nd|rd|th|[º°])?[=*†‡]?$`)

// yes and no match what a spreadsheet writes for true and false.
var (
	yes = regexp.MustCompile(`^(?i:0*1([.,]0*)?(e\+0+)?|true|t|yes|y|x|✓|wahr|ja|vrai|oui|verdadero|s[ií])$`)
	no  = regexp.MustCompile(`^(?i:0+([.,]0*)?(e\+0+)?|false|f|no|n|falsch|nein|faux|non|falso)$`)
)

func isNo(cell string) bool { return no.MatchString(cell) }

// statusWords are those for each way that a race can end.
var statusWords = map[scoring.Status][]string{
	scoring.Finished:     strings.Fields("finished classified lapped running ok"),
	scoring.Retired:      strings.Fields("dnf ret r retired didnotfinish nc notclassified"),
	scoring.DidNotStart:  strings.Fields("dns didnotstart dnq didnotqualify dnpq wd withdrawn"),
	scoring.Disqualified: strings.Fields("dsq dq disqualified ex excluded"),
}

func statusNamed(cell string) (_ scoring.Status, ok bool) {
	for status, words := range statusWords {
		if slices.Contains(words, table.Spelling(cell)) {
			return status, true
		}
	}
	return 0, false
}

// readResult returns one with no Name, and with no Place if the row has no number.
func (c columns) readResult(file *table.Table, row table.Row) (scoring.Result, error) {
	place := names.Tidy(row.Cell(c.place))
	result := scoring.Result{Class: names.Key(row.Cell(c.class))}
	status, named := statusNamed(place)
	if !named || status == scoring.Finished {
		var err error
		status, err = c.readStatus(row)
		if err != nil {
			return result, err
		}
		result.Place = c.readPlace(file, row)
		if result.Place == 0 && (status == scoring.Finished || strings.Trim(place, "-–—") != "") {
			return result, row.Invalid("place is %.40q; write a number from 1 to 9999, DNF, NC, DNS or DSQ", place)
		}
	}
	result.Finished = status == scoring.Finished
	result.Retired = status == scoring.Retired
	result.DidNotStart = status == scoring.DidNotStart
	result.Disqualified = status == scoring.Disqualified
	return result, nil
}

// readPlace returns 0 unless the cell has a number that can be a place.
func (c columns) readPlace(file *table.Table, row table.Row) int {
	if parts := numbered.FindStringSubmatch(names.Tidy(row.Cell(c.place))); parts != nil {
		place, _ := strconv.Atoi(parts[1])
		return place
	}
	if number, err := file.Number(row, c.place, "place"); err == nil && number >= 1 && number <= 9999 && number == math.Trunc(number) {
		return int(number)
	}
	return 0
}

// readStatus goes by whichever columns the file has. Without any, a car finished.
func (c columns) readStatus(row table.Row) (scoring.Status, error) {
	if status, ok := statusNamed(row.Cell(c.status)); ok && status != scoring.Finished {
		return status, nil
	}
	column, heading := c.finished, "finished"
	if column < 0 {
		column, heading = c.status, "status"
	}
	cell := names.Tidy(row.Cell(column))
	if status, ok := statusNamed(cell); ok {
		return status, nil
	}
	switch retired := names.Tidy(row.Cell(c.retired)); {
	case yes.MatchString(cell):
		return scoring.Finished, nil
	case isNo(cell):
		return scoring.Retired, nil
	case cell != "" || c.finished >= 0:
		return 0, row.Invalid("%s is %.40q; write 1 if the car finished, or else 0, DNF, DNS or DSQ", heading, cell)
	case retired != "" && !isNo(retired): // which may give the reason
		return scoring.Retired, nil
	}
	return scoring.Finished, nil
}
