package race_test

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/internal/codec/codectest"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// hillClimb drives a sprung car over a stage's hills, with one respawn, and returns its ghost and its view at each tick.
func hillClimb(tb testing.TB, ticks int) (*race.Ghost, []race.CarView) {
	road, config := must(track.DefaultStages().Generate(1)), race.DefaultConfig()
	config.Countdown = 0
	r := must(race.New(config, road, []race.Entry{{Name: "A", Human: true, Vehicle: must(physics.NewCar(physics.RacerCar()))}}))
	require.NoError(tb, r.Record())
	cars := []race.CarView{view(r).Cars[0]}
	for tick := range ticks {
		car := &cars[tick]
		aim := road.Point(road.SpotAt(car.Spot.Distance+9, 3)).Sub(car.Body.Pos).Unrotate(car.Body.Facing).Unit()
		require.NoError(tb, r.SetInput(0, physics.Input{Steer: physics.Axis(-1.5 * aim.Y), Throttle: physics.Axis(sim.Clamp((12-car.Body.Speed())/4, 0, 0.5))}))
		if tick == 2000 {
			require.NoError(tb, r.Respawn(0))
		}
		r.Step(nil)
		cars = append(cars, view(r).Cars[0])
	}
	return must(must(r.Replay()).Ghost(0, nil)), cars
}

func TestAStoredGhostKeepsItsPosesAndItsGaps(t *testing.T) {
	ghost, cars := hillClimb(t, 4001)
	data := must(ghost.AppendBinary(nil))
	var read race.Ghost
	require.NoError(t, read.UnmarshalBinary(data))
	assert.Less(t, len(data), len(cars), "a byte a tick")

	var climb, spin float64
	for tick, car := range cars {
		clock := sim.Tick(tick).Duration() + 1
		require.InDelta(t, 0, ghost.Pose(clock).Pos.Sub(car.Pose.Pos).Len(), 1e-6)
		pose, body := read.Pose(clock), read.At(clock)
		if tick > 1998 && tick < 2004 {
			require.Equal(t, read.Pose(sim.Tick(1998).Duration()+1).Pos, pose.Pos, "it does not slide to where it respawns")
			continue
		}
		require.InDelta(t, 0, pose.Pos.Sub(car.Pose.Pos).Len(), 0.03, tick)
		require.InDelta(t, 0, pose.Vel.Sub(car.Pose.Vel).Len(), 0.3, tick)
		require.InDelta(t, 0, pose.Rot.Unrotate(car.Pose.Rot.Rotate(sim.Vec3{Z: 1})).Plan().Len(), 0.01, tick)
		require.InDelta(t, 0, body.Facing.Sub(car.Body.Facing).Len(), 0.01, tick)
		climb, spin = max(climb, math.Abs(pose.Pos.Z-cars[0].Pose.Pos.Z)), spin+math.Abs(body.Spin-car.Body.Spin)
		if want, known := ghost.Trace().Gap(&car); known && car.Body.Speed() > 11 {
			gap, known := read.Trace().Gap(&car)
			require.True(t, known, tick)
			require.InDelta(t, want, gap, float64(20*time.Millisecond), tick)
		}
	}
	assert.Greater(t, climb, 1.0)
	assert.Less(t, spin/float64(len(cars)), 0.02)
}

func TestAGhostThatCannotBeReadIsRefusedWithItsCause(t *testing.T) {
	type stored struct {
		From      time.Duration
		Ticks     sim.Tick
		Poses     []byte
		TraceRows int
		Trace     []byte
	}
	sealed := func(version int, s stored) []byte {
		return must(codec.Seal(nil, codec.Format{Name: "ghost", Version: version, MaxSize: 1 << 20}, &s))
	}
	still := []byte{0xff, 0xc0}
	var ghost race.Ghost
	require.NoError(t, ghost.UnmarshalBinary(sealed(1, stored{Poses: still})))
	assert.ErrorIs(t, ghost.UnmarshalBinary(sealed(2, stored{Poses: still})), sim.ErrVersion)
	for cause, data := range map[string][]byte{
		"its ticks":           sealed(1, stored{Ticks: math.MaxInt64, Poses: still}),
		"its start":           sealed(1, stored{From: -1, Poses: still}),
		"number of its poses": sealed(1, stored{Ticks: 1e6, Poses: still}),
		"its trace":           sealed(1, stored{Poses: still, TraceRows: 1e9}),
		"cut short":           sealed(1, stored{Poses: []byte{0xff, 0}}),
		"replay":              must(must(recorded(t, 0, 10).Replay()).AppendBinary(nil)),
	} {
		err := ghost.UnmarshalBinary(data)
		assert.ErrorIs(t, err, sim.ErrCorrupt, cause)
		assert.ErrorContains(t, err, cause)
	}
	_, err := new(race.Ghost).AppendBinary(nil)
	assert.ErrorIs(t, err, sim.ErrInvalid)
}

func FuzzGhost(f *testing.F) {
	ghost, _ := hillClimb(f, 200)
	f.Add(must(ghost.AppendBinary(nil)))
	f.Fuzz(func(t *testing.T, data []byte) {
		var read, again race.Ghost
		if read.UnmarshalBinary(codectest.Reseal(data)) != nil {
			return
		}
		require.NoError(t, again.UnmarshalBinary(must(read.AppendBinary(nil))))
		for _, clock := range []time.Duration{math.MinInt64, 0, 1234 * time.Millisecond, math.MaxInt64} {
			require.InDelta(t, 1, read.At(clock).Facing.Len(), 1e-9)
			read.Trace().Gap(&race.CarView{Distance: 5, Elapsed: clock})
		}
		require.Equal(t, read.Pose(math.MaxInt64).Pos, again.Pose(math.MaxInt64).Pos)
	})
}
