package physics_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/racekit-go/racekit/internal/world"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/sim/mesh"
)

func anyPreset(t *rapid.T) physics.CarConfig {
	return rigidPresets[rapid.SampledFrom([]string{"racer", "GT", "sports", "family", "off-road"}).Draw(t, "preset")]()
}

func anyRandom(t *rapid.T) *sim.Rand {
	random := sim.NewRand(rapid.Uint64().Draw(t, "seed"), "scene", 0)
	return &random
}

// scatter returns a point in a cube about the origin.
func scatter(r *sim.Rand, half float64) sim.Vec3 {
	return xyz(r.Between(-half, half), r.Between(-half, half), r.Between(-half, half))
}

func anyWayUp(r *sim.Rand) sim.Quat { return sim.Facing(scatter(r, 1), scatter(r, 1)) }

// dirty cuts up a surface as an artist's tools do: with T-junctions, slivers, and faces wound either way.
func dirty(r *sim.Rand, triangles []mesh.Triangle) (cut []mesh.Triangle) {
	for _, t := range triangles {
		other := t
		if r.Chance(0.4) {
			middle := t.Corners[0].Lerp(t.Corners[1], r.Between(0.01, 0.99))
			t.Corners[0], other.Corners[1] = middle, middle
		}
		if r.Chance(0.5) {
			slices.Reverse(t.Corners[:])
		}
		cut = append(cut, t, other)
	}
	return cut
}

// room returns six thin walls, each a distance from the origin.
func room(pieces int, half float64) (walls []mesh.Triangle) {
	axes := []sim.Vec3{xyz(2*half, 0, 0), xyz(0, 2*half, 0), xyz(0, 0, 2*half)}
	corner := xyz(-half, -half, -half)
	for i, out := range axes {
		along, across := axes[(i+1)%3], axes[(i+2)%3]
		walls = slices.Concat(walls, panel(pieces, corner, along, across), panel(pieces, corner.Add(out), along, across))
	}
	return walls
}

// reach returns how far the car's hull goes in a direction.
func (c *driven) reach(direction sim.Vec3) float64 {
	way, spec, hull := c.pose().Rot.Unrotate(direction), c.Spec(), c.Hull()
	return c.middle().Dot(direction) + (math.Abs(way.X)*spec.Length+math.Abs(way.Y)*spec.Width+math.Abs(way.Z)*(hull.Roof-hull.Floor))/2
}

var compass = []sim.Vec3{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}, {Z: 1}, {Z: -1}}

func TestNothingLeavesARoomOfThinWallsAt130MetresASecond(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const half = 12
		r := anyRandom(t)
		s := newScene(t, meshOf(t, dirty(r, room(rapid.SampledFrom([]int{1, 4, 12}).Draw(t, "pieces"), half))))
		for i := range rapid.IntRange(1, 4).Draw(t, "cars") {
			pos := scatter(r, 0.5).Add(xyz(float64(i%2*12-6), float64(i/2*12-6), r.Between(-8, 8)))
			s.throw(anyPreset(t), sim.Pose{Pos: pos, Rot: anyWayUp(r), Vel: scatter(r, 1).Unit().Scale(130)}, scatter(r, 5))
		}
		for range 90 {
			s.step()
			for _, car := range s.cars {
				for _, out := range compass {
					require.Less(t, car.middle().Dot(out), float64(half))
					require.Less(t, car.reach(out), half+0.5, "not even a corner goes far through")
				}
			}
		}
	})
}

func TestALowThinWallOrAPostStopsARigidCarAt130MetresASecond(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := anyRandom(t)
		width, height, at := rapid.SampledFrom([]float64{0.05, 1, 30}).Draw(t, "width"), r.Between(1, 3), r.Between(10, 13)
		s, car := onField(t, anyPreset(t), 130, dirty(r, panel(3, xyz(at, -width/2, 0), xyz(0, width, 0), xyz(0, 0, height))))
		hits := s.run(0.5)
		require.NotEmpty(t, hits)
		assert.Equal(t, physics.WallHit, hits[0].B)
		assert.InDelta(t, 130, hits[0].Speed, 2)
		assert.Less(t, car.middle().X, at)
	})
}

func TestRigidCarsDoNotPassThroughEachOther(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := anyRandom(t)
		s := newScene(t, meshOf(t, field()))
		way, meeting := scatter(r, 1).Unit(), xyz(0, 0, 100)
		for _, side := range []float64{1, -1} {
			car := s.throw(anyPreset(t), sim.Pose{Rot: anyWayUp(r)}, sim.Vec3{})
			pos := meeting.AddScaled(way, side*r.Between(4, 8)).Sub(car.middle())
			car.Chassis().Set(sim.Pose{Pos: pos, Rot: car.pose().Rot, Vel: way.Scale(-130 * side)}, sim.Vec3{})
		}
		hits := s.run(0.1)
		require.NotEmpty(t, hits)
		assert.Greater(t, hits[0].Speed, 20.0)
	})
}

func TestNothingTripsOnAFlatSeam(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r, config := anyRandom(t), anyPreset(t)
		config.NoAirControl = true
		up := rapid.SampledFrom([]sim.Vec3{upwards, {Z: -1}, {Y: 1}}).Draw(t, "roof")
		facing, speed := sim.Direction(r.Between(-0.3, 0.3)), r.Between(5, 60)
		slide := func(floor []mesh.Triangle) *driven {
			s := newScene(t, meshOf(t, floor))
			car := s.throw(config, sim.Pose{Rot: sim.Facing(xyz(facing.X, facing.Y, 0), up)}, sim.Vec3{})
			height := max(car.reach(xyz(0, 0, -1)), config.CentreHeight)
			car.Chassis().Set(sim.Pose{Pos: xyz(0, 0, height), Rot: car.pose().Rot, Vel: xyz(speed, 0, 0)}, sim.Vec3{})
			s.run(0.7)
			return car
		}
		whole, cut := slide(field()), slide(dirty(r, sheet(25, 8, func(u, v float64) sim.Vec3 { return xyz(50*u-5, 20*v-10, 0) })))
		assert.InDelta(t, 0, whole.pose().Vel.Sub(cut.pose().Vel).Len(), 0.2)
		assert.InDelta(t, 0, whole.pos().Sub(cut.pos()).Len(), 0.1)
	})
}

func TestNothingTripsOnTheBrowOfAHill(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := anyRandom(t)
		var heights [21][9]float64
		for i := range heights {
			for j := range heights[i] {
				heights[i][j] = r.Between(-0.1, 0.1) - 2*math.Max(0, float64(i-3))
			}
		}
		s := newScene(t, meshOf(t, sheet(20, 8, func(u, v float64) sim.Vec3 {
			return xyz(80*u-8, 32*v-16, heights[int(math.Round(20*u))][int(math.Round(8*v))])
		})))
		car := s.throw(physics.RacerCar(), sim.Pose{Pos: xyz(r.Between(-4, 2), 0, 1), Rot: sim.Facing(xyz(1, r.Between(-1, 1), 0), xyz(0, 0, -1)), Vel: xyz(50, 0, r.Between(-8, 0))}, sim.Vec3{})
		for range 20 {
			before := car.pose().Vel
			s.step()
			require.Greater(t, car.pose().Vel.X, 0.8*before.X)
		}
	})
}

func TestARigidCarSlidesAlongAWallOfUnevenPanels(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := anyRandom(t)
		var wall []mesh.Triangle
		for x := -10.0; x < 120; x += 3 {
			wall = append(wall, dirty(r, panel(1, xyz(x, r.Between(2, 2.05), 0), xyz(3, 0, 0), xyz(0, 0, 1.5)))...)
		}
		speed, angle := r.Between(15, 50), r.Between(0.05, 0.35)
		s := newScene(t, meshOf(t, field(), wall))
		car := s.stand(anyPreset(t), sim.Vec3{}, xyz(1, angle, 0), speed)
		car.actor.Input = physics.Input{Steer: -20, Throttle: 30} // into the wall
		require.NotEmpty(t, s.run(1.5))
		assert.Greater(t, car.pose().Vel.X, 0.75*speed)
		assert.Greater(t, car.nose().X, 0.97)
		assert.Greater(t, car.roof().Z, 0.97)
	})
}

func TestARigidCarTakesKerbsAndStepsInItsStride(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := anyRandom(t)
		height, bevel, skew, speed := r.Between(0.03, 0.25), r.Between(0, 0.3), r.Between(-20, 20), r.Between(4, 40)
		across := xyz(skew, 20, 0)
		foot := xyz(15, 0, 0).AddScaled(across, -0.5)
		lip := foot.Add(xyz(bevel, 0, height))
		s, car := onField(t, anyPreset(t), speed, panel(1, foot, lip.Sub(foot), across), panel(2, lip, xyz(100, 0, 0), across))
		for ticks := 0; car.pos().X < 22+speed/2; ticks++ {
			require.Less(t, ticks, 600)
			car.cruise(speed)
			s.step()
			require.Greater(t, car.roof().Z, 0.9)
			require.Less(t, car.pos().Z, height+1)
		}
		assert.Greater(t, car.speed(), 0.85*speed)
	})
}

func TestARigidPileUpGainsNoEnergy(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := anyRandom(t)
		s := newScene(t, meshOf(t, room(2, 15)))
		weight, count := 0.0, rapid.IntRange(2, 10).Draw(t, "cars")
		for i := range count {
			config := anyPreset(t)
			config.NoAirControl = true
			around := sim.Direction(2 * math.Pi * float64(i) / float64(count)).Scale(10)
			pose := sim.Pose{Pos: xyz(around.X, around.Y, r.Between(-12, -6)), Rot: anyWayUp(r)}
			pose.Vel = xyz(0, 0, -12).Sub(pose.Pos).Scale(r.Between(0, 5))
			s.throw(config, pose, scatter(r, 3))
			weight += config.Mass * sim.Gravity
		}
		energy := func() (sum float64) {
			for _, car := range s.cars {
				sum += car.energy()
			}
			return sum
		}
		least := energy()
		for range 240 {
			s.step()
			// The springs give back what they have stored, which is under 0.2 m of height.
			require.Less(t, energy()-least, 0.2*weight)
			least = min(least, energy())
		}
	})
}

func TestRigidCarsThatOverlapAreEasedApartAndNotFlung(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := anyRandom(t)
		s := newScene(t, meshOf(t, field()))
		for range 3 {
			s.stand(anyPreset(t), scatter(r, 1), xyz(r.Between(-1, 1), r.Between(-1, 1), 0), 0).actor.Input = braked
		}
		for range 120 {
			s.step()
			for _, car := range s.cars {
				require.Less(t, car.speed(), 6.0)
				require.Positive(t, car.middle().Z)
			}
		}
	})
}

func TestAParkedRigidCarStaysStillOnASlope(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := anyRandom(t)
		in := rapid.SampledFrom([]physics.Input{braked, {Handbrake: physics.Full}}).Draw(t, "input")
		slope := sim.Direction(r.Between(0, 7)).Scale(r.Between(0, 0.3))
		s := newScene(t, meshOf(t, dirty(r, sheet(10, 10, func(u, v float64) sim.Vec3 {
			p := sim.Vec2{X: 20*u - 10, Y: 20*v - 10}
			return xyz(p.X, p.Y, slope.Dot(p)+0.04*math.Sin(9*p.X+5*p.Y))
		}))))
		car := s.stand(anyPreset(t), sim.Vec3{}, xyz(r.Between(-1, 1), r.Between(-1, 1), 0), 0)
		car.actor.Input = in
		stood := car.pos()
		s.run(8)
		settled := car.pose()
		s.run(4)
		assert.Equal(t, settled.Pos, car.pos())
		assert.Equal(t, sim.Vec3{}, car.pose().Vel)
		assert.Less(t, settled.Pos.Sub(stood).Len(), 0.1)
	})
}

func TestARigidCarOnItsRoofStaysStillOnASlope(t *testing.T) {
	s := newScene(t, meshOf(t, panel(4, xyz(-10, -10, -3), xyz(20, 0, 6), xyz(0, 20, 0))))
	car := s.throw(physics.RacerCar(), sim.Pose{Pos: xyz(0, 0, 1.5), Rot: sim.Facing(xyz(1, 1, 0), xyz(0, 0, -1))}, sim.Vec3{})
	s.run(4)
	settled := car.pos()
	for range 10 * sim.TickRate {
		s.step()
		require.Equal(t, world.Stranded, s.Trouble(0))
	}
	assert.Less(t, car.pos().Sub(settled).Len(), 0.01)
}

func TestNoValidRigidCarGivesNaNOrMakesEnergy(t *testing.T) {
	hills := meshOf(t, field(), sheet(40, 40, func(u, v float64) sim.Vec3 {
		return xyz(400*u-200, 400*v-200, 1+math.Sin(44*u)+math.Sin(57*v))
	}))
	rapid.Check(t, func(t *rapid.T) {
		config, r := anyConfig(t), anyRandom(t)
		config.NoAirControl = true
		config.Front.AntiRoll, config.Rear.AntiRoll = max(0, r.Between(-60, 60))*config.Mass, max(0, r.Between(-60, 60))*config.Mass
		config.Inertia = newRigidCar(t, config).Hull().Inertia.Scale(rapid.SampledFrom([]float64{0, 0.61, 3.9}).Draw(t, "inertia"))
		s := newScene(t, hills)
		car := s.stand(config, xyz(3, 4, 1), xyz(1, 0, 0), r.Between(-60, 60))
		car.Body().Vel.Y = r.Between(-30, 30)
		// The springs and the spinning wheels hold a little.
		budget := car.energy()*1.07 + config.Mass*sim.Gravity*2
		for range 600 {
			if r.Chance(0.05) {
				car.actor.Input = physics.Input{Steer: physics.Axis(r.Between(-2, 2)), Brake: physics.Axis(max(0, r.Between(-4, 2))), Handbrake: physics.Axis(max(0, r.Between(-4, 2)))}
			}
			s.step()
			require.LessOrEqual(t, car.energy(), budget)
		}
		saved, err := car.AppendBinary(nil)
		require.NoError(t, err)
		require.NoError(t, car.UnmarshalBinary(saved))
	})
}

func TestAnyValidRigidCarComesToRest(t *testing.T) {
	ground := meshOf(t, field())
	rapid.Check(t, func(t *rapid.T) {
		config, r := anyConfig(t), anyRandom(t)
		config.Front.AntiRoll, config.Rear.AntiRoll = max(0, r.Between(-60, 60))*config.Mass, max(0, r.Between(-60, 60))*config.Mass
		config.Inertia = newRigidCar(t, config).Hull().Inertia.Scale(rapid.SampledFrom([]float64{0, 0.61, 3.9}).Draw(t, "inertia"))
		// Springs too soft to hold the body upright leave it rocking on its bump stops.
		softest := min(config.Front.Stiffness, config.Rear.Stiffness) * min(config.Front.Track, config.Rear.Track, config.Length/2.5) / 2
		config.CentreHeight = sim.Clamp(softest/(config.Mass*sim.Gravity), 0.1, config.CentreHeight)
		s := newScene(t, ground)
		car := s.throw(config, sim.Pose{Pos: xyz(0, 0, config.CentreHeight+0.1), Rot: sim.Facing(xyz(1, 0, 0.01), xyz(0, 0.01, 1))}, sim.Vec3{})
		car.actor.Input = braked
		s.run(20)
		assert.Less(t, car.speed()+car.Chassis().Spin().Len(), 0.02, "%+v", config)
	})
}
