package main

import (
	"encoding/json"
	"encoding/xml"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/examples/internal/cli"
)

func execute(args ...string) (status int, stdout, stderr string) {
	var out, errs strings.Builder
	status = cli.Run("track", run, args, &out, &errs)
	return status, out.String(), errs.String()
}

func TestNoArgumentsListsThreeTracks(t *testing.T) {
	status, stdout, stderr := execute()
	require.Zero(t, status, stderr)
	assert.Equal(t, 3, strings.Count(stdout, "clockwise"))
}

func TestJSONAndTheSheetHoldThreeTracksADay(t *testing.T) {
	file := filepath.Join(t.TempDir(), "sheet.svg")
	status, stdout, stderr := execute("-date", "2026-12-31", "-days", "2", "-json", "-svg", file)
	require.Zero(t, status, stderr)
	var tracks []struct {
		Date   string
		Race   int
		Length float64 `json:"length_m"`
		Centre [][2]float64
	}
	require.NoError(t, json.Unmarshal([]byte(stdout), &tracks))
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

	svg, err := os.ReadFile(file)
	require.NoError(t, err)
	require.NoError(t, xml.Unmarshal(svg, new(struct{})))
	assert.Equal(t, 6, strings.Count(string(svg), ", race "))
}

func TestMistakesGiveOneLine(t *testing.T) {
	for cause, args := range map[string][]string{
		"2026-02-30": {"-date", "2026-02-30"},
		"-days is 0": {"-days", "0"},
		"tiles":      {"-kind", "oval"},
		"stray":      {"stray"},
		"sheet.svg":  {"-svg", filepath.Join(t.TempDir(), "missing", "sheet.svg")},
	} {
		status, stdout, stderr := execute(args...)
		assert.NotZero(t, status, cause)
		assert.Empty(t, stdout, cause)
		assert.Contains(t, stderr, cause)
		assert.Equal(t, 1, strings.Count(stderr, "\n"), stderr)
	}
}
