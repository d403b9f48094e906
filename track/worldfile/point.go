package worldfile

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// readPoint reads [x, y, z], [x, y, z, width], or an object that may also have an up vector and a gap.
func readPoint(value json.RawMessage, name string) (p track.RoutePoint, err error) {
	if value[0] != '{' {
		numbers, ok := readNumbers(value, 4)
		if !ok {
			return p, mustBe(name, value, "3 or 4 numbers, as [x, y, z, width]")
		}
		return track.RoutePoint{Pos: sim.Vec3{X: numbers[0], Y: numbers[1], Z: numbers[2]}, Width: numbers[3]}, nil
	}
	placed := false
	err = readObject(value, name, []key{
		{"at", func(value json.RawMessage) error {
			placed = true
			return vectorInto(&p.Pos, `"at" of `+name)(value)
		}},
		{"width", into(&p.Width, `"width" of `+name, "a number")},
		{"up", vectorInto(&p.Up, `"up" of `+name)},
		{"gap", into(&p.Gap, `"gap" of `+name, "true or false")},
	})
	if err == nil && !placed {
		err = check.Invalid(`%s has no "at", which is its [x, y, z]`, name)
	}
	return p, err
}

func vectorInto(v *sim.Vec3, name string) reader {
	return func(value json.RawMessage) error {
		numbers, ok := readNumbers(value, 3)
		if !ok {
			return mustBe(name, value, "3 numbers, as [x, y, z]")
		}
		*v = sim.Vec3{X: numbers[0], Y: numbers[1], Z: numbers[2]}
		return nil
	}
}

// readNumbers reads a list of at least three numbers, and at most as many as asked.
func readNumbers(value json.RawMessage, most int) (numbers [4]float64, ok bool) {
	var list []*float64
	if bytes.Count(value, []byte(",")) >= most || json.Unmarshal(value, &list) != nil || len(list) < 3 || slices.Contains(list, nil) {
		return numbers, false
	}
	for i, number := range list {
		numbers[i] = *number
	}
	return numbers, true
}
