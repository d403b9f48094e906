// Ratings estimates drivers' skill from their results.
package main

import (
	"fmt"
	"os"
	"time"

	"github.com/racekit-go/racekit/examples/internal/cli"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/scoring/rating"
)

const about = `Rates drivers from a CSV file of race, driver, place and finished, with the races in order.
Finished is 1 or 0. Drivers in a dead heat share a place, and a place may also be DNF, NC, DNS or DSQ.
With a class column, drivers are compared within their class. Without a file it simulates a season.

It also says how well the ratings foretold each race: the share of pairs of drivers that they had in the right order.

Examples:
  ratings -results league.csv
  ratings -results daily.csv -days 1 -json`

func main() { cli.Main("ratings", run) }

type race struct {
	name    string
	results []scoring.Result
}

func run(app *cli.App) error {
	file := app.String("results", "", "the CSV `file` (default: a simulated season)")
	days := app.Int("days", 7, "the `number` of days from one race to the next, which tells how long an absence is")
	top := app.Int("top", 20, "the `number` of drivers to list")
	asJSON := app.Bool("json", false, "print JSON, with every rating before each race")
	if err := app.Parse(about); err != nil {
		return err
	}
	if *days < 0 || *days > maxDays {
		return cli.Usagef("-days is %d, want 0 to %d", *days, maxDays)
	}
	if *top < 1 {
		return cli.Usagef("-top is %d, want 1 or more", *top)
	}
	races := simulatedSeason()
	if app.Given("results") {
		var err error
		races, err = open(*file)
		if err != nil {
			return err
		}
	}

	var r report
	ratings := map[string]rating.Rating{} // a newcomer needs no entry
	for i, race := range races {
		app.Progress("Rating race %d of %d", i+1, len(races))
		match := rating.Match{At: time.Time{}.AddDate(0, 0, i**days), Races: [][]scoring.Result{race.results}}
		changes, err := rating.Rate(rating.Default(), ratings, match)
		if err != nil {
			return fmt.Errorf("%.40q: %w", race.name, err)
		}
		for _, change := range changes {
			ratings[change.Player] = change.After
		}
		r.addRace(race, changes)
	}
	r.finish(ratings)

	if *asJSON {
		return app.JSON(r)
	}
	r.show(app, *top)
	return nil
}

func open(path string) ([]race, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	races, err := readRaces(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return races, nil
}
