package timing

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/racekit-go/racekit/internal/names"
	"github.com/racekit-go/racekit/internal/table"
)

// A Sheet is one car's crossings of the line, as a file lists them.
type Sheet struct {
	Name, Class string
	Times       []time.Duration // in order
}

var crossingsFormat = table.Format{
	MaxBytes: 64 << 20, MaxRows: 500_000, Text: true, Timed: true,
	Columns: [][]string{
		strings.Fields("car carname carid kart vehicle fahrzeug auto voiture coche"),
		strings.Fields("number carnumber carno no nr num startnumber startnummer numero"),
		strings.Fields("name nom nombre nome"),
		strings.Fields("transponder"),
		strings.Fields("team"),
		strings.Fields("driver drivername fahrer pilote piloto pilota"),
		strings.Fields("class carclass vehicleclass raceclass classname category klasse kategorie classe categorie clase categoria"),
		strings.Fields("elapsed elapsedtime elapseds elapsedseconds racetime sessiontime totaltime"),
		strings.Fields("time times timesec timeseconds seconds crossing crossingtime zeit temps tiempo tempo"),
	},
	Asides: strings.Fields("pos position place rank id lap laps time number gap interval sector s speed pit make model manufacturer country"),
}

// ReadCrossings reads a race from CSV, as people and spreadsheets save it: a row for each lap
// completed, in any order. The columns are car, class and time, in that order or as a header
// names them, and class may be left out. A time runs from the start, and is written as
// 1:40:48.134, 1:12.605 or seconds. The sheets come in order of name.
//
// Cars 01 and 1 differ. Names that differ only by case, spacing or Unicode spelling are one car,
// unless they lap at the same time, and such classes are one class. A row of totals is left out.
//
// An error in the file names its line and matches sim.ErrInvalid. A file may have
// 500,000 rows and be 64 MiB.
func ReadCrossings(r io.Reader) ([]Sheet, error) {
	sheets, err := readSheets(r)
	if err != nil {
		return nil, fmt.Errorf("timing: %w", err)
	}
	return sheets, nil
}

func readSheets(r io.Reader) ([]Sheet, error) {
	file, err := table.Read(r, crossingsFormat)
	if err != nil {
		return nil, err
	}
	at, err := findColumns(file)
	if err != nil {
		return nil, err
	}
	crossings, err := readRows(file, at)
	if err != nil {
		return nil, err
	}
	unifyNames(crossings)
	var sheets []Sheet
	index := map[string]int{}
	for _, c := range crossings {
		row, name, class, crossed := c.row, c.name, c.class, c.at
		if name == "" {
			return nil, row.Invalid("the car, in column %d, is missing", at.name+1)
		}
		if _, known := index[name]; !known {
			index[name] = len(sheets)
			sheets = append(sheets, Sheet{Name: name})
		}
		sheet := &sheets[index[name]]
		switch {
		case len(sheets) > maxCars:
			return nil, row.Invalid("there are more than %d cars", maxCars)
		case max(len(name), len(class)) > maxNameBytes:
			return nil, row.Invalid("the car or its class is over %d bytes", maxNameBytes)
		case crossed > maxTime:
			return nil, row.Invalid("time is %.40q, which is over %v hours", row.Cell(at.time), maxTime.Hours())
		case class == "" || class == sheet.Class:
		case sheet.Class != "" && names.Key(class) != names.Key(sheet.Class):
			return nil, row.Invalid("car %.40q is in class %.40q here, and in %.40q above", name, class, sheet.Class)
		default:
			sheet.Class = min(cmp.Or(sheet.Class, class), class)
		}
		sheet.Times = append(sheet.Times, crossed)
	}
	tidy(sheets)
	return sheets, nil
}

// tidy leaves nothing that depends on the order of the rows.
func tidy(sheets []Sheet) {
	slices.SortFunc(sheets, func(a, b Sheet) int { return cmp.Compare(a.Name, b.Name) })
	spellings := map[string]string{}
	for _, sheet := range sheets {
		slices.Sort(sheet.Times)
		key := names.Key(sheet.Class)
		spellings[key] = min(cmp.Or(spellings[key], sheet.Class), sheet.Class)
	}
	for i, sheet := range sheets {
		sheets[i].Class = spellings[names.Key(sheet.Class)]
	}
}

// columns says where in a row each part of a crossing is, or -1.
type columns struct{ name, class, time int }

func findColumns(file *table.Table) (columns, error) {
	top := table.Row{Line: max(file.Header.Line, 1)}
	if len(file.Rows) == 0 {
		return columns{}, top.Invalid("the file has no crossings")
	}
	header, first := file.Header.Cells, file.Rows[0]
	switch {
	case header != nil:
	case len(first.Cells) == 2:
		header = []string{"car", "time"}
	case len(first.Cells) == 3:
		header = []string{"car", "class", "time"}
	default:
		return columns{}, first.Invalid("want car, class and time, or a header that names them, but found %d columns", len(first.Cells))
	}
	firstOf := table.Row{Cells: header}.Find
	c := columns{firstOf("car", "number", "name", "transponder", "team", "driver"), firstOf("class"), firstOf("elapsed", "time")}
	switch {
	case c.name < 0:
		return c, top.Invalid("the header has no car column")
	case c.time < 0:
		return c, top.Invalid("the header has no time column, for the time since the start")
	}
	// Beside a number, "car" may be the model, which cars share. A number for each row is no car's.
	if number := firstOf("number"); number >= 0 && len(file.Values(number)) < len(file.Rows) &&
		follows(file, c.name, number) && !follows(file, number, c.name) {
		return c, top.Invalid(`one car has several numbers; add "note" to the heading of column %d or %d, whichever does not name the car`, c.name+1, number+1)
	}
	for _, column := range file.Unknown {
		if c.class < 0 && len(file.Values(column)) > 1 && follows(file, column, c.name) {
			return c, file.Unread(column, "call it class")
		}
	}
	return c, nil
}

// follows reports whether rows that agree in the key column always agree in another.
func follows(file *table.Table, column, key int) bool {
	values := map[string]string{}
	for _, row := range file.Rows {
		if value, seen := values[row.Cell(key)]; seen && value != row.Cell(column) {
			return false
		}
		values[row.Cell(key)] = row.Cell(column)
	}
	return true
}
