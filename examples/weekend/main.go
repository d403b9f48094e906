// Weekend runs a league's event between AI cars: practice, qualifying and a two-class race with pit stops.
package main

import (
	"os"
	"time"

	"github.com/racekit-go/racekit/ai"
	"github.com/racekit-go/racekit/examples/internal/cli"
	"github.com/racekit-go/racekit/examples/internal/draw"
	"github.com/racekit-go/racekit/examples/internal/trackfile"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/lobby/weekend"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/race/rules"
	"github.com/racekit-go/racekit/track"
)

const about = `Runs practice, qualifying and a timed race of two classes between AI cars, with fuel,
tyres, a mandatory pit stop and stewards, and prints each classification.
A circuit without a pit lane is given one. A crash changes nothing in the results.

Example: weekend -track monza.csv -crash 10m`

func main() { cli.Main("weekend", run) }

func run(app *cli.App) error {
	source := trackfile.Flags(app, "track", "race on")
	cars := app.Int("cars", 12, "the `number` of cars")
	length := app.Duration("duration", 20*time.Minute, "the race's `length`; practice and qualifying each take a quarter of it, or enough for a timed lap")
	seed := app.Uint64("seed", 0, "the `number` that decides the generated circuit and the drivers' skills")
	crash := app.Duration("crash", 0, "at this `time` into the race, lose the server and carry on from a checkpoint")
	redFlag := app.Duration("red-flag", 0, "at this `time` into the race, stop it and restart it")
	end := app.Duration("end", 0, "at this `time` into the race, cut it short")
	reversed := app.Int("reversed", 0, "reverse the grid for this `number` of the quickest in each class")
	svg := app.String("svg", "", "draw the circuit and its pit lane in this `file`")
	asJSON := app.Bool("json", false, "print JSON")
	if err := app.Parse(about); err != nil {
		return err
	}
	switch {
	case *length < time.Minute || *length > 24*time.Hour:
		return cli.Usagef("-duration is %v; it must be from 1m to 24h", *length)
	case min(*crash, *redFlag, *end) < 0 || max(*crash, *redFlag, *end) >= *length:
		return cli.Usagef("-crash, -red-flag and -end must be within the race's %v", *length)
	case *reversed < 0 || *reversed > weekend.MaxCars:
		return cli.Usagef("-reversed is %d; it must be from 0 to %d", *reversed, weekend.MaxCars)
	}
	road, err := source.Load(*svg, track.DefaultCircuits(), *seed)
	if err != nil {
		return err
	}
	circuit, err := road.Track.WithPit()
	if err != nil {
		return err
	}
	if most := min(weekend.MaxCars, circuit.GridSize()); *cars < 1 || *cars > most {
		return cli.Usagef("-cars is %d; on this track it must be from 1 to %d", *cars, most)
	}

	if *svg != "" {
		if err := os.WriteFile(*svg, draw.ContactSheet("The circuit and its pit lane", []draw.Card{{Track: circuit}}, 1), 0o666); err != nil {
			return err
		}
	}

	mode := weekend.Mode("weekend", config(circuit, *length, *reversed))
	mode.Seats, mode.MinSeats = *cars+1, *cars+1 // bots, and an official
	s, err := open(mode, *seed)
	if err != nil {
		return err
	}
	for s.room.Phase() == lobby.Playing {
		s.room.Advance(time.Second, nil)
		tower, clock := s.game().View(), s.clock()
		app.Progress("%v at %s", tower.Kind, cli.Clock(clock))
		racing := tower.Kind == weekend.Race && tower.Phase == weekend.OnTrack
		switch {
		case racing && *crash > 0 && clock >= *crash:
			*crash = 0
			err = s.crash()
		case racing && *redFlag > 0 && clock >= *redFlag:
			*redFlag = 0
			err = s.room.Do(s.official, weekend.RedFlag)
		case (racing || tower.Phase == weekend.Stopped) && *end > 0 && clock >= *end:
			*end = 0
			err = s.room.Do(s.official, weekend.End(tower.Number))
		}
		if err != nil {
			return err
		}
	}
	if err := s.room.Err(); err != nil {
		return err
	}

	if *asJSON {
		return app.JSON(reportOf(s.game()))
	}
	app.Printf("%s", trackfile.Notes(road))
	publish(app, circuit, s.game().Results())
	return nil
}

func config(circuit *track.Track, length time.Duration, reversed int) weekend.Config {
	c := weekend.DefaultConfig()
	c.Tracks, c.Stoppage = raceset.Supplied(circuit), 30*time.Second
	const slowSpeed = 25 // m/s, as the first lap has no time and a second must begin before the end
	short := max(length/4, time.Duration(circuit.Length()/slowSpeed)*time.Second)
	c.Sessions = []weekend.Session{
		{Kind: weekend.Practice, Duration: short},
		{Kind: weekend.Qualifying, Duration: short, Ghosts: true},
		{Kind: weekend.Race, Duration: length, Rolling: true, Stops: 1, Reversed: reversed},
	}
	c.Choices = []raceset.Choice{choice("racer", "Prototype", physics.RacerCar()), choice("sports", "GT", physics.SportsCar())}
	c.NewRules = func(*track.Track, weekend.Session) ([]race.Rule, error) {
		fuel := rules.DefaultFuelConfig()
		fuel.Tank, fuel.Start = 20, 20 // kg, so that a short race needs a stop
		return []race.Rule{rules.NewFuel(fuel), rules.NewTyres(rules.DefaultTyreConfig())}, nil
	}
	lines := map[physics.Spec]*ai.Line{}
	c.NewDriver = func(a raceset.Assignment) (_ race.Driver, err error) {
		if lines[a.Spec] == nil {
			lines[a.Spec], err = ai.NewLine(a.Track, a.Spec, ai.Pro())
			if err != nil {
				return nil, err
			}
		}
		return ai.NewCircuit(lines[a.Spec], ai.Pro().Skills(a.Seed, weekend.MaxCars)[a.Seat])
	}
	return c
}

func choice(name, class string, car physics.CarConfig) raceset.Choice {
	return raceset.Choice{Name: name, Class: class, New: func() (physics.Vehicle, error) { return physics.NewCar(car) }}
}
