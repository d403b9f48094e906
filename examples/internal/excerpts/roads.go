package excerpts

import (
	"fmt"
	"io"

	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/track/roadfile"
)

func _(file io.Reader, config race.Config, entries []race.Entry) error {
	road, err := roadfile.Read(file, roadfile.Options{Route: 3})
	if err != nil {
		return err
	}
	r, err := race.New(config, road.Track, entries)
	if err != nil {
		return err
	}
	fmt.Println(road.Name, road.Changes)
	use(r)
	return nil
}
