package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/examples/internal/clitest"
)

var program = clitest.Binary(run)

func TestEveryCarStopsAndFinishesAndACrashChangesNothing(t *testing.T) {
	args := []string{"-seed", "2", "-cars", "4", "-duration", "4m"}
	r := clitest.JSON[report](t, program, args...)
	require.Len(t, r.Sessions, 3)
	require.Len(t, r.Sessions[2].Results, 4)
	for _, car := range r.Sessions[2].Results {
		assert.Equal(t, []any{true, 1, r.Sessions[1].Results[car.Grid-1].Name}, []any{car.Finished, car.PitStops, car.Name})
	}
	assert.Equal(t, r, clitest.JSON[report](t, program, append(args, "-crash", "2m")...))
}

func TestARedFlagIsPublished(t *testing.T) {
	assert.Contains(t, program.Output(t, "-cars", "2", "-duration", "2m", "-red-flag", "1m"), "flagged: red")
}

func TestAStoppedRaceFromAReversedGridIsEnded(t *testing.T) {
	r := clitest.JSON[report](t, program, "-cars", "4", "-duration", "4m", "-reversed", "2", "-red-flag", "100s", "-end", "110s")
	for _, car := range r.Sessions[2].Results {
		qualifier := r.Sessions[1].Results[car.Grid-1]
		assert.Equal(t, []any{true, car.Class}, []any{car.Finished, qualifier.Class})
		assert.NotEqual(t, car.Name, qualifier.Name)
		assert.LessOrEqual(t, car.Laps, 3)
	}
}

func TestMistakes(t *testing.T) {
	program.Refuses(t, map[string][]string{
		"within the race": {"-crash", "1h"}, "-cars is 0": {"-cars", "0"}, "-duration is 1s": {"-duration", "1s"}, "missing.csv": {"-track", "missing.csv"},
	})
}
