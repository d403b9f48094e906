package resume

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/racekit-go/racekit/internal/table"
	"github.com/racekit-go/racekit/sim"
)

var fieldFormat = table.Format{
	MaxBytes: 1 << 20, MaxRows: MaxCars, Text: true,
	Columns: [][]string{
		strings.Fields("name driver drivername car carname team entry"),
		strings.Fields("class carclass category"),
		strings.Fields("laps lap lapscompleted completedlaps lapsdone"),
		strings.Fields("fraction lapfraction fractionofthelap fractionoflap"),
		strings.Fields("retired dnf out"),
	},
}

// ReadField reads a field from CSV, as people and spreadsheets save it. The columns are
// name, class, laps, fraction and retired (yes or no), in that order or as a header names
// them. Class and retired may be left out. Classes that differ only by case, spacing or a full stop are one.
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
	top := table.Row{Line: max(file.Header.Line, 1)}
	if len(file.Rows) == 0 {
		return nil, top.Invalid("the file has no cars")
	}
	header := file.Header.Cells
	if header == nil {
		if header = []string{"name", "class", "laps", "fraction", "retired"}; len(file.Rows[0].Cells) == 3 {
			header = []string{"name", "laps", "fraction"}
		}
	}
	for _, name := range []string{"name", "laps", "fraction"} {
		if !slices.Contains(header, name) {
			return nil, top.Invalid("the header has no %s column", name)
		}
	}

	var field []Car
	seen, classes := map[string]bool{}, map[string]string{}
	for _, row := range file.Rows {
		car, err := readCar(file, row, header)
		if err != nil {
			return nil, err
		}
		if err := car.validate(seen); err != nil {
			return nil, row.Invalid("%s", strings.TrimPrefix(err.Error(), sim.ErrInvalid.Error()+": "))
		}
		class := classKey(car.Class)
		field, classes[class] = append(field, car), min(cmp.Or(classes[class], car.Class), car.Class)
	}
	for i := range field {
		field[i].Class = classes[classKey(field[i].Class)]
	}
	return field, nil
}

func classKey(class string) string {
	return strings.ToLower(strings.Trim(strings.ReplaceAll(class, " ", ""), "."))
}

func readCar(file *table.Table, row table.Row, header []string) (Car, error) {
	text := func(name string) string { return row.Cell(slices.Index(header, name)) }
	car := Car{Name: text("name"), Class: text("class")}
	laps, err := file.Number(row, slices.Index(header, "laps"), "laps")
	if err != nil {
		return car, err
	}
	if laps != math.Trunc(laps) || math.Abs(laps) > MaxLaps {
		return car, row.Invalid("laps is %v, which is not a whole number up to %d", laps, MaxLaps)
	}
	car.Laps = int(laps)
	if car.Fraction, err = file.Number(row, slices.Index(header, "fraction"), "fraction"); err != nil {
		return car, err
	}
	switch strings.ToLower(text("retired")) {
	case "yes", "y", "true", "1", "x", "dnf", "retired":
		car.Retired = true
	case "", "no", "n", "false", "0":
	default:
		return car, row.Invalid("retired is %.40q; write yes or no", text("retired"))
	}
	return car, nil
}
