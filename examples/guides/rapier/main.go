// Rapier is the server of docs/guides/own-physics.md: a browser game whose cars Rapier simulates. Run it from its own folder.
package main

import (
	"context"
	"errors"
	"flag"
	"log"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/netplay/ws"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/race/rules"
	"github.com/racekit-go/racekit/resume/filestore"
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
	folder := flag.String("data", "racekit-data", "the folder for checkpoints")
	seed := flag.Uint64("seed", 1, "chooses the track")
	laps := flag.Int("laps", 2, "the laps in a race")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := serve(ctx, *address, *folder, *seed, *laps)
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

func serve(ctx context.Context, address, folder string, seed uint64, laps int) error {
	if _, err := os.Stat("node_modules/three"); err != nil {
		return errors.New("three.js is missing: run npm ci in examples/guides/rapier, and start this program there")
	}
	road, err := stunts(seed)
	if err != nil {
		return err
	}
	config := host.DefaultConfig(mode(road, laps))
	config.Checkpoints, err = filestore.Open(folder)
	if err != nil {
		return err
	}
	h, err := host.New(config)
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	http.Handle("/play", ws.Handler{Serve: h.Serve})
	http.Handle("/", http.FileServer(http.Dir("web")))
	http.Handle("/node_modules/", http.StripPrefix("/node_modules/", http.FileServer(http.Dir("node_modules"))))
	go func() { log.Print(http.Serve(listener, nil)) }()
	log.Printf("open http://%s", listener.Addr())
	return h.Run(ctx)
}
