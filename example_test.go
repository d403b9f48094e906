package racekit_test

import (
	"crypto/rand"
	"fmt"
	"log"
	"time"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/sim"
)

func Example() {
	rally := raceset.Mode("rally", raceset.DefaultConfig())
	l, err := lobby.New(lobby.DefaultConfig(rally), rand.Reader, time.Now())
	if err != nil {
		log.Fatal(err)
	}
	ticket, err := l.Quick("rally", lobby.Player{ID: "p1", Name: "Ann"}) // AI fills the other seats
	if err != nil {
		log.Fatal(err)
	}
	room := ticket.Room
	var events []lobby.Event
	for room.Phase() != lobby.Finished { // a server does this 60 times a second
		_ = room.Do(ticket, raceset.Drive{Brake: 127}) // refused between races
		events = room.Advance(sim.TickTime, events[:0])
	}
	for _, score := range room.Game().Scores() { // the winner's first
		if score.Seat == ticket.Seat {
			fmt.Println("Ann has", score.Points, "points")
		}
	}
	// Output: Ann has 0 points
}
