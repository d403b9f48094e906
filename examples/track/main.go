// Track generates each day's three tracks, lists them and draws a contact sheet.
package main

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/racekit-go/racekit/examples/internal/cli"
	"github.com/racekit-go/racekit/examples/internal/draw"
	"github.com/racekit-go/racekit/examples/internal/trackfile"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

const about = `Generates the three tracks of each day. A date gives the same tracks on every machine.

Examples:
  track -date 2026-12-25 -days 8 -svg sheet.svg
  track -kind circuit -length 5000 -svg sheet.svg
  track -kind stage -days 4 -svg sheet.svg
  track -kind stunt -days 2 -svg sheet.svg
  track -file mine.gpx -svg mine.svg
  track -file examples/track/testdata/stunts.json -svg stunts.svg`

const (
	racesPerDay  = 3
	maxDays      = 3660
	maxMetres    = 1000 * maxDays // of -days times -length, which bounds memory
	maxStuntDays = 31             // since each track is drawn from thousands of triangles
)

var generators = map[string]track.Generator{
	"tiles":   track.DefaultTiles(),
	"circuit": track.DefaultCircuits(),
	"stage":   track.DefaultStages(),
	"stunt":   track.Stunts{},
}

// dailyTrack is the track of one race.
type dailyTrack struct {
	*track.Track
	date sim.Day
	race int // from 1
}

func main() { cli.Main("track", run) }

func run(app *cli.App) error {
	kinds := strings.Join(slices.Sorted(maps.Keys(generators)), " or ")
	first := app.Day("date", "the first day, as `YYYY-MM-DD`")
	days := app.Int("days", 1, fmt.Sprintf("the `number` of days, up to %d", maxDays))
	kind := app.String("kind", "tiles", "the `generator`: "+kinds)
	length := app.Float64("length", 0, "the length of a generated circuit or stage, in `metres` (default about 720 or 2200)")
	source := trackfile.Flags(app, "file", "show")
	svg := app.String("svg", "", "draw a contact sheet in this `file`")
	asJSON := app.Bool("json", false, "print JSON, with each centre line")
	if err := app.Parse(about); err != nil {
		return err
	}
	if app.Given("file") {
		return showFile(app, source, *svg, *asJSON)
	}
	if err := source.Unused(); err != nil {
		return err
	}
	generator, ok := generators[strings.ToLower(*kind)]
	if !ok {
		return cli.Usagef("-kind is %q; it must be %s", *kind, kinds)
	}
	mostDays := maxDays
	if generator == (track.Stunts{}) {
		mostDays = maxStuntDays
	}
	if app.Given("length") {
		var err error
		generator, err = withLength(generator, *length)
		if err != nil {
			return cli.Usagef("-length: %v", err)
		}
		mostDays = min(maxDays, int(maxMetres / *length))
	}
	if *days < 1 || *days > mostDays {
		return cli.Usagef("-days is %d; it must be from 1 to %d", *days, mostDays)
	}

	var tracks []dailyTrack
	for i := range *days {
		app.Progress("Day %d of %d", i+1, *days)
		date := *first + sim.Day(i)
		set, err := track.Daily(generator, date, racesPerDay)
		if err != nil {
			return err
		}
		for race, t := range set {
			tracks = append(tracks, dailyTrack{t, date, race + 1})
		}
	}

	if *svg != "" {
		app.Progress("Drawing %d tracks", len(tracks))
		if err := os.WriteFile(*svg, contactSheet(tracks), 0o666); err != nil {
			return err
		}
	}
	if *asJSON {
		return app.JSON(records(tracks))
	}
	app.Printf("%s", table(tracks))
	return nil
}

func withLength(generator track.Generator, length float64) (track.Generator, error) {
	switch g := generator.(type) {
	case track.Circuits:
		g.MinLength, g.MaxLength = length, length
		return g, g.Validate()
	case track.Stages:
		g.MinLength, g.MaxLength = length, length
		return g, g.Validate()
	}
	return nil, errors.New("it needs -kind circuit or stage")
}

func contactSheet(tracks []dailyTrack) []byte {
	cards := make([]draw.Card, len(tracks))
	for i, t := range tracks {
		cards[i] = draw.Card{Title: fmt.Sprintf("%s, race %d", t.date, t.race), Track: t.Track}
	}
	title := "Tracks for " + tracks[0].date.String()
	if len(tracks) > racesPerDay {
		title += " to " + tracks[len(tracks)-1].date.String()
	}
	if tracks[0].IsRoute() {
		return draw.Models(title, cards, racesPerDay)
	}
	return draw.ContactSheet(title, cards, 2*racesPerDay)
}

func table(tracks []dailyTrack) *cli.Table {
	if tracks[0].IsRoute() {
		return stuntTable(tracks)
	}
	rows := cli.NewTable("Date", ">Race", ">Length", "Direction", "Surfaces")
	for _, t := range tracks {
		rows.Row(t.date, t.race, fmt.Sprintf("%.0f m", t.Length()), direction(t.Track), surfaces(t.Track))
	}
	return rows
}

func direction(t *track.Track) string {
	if t.Open() {
		return "point to point"
	}
	turning, sections := 0.0, t.Sections()
	for i, s := range sections {
		turning += sections[(i+1)%len(sections)].Direction.Unrotate(s.Direction).Angle()
	}
	switch {
	case turning > math.Pi:
		return "anticlockwise"
	case turning < -math.Pi:
		return "clockwise"
	}
	return "figure of eight"
}

func surfaces(t *track.Track) string {
	var names []string
	for _, s := range t.Sections() {
		if !slices.Contains(names, s.Surface.String()) {
			names = append(names, s.Surface.String())
		}
	}
	return strings.Join(names, ", ")
}

type record struct {
	Date sim.Day `json:"date"`
	Race int     `json:"race"`
	outline
}

type outline struct {
	Length float64      `json:"length_m"`
	Hash   string       `json:"hash"`
	Centre [][2]float64 `json:"centre"`
}

func records(tracks []dailyTrack) []record {
	all := make([]record, len(tracks))
	for i, t := range tracks {
		all[i] = record{t.date, t.race, outlineOf(t.Track)}
	}
	return all
}

func outlineOf(t *track.Track) outline {
	o := outline{Length: toMillimetre(t.Length()), Hash: t.Hash().String()}
	for _, s := range t.Sections() {
		o.Centre = append(o.Centre, [2]float64{toMillimetre(s.Pos.X), toMillimetre(s.Pos.Y)})
	}
	return o
}

func toMillimetre(metres float64) float64 { return math.Round(metres*1000) / 1000 }
