package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/racekit-go/racekit/examples/internal/cli"
	"github.com/racekit-go/racekit/lobby/weekend"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/scoring/timing"
	"github.com/racekit-go/racekit/track"
)

type report struct {
	Hash     string    `json:"hash"`
	Sessions []session `json:"sessions"`
}

type session struct {
	Kind    string   `json:"kind"`
	Results []result `json:"results"`
	Rulings []ruling `json:"rulings"`
}

type result struct {
	Name       string `json:"name"`
	Class      string `json:"class"`
	Grid       int    `json:"grid"`
	Place      int    `json:"place"`
	ClassPlace int    `json:"class_place"`
	Finished   bool   `json:"finished"`
	Laps       int    `json:"laps"`
	Time       int64  `json:"time_ms"`
	BestLap    int64  `json:"best_lap_ms"`
	PitStops   int    `json:"pit_stops"`
	Penalties  int    `json:"penalties"`
}

type ruling struct {
	Time int64  `json:"time_ms"`
	Name string `json:"name"`
	Kind string `json:"kind"`
	What string `json:"what"`
}

func reportOf(w *weekend.Weekend) report {
	r := report{Hash: w.Race().Hash().String()}
	for _, done := range w.Results() {
		s := session{Kind: done.Kind.String(), Rulings: []ruling{}}
		for _, l := range done.Lines {
			s.Results = append(s.Results, result{
				Name: l.Name, Class: l.Class, Grid: l.Grid, Place: l.Place, ClassPlace: l.ClassPlace, Finished: l.Status == scoring.Finished,
				Laps: l.Laps, Time: cli.Millis(l.Time), BestLap: cli.Millis(l.BestLap), PitStops: l.Stops, Penalties: l.Penalties,
			})
		}
		for _, made := range done.Rulings {
			s.Rulings = append(s.Rulings, ruling{cli.Millis(made.At), made.Car, made.Kind, made.What})
		}
		r.Sessions = append(r.Sessions, s)
	}
	return r
}

func publish(app *cli.App, circuit *track.Track, results []weekend.Result) {
	_, lane := circuit.Pit()
	app.Printf("A circuit of %.0f m, with a pit lane of %.0f m\n", circuit.Length(), lane)
	for _, r := range results {
		app.Printf("\n%s, %s\n%s", strings.ToUpper(r.Kind.String()), minutes(r.Duration), classification(r))
		if len(r.Rulings) > 0 {
			app.Printf("\nStewards\n")
		}
		for _, made := range r.Rulings {
			app.Printf("%10s  %s\n", cli.Clock(made.At), strings.TrimSpace(made.Car+" "+made.Kind+": "+made.What))
		}
	}
}

func minutes(d time.Duration) string { return fmt.Sprintf("%.4g min", d.Minutes()) }

func classification(r weekend.Result) *cli.Table {
	if r.Kind != weekend.Race {
		table := cli.NewTable(">Pos", "Driver", "Class", ">In class", ">Best lap", ">Gap", ">Laps")
		for _, l := range r.Lines {
			table.Row(l.Place, l.Name, l.Class, l.ClassPlace, lap(l.BestLap), gap(l.Gap), l.Laps)
		}
		return table
	}
	table := cli.NewTable(">Pos", "Driver", "Class", ">In class", ">Grid", ">Laps", ">Time", ">Best lap", ">Stops", ">Penalty")
	for _, l := range r.Lines {
		table.Row(l.Place, l.Name, l.Class, l.ClassPlace, l.Grid, l.Laps, outcome(l), lap(l.BestLap), l.Stops, gap(timing.Gap{Time: l.Penalty.Time}))
	}
	return table
}

func outcome(l weekend.Line) string {
	switch {
	case l.Status == scoring.Disqualified:
		return "DSQ"
	case l.Status == scoring.DidNotStart:
		return "DNS"
	case l.Status == scoring.NotClassified:
		return "NC"
	case l.Status != scoring.Finished:
		return "DNF"
	case l.Place == 1:
		return cli.Clock(l.Time)
	}
	return gap(l.Gap)
}

func lap(d time.Duration) string {
	if d == 0 {
		return "no time"
	}
	return cli.Clock(d)
}

func gap(g timing.Gap) string {
	switch {
	case g.Laps == 1:
		return "+1 lap"
	case g.Laps > 1:
		return fmt.Sprintf("+%d laps", g.Laps)
	case g.Time == 0:
		return ""
	}
	return fmt.Sprintf("+%.3f", g.Time.Seconds())
}
