package race_test

import (
	"math"
	"time"

	"github.com/racekit-go/racekit/ai"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// course is a kind of road that has room to be cut.
type course struct {
	name  string
	build func(seed uint64) *track.Track
}

var courses = []course{
	{"circuit", func(seed uint64) *track.Track { return must(track.DefaultCircuits().Generate(seed)) }},
	{"wide verges", func(seed uint64) *track.Track { return wideVerges(seed, track.Grass) }},
	{"paved verges", func(seed uint64) *track.Track { return wideVerges(seed, track.Tarmac) }},
	{"stage", func(seed uint64) *track.Track {
		stages := track.DefaultStages()
		stages.MinLength, stages.MaxLength = 900, 1100
		return must(stages.Generate(seed))
	}},
}

func wideVerges(seed uint64, outside track.Surface) *track.Track {
	circuits := track.DefaultCircuits()
	circuits.Verge = 9
	layout := must(circuits.Generate(seed)).Layout()
	layout.Outside = outside
	return must(track.New(layout))
}

// widened returns the road as a driver sees it who takes so many metres of each verge for road.
func widened(road *track.Track, metres float64) *track.Track {
	layout := road.Layout()
	metres = min(metres, layout.Verge)
	for i := range layout.Waypoints {
		layout.Waypoints[i].Left += metres
		layout.Waypoints[i].Right += metres
	}
	layout.Kerb, layout.Verge = 0, layout.Verge-metres
	return must(track.New(layout))
}

func racingCar() physics.Vehicle { return must(physics.NewCar(physics.RacerCar())) }

func rallyTruck() physics.Vehicle { return must(physics.NewTruck(physics.DefaultTruckConfig())) }

// cutter is a style of driving that can use some metres of the verge.
type cutter struct {
	name    string
	vehicle func() physics.Vehicle
	driver  func(road *track.Track, spec physics.Spec, metres float64) race.Driver
}

var cutters = []cutter{
	{"car on the limit", racingCar, planner(0.99)},
	{"car with grip in hand", racingCar, planner(0.6)},
	{"car over the apexes", racingCar, apexCutter(0.85)},
	{"careful car over the apexes", racingCar, apexCutter(0.6)},
	{"truck on a planned line", rallyTruck, planner(0.5)},
	{"slow car on the inside", racingCar, hugger(11)},
	{"quick truck on the inside", rallyTruck, hugger(32)},
	{"drifting truck", rallyTruck, func(_ *track.Track, _ physics.Spec, metres float64) race.Driver {
		return insideLine{speed: 30, metres: metres, drifts: true}
	}},
}

// planner drives the quickest line of the widened road, with a share of its grip.
func planner(grip float64) func(*track.Track, physics.Spec, float64) race.Driver {
	return func(road *track.Track, spec physics.Spec, metres float64) race.Driver {
		style := ai.Style{Road: 1, Grip: grip, Braking: grip * 0.9, LeastSkill: 1}
		return must(ai.NewCircuit(must(ai.NewLine(widened(road, metres), spec, style)), 1))
	}
}

// apexCutter is a planner that uses the verge only on the inside of bends.
func apexCutter(grip float64) func(*track.Track, physics.Spec, float64) race.Driver {
	return func(road *track.Track, spec physics.Spec, metres float64) race.Driver {
		layout := road.Layout()
		layout.Kerb = 0
		var spot track.Spot
		for i := range layout.Waypoints {
			w := &layout.Waypoints[i]
			spot = road.Locate(w.Pos, spot)
			bend := road.Section(spot.Distance).Curvature * 100
			w.Left += min(metres, layout.Verge) * sim.Clamp(bend, 0, 1)
			w.Right += min(metres, layout.Verge) * sim.Clamp(-bend, 0, 1)
		}
		style := ai.Style{Road: 1, Grip: grip, Braking: grip * 0.9, LeastSkill: 1}
		return must(ai.NewCircuit(must(ai.NewLine(must(track.New(layout)), spec, style)), 1))
	}
}

func hugger(speed float64) func(*track.Track, physics.Spec, float64) race.Driver {
	return func(_ *track.Track, _ physics.Spec, metres float64) race.Driver {
		return insideLine{speed: speed, metres: metres}
	}
}

// insideLine makes for the inside of every bend at one speed.
type insideLine struct {
	idle
	speed, metres float64
	drifts        bool // on the handbrake, in tight bends
}

func (d insideLine) Drive(c race.Cockpit) physics.Input {
	road, body := c.Track(), c.Body()
	ahead := road.Section(c.Spot().Distance + 6 + d.speed/4)
	bend := (ahead.Curvature + road.Section(ahead.Distance+10).Curvature) / 2
	room := min(min(ahead.Left, ahead.Right)+d.metres, ahead.LeftWall, ahead.RightWall) - 1.2
	aim := road.Point(road.SpotAt(ahead.Distance, room*sim.Clamp(bend*80, -1, 1))).Sub(body.Pos).Unrotate(body.Facing)
	lock := -2 * aim.Y / ((aim.Dot(aim) + 1) * c.Spec().Lock(body.Speed()))
	in := physics.Input{Steer: physics.Axis(1.5 * lock), Throttle: physics.Axis(sim.Clamp((d.speed-body.Speed())/3, 0, 1))}
	if d.drifts && math.Abs(lock) > 0.5 {
		in.Handbrake = physics.Full / 2
	}
	return in
}

// outing is how one car's race went.
type outing struct {
	time, cost time.Duration // the time has the cost in it
	leftRoad   bool
}

// drive runs one lap alone.
func (c cutter) drive(road *track.Track, metres float64) (o outing) {
	config := race.DefaultConfig()
	config.Countdown, config.Laps = 0, 1
	vehicle := c.vehicle()
	r := must(race.New(config, road, []race.Entry{{Name: "a", Vehicle: vehicle, Driver: c.driver(road, vehicle.Spec(), metres)}}))
	var v race.View
	var events []race.Event
	for r.Phase() != race.Over {
		events = r.Step(events[:0])
		for _, e := range events {
			o.cost += e.Cost
		}
		r.View(&v)
		o.leftRoad = o.leftRoad || v.Cars[0].OffRoad
	}
	o.time = r.Results()[0].Time
	return o
}

// onTheRoad returns the driver's best time without leaving the road, with two wheels off it if that is quicker.
func (c cutter) onTheRoad(road *track.Track) (best time.Duration, found bool) {
	best = math.MaxInt64
	for _, metres := range []float64{2, 1.6, 1.2, 0.6, 0, -1, -2} {
		if o := c.drive(road, metres); !o.leftRoad {
			best, found = min(best, o.time), true
		}
		if found && metres <= 0 {
			break
		}
	}
	return best, found
}
