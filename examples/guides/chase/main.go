// Chase serves the police chase of docs/guides/clients.md, and its page. Run it from its own folder.
package main

import (
	"context"
	"flag"
	"log"
	"net/http"
	"os"

	"github.com/racekit-go/racekit/contrib/js"
	"github.com/racekit-go/racekit/examples/guides/internal/chase"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay/server"
	"github.com/racekit-go/racekit/physics"
)

func mode() lobby.Mode {
	config := raceset.DefaultConfig()
	config.Races = 1
	config.Choices = []raceset.Choice{
		{Name: "getaway", Class: chase.Robber, New: func() (physics.Vehicle, error) { return chase.NewHover(chase.DefaultHover()) }},
		{Name: "cruiser", Class: chase.Police, New: func() (physics.Vehicle, error) { return physics.NewTruck(physics.DefaultTruckConfig()) }},
	}
	config.NewRules = chase.Rules
	return raceset.Mode("chase", config)
}

func main() {
	address := flag.String("addr", "127.0.0.1:8080", "the address to listen on")
	flag.Parse()
	if _, err := os.Stat("web/game.wasm"); err != nil {
		log.Fatal("web/game.wasm is missing: in examples/guides/chase, run go run github.com/racekit-go/racekit/contrib/js/wasm/build -o web/game.wasm ./wasm")
	}
	config := server.DefaultConfig(mode())
	config.Guests, config.Address = true, *address
	config.Routes.Handle("/racekit/", http.StripPrefix("/racekit/", http.FileServerFS(js.Modules())))
	config.Routes.Handle("/", http.FileServer(http.Dir("web")))
	if err := server.Run(context.Background(), config); err != nil {
		log.Fatal(err)
	}
}
