package draw

import (
	"fmt"
	"math"
	"slices"

	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// Flight is one car's way through a race in three dimensions, in racekit's axes.
type Flight struct {
	Car     Car        // without its Poses
	Poses   []sim.Pose // one each FrameTime
	Mishaps []sim.Vec3 // from where it was put back
}

// World draws a race from above and from the side. The cars race over the first one's line, which is coloured by speed.
func World(title string, t *track.Track, flights []Flight) []byte {
	const width, height, tilt = 760, 720, 0.5 // px, and the radians by which the second view looks down
	keyRows := (len(flights) + keyColumns - 1) / keyColumns
	keyHeight := float64(keyRows)*keyRowHeight + margin
	c, boxes := page(title, 2, 2, width, height+keyHeight)
	above := scene{Canvas: c, track: t, roads: append([][]track.Spot{lineOf(t)}, t.Branches()...), floor: math.Inf(1), up: sim.Vec3{Y: 1}}
	for _, s := range slices.Concat(above.roads...) {
		above.floor = min(above.floor, t.Pose(s).Pos.Z)
	}
	side := above
	side.up = sim.Vec3{Y: math.Sin(tilt), Z: math.Cos(tilt)}

	fastest := 1.0
	for _, pose := range flights[0].Poses {
		fastest = max(fastest, pose.Vel.Len())
	}
	room := c.Panel(boxes[0], "From above", fmt.Sprintf("%s's line, from red when slow to blue at %.0f km/h", flights[0].Car.Name, 3.6*fastest))
	cars := above.race(room.Inset(0, 0, keyHeight), flights, fastest)
	c.key(room.Inset(room.Height-keyHeight+margin, 0, 0), cars, keyRows)
	side.race(c.Panel(boxes[1], "From the side", "× is where a car was put back from"), flights, fastest)
	return c.Bytes()
}

// race draws the road with a race on it, and returns the cars as this view has them.
func (s *scene) race(box Box, flights []Flight, fastest float64) (cars []Car) {
	const border = 10 // m
	var corners []sim.Vec2
	for _, spot := range slices.Concat(s.roads...) {
		left, right := s.track.Edges(spot)
		for _, p := range [...]sim.Vec3{s.beside(spot, left+border), s.beside(spot, -right-border)} {
			corners = append(corners, s.flatten(p), s.flatten(s.ground(p)))
		}
	}
	s.view = fitPoints(corners, box)
	if s.up.Z > 0 {
		s.posts()
	}
	s.surface()
	s.line(flights[0].Poses, fastest)
	for _, flight := range flights {
		car := flight.Car
		for _, pose := range flight.Poses {
			car.Poses = append(car.Poses, Pose{s.flatten(pose.Pos), s.flatten(pose.Rot.Rotate(sim.Vec3{X: 1})).Unit()})
		}
		for _, p := range flight.Mishaps {
			s.Text(s.view.At(s.flatten(p)).Add(sim.Vec2{Y: 5}), 16, "middle", car.Colour, "×")
		}
		cars = append(cars, car)
	}
	s.Cars(s.view, FrameTime, cars)
	return cars
}

// line draws a car's way, coloured by speed. It leaves out the leap of a respawn.
func (s *scene) line(poses []sim.Pose, fastest float64) {
	const blue = 220 // degrees of hue
	for i := 1; i < len(poses); i++ {
		if from, to := poses[i-1], poses[i]; to.Pos.Sub(from.Pos).Len() < 2*fastest*FrameTime.Seconds() {
			s.Printf(`<path d="%s" stroke="hsl(%.0f,90%%,45%%)" stroke-width="1.5" stroke-linecap="round"/>`, s.path(from.Pos, to.Pos), blue*to.Vel.Len()/fastest)
		}
	}
}
