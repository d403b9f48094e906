package memstore_test

import (
	"fmt"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/scoring/memstore"
	"github.com/racekit-go/racekit/sim"
)

const day = sim.Day(20812)

func fill(b *testing.B, size int) *scoring.Board {
	board, err := scoring.NewBoard(new(memstore.Keyed))
	require.NoError(b, err)
	random := sim.NewRand(0, "entries", 0)
	for n := range size {
		e := scoring.Entry{Day: day, Player: strconv.Itoa(n), Points: random.IntN(31), Time: time.Duration(random.IntN(1e9))}
		if err := board.Record(b.Context(), e); err != nil {
			b.Fatal(err)
		}
	}
	return board
}

func BenchmarkFill(b *testing.B) {
	for _, size := range []int{10_000, 100_000, 1_000_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			for b.Loop() {
				fill(b, size)
			}
		})
	}
}

func BenchmarkAround(b *testing.B) {
	const size = 100_000
	board := fill(b, size)
	for n := 0; b.Loop(); n++ {
		if _, err := board.Around(b.Context(), day, strconv.Itoa(n%size), 5); err != nil {
			b.Fatal(err)
		}
	}
}
