package main

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/racekit-go/racekit/internal/names"
	"github.com/racekit-go/racekit/internal/table"
	"github.com/racekit-go/racekit/scoring"
)

const (
	maxField = 128
	maxRaces = 100_000
	maxDays  = 28 // which keeps the last race before the year 10,000
)

// A line is one row of a results file.
type line struct {
	row    table.Row
	race   int // from 0, in order of first mention
	result scoring.Result
}

// readRaces returns a file's races in order of first mention.
func readRaces(r io.Reader) ([]race, error) {
	file, err := table.Read(r, resultsFormat)
	if err != nil {
		return nil, err
	}
	at, err := findColumns(file)
	if err != nil {
		return nil, err
	}
	races, lines, err := at.readLines(file)
	if err != nil {
		return nil, err
	}
	if lines == nil {
		return nil, file.Rows[0].Invalid("the file has no results")
	}
	unifyNames(lines)

	for _, l := range lines {
		race := &races[l.race]
		switch name := l.result.Name; {
		case name == "":
			return nil, l.row.Invalid("the driver is missing")
		case len(name) > scoring.MaxPlayerBytes:
			return nil, l.row.Invalid("the driver's name is over %d bytes", scoring.MaxPlayerBytes)
		case slices.ContainsFunc(race.results, func(r scoring.Result) bool { return r.Name == name }):
			return nil, l.row.Invalid(`%.40q is in race %.40q twice; give each race its own name, and namesakes a column "driver id"`, name, race.name)
		case len(race.results) == maxField:
			return nil, l.row.Invalid("race %.40q has more than %d drivers", race.name, maxField)
		case !l.result.DidNotStart: // in a league's results, that is somebody who was not there
			race.results = append(race.results, l.result)
		}
	}
	for _, race := range races {
		placeTheRest(race.results)
	}
	if !slices.ContainsFunc(races, func(r race) bool { return len(r.results) > 1 }) {
		return nil, file.Rows[0].Invalid("no race has two drivers")
	}
	return races, nil
}

// readLines returns the races without their results. It takes an empty cell of a race's name
// to be as in the row above, since that is how a spreadsheet saves merged ones.
func (c columns) readLines(file *table.Table) (races []race, lines []line, err error) {
	parts, numberOf := make([]string, len(c.race)), map[string]int{}
	for _, row := range file.Rows {
		if c.isNoResult(row) {
			continue
		}
		for i, column := range c.race {
			parts[i] = cmp.Or(row.Cell(column), parts[i])
		}
		name := strings.TrimSpace(strings.Join(parts, " "))
		key := names.Key(name)
		if key == "" {
			return nil, nil, row.Invalid("the race is missing")
		}
		if _, known := numberOf[key]; !known {
			numberOf[key] = len(races)
			races = append(races, race{name: name})
		}
		if len(races) > maxRaces {
			return nil, nil, row.Invalid("there are more than %d races", maxRaces)
		}
		result, err := c.readResult(file, row)
		if err != nil {
			return nil, nil, err
		}
		result.Name = row.Cell(c.driver)
		lines = append(lines, line{row, numberOf[key], result})
	}
	return races, lines, nil
}

// unifyNames spells each driver's name one way. Spellings that meet in a race are different drivers.
func unifyNames(lines []line) {
	written := make([]string, len(lines))
	for i, l := range lines {
		written[i] = l.result.Name
	}
	meetInARace := func(spellings [][]int) bool {
		spellingIn := map[int]int{}
		for spelling, rows := range spellings {
			for _, row := range rows {
				if other, raced := spellingIn[lines[row].race]; raced && other != spelling {
					return true
				}
				spellingIn[lines[row].race] = spelling
			}
		}
		return false
	}
	for i, name := range names.Unify(written, meetInARace) {
		lines[i].result.Name = name
	}
}

// placeTheRest puts the results that have no number behind the others, in the order of the file.
func placeTheRest(results []scoring.Result) {
	last := 0
	for _, r := range results {
		last = max(last, r.Place)
	}
	for i := range results {
		if results[i].Place == 0 {
			last++
			results[i].Place = last
		}
	}
}
