package main

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/examples/internal/clitest"
)

var binary = clitest.Binary(run)

func TestNoArgumentsPrintsASet(t *testing.T) {
	assert.Regexp(t, `(?s)race 1 of 3.*race 3 of 3.*Final standings`, binary.Output(t))
}

func TestTheStandingsAddUpAndASeedRepeats(t *testing.T) {
	file := filepath.Join(t.TempDir(), "set.svg")
	set := clitest.JSON[report](t, binary, "-date", "2026-12-25", "-svg", file)
	require.Len(t, set.Races, 3)
	points := map[string]int{}
	for _, r := range set.Races {
		require.Len(t, r.Results, 8)
		for i, result := range r.Results {
			assert.Equal(t, []int{10, 8, 6, 4, 3, 2, 1, 0}[i], result.Points)
			points[result.Name] += result.Points
		}
	}
	for _, line := range set.Standings {
		assert.Equal(t, points[line.Name], line.Points)
	}
	assert.Contains(t, clitest.SVG(t, file), "ZeroCool")
	assert.Equal(t, set, clitest.JSON[report](t, binary, "-date", "2026-12-25"))
	assert.NotEqual(t, set.Hash, clitest.JSON[report](t, binary, "-date", "2026-12-25", "-seed", "1").Hash)
}

func TestMistakesGiveOneLine(t *testing.T) {
	binary.Refuses(t, map[string][]string{"yesterday": {"-date", "yesterday"}, "-seed": {"-seed", "-1"}})
}
