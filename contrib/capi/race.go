package capi

// #include "exports.h"
import "C"

import (
	"github.com/racekit-go/racekit/netplay/replica"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
)

// centimetre is the wire's unit of length, in metres.
const centimetre = 0.01

func share(axis int8) C.double { return C.double(axis) / physics.Full }

func carOf(v *replica.View, number int) C.rk_car {
	car, entrant := &v.Race.Cars[number], &v.Course.Cars[number]
	body, gauges := &car.Body, &car.Gauges
	pos, pose := body.Pos, car.Pose
	if v.Predicted || number == v.Car {
		pos = pos.AddScaled(body.Vel, v.Ahead.Seconds())
		pose.Pos = pose.Pos.AddScaled(pose.Vel, v.Ahead.Seconds())
	}
	return C.rk_car{
		x: C.double(pos.X), y: C.double(pos.Y), height: C.double(gauges.Height),
		heading: C.double(body.Facing.Angle()), pitch: C.double(gauges.Pitch), roll: C.double(gauges.Roll),
		vx: C.double(body.Vel.X), vy: C.double(body.Vel.Y), spin: C.double(body.Spin),
		length: C.double(entrant.Length) * centimetre, width: C.double(entrant.Width) * centimetre,
		speed: C.double(gauges.Speed), rpm: C.double(gauges.RPM), wheelspin: C.double(gauges.Wheelspin),
		steer: share(car.Input.Steer), throttle: share(car.Input.Throttle), brake: share(car.Input.Brake),
		distance: C.double(car.Distance), offset: C.double(car.Spot.Offset),
		last_lap: seconds(car.LastLap), best_lap: seconds(car.BestLap), penalty: seconds(car.Penalty), elapsed: seconds(car.Elapsed),
		seat: C.int32_t(entrant.Seat), control: C.int32_t(car.Control),
		place: C.int32_t(car.Place), class_place: C.int32_t(car.ClassPlace), laps: C.int32_t(car.Laps),
		gear: C.int32_t(gauges.Gear), wheels_down: C.int32_t(gauges.WheelsDown), canisters: C.int32_t(gauges.Canisters), respawns: C.int32_t(car.Respawns),
		boosting: flag(gauges.Boosting), ghost: flag(car.Ghost), wrong_way: flag(car.WrongWay), off_road: flag(car.OffRoad),
		finished: flag(car.Finished), retired: flag(car.Retired), away: flag(v.Away[number]), lap_void: flag(car.Void),
		pos_x: C.double(pose.Pos.X), pos_y: C.double(pose.Pos.Y), pos_z: C.double(pose.Pos.Z),
		rot_x: C.double(pose.Rot.X), rot_y: C.double(pose.Rot.Y), rot_z: C.double(pose.Rot.Z), rot_w: C.double(pose.Rot.W),
		vel_x: C.double(pose.Vel.X), vel_y: C.double(pose.Vel.Y), vel_z: C.double(pose.Vel.Z),
	}
}

//export rk_read_cars
func rk_read_cars(handle C.rk_client, cars *C.rk_car, size, capacity C.int32_t, count *C.int32_t) C.rk_status {
	return with(handle, func(c *client) error {
		v := &c.picture.view
		return writeList(buffer[C.rk_car]{cars, capacity, count}, size, len(v.Race.Cars), func(i int) C.rk_car { return carOf(v, i) })
	})
}

func eventOf(e *race.Event) C.rk_event {
	out := C.rk_event{
		time: seconds(e.Time), lap_time: seconds(e.LapTime), kind: C.int32_t(e.Kind), car: C.int32_t(e.Car), other: race.NoCar,
		lap: C.int32_t(e.Lap), split: C.int32_t(e.Split), secret: flag(e.Private), lap_void: flag(e.Void), cost: seconds(e.Cost),
	}
	if e.Kind == race.Contact || e.Kind == race.Shoved {
		out.x, out.y, out.speed, out.other = C.double(e.Hit.Point.X), C.double(e.Hit.Point.Y), C.double(e.Hit.Speed), C.int32_t(e.Hit.B)
		if e.Hit.B == e.Car {
			out.other = C.int32_t(e.Hit.A)
		}
	}
	return out
}

//export rk_read_events
func rk_read_events(handle C.rk_client, events *C.rk_event, size, capacity C.int32_t, count *C.int32_t) C.rk_status {
	return with(handle, func(c *client) error {
		all := c.picture.events
		return writeList(buffer[C.rk_event]{events, capacity, count}, size, len(all), func(i int) C.rk_event { return eventOf(&all[i]) })
	})
}

//export rk_read_props
func rk_read_props(handle C.rk_client, props *C.rk_prop, size, capacity C.int32_t, count *C.int32_t) C.rk_status {
	return with(handle, func(c *client) error {
		return writeList(buffer[C.rk_prop]{props, capacity, count}, size, len(c.picture.props), func(i int) C.rk_prop {
			p := &c.picture.props[i]
			return C.rk_prop{
				x: C.double(p.Pos.X), y: C.double(p.Pos.Y), height: C.double(p.Height), heading: C.double(p.Facing.Angle()),
				length: C.double(p.Length), width: C.double(p.Width), value: C.double(p.Value),
				kind: C.int32_t(p.Kind), id: C.int32_t(p.ID), car: C.int32_t(p.Car),
			}
		})
	})
}
