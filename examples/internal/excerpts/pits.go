package excerpts

import (
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/race/rules"
	"github.com/racekit-go/racekit/track"
)

func _(road *track.Track, entries []race.Entry) error {
	circuit, err := road.WithPit()
	if err != nil {
		return err
	}
	parts := race.Parts{Track: circuit, Entries: entries, Rules: []race.Rule{
		rules.NewPits(rules.DefaultPitConfig()),
		rules.NewFuel(rules.DefaultFuelConfig()),
		rules.NewTyres(rules.DefaultTyreConfig()),
		rules.NewStewards(rules.DefaultStewardConfig()),
	}}
	use(parts)
	return nil
}
