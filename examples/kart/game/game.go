// Package game is the part of the kart game that runs in a room: the karts to pick from, the
// bots and the emotes. Everything else is racekit's set of races.
package game

import (
	"fmt"
	"slices"
	"time"

	"github.com/racekit-go/racekit/examples/kart/items"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
)

// Emotes are all that a player can say.
var Emotes = []string{"wave", "oops", "cheer"}

// Mode returns a mode of one race.
func Mode(tracks raceset.Tracks, laps int) lobby.Mode {
	config := raceset.DefaultConfig()
	config.Races = 1
	config.Race.Laps = laps
	config.Banner = time.Second
	config.Tracks = tracks
	config.Choices = []raceset.Choice{kart("zippy", 140, 30, 34), kart("sturdy", 260, 32, 22), kart("rocket", 190, 34, 17)}
	config.NewRules = items.New
	config.KeepReplay = true

	rallyDriver := config.NewDriver
	config.NewDriver = func(a raceset.Assignment) (race.Driver, error) {
		driver, err := rallyDriver(a)
		return triggerHappy{driver, sim.Tick(a.Seat)}, err
	}

	mode := raceset.Mode("kart", config)
	mode.Rookies, mode.Spectators = false, 20
	mode.NewGame = func() (lobby.Game, error) {
		set, err := raceset.New(config)
		if err != nil {
			return nil, err
		}
		return &game{Set: set}, nil
	}
	return mode
}

// kart is a small truck with no nitro. Its figures are in kg, m/s and m/s².
func kart(name string, mass, topSpeed, acceleration float64) raceset.Choice {
	c := physics.DefaultTruckConfig()
	c.Length, c.Width, c.Canisters = 2.2, 1.4, 0
	c.Mass, c.TopSpeed, c.Acceleration = mass, topSpeed, acceleration
	return raceset.Choice{Name: name, New: func() (physics.Vehicle, error) { return physics.NewTruck(c) }}
}

// triggerHappy is a driver who presses the same button as a person would, every two seconds.
type triggerHappy struct {
	race.Driver
	seat sim.Tick
}

func (d triggerHappy) Drive(c race.Cockpit) physics.Input {
	in := d.Driver.Drive(c)
	if (c.Tick()+15*d.seat)%(2*sim.TickRate) == 0 {
		in.Buttons = items.Fire
	}
	return in
}

// game is a set that can also send messages.
type game struct {
	*raceset.Set
	lobby.Post
}

// Hear implements lobby.Listener. It passes an emote on to everyone.
func (g *game) Hear(seat int, emote string) error {
	if !slices.Contains(Emotes, emote) {
		return fmt.Errorf("there is no emote %.20q", emote)
	}
	return g.Send(lobby.Everyone, seat, emote)
}
