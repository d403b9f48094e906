package main

import (
	"slices"
	"strings"

	"github.com/racekit-go/racekit/internal/table"
)

var resultsFormat = table.Format{
	MaxBytes: 64 << 20, MaxRows: 1_000_000, Text: true,
	Columns: [][]string{
		strings.Fields("season year saison jahr"),
		strings.Fields("round rnd roundno roundnumber lauf manche"),
		strings.Fields("event eventname eventid grandprix gp"),
		strings.Fields("race racename raceid raceno racenumber match matchid rennen course carrera gara"),
		strings.Fields("kind session heat"),
		strings.Fields("driverid playerid"),
		strings.Fields("driver drivername player playername fahrer pilote piloto pilota"),
		strings.Fields("name fullname nom nombre nome"),
		strings.Fields("place position pos placing rank result finishposition finishingposition finishpos platz posicion posizione"),
		strings.Fields("finished isfinished hasfinished didfinish completed classified"),
		strings.Fields("retired dnf didnotfinish"),
		strings.Fields("status"),
		strings.Fields("class category division klasse"),
	},
	Asides: strings.Fields(`no nr number car team constructor make model grid start starting qualifying position pos lap laps led best fastest
		time gap interval s date country nationality id row index pit stops points pts track circuit venue`),
}

// columns says where in a row each part of a result is, or -1.
type columns struct {
	race                                            []int // which together name it
	driver, place, finished, retired, status, class int
}

func findColumns(file *table.Table) (columns, error) {
	top := table.Row{Line: max(file.Header.Line, 1)}
	if len(file.Rows) == 0 {
		return columns{}, top.Invalid("the file has no results")
	}
	header := file.Header.Cells
	if header == nil {
		header = []string{"race", "driver", "place", "finished"}
		if width := len(file.Rows[0].Cells); width != len(header) {
			return columns{}, file.Rows[0].Invalid("want race, driver, place and finished, or a header that names them, but found %d columns", width)
		}
	}
	firstOf := table.Row{Cells: header}.Find
	c := columns{
		driver: firstOf("driverid", "driver", "name"), place: firstOf("place"),
		finished: firstOf("finished"), retired: firstOf("retired"), status: firstOf("status"), class: firstOf("class"),
	}
	for _, heading := range []string{"season", "round", "event", "race", "kind"} {
		if i := firstOf(heading); i >= 0 {
			c.race = append(c.race, i)
		}
	}
	switch {
	case firstOf("round", "event", "race") < 0:
		return c, top.Invalid("the header has no race column")
	case c.driver < 0:
		return c, top.Invalid("the header has no driver column")
	case c.place < 0:
		return c, top.Invalid("the header has no place column")
	}
	for _, column := range file.Unknown {
		if max(c.finished, c.retired, c.status) < 0 && slices.ContainsFunc(file.Values(column), isNo) {
			return c, file.Unread(column, "call it finished if it says who did")
		}
	}
	return c, nil
}

// isNoResult reports whether a row is a total, or the header again.
func (c columns) isNoResult(row table.Row) bool {
	driver, place := row.Cell(c.driver), row.Cell(c.place)
	if isHeading(driver) && isHeading(place) {
		return true
	}
	isTotal := func(cell string) bool { return table.IsTotal(cell) || table.SubtotalOf(cell) != "" }
	race := row.Cell(c.race[0])
	if driver == "" || place == "" {
		return slices.ContainsFunc([]string{row.Cell(0), race, driver}, isTotal)
	}
	return table.IsTotal(driver) && (race == "" || table.IsTotal(race))
}

func isHeading(cell string) bool {
	spelling := table.Spelling(cell)
	return slices.ContainsFunc(resultsFormat.Columns, func(spellings []string) bool { return slices.Contains(spellings, spelling) })
}
