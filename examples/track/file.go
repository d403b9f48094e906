package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/racekit-go/racekit/examples/internal/cli"
	"github.com/racekit-go/racekit/examples/internal/draw"
	"github.com/racekit-go/racekit/examples/internal/trackfile"
	"github.com/racekit-go/racekit/track"
)

// showFile checks a studio's own track, and describes or draws it.
func showFile(app *cli.App, source *trackfile.Source, svg string, asJSON bool) error {
	for _, name := range []string{"date", "days", "kind", "length"} {
		if app.Given(name) {
			return cli.Usagef("-%s is for generated tracks; leave out either it or -file", name)
		}
	}
	imported, err := source.Read(svg)
	if err != nil {
		return err
	}
	road := imported.Track
	if svg != "" {
		if err := os.WriteFile(svg, picture(filepath.Base(source.Path), road), 0o666); err != nil {
			return err
		}
	}
	if asJSON {
		return app.JSON([]outline{outlineOf(road)})
	}
	if road.IsRoute() {
		rows := cli.NewTable(">Length", ">Branches", ">Gates", ">Grid", "Hash")
		rows.Row(fmt.Sprintf("%.0f m", road.Length()), len(road.Branches()), len(road.Gates()), road.GridSize(), road.Hash())
		app.Printf("%s", rows)
		return nil
	}
	rows := cli.NewTable(">Waypoints", ">Length", "Direction", "Hash")
	rows.Row(len(road.Layout().Waypoints), fmt.Sprintf("%.0f m", road.Length()), direction(road), road.Hash())
	app.Printf("%s%s", trackfile.Notes(imported), rows)
	return nil
}

func picture(title string, road *track.Track) []byte {
	if road.IsRoute() {
		return draw.Route(title, road)
	}
	return draw.Races(title, draw.Race{Title: direction(road), Track: road})
}
