package main

import (
	"github.com/racekit-go/racekit/examples/internal/cli"
	"github.com/racekit-go/racekit/scoring"
)

type report struct {
	Drivers  []driver `json:"drivers"`
	Warnings []string `json:"warnings"`
}

type driver struct {
	Name   string  `json:"name"`
	Place  int     `json:"place"`
	Points float64 `json:"points"`
}

func reportOf(s *season, standings []scoring.Standing) report {
	r := report{Drivers: []driver{}, Warnings: append([]string{}, s.warnings...)}
	for i, line := range standings {
		r.Drivers = append(r.Drivers, driver{s.names[line.Name], i + 1, inPoints(line.Points)})
	}
	return r
}

func show(app *cli.App, s *season, standings []scoring.Standing) {
	table := cli.NewTable(">Pos", "Driver", ">Points", ">Starts", ">Wins", ">Podiums", ">Best finish")
	for i, line := range standings {
		var starts, wins, podiums, best int
		for n, score := range line.Races {
			if s.rounds[n].Sprint || score.Status == scoring.DidNotStart {
				continue
			}
			starts++
			if score.Status != scoring.Finished {
				continue
			}
			if score.Place == 1 {
				wins++
			}
			if score.Place <= 3 {
				podiums++
			}
			if best == 0 || score.Place < best {
				best = score.Place
			}
		}
		cells := []any{i + 1, s.names[line.Name], inPoints(line.Points), starts, wins, podiums}
		if best > 0 {
			cells = append(cells, best)
		}
		table.Row(cells...)
	}
	app.Printf("%s", table)
	for _, warning := range s.warnings {
		app.Printf("%s\n", warning)
	}
}
