package excerpts

import (
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

func _(day sim.Day, seed uint64, points []track.Waypoint) error {
	tracks, err := track.Daily(track.DefaultTiles(), day, 3)
	if err != nil {
		return err
	}
	one, err := track.DefaultTiles().Generate(seed)
	if err != nil {
		return err
	}
	own, err := track.New(track.Layout{Waypoints: points, Kerb: 1, Verge: 4, Outside: track.Grass})
	if err != nil {
		return err
	}
	use(tracks, one, own)
	return nil
}

func _(seed uint64) {
	road, err := track.Stunts{}.Generate(seed) // road.Mesh() has the triangles to draw
	use(road, err)
}
