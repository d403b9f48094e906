// World races rigid cars on a track in three dimensions, and verifies the race from its replay.
package main

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/racekit-go/racekit/ai"
	"github.com/racekit-go/racekit/examples/internal/cli"
	"github.com/racekit-go/racekit/examples/internal/trackfile"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

const about = `Races AI cars that jump, roll and loop, on a generated stunt track or on your own mesh, and waits for
every one. A car that cannot get round, even with a run-up, is retired. The race is then simulated again
from its inputs, to verify it. A track is a world file, a GLB from Blender, or any road that circuit reads.

Examples:
  world -seed 7 -svg race.svg
  world -track world.json -laps 1 -trace poses.csv`

const maxLaps = 1000

var (
	levels  = map[string]ai.Style{"club": ai.Club(), "pro": ai.Pro()}
	presets = map[string]physics.CarConfig{
		"racer": physics.RacerCar(), "gt": physics.GTCar(),
		"sports": physics.SportsCar(), "family": physics.FamilyCar(), "offroad": physics.OffRoadCar(),
	}
)

func main() { cli.Main("world", run) }

func run(app *cli.App) error {
	source := trackfile.Flags(app, "track", "race on")
	source.WithMesh = true
	cars := app.Int("cars", 8, "the `number` of cars")
	laps := app.Int("laps", 3, "the `number` of laps")
	level := app.String("level", "pro", "the drivers: `pro` follows a racing line, and club the middle of the road")
	preset := app.String("car", "sports", "the car: `sports`, racer, gt, family or offroad")
	seed := app.Uint64("seed", 0, "the `number` that decides the generated track and the drivers' skills")
	app.StringVar(&source.Trace, "trace", "", "write the cars' poses to this CSV `file`, as judge reads them")
	svg := app.String("svg", "", "draw the race, and the winner's line and speed, in this `file`")
	record := app.String("record", "", "write the race's replay, with its track, to this `file`")
	asJSON := app.Bool("json", false, "print JSON")
	if err := app.Parse(about); err != nil {
		return err
	}
	style, knownLevel := levels[strings.ToLower(*level)]
	car, knownCar := presets[strings.ToLower(*preset)]
	switch {
	case !knownLevel:
		return cli.Usagef("-level is %q; it must be club or pro", *level)
	case !knownCar:
		return cli.Usagef("-car is %q; it must be sports, racer, gt, family or offroad", *preset)
	case *laps < 1 || *laps > maxLaps:
		return cli.Usagef("-laps is %d; it must be from 1 to %d", *laps, maxLaps)
	case *svg != "" && filepath.Clean(*svg) == filepath.Clean(source.Trace):
		return cli.Usagef("-svg and -trace name the same file")
	case *record != "" && slices.Contains([]string{filepath.Clean(*svg), filepath.Clean(source.Trace)}, filepath.Clean(*record)):
		return cli.Usagef("-record names the same file as -svg or -trace")
	}

	imported, err := source.Load(*svg, track.Stunts{}, *seed)
	if err != nil {
		return err
	}
	road := imported.Track
	if most := min(race.MaxCars, road.GridSize()); !app.Given("cars") {
		*cars = min(*cars, most)
	} else if *cars < 1 || *cars > most {
		return cli.Usagef("-cars is %d; on this track it must be from 1 to %d", *cars, most)
	}
	app.Progress("Finding a line")
	r, err := start(road, car, style, style.Skills(*seed, *cars), *laps)
	if err != nil {
		return err
	}
	trace, err := newTrace(source.Trace)
	if err != nil {
		return err
	}

	m := newMeeting(r, *svg != "")
	var events []race.Event
	for r.Phase() != race.Over {
		events = r.Step(events[:0])
		m.watch(events)
		trace.add(&m.view)
		if r.Tick()%sim.TickRate == 0 {
			app.Progress("lap %d of %d at %s", m.leadersLap(), r.Config().Laps, cli.Clock(m.view.Clock))
		}
	}
	if err := trace.close(); err != nil {
		return err
	}
	app.Progress("Verifying the race")
	unverified := verify(r)
	m.verified = unverified == nil

	if *record != "" {
		if err := export(r, *record); err != nil {
			return err
		}
	}
	if *svg != "" {
		if err := os.WriteFile(*svg, m.picture(), 0o666); err != nil {
			return err
		}
	}
	if *asJSON {
		return cmp.Or(app.JSON(m.report()), unverified)
	}
	app.Printf("%s", trackfile.Notes(imported))
	m.print(app)
	return unverified
}

// start puts a rigid car on the grid for each skill, in a race that is being recorded. All share one line.
func start(road *track.Track, config physics.CarConfig, style ai.Style, skills []float64, laps int) (*race.Race, error) {
	var entries []race.Entry
	var line *ai.Line
	for seat, skill := range skills {
		car, err := physics.NewRigidCar(config)
		if err != nil {
			return nil, err
		}
		if line == nil {
			line, err = ai.NewLine(road, car.Spec(), style)
			if err != nil {
				return nil, err
			}
		}
		driver, err := ai.NewCircuit(line, skill)
		if err != nil {
			return nil, err
		}
		entries = append(entries, race.Entry{Name: ai.Roster(seat).Name, Vehicle: car, Driver: driver})
	}
	rules := race.DefaultConfig()
	rules.Laps, rules.FinishWindow, rules.TimeLimit = laps, 0, race.MaxDuration
	r, err := race.New(rules, road, entries)
	if err != nil {
		return nil, err
	}
	return r, r.Record()
}

// verify does what a server would with a replay that it was sent: it reads the
// bytes, and drives their inputs again on the track and in the cars that it expects.
func verify(r *race.Race) error {
	recorded, err := r.Replay()
	if err != nil {
		return err
	}
	sent, err := recorded.AppendBinary(nil)
	if err != nil {
		return err
	}
	var received race.Replay
	if err := received.UnmarshalAs(r.Setup(), sent); err != nil {
		return err
	}
	return received.VerifyAs(r.Setup(), nil)
}

// export writes the replay and the track's mesh as one file, which the replay example verifies.
func export(r *race.Race, path string) error {
	recorded, err := r.Replay()
	if err != nil {
		return err
	}
	stored, err := recorded.AppendBinary(nil)
	if err != nil {
		return err
	}
	file, err := race.Export(stored, r.Track())
	if err != nil {
		return err
	}
	return os.WriteFile(path, file, 0o666)
}
