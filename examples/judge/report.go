package main

import (
	"slices"
	"strings"
	"time"

	"github.com/racekit-go/racekit/examples/internal/cli"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/track"
)

type report struct {
	Results []result `json:"results"` // in the order of the race
}

type result struct {
	Name       string      `json:"name"`
	Laps       int         `json:"laps"`
	LapMillis  []int64     `json:"lap_ms"`
	Respawns   int         `json:"respawns"`
	Violations int         `json:"violations"`
	Serious    int         `json:"serious"`
	Record     []violation `json:"record"` // up to eight of them

	kept []scoring.Violation
}

type violation struct {
	Offence string  `json:"offence"`
	Serious bool    `json:"serious"`
	Amount  float32 `json:"amount"`
	Millis  int64   `json:"time_ms"`
}

func reportOf(r *race.Race, cars []tracedCar) (report, error) {
	var all report
	var view race.View
	r.View(&view)
	for _, placed := range r.Results() {
		number := slices.IndexFunc(cars, func(c tracedCar) bool { return c.name == placed.Name })
		laps, err := r.LapTimes(number)
		if err != nil {
			return all, err
		}
		record := placed.Violations
		one := result{
			Name: placed.Name, Laps: len(laps), LapMillis: []int64{}, Respawns: view.Cars[number].Respawns,
			Violations: record.Count, Serious: record.Serious, Record: []violation{}, kept: record.Kept[:min(record.Count, len(record.Kept))],
		}
		for _, lap := range laps {
			one.LapMillis = append(one.LapMillis, cli.Millis(lap))
		}
		for _, v := range one.kept {
			one.Record = append(one.Record, violation{v.Offence.String(), v.Serious, v.Amount, cli.Millis(v.Time)})
		}
		all.Results = append(all.Results, one)
	}
	return all, nil
}

func show(app *cli.App, road *track.Track, all report) {
	app.Printf("%.0f m, with %d gates\n\n", road.Length(), len(road.Gates()))
	cars := cli.NewTable("Car", ">Laps", ">Respawns", ">Violations", ">Serious", "Lap times")
	record := cli.NewTable("Car", "Violation")
	clean := true
	for _, r := range all.Results {
		var times []string
		for _, lap := range r.LapMillis {
			times = append(times, cli.Clock(time.Duration(lap)*time.Millisecond))
		}
		cars.Row(r.Name, r.Laps, r.Respawns, r.Violations, r.Serious, strings.Join(times, " "))
		for _, v := range r.kept {
			record.Row(r.Name, v)
			clean = false
		}
	}
	app.Printf("%s\n", cars)
	if clean {
		app.Printf("No violations.\n")
		return
	}
	app.Printf("%s", record)
}
