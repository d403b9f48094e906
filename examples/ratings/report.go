package main

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/racekit-go/racekit/examples/internal/cli"
	"github.com/racekit-go/racekit/scoring/rating"
)

type report struct {
	Races   []forecast `json:"races"`
	Drivers []driver   `json:"drivers"` // the most points first, each as of the driver's last race
	// Pairs counts those of one class with different places. A pair with equal ratings is half right.
	Pairs      int     `json:"pairs"`
	PairsRight float64 `json:"pairs_right"`
}

type forecast struct {
	Race   string             `json:"race"`
	Before map[string]float64 `json:"before"`
}

type driver struct {
	Name        string  `json:"name"`
	Points      int     `json:"points"`
	Rating      float64 `json:"rating"`
	Uncertainty float64 `json:"uncertainty"`
	Races       int     `json:"races"`
}

func (r *report) addRace(race race, changes []rating.Change) {
	before := map[string]float64{}
	for _, change := range changes {
		before[change.Player] = change.Before.Value
	}
	r.Races = append(r.Races, forecast{race.name, before})
	for _, a := range race.results {
		for _, b := range race.results {
			if a.Place < b.Place && a.Class == b.Class {
				r.Pairs++
				r.PairsRight += float64(cmp.Compare(before[a.Name], before[b.Name])+1) / 2
			}
		}
	}
}

func (r *report) finish(ratings map[string]rating.Rating) {
	for name, last := range ratings {
		r.Drivers = append(r.Drivers, driver{name, last.Points(), last.Value, last.Uncertainty, last.Races})
	}
	slices.SortFunc(r.Drivers, func(a, b driver) int { return cmp.Or(cmp.Compare(b.Points, a.Points), cmp.Compare(a.Name, b.Name)) })
}

func (r *report) show(app *cli.App, top int) {
	table := cli.NewTable(">Pos", "Driver", ">Points", ">Rating", ">Races")
	for i, d := range r.Drivers[:min(top, len(r.Drivers))] {
		table.Row(i+1, d.Name, d.Points, fmt.Sprintf("%.0f ± %3.0f", d.Rating, d.Uncertainty), d.Races)
	}
	app.Printf("%s\nPoints are the rating less twice its uncertainty, after the driver's last race.\n", table)
	if r.Pairs > 0 {
		app.Printf("Before each race, the ratings had %.1f%% of pairs of drivers in the right order.\n", 100*r.PairsRight/float64(r.Pairs))
	}
}
