package bridge

import (
	"encoding/binary"
	"math"
	"time"

	"github.com/racekit-go/racekit/internal/wireform"
	"github.com/racekit-go/racekit/netplay/replica"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/sim"
)

// views keeps the replica's latest view, and what JavaScript already has of it.
type views struct {
	latest  replica.View
	stated  time.Duration // when its state came
	changed bool          // since the last reply

	view   View
	strip  wireform.Strip
	state  *wire.State
	course *wireform.Course
}

func (v *views) look(r *replica.Replica, now time.Duration) {
	was := v.latest
	r.View(&v.latest)
	if v.latest.State != was.State {
		v.stated = now
	}
	v.changed = v.changed || v.latest.State != was.State || v.latest.Link != was.Link
}

func (v *views) picture(now time.Duration) (*View, *Shared) {
	l := &v.latest
	v.view = View{
		Link: l.Link, RoundTrip: l.RoundTrip, Error: errorOf(l.Err), StateAge: now - v.stated, Seat: l.Seat, Car: l.Car, Token: l.Token,
		Predicted: l.Predicted, Ahead: l.Ahead, Away: l.Away, Correction: l.Correction, Mismatches: l.Mismatches, Custom: l.Custom,
		PredictError: errorOf(l.PredictErr),
	}
	if l.Track != nil {
		v.view.Race = &l.Race
	}
	if l.MatchConfig != nil {
		v.strip = wireform.StripOf(&l.Match)
		v.view.Strip, v.view.Dash = &v.strip, &l.Dash
	}
	if l.State == v.state && l.Course == v.course {
		return &v.view, nil
	}
	return &v.view, &Shared{change(&v.state, l.State), change(&v.course, l.Course)}
}

// change returns nil if the value is the one that was sent, and otherwise notes it as sent.
func change[T any](sent **T, value *T) *Change[T] {
	if *sent == value {
		return nil
	}
	*sent = value
	return &Change[T]{value}
}

// point returns nil outside a race.
func (v *views) point(s Spot) *Point {
	road := v.latest.Track
	if road == nil {
		return nil
	}
	spot := road.SpotAt(s.Distance, s.Offset)
	if road.IsRoute() {
		pos := road.Pose(spot).Pos
		return &Point{pos.Plan(), road.Direction(spot), pos.Z}
	}
	height, _, _ := road.Terrain(spot)
	return &Point{road.Point(spot), road.Direction(spot), height}
}

// mesh returns nil outside a race, and until a route's mesh has been fetched.
func (v *views) mesh() *Mesh {
	road := v.latest.Track
	if road == nil || road.Mesh() == nil {
		return nil
	}
	m := new(Mesh)
	for triangle := range road.Mesh().Triangles() {
		for _, corner := range triangle.Corners {
			pos := road.Axes().Out(sim.Pose{Pos: corner}).Pos
			for _, part := range [...]float64{pos.X, pos.Y, pos.Z} {
				m.Positions = binary.LittleEndian.AppendUint32(m.Positions, math.Float32bits(float32(part)))
			}
		}
		var resets byte
		if triangle.Material.Reset {
			resets = 1
		}
		m.Surfaces, m.Resets = append(m.Surfaces, triangle.Material.Surface), append(m.Resets, resets)
	}
	return m
}
