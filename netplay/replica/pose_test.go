package replica_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// hills is a race of sprung cars on a ring that rises and falls.
func hills() raceset.Config {
	layout := track.Layout{Verge: 10, Outside: track.Grass}
	for i := range 100 {
		angle := float64(i) * math.Pi / 50
		layout.Waypoints = append(layout.Waypoints, track.Waypoint{Pos: sim.Direction(angle).Scale(100), Left: 20, Right: 20, Height: 3 * math.Sin(4*angle)})
	}
	config := ring(100, 3)
	config.Tracks = raceset.Supplied(must(track.New(layout)))
	config.NewVehicle = func() (physics.Vehicle, error) { return physics.NewCar(physics.RacerCar()) }
	return config
}

func TestACarThatIsDrawnFromFramesHasItsHeightAndTilt(t *testing.T) {
	g := newRace(t, hills())
	ann, bob := g.pair(0, inThePast)
	var roofs, heights []float64 // by how much each is out
	var steepest float64
	truths := map[sim.Tick]sim.Pose{}
	for range sim.Ticks(8 * time.Second) {
		g.tick()
		truth := g.truth()
		truths[truth.Tick] = truth.Cars[bob.view.Car].Pose
		drawn := ann.view.Race.Cars[bob.view.Car].Pose
		nearest := sim.Pose{Pos: sim.Vec3{X: 1e6}}
		for tick := truth.Tick - 12; tick <= truth.Tick; tick++ {
			if pose, ok := truths[tick]; ok && pose.Pos.Sub(drawn.Pos).Len() < nearest.Pos.Sub(drawn.Pos).Len() {
				nearest = pose
			}
		}
		roof := nearest.Rot.Rotate(sim.Vec3{Z: 1})
		if len(truths) > 12 {
			steepest = max(steepest, roof.Plan().Len())
			roofs = append(roofs, drawn.Rot.Rotate(sim.Vec3{Z: 1}).Sub(roof).Len())
			heights = append(heights, math.Abs(drawn.Pos.Z-nearest.Pos.Z))
		}
	}
	assert.Greater(t, steepest, 0.08)
	assert.Less(t, slices.Max(roofs), 0.005)
	assert.Less(t, slices.Max(heights), 0.03)
}
