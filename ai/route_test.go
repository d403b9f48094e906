package ai_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/racekit-go/racekit/ai"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/race/racetest"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/sim/mesh"
	"github.com/racekit-go/racekit/track"
)

func rigidLine(road *track.Track, car physics.CarConfig, style ai.Style) *ai.Line {
	return must(ai.NewLine(road, must(physics.NewRigidCar(car)).Spec(), style))
}

// rigidField returns cars whose drivers' skills rise from 0.85 on pole to 1.
func rigidField(line *ai.Line, car physics.CarConfig, cars int) (entries []race.Entry) {
	for seat := range cars {
		config := ai.DefaultCircuitConfig()
		config.Skill -= 0.15 * float64(cars-1-seat) / float64(max(cars-1, 1))
		entries = append(entries, race.Entry{Name: fmt.Sprint(seat), Vehicle: must(physics.NewRigidCar(car)), Driver: must(config.New(line, 1, seat))})
	}
	return entries
}

func rigidRace(road *track.Track, laps int, entries []race.Entry) *race.Race {
	config := race.DefaultConfig()
	config.Countdown, config.Laps = 0, laps
	config.FinishWindow, config.TimeLimit = 0, time.Hour
	return must(race.New(config, road, entries))
}

// outing is what came of some races.
type outing struct {
	laps, unfinished, respawns, missedGates, wallHits int
	slowest                                           float64 // m/s, of any finisher over its race
}

func (o *outing) run(r *race.Race, laps int) {
	var events []race.Event
	for r.Phase() != race.Over {
		events = r.Step(events[:0])
		for _, e := range events {
			switch {
			case e.Kind == race.Respawned:
				o.respawns++
			case e.Kind == race.MissedGate:
				o.missedGates++
			case e.Kind == race.Contact && e.Hit.B == physics.WallHit:
				o.wallHits++
			}
		}
	}
	for _, result := range r.Results() {
		o.laps += laps
		speed := float64(laps) * r.Track().Length() / result.Time.Seconds()
		if !result.Finished {
			o.unfinished++
		} else if o.slowest == 0 || speed < o.slowest {
			o.slowest = speed
		}
	}
}

func TestDriversFindTheRoadWhereTheLineMisleads(t *testing.T) {
	for name, spoil := range awkwardSites {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSite()
			spoil(s)
			road, car := s.track(), physics.SportsCar()
			for style, of := range styles {
				var o outing
				o.run(rigidRace(road, 1, rigidField(rigidLine(road, car, of), car, 3)), 1)
				assert.Equal(t, outing{laps: 3, slowest: o.slowest}, o, style)
				assert.Greater(t, o.slowest, 12.0, style)
			}
		})
	}
}

var presets = []physics.CarConfig{physics.SportsCar(), physics.RacerCar(), physics.FamilyCar(), physics.GTCar(), physics.OffRoadCar()}

// stuntSweep races eight cars on some generated tracks, in each preset by turns.
func stuntSweep(t *testing.T, tracks, laps int) {
	var o outing
	for seed := range tracks {
		road, car := must(track.Stunts{}.Generate(uint64(seed))), presets[seed%len(presets)]
		before := o
		o.run(rigidRace(road, laps, rigidField(rigidLine(road, car, ai.Pro()), car, 8)), laps)
		if o.respawns > before.respawns {
			t.Logf("%d respawns on track %d", o.respawns-before.respawns, seed)
		}
	}
	t.Logf("%+v", o)
	assert.Zero(t, o.unfinished)
	assert.Zero(t, o.missedGates)
	assert.LessOrEqual(t, o.respawns*10, o.laps)
	assert.Greater(t, o.slowest, 15.0)
}

func TestEveryPresetRacesStuntTracks(t *testing.T) { stuntSweep(t, len(presets), 1) }

func TestRigidCarsRaceARibbon(t *testing.T) {
	road, car := circuitOf(1000, 1), physics.RacerCar()
	var o outing
	o.run(rigidRace(road, 1, rigidField(rigidLine(road, car, ai.Pro()), car, 4)), 1)
	assert.Equal(t, outing{laps: 4, slowest: o.slowest}, o)
}

func TestAQuickerDriverPassesOnARoute(t *testing.T) {
	road, car := newSite().track(), physics.RacerCar()
	r := rigidRace(road, 3, rigidField(rigidLine(road, car, ai.Pro()), car, 2))
	assert.Zero(t, observe(r).hits)
	assert.Equal(t, "1", r.Results()[0].Name)
}

// turn puts a rigid car at a point of the oval's first straight, at an angle to it.
func turn(entry race.Entry, to sim.Vec2, angle float64) {
	body := entry.Vehicle.Body()
	body.Pos, body.Facing = to, sim.Direction(angle)
}

func TestADriverWhoIsTurnedRoundOrBlockedNeedsNoRespawn(t *testing.T) {
	s := newSite()
	s.build(52, 54, 1, 6, 1, 1)
	road, car := s.track(), physics.SportsCar()
	line := rigidLine(road, car, ai.Pro())
	try := func(at sim.Vec2, angle float64) {
		entries := rigidField(line, car, 1)
		config := race.DefaultConfig()
		config.Countdown, config.StuckTime = 0, 10*time.Second
		r := must(race.New(config, road, entries))
		turn(entries[0], at, angle)
		_, v := mishaps(r, 0, 60, 15*time.Second)
		assert.Zero(t, v.Cars[0].Respawns, "at %v, turned by %.1f", at, angle)
		assert.Greater(t, v.Cars[0].Distance, 60.0)
	}
	for _, offset := range []float64{-3, 0, 2} {
		for eighth := 1.0; eighth < 8; eighth++ {
			try(sim.Vec2{X: 36, Y: offset}, eighth*math.Pi/4)
		}
	}
	try(sim.Vec2{X: 49.5, Y: 2}, 0)
}

func TestADriverOnARouteGoesRoundAStoppedCar(t *testing.T) {
	road, car := newSite().track(), physics.SportsCar()
	line := rigidLine(road, car, ai.Pro())
	for _, offset := range []float64{-4, -1, 0, 3} {
		for _, angle := range []float64{0, 1.5} {
			entries := rigidField(line, car, 2)
			r := rigidRace(road, 1, entries)
			require.NoError(t, errors.Join(r.SetControl(0, race.Manual), r.SetInput(0, physics.Input{Brake: physics.Full})))
			for hop := 50.0; hop <= 170; hop += 10 { // so that the race can follow it
				turn(entries[0], sim.Vec2{X: hop, Y: offset}, angle)
				r.Step(nil)
			}
			count, v := mishaps(r, 1, 200, 30*time.Second)
			assert.Zero(t, count, "offset %v, angle %v", offset, angle)
			assert.Greater(t, v.Cars[1].Distance, 200.0)
		}
	}
}

func TestARaceEndsOnARouteThatCannotBePassed(t *testing.T) {
	s := newSite()
	s.dig(100, 160, -6, 6)
	road, car := s.track(), physics.SportsCar()
	line := rigidLine(road, car, ai.Pro())
	r := rigidRace(road, 1, rigidField(line, car, 1))
	assert.Less(t, drive(r, func(*race.View, []race.Event) {}).Clock, 10*time.Minute)
	_, err := ai.DefaultCircuitConfig().LapTime(line, must(physics.NewRigidCar(car)))
	assert.ErrorContains(t, err, "cannot get round")
}

func TestARoutesLineIsSeenFromAbove(t *testing.T) {
	s := newSite()
	s.build(130, 134, -6, 1, 1, 1)
	line := rigidLine(s.track(), physics.SportsCar(), ai.Pro())
	beside := line.At(132 - 40)
	assert.InDelta(t, 132, beside.Pos.X, 1)
	assert.InDelta(t, 3.5, beside.Pos.Y, 1)
	assert.InDelta(t, beside.Pos.Y, beside.Offset, 0.01)
	assert.Greater(t, beside.Direction.X, 0.95)
	assert.Less(t, line.At(207).Speed, beside.Speed)
}

func TestAnyRouteGetsALineWithFiniteSpeeds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		point := rapid.Custom(func(t *rapid.T) sim.Vec3 {
			across := rapid.Float64Range(-25, 25)
			return sim.Vec3{X: across.Draw(t, "x"), Y: across.Draw(t, "y"), Z: rapid.Float64Range(-1, 8).Draw(t, "z")}
		})
		road := func(name string) (points []track.RoutePoint) {
			for _, pos := range rapid.SliceOfN(point, 2, 5).Draw(t, name) {
				points = append(points, track.RoutePoint{Pos: pos})
			}
			return points
		}
		s := site{route: track.Route{Line: road("line"), Branches: [][]track.RoutePoint{road("branch")}}}
		s.quad(sim.Vec3{X: -40, Y: -40}, sim.Vec3{X: 40, Y: -40}, sim.Vec3{X: 40, Y: 40}, sim.Vec3{X: -40, Y: 40})
		for _, c := range rapid.SliceOfN(rapid.SliceOfN(point, 4, 4), 0, 4).Draw(t, "scenery") {
			s.quad(c[0], c[1], c[2], c[3])
		}
		ground, _, _ := mesh.New(slices.Values(s.triangles))
		built, err := track.NewOn(track.Layout{Route: &s.route, Open: rapid.Bool().Draw(t, "open")}, ground)
		if err != nil {
			t.Skip(err)
		}
		car := rapid.SampledFrom(presets).Draw(t, "car")
		line := rigidLine(built, car, ai.Pro())
		for distance := 0.0; distance < built.Length(); distance += 3 {
			at := line.At(distance)
			require.Less(t, at.Pos.Len()+math.Abs(at.Curvature), 1e3)
			require.Less(t, math.Abs(at.Speed-500), 500.0)
		}
		r := rigidRace(built, 1, rigidField(line, car, 1))
		for range 3 * sim.TickRate {
			r.Step(nil)
		}
	})
}

func TestARouteWithNoMeshIsRefused(t *testing.T) {
	road := must(track.New(track.Layout{Route: &newSite().route}))
	_, err := ai.NewLine(road, racer().Spec(), ai.Pro())
	assert.ErrorIs(t, err, sim.ErrInvalid)
	assert.ErrorContains(t, err, "no mesh")
}

func TestPinnedRouteDriversRewindExactly(t *testing.T) {
	s := newSite()
	awkwardSites["a closed road with a branch round it"](s)
	s.build(60, 66, -6, 6, 0, 0.9)
	road, car := s.track(), physics.SportsCar()
	line := rigidLine(road, car, ai.Pro())
	config := race.DefaultConfig()
	config.Countdown = 0
	hash, err := racetest.Sync(racetest.Trial{Config: config, Track: road, Ticks: 12 * sim.TickRate, Entries: func() []race.Entry { return rigidField(line, car, 3) }})
	require.NoError(t, err)
	assert.Equal(t, "0dcc6b209311b79f", fmt.Sprint(hash))
}

func TestDrivingARouteAllocatesNothing(t *testing.T) {
	road, car := must(track.Stunts{}.Generate(1)), physics.SportsCar()
	entries := rigidField(rigidLine(road, car, ai.Pro()), car, 4)
	for i := range entries {
		entries[i].Driver = frugal{entries[i].Driver, t}
	}
	r := rigidRace(road, 1, entries)
	for range 40 * sim.TickRate {
		r.Step(nil)
	}
}

// frugal is a driver who now and then checks that driving allocates nothing.
type frugal struct {
	race.Driver
	t *testing.T
}

func (f frugal) Drive(c race.Cockpit) physics.Input {
	if c.Tick()%61 == 0 {
		assert.Zero(f.t, testing.AllocsPerRun(1, func() { f.Driver.Drive(c) }))
	}
	return f.Driver.Drive(c)
}

func ExampleNewLine_route() {
	road, _ := track.Stunts{}.Generate(1)
	car, _ := physics.NewRigidCar(physics.SportsCar())
	line, _ := ai.NewLine(road, car.Spec(), ai.Pro())
	lap, _ := ai.DefaultCircuitConfig().LapTime(line, car)
	fmt.Printf("%.0f m at %.0f m/s\n", road.Length(), road.Length()/lap.Seconds())
	// Output: 2128 m at 27 m/s
}

func BenchmarkRouteLine(b *testing.B) {
	road := must(track.Stunts{}.Generate(1))
	for b.Loop() {
		rigidLine(road, physics.SportsCar(), ai.Pro())
	}
}

// timed is a driver who keeps the least time that another has taken at each tick. A race repeats
// exactly, so over several races that leaves out whatever else the machine was doing.
type timed struct {
	race.Driver
	spent, overhead []time.Duration
}

func (d timed) Drive(c race.Cockpit) physics.Input {
	start := time.Now()
	before := time.Since(start)
	in := d.Driver.Drive(c)
	after := time.Since(start)
	d.overhead[c.Tick()] = min(d.overhead[c.Tick()], time.Since(start)-after)
	d.spent[c.Tick()] = min(d.spent[c.Tick()], after-before)
	return in
}

func BenchmarkRouteDriver(b *testing.B) {
	const cars, ticks = 8, 120 * sim.TickRate
	road := must(track.Stunts{}.Generate(1))
	line := rigidLine(road, physics.SportsCar(), ai.Pro())
	var timers [cars]timed
	for i := range timers {
		timers[i].spent = slices.Repeat([]time.Duration{time.Hour}, ticks+1)
		timers[i].overhead = slices.Clone(timers[i].spent)
	}
	for b.Loop() {
		entries := rigidField(line, physics.SportsCar(), cars)
		for i := range entries {
			timers[i].Driver = entries[i].Driver
			entries[i].Driver = timers[i]
		}
		r := rigidRace(road, 3, entries)
		for range ticks {
			r.Step(nil)
		}
	}
	var total time.Duration
	for _, timer := range timers {
		for tick, spent := range timer.spent {
			total += spent - timer.overhead[tick]
		}
	}
	b.ReportMetric(float64(total)/(cars*ticks), "ns/car-tick")
}
