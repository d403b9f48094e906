package excerpts

import (
	"os"

	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/sim/mesh"
	"github.com/racekit-go/racekit/track"
	"github.com/racekit-go/racekit/track/worldfile"
)

func _() {
	world, err := worldfile.Load(os.Open, "tracks/canyon/world.json") // or "tracks/canyon.glb"
	use(world, err)
}

func _(road *track.Track, hull mesh.Box, top, bottom sim.Vec3) {
	probe := road.Mesh().Probe() // one for each car, for the whole race
	for face := range probe.Near(&hull) {
		use(face.Corners, face.Normal, face.Convex)
	}
	if hit, found := probe.Ray(top, bottom); found {
		use(hit.Share, hit.Normal, hit.Material.Friction)
	}
}
