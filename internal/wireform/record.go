package wireform

import (
	"bytes"
	"math"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/units"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// RecordOf rounds a car for the wire. The record's payload is the view's own memory.
func (s *Space) RecordOf(car int, v *race.CarView) Record {
	pose, age := v.Pose, math.Round(v.Age.Seconds()*sim.TickRate)
	if v.Control != race.Remote || math.Abs(age) > math.MaxInt8 {
		age = 0
		if v.Age != 0 { // nothing has moved it lately
			pose.Vel = sim.Vec3{}
		}
	} else {
		pose = Carry(pose, v.Age-sim.Tick(age).Duration())
	}
	// A car that is waiting for its start, or has finished, is still its engine's.
	flags := flagsOf(v)&^(carComputer|carParked) | flagIf(v.Control == race.Computer, carComputer) | flagIf(v.Control == race.Parked, carParked)
	return Record{
		Car:      car,
		Handover: HandoverOf(v),
		Flags:    uint8(flags),
		Age:      int8(age),
		Distance: units.Scaled(v.Distance-0.5, 1), // rounded down
		Pose:     s.Pack(pose),
		Payload:  TrimPayload(&v.Payload),
	}
}

// HandoverOf returns a number that changes whenever the server has placed a car.
func HandoverOf(v *race.CarView) uint8 {
	if v.Handover == 0 { // as the server has always simulated it
		return uint8(v.Respawns)
	}
	return uint8(v.Handover)
}

// TrimPayload returns a payload without the zeros at its end.
func TrimPayload(p *race.Payload) []byte { return bytes.TrimRight(p[:], "\x00") }

// Carry moves a pose along its velocity for a time, which may be negative.
func Carry(pose sim.Pose, d time.Duration) sim.Pose {
	pose.Pos = pose.Pos.AddScaled(pose.Vel, d.Seconds())
	return pose
}

// ReportOf returns the report that a client's record makes, in a message of a tick.
func (s *Space) ReportOf(r *Record, tick sim.Tick) (race.Report, error) {
	report := race.Report{Tick: max(tick-sim.Tick(r.Age), 0), Pose: s.Unpack(r.Pose)}
	copy(report.Payload[:], r.Payload)
	return report, check.Range("the size of a payload", len(r.Payload), 0, len(report.Payload))
}

// Parked reports whether the server has taken the car from its engine.
func (r *Record) Parked() bool { return r.Flags&carParked != 0 }

// View returns what a server's record tells of a [race.CarView] on a road, with the car at a pose.
func (r *Record) View(road *track.Track, pose sim.Pose) race.CarView {
	ours := road.Axes().In(pose)
	nose := ours.Rot.Rotate(sim.Vec3{X: 1})
	v := viewOf(road, int(r.Flags), r.Distance, race.Remote)
	v.Pose = pose
	v.Spot = road.Follow(ours.Pos, v.Spot)
	v.Body = physics.Body{Pos: ours.Pos.Plan(), Facing: nose.Plan().Unit(), Vel: ours.Vel.Plan()}
	v.Gauges.Speed, v.Gauges.Height = ours.Vel.Dot(nose), ours.Pos.Z
	return v
}
