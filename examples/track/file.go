package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/racekit-go/racekit/examples/internal/cli"
	"github.com/racekit-go/racekit/examples/internal/draw"
	"github.com/racekit-go/racekit/track"
)

// showFile checks a studio's own track, and describes or draws it.
func showFile(app *cli.App, path, svg string, asJSON bool) error {
	for _, name := range []string{"date", "days", "kind", "length"} {
		if app.Given(name) {
			return cli.Usagef("-%s is for generated tracks; leave out either it or -file", name)
		}
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if source, err := file.Stat(); err == nil {
		if target, err := os.Stat(svg); err == nil && os.SameFile(source, target) {
			return cli.Usagef("-svg would overwrite the track in %s", path)
		}
	}
	layout, err := track.ReadCSV(file)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	road, err := track.New(layout)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}

	if svg != "" {
		picture := draw.Races(filepath.Base(path), draw.Race{Title: direction(road), Track: road})
		if err := os.WriteFile(svg, picture, 0o666); err != nil {
			return err
		}
	}
	if asJSON {
		return app.JSON([]outline{outlineOf(road)})
	}
	rows := cli.NewTable(">Waypoints", ">Length", "Direction", "Hash")
	rows.Row(len(layout.Waypoints), fmt.Sprintf("%.0f m", road.Length()), direction(road), road.Hash())
	app.Printf("%s", rows)
	return nil
}
