package ai_test

import (
	"errors"
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/ai"
	"github.com/racekit-go/racekit/internal/world"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

func racer() *physics.Car { return must(physics.NewCar(physics.RacerCar())) }

func skilled(line *ai.Line, skill float64) race.Driver { return must(ai.NewCircuit(line, skill)) }

// raceOf gives each driver a car, and starts at once.
func raceOf(road *track.Track, car physics.CarConfig, laps int, drivers ...race.Driver) (*race.Race, []race.Entry) {
	var entries []race.Entry
	for i, driver := range drivers {
		entries = append(entries, race.Entry{Name: fmt.Sprint(i), Vehicle: must(physics.NewCar(car)), Driver: driver})
	}
	config := race.DefaultConfig()
	config.Countdown, config.Laps, config.FinishWindow, config.TimeLimit = 0, laps, 0, time.Hour
	return must(race.New(config, road, entries)), entries
}

// park stands a car on the road with its brakes on, turned by an angle. It takes it there in hops that the race can follow.
func park(r *race.Race, entries []race.Entry, car int, distance, offset, angle float64) {
	road := r.Track()
	must(0, errors.Join(r.SetControl(car, race.Manual), r.SetInput(car, physics.Input{Brake: physics.Full})))
	for hop := 0.0; hop < distance; {
		hop = min(hop+40, distance)
		spot := road.SpotAt(hop, offset)
		entries[car].Vehicle.Place(road.Point(spot), road.Direction(spot).Rotate(sim.Direction(angle)), world.NewGround(road, spot))
		r.Step(nil)
	}
}

// mishaps runs a race until a car has gone a distance or a time is up, and counts the contacts and respawns.
func mishaps(r *race.Race, car int, distance float64, limit time.Duration) (count int, v race.View) {
	var events []race.Event
	r.View(&v)
	for v.Cars[car].Distance < distance && v.Clock < limit && v.Phase != race.Over {
		for range 30 {
			events = r.Step(events)
		}
		r.View(&v)
	}
	for _, e := range events {
		if e.Kind == race.Contact || e.Kind == race.Respawned {
			count++
		}
	}
	return count, v
}

func stoppedCarSweep(t *testing.T, road *track.Track, distances []float64) {
	for name, style := range styles {
		line := lineFor(road, physics.RacerCar(), style)
		for i, distance := range distances {
			for k, offset := range []float64{0, line.At(distance).Offset, -3} {
				angle := []float64{0, 0, 0.7, math.Pi / 2, math.Pi}[(i+k)%5]
				r, entries := raceOf(road, physics.RacerCar(), 2, skilled(line, 1), skilled(line, 1))
				park(r, entries, 0, distance, offset, angle)
				count, v := mishaps(r, 1, distance+20, 5*time.Minute)
				assert.Zero(t, count, "%s, %.0f m, %.1f m left, %.1f rad", name, distance, offset, angle)
				assert.Greater(t, v.Cars[1].Distance, distance)
			}
		}
	}
}

func TestEveryDriverGetsRoundAStoppedCar(t *testing.T) {
	stoppedCarSweep(t, must(track.DefaultCircuits().Generate(1)), []float64{10, 100, 173, 223, 266, 330, 383, 450, 540, 624, 662})
}

func TestAPackFilesPastAStoppedCar(t *testing.T) {
	g := track.DefaultCircuits()
	g.Width = 8
	road := must(g.Generate(1))
	for name, style := range styles {
		line := lineFor(road, physics.RacerCar(), style)
		for _, distance := range []float64{50, 150, 266, 450} {
			r, entries := raceOf(road, physics.RacerCar(), 2, skilled(line, 1), skilled(line, 1), skilled(line, 1), skilled(line, 1), skilled(line, 1))
			park(r, entries, 0, distance, -2, math.Pi/2)
			count, _ := mishaps(r, 4, distance+60, time.Minute)
			assert.Zero(t, count, "%s, %.0f m", name, distance)
		}
	}
}

func TestADriverTakesAGapBetweenStoppedCarsAndWaitsIfThereIsNone(t *testing.T) {
	g := track.DefaultCircuits()
	g.Verge = 1
	road := must(g.Generate(1))
	line := lineFor(road, physics.RacerCar(), ai.Pro())
	for _, distance := range []float64{90, 150, 223, 266, 383, 500, 662} {
		for _, offsets := range [][]float64{{-4, 4}, {-4.5, 4.5, 0}} {
			var entries []race.Entry
			for i := range len(offsets) + 2 {
				entries = append(entries, race.Entry{Name: fmt.Sprint(i), Vehicle: racer(), Driver: skilled(line, 1)})
			}
			config := race.DefaultConfig()
			config.StuckTime = 0
			r := must(race.New(config, road, entries))
			for car, offset := range offsets {
				park(r, entries, car, distance, offset, math.Pi/2)
			}
			last := len(entries) - 1
			count, v := mishaps(r, last, distance+20, time.Minute)
			assert.Zero(t, count, distance)
			if len(offsets) == 2 {
				assert.Greater(t, v.Cars[last].Distance, distance)
				continue
			}
			assert.InDelta(t, distance-15, v.Cars[last].Distance, 12)
			assert.InDelta(t, 0, v.Cars[last].Gauges.Speed, 0.1)
			require.NoError(t, r.Retire(2))
			count, v = mishaps(r, last, distance+20, 90*time.Second)
			assert.Zero(t, count, distance)
			assert.Greater(t, v.Cars[last].Distance, distance, "it goes on once the way is clear")
		}
	}
}

// erratic is a driver with a vice, which it gives in to for the first 50 ticks of every 500.
type erratic struct {
	race.Driver
	vice func(c race.Cockpit, in physics.Input, lapse bool) physics.Input
}

func (e erratic) Drive(c race.Cockpit) physics.Input {
	return e.vice(c, e.Driver.Drive(c), c.Tick() > 100 && c.Tick()%500 < 50)
}

var vices = map[string]func(race.Cockpit, physics.Input, bool) physics.Input{
	"brakes early": func(_ race.Cockpit, in physics.Input, lapse bool) physics.Input {
		if lapse {
			in.Throttle, in.Brake = 0, physics.Full
		}
		return in
	},
	"weaves": func(c race.Cockpit, in physics.Input, _ bool) physics.Input {
		body, road, spec := c.Body(), c.Track(), c.Spec()
		speed := body.Speed()
		mark := road.SpotAt(c.Spot().Distance+8+0.7*speed, 3.5*sim.Direction(float64(c.Tick())/50).Y)
		aim := road.Point(mark).Sub(body.Pos).Unrotate(body.Facing)
		in.Steer = physics.Axis(-2 * aim.Y / aim.Dot(aim) * spec.TurnRadius * (1 + spec.Understeer*speed*speed))
		return in
	},
	"spins": func(_ race.Cockpit, in physics.Input, lapse bool) physics.Input {
		if lapse {
			return physics.Input{Steer: 90, Handbrake: physics.Full}
		}
		return in
	},
}

// erraticSweep returns, by vice, the hits for each 100 times that a driver met and passed an erratic one.
func erraticSweep(t *testing.T, circuits int) map[string]int {
	hits := map[string]int{}
	for seed := range uint64(circuits) {
		road := circuitOf(1200, seed)
		club, pro := lineFor(road, physics.RacerCar(), ai.Club()), lineFor(road, physics.RacerCar(), ai.Pro())
		for name, vice := range vices {
			r, _ := raceOf(road, physics.RacerCar(), 2, erratic{skilled(club, 0.9), vice}, skilled(club, 1), skilled(pro, 0.95), skilled(pro, 1))
			var events []race.Event
			for r.Phase() != race.Over {
				events = r.Step(events)
			}
			for _, e := range events {
				assert.False(t, e.Kind == race.Respawned && e.Car > 0, name)
				if e.Kind == race.Contact && e.Hit.B != physics.WallHit {
					hits[name] += 100
				}
			}
			assert.Equal(t, "0", r.Results()[3].Name, name)
		}
	}
	for name := range hits {
		hits[name] /= 3 * circuits
	}
	return hits
}

func TestErraticDriversArePassedAndSeldomTouched(t *testing.T) {
	for name, hits := range erraticSweep(t, 8) {
		assert.LessOrEqual(t, hits, 20, name)
	}
}

func TestAFullGridGetsAwayCleanly(t *testing.T) {
	road := circuitOf(2500, 1)
	for name, style := range styles {
		r := circuitRace(road, physics.RacerCar(), style, style.Skills(1, 40)...)
		count, _ := mishaps(r, 39, 1000, time.Hour)
		assert.Zero(t, count, name)
	}
}

func TestALappedCarCostsTheLeaderLittle(t *testing.T) {
	for seed := range uint64(3) {
		road := circuitOf(700, seed)
		line := lineFor(road, physics.RacerCar(), ai.Pro())
		alone, _ := raceOf(road, physics.RacerCar(), 12, skilled(line, 1))
		lapping, _ := raceOf(road, physics.RacerCar(), 12, skilled(line, 1), skilled(line, 0.75))
		observe(alone)
		assert.Zero(t, observe(lapping).hits)
		first, second := lapping.Results()[0].Time, lapping.Results()[1].Time
		require.Greater(t, second, first*14/12, "it was lapped twice")
		assert.Less(t, first-alone.Results()[0].Time, 5*time.Second)
	}
}

func TestAggressionWinsAndKeepsPlaces(t *testing.T) {
	passed := func(line *ai.Line, road *track.Track, ahead, behind float64) (count int) {
		leader, chaser := ai.DefaultCircuitConfig(), ai.DefaultCircuitConfig()
		leader.Skill, leader.Aggression, chaser.Skill, chaser.Aggression = 0.92, ahead, 0.95, behind
		r, _ := raceOf(road, physics.RacerCar(), 3, must(leader.New(line, 1, 0)), must(chaser.New(line, 1, 1)))
		require.NoError(t, r.SetControl(1, race.Manual))
		for range 30 {
			r.Step(nil)
		}
		require.NoError(t, r.SetControl(1, race.Computer))
		assert.Zero(t, observe(r).hits)
		if r.Results()[0].Name == "1" {
			count++
		}
		return count
	}
	bold, meek := 0, 0
	for seed := range uint64(8) {
		road := circuitOf(1500, seed)
		line := lineFor(road, physics.RacerCar(), ai.Pro())
		bold += passed(line, road, 0, 1)
		meek += passed(line, road, 1, 0)
	}
	assert.GreaterOrEqual(t, bold, meek+3)
}
