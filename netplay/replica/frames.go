package replica

import (
	"slices"
	"time"

	"github.com/racekit-go/racekit/internal/wireform"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

const keptFrames = 16

// frames are the server's latest pictures of the cars, for drawing them in the past.
type frames struct {
	views []*race.View // the oldest first
	order wireform.Order
}

func (s *frames) latest() *race.View {
	if len(s.views) == 0 {
		return nil
	}
	return s.views[len(s.views)-1]
}

// setOrder ignores one that is not of every car.
func (s *frames) setOrder(order *wireform.Order, cars int) {
	for car := range cars {
		if len(order.Cars) != cars || !slices.Contains(order.Cars, car) {
			return
		}
	}
	s.order = *order
}

func (s *frames) add(f *wireform.Frame, course *wireform.Course, road *track.Track) *race.View {
	v := &race.View{Tick: sim.Tick(f.Tick), TimeLeft: time.Duration(f.TimeLeft) * time.Millisecond, Cars: make([]race.CarView, len(f.Cars))}
	players := race.Manual
	if course.Owner {
		players = race.Remote
	}
	for i := range f.Cars {
		v.Cars[i] = f.Cars[i].View(road, players)
		v.Cars[i].Class = course.Cars[i].Class
	}
	s.views = append(s.views[max(len(s.views)+1-keptFrames, 0):], v)
	return v
}

// interpolate fills v with every car as it was at a tick, or between two.
func (s *frames) interpolate(at float64, axes track.Axes, v *race.View) {
	at = max(at, float64(s.views[0].Tick))
	after := slices.IndexFunc(s.views, func(f *race.View) bool { return float64(f.Tick) > at })
	from := s.latest()
	if after > 0 {
		from = s.views[after-1]
	}
	*v = race.View{Tick: sim.Tick(at), TimeLeft: s.latest().TimeLeft, Order: append(v.Order[:0], s.order.Cars...), Cars: append(v.Cars[:0], from.Cars...)}
	ticks := at - float64(from.Tick)
	for i := range v.Cars {
		car := &v.Cars[i]
		switch {
		case car.Solid && after > 0:
			blendSolid(car, &s.views[after].Cars[i], axes, float64(s.views[after].Tick-from.Tick), ticks)
		case car.Solid:
			pose := axes.In(car.Pose)
			pose.Pos = pose.Pos.AddScaled(pose.Vel, ticks*sim.Dt)
			wireform.Place(car, axes, pose)
		case after > 0:
			next, between := &s.views[after].Cars[i], float64(s.views[after].Tick-from.Tick)
			// A car that jumps, as when its owner's stall ends, was never in between, so it cannot be hit there.
			if next.Body.Pos.Sub(car.Body.Pos).Len() < max(next.Body.Vel.Len(), car.Body.Vel.Len())*between*sim.Dt+snap {
				blend(car, next, ticks/between)
			}
		default:
			car.Gauges.Height += race.PoseOf(car.Body, car.Gauges).Vel.Z * ticks * sim.Dt
			car.Body.Pos = car.Body.Pos.AddScaled(car.Body.Vel, ticks*sim.Dt)
		}
	}
}

// blend moves all that makes a car's pose a share of the way to its next frame.
func blend(car, next *race.CarView, share float64) {
	from, to := &car.Gauges, &next.Gauges
	car.Body = car.Body.Lerp(next.Body, share)
	from.Height = sim.Lerp(from.Height, to.Height, share)
	from.Pitch = sim.Lerp(from.Pitch, to.Pitch, share)
	from.Roll = sim.Lerp(from.Roll, to.Roll, share)
}

// blendSolid moves a car in three dimensions some ticks towards its next frame, unless it was put there.
func blendSolid(car, next *race.CarView, axes track.Axes, between, ticks float64) {
	from, to := axes.In(car.Pose), axes.In(next.Pose)
	if to.Pos.Sub(from.Pos).Len() < max(from.Vel.Len(), to.Vel.Len())*between*sim.Dt+snap {
		wireform.Place(car, axes, curve(from, to, between*sim.Dt, ticks/between))
	}
}

// guessed reports whether a tick falls in a long gap between two frames, where a car is drawn on a line that it may never have driven.
func (s *frames) guessed(tick sim.Tick) bool {
	const longGap = 12 // ticks
	after := slices.IndexFunc(s.views, func(f *race.View) bool { return f.Tick > tick })
	return after > 0 && s.views[after].Tick-s.views[after-1].Tick > longGap
}

// rank gives each car of a view its places and its lap times.
func (s *frames) rank(v *race.View) {
	o := &s.order
	for i, number := range o.Cars {
		car := &v.Cars[number]
		car.Place, car.ClassPlace = i+1, 1
		for _, above := range o.Cars[:i] {
			if v.Cars[above].Class == car.Class {
				car.ClassPlace++
			}
		}
		if number < min(len(o.LastLaps), len(o.BestLaps)) {
			car.LastLap, car.BestLap = time.Duration(o.LastLaps[number])*time.Millisecond, time.Duration(o.BestLaps[number])*time.Millisecond
		}
	}
}
