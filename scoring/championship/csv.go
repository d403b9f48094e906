package championship

import (
	"fmt"
	"strings"
	"time"

	"github.com/racekit-go/racekit/internal/table"
)

// ResultsCSV returns a row for each car in each event.
//
// Like the other CSV files, it is UTF-8 with a byte order mark. Text that a spreadsheet would
// take for a formula, a number or a date has an apostrophe put before it.
func (r Report) ResultsCSV() []byte {
	var w table.Writer
	w.Text("event", "place", "class_place", "car", "class", "team", "drivers", "driver_ids", "status", "laps", "time_ms", "best_lap_ms", "points", "rulings")
	w.EndRow()
	for _, e := range r.Events {
		for _, c := range e.Cars {
			ids := each(c.Drivers, func(d Driver) string { return d.ID })
			w.Text(e.Name)
			w.Numbers(int64(c.Place), int64(c.ClassPlace))
			w.Text(c.Name, c.Class, c.Team, list(each(c.Drivers, Driver.shown)), list(ids), c.status())
			w.Numbers(int64(c.Laps))
			for _, d := range [...]time.Duration{c.raceTime(), c.BestLap} {
				if d == 0 {
					w.Text("")
				} else {
					w.Numbers(millis(d))
				}
			}
			w.Numbers(int64(c.Points))
			w.Text(list(each(c.Rulings, Ruling.String)))
			w.EndRow()
		}
	}
	return w.Bytes()
}

// DriversCSV returns the drivers' tables, with a column of points for each event. The
// cell is empty for an event that was missed, and the last column sums what was dropped.
func (r Report) DriversCSV() []byte {
	return r.standingsCSV([]string{"id", "name", "team"}, func(t Table) []Line { return t.Drivers }, func(l Line) []string { return []string{l.ID, l.Name, l.Team} })
}

// TeamsCSV is [Report.DriversCSV] for the teams.
func (r Report) TeamsCSV() []byte {
	return r.standingsCSV([]string{"team"}, func(t Table) []Line { return t.Teams }, func(l Line) []string { return []string{l.Name} })
}

func (r Report) standingsCSV(headings []string, lines func(Table) []Line, naming func(Line) []string) []byte {
	var w table.Writer
	w.Text("class", "place")
	w.Text(headings...)
	w.Text("points")
	w.Text(each(r.Events, func(e Classification) string { return e.Name })...)
	w.Text("dropped")
	w.EndRow()
	for _, t := range r.Tables {
		for _, line := range lines(t) {
			w.Text(t.Class)
			w.Numbers(int64(line.Place))
			w.Text(naming(line)...)
			w.Numbers(int64(line.Points))
			dropped := -line.Points
			for _, score := range line.Races {
				if score.Absent {
					w.Text("")
				} else {
					w.Numbers(int64(score.Points))
				}
				dropped += score.Points
			}
			w.Numbers(int64(dropped))
			w.EndRow()
		}
	}
	return w.Bytes()
}

func list(items []string) string { return strings.Join(items, " / ") }

// String gives the reason and what the ruling does, as in "Track limits (time +5s, points -2)".
func (r Ruling) String() string {
	var effects []string
	if r.Disqualify {
		effects = append(effects, "disqualified")
	}
	if r.Time != 0 {
		effects = append(effects, fmt.Sprintf("time +%v", r.Time))
	}
	if r.Places != 0 {
		effects = append(effects, fmt.Sprintf("places lost %d", r.Places))
	}
	if r.Points != 0 {
		effects = append(effects, fmt.Sprintf("points %+d", r.Points))
	}
	all := strings.Join(effects, ", ")
	if all == "" || r.Reason == "" {
		return r.Reason + all
	}
	return fmt.Sprintf("%s (%s)", r.Reason, all)
}
