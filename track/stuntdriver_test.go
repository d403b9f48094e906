package track_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/internal/world"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

var presets = []struct {
	name   string
	config func() physics.CarConfig
}{
	{"family", physics.FamilyCar}, {"sports", physics.SportsCar}, {"racer", physics.RacerCar}, {"off-road", physics.OffRoadCar}, {"GT", physics.GTCar},
}

// pace is how fast a driver means to take each stunt, in m/s.
type pace struct{ jump, loop, wall float64 }

// mark is a place on a driver's way, and the speed to have there.
type mark struct {
	sim.Pose
	speed float64
	gap   bool
}

// marksAlong plans a drive through spots that are about a metre apart.
func marksAlong(road *track.Track, way []track.Spot, grip float64, p pace) []mark {
	const top, span, caution = 55, 5, 0.7 // m/s; marks to each side; and the share of the grip to use
	marks := make([]mark, len(way))
	for i, spot := range way {
		marks[i] = mark{road.Pose(spot), top, road.InGap(spot)}
	}
	for i := len(marks) - 1 - span; i >= span; i-- {
		m, before, after := &marks[i], marks[i-span].Pos, marks[i+span].Pos
		bend := m.Rot.Unrotate(after.Sub(m.Pos).Unit().Sub(m.Pos.Sub(before).Unit())).Scale(2 / after.Sub(before).Len())
		up, friction := m.Rot.Unrotate(xyz(0, 0, 1)), caution*grip*sim.Gravity
		if road.Branch(way[i]) > 0 {
			friction *= track.Dirt.Friction()
		}
		switch {
		case m.gap:
			m.speed = p.jump
			continue
		case up.Z < 0.5 && math.Abs(up.Y) < 0.3:
			m.speed = p.loop
			continue
		case math.Abs(up.Y) > 0.5:
			m.speed = p.wall
		default:
			m.speed = min(top, math.Sqrt(friction/math.Abs(bend.Y)))
		}
		next := &marks[i+1]
		m.speed = min(m.speed, math.Sqrt(next.speed*next.speed+2*friction*next.Pos.Sub(m.Pos).Len()))
	}
	return marks
}

// standAt returns a space that has one rigid car.
func standAt(t *testing.T, road *track.Track, config physics.CarConfig, pose sim.Pose) (*world.Space, *physics.RigidCar, *world.Actor) {
	car, err := physics.NewRigidCar(config)
	require.NoError(t, err)
	space, err := world.NewSpace(road.Mesh())
	require.NoError(t, err)
	actor, err := space.Add(car)
	require.NoError(t, err)
	require.True(t, space.Stand(0, pose))
	return space, car, actor
}

// driveAlong takes a rigid car from rest along a way, by steering at a point ahead. It fails if the car so much as reaches a barrier.
func driveAlong(t *testing.T, road *track.Track, config physics.CarConfig, way []track.Spot, p pace) error {
	marks := marksAlong(road, way, config.Front.Grip, p)
	space, car, actor := standAt(t, road, config, marks[0].Pose)
	spec := car.Spec()
	progress, at := road.ProgressAt(way[0]), 0
	const farthest = 30 // marks ahead
	for tick := 0; at < len(marks)-farthest; tick++ {
		pose := car.Chassis().Pose()
		for at < len(marks)-farthest && marks[at+1].Pos.Sub(pose.Pos).Dot(marks[at+1].Rot.Rotate(xyz(1, 0, 0))) < 0 {
			at++
		}
		speed := pose.Vel.Len()
		var aim sim.Vec3
		for ahead := 1; ahead < farthest && aim.Len() < 5+0.35*speed; ahead++ {
			aim = marks[at+ahead].Pos.Sub(pose.Pos)
		}
		bend := 2 * pose.Rot.Unrotate(aim).Y / aim.Dot(aim) * (1 + spec.Understeer*speed*speed)
		short := marks[at+3].speed - speed
		last := actor.Input
		actor.Input = physics.Input{}
		if car.Gauges().WheelsDown > 0 {
			actor.Input = physics.DefaultAssists().Apply(physics.Input{
				Steer: physics.Axis(-bend / spec.Lock(speed)), Throttle: physics.Axis(max(0, short)), Brake: physics.Axis(max(0, -short/2)),
			}, last, car)
		}
		space.Step(nil)
		progress = road.Advance(progress, pose.Pos, car.Chassis().Pose().Pos)
		half, _ := road.Edges(way[at])
		wide := math.Abs(marks[at].Rot.Unrotate(pose.Pos.Sub(marks[at].Pos)).Y) > half-config.Width/2
		if wide || progress.Missed || space.Trouble(0) != world.NoTrouble || tick > (10+at/10)*sim.TickRate {
			return fmt.Errorf("at %.0f m and %.0f m/s, meaning %.0f, after %d ticks: wide %v, missed %v, trouble %v",
				way[at].Distance, speed, marks[at].speed, tick, wide, progress.Missed, space.Trouble(0))
		}
	}
	return nil
}

// lapBy returns the spots of a lap and a little more, by the shortcut if asked and if there is one.
func lapBy(road *track.Track, shortcut bool) []track.Spot {
	const more = 40 // m
	if !shortcut || len(road.Branches()) == 0 {
		return lineSpots(road, 0, road.Length()+more)
	}
	branch := road.Branches()[0]
	way := lineSpots(road, 0, branch[0].Distance-0.5)
	for i, spot := range branch[:len(branch)-1] {
		between := spot
		between.Distance = (spot.Distance + branch[i+1].Distance) / 2
		way = append(way, spot, between)
	}
	return append(way, lineSpots(road, branch[len(branch)-1].Distance, road.Length()+more)...)
}

func TestEveryPresetLapsAStuntTrackSlowlyAndFast(t *testing.T) {
	for seed := range *stuntSeeds / 8 {
		road := stuntTrack(t, seed)
		for _, preset := range presets {
			assert.NoError(t, driveAlong(t, road, preset.config(), lapBy(road, true), pace{21, 35, 16}), "seed %d, %s, slowly", seed, preset.name)
			assert.NoError(t, driveAlong(t, road, preset.config(), lapBy(road, false), pace{45, 50, 35}), "seed %d, %s, fast", seed, preset.name)
		}
	}
}

func TestTheSlowestPresetGetsOnFromEveryRespawn(t *testing.T) {
	for seed := range *stuntSeeds / 8 {
		road := stuntTrack(t, seed)
		var tried []float64
		for _, reached := range lineSpots(road, 0, road.Length()) {
			if spot, _ := road.Respawn(reached); road.Branch(spot) == 0 && !slices.Contains(tried, spot.Distance) {
				tried = append(tried, spot.Distance)
				way := lineSpots(road, spot.Distance, spot.Distance+350)
				assert.NoError(t, driveAlong(t, road, physics.FamilyCar(), way, pace{30, 40, 25}), "seed %d, from %.0f m", seed, spot.Distance)
			}
		}
		require.Greater(t, len(tried), 10)
	}
}

func TestAStuntCannotBeTakenAtACrawl(t *testing.T) {
	road := stuntTrack(t, 0)
	for name, p := range map[string]pace{"jump": {13, 40, 25}, "loop": {30, 12, 25}} {
		assert.Error(t, driveAlong(t, road, physics.SportsCar(), lapBy(road, false), p), name)
	}
}

func TestBarriersKeepACarOnAStuntTrack(t *testing.T) {
	const speed, angle = 40, 0.4 // m/s and radians
	for seed := range *stuntSeeds / 8 {
		road := stuntTrack(t, seed)
		for i, place := range road.Layout().Route.Respawns {
			preset, spot := presets[i%len(presets)], road.Nearest(place.Pos)
			pose := road.Pose(spot)
			way := pose.Rot.Rotate(xyz(math.Cos(angle), math.Sin(angle)*float64(1-i%2*2), 0))
			pose.Rot = sim.Facing(way, pose.Rot.Rotate(xyz(0, 0, 1)))
			space, car, _ := standAt(t, road, preset.config(), pose)
			pose = car.Chassis().Pose()
			pose.Vel = way.Scale(speed)
			car.Chassis().Set(pose, sim.Vec3{})
			for range 2 * sim.TickRate {
				space.Step(nil)
			}
			pos := car.Chassis().Pose().Pos
			below, found := road.Mesh().Ray(pos, pos.Sub(xyz(0, 0, 5)))
			assert.True(t, found && !below.Material.Reset, "seed %d, respawn %d, %s", seed, i, preset.name)
		}
	}
}
