package main

import (
	"fmt"
	"time"

	"github.com/racekit-go/racekit/examples/internal/cli"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/scoring/timing"
)

type report struct {
	Results  []result `json:"results"`
	Warnings []string `json:"warnings"`
}

type result struct {
	Name       string `json:"name"`
	Class      string `json:"class"`
	Place      int    `json:"place"`
	ClassPlace int    `json:"class_place"`
	Laps       int    `json:"laps"`
	TimeMS     int64  `json:"time_ms"`
	BestLapMS  int64  `json:"best_lap_ms"`
	Finished   bool   `json:"finished"`
}

func reportOf(standings []timing.Standing, warnings []string) report {
	r := report{Warnings: warnings}
	for _, s := range standings {
		r.Results = append(r.Results, result{
			s.Name, s.Class, s.Place, s.ClassPlace, s.Laps, cli.Millis(s.Time), cli.Millis(s.BestLap), s.Status == scoring.Finished,
		})
	}
	return r
}

// warningsOf lists what a timekeeper should look at before publishing.
func warningsOf(session *timing.Session, config timing.Config, sheets []timing.Sheet) []string {
	const lateStart = 10 // laps' time before anyone crosses
	warnings := []string{}
	if _, fell := session.Flag(); !fell && (config.Duration > 0 || config.Laps > 0) {
		warnings = append(warnings, "The crossings end before the leader takes the flag, so all of them count.")
	}
	first := firstCrossing(sheets)
	if !config.NoGrid {
		warnings = append(warnings, fmt.Sprintf("The first crossing is at %s, which is too soon for a lap. Leaving the grid is not counted as one.", clock(first)))
	}
	if first > lateStart*usualLap(sheets) {
		warnings = append(warnings, fmt.Sprintf("The first crossing is at %s. Times must run from the start, and not be lap times or times of day.", clock(first)))
	}
	for _, fault := range session.Faults() {
		warnings = append(warnings, fmt.Sprintf("Car %v.", fault))
	}
	return warnings
}

func show(app *cli.App, session *timing.Session, warnings []string) {
	standings := session.Standings()
	table := cli.NewTable(">Pos", "Car", "Class", ">In class", ">Laps", ">Time", ">Gap", ">Interval", ">Best lap", ">On", "")
	fastest := standings[0]
	for _, s := range standings {
		status, best, on := "", "", ""
		if s.Status != scoring.Finished {
			status = "not running"
		}
		if s.BestLap > 0 {
			best, on = clock(s.BestLap), fmt.Sprint(s.BestLapNumber)
		}
		if s.BestLap > 0 && s.BestLap < fastest.BestLap {
			fastest = s
		}
		table.Row(s.Place, s.Name, s.Class, s.ClassPlace, s.Laps, clock(s.Time), gap(s.Gap), gap(s.Interval), best, on, status)
	}
	app.Printf("%s", table)
	if fastest.BestLap > 0 {
		app.Printf("\nFastest lap: car %q, %s on lap %d\n", fastest.Name, clock(fastest.BestLap), fastest.BestLapNumber)
	}
	for _, warning := range warnings {
		app.Printf("%s\n", warning)
	}
}

func gap(g timing.Gap) string {
	switch {
	case g.Laps == 1:
		return "+1 lap"
	case g.Laps > 1:
		return fmt.Sprintf("+%d laps", g.Laps)
	case g.Time >= time.Minute:
		return "+" + clock(g.Time)
	case g.Time > 0:
		return fmt.Sprintf("+%.3f", g.Time.Seconds())
	}
	return ""
}

// clock is cli.Clock with hours.
func clock(d time.Duration) string {
	d = d.Round(time.Millisecond)
	if d < time.Hour {
		return cli.Clock(d)
	}
	return fmt.Sprintf("%d:%09s", d/time.Hour, cli.Clock(d%time.Hour))
}
