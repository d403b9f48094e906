package race

import (
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	_ "example.com/kit/physics"
)

var points = [...]int{10, 8, 6}

func Report(w io.Writer, start time.Time, laps map[string]int) {
	r := rand.New(rand.NewPCG(1, 2))
	points := points
	points[0]++
	for _, name := range slices.Sorted(maps.Keys(laps)) {
		laps[name] = points[r.IntN(3)]
		fmt.Fprintln(w, name, start.After(time.Time{}))
	}
}
