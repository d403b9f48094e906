package main

import (
	"fmt"
	"slices"

	"github.com/racekit-go/racekit/ai"
	"github.com/racekit-go/racekit/examples/internal/cli"
	"github.com/racekit-go/racekit/examples/internal/draw"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
)

type set struct {
	day       sim.Day
	seats     []string
	heats     []heat
	standings []scoring.Standing
}

type report struct {
	Date      sim.Day      `json:"date"`
	Hash      string       `json:"hash"`
	Races     []raceReport `json:"races"`
	Standings []standing   `json:"standings"`
}

type raceReport struct {
	Length  float64  `json:"length_m"`
	Results []result `json:"results"`
}

type result struct {
	Name     string `json:"name"`
	Level    string `json:"level"`
	Place    int    `json:"place"`
	Points   int    `json:"points"`
	Finished bool   `json:"finished"`
	Time     int64  `json:"time_ms"`
	BestLap  int64  `json:"best_lap_ms"`
	Respawns int    `json:"respawns"`
}

type standing struct {
	Name   string `json:"name"`
	Points int    `json:"points"`
	Time   int64  `json:"time_ms"`
}

func (s *set) hash() (hash sim.Hash) {
	for _, h := range s.heats {
		hash = hash.Uint(uint64(h.hash))
	}
	return hash
}

func (s *set) level(name string) ai.Level { return ai.Roster(slices.Index(s.seats, name)).Level }

func points(r scoring.Result) int { return scoring.DefaultTable().Points(r, scoring.Round{}) }

func (s *set) report() report {
	all := report{Date: s.day, Hash: s.hash().String()}
	for _, h := range s.heats {
		one := raceReport{Length: h.track.Length()}
		for i, r := range h.results {
			one.Results = append(one.Results, result{
				Name: r.Name, Level: s.level(r.Name).String(), Place: r.Place, Points: points(r), Finished: r.Finished,
				Time: cli.Millis(r.Time), BestLap: cli.Millis(r.BestLap), Respawns: h.final.Cars[h.final.Order[i]].Respawns,
			})
		}
		all.Races = append(all.Races, one)
	}
	for _, line := range s.standings {
		all.Standings = append(all.Standings, standing{line.Name, line.Points, cli.Millis(line.Time)})
	}
	return all
}

func (s *set) print(app *cli.App) {
	for n, h := range s.heats {
		table := cli.NewTable(">", "Driver", "Level", ">Grid", ">Time", ">Gap", ">Best lap", ">Points")
		for i, r := range h.results {
			table.Row(r.Place, r.Name, s.level(r.Name), h.final.Order[i]+1, cli.Clock(r.Time), cli.Gap(r, h.results[0]), cli.Clock(r.BestLap), points(r))
		}
		app.Printf("%s, race %d of %d: %.0f m a lap\n%s\n", s.day, n+1, racesPerSet, h.track.Length(), table)
	}
	table := cli.NewTable(">", "Driver", ">Race 1", ">Race 2", ">Race 3", ">Points", ">Time")
	for _, line := range s.standings {
		table.Row(line.Place, line.Name, line.Races[0].Points, line.Races[1].Points, line.Races[2].Points, line.Points, cli.Clock(line.Time))
	}
	app.Printf("Final standings\n%s\nState hash %s\n", table, s.hash())
}

func (s *set) picture() []byte {
	var panels []draw.Race
	for n, h := range s.heats {
		panel := draw.Race{Title: fmt.Sprintf("Race %d", n+1), Track: h.track, Interval: draw.FrameTime}
		for i, r := range h.results {
			panel.Cars = append(panel.Cars, draw.Car{
				Name: r.Name, Note: cli.Clock(r.Time), Colour: draw.Colour(slices.Index(s.seats, r.Name)), Poses: h.film[h.final.Order[i]],
			})
		}
		panels = append(panels, panel)
	}
	return draw.Races("The set of "+s.day.String(), panels...)
}
