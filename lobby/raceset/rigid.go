package raceset

import (
	"errors"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// RigidConfig returns a race on each of the tracks, in cars that racekit simulates in three dimensions, with its AI for bots.
// With no tracks it is one race, on the day's first stunt track. It has no break for an advertisement.
func RigidConfig(car physics.CarConfig, tracks ...*track.Track) Config {
	const longestStunts = 2500 // m
	c := CircuitConfig(car)
	c.Hosted = false
	c.Break = 0
	c.NewVehicle = func() (physics.Vehicle, error) { return physics.NewRigidCar(car) }
	if len(tracks) == 0 {
		c.Tracks = Daily(track.Stunts{})
		c.allowFor(longestStunts)
	} else {
		c.raceOn(tracks)
	}
	return c
}

// fitToSolids tries the races of a mode whose vehicles are in three dimensions, ahead of any room. It has the
// mode refused if they cannot work, and gives it no more seats than the grids have places.
func (c *Config) fitToSolids(mode *lobby.Mode) {
	var solid *Choice
	_ = check.Try(func() { // a vehicle that cannot be built is left for a room to report
		for _, choice := range c.choices() {
			vehicle, _ := choice.build()
			if _, is := vehicle.(physics.Solid); is {
				solid = &choice
			}
		}
	})
	if solid == nil {
		return
	}
	places, err := c.tryTracks(*solid)
	mode.Seats = min(mode.Seats, places)
	if c.Authority == Owner {
		err = check.First("raceset: Config", check.Invalid("an owner cannot simulate a car in three dimensions, so the Authority must be Server"))
	}
	if errors.Is(err, sim.ErrInvalid) {
		mode.NewGame = func() (lobby.Game, error) { return nil, err }
	}
}
