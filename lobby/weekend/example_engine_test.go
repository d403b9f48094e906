package weekend_test

import (
	"crypto/rand"
	"fmt"
	"log"
	"time"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/lobby/weekend"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/track"
)

// A weekend in the studio's own cars, with three bots that the studio's own process simulates.
func ExampleEngineConfig() {
	circuit, err := track.DefaultCircuits().Generate(3)
	if err != nil {
		log.Fatal(err)
	}
	config := weekend.EngineConfig(physics.DefaultProxyConfig(), circuit)
	config.Bots = raceset.StudioBots
	l, err := lobby.New(lobby.DefaultConfig(weekend.Mode("league", config)), rand.Reader, time.Now())
	if err != nil {
		log.Fatal(err)
	}
	room, tokens, err := l.Reserve(lobby.Reservation{
		Mode: "league", Kind: lobby.Booked, Bots: 3,
		Players: []lobby.Player{{ID: "ann", Name: "Ann"}, {ID: "worker-7", Role: raceset.Simulator}},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, token := range tokens {
		if _, err := l.Reconnect(token); err != nil {
			log.Fatal(err)
		}
	}

	game := room.Game().(*weekend.Weekend)
	for car := range game.Race().Specs() {
		fmt.Println("car", car, "is reported by", room.Players()[game.Simulator(car)].ID)
	}
	// Output:
	// car 0 is reported by ann
	// car 1 is reported by worker-7
	// car 2 is reported by worker-7
	// car 3 is reported by worker-7
}
