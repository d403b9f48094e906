package inputlog_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/racekit-go/racekit/race/internal/inputlog"
	"github.com/racekit-go/racekit/sim"
)

func TestAnyPoseIsReadBackAsItWasKept(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		number := func() float64 { return rapid.Float64Range(-2e8, 2e8).Draw(t, "number") }
		vec := func() sim.Vec3 { return sim.Vec3{X: number(), Y: number(), Z: number()} }
		var last inputlog.Pose
		for range 3 {
			pose := sim.Pose{Pos: vec(), Vel: vec(), Rot: sim.Quat{X: number(), Y: number(), Z: number(), W: number()}}
			at := time.Duration(rapid.Int64Range(0, int64(inputlog.Latest)).Draw(t, "time"))
			next := last.Next(at, pose, rapid.Make[[32]byte]().Draw(t, "payload"))
			command := inputlog.AppendPose(nil, 127, &last, &next)
			car, isPose := inputlog.PoseCar(command)
			require.True(t, isPose && car == 127)
			read, err := inputlog.ReadPose(command, &last)
			require.NoError(t, err)
			require.Equal(t, next, read)
			last = next
		}
	})
}

func FuzzAPoseIsValidOrRefused(f *testing.F) {
	var last inputlog.Pose
	next := last.Next(time.Second, sim.Pose{Pos: sim.Vec3{X: 1e6, Y: 2}, Vel: sim.Vec3{Z: 3}}, [32]byte{4})
	whole := inputlog.AppendPose(nil, 0, &last, &next)
	f.Add(whole)
	f.Add(whole[:5])
	f.Fuzz(func(t *testing.T, command []byte) {
		if _, isPose := inputlog.PoseCar(command); !isPose {
			return
		}
		if read, err := inputlog.ReadPose(command, &next); err == nil {
			require.LessOrEqual(t, read.Pose().Vel.Len(), 1000.0)
			require.GreaterOrEqual(t, read.At(), time.Duration(0))
		}
	})
}
