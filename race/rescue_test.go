package race_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/ai"
	"github.com/racekit-go/racekit/internal/version"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

func TestATruckPutBackAheadOfAHardAIIsNotRammed(t *testing.T) {
	for lead := sim.Tick(48); lead <= 90; lead += 3 { // 0.8 to 1.5 s
		var entries []race.Entry
		for seat := range 2 {
			entries = append(entries, race.Entry{Name: fmt.Sprint(seat), Vehicle: truck(t), Driver: must(ai.NewRally(ai.Hard.Profile(), 1, seat))})
		}
		r := must(race.New(sprint(3), circle(t, 300), entries))
		require.NoError(t, r.SetControl(1, race.Parked))
		step(r, int(lead))
		require.NoError(t, r.SetControl(1, race.Computer))
		step(r, 600)
		require.NoError(t, r.Respawn(0))
		require.NoError(t, r.SetControl(0, race.Manual))
		for range 300 {
			for _, e := range r.Step(nil) {
				require.NotEqual(t, race.Contact, e.Kind, "%v ahead, hit at %.0f m/s", lead.Duration(), e.Hit.Speed)
			}
		}
		assert.False(t, view(r).Cars[0].Ghost)
		assert.Equal(t, []int{1, 0}, view(r).Order)
	}
}

// The ways to stop being a ghost, for car 0.
var rejoins = map[string]func(*testing.T, *rig){
	"respawned": func(t *testing.T, g *rig) {
		require.NoError(t, g.Respawn(0))
		g.run(time.Second)
	},
	"unparked": func(t *testing.T, g *rig) {
		require.NoError(t, g.SetControl(0, race.Parked))
		g.run(time.Second)
		require.NoError(t, g.SetControl(0, race.Manual))
	},
}

func TestAGhostWaitsUntilItIsClear(t *testing.T) {
	for way, rejoin := range rejoins {
		for name, c := range map[string]struct {
			ahead, aside, speed float64 // of the other car
			ghost               bool
		}{
			"inside it":            {1, 0, 0, true},
			"just ahead":           {6, 0, 0, false},
			"alongside":            {0, 4, 0, false},
			"bearing down":         {-50, 4, 40, true},
			"coming the wrong way": {50, 0, -40, true},
			"far behind":           {-120, 0, 40, false},
			"gone by":              {6, 0, 40, false},
		} {
			g := newRig(t, sprint(3), 0, 0)
			g.run(tick)
			other := g.cars[1]
			other.at, other.lane, other.speed = c.ahead-c.speed, g.cars[0].lane+c.aside, c.speed
			rejoin(t, g)
			assert.Equal(t, c.ghost, g.run(2 * tick).Cars[0].Ghost, "%s, %s", way, name)
			other.at, other.speed = 100, 0
			assert.False(t, g.run(2 * tick).Cars[0].Ghost, "%s, %s", way, name)
			assert.Empty(t, g.seen(race.Contact), "%s, %s", way, name)
		}
	}
}

func TestNoCarCanStayAGhost(t *testing.T) {
	for way, rejoin := range rejoins {
		for speed, longest := range map[float64]time.Duration{0: 10 * time.Second, 40: 2500 * time.Millisecond} {
			g := newRig(t, sprint(3), 0, 0)
			g.run(tick)
			g.cars[1].lane = g.cars[0].lane
			rejoin(t, g)
			g.cars[0].speed, g.cars[1].speed = speed, speed
			assert.True(t, g.run(longest - 3*tick).Cars[0].Ghost, way)
			assert.False(t, g.run(6 * tick).Cars[0].Ghost, way)
		}
	}
}

func TestAFormationLapEndsWithNoCarSolidInsideAnother(t *testing.T) {
	g := newRig(t, race.DefaultConfig(), 50, 50, 50)
	require.NoError(t, g.Restart(race.Restart{Clock: time.Minute, Laps: []int{1, 1, 1}, PaceSpeed: 30}))
	for g.Phase() != race.Racing {
		for _, car := range g.cars[:2] { // as one, whatever the pilot asks
			car.at, car.lane = float64(g.Tick()), 0
		}
		g.run(tick)
	}
	g.cars[1].at = g.cars[0].at + 1
	v := g.run(time.Second)
	assert.Equal(t, []bool{false, true, false}, []bool{v.Cars[0].Ghost, v.Cars[1].Ghost, v.Cars[2].Ghost})
	g.cars[1].lane = 10
	assert.False(t, g.run(2 * tick).Cars[1].Ghost)
}

// ramp is a round track that climbs by a height over 20 m, from a distance on, and then comes gently down.
func ramp(from, height float64) *track.Track {
	const points, spacing = 400, 4
	layout := track.Layout{Verge: 4, Outside: track.Grass}
	for i := range points {
		past := float64(i*spacing) - from
		layout.Waypoints = append(layout.Waypoints, track.Waypoint{
			Pos:  sim.Direction(float64(i) * 2 * math.Pi / points).Scale(points * spacing / (2 * math.Pi)),
			Left: 6, Right: 6, Height: height * sim.Clamp(min(past/20, (600-past)/500), 0, 1),
		})
	}
	return must(track.New(layout))
}

// racers is a race that waits for every one of its AI cars.
func racers(road *track.Track, laps, cars int) *race.Race {
	build := func() *physics.Car { return must(physics.NewCar(physics.RacerCar())) }
	line := must(ai.NewLine(road, build().Spec(), ai.Club()))
	var entries []race.Entry
	for i := range cars {
		entries = append(entries, race.Entry{Name: fmt.Sprint(i), Vehicle: build(), Driver: must(ai.NewCircuit(line, 1))})
	}
	config := race.DefaultConfig()
	config.Laps, config.FinishWindow = laps, 0
	return must(race.New(config, road, entries))
}

func TestARacerPutBackOnARampIsGivenARunUp(t *testing.T) {
	// The second ramp's run-up starts behind the line.
	for _, from := range []float64{300, 8} {
		r := racers(ramp(from, 15), 2, 1)
		require.NoError(t, r.Record())
		for r.Phase() != race.Over && view(r).Cars[0].Distance < r.Track().Length()+from+8 {
			step(r, 1)
		}
		require.NoError(t, r.Respawn(0))
		step(r, math.MaxInt32)
		assert.True(t, r.Results()[0].Finished, from)
		assert.Len(t, must(r.LapTimes(0)), 2, from)
		assert.Less(t, view(r).Cars[0].Respawns, 10, from)
		assert.NoError(t, stored(t, r).Verify(nil))
	}
}

// stranded is a race of one computer's car, whose driver does nothing.
func stranded(t *testing.T) *race.Race {
	return must(race.New(race.DefaultConfig(), circle(t, 300), []race.Entry{{Name: "a", Vehicle: truck(t), Driver: idle{}}}))
}

// rescues runs a race for up to a minute, and returns the distances that its cars are put back at.
func rescues(r *race.Race) (distances []float64) {
	for range sim.Ticks(time.Minute) {
		for _, e := range r.Step(nil) {
			if e.Kind == race.Respawned {
				distances = append(distances, math.Round(view(r).Cars[e.Car].Distance))
			}
		}
	}
	return distances
}

func TestACarThatNoRunUpHelpsIsRetiredWhereItGotTo(t *testing.T) {
	r := stranded(t)
	assert.Equal(t, []float64{0, -25, -50, -100, -200, -400, 0}, rescues(r))
	assert.Equal(t, race.Over, r.Phase())
	assert.True(t, view(r).Cars[0].Retired)
}

func TestAPersonsCarIsNeverRetiredForBeingStuck(t *testing.T) {
	r := stranded(t)
	require.NoError(t, r.SetAwaited(0, true))
	assert.Greater(t, len(rescues(r)), 7)
	assert.False(t, view(r).Cars[0].Retired)
}

// beached is a truck that gets nowhere, whatever its driver does.
type beached struct{ *physics.Truck }

func (beached) Step(physics.Input, physics.Ground) {}

func TestAskingTwiceInARowCostsNoDistance(t *testing.T) {
	r := must(race.New(race.DefaultConfig(), circle(t, 300), []race.Entry{{Name: "a", Vehicle: beached{truck(t)}, Human: true}}))
	require.NoError(t, r.SetInput(0, physics.Input{Throttle: physics.Full}))
	step(r, 200)
	var distances []float64
	for range 4 {
		require.NoError(t, r.Respawn(0))
		step(r, 1)
		distances = append(distances, math.Round(view(r).Cars[0].Distance))
		step(r, 49)
	}
	assert.Equal(t, []float64{0, 0, 0, -25}, distances)
}

func TestResettingACarThatStandsStillCostsNoDistance(t *testing.T) {
	for _, control := range []race.Control{race.Manual, race.Remote} {
		for rules, want := range map[int]float64{version.Two: -200, version.Three: 0} {
			config := sprint(3)
			config.Version = rules
			r := must(race.New(config, circle(t, 300), []race.Entry{{Name: "a", Vehicle: truck(t), Human: true}}))
			require.NoError(t, r.SetControl(0, control))
			for range 5 {
				step(r, 150)
				require.NoError(t, r.Respawn(0))
			}
			step(r, 1)
			assert.InDelta(t, want, view(r).Cars[0].Distance, 0.5, "%v, rules version %d", control, rules)
		}
	}
}
