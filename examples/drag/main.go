// Drag runs a drag match between bots, or one scripted run, and prints the time slips.
package main

import (
	"os"
	"slices"
	"time"

	"github.com/racekit-go/racekit/ai"
	"github.com/racekit-go/racekit/drag"
	"github.com/racekit-go/racekit/examples/internal/cli"
)

const about = `Runs a three-run drag match between bots, and prints each time slip.
With any of -launch, -shift, -nitrous and -reaction, it drives one run to that script.

Examples:
  drag -cars 4 -seed 7 -record match.log
  drag -launch 5500 -shift 6600 -nitrous 3 -reaction 150`

func main() { cli.Main("drag", run) }

func run(app *cli.App) error {
	cars := app.Int("cars", 2, "the `number` of cars, from 2 to 4")
	seed := app.Uint64("seed", 0, "the `number` that decides the tree and the bots")
	record := app.String("record", "", "save the match's input log in this `file`")
	var s script
	app.IntVar(&s.launch, "launch", 5500, "the `rpm` at the green")
	app.IntVar(&s.shift, "shift", 6600, "the `rpm` at which to change up")
	app.IntVar(&s.nitrous, "nitrous", 3, "the `gear` in which to fire the shot, or 0 for none")
	app.IntVar(&s.reaction, "reaction", 0, "the `ms` from the green to leaving; with -red-light it may be negative")
	config := drag.DefaultConfig()
	app.BoolVar(&config.RedLight, "red-light", false, "a car can leave before the green, and loses if it does")
	app.DurationVar(&config.ProTree, "pro-tree", 0, "light the ambers together, and the green this `time` after, such as 400ms")
	app.BoolVar(&config.SpeedTrap, "speed-trap", false, "average the trap speed over the last 66 feet")
	gears := app.Int("gears", config.Car.Gears(), "the `number` of gears, from 1 to 16")
	asJSON := app.Bool("json", false, "print JSON")
	if err := app.Parse(about); err != nil {
		return err
	}
	if *gears < 1 || *gears > drag.MaxGears {
		return cli.Usagef("-gears is %d; it must be from 1 to %d", *gears, drag.MaxGears)
	}
	if *gears != config.Car.Gears() {
		config.Car.Gearbox = spread(config.Car, *gears)
	}
	if !app.Given("nitrous") {
		s.nitrous = min(s.nitrous, *gears)
	}
	if err := config.Validate(); err != nil {
		return cli.Usagef("%v", err)
	}
	if slices.ContainsFunc([]string{"launch", "shift", "nitrous", "reaction"}, app.Given) {
		if app.Given("cars") || app.Given("record") {
			return cli.Usagef("-cars and -record are for a match, not a scripted run")
		}
		return s.show(app, config, *asJSON)
	}
	if *cars < drag.MinLanes || *cars > drag.MaxLanes {
		return cli.Usagef("-cars is %d; it must be from %d to %d", *cars, drag.MinLanes, drag.MaxLanes)
	}

	// An entry with no Driver gets a bot, whose strength the seed picks.
	entries := make([]drag.Entry, *cars)
	for lane := range entries {
		entries[lane].Name = ai.Roster(lane).Name
	}
	match, err := drag.New(config, *seed, entries)
	if err != nil {
		return err
	}
	var events []drag.Event
	for match.Phase() != drag.Over {
		events = match.Advance(time.Second/60, events[:0])
	}

	log := match.Log()
	if *record != "" {
		data, err := log.AppendBinary(nil)
		if err != nil {
			return err
		}
		if err := os.WriteFile(*record, data, 0o666); err != nil {
			return err
		}
	}
	if *asJSON {
		return app.JSON(reportOf(log, entries))
	}
	printMatch(app, log, entries)
	return nil
}

// spread returns so many gears over the usual car's range, in equal steps of road speed.
func spread(usual drag.Car, gears int) (box [drag.MaxGears]int) {
	first, top := usual.Gearbox[0], usual.Gearbox[usual.Gears()-1]
	steps := gears - 1
	box[steps] = top
	for i := range steps {
		box[i] = first * top * steps / (top*(steps-i) + first*i)
	}
	return box
}
