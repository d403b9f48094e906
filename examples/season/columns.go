package main

import (
	"slices"
	"strings"

	"github.com/racekit-go/racekit/internal/table"
)

var resultsFormat = table.Format{
	MaxBytes: 16 << 20, MaxRows: 100_000, Text: true, Timed: true,
	Columns: [][]string{
		strings.Fields("event eventname eventid grandprix gp veranstaltung epreuve evento"),
		strings.Fields("race racename raceid raceno racenumber rennen course carrera gara"),
		strings.Fields("round rnd rd roundno roundnumber lauf manche"),
		strings.Fields("track circuit venue strecke"),
		strings.Fields("kind type session sessiontype racetype eventtype art typ tipo"),
		strings.Fields("driver drivername fahrer pilote piloto pilota"),
		strings.Fields("name fullname nom nombre nome"),
		strings.Fields("driverid playerid"),
		strings.Fields("place position pos placing finish finishposition finishingposition finishpos positiontext platz posicion posizione"),
		strings.Fields("result rank classification"),
		strings.Fields("status"),
		strings.Fields("points pts point score punkte puntos punti pontos punten"),
		strings.Fields("season year saison jahr"),
		strings.Fields("class category division klasse"),
	},
	Asides: strings.Fields(`no nr number car team constructor make model grid start starting qualifying position pos lap laps led best fastest
		time retired gap interval s date country nationality id row index pit stops`),
}

// columns says where in a row each part of a result is, or -1.
type columns struct {
	event                                   []int // which together name it
	kind, driver, id, place, status, points int
}

func findColumns(file *table.Table) (columns, error) {
	top := table.Row{Line: max(file.Header.Line, 1)}
	if len(file.Rows) == 0 {
		return columns{}, top.Invalid("the file has no results")
	}
	header := file.Header.Cells
	if header == nil {
		header = []string{"event", "kind", "driver", "place", "points"}
		width := len(file.Rows[0].Cells)
		if width < len(header)-1 || width > len(header) {
			return columns{}, file.Rows[0].Invalid("want event, kind, driver, place and points, or a header that names them, but found %d columns", width)
		}
		header = header[:width]
	}
	firstOf := table.Row{Cells: header}.Find
	c := columns{
		kind: firstOf("kind"), driver: firstOf("driver", "name", "driverid"), id: firstOf("driverid"),
		place: firstOf("place", "result"), status: firstOf("status"), points: firstOf("points"),
	}
	for i, heading := range header {
		if slices.Contains([]string{"event", "race", "round", "track"}, heading) {
			c.event = append(c.event, i)
		}
	}
	switch {
	case c.event == nil:
		return c, top.Invalid("the header has no event column")
	case c.driver < 0:
		return c, top.Invalid("the header has no driver column")
	case c.place < 0:
		return c, top.Invalid("the header has no place column")
	}
	if len(filled(file, c.points)) == 0 {
		c.points = -1
	}
	for _, heading := range []string{"season", "class"} {
		if values := filled(file, firstOf(heading)); len(values) > 1 {
			return c, top.Invalid(`a table is of one %s, but the file has %.40q and %.40q; split it, or add "note" to that heading`, heading, values[0], values[1])
		}
	}
	return c, c.checkUnknown(file)
}

// checkUnknown refuses a column that could hold the kinds, or points that would otherwise be missed.
func (c columns) checkUnknown(file *table.Table) error {
	for _, column := range file.Unknown {
		values, heading := filled(file, column), table.Spelling(file.Header.Cell(column))
		switch {
		case len(values) == 0:
		case c.kind < 0 && (isSprint(heading) || slices.ContainsFunc(values, isSprint)):
			return file.Unread(column, "call it kind, with race or sprint in each row")
		case c.points < 0 && table.AllNumbers(values):
			return file.Unread(column, "call it points")
		case strings.Contains(heading, "bonus") && table.AllNumbers(values):
			return file.Unread(column, "add it to the points")
		}
	}
	return nil
}

// filled returns the different texts in a column, without the empty one.
func filled(file *table.Table, column int) []string {
	return slices.DeleteFunc(file.Values(column), func(text string) bool { return text == "" })
}
