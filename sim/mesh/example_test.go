package mesh_test

import (
	"fmt"
	"log"
	"slices"

	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/sim/mesh"
	"github.com/racekit-go/racekit/track"
)

func Example() {
	ground, _, err := mesh.New(slices.Values([]mesh.Triangle{
		{Corners: [3]sim.Vec3{{}, {X: 10}, {Y: 10}}, Material: track.Grass.Material()},
	}))
	if err != nil {
		log.Fatal(err)
	}
	probe := ground.Probe()
	hit, found := probe.Ray(sim.Vec3{X: 2, Y: 2, Z: 0.25}, sim.Vec3{X: 2, Y: 2, Z: -0.75})
	fmt.Println(found, hit.Share, track.Surface(hit.Material.Surface))
	// Output: true 0.25 grass
}
