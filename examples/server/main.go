// Server hosts every mode, with a page to play them in a browser.
package main

import (
	"github.com/racekit-go/racekit/examples/internal/backend"
	"github.com/racekit-go/racekit/examples/internal/cli"
	"github.com/racekit-go/racekit/examples/server/web"
)

const about = `Hosts rally sets, circuit races and drag matches in one process. Open its address in a browser to play.
Rooms and the leaderboard are kept in the data folder, so a race carries on after a restart.
The WebSocket is at /play, and counters are at /metrics.

Example: server -addr 127.0.0.1:8080 -data racekit-data`

func main() { cli.Main("server", run) }

func run(app *cli.App) error {
	o := backend.Options{Page: web.Handler()}
	app.StringVar(&o.Addr, "addr", "127.0.0.1:8080", "the `address` to listen on")
	app.StringVar(&o.Data, "data", "racekit-data", "the `folder` for rooms, the leaderboard and ResumeRace.json")
	app.IntVar(&o.Laps, "laps", 3, "the `number` of laps in a rally race")
	if err := app.Parse(about); err != nil {
		return err
	}
	if o.Laps < 1 || o.Laps > 100 {
		return cli.Usagef("-laps is %d; it must be from 1 to 100", o.Laps)
	}
	return backend.Run(o, app.Out)
}
