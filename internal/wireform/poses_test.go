package wireform_test

import (
	"encoding/hex"
	"math"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/racekit-go/racekit/internal/wireform"
	"github.com/racekit-go/racekit/sim"
)

func sample() wireform.Poses {
	metres := wireform.Space{Unit: 1e6}
	pose := metres.Pack(sim.Pose{Pos: sim.Vec3{X: 1, Y: -2, Z: 0.5}, Rot: sim.Quat{W: 1}, Vel: sim.Vec3{X: 30}})
	return wireform.NewPoses(nil, 1, 600, 0).Add(&wireform.Record{Car: 2, Handover: 3, Pose: pose, Payload: []byte{0xab, 0xcd}})
}

func TestTheManualsPosesAreOurs(t *testing.T) {
	page, err := os.ReadFile("../../docs/protocol.md")
	require.NoError(t, err)
	line := regexp.MustCompile(`(?m)^c1 [0-9a-f ]+`).FindString(string(page))
	assert.Equal(t, strings.ReplaceAll(line, " ", ""), hex.EncodeToString(sample()))
}

func TestAPackedPoseIsWithinItsRounding(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		within := func(most float64) float64 { return rapid.Float64Range(-most, most).Draw(t, "part") }
		vector := func(most float64) sim.Vec3 { return sim.Vec3{X: within(most), Y: within(most), Z: within(most)} }
		scale := rapid.SampledFrom([]float64{1, 0.01, 0.0254, 100}).Draw(t, "scale")
		space := wireform.Space{Unit: int64(math.Round(scale * 1e6)), Origin: wireform.Point{X: 90_000_000, Z: -500}}
		pose := sim.Pose{
			Pos: vector(80_000).Add(sim.Vec3{X: 900_000}).Scale(1 / scale),
			Rot: sim.Quat{X: within(1), Y: within(1), Z: within(1), W: rapid.Float64Range(0.01, 1).Draw(t, "w")}.Unit(),
			Vel: vector(327).Scale(1 / scale),
		}
		poses := wireform.NewPoses(nil, 1, 0, 0).Add(&wireform.Record{Pose: space.Pack(pose)})
		back := space.Unpack(slices.Collect(poses.Records())[0].Pose)
		assert.Less(t, back.Pos.Sub(pose.Pos).Len()*scale, 0.009)
		assert.Less(t, back.Vel.Sub(pose.Vel).Len()*scale, 0.009)
		for _, axis := range []sim.Vec3{{X: 1}, {Y: 1}, {Z: 1}} {
			assert.Less(t, back.Rot.Rotate(axis).Sub(pose.Rot.Rotate(axis)).Len(), 0.3*math.Pi/180)
		}
	})
}

func TestPosesSkipWhatALaterReleaseAddsToARecord(t *testing.T) {
	poses := sample()
	grown := slices.Insert(slices.Clone(poses), len(poses)-2, 7, 7, 7)
	grown[1] += 3
	require.NoError(t, grown.Validate())
	assert.Equal(t, slices.Collect(poses.Records()), slices.Collect(grown.Records()))
}

func TestPosesAreWholeAndHaveEachCarOnce(t *testing.T) {
	const header = 10
	poses := sample()
	for size := range len(poses) {
		if size != header {
			assert.ErrorIs(t, poses[:size].Validate(), sim.ErrCorrupt, "cut to %d bytes", size)
		}
	}
	assert.ErrorContains(t, poses.Add(&wireform.Record{Car: 2}).Validate(), "car 2 comes after that of car 2")
}

func TestTheLastOfTheTimeLeftIsNotRoundedAway(t *testing.T) {
	assert.Equal(t, 100*time.Millisecond, wireform.NewPoses(nil, 1, 0, time.Millisecond).TimeLeft())
}

// FuzzPoses checks that whatever is valid holds real poses, and can be written again.
func FuzzPoses(f *testing.F) {
	f.Add([]byte(sample()))
	f.Add([]byte(sample().Add(&wireform.Record{Car: 9, Age: -3, Distance: -8, Pose: wireform.Pose{Rot: math.MaxUint32}})))
	f.Fuzz(func(t *testing.T, data []byte) {
		poses := wireform.Poses(data)
		if poses.Validate() != nil {
			return
		}
		again := wireform.NewPoses(nil, 0, poses.Tick(), poses.TimeLeft())
		for record := range poses.Records() {
			nose := new(wireform.Space).Unpack(record.Pose).Rot.Rotate(sim.Vec3{X: 1})
			require.InDelta(t, 1, nose.Len(), 1e-9)
			again = again.Add(&record)
		}
		require.NoError(t, again.Validate())
		require.Len(t, slices.Collect(again.Records()), len(slices.Collect(poses.Records())))
	})
}
