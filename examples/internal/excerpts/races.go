package excerpts

import (
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/track"
)

func _(road *track.Track, entries []race.Entry, input physics.Input, events []race.Event, view race.View) error {
	r, err := race.New(race.DefaultConfig(), road, entries)
	if err != nil {
		return err
	}
	//nolint:errcheck // SetInput refuses only a car that is not in the race
	for r.Phase() != race.Over {
		r.SetInput(0, input)
		events = r.Step(events[:0])
		r.View(&view)
	}
	results := r.Results()
	use(results)
	return nil
}

func _(record *race.Ghost, view *race.View, mine int) {
	gap, known := record.Trace().Gap(&view.Cars[mine])
	use(gap, known)
}
