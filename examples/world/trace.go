package main

import (
	"cmp"
	"encoding/csv"
	"os"
	"strconv"

	"github.com/racekit-go/racekit/race"
)

// traceTicks is the time between a car's rows, which makes 20 a second.
const traceTicks = 3

// trace writes each car's poses from the start signal to the end of its race, in the track's own axes.
// A nil trace writes nothing.
type trace struct {
	file *os.File
	rows *csv.Writer
	done [race.MaxCars]bool
}

// newTrace returns nil if there is no file's name.
func newTrace(name string) (*trace, error) {
	if name == "" {
		return nil, nil
	}
	file, err := os.Create(name)
	if err != nil {
		return nil, err
	}
	t := &trace{file: file, rows: csv.NewWriter(file)}
	return t, t.rows.Write([]string{"time", "car", "x", "y", "z", "qx", "qy", "qz", "qw"})
}

func (t *trace) add(v *race.View) {
	if t == nil || v.Phase == race.Countdown {
		return
	}
	for i := range v.Cars {
		car := &v.Cars[i]
		over := car.Finished || car.Retired
		if t.done[i] || v.Tick%traceTicks != 0 && !over {
			continue
		}
		t.done[i] = over
		pos, rot := car.Pose.Pos, car.Pose.Rot
		row := []string{strconv.FormatFloat(v.Clock.Seconds(), 'f', 6, 64), car.Name}
		for _, number := range [...]float64{pos.X, pos.Y, pos.Z, rot.X, rot.Y, rot.Z, rot.W} {
			row = append(row, strconv.FormatFloat(number, 'f', 4, 64))
		}
		_ = t.rows.Write(row) // close reports any error
	}
}

func (t *trace) close() error {
	if t == nil {
		return nil
	}
	t.rows.Flush()
	return cmp.Or(t.rows.Error(), t.file.Close())
}
