package raceset_test

import (
	"crypto/rand"
	"fmt"
	"log"
	"time"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
)

func Example() {
	l, err := lobby.New(lobby.DefaultConfig(raceset.Mode("circuit", raceset.CircuitConfig(physics.SportsCar()))), rand.Reader, time.Now())
	if err != nil {
		log.Fatal(err)
	}
	ticket, err := l.Host("circuit", lobby.Player{Name: "Ann"})
	if err != nil {
		log.Fatal(err)
	}
	room := ticket.Room
	fmt.Println(room.Do(ticket, raceset.Options{Laps: 5, Pace: 0.9}), room.Start(ticket))
	room.Advance(time.Second, nil)

	// A renderer reads the set, and the race within it.
	set := room.Game().(*raceset.Set)
	var v raceset.View
	var cars race.View
	set.View(&v)
	set.Race().View(&cars)
	fmt.Println(v.Phase, cars.Countdown, v.Options.Laps, cars.Cars[v.Drivers[ticket.Seat].Car].Name)
	// Output:
	// <nil> <nil>
	// countdown 2s 5 Ann
}
