package excerpts

import (
	"time"

	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/race/rules"
	"github.com/racekit-go/racekit/track"
)

func _(config race.Config, road *track.Track, entries []race.Entry) error {
	r, err := race.Parts{Track: road, Entries: entries, Rules: []race.Rule{rules.NewElimination(20 * time.Second)}}.New(config)
	if err != nil {
		return err
	}
	use(r)
	return nil
}
