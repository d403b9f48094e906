package race

import (
	"math"
	"slices"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/world"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race/internal/progress"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/sim/mesh"
)

// This file is what a race keeps of a car that it simulates in three dimensions, whose vehicle is a [physics.Solid].

const (
	// A car is put back once it has been stranded for strandedTicks, or its Driver has been past a gate for missedTicks.
	strandedTicks, missedTicks = 2 * sim.TickRate, sim.TickRate
	// A jump may be cleared at one try in several, so a car on a mesh is retired only after mostRounds of run-ups.
	mostRounds = 3
	// A car that drops at over fallingSpeed, in m/s, and is fallenDepth m under its road, will not land on it.
	fallingSpeed, fallenDepth = 10, 20
)

type solid struct {
	solidState
	chassis *physics.Chassis
	hull    physics.Hull

	// These are of the step that is being taken.
	from     sim.Vec3 // its position before
	crossing float64  // the share of it at which the car reached the line, or zero
}

// solidState is saved whole.
type solidState struct {
	Gates            progress.Gates // zero on a ribbon that it shares with flat cars
	Stranded, Missed sim.Tick       // for which it has been so
	Helpless         bool           // it is to be put back whether its driver asks or not
	Rounds           int            // of run-ups that have not got it past the place where it is in trouble
	Segment          int32          // the furthest of a branch that it has reached since it last got further round the lap
}

func isSolid(v physics.Vehicle) bool {
	_, is := v.(physics.Solid)
	return is
}

// allSolid reports whether a field can race on a mesh.
func allSolid(entries []Entry) bool {
	return !slices.ContainsFunc(entries, func(e Entry) bool { return !isSolid(e.Vehicle) })
}

// newSolid returns nil for any other vehicle.
func newSolid(v physics.Vehicle) *solid {
	s, is := v.(physics.Solid)
	if !is {
		return nil
	}
	return &solid{chassis: s.Chassis(), hull: s.Hull()}
}

// validateSolid refuses a saved state that is not for a car, or that could make a later step misbehave.
func (r *Race) validateSolid(c *car, saved *solidState) error {
	if saved == nil || c.solid == nil {
		return check.That(saved == nil && c.solid == nil, "its state in three dimensions does not go with its vehicle")
	}
	return check.That(saved.Gates.Valid(r.track), "the record of its gates is out of range")
}

func (s *solid) pos() sim.Vec3 {
	c := s.chassis
	return sim.Vec3{X: c.Body.Pos.X, Y: c.Body.Pos.Y, Z: c.Height}
}

func (s *solid) vel() sim.Vec3 {
	c := s.chassis
	return sim.Vec3{X: c.Body.Vel.X, Y: c.Body.Vel.Y, Z: c.Climb}
}

// hash adds what the car's Body and gauges do not show.
func (s *solid) hash(h sim.Hash) sim.Hash {
	c, g := s.chassis, &s.Gates
	h = h.Float(c.Height).Float(c.Climb).Vec(c.Tumble).Float(c.Rot.X).Float(c.Rot.Y).Float(c.Rot.Z).Float(c.Rot.W)
	h = h.Int(int(g.Gate)).Int(int(g.Spot.Segment)).Float(g.Safe.Spot.Distance).Uint(uint64(s.Stranded)).Uint(uint64(s.Missed))
	return hashFlags(h, g.Missed, s.Helpless)
}

// stepWorld moves every car under its orders, and finds its spot.
func (r *Race) stepWorld() {
	if !r.onMesh {
		r.hits = r.world.Step(r.orders, r.spots, r.hits[:0])
		return
	}
	for _, c := range r.cars {
		c.solid.from = c.solid.pos()
	}
	r.hits = r.world.Step(r.orders, r.spots, r.hits[:0])
	for i, c := range r.cars {
		s := c.solid
		before, pos := s.Gates.Progress, s.pos()
		moved := s.Gates.Follow(r.track, s.from, pos)
		s.crossing = progress.LineCrossing(r.track, &before, moved, s.from, pos)
		if s.Gates.Safe.Past > progress.SafeStep && r.world.Trouble(i) == world.NoTrouble {
			r.marshals.secure(c)
		}
		r.spots[i] = s.Gates.Spot
	}
}

// secure lets a car be put back as far on as it is, if it is on the road and has ground
// close under it. One that passes beneath the far side of a jump has not got there.
func (m *marshals) secure(c *car) {
	s := c.solid
	if s.Gates.OnRoad(m.race.track, s.pos()) && (c.entry.Vehicle.Gauges().WheelsDown > 0 || s.nearGround(m.race.track.Mesh())) {
		s.Gates.Secure()
	}
}

// nearGround is for a vehicle that has no wheels, or has just left the ground.
func (s *solid) nearGround(ground *mesh.Mesh) bool {
	const highest = 1.5 // m from the ground to its floor
	hit, found := ground.Ray(s.pos(), s.pos().AddScaled(roofOf(s.chassis.Rot), s.hull.Floor-highest))
	return found && !hit.Material.Reset
}

// watchSolids sees where the step has left each solid, once the sheet has its spot.
func (m *marshals) watchSolids(events []Event) []Event {
	r := m.race
	for _, c := range r.cars {
		if c.solid == nil {
			continue
		}
		if share := c.solid.crossing; share > 0 {
			r.sheet.CrossedAt(&c.Car, r.clock(), share)
		}
		events = m.watchSolid(c, events)
	}
	return events
}

// watchSolid tells of a missed gate, and calls for a car that cannot go on to be put back.
func (m *marshals) watchSolid(c *car, events []Event) []Event {
	r := m.race
	s := c.solid
	if s.Gates.Missed {
		s.Missed++
	} else {
		s.Missed = 0
	}
	if s.Missed == 1 && c.Running() {
		events = append(events, Event{Kind: MissedGate, Car: c.Number, Time: r.clock(), Gate: int(s.Gates.Gate), Private: true})
	}
	trouble := r.world.Trouble(c.Number)
	if trouble == world.Stranded || s.overturned() {
		s.Stranded++
	} else { // one that rocks on its roof is not always touching
		s.Stranded = max(s.Stranded-1, 0)
	}
	lost := trouble == world.OnReset || trouble == world.OutOfWorld || m.fallen(c)
	astray := s.Missed >= missedTicks && (c.Control == Computer || c.Finished || r.state.Phase == Formation)
	s.Helpless = s.Helpless || lost || astray || s.Stranded >= strandedTicks
	return events
}

// overturned reports whether the car has come to rest on its side or its roof, whatever its wheels may be touching.
func (s *solid) overturned() bool {
	const upright, resting = 0.25, 1 // the cosine of its roof from the vertical, and m/s
	return roofOf(s.chassis.Rot).Z < upright && s.vel().Len() < resting
}

// fallen reports whether a car is dropping far below its road, as scenery may go down a long way.
func (m *marshals) fallen(c *car) bool {
	chassis := c.solid.chassis
	return chassis.Climb < -fallingSpeed && chassis.Height < m.race.track.Pose(c.Spot).Pos.Z-fallenDepth
}

// missedGate reports whether the car must go back to one. Its Spot is then the gate's, and not where it is.
func (c *car) missedGate() bool {
	return c.proxy != nil && c.proxy.Run.Gates.Missed || c.solid != nil && c.solid.Gates.Missed
}

// gainsOnBranch reports whether the car has just got further along a branch, which may be far longer than the stretch that it replaces.
func (m *marshals) gainsOnBranch(c *car) bool {
	s := c.solid
	if c.Spot.Segment <= s.Segment || m.race.track.Branch(c.Spot) == 0 {
		return false
	}
	s.Segment = c.Spot.Segment
	return true
}

// overlaps reports whether two solids' hulls may be within some metres of each other. It can err only towards yes.
func overlaps(a, b *car, margin float64) bool { return a.reaches(b, margin) && b.reaches(a, margin) }

// reaches reports whether none of the car's own three axes parts its hull from another's.
func (c *car) reaches(other *car, margin float64) bool {
	centre, half := c.box()
	otherCentre, otherHalf := other.box()
	rot, otherRot := c.solid.chassis.Rot, other.solid.chassis.Rot
	for _, axis := range [...]sim.Vec3{{X: 1}, {Y: 1}, {Z: 1}} {
		way := rot.Rotate(axis)
		across := otherRot.Unrotate(way)
		across = sim.Vec3{X: math.Abs(across.X), Y: math.Abs(across.Y), Z: math.Abs(across.Z)}
		if math.Abs(otherCentre.Sub(centre).Dot(way)) > half.Dot(axis)+otherHalf.Dot(across)+margin {
			return false
		}
	}
	return true
}

// box returns the middle of a solid's hull, and half its size.
func (c *car) box() (centre, half sim.Vec3) {
	s := c.solid
	rise := sim.Vec3{Z: s.hull.Roof + s.hull.Floor}.Scale(0.5)
	return s.pos().Add(s.chassis.Rot.Rotate(rise)), sim.Vec3{X: c.spec.Length, Y: c.spec.Width, Z: s.hull.Roof - s.hull.Floor}.Scale(0.5)
}
