package wireform

import (
	"encoding/binary"
	"fmt"
	"iter"
	"math"
	"time"

	"github.com/racekit-go/racekit/sim"
)

// The layout of [Poses], which docs/protocol.md gives byte by byte.
const (
	posesMark  = 0xc1 // with which neither JSON nor msgpack begins
	headerSize = 10
	recordSize = 27 // without the payload

	timeLeftUnit = 100 * time.Millisecond
)

// How many ticks apart [Poses] are sent by a server, and at the least by a client.
const (
	PoseTicks   = 5
	ReportTicks = 3
)

// AsksRespawn is the one flag of a client's [Record].
const AsksRespawn = 1

// Poses is the packed message that carries cars' poses, both ways: a header, and a [Record] for each car.
// The methods that read it need it to be one that [NewPoses] began, or that has passed Validate.
type Poses []byte

// Record is one car of [Poses].
type Record struct {
	Car      int
	Handover uint8
	Flags    uint8
	Age      int8  // ticks by which the pose is older than the message
	Distance int32 // m past the start line, laps included
	Pose     Pose
	Payload  []byte
}

// IsPoses tells [Poses] from JSON and msgpack.
func IsPoses(data []byte) bool { return len(data) > 0 && data[0] == posesMark }

// NewPoses begins a message, in the memory of another.
func NewPoses(spare Poses, course int, tick sim.Tick, timeLeft time.Duration) Poses {
	tenths := min((timeLeft+timeLeftUnit-1)/timeLeftUnit, math.MaxUint16)
	p := spare[:0]
	p = append(p, posesMark, recordSize)
	p = binary.LittleEndian.AppendUint16(p, uint16(course))
	p = binary.LittleEndian.AppendUint32(p, uint32(tick))
	return binary.LittleEndian.AppendUint16(p, uint16(tenths))
}

// Add appends a record, whose car must be above the last one's.
func (p Poses) Add(r *Record) Poses {
	p = append(p, uint8(r.Car), uint8(len(r.Payload)), r.Handover, r.Flags, uint8(r.Age))
	p = appendInt24(p, r.Distance)
	for _, part := range r.Pose.Pos {
		p = appendInt24(p, part)
	}
	for _, part := range r.Pose.Vel {
		p = binary.LittleEndian.AppendUint16(p, uint16(part))
	}
	p = binary.LittleEndian.AppendUint32(p, r.Pose.Rot)
	return append(p, r.Payload...)
}

// Empty reports whether the message has no record.
func (p Poses) Empty() bool { return len(p) == headerSize }

// Fits reports whether the message would be within a size with one more record.
func (p Poses) Fits(r *Record, size int) bool { return len(p)+recordSize+len(r.Payload) <= size }

// Validate reports why the message cannot be read. Its errors match [sim.ErrCorrupt].
func (p Poses) Validate() error {
	if len(p) < headerSize || p[1] < recordSize {
		return fmt.Errorf("%w: poses need a header of %d bytes, with a record's size of at least %d", sim.ErrCorrupt, headerSize, recordSize)
	}
	size, last := int(p[1]), -1
	for rest := p[headerSize:]; len(rest) > 0; rest = rest[size+int(rest[1]):] {
		car := int(rest[0])
		if len(rest) < size || len(rest) < size+int(rest[1]) {
			return fmt.Errorf("%w: the pose of car %d is cut short", sim.ErrCorrupt, car)
		}
		if car <= last {
			return fmt.Errorf("%w: the pose of car %d comes after that of car %d", sim.ErrCorrupt, car, last)
		}
		last = car
	}
	return nil
}

// Of reports whether the message is of a course.
func (p Poses) Of(course int) bool { return binary.LittleEndian.Uint16(p[2:]) == uint16(course) }

// Tick returns the message's.
func (p Poses) Tick() sim.Tick { return sim.Tick(binary.LittleEndian.Uint32(p[4:])) }

// TimeLeft returns how long unfinished cars have, or zero while that is not published.
func (p Poses) TimeLeft() time.Duration {
	return time.Duration(binary.LittleEndian.Uint16(p[8:])) * timeLeftUnit
}

// Records yields each in turn. Their payloads are the message's own memory.
func (p Poses) Records() iter.Seq[Record] {
	return func(yield func(Record) bool) {
		size := int(p[1])
		for rest := p[headerSize:]; len(rest) > 0; {
			end := size + int(rest[1])
			if !yield(readRecord(rest, rest[size:end:end])) {
				return
			}
			rest = rest[end:]
		}
	}
}

func readRecord(b, payload []byte) Record {
	r := Record{Car: int(b[0]), Handover: b[2], Flags: b[3], Age: int8(b[4]), Distance: int24(b[5:]), Payload: payload}
	for axis := range 3 {
		r.Pose.Pos[axis] = int24(b[8+3*axis:])
		r.Pose.Vel[axis] = int16(binary.LittleEndian.Uint16(b[17+2*axis:]))
	}
	r.Pose.Rot = binary.LittleEndian.Uint32(b[23:])
	return r
}

// appendInt24 holds a number within the range of three bytes.
func appendInt24(b []byte, n int32) []byte {
	const most = 1<<23 - 1
	n = min(max(n, -most), most)
	return append(b, byte(n), byte(n>>8), byte(n>>16))
}

func int24(b []byte) int32 { return int32(b[0]) | int32(b[1])<<8 | int32(int8(b[2]))<<16 }
