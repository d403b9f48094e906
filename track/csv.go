package track

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/racekit-go/racekit/internal/table"
)

// MaxCSVBytes is the largest file that [ReadCSV] reads.
const MaxCSVBytes = 16 << 20

// What a file does not give, in metres.
const (
	csvWidth = 12
	csvVerge = 8
)

var csvFormat = table.Format{
	MaxBytes: MaxCSVBytes,
	MaxRows:  MaxWaypoints,
	Columns: [][]string{
		inMetres("x posx xpos positionx xposition xcoord xcoordinate centrex centerx xref east easting"),
		inMetres("y posy ypos positiony yposition ycoord ycoordinate centrey centery yref north northing"),
		inMetres("width w wtr roadwidth trackwidth totalwidth"),
		inMetres("right r wtrright wright wr widthright rightwidth trackwidthright widthtotheright"),
		inMetres("left l wtrleft wleft wl widthleft leftwidth trackwidthleft widthtotheleft"),
		inMetres("height z h posz zpos positionz zposition zcoord zcoordinate elevation elev ele altitude alt"),
	},
}

// csvOrders names the columns of a file without a header, by their number.
var csvOrders = [...][]string{
	2: {"x", "y"},
	3: {"x", "y", "width"},
	4: {"x", "y", "right", "left"},
	5: {"x", "y", "right", "left", "height"},
}

// inMetres lists each name with and without its unit.
func inMetres(names string) (spellings []string) {
	for name := range strings.FieldsSeq(names) {
		spellings = append(spellings, name, name+"m", name+"inm", name+"metres", name+"meters")
	}
	return spellings
}

// ReadCSV reads a centre line, one waypoint a row and in metres, and returns it
// with kerbs and 8 m of grass to each side, ready for [New].
//
// A header, which may start with #, names the columns in any order. Without one
// they are "x, y", "x, y, width", "x, y, right, left" or "x, y, right, left,
// height". A road with no width given is 12 m wide. The file may have commas,
// semicolons, tabs or spaces, decimal commas, a title, comments and empty rows.
//
// An error in the file names its line and matches [sim.ErrInvalid]. A file of
// more than [MaxCSVBytes] or [MaxWaypoints] is invalid too.
func ReadCSV(r io.Reader) (Layout, error) {
	points, err := readWaypoints(r)
	if err != nil {
		return Layout{}, fmt.Errorf("track: %w", err)
	}
	return Layout{Waypoints: points, Kerb: kerbWidth, Verge: csvVerge, Outside: Grass}, nil
}

func readWaypoints(r io.Reader) ([]Waypoint, error) {
	file, err := table.Read(r, csvFormat)
	if err != nil {
		return nil, err
	}
	if len(file.Rows) == 0 {
		last := table.Row{Line: max(file.Header.Line, 1)}
		return nil, last.Invalid("too few points: the file has none, and a track needs %d", minWaypoints)
	}
	columns, err := csvColumns(file)
	if err != nil {
		return nil, err
	}
	points := make([]Waypoint, len(file.Rows))
	for i, row := range file.Rows {
		if points[i], err = readWaypoint(file, row, columns); err != nil {
			return nil, err
		}
	}
	if distinct := len(thin(points)); distinct < minWaypoints {
		hint := ""
		if len(points) > minWaypoints {
			hint = "; x and y must be in metres, not degrees"
		}
		return nil, file.Rows[len(points)-1].Invalid("too few points: the file ends with %d a metre or more apart, and a track needs %d%s",
			distinct, minWaypoints, hint)
	}
	return points, nil
}

// csvColumns names each column of a file.
func csvColumns(file *table.Table) ([]string, error) {
	header, first := file.Header, file.Rows[0]
	if header.Cells == nil {
		if n := len(first.Cells); n < len(csvOrders) && csvOrders[n] != nil {
			if !strings.ContainsAny(strings.Join(first.Cells, ""), "0123456789") {
				return nil, first.Invalid("%.60q is not numbers, nor a header that names x and y", strings.Join(first.Cells, ", "))
			}
			return csvOrders[n], nil
		}
		return nil, first.Invalid("want 2 to 5 columns, or a header that names x and y, but found %d", len(first.Cells))
	}
	has := func(name string) bool { return slices.Contains(header.Cells, name) }
	switch {
	case !has("x") || !has("y"):
		return nil, header.Invalid("the header must name both x and y, in metres")
	case has("left") != has("right"):
		return nil, header.Invalid("the header must name both left and right, or neither")
	}
	// Other columns are ignored, unless one could be a width or height that would then be lost.
	for _, name := range header.Cells {
		lower := strings.ToLower(name)
		width := !has("width") && !has("left") && (strings.HasPrefix(lower, "w") && !strings.HasPrefix(lower, "waypoint") ||
			strings.Contains(lower, "wid") || strings.Contains(lower, "left") || strings.Contains(lower, "right"))
		height := !has("height") && (strings.Contains(lower, "height") || strings.Contains(lower, "elev") || strings.HasPrefix(lower, "z_"))
		if width || height {
			return nil, header.Invalid("column %.40q is unknown; call it width, left, right or height, and give it in metres", name)
		}
	}
	return header.Cells, nil
}

func readWaypoint(file *table.Table, row table.Row, columns []string) (Waypoint, error) {
	w := Waypoint{Left: csvWidth / 2, Right: csvWidth / 2}
	var width float64
	for _, field := range [...]struct {
		name   string
		value  *float64
		lo, hi float64
	}{
		{"x", &w.Pos.X, -maxCoordinate, maxCoordinate},
		{"y", &w.Pos.Y, -maxCoordinate, maxCoordinate},
		{"width", &width, 2 * minSide, 2 * maxSide},
		{"right", &w.Right, minSide, maxSide},
		{"left", &w.Left, minSide, maxSide},
		{"height", &w.Height, -maxHeight, maxHeight},
	} {
		column := slices.Index(columns, field.name)
		if column < 0 {
			continue
		}
		name := field.name
		if name == "left" || name == "right" {
			name += " width"
		}
		value, err := file.Number(row, column, name)
		if err != nil {
			return w, err
		}
		if value < field.lo || value > field.hi {
			return w, row.Invalid("%s is %v, want %v to %v m", name, value, field.lo, field.hi)
		}
		*field.value = value
	}
	if width > 0 && !slices.Contains(columns, "left") {
		w.Left, w.Right = float64(width/2), float64(width/2)
	}
	return w, nil
}
