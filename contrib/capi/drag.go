package capi

// #include "exports.h"
import "C"

//export rk_read_dash
func rk_read_dash(handle C.rk_client, dash *C.rk_dash, size C.int32_t) C.rk_status {
	return with(handle, func(c *client) error {
		d := &c.picture.view.Dash
		out := C.rk_dash{
			staging: C.int32_t(c.picture.view.Match.Staging),
			clock:   seconds(d.Now), speed: C.double(d.Speed), distance: C.double(d.Distance), nitrous_left: seconds(d.NitrousLeft),
			ambers: C.int32_t(d.Ambers), rpm: C.int32_t(d.RPM), limiter_rpm: C.int32_t(d.LimiterRPM),
			launch_low: C.int32_t(d.LaunchLow), launch_high: C.int32_t(d.LaunchHigh), gear: C.int32_t(d.Gear),
			green: flag(d.Green), throttle: flag(d.Throttle), left: flag(d.Left), done: flag(d.Done), bogging: flag(d.Bogging),
			spinning: flag(d.Spinning), shifting: flag(d.Shifting), shift_light: flag(d.ShiftLight), nitrous_ready: flag(d.NitrousReady),
		}
		return writeStruct(dash, size, out)
	})
}

//export rk_read_lanes
func rk_read_lanes(handle C.rk_client, lanes *C.rk_lane, size, capacity C.int32_t, count *C.int32_t) C.rk_status {
	return with(handle, func(c *client) error {
		all := c.picture.view.Match.Lanes
		return writeList(buffer[C.rk_lane]{lanes, capacity, count}, size, len(all), func(i int) C.rk_lane {
			d := &all[i].Dash
			return C.rk_lane{
				clock: seconds(d.Now), speed: C.double(d.Speed), distance: C.double(d.Distance), rpm: C.int32_t(d.RPM), gear: C.int32_t(d.Gear),
				left: flag(d.Left), done: flag(d.Done), bogging: flag(d.Bogging), spinning: flag(d.Spinning),
				shifting: flag(d.Shifting), nitrous_burning: flag(d.NitrousLeft > 0),
			}
		})
	})
}
