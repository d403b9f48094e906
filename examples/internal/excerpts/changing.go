package excerpts

import (
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/track"
)

func _(saved []byte, road *track.Track, entries []race.Entry, garage race.Garage) error {
	r, err := race.Restore(saved, race.Parts{Track: road, Entries: entries, Garage: garage})
	if err != nil {
		return err
	}
	use(r)
	return nil
}
