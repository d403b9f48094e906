package track

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/sim"
)

func TestCruisingGivesWhatASearchWould(t *testing.T) {
	random := sim.NewRand(1, "drift", 0)
	for seed, generator := range []Generator{Stunts{}, Stunts{}, Stunts{}, DefaultCircuits(), DefaultStages()} {
		road, err := generator.Generate(uint64(seed))
		require.NoError(t, err)
		p, from := road.ProgressAt(road.GridSlot(0)), road.GridPose(0).Pos
		var steps, cruised float64
		var drift sim.Vec3
		for metres := 0.0; metres < road.Length(); metres += random.Between(-0.2, 1) {
			drift = drift.Scale(0.99).Add(sim.Vec3{X: random.Between(-0.5, 0.5), Y: random.Between(-0.5, 0.5), Z: random.Between(-0.5, 0.5)})
			to := road.Pose(road.SpotAt(metres, 0)).Pos.Add(drift)
			if _, found := road.inSpace().cruise(&p, from, to); found {
				cruised++
			}
			searched := road.search(p, from, to)
			require.Equal(t, searched, road.Advance(p, from, to))
			p, from = searched, to
			steps++
		}
		assert.Greater(t, cruised, steps/4)
	}
}
