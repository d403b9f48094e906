package main

import (
	"cmp"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/racekit-go/racekit/internal/names"
	"github.com/racekit-go/racekit/internal/table"
	"github.com/racekit-go/racekit/scoring"
)

// A line is one row of a results file.
type line struct {
	row      table.Row
	race     int // from 0, in order of first mention
	sprint   bool
	id, name string
	result   scoring.Result // with no Name, and no Place if it has no number
	points   int
	noPoints bool // the cell is empty
}

// raceKey tells one race of a file from another.
type raceKey struct {
	event  string
	sprint bool
}

func readLines(r io.Reader) (lines []line, hasPoints bool, err error) {
	file, err := table.Read(r, resultsFormat)
	if err != nil {
		return nil, false, err
	}
	at, err := findColumns(file)
	if err != nil {
		return nil, false, err
	}
	var race raceKey
	races := map[raceKey]int{}
	for _, row := range file.Rows {
		if at.isNoResult(row) {
			continue
		}
		race, err = at.readRace(row, race)
		if err != nil {
			return nil, false, err
		}
		if _, known := races[race]; !known {
			races[race] = len(races)
		}
		if len(races) > maxRounds {
			return nil, false, row.Invalid("there are more than %d races", maxRounds)
		}
		l := line{row: row, race: races[race], sprint: race.sprint, id: row.Cell(at.id), name: row.Cell(at.driver)}
		l.result, err = at.readResult(row)
		if err != nil {
			return nil, false, err
		}
		l.points, err = at.readPoints(file, row)
		if err != nil {
			return nil, false, err
		}
		l.noPoints = row.Cell(at.points) == ""
		lines = append(lines, l)
	}
	if lines == nil {
		return nil, false, file.Rows[0].Invalid("the file has no results")
	}
	return lines, at.points >= 0, nil
}

// isNoResult reports whether a row is a total, or the header again.
func (c columns) isNoResult(row table.Row) bool {
	driver, place := row.Cell(c.driver), row.Cell(c.place)
	if isHeading(driver) && isHeading(place) {
		return true
	}
	if driver == "" || place == "" && row.Cell(c.status) == "" {
		labels := []string{row.Cell(0), row.Cell(c.event[0]), row.Cell(c.kind), driver, place}
		return slices.ContainsFunc(labels, func(cell string) bool { return table.IsTotal(cell) || table.SubtotalOf(cell) != "" })
	}
	return table.IsTotal(driver) && (row.Cell(c.event[0]) == "" || table.IsTotal(row.Cell(c.event[0])))
}

func isHeading(cell string) bool {
	spelling := table.Spelling(cell)
	return slices.ContainsFunc(resultsFormat.Columns, func(spellings []string) bool { return slices.Contains(spellings, spelling) })
}

var raceWords = strings.Fields("race r grandprix gp feature featurerace main mainrace rennen course carrera gara")

func isSprint(kind string) bool {
	return slices.Contains(strings.Fields("sprint s spr sr sprintrace sprintrennen"), table.Spelling(kind))
}

// readRace takes empty cells to be as in the row above, since that is how a spreadsheet saves merged ones.
func (c columns) readRace(row table.Row, above raceKey) (raceKey, error) {
	var parts []string
	for _, column := range c.event {
		parts = append(parts, names.Key(row.Cell(column)))
	}
	race := above
	if cmp.Or(parts...) != "" {
		race = raceKey{event: strings.Join(parts, "\n")}
	}
	switch kind := row.Cell(c.kind); {
	case race.event == "":
		return race, row.Invalid("the event is missing")
	case isSprint(kind):
		race.sprint = true
	case slices.Contains(raceWords, table.Spelling(kind)):
		race.sprint = false
	case kind != "":
		return race, row.Invalid("kind is %.40q; write race or sprint", kind)
	}
	return race, nil
}

// numbered matches a place such as 3, 3.0, 3., 3rd, P3 or =3.
var numbered = regexp.MustCompile(`^(?i:[PT=] ?)?(\d+)(?i:[.,]0*|st|nd|rd|th|[º°])?[=*†‡]?$`)

// unplaced has the words for each result without a number.
var unplaced = []struct {
	words  []string
	result scoring.Result
}{
	{strings.Fields("dnf ret r retired didnotfinish"), scoring.Result{Retired: true, NotClassified: true}},
	{strings.Fields("nc n notclassified unclassified"), scoring.Result{NotClassified: true}},
	{strings.Fields("dns didnotstart dnq didnotqualify dnpq dnp dna wd w withdrawn withdrew"), scoring.Result{DidNotStart: true}},
	{strings.Fields("dsq dq d disq disqualified ex exc excluded"), scoring.Result{Disqualified: true}},
}

func unplacedResult(word string) (_ scoring.Result, ok bool) {
	for _, u := range unplaced {
		if slices.Contains(u.words, table.Spelling(word)) {
			return u.result, true
		}
	}
	return scoring.Result{}, false
}

// readResult goes by the place, and by any status column. A car that retired but has a number was classified.
func (c columns) readResult(row table.Row) (scoring.Result, error) {
	place := names.Tidy(row.Cell(c.place))
	if result, ok := unplacedResult(place); ok {
		return result, nil
	}
	if result, ok := unplacedResult(row.Cell(c.status)); ok && (isBlank(place) || !result.Retired) {
		return result, nil
	}
	if parts := numbered.FindStringSubmatch(place); parts != nil {
		if number, err := strconv.Atoi(parts[1]); err == nil && number >= 1 && number <= maxPlace {
			return scoring.Result{Place: number, Finished: true}, nil
		}
	}
	return scoring.Result{}, row.Invalid("place is %.40q; write a number from 1 to %d, DNF, NC, DNS or DSQ", place, maxPlace)
}

func (c columns) readPoints(file *table.Table, row table.Row) (int, error) {
	if isBlank(row.Cell(c.points)) {
		return 0, nil
	}
	number, err := file.Number(row, c.points, "points")
	if err != nil {
		return 0, err
	}
	points, ok := fromPoints(number)
	if !ok {
		return 0, row.Invalid("points is %v, which is beyond %d", number, maxPoints)
	}
	return points, nil
}

func isBlank(cell string) bool { return strings.Trim(cell, "-–—") == "" }
