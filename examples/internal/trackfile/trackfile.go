// Package trackfile opens the CSV track named on an example's command line.
package trackfile

import (
	"fmt"
	"os"

	"github.com/racekit-go/racekit/examples/internal/cli"
	"github.com/racekit-go/racekit/track"
)

// Load reads a track. It refuses if the picture that is to be drawn would overwrite it.
func Load(path, svg string) (*track.Track, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if source, err := file.Stat(); err == nil {
		if target, err := os.Stat(svg); err == nil && os.SameFile(source, target) {
			return nil, cli.Usagef("-svg would overwrite the track in %s", path)
		}
	}
	layout, err := track.ReadCSV(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	road, err := track.New(layout)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return road, nil
}
