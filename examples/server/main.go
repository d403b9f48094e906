// Server hosts every mode, with a page to play them in a browser.
package main

import (
	"embed"
	"io/fs"
	"net/http"

	"github.com/racekit-go/racekit/examples/internal/backend"
	"github.com/racekit-go/racekit/examples/internal/cli"
)

const about = `Hosts rally sets, circuit races and drag matches in one process. Open its address in a browser to play.
Rooms and the leaderboard are kept in the data folder, so a race carries on after a restart.
The WebSocket is at /play, and counters are at /metrics.

Example: server -addr 127.0.0.1:8080 -data racekit-data`

//go:embed web
var web embed.FS

func main() { cli.Main("server", run) }

func run(app *cli.App) error {
	var o backend.Options
	app.StringVar(&o.Addr, "addr", "127.0.0.1:8080", "the `address` to listen on")
	app.StringVar(&o.Data, "data", "racekit-data", "the `folder` for rooms, the leaderboard and ResumeRace.json")
	app.IntVar(&o.Laps, "laps", 3, "the `number` of laps in a rally race")
	if err := app.Parse(about); err != nil {
		return err
	}
	if o.Laps < 1 || o.Laps > 100 {
		return cli.Usagef("-laps is %d; it must be from 1 to 100", o.Laps)
	}
	files, err := fs.Sub(web, "web")
	if err != nil {
		return err
	}
	o.Page = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'self'; img-src 'self' data:")
		http.FileServerFS(files).ServeHTTP(w, r)
	})
	return backend.Run(o, app.Out)
}
