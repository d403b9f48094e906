package main

import (
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/examples/internal/clitest"
)

var binary = clitest.Binary(run)

func TestNoArgumentsListsThreeTracks(t *testing.T) {
	assert.Equal(t, 3, strings.Count(binary.Output(t), "clockwise"))
}

func TestJSONAndTheSheetHoldThreeTracksADay(t *testing.T) {
	file := filepath.Join(t.TempDir(), "sheet.svg")
	tracks := clitest.JSON[[]struct {
		Date   string
		Race   int
		Length float64 `json:"length_m"`
		Centre [][2]float64
	}](t, binary, "-date", "2026-12-31", "-days", "2", "-svg", file)
	require.Len(t, tracks, 6)
	for i, road := range tracks {
		assert.Equal(t, []string{"2026-12-31", "2027-01-01"}[i/3], road.Date)
		assert.Equal(t, i%3+1, road.Race)
		length := 0.0
		for j, p := range road.Centre {
			next := road.Centre[(j+1)%len(road.Centre)]
			length += math.Hypot(next[0]-p[0], next[1]-p[1])
		}
		assert.InDelta(t, road.Length, length, 0.1)
	}
	assert.Equal(t, 6, strings.Count(clitest.SVG(t, file), ", race "))
}

func TestMistakesGiveOneLine(t *testing.T) {
	binary.Refuses(t, map[string][]string{
		"2026-02-30": {"-date", "2026-02-30"},
		"-days is 0": {"-days", "0"},
		"tiles":      {"-kind", "oval"},
		"stray":      {"stray"},
		"sheet.svg":  {"-svg", filepath.Join(t.TempDir(), "missing", "sheet.svg")},
	})
}
