package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/racekit-go/racekit/internal/names"
	"github.com/racekit-go/racekit/internal/table"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
)

// A trace runs from at most longestCountdown before the start signal to longestTrace after it.
const longestCountdown, longestTrace = 10 * time.Minute, 24 * time.Hour

// traceFormat has the columns in the order of a file that has no header. Any others are left out.
var traceFormat = table.Format{
	Columns: [][]string{
		{"time", "t", "times", "timesec", "seconds", "timestamp"}, {"car", "name", "driver", "id", "carid", "vehicle"},
		{"x", "xm", "px", "posx", "positionx"}, {"y", "ym", "py", "posy", "positiony"}, {"z", "zm", "pz", "posz", "positionz"},
		{"qx", "rotx", "rotationx"}, {"qy", "roty", "rotationy"}, {"qz", "rotz", "rotationz"}, {"qw", "rotw", "rotationw"},
	},
	MaxBytes: 256 << 20, MaxRows: 3_000_000, Text: true,
}

// tracedCar is one car's poses, in the order of their times.
type tracedCar struct {
	name    string
	samples []sample
}

type sample struct {
	time time.Duration
	pose sim.Pose
	line int
}

// readTrace returns the cars in the order of their names. The rows may be in any order.
func readTrace(r io.Reader) ([]tracedCar, error) {
	file, err := table.Read(r, traceFormat)
	if err != nil {
		return nil, err
	}
	columns, err := findColumns(file)
	if err != nil {
		return nil, err
	}
	byName := map[string][]sample{}
	for _, row := range file.Rows {
		s, err := readSample(file, row, columns)
		if err != nil {
			return nil, err
		}
		name := names.Tidy(row.Cell(columns[1]))
		if name == "" {
			return nil, row.Invalid("car is missing")
		}
		byName[name] = append(byName[name], s)
		if len(byName) > race.MaxCars {
			return nil, row.Invalid("there are more than %d cars", race.MaxCars)
		}
	}
	var cars []tracedCar
	for name, samples := range byName {
		cars = append(cars, tracedCar{name, samples})
	}
	slices.SortFunc(cars, func(a, b tracedCar) int { return cmp.Or(len(a.name)-len(b.name), strings.Compare(a.name, b.name)) })
	for i := range cars {
		if err := cars[i].putInOrder(); err != nil {
			return nil, err
		}
	}
	return cars, nil
}

// findColumns returns where each column of the format is.
func findColumns(file *table.Table) (columns []int, err error) {
	if len(file.Rows) == 0 {
		return nil, errors.New("there are no poses in it")
	}
	for i, spellings := range traceFormat.Columns {
		column := i
		if file.Header.Cells != nil {
			column = slices.Index(file.Header.Cells, spellings[0])
		}
		if column < 0 {
			return nil, file.Header.Invalid("there is no column %q; a trace has time, car, x, y, z, qx, qy, qz and qw", spellings[0])
		}
		columns = append(columns, column)
	}
	return columns, nil
}

func readSample(file *table.Table, row table.Row, columns []int) (sample, error) {
	at, err := readTime(file, row, columns[0])
	if err != nil {
		return sample{}, err
	}
	var n [7]float64
	for i := range n {
		n[i], err = file.Number(row, columns[2+i], traceFormat.Columns[2+i][0])
		if err != nil {
			return sample{}, err
		}
	}
	pose := sim.Pose{Pos: sim.Vec3{X: n[0], Y: n[1], Z: n[2]}, Rot: sim.Quat{X: n[3], Y: n[4], Z: n[5], W: n[6]}}
	return sample{at, pose, row.Line}, nil
}

// readTime takes seconds, which are negative before the start signal, or a time such as 1:12.605.
func readTime(file *table.Table, row table.Row, column int) (time.Duration, error) {
	seconds, err := file.Number(row, column, "time")
	if err != nil {
		at, err := file.Duration(row, column, "time")
		if err != nil {
			return 0, err
		}
		seconds = at.Seconds()
	}
	if seconds < -longestCountdown.Seconds() || seconds > longestTrace.Seconds() {
		return 0, row.Invalid("time is %.40q; it must be seconds from the start signal, and at most %.0f hours", row.Cell(column), longestTrace.Hours())
	}
	return time.Duration(math.Round(seconds*1e6)) * time.Microsecond, nil
}

// putInOrder sorts the car's samples, drops those that are repeated, and gives each the velocity that brought the car there.
func (c *tracedCar) putInOrder() error {
	slices.SortStableFunc(c.samples, func(a, b sample) int { return cmp.Compare(a.time, b.time) })
	c.samples = slices.CompactFunc(c.samples, func(a, b sample) bool { return a.time == b.time && a.pose.Pos == b.pose.Pos })
	for i := 1; i < len(c.samples); i++ {
		last, s := &c.samples[i-1], &c.samples[i]
		if s.time == last.time {
			return fmt.Errorf("line %d: car %.40q is somewhere else at the same time on line %d", s.line, c.name, last.line)
		}
		s.pose.Vel = s.pose.Pos.Sub(last.pose.Pos).Scale(1 / (s.time - last.time).Seconds())
	}
	return nil
}
