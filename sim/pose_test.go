package sim_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/racekit-go/racekit/sim"
)

func drawVec3(t *rapid.T, name string) sim.Vec3 {
	part := func() float64 { return float64(rapid.IntRange(-9, 9).Draw(t, name)) }
	return sim.Vec3{X: part(), Y: part(), Z: part()}
}

func TestFacingPointsTheNoseAndRaisesTheRoof(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		forward, up := drawVec3(t, "forward"), drawVec3(t, "up")
		q := sim.Facing(forward, up)
		require.InDelta(t, 0, q.Rotate(sim.Vec3{X: 1}).Sub(forward.Unit()).Len(), 1e-12)
		own := q.Unrotate(up)
		require.InDelta(t, up.Len(), own.Len(), 1e-12)
		require.InDelta(t, 0, own.Y, 1e-12)
		require.Greater(t, own.Z, -1e-12)
	})
}

func TestAPoseTurnsByTheShorterWay(t *testing.T) {
	up := sim.Vec3{Z: 1}
	from := sim.Pose{Rot: sim.Facing(sim.Vec3{X: -1, Y: 1}, up)}
	to := sim.Pose{Pos: sim.Vec3{Z: 4}, Rot: sim.Facing(sim.Vec3{X: -1, Y: -1}, up)}
	for _, rot := range []sim.Quat{to.Rot, {X: -to.Rot.X, Y: -to.Rot.Y, Z: -to.Rot.Z, W: -to.Rot.W}} {
		to.Rot = rot
		between := from.Lerp(to, 0.5)
		assert.InDelta(t, -1, between.Rot.Rotate(sim.Vec3{X: 1}).X, 1e-12)
		assert.Equal(t, sim.Vec3{Z: 2}, between.Pos)
	}
}
