package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/drag"
	"github.com/racekit-go/racekit/examples/internal/clitest"
)

var binary = clitest.Binary(run)

func TestAMatchPrintsSlipsAndRecordsALogThatVerifies(t *testing.T) {
	assert.Regexp(t, `(?s)Run 3 of 3.*R/T.*WIN by.*Match won`, binary.Output(t))
	file := filepath.Join(t.TempDir(), "match.log")
	match := clitest.JSON[report](t, binary, "-cars", "4", "-seed", "5", "-record", file)
	require.Len(t, match.Runs, 3)
	assert.Len(t, match.Runs[0].Lanes, 4)

	data, err := os.ReadFile(file)
	require.NoError(t, err)
	var log drag.Log
	require.NoError(t, log.UnmarshalBinary(data))
	require.NoError(t, log.Verify())
	assert.Equal(t, match.Hash, log.Hash().String())
}

func TestAScriptsReactionLeavesItsETAlone(t *testing.T) {
	prompt, slow := clitest.JSON[times](t, binary, "-launch", "5500"), clitest.JSON[times](t, binary, "-reaction", "400")
	assert.InDelta(t, 11250, prompt.ET, 100)
	assert.Equal(t, times{true, 400, prompt.ET, prompt.Trap}, slow)
	assert.Greater(t, clitest.JSON[times](t, binary, "-launch", "1000", "-reaction", "1").ET, prompt.ET)
}

func TestMistakesGiveOneLine(t *testing.T) {
	binary.Refuses(t, map[string][]string{
		"-cars is 5": {"-cars", "5"}, "-launch": {"-launch", "9000"}, "-shift": {"-shift", "0"}, "-nitrous": {"-nitrous", "6"},
		"-reaction": {"-reaction", "-1"}, "for a match": {"-shift", "7000", "-cars", "3"},
	})
}
