package main

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/racekit-go/racekit/examples/internal/clitest"
)

var binary = clitest.Binary(run)

func TestEachKindOfRoomStartsByItsRule(t *testing.T) {
	assert.Regexp(t, `(?s)0:19.000  the quick room starts.*race 3: .* wins.*Final standings`, binary.Output(t))
	for _, c := range []struct {
		kind, joins string
		start       int64
		people      int
	}{
		{"quick", "1.234s,20s", 9234, 1}, {"quick", "0,7,14,21,28", 30_000, 5}, {"quick", "0,0,0,0,1,1,1,2,2", 2000, 8},
		{"private", "0s,1m", 62_000, 2}, {"Rookie", "3s,4s", 3000, 1},
	} {
		r := clitest.JSON[report](t, binary, "-kind", c.kind, "-joins", c.joins)
		assert.Equal(t, c.start, r.Start, c)
		assert.Equal(t, c.kind == "quick", r.Ranked, c)
		assert.Len(t, r.Standings, 8)
		for seat, d := range r.Drivers {
			assert.Equal(t, seat >= c.people, d.AI, c)
		}
	}
}

func TestMistakesGiveOneLine(t *testing.T) {
	binary.Refuses(t, map[string][]string{"quick, private": {"-kind", "big"}, `"soon"`: {"-joins", "0s,soon"}, "0 times": {"-joins", ""}, "-1s": {"-joins", "-1s"}})
}
