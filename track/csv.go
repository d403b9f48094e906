package track

import (
	"fmt"
	"io"
	"strings"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/textfile"
	"github.com/racekit-go/racekit/track/internal/survey"
)

// ReadCSV reads a centre line, one waypoint a row and in metres, and returns it
// with kerbs and 8 m of grass to each side, ready for [New].
//
// A header, which may start with #, names the columns in any order. Without one
// they are "x, y", "x, y, width", "x, y, right, left" or "x, y, right, left,
// height". A road with no width given is 12 m wide. A header may also name "surface",
// and "bank_deg" or "bank_rad", which raise the left side. The file may have commas,
// semicolons, tabs or spaces, decimal commas, a title, comments and empty rows.
//
// Any other column is refused if it could be one of these, unless its heading has the word "note".
//
// The last point joins the first, unless the two are plainly the ends of an Open road.
// Package roadfile reads GPX and GeoJSON too, and mends a line that cannot be driven.
//
// An error in the file names its line and matches [sim.ErrInvalid]. A file of
// more than 16 MiB or 100,000 waypoints is invalid too.
func ReadCSV(r io.Reader) (Layout, error) {
	text, err := textfile.Read(r, survey.MaxCSVBytes)
	if err != nil {
		return Layout{}, fmt.Errorf("track: %w", err)
	}
	file, err := survey.ReadCSV(strings.NewReader(text), survey.Dialect{})
	if err != nil {
		if strings.IndexAny(strings.TrimSpace(text), "<{") == 0 {
			err = check.Invalid("line 1: this is XML or JSON, not CSV; package roadfile reads GPX and GeoJSON")
		}
		return Layout{}, fmt.Errorf("track: %w", err)
	}
	points := make([]Waypoint, len(file.Points))
	for i, p := range file.Points {
		if !file.HasWidths {
			p.Left, p.Right = survey.LapWidth/2, survey.LapWidth/2
		}
		points[i] = Waypoint{p.Pos, p.Left, p.Right, p.Height, p.Bank, Surface(p.Surface)}
	}
	if distinct := len(thin(points, false)); distinct < minWaypoints {
		hint := ""
		if len(points) > minWaypoints {
			hint = "; x and y must be in metres, not degrees"
		}
		return Layout{}, fmt.Errorf("track: %w", file.Rows[len(points)-1].Invalid(
			"too few points: the file ends with %d a metre or more apart, and a track needs %d%s", distinct, minWaypoints, hint))
	}
	open := survey.Judge(survey.Thin(file.Points, minSpacing), true) == survey.Open
	return Layout{Waypoints: points, Kerb: kerbWidth, Verge: survey.LapVerge, Outside: Grass, Open: open}, nil
}
