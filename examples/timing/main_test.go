package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/examples/internal/clitest"
)

var binary = clitest.Binary(run)

func save(t *testing.T, text string) string {
	file := filepath.Join(t.TempDir(), "race.csv")
	require.NoError(t, os.WriteFile(file, []byte(text), 0o666))
	return file
}

func TestAFileIsClassifiedAtTheFlag(t *testing.T) {
	file := save(t, "car,class,time\n1,GT,1:40:48.134\n01,GT,2:26\n1,GT,1:12.605\n9,TC,150\n1,GT,143.2\n01,GT,74\n01,GT,74.1\n")
	r := clitest.JSON[report](t, binary, "-crossings", file, "-duration", "2m")
	assert.Equal(t, []result{
		{"1", "GT", 1, 1, 2, 143_200, 70_595, true}, {"01", "GT", 2, 2, 2, 146_000, 72_000, true}, {"9", "TC", 3, 1, 1, 150_000, 150_000, true},
	}, r.Results)
	assert.Equal(t, []string{`Car "01" was read twice at the line on lap 2 (1m14.1s).`}, r.Warnings)
	assert.Regexp(t, `3 +1:40:48.134`, binary.Output(t, "-crossings", file))
	assert.Contains(t, binary.Output(t, "-crossings", file, "-laps", "9"), "end before the leader takes the flag")
}

func TestTimesThatDoNotRunFromTheStartAreQueried(t *testing.T) {
	assert.Contains(t, binary.Output(t, "-crossings", save(t, "7,14:01:10\n7,14:02:20\n7,14:03:31")), "must run from the start")
}

func TestItRunsWithoutAFile(t *testing.T) {
	assert.Len(t, clitest.JSON[report](t, binary).Results, 8)
	assert.Contains(t, binary.Output(t), "not running")
}

func TestMistakesAreNamed(t *testing.T) {
	binary.Refuses(t, map[string][]string{
		"Duration is -1s": {"-duration", "-1s"}, "needs -duration": {"-extra-laps", "1"}, "nowhere.csv": {"-crossings", "nowhere.csv"},
		`line 2: time is "soon"`: {"-crossings", save(t, "car,class,time\n7,GT,soon")},
	})
}

func TestAShortFirstLapCountsAndLeavingTheGridDoesNot(t *testing.T) {
	r := clitest.JSON[report](t, binary, "-crossings", save(t, "7,12\n8,19\n7,102\n8,109\n7,192\n8,199"))
	assert.Equal(t, []result{{"7", "", 1, 1, 3, 192_000, 12_000, true}, {"8", "", 2, 2, 3, 199_000, 19_000, true}}, r.Results)
	r = clitest.JSON[report](t, binary, "-crossings", save(t, "7,2\n8,25\n7,92\n8,115\n7,182\n8,205"))
	assert.Equal(t, []result{{"7", "", 1, 1, 2, 182_000, 90_000, true}, {"8", "", 2, 2, 2, 205_000, 90_000, true}}, r.Results)
	assert.Contains(t, r.Warnings[0], "too soon for a lap")
}
