// Host is the server that the JavaScript client's tests race against. It listens on loopback,
// prints its URL, and stops when its standard input ends.
//
//	/play         WebTransport and WebSocket
//	/plain        WebSocket alone
//	/racekit/     the client's modules
//	/package/     the folder that the argument names
//	POST /drop    cuts the connection of the player that the query names
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"sync"
	"time"

	"example.com/studio/game"

	"github.com/racekit-go/racekit/contrib/js"
	"github.com/racekit-go/racekit/contrib/webtransport"
	"github.com/racekit-go/racekit/drag"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/dragmatch"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/netplay/ws"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/track"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: host FOLDER")
	}
	if err := run(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func run(folder string) error {
	modes, err := newModes()
	if err != nil {
		return err
	}
	var door door
	config := host.DefaultConfig(modes...)
	config.Authenticate, config.Openings = door.authenticate, 1000
	door.host, err = host.New(config)
	if err != nil {
		return err
	}
	server := &webtransport.Server{Serve: door.serve}
	routes := http.NewServeMux()
	routes.Handle("/play", server)
	routes.Handle("/plain", ws.Handler{Serve: door.serve})
	routes.Handle("/racekit/", http.StripPrefix("/racekit", http.FileServerFS(js.Modules())))
	routes.Handle("/package/", http.StripPrefix("/package", http.FileServer(http.Dir(folder))))
	routes.HandleFunc("POST /drop", door.drop)
	routes.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "<!doctype html><title>racekit</title>")
	})

	tcp, udp, err := webtransport.Listen("127.0.0.1:0")
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	go func() { _ = http.Serve(tcp, routes) }()
	go func() { _ = server.ServeUDP(ctx, udp, routes) }()
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		stop()
	}()
	fmt.Printf("http://%s\n", tcp.Addr())
	return door.host.Run(ctx)
}

// newModes returns games that are soon over, on tracks that are the same every day.
func newModes() ([]lobby.Mode, error) {
	tiles, err := track.DefaultTiles().Generate(1)
	if err != nil {
		return nil, err
	}
	asphalt, err := track.DefaultCircuits().Generate(1)
	if err != nil {
		return nil, err
	}
	rally := raceset.DefaultConfig()
	rally.Races, rally.Tracks, rally.Banner = 1, raceset.Supplied(tiles), 0
	rally.Race.Laps, rally.Race.Countdown, rally.Race.FinishWindow = 1, time.Second, time.Minute

	cruise := rally
	cruise.NewVehicle, cruise.Garage, cruise.NewRules, cruise.Rulebook = game.NewCruiser, game.Garage, game.NewRules, game.Rulebook()

	circuit := raceset.CircuitConfig(physics.RacerCar())
	circuit.Tracks, circuit.Race.Countdown = raceset.Supplied(asphalt), time.Second

	loops, err := track.Stunts{}.Generate(1)
	if err != nil {
		return nil, err
	}
	stunts := raceset.RigidConfig(physics.SportsCar(), loops)
	stunts.Hosted, stunts.Race.Countdown = true, time.Second

	match := drag.DefaultConfig()
	match.Runs = 1

	watched := raceset.Mode("rally", rally)
	watched.Spectators = 4
	return []lobby.Mode{
		watched, raceset.Mode("cruise", cruise), raceset.Mode("circuit", circuit), raceset.Mode("stunts", stunts), dragmatch.Mode("drag", match),
	}, nil
}

// door knows each player's latest connection.
type door struct {
	host  *host.Host
	conns sync.Map // of netplay.Conn, by player
}

type connKey struct{}

func (d *door) serve(ctx context.Context, conn netplay.Conn, address string) {
	d.host.Serve(context.WithValue(ctx, connKey{}, conn), conn, address)
}

func (d *door) authenticate(ctx context.Context, hello wire.Hello) (string, error) {
	if hello.Player == "banned" {
		return "", errors.New("banned")
	}
	d.conns.Store(hello.Player, ctx.Value(connKey{}))
	return hello.Player, nil
}

func (d *door) drop(w http.ResponseWriter, r *http.Request) {
	conn, found := d.conns.Load(r.FormValue("player"))
	if !found {
		http.NotFound(w, r)
		return
	}
	_ = conn.(netplay.Conn).Close()
}
