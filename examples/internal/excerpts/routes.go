package excerpts

import (
	"io"

	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
	"github.com/racekit-go/racekit/track/worldfile"
)

func _(file io.Reader, points []track.RoutePoint) {
	world, err := worldfile.Read(file) // world.Track is the track
	use(world, err)
	own, err := track.New(track.Layout{Route: &track.Route{Axes: track.Axes{YUp: true}, Line: points}})
	use(own, err)
}

func _(road *track.Track, last, now sim.Pose) {
	car := road.ProgressAt(road.GridSlot(0)) // and again after a respawn
	car = road.Advance(car, road.Axes().In(last).Pos, road.Axes().In(now).Pos)
	use(car)
}
