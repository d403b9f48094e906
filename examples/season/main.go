// Season works out a championship's table from its results.
package main

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/racekit-go/racekit/examples/internal/cli"
	"github.com/racekit-go/racekit/scoring"
)

const about = `Works out a championship's table from a CSV file of event, kind, driver, place and points.
The kind is race or sprint. A place is a number, or DNF, NC, DNS or DSQ in the order of the classification.
Without a points column, the tables below are used. Without a file it makes up a season.

Drivers who are level on points are placed by their wins, then their second places, and so on.
Sprints stay out of that countback, and so does a result without a number.

Examples:
  season -results 2026.csv
  season -results club.csv -points 10,8,6,4,3,2,1 -best-of 6 -json`

// Package scoring counts in whole numbers, so a point is this many of them. That allows for half points and sevenths.
const point = 1000

func main() { cli.Main("season", run) }

func run(app *cli.App) error {
	system := tables{race: wholePoints(25, 18, 15, 12, 10, 8, 6, 4, 2, 1), sprint: wholePoints(8, 7, 6, 5, 4, 3, 2, 1)}
	config := scoring.Config{TieBreak: scoring.Countback}
	file := app.String("results", "", "the CSV `file` (default: a made-up season)")
	app.Var(&system.race, "points", "the `table` for a race, if the file has no points")
	app.Var(&system.sprint, "sprint-points", "the `table` for a sprint, likewise")
	app.IntVar(&config.BestOf, "best-of", 0, "the `number` of each driver's highest scores that count (default: all)")
	var excluded []string
	app.Func("exclude", "leave this `driver` out of the table, and the others in their places; may be repeated", func(name string) error {
		excluded = append(excluded, name)
		return nil
	})
	asJSON := app.Bool("json", false, "print JSON")
	if err := app.Parse(about); err != nil {
		return err
	}
	config.System = system
	if err := config.Validate(); err != nil {
		return cli.Usagef("%v", err)
	}

	s := madeUpSeason()
	if app.Given("results") {
		var err error
		s, err = open(*file)
		if err != nil {
			return err
		}
	}
	if s.hasPoints {
		if app.Given("points") || app.Given("sprint-points") {
			return cli.Usagef(`the file has its own points; add "note" to that column's heading to use a table`)
		}
		config.System = scoring.Table{0} // the file's points are each round's Bonus
	}
	for _, name := range excluded {
		if err := s.exclude(name); err != nil {
			return cli.Usagef("%v", err)
		}
	}

	standings, err := scoring.Rank(config, s.rounds...)
	if err != nil {
		return err
	}
	standings = slices.DeleteFunc(standings, func(line scoring.Standing) bool { return s.names[line.Name] == "" })
	if *asJSON {
		return app.JSON(reportOf(s, standings))
	}
	show(app, s, standings)
	return nil
}

func open(path string) (*season, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	s, err := readSeason(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}

// tables is a scoring.System with a table for each kind of race.
type tables struct{ race, sprint pointsTable }

func (t tables) Points(r scoring.Result, round scoring.Round) int {
	if round.Sprint {
		return scoring.Table(t.sprint).Points(r, round)
	}
	return scoring.Table(t.race).Points(r, round)
}

// A pointsTable is a scoring.Table that a flag can set.
type pointsTable scoring.Table

func wholePoints(table ...int) pointsTable {
	for i := range table {
		table[i] *= point
	}
	return table
}

func (t *pointsTable) String() string {
	var texts []string
	for _, points := range *t {
		texts = append(texts, fmt.Sprint(inPoints(points)))
	}
	return strings.Join(texts, ",")
}

func (t *pointsTable) Set(list string) error {
	*t = nil
	for text := range strings.SplitSeq(list, ",") {
		number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		points, ok := fromPoints(number)
		if err != nil || !ok {
			return fmt.Errorf("want numbers up to %d with commas between, such as 10,8,6", maxPoints)
		}
		*t = append(*t, points)
	}
	return nil
}
