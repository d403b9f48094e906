package cli_test

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/racekit-go/racekit/examples/internal/cli"
)

func demo(app *cli.App) error {
	laps := app.Int("laps", 3, "how many")
	if err := app.Parse("Shows a file.", "FILE"); err != nil {
		return err
	}
	if app.Arg(0) == "broken" {
		return errors.New("first\nsecond")
	}
	app.Progress("never seen in a pipe")
	return app.JSON([]any{app.Arg(0), *laps, app.Given("laps")})
}

func TestCommandLines(t *testing.T) {
	for args, want := range map[string]struct {
		status         int
		stdout, stderr string
	}{
		"a":         {0, `["a",3,false]` + "\n", ""},
		"a -laps 5": {0, `["a",5,true]` + "\n", ""},
		"-- -a":     {0, `["-a",3,false]` + "\n", ""},
		"-h":        {0, "Usage: demo [flags] FILE\n\nShows a file.\n\nFlags:\n  -laps int\n    \thow many (default 3)\n", ""},
		"":          {2, "", "demo: missing FILE (see -h)\n"},
		"a b":       {2, "", "demo: unexpected argument \"b\" (see -h)\n"},
		"-x":        {2, "", "demo: flag provided but not defined: -x (see -h)\n"},
		"broken":    {1, "", "demo: first; second\n"},
	} {
		var stdout, stderr strings.Builder
		assert.Equal(t, want.status, cli.Run("demo", demo, strings.Fields(args), &stdout, &stderr), args)
		assert.Equal(t, want.stdout, stdout.String(), args)
		assert.Equal(t, want.stderr, stderr.String(), args)
	}
}

func TestAFailedPrintFailsTheRun(t *testing.T) {
	_, closed := io.Pipe()
	closed.Close()
	assert.Equal(t, 1, cli.Run("demo", demo, []string{"-h"}, closed, io.Discard))
}

func ExampleTable() {
	table := cli.NewTable("Driver", ">Time")
	table.Row("Zoë", cli.Clock(59_999_600*time.Microsecond))
	table.Row("Bartholomew", cli.Clock(-754_007*time.Millisecond))
	fmt.Print(table)
	// Output:
	// Driver             Time
	// Zoë            1:00.000
	// Bartholomew  -12:34.007
}
