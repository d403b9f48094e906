// Rapier is the server of docs/guides/own-physics.md: a browser game whose cars Rapier simulates. Run it from its own folder.
package main

import (
	"context"
	"flag"
	"log"
	"net/http"
	"os"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay/server"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/race/rules"
	"github.com/racekit-go/racekit/track"
)

func mode(road *track.Track, laps int) lobby.Mode {
	car := physics.ProxyConfig{Length: 4, Width: 1.8, TopSpeed: 30, Acceleration: 8}
	config := raceset.EngineConfig(car, road)
	config.Race.Laps = laps
	config.Bots = raceset.ClientBots
	config.NewRules = func(*track.Track, uint64) ([]race.Rule, error) {
		pad := rules.Zone{Distance: 40, Length: 8, Offset: 3, Width: 5, Boost: 8}
		return []race.Rule{rules.NewZones(pad)}, nil
	}
	return raceset.Mode("stunts", config)
}

func main() {
	address := flag.String("addr", "127.0.0.1:8080", "the address to listen on")
	folder := flag.String("data", "racekit-data", "the folder for rooms and scores")
	seed := flag.Uint64("seed", 1, "chooses the track")
	laps := flag.Int("laps", 2, "the laps in a race")
	flag.Parse()
	if _, err := os.Stat("node_modules/three"); err != nil {
		log.Fatal("three.js is missing: run npm ci in examples/guides/rapier, and start this program there")
	}
	road, err := stunts(*seed)
	if err != nil {
		log.Fatal(err)
	}

	config := server.DefaultConfig(mode(road, *laps))
	config.Guests, config.Address = true, *address
	config.Routes.Handle("/", http.FileServer(http.Dir("web")))
	config.Routes.Handle("/node_modules/", http.StripPrefix("/node_modules/", http.FileServer(http.Dir("node_modules"))))
	if err := server.Run(context.Background(), config, server.Folder(*folder)); err != nil {
		log.Fatal(err)
	}
}
