// Loadtest measures a host under full rooms of bots, beside a bare relay of the same messages.
package main

import (
	"cmp"
	"fmt"
	"os"
	"runtime"
	"time"

	"github.com/racekit-go/racekit/examples/internal/cli"
)

const about = `Starts a server on loopback, held to one core and with checkpoints on, and fills rooms with racing bots over real
WebSockets. It then runs the same traffic through a bare WebSocket relay, to show what racekit itself costs.

Example: loadtest -rooms 200 -duration 20s`

const seats = 8

type report struct {
	Rooms     int     `json:"rooms"`
	Clients   int     `json:"clients"`
	Errors    int64   `json:"errors"`
	LateP99   int     `json:"tick_late_p99_ms"` // rounded up
	ServerCPU float64 `json:"server_cpu_cores"`
	RelayCPU  float64 `json:"relay_cpu_cores"`
	Down      float64 `json:"down_bytes_per_client_s"`
	Up        float64 `json:"up_messages_per_client_s"`
	Frames    float64 `json:"frames_per_client_s"`
	Saves     float64 `json:"checkpoints_s"`
}

func main() { cli.Main("loadtest", run) }

func run(app *cli.App) error {
	if role := os.Getenv(roleVariable); role != "" {
		return play(role, app.Out)
	}
	rooms := app.Int("rooms", 50, "the `number` of rooms, of eight clients each")
	duration := app.Duration("duration", 20*time.Second, "how long to measure each of the two for")
	asJSON := app.Bool("json", false, "print JSON")
	if err := app.Parse(about); err != nil {
		return err
	}
	switch {
	case *rooms < 1 || *rooms > 2000:
		return cli.Usagef("-rooms is %d; it must be from 1 to 2000", *rooms)
	case *duration < time.Second || *duration > 10*time.Minute:
		return cli.Usagef("-duration is %v; it must be from 1s to 10m", *duration)
	}

	// The bots leave the server its core. Otherwise its ticks are late for want of a turn on it.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(max(runtime.GOMAXPROCS(0)-1, 1)))
	load := load{app: app, clients: *rooms * seats, duration: *duration}
	server, err := load.measure(hostRole)
	if err != nil {
		return fmt.Errorf("the server: %w", err)
	}
	relay, err := load.measure(relayRole)
	if err != nil {
		return fmt.Errorf("the relay: %w", err)
	}
	perClient := func(n int64) float64 { return float64(n) / float64(load.clients) / server.seconds }
	r := report{
		Rooms: *rooms, Clients: load.clients, Errors: server.errors + relay.errors, LateP99: server.lateP99,
		ServerCPU: server.cores, RelayCPU: relay.cores, Down: perClient(server.bytes), Up: perClient(server.sent), Frames: perClient(server.frames),
		Saves: float64(server.checkpoints) / server.seconds,
	}
	if *asJSON {
		return app.JSON(r)
	}
	table := cli.NewTable("", ">Measured")
	table.Row("Rooms, all racing", r.Rooms)
	table.Row("Clients", r.Clients)
	table.Row("Errors", r.Errors)
	table.Row("Tick lateness, 99th percentile", fmt.Sprintf("under %d ms", r.LateP99))
	table.Row("Server CPU", fmt.Sprintf("%.2f cores", r.ServerCPU))
	table.Row("Bare relay CPU", fmt.Sprintf("%.2f cores", r.RelayCPU))
	table.Row("Server over relay", fmt.Sprintf("%.2f×", r.ServerCPU/cmp.Or(r.RelayCPU, 1)))
	table.Row("Down, each client", fmt.Sprintf("%.0f B/s in %.1f frames/s", r.Down, r.Frames))
	table.Row("Up, each client", fmt.Sprintf("%.1f messages/s", r.Up))
	table.Row("Checkpoints", fmt.Sprintf("%.0f/s", r.Saves))
	app.Printf("%s", table)
	return nil
}
