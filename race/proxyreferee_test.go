package race_test

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/race/rules"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// upset is a car's leaving the road, and its engine's putting it back 3 s later, some metres from where it left.
type upset struct {
	At, Back float64 // m
	Drift    sim.Vec3
	Falls    bool
}

func unlucky(upsets []upset) func(*engineCar, float64) {
	began, target := 0.0, 0.0
	return func(c *engineCar, seconds float64) {
		if len(upsets) == 0 || began == 0 && c.at < upsets[0].At {
			return
		}
		m := upsets[0]
		if began == 0 {
			began, target = seconds, c.target
			upsets[0].Drift = m.Drift.Unit().Scale(min(m.Drift.Len(), c.speed))
		}
		since := seconds - began
		c.speed, c.target = 0, 0
		c.off = upsets[0].Drift.Scale(since)
		if m.Falls {
			c.off.Z = -sim.Gravity * since * since / 2
		}
		if since >= 3 {
			c.at, c.target, c.off = c.at+m.Back, target, sim.Vec3{Z: 1.2}
			began, upsets = 0, upsets[1:]
		}
	}
}

func TestAnEnginesOwnRespawnsAreNoOffence(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		upsets := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) upset {
			drift := sim.Vec3{X: rapid.Float64Range(-20, 20).Draw(t, "x"), Y: rapid.Float64Range(-20, 20).Draw(t, "y")}
			return upset{rapid.Float64Range(1, 450).Draw(t, "at"), rapid.Float64Range(-60, 12).Draw(t, "back"), drift, rapid.Bool().Draw(t, "falls")}
		}), 1, 4).Draw(t, "upsets")
		car := anyNetwork(t, going(29)).driven(unlucky(upsets))
		e := newEngineRace(t, engineLaps(1), anyRoute(t), stated(), []*engineCar{car}).finish()
		e.requireClean()
		require.Equal(t, 1, e.view.Cars[0].Handover, "it was never put right")
		require.InDelta(t, car.crossings[0].Seconds(), e.result(0).Time.Seconds(), 0.25)
	})
}

func TestAnEnginesRespawnIsTold(t *testing.T) {
	for _, back := range []float64{10, -100, -400} {
		e := loneProxy(t, 2, going(25).driven(unlucky([]upset{{At: 1030, Back: back, Falls: true}}))).finish()
		e.requireClean()
		assert.Len(t, e.seen(race.Respawned), 1)
		assert.InDelta(t, e.cars[0].crossings[1].Seconds(), e.result(0).Time.Seconds(), 0.02, back)
	}
}

func TestEveryLapOfACheatIsFlaggedOrRefused(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		road, car := anyRoute(t), anyNetwork(t, going(25))
		config, lap := engineLaps(2), road.Length()
		config.TimeLimit = 55 * time.Second
		from := rapid.Float64Range(0.1, 0.5).Draw(t, "from") * lap
		e := newEngineRace(t, config, road, stated(), []*engineCar{car})
		switch rapid.SampledFrom([]string{"speeds", "teleports", "cuts"}).Draw(t, "it") {
		case "speeds":
			car.target = rapid.Float64Range(45, 90).Draw(t, "speed")
		case "teleports":
			metres := rapid.Float64Range(40, 0.95*lap-from).Draw(t, "metres")
			car.driven(func(c *engineCar, _ float64) {
				if c.at > from {
					c.at, from = c.at+metres, from+lap
				}
			})
		case "cuts":
			metres := rapid.Float64Range(0.3, 0.45).Draw(t, "share") * lap
			car.place = func(c *engineCar) sim.Pose {
				on := func(distance float64) sim.Pose { return road.Pose(road.SpotAt(distance, 0)) }
				if share := (math.Mod(c.at, lap) - from) / metres; share > 0 && share < 1 {
					return on(from).Lerp(on(from+metres), share)
				}
				return on(c.at)
			}
		}
		result := e.finish().result(0)
		require.Positive(t, result.Violations.Count)
		require.Len(t, e.seen(race.Violated), result.Violations.Count)
		require.Zero(t, result.BestLap)
		require.True(t, result.Laps == 0 || result.Violations.Serious >= result.Laps)
	})
}

func TestRespawningIsNoWayToGetRound(t *testing.T) {
	hopper := func(metres, every float64) *engineRace {
		next := every
		return loneProxy(t, 1, going(0).driven(func(c *engineCar, seconds float64) {
			if seconds >= next {
				c.at, next = c.at+metres, next+every
			}
		})).finish()
	}
	hopper(25, 3).requireClean()
	assert.Positive(t, hopper(25, 1).result(0).Violations.Serious)
	assert.Positive(t, hopper(100, 20).result(0).Violations.Serious)
}

func TestAMissedGateIsToldAtOnceAndCanBeMadeGood(t *testing.T) {
	route := ring(100, 0, 0, track.Axes{})
	route.Gates = []track.RoutePoint{{Pos: route.Line[30].Pos, Width: 4}}
	car := going(10)
	e := newEngineRace(t, engineLaps(1), routed(t, route), stated(), []*engineCar{car.driven(once(1, func(c *engineCar) { c.lane = 5 }))})
	for car.at < e.Track().Length()/4+1 {
		e.tick()
	}
	require.Len(t, e.seen(race.MissedGate), 1)
	assert.Equal(t, 1, e.seen(race.MissedGate)[0].Gate)
	assert.True(t, e.run(3).view.Cars[0].MissedGate)
	assert.InDelta(t, e.Track().Length()/4, e.view.Cars[0].Distance, 1)

	car.target = -10
	e.run(7)
	car.target, car.lane = 25, 0
	e.finish().requireClean()
}

func TestTheStartIsKept(t *testing.T) {
	creeper := func(metres float64) *engineCar {
		return going(25).driven(func(c *engineCar, seconds float64) {
			if seconds < 0 {
				c.at += metres / 100
			}
		})
	}
	loneProxy(t, 1, creeper(1)).finish().requireClean()
	first := loneProxy(t, 1, creeper(5)).finish().result(0).Violations.Kept[0]
	assert.Equal(t, scoring.JumpStart, first.Offence)
	assert.True(t, first.Serious)

	unseen := creeper(30)
	unseen.stall, unseen.loses = [2]float64{-1, 0.01}, true
	assert.Positive(t, loneProxy(t, 1, unseen).finish().result(0).Violations.Serious)
	flying := going(30).driven(func(c *engineCar, _ float64) { c.speed = 30 })
	assert.Positive(t, loneProxy(t, 1, flying).finish().result(0).Violations.Serious)
}

func TestAClockThatRunsFastOrSlowIsSerious(t *testing.T) {
	for _, rate := range []float64{0.7, 1.2} {
		car := going(20)
		car.clock = func(at time.Duration) time.Duration {
			const upToSpeed = 3 * time.Second
			return min(at, upToSpeed) + time.Duration(float64(max(at-upToSpeed, 0))*rate)
		}
		e := loneProxy(t, 1, car).run(30)
		assert.Positive(t, e.result(0).Violations.Serious, rate)
		first := e.seen(race.Violated)[0].Violation
		assert.Equal(t, scoring.WrongClock, first.Offence)
		assert.False(t, first.Serious, "it is warned first")
		assert.Equal(t, rate > 1, first.Amount > 0)
	}
}

func TestUnevenlyTimedFramesAreNoOffence(t *testing.T) {
	car, frames := going(30), 0
	car.clock = func(at time.Duration) time.Duration {
		frames++
		return at + time.Duration(frames*frames%7-3)*10*time.Millisecond + 30*time.Millisecond
	}
	loneProxy(t, 2, car).finish().requireClean()
}

func TestACarWhoseReportsAreLostIsTakenToKeepToTheRoad(t *testing.T) {
	lost := func(seconds float64) *engineRace {
		car := going(25)
		car.stall, car.loses = [2]float64{4, 4 + seconds}, true
		return newEngineRace(t, engineLaps(1), routed(t, ring(200, 0, 0, track.Axes{})), stated(), []*engineCar{car}).finish()
	}
	lost(10).requireClean()
	assert.NotEmpty(t, lost(20).seen(race.MissedGate), "nobody may go unseen for so long")
}

func TestSlopesAndLoopsAreAllowedFor(t *testing.T) {
	// A car with no drag, which keeps up its top speed on the climbs.
	coasting := func(road *track.Track) (car *engineCar, fastest *float64) {
		fastest, height := new(float64), 0.0
		return going(30).driven(func(c *engineCar, _ float64) {
			now := road.Pose(road.SpotAt(c.at, 0)).Pos.Z
			if c.speed >= 30 {
				c.speed = max(math.Sqrt(c.speed*c.speed+2*sim.Gravity*(height-now))*0.9995, 30)
				c.target = c.speed
			}
			height, *fastest, c.lane = now, max(*fastest, c.speed), 0
		}), fastest
	}
	hilly := routed(t, ring(200, 35, 0, track.Axes{}))
	car, fastest := coasting(hilly)
	newEngineRace(t, engineLaps(1), hilly, stated(), []*engineCar{car}).finish().requireClean()
	require.Greater(t, *fastest, 38.0)
	assert.Positive(t, loneProxy(t, 1, going(38)).finish().result(0).Violations.Serious, "on the level")

	var looped track.Route
	for i := range 33 {
		angle := 2 * math.Pi * float64(i) / 32
		looped.Line = append(looped.Line, track.RoutePoint{Pos: sim.Vec3{X: 100 + 20*math.Sin(angle), Y: 14 * float64(i) / 32, Z: 20 - 20*math.Cos(angle)}})
	}
	looped.Line = append(append([]track.RoutePoint{{}}, looped.Line...), track.RoutePoint{Pos: sim.Vec3{X: 300, Y: 14}})
	loop, err := track.New(track.Layout{Route: &looped, Open: true})
	require.NoError(t, err)
	car, _ = coasting(loop)
	e := newEngineRace(t, engineLaps(1), loop, stated(), []*engineCar{car}).finish()
	e.requireClean()
	assert.Empty(t, append(e.seen(race.MissedGate), e.seen(race.WrongWay)...))
}

func TestABranchIsNoShortcut(t *testing.T) {
	route := ring(100, 0, 0, track.Axes{})
	fork, join := route.Line[30], route.Line[80]
	route.Branches = [][]track.RoutePoint{{fork, join}}
	road, car := routed(t, route), going(29)
	from, across := road.Length()/4, join.Pos.Sub(fork.Pos).Len()
	car.place = func(c *engineCar) sim.Pose {
		switch past := c.at - from; {
		case past > across:
			return road.Pose(road.SpotAt(road.Length()*2/3+past-across, 0))
		case past > 0:
			return sim.Pose{Pos: fork.Pos.Lerp(join.Pos, past/across)}
		}
		return road.Pose(road.SpotAt(c.at, 0))
	}
	e := newEngineRace(t, engineLaps(1), road, stated(), []*engineCar{car}).finish()
	e.requireClean()
	assert.InDelta(t, 1.45+(road.Length()*7/12+across)/29, e.result(0).Time.Seconds(), 0.05)
}

func TestAHitFromBehindExplainsASuddenSpeed(t *testing.T) {
	shunt := func(hitterLane float64) *engineRace {
		hitter, standing := going(30), going(20)
		hit := false
		standing.driven(func(c *engineCar, _ float64) {
			switch {
			case !hit && c.at > 200 && hitter.at > c.at-4:
				hit, c.speed, c.target, hitter.speed = true, 42, 30, 10
			case !hit && c.at > 200:
				c.target = 0
			}
		})
		hitter.driven(func(c *engineCar, seconds float64) {
			c.target, c.off.Z = 30, min(max(c.at-50, 0)/3, hitterLane)
			if seconds < 8 {
				c.target = 0
			}
		})
		hitter.latency = 200 * time.Millisecond
		return newEngineRace(t, engineLaps(1), levelRing(t), stated(), []*engineCar{standing, hitter}).finish()
	}
	shunt(0).requireClean()
	assert.Positive(t, shunt(50).result(0).Violations.Serious, "with nobody near")
}

func TestTheCarsOfAPackCannotExcuseEachOther(t *testing.T) {
	for _, speed := range []float64{38, 90} {
		limits := stated()
		limits.BoostSpeed, limits.BoostTime = 40, time.Second
		e := newEngineRace(t, engineLaps(4), levelRing(t), limits, []*engineCar{going(speed), going(speed), going(speed)}).finish()
		for _, r := range e.Results() {
			assert.Positive(t, r.Violations.Serious, speed)
		}
	}
}

func TestAGrantedBoostMayBeTakenAtThePadOrWhenItIsHeardOf(t *testing.T) {
	pad := func() race.Rule { return rules.NewZones(rules.Zone{Distance: 200, Length: 2, Width: 20, Boost: 25}) }
	boost := func(c *engineCar) { c.speed += 25 }
	for name, network := range map[string]engineCar{"prompt": {every: 5}, "slow": {every: 25, latency: 300 * time.Millisecond}, "stalled": {every: 5, stall: [2]float64{6, 14}}} {
		network.target = 30
		atOnce, told := network, network
		e := loneProxy(t, 1, atOnce.driven(once(199, boost)), pad()).finish()
		e.requireClean()
		require.Len(t, e.seen(race.Pushed), 1, name)
		assert.InDelta(t, 25, e.seen(race.Pushed)[0].Push.Len(), 0.01)

		e = loneProxy(t, 1, &told, pad())
		for len(e.seen(race.Pushed)) == 0 {
			e.tick()
		}
		e.run(0.5)
		boost(&told)
		e.finish().requireClean()
	}
	assert.Positive(t, loneProxy(t, 1, going(30).driven(once(199, boost))).finish().result(0).Violations.Serious, "with no pad")
	assert.Positive(t, loneProxy(t, 1, going(30).driven(once(550, boost)), pad()).finish().result(0).Violations.Count, "long after the pad")
}

func TestAnEnginesOwnBoostsAreHeldToTheirTimeInEachLap(t *testing.T) {
	boosting := func(metres float64) *engineRace {
		limits := stated()
		limits.BoostSpeed, limits.BoostTime = 45, 4*time.Second
		car := going(30).driven(func(c *engineCar, _ float64) {
			c.target = 30
			if past := math.Mod(c.at, 628) - 100; past > 0 && past < metres {
				c.target = 45
			}
		})
		return newEngineRace(t, engineLaps(3), levelRing(t), limits, []*engineCar{car}).finish()
	}
	boosting(170).requireClean()
	assert.Positive(t, boosting(450).result(0).Violations.Serious)
}

func TestShortHopsAddUpEvenWellUnderTheTopSpeed(t *testing.T) {
	hopper := func(metres, every float64) *engineRace {
		next := 5.0
		return loneProxy(t, 1, going(15).driven(func(c *engineCar, seconds float64) {
			if seconds >= next {
				c.at, next = c.at+metres, next+every
			}
		})).finish()
	}
	hopper(5, 20).requireClean()
	record := hopper(5, 1).result(0).Violations
	assert.Positive(t, record.Serious)
	assert.Equal(t, scoring.Teleport, record.Kept[0].Offence)
}

func TestACutOfMostOfALapLeavesAViolation(t *testing.T) {
	road := levelRing(t)
	lap := road.Length()
	on := func(distance float64) sim.Pose { return road.Pose(road.SpotAt(distance, 0)) }
	for _, share := range []float64{0.55, 0.6, 0.7} {
		from, to := 0.1*lap, (0.1+share)*lap
		across := on(to).Pos.Sub(on(from).Pos).Len()
		car := going(25)
		car.place = func(c *engineCar) sim.Pose {
			switch past := c.at - from; {
			case past > across:
				return on(to + past - across)
			case past > 0:
				return on(from).Lerp(on(to), past/across)
			}
			return on(c.at)
		}
		result := loneProxy(t, 1, car).run(25).result(0)
		assert.Zero(t, result.Laps, share)
		assert.Equal(t, scoring.Shortcut, result.Violations.Kept[0].Offence, share)
	}

	turning := going(25).driven(func(c *engineCar, seconds float64) {
		c.target = 25
		if seconds > 5 && seconds < 20 {
			c.target = -25
		}
	})
	loneProxy(t, 1, turning).finish().requireClean()
}

func TestTheSpeedOfAHitDoesNotLast(t *testing.T) {
	hitter, standing := going(30), going(20)
	hit := false
	standing.driven(func(c *engineCar, _ float64) {
		switch {
		case hit:
			c.target = max(c.target-0.005, 30) // as if it had hardly any drag
		case c.at > 200 && hitter.at > c.at-4:
			hit, c.speed, c.target, hitter.speed = true, 42, 42, 10
		case c.at > 200:
			c.target = 0
		}
	})
	hitter.driven(func(c *engineCar, seconds float64) {
		c.target = 30
		if seconds < 8 || hit {
			c.target = 0
		}
	})
	e := newEngineRace(t, engineLaps(1), levelRing(t), stated(), []*engineCar{standing, hitter}).finish()
	assert.Positive(t, e.result(0).Violations.Serious)
}

func TestAStartIsHeldToTheStatedAcceleration(t *testing.T) {
	launch := func(rate float64) *engineRace {
		return loneProxy(t, 1, going(0).driven(func(c *engineCar, seconds float64) {
			c.speed = sim.Clamp(rate*seconds, 0, 30)
			c.target = c.speed
		})).run(6)
	}
	assert.Zero(t, launch(12).result(0).Violations.Count)
	assert.Positive(t, launch(20).result(0).Violations.Count)
}
