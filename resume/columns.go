package resume

import (
	"slices"
	"strings"

	"github.com/racekit-go/racekit/internal/table"
)

var fieldFormat = table.Format{
	MaxBytes: 1 << 20, MaxRows: maxCars, Text: true,
	Columns: [][]string{
		strings.Fields("name nom nombre nome"),
		strings.Fields("driver drivername fahrer pilote piloto pilota"),
		strings.Fields("car carname"),
		strings.Fields("entry"),
		strings.Fields("team"),
		strings.Fields("number carnumber carno"),
		strings.Fields("class carclass vehicleclass raceclass classname category klasse fahrzeugklasse kategorie classe categorie clase categoria"),
		strings.Fields("laps lap lapscompleted completedlaps lapsdone runden tours vueltas giri"),
		strings.Fields("fraction lapfraction fractionofthelap fractionoflap"),
		strings.Fields("retired dnf out"),
		strings.Fields("status finishstatus racestatus statut estado stato"),
	},
	Asides: strings.Fields(`pos position place rank grid start overall no nr num number id car vehicle driver team name
		best last fastest lap laps led total time gap interval diff behind to leader sector s speed points pts pit pits stops
		penalty penalties tyre tyres tire tires fuel make model manufacturer country nation nationality`),
}

// namingColumns can each name a car. Batch commands go by the driver, and a car or a team may be shared.
var namingColumns = []string{"name", "driver", "car", "entry", "team", "number"}

// fieldColumns says where in a row each part of a car is, or -1.
type fieldColumns struct {
	name, class, laps, fraction, retired, status int

	naming []int // all that could give the name
}

func findColumns(file *table.Table) (fieldColumns, error) {
	top := table.Row{Line: max(file.Header.Line, 1)}
	if len(file.Rows) == 0 {
		return fieldColumns{}, top.Invalid("the file has no cars")
	}
	header, first := file.Header.Cells, file.Rows[0]
	switch {
	case header != nil:
	case len(first.Cells) == 3:
		header = []string{"name", "laps", "fraction"}
	case len(first.Cells) <= 5:
		header = []string{"name", "class", "laps", "fraction", "retired"}
	default:
		return fieldColumns{}, first.Invalid("want 3 to 5 columns, or a header that names them, but found %d", len(first.Cells))
	}

	at := func(name string) int { return slices.Index(header, name) }
	c := fieldColumns{class: at("class"), laps: at("laps"), fraction: at("fraction"), retired: at("retired"), status: at("status")}
	for _, name := range namingColumns {
		if at(name) >= 0 {
			c.naming = append(c.naming, at(name))
		}
	}
	switch {
	case c.naming == nil:
		return c, top.Invalid("the header has no name column")
	case c.laps < 0:
		return c, top.Invalid("the header has no laps column")
	case c.fraction < 0:
		return c, top.Invalid("the header has no fraction column")
	}
	c.name = c.naming[0]
	return c, c.checkUnknown(file)
}

// checkUnknown refuses a column that could be one which the file seems to lack.
func (c fieldColumns) checkUnknown(file *table.Table) error {
	lacksClass, lacksRetired := c.class < 0, c.retired < 0 && c.status < 0
	for _, column := range file.Unknown {
		values := file.Values(column)
		// One value tells no cars apart, and numbers of more than a digit are measurements.
		if len(values) < 2 || table.AllNumbers(values) && slices.ContainsFunc(values, func(v string) bool { return len(v) > 1 }) {
			continue
		}
		groupsCars := len(values) < len(file.Rows) || slices.ContainsFunc(values, func(v string) bool { return isBlank(v) || isOneOf(v, no) })
		switch {
		case lacksClass && lacksRetired:
			return file.Unread(column, "call it class, status or retired")
		case lacksClass:
			return file.Unread(column, "call it class")
		case lacksRetired && groupsCars:
			return file.Unread(column, "call it status or retired")
		}
	}
	return nil
}
