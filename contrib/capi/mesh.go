package capi

// #include "exports.h"
import "C"

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/sim/mesh"
)

//export rk_fetched
func rk_fetched(handle C.rk_client, now C.double, data *C.const_char, length C.int32_t, failure *C.const_char) C.rk_status {
	return at(handle, now, func(c *client, now time.Duration) error {
		if err := cmp.Or(check.That(length >= 0, "length is negative"), check.That(data != nil || length == 0, "data is NULL")); err != nil {
			return err
		}
		if length == 0 {
			c.replica.Fetched(now, nil, errors.New(cmp.Or(C.GoString(failure), "the download failed")))
			return nil
		}
		ground, err := mesh.Open(bytesOf(data, int(length)))
		c.replica.Fetched(now, ground, err)
		return nil
	})
}

//export rk_read_triangles
func rk_read_triangles(handle C.rk_client, triangles *C.rk_triangle, size, capacity C.int32_t, count *C.int32_t) C.rk_status {
	return with(handle, func(c *client) error {
		road := c.picture.view.Track
		var all []mesh.Triangle
		if road != nil && road.Mesh() != nil {
			all = slices.Collect(road.Mesh().Triangles())
		}
		return writeList(buffer[C.rk_triangle]{triangles, capacity, count}, size, len(all), func(i int) C.rk_triangle {
			corner := func(n int) sim.Vec3 { return road.Axes().Out(sim.Pose{Pos: all[i].Corners[n]}).Pos }
			a, b, c := corner(0), corner(1), corner(2)
			return C.rk_triangle{
				ax: C.double(a.X), ay: C.double(a.Y), az: C.double(a.Z),
				bx: C.double(b.X), by: C.double(b.Y), bz: C.double(b.Z),
				cx: C.double(c.X), cy: C.double(c.Y), cz: C.double(c.Z),
				surface: C.int32_t(all[i].Material.Surface), resets: flag(all[i].Material.Reset),
			}
		})
	})
}
