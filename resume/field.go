package resume

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/racekit-go/racekit/internal/names"
	"github.com/racekit-go/racekit/internal/table"
	"github.com/racekit-go/racekit/sim"
)

// ReadField reads a field from CSV, as people and spreadsheets save it. The columns are
// name, class, laps, fraction and retired (yes or no), in that order or as a header names
// them. Class and retired may be left out. A header may have driver, car, entry, team or number
// for name, and the first of those is used; it may have status (running or DNF) for retired.
// Classes that differ only by case, spacing, a full stop or Unicode spelling are one. A row of totals is left out.
//
// Any other column is refused if it could hold the classes or the retirements, unless its heading has the word "note".
//
// An error in the file names its line and matches [sim.ErrInvalid]. A file may be 1 MiB.
func ReadField(r io.Reader) ([]Car, error) {
	field, err := readField(r)
	if err != nil {
		return nil, fmt.Errorf("resume: %w", err)
	}
	return field, nil
}

func readField(r io.Reader) ([]Car, error) {
	file, err := table.Read(r, fieldFormat)
	if err != nil {
		return nil, err
	}
	columns, err := findColumns(file)
	if err != nil {
		return nil, err
	}
	var field []Car
	seen, lineOf := map[string]bool{}, map[string]int{}
	for _, row := range file.Rows {
		if columns.isTotal(file, row) {
			continue
		}
		car, err := columns.readCar(file, row)
		if err != nil {
			return nil, err
		}
		if err := validateCar(car, seen); err != nil {
			return nil, row.Invalid("%s", strings.TrimPrefix(err.Error(), sim.ErrInvalid.Error()+": "))
		}
		// The car keeps its name as written, since a server must match it.
		name := names.Tidy(car.Name)
		if lineOf[name] != 0 {
			return nil, row.Invalid("the name %.40q is on line %d too, in another Unicode spelling or with other spaces", car.Name, lineOf[name])
		}
		lineOf[name] = row.Line
		field = append(field, car)
	}
	spellClassesAlike(field)
	return field, nil
}

// isTotal reports whether a row is named as a total, and has no fraction or has the laps of several others together.
func (c fieldColumns) isTotal(file *table.Table, row table.Row) bool {
	if !table.IsTotal(row.Cell(c.name)) {
		return false
	}
	var sum, most float64
	for _, other := range file.Rows {
		if laps, err := file.Number(other, c.laps, "laps"); err == nil && other.Line != row.Line {
			sum += laps
			most = max(most, laps)
		}
	}
	laps, _ := file.Number(row, c.laps, "laps") // readCar reports a bad one
	return row.Cell(c.fraction) == "" || laps == sum && sum > most
}

// spellClassesAlike gives each class one of its spellings, whatever the order of the field.
func spellClassesAlike(field []Car) {
	key := func(c Car) string { return strings.Trim(names.Key(c.Class), ".") }
	spellings := map[string]string{}
	for _, car := range field {
		spellings[key(car)] = min(cmp.Or(spellings[key(car)], car.Class), car.Class)
	}
	for i, car := range field {
		field[i].Class = spellings[key(car)]
	}
}

func (c fieldColumns) readCar(file *table.Table, row table.Row) (Car, error) {
	car := Car{Name: row.Cell(c.name), Class: norm.NFC.String(row.Cell(c.class))}
	if car.Name == "" {
		return car, row.Invalid("the name, in column %d, is missing", c.name+1)
	}
	laps, err := file.Number(row, c.laps, "laps")
	if err != nil {
		return car, err
	}
	if laps != math.Trunc(laps) || math.Abs(laps) > maxLaps {
		return car, row.Invalid("laps is %v, which is not a whole number up to %d", laps, maxLaps)
	}
	car.Laps = int(laps)
	car.Fraction, err = file.Number(row, c.fraction, "fraction")
	if err != nil {
		return car, err
	}
	car.Retired, err = c.readRetired(row)
	if err != nil || car.Retired {
		return car, err
	}
	for i, cell := range row.Cells {
		if !slices.Contains(c.naming, i) && i != c.class && isOneOf(cell, stopped) {
			return car, row.Invalid("column %d, %.40q, says %.40q, but the car is not retired; give that in a status column", i+1, file.Header.Cell(i), cell)
		}
	}
	return car, nil
}

// readRetired goes by the retired cell, and by the status if that is empty.
func (c fieldColumns) readRetired(row table.Row) (bool, error) {
	switch retired, status := row.Cell(c.retired), row.Cell(c.status); {
	case isOneOf(retired, yes) || isOneOf(retired, stopped):
		return true, nil
	case isOneOf(retired, no):
		return false, nil
	case !isBlank(retired):
		return false, row.Invalid("retired is %.40q; write yes or no", retired)
	case isOneOf(status, stopped):
		return true, nil
	case !isBlank(status) && !isOneOf(status, running):
		return false, row.Invalid("status is %.40q; write running or DNF", status)
	}
	return false, nil
}

// What a cell may say. A status of "out" is left out: timing screens use it for leaving the pits, too.
var (
	yes     = strings.Fields("yes y true 1 x ja wahr oui vrai si")
	no      = strings.Fields("no n false 0 nein falsch non faux")
	stopped = strings.Fields("dnf ret retired didnotfinish dns didnotstart dq dsq disqualified withdrawn ausgefallen abandon")
	running = strings.Fields("running run racing active ok ontrack pit pits inpit inpits finished finishednormally classified none")
)

func isOneOf(cell string, words []string) bool {
	// A number's sign and point are not mere spelling: -1 is no yes.
	return slices.Contains(words, cell) || !table.AllNumbers([]string{cell}) && slices.Contains(words, table.Spelling(cell))
}

func isBlank(cell string) bool { return strings.Trim(cell, "-–—") == "" }
