// First is the server of docs/guides/first-server.md: rally rooms over WebSocket, with a leaderboard and checkpoints.
package main

import (
	"context"
	"flag"
	"log"

	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay/server"
)

func main() {
	address := flag.String("addr", "127.0.0.1:8080", "the address to listen on")
	folder := flag.String("data", "racekit-data", "the folder for rooms and the leaderboard")
	flag.Parse()

	rally := raceset.DefaultConfig()
	rally.Races = 2
	rally.Race.Laps = 1
	rally.Break = 0 // this game shows no advertisements
	config := server.DefaultConfig(raceset.Mode("rally", rally))

	config.Guests = true
	config.Address = *address
	if err := server.Run(context.Background(), config, server.Folder(*folder)); err != nil {
		log.Fatal(err)
	}
}
