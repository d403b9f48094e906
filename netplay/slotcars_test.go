package netplay_test

import (
	"math"
	"time"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay/replica"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// hillRing is a route with hills, a gap and a branch, far from the origin, with Y up, left-handed and in half metres.
func hillRing(radius float64, points int) *track.Track {
	route := &track.Route{Axes: track.Axes{YUp: true, LeftHanded: true, Scale: 0.5}}
	for i := range points {
		around := 2 * math.Pi * float64(i) / float64(points)
		plan, height := sim.Direction(around).Scale(radius), sim.Direction(2*around).Y
		pos := sim.Vec3{X: plan.X, Y: height, Z: plan.Y}.Scale(2).Add(sim.Vec3{X: 200_000, Y: 40, Z: -700})
		route.Line = append(route.Line, track.RoutePoint{Pos: pos, Width: 24, Gap: i == points*7/8})
	}
	route.Branches = [][]track.RoutePoint{{route.Line[points/2], route.Line[points*3/4]}}
	return must(track.New(track.Layout{Route: route}))
}

// engineMode is a race of cars that an engine simulates, for eight.
func engineMode(road *track.Track, laps int, changes ...func(*raceset.Config)) lobby.Mode {
	config := raceset.EngineConfig(physics.DefaultProxyConfig(), road)
	config.Race.Laps, config.Race.Countdown = laps, time.Second
	config.Banner, config.Standings = time.Second, time.Second
	for _, change := range changes {
		change(&config)
	}
	mode := raceset.Mode("engine", config)
	mode.Spectators = 2
	return mode
}

func clientBots(c *raceset.Config) { c.Bots = raceset.ClientBots }

// slotCars is an engine whose cars keep their lanes, and speed up to a cruise.
type slotCars struct {
	cars     map[int]*slotCar
	placings int
}

type slotCar struct {
	handover              int
	distance, lane, speed float64
	clock                 time.Duration // up to which it has been simulated
}

// raceClock returns the time since the race's first tick.
func raceClock(v *replica.View) time.Duration { return v.Race.Tick.Duration() + v.Ahead }

// step brings a car up to the view's clock, and returns its report. It also says whether it had to place the car first.
func (e *slotCars) step(v *replica.View, number int) (report race.Report, placed bool) {
	const acceleration = 12 // m/s²
	road, seen, now := v.Track, &v.Race.Cars[number], raceClock(v)
	car := e.cars[number]
	placed = car == nil || car.handover != seen.Handover
	if placed {
		spot := road.Nearest(road.Axes().In(seen.Pose).Pos)
		car = &slotCar{handover: seen.Handover, distance: spot.Distance, lane: spot.Offset, clock: now}
		if e.cars == nil {
			e.cars = map[int]*slotCar{}
		}
		e.cars[number] = car
		e.placings++
	}
	if seconds := (now - car.clock).Seconds(); seen.Elapsed > 0 && seen.Control != race.Parked {
		before := car.speed
		car.speed = min(car.speed+acceleration*seconds, 25+0.2*float64(number))
		car.distance += (before + car.speed) / 2 * seconds
	}
	car.clock = now
	report = race.Report{Handover: car.handover, Tick: v.Race.Tick, After: v.Ahead, Pose: car.pose(road)}
	copy(report.Payload[:], []byte{byte(number + 1), byte(car.speed), 3, 4, 5, 6, 7, 8})
	return report, placed
}

// pose returns where the car is, in the track's own axes.
func (c *slotCar) pose(road *track.Track) sim.Pose {
	pose := road.Pose(road.SpotAt(c.distance, c.lane))
	pose.Vel = pose.Rot.Rotate(sim.Vec3{X: c.speed})
	return road.Axes().Out(pose)
}
