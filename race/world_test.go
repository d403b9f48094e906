package race_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// follower drives down the main line at a speed, and more slowly where it bends. It is its own, so
// that these tests and their hashes do not change with package ai.
type follower struct {
	idle
	speed, lane float64 // m/s, and m to the left
}

func (f follower) Drive(c race.Cockpit) physics.Input {
	road, pose, here, speed := c.Track(), c.Pose(), c.Spot().Distance, c.Gauges().Speed
	if c.Gauges().WheelsDown == 0 {
		return physics.Input{}
	}
	const step = 10 // m
	wanted, grip := f.speed, float64(0.7*c.Spec().Grip)
	from := road.Pose(road.SpotAt(here, 0))
	for ahead := 0.0; ahead < 100; ahead += step {
		to := road.Pose(road.SpotAt(here+ahead+step, 0))
		bend := math.Abs(from.Rot.Unrotate(to.Rot.Rotate(sim.Vec3{X: 1})).Y)/step + 1e-9
		wanted, from = min(wanted, math.Sqrt(grip/bend+float64(grip*ahead))), to
	}
	aim := pose.Rot.Unrotate(road.Pose(road.SpotAt(here+6+float64(0.3*speed), f.lane)).Pos.Sub(pose.Pos))
	bend := 2 * aim.Y * (1 + float64(c.Spec().Understeer*speed*speed)) / aim.Dot(aim)
	if rival, ok := c.Rival(1); ok && rival.Gap < 12 && math.Abs(rival.Offset-c.Spot().Offset) < 2.5 {
		wanted = min(wanted, rival.Speed+rival.Gap-8)
	}
	in := physics.Input{Steer: physics.Axis(-bend / c.Spec().Lock(speed))}
	if wanted > speed {
		in.Throttle = physics.Axis(min(wanted-speed, 1-float64(3*c.Gauges().Wheelspin)))
		in.Throttle = max(in.Throttle, 20)
	} else {
		in.Brake = physics.Axis(float64((speed - wanted) * 0.3))
	}
	return in
}

func rigid(t require.TestingT) *physics.RigidCar {
	v, err := physics.NewRigidCar(physics.SportsCar())
	require.NoError(t, err)
	return v
}

func stunts(t require.TestingT, seed uint64) *track.Track {
	road, err := track.Stunts{}.Generate(seed)
	require.NoError(t, err)
	return road
}

func followers(t require.TestingT, cars int) (entries []race.Entry) {
	for i := range cars {
		entries = append(entries, race.Entry{Name: fmt.Sprint("car ", i), Vehicle: rigid(t), Driver: follower{speed: 38, lane: float64(2 - 4*(i%2))}})
	}
	return entries
}

func laps(n int) race.Config {
	config := race.DefaultConfig()
	config.Countdown, config.Laps, config.FinishWindow = 0, n, 0
	return config
}

func TestRigidCarsRaceToTheFinishAndVerify(t *testing.T) {
	for name, road := range map[string]*track.Track{"stunts": stunts(t, 1), "a ribbon": daily(t)[0]} {
		r, err := race.New(laps(2), road, followers(t, 4))
		require.NoError(t, err)
		require.NoError(t, r.Record())
		step(r, math.MaxInt32)
		for _, result := range r.Results() {
			assert.True(t, result.Finished, name)
		}
		replay, err := r.Replay()
		require.NoError(t, err)
		assert.NoError(t, replay.Verify(nil), name)
	}
}
