// Timing classifies a race from its crossings of the line alone.
package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/racekit-go/racekit/examples/internal/cli"
	"github.com/racekit-go/racekit/scoring/timing"
)

const about = `Classifies a race from a CSV file of car, class and time, with a row for each lap completed, in any order.
A time runs from the start: 1:40:48.134, 1:12.605 or seconds. Without a file it makes up a race of 40 minutes.

Examples:
  timing -crossings race.csv -duration 40m
  timing -crossings race.csv -laps 58 -json`

func main() { cli.Main("timing", run) }

func run(app *cli.App) error {
	var config timing.Config
	file := app.String("crossings", "", "the CSV `file` (default: a made-up race)")
	app.DurationVar(&config.Duration, "duration", 0, "the flag falls when the leader next crosses after this `time` (default: every crossing counts)")
	app.IntVar(&config.Laps, "laps", 0, "the flag falls when the leader completes this `number` of laps")
	app.IntVar(&config.ExtraLaps, "extra-laps", 0, "the `number` of laps to run after the one on which time is up")
	app.DurationVar(&config.MinLap, "min-lap", 0, "a crossing within this `time` of the last is a repeat (default: a fifth of a lap, at most 20s)")
	app.BoolVar(&config.MustFinish, "must-finish", false, "place cars that did not take the flag last")
	asJSON := app.Bool("json", false, "print JSON")
	if err := app.Parse(about); err != nil {
		return err
	}
	if err := config.Validate(); err != nil {
		return cli.Usagef("%v", err)
	}
	if config.ExtraLaps > 0 && config.Duration == 0 {
		return cli.Usagef("-extra-laps needs -duration")
	}

	sheets := madeUpRace()
	if app.Given("crossings") {
		var err error
		sheets, err = read(*file)
		if err != nil {
			return err
		}
	} else if !app.Given("duration") && !app.Given("laps") {
		config.Duration = madeUpDuration
	}
	if !app.Given("min-lap") {
		config.MinLap = min(usualLap(sheets)/5, 20*time.Second)
	}
	// Each row is a lap, and the first may be short. But no lap takes a tenth of the others.
	config.NoGrid = firstCrossing(sheets) >= usualLap(sheets)/10
	session, err := classify(config, sheets)
	if err != nil {
		return err
	}

	warnings := warningsOf(session, config, sheets)
	if *asJSON {
		return app.JSON(reportOf(session.Standings(), warnings))
	}
	show(app, session, warnings)
	return nil
}

func read(path string) ([]timing.Sheet, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	sheets, err := timing.ReadCrossings(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return sheets, nil
}

// classify gives a session every crossing, and ends it with the last.
func classify(config timing.Config, sheets []timing.Sheet) (*timing.Session, error) {
	session, err := timing.New(config)
	if err != nil {
		return nil, err
	}
	var last time.Duration
	for _, car := range sheets {
		err = errors.Join(err, session.Add(car.Name, car.Class))
		for _, at := range car.Times {
			err = errors.Join(err, session.Cross(car.Name, timing.Line, at))
			last = max(last, at)
		}
	}
	return session, errors.Join(err, session.End(last))
}

func firstCrossing(sheets []timing.Sheet) time.Duration {
	first := sheets[0].Times[0]
	for _, car := range sheets {
		first = min(first, car.Times[0])
	}
	return first
}

// usualLap is the upper quartile of the times between crossings, which repeats cannot pull down.
func usualLap(sheets []timing.Sheet) time.Duration {
	var laps []time.Duration
	for _, car := range sheets {
		var last time.Duration
		for _, at := range car.Times {
			if at > last {
				laps = append(laps, at-last)
			}
			last = at
		}
	}
	if len(laps) == 0 {
		return 0
	}
	slices.Sort(laps)
	return laps[(len(laps)-1)*3/4]
}
