package main

import (
	"math"
	"time"

	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// madeUpDriver is how one car of the made-up race goes.
type madeUpDriver struct {
	name  string
	speed float64 // m/s
	// On each lap it may go wrong at one place, and come back some metres further on after some seconds.
	skips, takes float64
	waits        bool // where it is, and does not drive straight there
}

var madeUpDrivers = []madeUpDriver{
	{name: "Honest", speed: 26},
	{name: "Stuck", speed: 28, skips: 10, takes: 3, waits: true},
	{name: "Speeder", speed: 60},
	{name: "Teleporter", speed: 25, skips: 150, takes: 0.01, waits: true},
	{name: "Cutter", speed: 25, skips: 450, takes: 14},
}

// madeUpRace returns a hilly oval, and two minutes of poses on it.
func madeUpRace() (*track.Track, []tracedCar, error) {
	const points, length, span = 100, 2 * time.Minute, 50 * time.Millisecond
	var route track.Route
	for i := range points {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / points)
		route.Line = append(route.Line, track.RoutePoint{Pos: sim.Vec3{X: 200 * sin, Y: -120 * cos, Z: 8 * sin * cos}, Width: 12})
	}
	road, err := track.New(track.Layout{Route: &route})
	if err != nil {
		return nil, nil, err
	}
	var cars []tracedCar
	for slot, driver := range madeUpDrivers {
		car := tracedCar{name: driver.name}
		for at := time.Duration(0); at <= length; at += span {
			car.samples = append(car.samples, sample{time: at, pose: driver.poseAt(road, -8*float64(slot+1), at.Seconds())})
		}
		if err := car.putInOrder(); err != nil {
			return nil, nil, err
		}
		cars = append(cars, car)
	}
	return road, cars, nil
}

// poseAt returns where the car is some seconds after it left a distance behind the line.
func (d madeUpDriver) poseAt(road *track.Track, grid, seconds float64) sim.Pose {
	const trouble = 300 // m round the lap
	on := func(distance float64) sim.Pose { return road.Pose(road.SpotAt(distance, 0)) }
	seconds -= (trouble - grid) / d.speed
	if seconds < 0 {
		return on(trouble + seconds*d.speed)
	}
	since := math.Mod(seconds, d.takes+(road.Length()-d.skips)/d.speed)
	switch {
	case since >= d.takes:
		return on(trouble + d.skips + (since-d.takes)*d.speed)
	case d.waits:
		return on(trouble)
	}
	return on(trouble).Lerp(on(trouble+d.skips), since/d.takes)
}
