package inputlog

import (
	"math"
	"time"

	"github.com/racekit-go/racekit/internal/bitstream"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"
)

// This file is the form of the command that reports a pose: a mark, the car's number,
// and then how the pose differs from what the car's pose before it would lead one to expect.

// poseMark is the one byte that no msgpack value starts with.
const poseMark = 0xc1

const (
	// A pose is kept in whole numbers of this time, and of these parts of a metre, of a quaternion's unit and of a metre a second.
	timeUnit                    = 100 * time.Microsecond
	perMetre, perTurn, perSpeed = 1000, 4096, 100

	// Furthest is the greatest coordinate of a pose, in metres.
	Furthest = 1e8
	// Latest is the greatest time of a pose.
	Latest  = 10_000 * time.Hour
	fastest = 570 // m/s along each axis, which keeps the speed within that of a physics.Body
)

// Pose is a reported pose as a log keeps it. A race uses nothing finer, so that its replay goes the same way.
type Pose struct {
	Time, Span int64 // the Span is since the pose before
	Pos, Vel   [3]int64
	Rot        [4]int64
	Payload    [32]byte
}

// Next returns the pose that follows this one.
func (p *Pose) Next(at time.Duration, pose sim.Pose, payload [32]byte) Pose {
	next := Pose{Time: int64((at + timeUnit/2) / timeUnit), Payload: payload}
	next.Span = next.Time - p.Time
	next.Pos, next.Vel = roundVec(pose.Pos, perMetre, Furthest), roundVec(pose.Vel, perSpeed, fastest)
	q := pose.Rot.Unit()
	next.Rot = [4]int64{round(q.X, perTurn, 1), round(q.Y, perTurn, 1), round(q.Z, perTurn, 1), round(q.W, perTurn, 1)}
	return next
}

func round(x, per, most float64) int64 {
	return int64(math.Floor(float64(sim.Clamp(x, -most, most)*per) + 0.5))
}

func roundVec(v sim.Vec3, per, most float64) [3]int64 {
	return [3]int64{round(v.X, per, most), round(v.Y, per, most), round(v.Z, per, most)}
}

// At returns the pose's time.
func (p *Pose) At() time.Duration { return time.Duration(p.Time) * timeUnit }

// Position returns the pose's, in metres.
func (p *Pose) Position() sim.Vec3 { return vecOf(p.Pos, perMetre) }

// Pose returns the pose in metres.
func (p *Pose) Pose() sim.Pose {
	rot := sim.Quat{X: float64(p.Rot[0]), Y: float64(p.Rot[1]), Z: float64(p.Rot[2]), W: float64(p.Rot[3])}
	return sim.Pose{Pos: p.Position(), Rot: rot.Unit(), Vel: vecOf(p.Vel, perSpeed)}
}

// Body returns the pose as it is seen from above.
func (p *Pose) Body() physics.Body {
	x, y, z, w := p.Rot[0], p.Rot[1], p.Rot[2], p.Rot[3]
	nose := sim.Vec2{X: float64(w*w + x*x - y*y - z*z), Y: float64(2 * (x*y + w*z))}
	return physics.Body{Pos: p.Position().Plan(), Facing: nose.Unit(), Vel: vecOf(p.Vel, perSpeed).Plan()}
}

func vecOf(v [3]int64, per float64) sim.Vec3 {
	return sim.Vec3{X: float64(v[0]), Y: float64(v[1]), Z: float64(v[2])}.Scale(1 / per)
}

// Valid reports whether [Pose.Next] could have made the pose.
func (p *Pose) Valid() bool {
	const latest = int64(Latest / timeUnit)
	return p.Time >= 0 && within(latest, p.Time, p.Span) &&
		within(Furthest*perMetre, p.Pos[:]...) && within(fastest*perSpeed, p.Vel[:]...) && within(perTurn, p.Rot[:]...)
}

func within(most int64, values ...int64) bool {
	for _, v := range values {
		if v < -most || v > most {
			return false
		}
	}
	return true
}

// coasted returns where the pose before would be along one axis, at the mean of its velocity and the next pose's.
func (p *Pose) coasted(axis int, next *Pose) int64 {
	const second = int64(time.Second / timeUnit)
	return p.Pos[axis] + (p.Vel[axis]+next.Vel[axis])*min(next.Span, second)*perMetre/(2*perSpeed*second)
}

// AppendPose appends the command that takes a car from one pose to the next.
func AppendPose(b []byte, car int, last, next *Pose) []byte {
	w := bitstream.Writer{Bytes: append(b, poseMark, byte(car))}
	writeNumber(&w, next.Span-last.Span)
	for axis := range next.Pos {
		writeNumber(&w, next.Vel[axis]-last.Vel[axis])
		writeNumber(&w, next.Pos[axis]-last.coasted(axis, next))
	}
	for i := range next.Rot {
		writeNumber(&w, next.Rot[i]-last.Rot[i])
	}
	changed := len(next.Payload)
	for changed > 0 && next.Payload[changed-1] == last.Payload[changed-1] {
		changed--
	}
	w.Small(int16(changed))
	for i := range changed {
		w.Small(int16(int8(next.Payload[i] - last.Payload[i])))
	}
	return w.Bytes
}

// PoseCar returns the car of a command that reports a pose, or false if it is another command.
func PoseCar(command []byte) (car int, isPose bool) {
	if len(command) < 2 || command[0] != poseMark {
		return 0, false
	}
	return int(command[1]), true
}

// ReadPose returns the pose of a command that [PoseCar] accepts, given the car's pose before.
func ReadPose(command []byte, last *Pose) (Pose, error) {
	r, next := bitstream.Reader{Bytes: command[2:]}, *last
	next.Span += readNumber(&r)
	next.Time += next.Span
	for axis := range next.Pos {
		next.Vel[axis] += readNumber(&r)
		next.Pos[axis] = last.coasted(axis, &next) + readNumber(&r)
	}
	for i := range next.Rot {
		next.Rot[i] += readNumber(&r)
	}
	changed := int(r.Small())
	for i := range min(changed, len(next.Payload)) {
		next.Payload[i] += byte(r.Small())
	}
	if r.Failed || !r.AtEnd(7) || changed < 0 || changed > len(next.Payload) || !next.Valid() {
		return Pose{}, ErrTruncated
	}
	return next, nil
}

// escape stands before a number that is too large for the short code.
const escape = math.MinInt16

func writeNumber(w *bitstream.Writer, n int64) {
	if n > escape && n <= math.MaxInt16 {
		w.Small(int16(n))
		return
	}
	w.Small(escape)
	w.Bits(uint32(n>>32), 32)
	w.Bits(uint32(n), 32)
}

func readNumber(r *bitstream.Reader) int64 {
	if n := r.Small(); n != escape {
		return int64(n)
	}
	high := int64(r.Bits(32))
	return high<<32 | int64(r.Bits(32))
}
