package race_test

import (
	"errors"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/racekit-go/racekit/ai"
	"github.com/racekit-go/racekit/internal/alloctest"
	"github.com/racekit-go/racekit/internal/version"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/race/racetest"
	"github.com/racekit-go/racekit/race/rules"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
	"github.com/racekit-go/racekit/track/worldfile"
)

func requireCleanFinish(t *testing.T, road *track.Track, entries []race.Entry) *outing3D {
	t.Helper()
	o := outingOf(laps(1), road, entries)
	require.NoError(t, o.Record())
	for _, car := range o.finish().Cars {
		require.True(t, car.Finished)
	}
	for _, kind := range []race.EventKind{race.Respawned, race.MissedGate, race.WrongWay} {
		require.Empty(t, o.seen(kind), kind)
	}
	require.NoError(t, must(o.Replay()).Verify(nil))
	return o
}

func TestRigidCarsRaceOnAStuntTrackAndLeaveAGhost(t *testing.T) {
	o := requireCleanFinish(t, looped(t), followers(t, 3))
	ghost := must(must(o.Replay()).Ghost(2, nil))
	var sent race.Ghost
	require.NoError(t, sent.UnmarshalBinary(must(ghost.AppendBinary(nil))))
	playback, upsideDown := must(must(o.Replay()).Play(nil)), false
	var v race.View
	for tick := sim.Tick(0); tick < o.Tick(); tick += 31 {
		require.NoError(t, playback.Seek(tick))
		playback.View(&v)
		pose := v.Cars[2].Pose
		require.Less(t, sent.Pose(v.Clock).Pos.Sub(pose.Pos).Len(), 0.3)
		require.Greater(t, roofOf(sent.Pose(v.Clock)).Dot(roofOf(pose)), 0.99)
		upsideDown = upsideDown || roofOf(pose).Z < -0.8
	}
	assert.True(t, upsideDown)
}

func TestRigidCarsRaceOnARibbonAloneOrAmongFlatOnes(t *testing.T) {
	entries := followers(t, 3)
	require.NoError(t, stored(t, requireCleanFinish(t, circle(t, 60), entries).Race).Verify(nil))
	entries = followers(t, 3)
	entries[1].Vehicle = racer(t)
	requireCleanFinish(t, circle(t, 60), entries)
}

func TestRigidCarsRaceOnAnOpenRoadAtIntervals(t *testing.T) {
	config := laps(1)
	config.Interval = 2 * time.Second
	ribbon := must(track.New(track.Layout{Open: true, Waypoints: []track.Waypoint{{Left: 6, Right: 6}, {Pos: sim.Vec2{X: 200}, Left: 6, Right: 6}}}))
	line := []track.RoutePoint{{}, {Pos: sim.Vec3{X: 200}}}
	for _, road := range []*track.Track{ribbon, must(track.NewOn(track.Layout{Open: true, Route: &track.Route{Line: line}}, ribbon.Mesh()))} {
		entries := followers(t, 3)
		entries[1].Driver = entries[0].Driver
		o := outingOf(config, road, entries)
		o.finish()
		require.Len(t, o.seen(race.Finished), 3)
		assert.InDelta(t, o.car(0).Elapsed.Seconds(), o.car(1).Elapsed.Seconds(), 0.3)
	}
}

func TestRigidCarsRaceOnBlendersTrack(t *testing.T) {
	blender := os.Getenv("BLENDER")
	if blender == "" {
		t.Skip("set BLENDER to the path of that program")
	}
	name := filepath.Join(t.TempDir(), "track.glb")
	out, err := exec.Command(blender, "--background", "--factory-startup", "--python-exit-code", "1", "--python", "../track/worldfile/testdata/track.py", "--", name).CombinedOutput()
	require.NoError(t, err, "%s", out)
	o := requireCleanFinish(t, must(worldfile.Load(os.Open, name)).Track, followers(t, 8))
	assert.InDelta(t, 0.5, o.car(7).Pose.Pos.Y, 0.5, "y is up in glTF")
}

func TestAFieldThatCannotRaceIsRefusedByName(t *testing.T) {
	park, bare, old := parkPlan{}.build(), levelRing(t), laps(1)
	old.Version = version.Two
	enter := func(config race.Config, road *track.Track, vehicles ...physics.Vehicle) (*race.Race, error) {
		entries := followers(t, len(vehicles))
		for i, v := range vehicles {
			entries[i].Vehicle = v
		}
		return race.New(config, road, entries)
	}
	refusal := func(_ any, err error) error { return err }
	proxy, solid := must(physics.NewProxy(stated())), `"`+rigid(t).Spec().Kind+`"`
	onRibbon := must(enter(laps(1), circle(t, 60), rigid(t)))
	for says, err := range map[string]error{
		`entry 1: race: invalid`:                  refusal(enter(laps(1), park, rigid(t), nil)),
		`"truck" is flat`:                         refusal(enter(laps(1), park, rigid(t), truck(t))),
		`"car" is flat`:                           onRibbon.Enter(race.Entry{Name: "late", Vehicle: racer(t), Human: true}),
		"is a Proxy":                              refusal(enter(laps(1), park, rigid(t), proxy)),
		"is not a Proxy":                          refusal(enter(laps(1), park, proxy, rigid(t))),
		solid + " needs ground":                   refusal(enter(laps(1), bare, rigid(t))),
		"Version of 3":                            refusal(enter(old, park, rigid(t))),
		solid + " moves in three dimensions, and": onRibbon.SetControl(0, race.Remote),
		"its owner cannot simulate it":            refusal(race.NewOwnCar(circle(t, 60), rigid(t), 0, onRibbon.Specs())),
	} {
		assert.ErrorIs(t, err, sim.ErrInvalid, says)
		assert.ErrorContains(t, err, says)
	}
}

func TestAViewsPoseIsInTheTracksAxesAndADriversInRacekits(t *testing.T) {
	var seen, other, nobody sim.Pose
	axes := track.Axes{YUp: true, LeftHanded: true, Scale: 0.01}
	o := outingOf(laps(1), parkPlan{axes: axes}.build(), followers(t, 2), watcher(func(t *race.Tower) {
		seen, other = t.Cars()[0].Pose(), t.Cars()[1].PoseOf(0)
		nobody = t.Cars()[0].PoseOf(2)
	}))
	shown := o.run(3 * time.Second).Cars[0].Pose
	assert.InDelta(t, parkHeight+0.5, seen.Pos.Z, 0.3)
	assert.Equal(t, []sim.Pose{axes.Out(seen), seen, {}}, []sim.Pose{shown, other, nobody})
}

func TestAMissedGateIsToldAtOnceAndCostsTheLapUntilTheCarGoesBack(t *testing.T) {
	cut := slices.Concat(arc(0, 100, 0), arc(400, parkLap+50, 0))
	o := fly(laps(1), parkPlan{}.build(), nil, cut)
	missed := o.until(t, race.MissedGate, 7*time.Second)
	assert.True(t, missed.Private && o.car(0).MissedGate)
	gate := o.Track().Gates()[missed.Gate].Spot.Distance
	assert.InDelta(t, 150, gate, 60)

	car := o.run(20 * time.Second).Cars[0]
	assert.Equal(t, []int{0, 0, 1}, []int{car.Laps, car.Respawns, len(o.seen(race.MissedGate))})
	o.drones[0].path = arc(50, parkLap+10, 0)
	o.until(t, race.Finished, 25*time.Second)
	assert.False(t, o.car(0).MissedGate)
}

func TestADriverThatMissesAGateIsPutBack(t *testing.T) {
	o := fly(laps(1), parkPlan{}.build(), nil, slices.Concat(arc(0, 100, 0), arc(400, parkLap, 0)))
	require.NoError(t, o.SetControl(0, race.Computer))
	o.until(t, race.MissedGate, 7*time.Second)
	o.until(t, race.Respawned, 1100*time.Millisecond)
	car := o.car(0)
	assert.False(t, car.MissedGate)
	assert.InDelta(t, 100, car.Distance, 15)
}

func TestABranchCountsHoweverLongItIs(t *testing.T) {
	// It takes 400 m for 30 m of the line, so a Driver on it seems to get nowhere.
	detour := []sim.Vec3{onPark(100, 0), onPark(100, -190), onPark(130, -190), onPark(130, 0)}
	o := fly(laps(1), parkPlan{branch: detour}.build(), nil, slices.Concat(arc(0, 100, 0), detour, arc(130, parkLap+10, 0)))
	o.drones[0].speed = 12
	require.NoError(t, o.SetControl(0, race.Computer))
	assert.True(t, o.finish().Cars[0].Finished)
	assert.Empty(t, slices.Concat(o.seen(race.Respawned), o.seen(race.MissedGate), o.seen(race.Cut)))
}

func TestACarThatCannotGoOnIsPutBackOnTheRoad(t *testing.T) {
	offTheEdge := func(p *sim.Pose) { p.Pos = onPark(p.Pos.Plan().Angle()*parkRadius, -11).Add(sim.Vec3{Z: 0.5}) }
	for name, c := range map[string]struct {
		park          parkPlan
		mishap        func(*sim.Pose)
		after, within time.Duration
	}{
		"on a reset surface":   {parkPlan{floor: lava()}, offTheEdge, time.Second, time.Second},
		"out of the world":     {parkPlan{}, offTheEdge, time.Second / 2, time.Second},
		"far under its route":  {parkPlan{floor: track.Grass.Material(), floorHeight: -900}, offTheEdge, time.Second, 2 * time.Second},
		"on its roof":          {parkPlan{}, func(p *sim.Pose) { p.Pos.Z, p.Rot = parkHeight+1.2, sim.Quat{X: 1} }, 2 * time.Second, 2 * time.Second},
		"on its side, at rest": {parkPlan{}, func(p *sim.Pose) { p.Pos.Z, p.Rot = parkHeight+1, sim.Quat{X: 1, W: 1}.Unit() }, 3 * time.Second / 2, 2 * time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			entries := followers(t, 1)
			o := outingOf(laps(1), c.park.build(), entries)
			reached := o.run(8 * time.Second).Cars[0].Distance
			require.NoError(t, o.SetControl(0, race.Manual))
			chassis := entries[0].Vehicle.(physics.Solid).Chassis()
			pose := chassis.Pose()
			pose.Vel = sim.Vec3{}
			c.mishap(&pose)
			chassis.Set(pose, sim.Vec3{})

			require.Zero(t, o.run(c.after).Cars[0].Respawns)
			o.until(t, race.Respawned, c.within)
			car := o.car(0)
			assert.True(t, car.Ghost && car.Distance <= reached+1 && car.Distance > reached-15, "it is at %v of %v", car.Distance, reached)
			assert.Equal(t, 4, o.run(time.Second / 2).Cars[0].Gauges.WheelsDown)
			assert.Equal(t, 1, o.run(5 * time.Second).Cars[0].Respawns)
		})
	}
}

func TestACarOnItsRoofAmongFlatCarsIsPutBack(t *testing.T) {
	entries := followers(t, 2)
	entries[0].Human, entries[1].Vehicle = true, truck(t)
	o := outingOf(laps(1), circle(t, 60), entries)
	chassis := entries[0].Vehicle.(physics.Solid).Chassis()
	chassis.Set(sim.Pose{Pos: chassis.Pose().Pos.Add(sim.Vec3{Z: 0.6}), Rot: sim.Quat{X: 1}}, sim.Vec3{})
	assert.Equal(t, 0, o.until(t, race.Respawned, 4*time.Second).Car)
	assert.Greater(t, roofOf(o.car(0).Pose).Z, 0.99)
}

func TestACarThatPassesUnderTheFarSideOfAJumpHasNotCrossedIt(t *testing.T) {
	under := arc(204, 260, 0)
	for i := range under {
		under[i].Z -= 3.5
	}
	o := fly(laps(1), parkPlan{gapFrom: 200, gapTo: 220, floor: lava()}.build(), nil, append(arc(0, 200, 0), under...))
	require.Greater(t, o.run(10 * time.Second).Cars[0].Distance, 250.0)
	require.NoError(t, o.Respawn(0))
	assert.InDelta(t, 95, o.run(time.Second).Cars[0].Distance, 10, "with a run-up of 100 m")
}

func TestAJumpThatNoCarClearsEndsTheRace(t *testing.T) {
	config, entries := laps(2), followers(t, 2)
	config.TimeLimit = race.MaxDuration
	o := outingOf(config, parkPlan{gapFrom: 60, gapTo: 140, floor: lava()}.build(), entries)
	for _, car := range o.run(10 * time.Minute).Cars {
		assert.True(t, car.Retired && car.Respawns < 25 && car.Distance < 60, "%d respawns, at %v m", car.Respawns, car.Distance)
		assert.Zero(t, car.Laps, "although its run-ups took it back over the line")
	}
	assert.Equal(t, race.Over, o.Phase())
}

func TestAPersonWhoKeepsFallingGoesBackToTheSamePlace(t *testing.T) {
	entries := followers(t, 1)
	entries[0].Human = true
	o := outingOf(laps(1), parkPlan{gapFrom: 160, gapTo: 240, floor: lava()}.build(), entries, watcher(func(t *race.Tower) {
		t.Cars()[0].Drive(follower{speed: 20}.Drive(t.Cars()[0].Cockpit))
	}))
	for range 9 {
		o.until(t, race.Respawned, 20*time.Second)
		require.InDelta(t, 55, o.car(0).Distance, 10)
	}
}

func TestACarWhoseRaceIsOverIsPutBackForNothing(t *testing.T) {
	entries := followers(t, 2)
	o := outingOf(laps(1), parkPlan{}.build(), entries)
	o.run(5 * time.Second)
	require.NoError(t, o.Retire(0))
	was := o.car(0)
	entries[0].Vehicle.(physics.Solid).Chassis().Height -= 5
	now := o.run(2 * time.Second).Cars[0]
	assert.InDelta(t, parkHeight+0.5, now.Pose.Pos.Z, 0.3)
	assert.Equal(t, []float64{was.Distance, 0}, []float64{now.Distance, float64(now.Respawns)})
}

func TestAGhostWaitsUntilItIsClearInThreeDimensions(t *testing.T) {
	o := fly(laps(1), parkPlan{}.build(), nil, arc(0, 50, 0), nil)
	o.run(3 * time.Second)
	o.drones[1].path = arc(0, 50, 0)
	require.NoError(t, o.Respawn(0))
	o.run(time.Second / 10)
	o.drones[0].path = []sim.Vec3{onPark(50, 0)}
	o.run(time.Second / 2)
	require.NoError(t, o.SetControl(0, race.Parked))
	o.run(3 * time.Second)
	require.NoError(t, o.SetControl(0, race.Manual))
	assert.True(t, o.run(30 * time.Second).Cars[0].Ghost, "however long it is inside the other")
	o.drones[1].path = []sim.Vec3{onPark(50, 0).Add(sim.Vec3{Z: 3})}
	assert.False(t, o.run(time.Second).Cars[0].Ghost)
	assert.Empty(t, o.seen(race.Contact))
}

func TestACarOnAnotherRoadIsARivalOnlyWhileItIsNear(t *testing.T) {
	chord := []sim.Vec3{onPark(100, 0), onPark(380, 0)}
	var rival race.Rival
	var found bool
	look := watcher(func(t *race.Tower) {
		rival, found = t.Cars()[0].Rival(1)
		if !found {
			rival, found = t.Cars()[0].Rival(-1)
		}
	})
	o := fly(laps(1), parkPlan{branch: chord}.build(), []race.Rule{look}, arc(0, 110, 0), append(arc(0, 90, -3), chord[0].Lerp(chord[1], 0.1)))
	o.drones[1].speed = 20
	o.run(7 * time.Second)
	require.Equal(t, 1, o.Track().Branch(o.car(1).Spot))
	require.True(t, found)
	between := o.car(0).Pose.Rot.Unrotate(o.car(1).Pose.Pos.Sub(o.car(0).Pose.Pos))
	assert.InDelta(t, between.X, rival.Gap, 1)
	assert.InDelta(t, between.Y, rival.Offset, 1)

	o.drones[0].path, o.drones[1].path = arc(110, 240, 0), []sim.Vec3{chord[0].Lerp(chord[1], 0.5)}
	o.run(6 * time.Second)
	assert.InDelta(t, o.car(0).Distance, o.car(1).Distance, 20)
	assert.False(t, found)
}

func TestWrongWayIsToldOnAMesh(t *testing.T) {
	o := fly(laps(1), parkPlan{}.build(), nil, slices.Concat(arc(0, 90, 0), arc(90, 30, 0), arc(30, 90, 0)))
	assert.InDelta(t, 4, o.until(t, race.WrongWay, 5*time.Second).Time.Seconds(), 0.1)
	assert.InDelta(t, 5, o.until(t, race.RightWay, 2*time.Second).Time.Seconds(), 0.1)
}

func TestInALoopRivalsAndRulesGoByTheRoad(t *testing.T) {
	var steep int
	var before sim.Pose
	o := outingOf(laps(1), looped(t), followers(t, 2), watcher(func(tower *race.Tower) {
		car := tower.Cars()[0]
		body, other := car.Body(), tower.Cars()[1]
		before = car.Pose()
		nose := before.Rot.Rotate(sim.Vec3{X: 1})
		if math.Abs(nose.Z) < 0.9 {
			return
		}
		steep++
		require.InDelta(t, before.Vel.Len(), body.Speed(), 0.5)
		rival, found := other.Rival(1)
		require.True(t, found)
		require.InDelta(t, before.Vel.Len(), rival.Speed, 1)
		require.Greater(t, rival.Facing.X, 0.95)

		car.Push(body.Facing.Scale(2), 0)
		require.InDelta(t, 2, car.Pose().Vel.Sub(before.Vel).Dot(nose), 1e-9)
		car.Push(body.Facing.Scale(-2), 0)
	}))
	o.finish()
	require.NoError(t, o.Err())
	assert.Greater(t, steep, 30)
}

func TestRulesLimitGripDriveAndHearARigidCar(t *testing.T) {
	speedUnder := func(act func(race.Car)) float64 {
		o := outingOf(laps(1), parkPlan{}.build(), followers(t, 1), watcher(func(t *race.Tower) { act(t.Cars()[0]) }))
		return o.run(4 * time.Second).Cars[0].Gauges.Speed
	}
	free := speedUnder(func(race.Car) {})
	assert.InDelta(t, 6, speedUnder(func(c race.Car) { c.Limit(6) }), 0.5)
	assert.Less(t, speedUnder(func(c race.Car) { c.Grip(0.2) }), free/2)
	assert.Less(t, speedUnder(func(c race.Car) { c.Drive(physics.Input{Throttle: -60}) }), -1.0)

	var heard []physics.Hit
	entries := followers(t, 3)
	entries[0].Human, entries[2].Human = true, true
	o := outingOf(laps(1), parkPlan{}.build(), entries, watcher(func(t *race.Tower) {
		if t.Tick() == 1 {
			t.Cars()[2].Push(t.Cars()[2].Body().Facing.Scale(15), 0)
		}
		for _, e := range t.Events() {
			if e.Kind == race.Contact {
				heard = append(heard, e.Hit)
			}
		}
	}))
	o.run(time.Second)
	require.NotEmpty(t, heard)
	assert.ElementsMatch(t, []int{0, 2}, []int{heard[0].A, heard[0].B})
	assert.InDelta(t, 14, heard[0].Speed, 2)
}

func TestAZoneIsOnOneRoadAndOnItsSurface(t *testing.T) {
	chord := []sim.Vec3{onPark(100, 0), onPark(380, 0)}
	high := arc(200, 300, 0)
	for i := range high {
		high[i].Z += 8
	}
	config := laps(1)
	config.Ghosts = true
	zones := rules.NewZones(rules.Zone{Name: "line", Distance: 240, Length: 10, Width: 16}, rules.Zone{Name: "branch", Distance: 240, Length: 10, Width: 16, Branch: 1})
	o := fly(config, parkPlan{branch: chord}.build(), []race.Rule{zones}, arc(0, 300, 0), append(arc(0, 100, 0), chord[1]), append(arc(0, 180, 0), high...))
	o.run(12 * time.Second)
	entered := map[int]string{}
	for _, e := range o.seen(race.Ruled) {
		entered[e.Car] += e.Name
	}
	assert.Equal(t, map[int]string{0: "line", 1: "branch"}, entered)
}

func TestACutOnARibbonCostsARigidCar(t *testing.T) {
	o := fly(laps(1), circle(t, parkRadius), nil, nil)
	for _, p := range slices.Concat(arc(0, 50, 0), arc(80, 250, 26), arc(280, 400, 0)) {
		o.drones[0].path = append(o.drones[0].path, sim.Vec3{X: p.X, Y: p.Y})
	}
	assert.Positive(t, o.until(t, race.Cut, 15*time.Second).Cost)
}

func TestARestartHasAFormationLapOnARibbonAndNoneOnARoute(t *testing.T) {
	for _, road := range []*track.Track{circle(t, 60), parkPlan{}.build(), looped(t)} {
		o := outingOf(laps(5), road, followers(t, 3))
		require.NoError(t, o.Record())
		require.NoError(t, o.Restart(race.Restart{Clock: time.Minute, Laps: []int{3, 3, 3}, PaceSpeed: 20}))
		assert.Equal(t, !road.IsRoute(), o.run(time.Second).Phase == race.Formation)
		o.finish()
		for car, result := range o.Results() {
			assert.True(t, result.Finished && result.Laps == 5)
			assert.Len(t, must(o.LapTimes(car)), 1)
		}
		assert.Len(t, o.seen(race.LapDone), 6)
		assert.NoError(t, must(o.Replay()).Verify(nil))
	}
}

// mishaps is a race in which rigid cars collide, fall and are put back, under rules.
func mishaps(t require.TestingT) race.Parts {
	entries := followers(t, 4)
	entries[2].Human, entries[3].Driver = true, follower{speed: 30, lane: 7.8}
	return race.Parts{
		Track: parkPlan{gapFrom: 150, gapTo: 151, floor: lava(), branch: []sim.Vec3{onPark(60, 0), onPark(380, 0)}}.build(), Entries: entries,
		Rules: []race.Rule{rules.NewFuel(rules.DefaultFuelConfig()), rules.NewTyres(rules.DefaultTyreConfig()), padAndStewards()[0]},
	}
}

func swerving(tick sim.Tick, _ int) physics.Input {
	return physics.Input{Throttle: physics.Full, Steer: int8(tick%200 - 110)}
}

func TestARaceOnAMeshRewindsAtEveryTick(t *testing.T) {
	_, err := racetest.Sync(racetest.Trial{
		Config: laps(1), Track: mishaps(t).Track, Ticks: 700, Input: swerving,
		Entries: func() []race.Entry { return mishaps(t).Entries }, Rules: func() []race.Rule { return mishaps(t).Rules },
	})
	assert.NoError(t, err)
}

func TestARaceOnAMeshIsMirroredRestoredAndVerified(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := must(mishaps(t).New(laps(1)))
		require.NoError(t, r.Record())
		m := mirror(t, r)
		for range 4 {
			steer := rapid.Int8Range(-physics.Full, physics.Full).Draw(t, "steer")
			require.NoError(t, r.SetInput(2, physics.Input{Throttle: physics.Full, Steer: steer}))
			if rapid.IntRange(0, 5).Draw(t, "respawn") == 0 && r.Phase() == race.Racing {
				require.NoError(t, r.Respawn(rapid.IntRange(0, 3).Draw(t, "car")))
			}
			step(r, rapid.IntRange(1, 100).Draw(t, "ticks"))
			must(m.Follow(r.AppendSteps(nil), nil))
			require.Equal(t, view(r), view(m.Race()))
		}
		restored := must(race.Restore(save(t, r), mishaps(t)))
		step(r, 30)
		step(restored, 30)
		require.Equal(t, save(t, r), save(t, restored))
		require.NoError(t, must(r.Replay()).With(stewardsBook).Verify(nil))
	})
}

func TestTheHashCoversEveryPartOfAChassis(t *testing.T) {
	entries := followers(t, 1)
	r := must(race.New(laps(1), parkPlan{}.build(), entries))
	c, hash := entries[0].Vehicle.(physics.Solid).Chassis(), r.Hash()
	for i, part := range []*float64{&c.Height, &c.Climb, &c.Tumble.X, &c.Tumble.Y, &c.Rot.X, &c.Rot.Y, &c.Rot.Z, &c.Rot.W} {
		*part = math.Nextafter(*part, 100)
		require.NotEqual(t, hash, r.Hash(), "part %d", i)
		hash = r.Hash()
	}
}

func TestRacingAndRollingBackOnAMeshAllocateNothing(t *testing.T) {
	events := make([]race.Event, 0, 1024)
	var v race.View
	assert.Zero(t, alloctest.Count(1, func() func() {
		parts := mishaps(t)
		parts.Rules = parts.Rules[:2]
		r := must(parts.New(laps(1)))
		step(r, 1)
		confirmed, predicted := mirror(t, r), mirror(t, r)
		require.NoError(t, errors.Join(predicted.Copy(confirmed), predicted.Copy(confirmed)))
		r.View(&v)
		fed := make([]byte, 0, 1024)
		return func() {
			for tick := range sim.Tick(900) {
				_ = r.SetInput(2, swerving(tick, 2))
				events = r.Step(events[:0])
				r.View(&v)
				_, _ = confirmed.Follow(r.AppendSteps(fed), events[:0])
				_ = predicted.Copy(confirmed)
				predicted.Predict(2, swerving(tick, 2), events[:0])
			}
		}
	}))
	assert.Positive(t, v.Cars[2].Respawns)
}

func TestARigidCarMakesAPitStop(t *testing.T) {
	road, entries := must(must(track.DefaultCircuits().Generate(3)).WithPit()), followers(t, 1)
	line := must(ai.NewLine(road, entries[0].Vehicle.Spec(), ai.Club()))
	entries[0].Driver = must(ai.NewCrew(must(ai.NewCircuit(line, ai.Club().Skills(1, 1)[0]))))
	stewards := rules.DefaultStewardConfig()
	stewards.Stops = 1
	o := outingOf(laps(2), road, entries, rules.NewPits(rules.DefaultPitConfig()), rules.NewStewards(stewards))
	car := o.finish().Cars[0]
	var told []string
	for _, e := range o.seen(race.Ruled) {
		told = append(told, e.Name)
	}
	assert.Equal(t, []string{rules.PitIn, rules.PitStop, rules.PitOut}, told)
	assert.True(t, car.Finished && car.Respawns == 0 && car.Penalty == 0, "%+v", car)
}

func TestBackingOverTheLineOnTheGrassIsNoCut(t *testing.T) {
	g := newRig(t, sprint(2), 20)
	g.run(time.Second)
	g.cars[0].speed, g.cars[0].lane = -20, 25
	g.run(3 * time.Second)
	g.cars[0].lane = 0
	assert.Zero(t, g.run(3 * time.Second).Cars[0].Penalty)
}

func TestPinnedRaceOnAMesh(t *testing.T) {
	r := must(mishaps(t).New(laps(1)))
	require.NoError(t, r.Record())
	for tick := range sim.Tick(900) {
		require.NoError(t, r.SetInput(2, swerving(tick, 2)))
		r.Step(nil)
	}
	r = must(race.Restore(save(t, r), mishaps(t)))
	step(r, 300)
	require.NoError(t, must(r.Replay()).With(stewardsBook).Verify(nil))
	assert.Positive(t, view(r).Cars[2].Respawns)
	assert.Equal(t, "b8e90fff1551dbb1", r.Hash().String())
}

func TestPinnedRaceOverJumpsAndLoops(t *testing.T) {
	r := must(race.New(laps(1), looped(t), followers(t, 2)))
	step(r, math.MaxInt32)
	assert.True(t, r.Results()[1].Finished)
	assert.Equal(t, "730b10523ff69113", r.Hash().String())
}

func TestALapIsTimedAlikeAtAnyRateThoughTheRouteTurnsOnTheLine(t *testing.T) {
	road := parkPlan{}.build()
	for _, left := range []float64{-6, 6} {
		var poses []sim.Pose
		o := fly(laps(1), road, []race.Rule{watcher(func(t *race.Tower) { poses = append(poses, t.Cars()[0].Pose()) })}, arc(0, parkLap+20, left))
		poses = append(poses, o.car(0).Pose)
		o.drones[0].speed = 8 // so that it spends whole ticks in the corner
		want := o.until(t, race.Finished, 2*time.Minute).Time
		for range 10 { // it goes straight on
			last := poses[len(poses)-1]
			poses = append(poses, sim.Pose{Pos: last.Pos.AddScaled(last.Vel, sim.Dt), Rot: last.Rot, Vel: last.Vel})
		}
		for _, every := range []int{2, 3, 5, 7} {
			r := must(race.New(laps(1), road, proxyEntries(t, physics.ProxyConfig{Length: 4, Width: 2, TopSpeed: 50}, 1)))
			for tick, pose := range poses {
				if tick%every == 0 {
					require.NoError(t, r.Report(0, race.Report{Handover: 1, Tick: sim.Tick(tick), Pose: pose}))
				}
				r.Step(nil)
			}
			assert.InDelta(t, want.Seconds(), r.Results()[0].Time.Seconds(), 0.001, "%v m to the left, every %d ticks", left, every)
		}
	}
}
