package main

import (
	"strings"

	"github.com/racekit-go/racekit/examples/internal/cli"
	"github.com/racekit-go/racekit/lobby"
)

type report struct {
	Start     int64      `json:"start_ms"`
	Ranked    bool       `json:"ranked"`
	Drivers   []driver   `json:"drivers"`
	Standings []standing `json:"standings"`
}

type driver struct {
	Name  string `json:"name"`
	AI    bool   `json:"ai"`
	Level string `json:"level"` // empty for a person
}

type standing struct {
	Name   string `json:"name"`
	Points int    `json:"points"`
}

func (t *timeline) report() report {
	all := report{Start: cli.Millis(t.start), Ranked: t.view.Ranked}
	for i, seat := range t.view.Seats {
		d := driver{Name: seat.Name, AI: seat.Occupant == lobby.Bot}
		if level, _ := t.set.Level(i); d.AI {
			d.Level = level.String()
		}
		all.Drivers = append(all.Drivers, d)
	}
	for _, line := range t.setView.Standings {
		all.Standings = append(all.Standings, standing{line.Name, line.Points})
	}
	return all
}

func (t *timeline) print(app *cli.App) {
	table := cli.NewTable(">", "Driver", ">Race 1", ">Race 2", ">Race 3", ">Points", ">Time")
	for _, line := range t.setView.Standings {
		table.Row(line.Place, line.Name, line.Races[0].Points, line.Races[1].Points, line.Races[2].Points, line.Points, cli.Clock(line.Time))
	}
	app.Printf("%s\n\nFinal standings\n%s\nResults for the leaderboard: %d\n", strings.Join(t.lines, "\n"), table, len(t.room.Entries()))
}
