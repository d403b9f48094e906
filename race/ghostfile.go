package race

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"github.com/racekit-go/racekit/internal/bitstream"
	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// This file is the form in which a ghost is stored and sent.

var ghostFormat = codec.Format{Name: "ghost", Version: 1, MaxSize: 16 << 20}

const (
	storedStep      = 6 // ticks between stored poses
	storedTraceStep = 200 * time.Millisecond
	longestGhost    = 24 * time.Hour

	// What is stored is a whole number of these parts of a metre, of a quaternion's unit, and of a metre a second.
	perMetre, perTurn, perSpeed = 100, 1000, 10
	largestStored               = 1 << 40 // of those, or of milliseconds

	poseColumns, traceColumns = 10, 2
)

type storedGhost struct {
	From  time.Duration
	Ticks sim.Tick // from the first pose to the last
	Poses []byte   // a series, with a row each storedStep and one at the end
	// Trace is a series of distances and milliseconds.
	TraceRows int
	Trace     []byte
	Axes      track.Axes
}

// AppendBinary writes the ghost with a version and a checksum. It keeps ten poses a second,
// rounded to a centimetre, and nothing of the inputs. It refuses a ghost of over 24 hours.
func (g *Ghost) AppendBinary(b []byte) ([]byte, error) {
	if err := check.First("race",
		check.That(len(g.poses) > 0, "the ghost is empty"),
		check.Range("the ghost's length", g.ticks.Duration(), 0, longestGhost),
	); err != nil {
		return b, err
	}
	var poses, trace seriesWriter
	var last sim.Quat
	for row := range poseRows(g.ticks) {
		p := g.poses[g.rowAt(min(sim.Tick(row)*storedStep, g.ticks))]
		q := p.Rot
		if float64(q.X*last.X)+float64(q.Y*last.Y)+float64(q.Z*last.Z)+float64(q.W*last.W) < 0 {
			q = sim.Quat{X: -q.X, Y: -q.Y, Z: -q.Z, W: -q.W} // the same orientation, with no jump in the series
		}
		last = q
		pos, vel := p.Pos.Scale(perMetre), p.Vel.Scale(perSpeed)
		poses.add(pos.X, pos.Y, pos.Z, float64(q.X*perTurn), float64(q.Y*perTurn), float64(q.Z*perTurn), float64(q.W*perTurn), vel.X, vel.Y, vel.Z)
	}
	var due time.Duration
	for i, p := range g.trace.points {
		if p.time >= due || i == len(g.trace.points)-1 {
			// Up, so that the trace still reaches as far as the car went.
			trace.add(math.Ceil(p.distance*perMetre), float64(p.time.Round(time.Millisecond).Milliseconds()))
			due = p.time + storedTraceStep
		}
	}
	return codec.Seal(b, ghostFormat, &storedGhost{g.from, g.ticks, poses.bits.Bytes, trace.rows, trace.bits.Bytes, g.axes})
}

// UnmarshalBinary reads a ghost of up to 16 MiB. On an error the ghost is as it was.
func (g *Ghost) UnmarshalBinary(data []byte) error {
	var stored storedGhost
	if err := codec.Open(data, ghostFormat, &stored); err != nil {
		return fmt.Errorf("race: %w", err)
	}
	if err := stored.validate(); err != nil {
		return codec.Corrupt(err)
	}
	read := Ghost{from: stored.From, ticks: stored.Ticks, step: storedStep, axes: stored.Axes, poses: make([]sim.Pose, poseRows(stored.Ticks))}
	poses := seriesReader{bits: bitstream.Reader{Bytes: stored.Poses}}
	for i := range read.poses {
		n := poses.next(poseColumns)
		read.poses[i] = sim.Pose{
			Pos: sim.Vec3{X: n[0], Y: n[1], Z: n[2]}.Scale(1.0 / perMetre),
			Rot: sim.Quat{X: n[3], Y: n[4], Z: n[5], W: n[6]}.Unit(),
			Vel: sim.Vec3{X: n[7], Y: n[8], Z: n[9]}.Scale(1.0 / perSpeed),
		}
	}
	trace := seriesReader{bits: bitstream.Reader{Bytes: stored.Trace}}
	for range stored.TraceRows {
		n := trace.next(traceColumns)
		read.trace.add(float64(n[0]/perMetre), time.Duration(n[1])*time.Millisecond)
	}
	if !poses.complete() || !trace.complete() {
		return codec.Corrupt(check.First("race", check.Invalid("the ghost's poses or its trace are cut short, too long or out of range")))
	}
	*g = read
	return nil
}

// validate bounds the memory that a ghost asks for by its size, as a number takes at least one bit.
func (s *storedGhost) validate() error {
	return cmp.Or(
		check.First("race: the ghost", check.Range("its start", s.From, 0, 2*MaxDuration), check.Range("its ticks", s.Ticks, 0, sim.Ticks(longestGhost))),
		check.First("race: the ghost",
			check.Range("its scale", cmp.Or(s.Axes.Scale, 1), 1e-4, 1e4),
			check.Range("the number of its poses", poseRows(s.Ticks), 1, 8*len(s.Poses)/poseColumns),
			check.Range("the length of its trace", s.TraceRows, 0, min(8*len(s.Trace)/traceColumns, longestTrace)),
		),
	)
}

func poseRows(ticks sim.Tick) int { return 1 + int((ticks+storedStep-1)/storedStep) }

// A series is rows of whole numbers. Each is written as its difference from a straight
// line through the two above it, which for a car's motion takes a few bits.
type series struct {
	rows        int
	last, slope [poseColumns]int64
}

// escape stands before a difference that is too large for the short code, as at a respawn.
const escape = math.MinInt16

func (s *series) guess(column int) int64 { return s.last[column] + s.slope[column] }

func (s *series) put(column int, value int64) {
	if s.rows > 0 {
		s.slope[column] = value - s.last[column]
	}
	s.last[column] = value
}

type seriesWriter struct {
	series
	bits bitstream.Writer
}

func (w *seriesWriter) add(row ...float64) {
	for column, number := range row {
		value := int64(math.Round(sim.Clamp(number, -largestStored, largestStored)))
		if miss := value - w.guess(column); miss > escape && miss <= math.MaxInt16 {
			w.bits.Small(int16(miss))
		} else {
			w.bits.Small(escape)
			w.bits.Bits(uint32(miss>>32), 32)
			w.bits.Bits(uint32(miss), 32)
		}
		w.put(column, value)
	}
	w.rows++
}

type seriesReader struct {
	series
	bits bitstream.Reader
}

// next returns a row, or zeros once the reader has failed.
func (r *seriesReader) next(columns int) (row [poseColumns]float64) {
	for column := range columns {
		miss := int64(r.bits.Small())
		if miss == escape {
			miss = int64(r.bits.Bits(32)) << 32
			miss |= int64(r.bits.Bits(32))
		}
		value := r.guess(column) + miss
		if r.bits.Failed || value < -largestStored || value > largestStored {
			r.bits.Failed = true
			return [poseColumns]float64{}
		}
		r.put(column, value)
		row[column] = float64(value)
	}
	r.rows++
	return row
}

// complete reports whether the rows that were read are all of the series.
func (r *seriesReader) complete() bool { return !r.bits.Failed && r.bits.AtEnd(7) }
