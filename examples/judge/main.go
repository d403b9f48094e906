// Judge times the laps in another engine's poses and finds their violations, with the same race and referee as a room.
package main

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/racekit-go/racekit/examples/internal/cli"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
	"github.com/racekit-go/racekit/track/worldfile"
)

const about = `Times laps and finds violations in a trace of poses from your own engine. The trace is a CSV file of time, car,
x, y, z, qx, qy, qz and qw, in the world file's axes. Its times are seconds from the start signal, and its cars start
behind the line. Without files it makes up a race, in which some of the cars cheat.

Examples:
  judge -track world.json -trace poses.csv -top-speed 42
  judge -track world.json -trace poses.csv -acceleration 12 -boost-speed 55 -boost-time 6s -json`

func main() { cli.Main("judge", run) }

func run(app *cli.App) error {
	limits := physics.DefaultProxyConfig()
	worldPath := app.String("track", "", "the world `file` (default: a made-up track)")
	tracePath := app.String("trace", "", "the CSV `file` of poses (default: a made-up race)")
	app.Float64Var(&limits.TopSpeed, "top-speed", 30, "the cars' top speed on the level, in `m/s`")
	app.Float64Var(&limits.Acceleration, "acceleration", 0, "the most that they accelerate, in `m/s²` (default: no limit)")
	app.Float64Var(&limits.Gravity, "gravity", sim.Gravity, "the engine's gravity, in `m/s²`")
	app.Float64Var(&limits.BoostSpeed, "boost-speed", 0, "their top speed on a boost, in `m/s`")
	app.DurationVar(&limits.BoostTime, "boost-time", 0, "the `time` in each lap for which boosts may keep them over the top speed")
	asJSON := app.Bool("json", false, "print JSON")
	if err := app.Parse(about); err != nil {
		return err
	}
	if err := limits.Validate(); err != nil {
		return cli.Usagef("%v", err)
	}
	if app.Given("track") != app.Given("trace") {
		return cli.Usagef("give both -track and -trace, or neither")
	}

	var road *track.Track
	var cars []tracedCar
	var err error
	if app.Given("track") {
		road, cars, err = load(*worldPath, *tracePath)
	} else {
		road, cars, err = madeUpRace()
	}
	if err != nil {
		return err
	}
	r, err := enter(road, cars, limits)
	if err != nil {
		return err
	}
	if err := play(app, r, cars); err != nil {
		return err
	}
	verdict, err := reportOf(r, cars)
	if err != nil {
		return err
	}
	if *asJSON {
		return app.JSON(verdict)
	}
	show(app, road, verdict)
	return nil
}

func load(worldPath, tracePath string) (*track.Track, []tracedCar, error) {
	world, err := readFile(worldPath, worldfile.Read)
	if err != nil {
		return nil, nil, err
	}
	cars, err := readFile(tracePath, readTrace)
	return world.Track, cars, err
}

func readFile[T any](path string, read func(io.Reader) (T, error)) (value T, err error) {
	file, err := os.Open(path)
	if err != nil {
		return value, err
	}
	defer file.Close()
	value, err = read(file)
	if err != nil {
		return value, fmt.Errorf("%s: %w", path, err)
	}
	return value, nil
}

// enter returns a race with a proxy for each car, on a grid that is where the trace has them.
func enter(road *track.Track, cars []tracedCar, limits physics.ProxyConfig) (*race.Race, error) {
	const lineWidth = 10 // m that a car may start past the line
	config := race.DefaultConfig()
	config.Laps, config.TimeLimit, config.FinishWindow = race.MaxLaps, race.MaxDuration, 0
	config.Countdown = 0
	layout := road.Layout()
	layout.Route.Grid = nil
	var entries []race.Entry
	for _, car := range cars {
		first := car.samples[0]
		if past := road.Nearest(road.Axes().In(first.pose).Pos).Distance; past > lineWidth && (past < road.Length()/8 || road.Open()) {
			return nil, fmt.Errorf("car %.40q starts %.0f m past the start line, and must start behind it", car.name, past)
		}
		layout.Route.Grid = append(layout.Route.Grid, track.RoutePoint{Pos: first.pose.Pos})
		config.Countdown = max(config.Countdown, -first.time)
		proxy, err := physics.NewProxy(limits)
		if err != nil {
			return nil, err
		}
		entries = append(entries, race.Entry{Name: car.name, Vehicle: proxy})
	}
	gridded, err := track.New(layout)
	if err != nil {
		return nil, fmt.Errorf("the trace does not start on this track, or is in other axes: %w", err)
	}
	return race.New(config, gridded, entries)
}

// play reports each pose to the race as its time comes, as the cars' clients would.
func play(app *cli.App, r *race.Race, cars []tracedCar) error {
	green := sim.Ticks(r.Config().Countdown).Duration()
	var end time.Duration
	for _, car := range cars {
		end = max(end, green+car.samples[len(car.samples)-1].time)
	}
	sent := make([]int, len(cars))
	var events []race.Event
	for r.Phase() != race.Over && r.Tick().Duration() <= end+sim.TickTime {
		due := (r.Tick() + 1).Duration() - green
		for number, car := range cars {
			for _, s := range car.samples[sent[number]:] {
				if s.time > due {
					break
				}
				sent[number]++
				if err := r.Report(number, race.Report{Handover: 1, After: green + s.time, Pose: s.pose}); err != nil {
					return fmt.Errorf("car %.40q at %v: %w", car.name, s.time, err)
				}
			}
		}
		events = r.Step(events[:0])
		if r.Tick()%(60*sim.TickRate) == 0 {
			app.Progress("Judging %s of %s", cli.Clock(due), cli.Clock(end-green))
		}
	}
	return nil
}
