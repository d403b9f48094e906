// Package cli is the command-line plumbing that the example binaries share.
//
//	func main() { cli.Main("race", run) }
//
//	func run(app *cli.App) error {
//		seed := app.Uint64("seed", 0, "the `number` that decides luck")
//		if err := app.Parse("Races eight trucks."); err != nil {
//			return err
//		}
//		...
//	}
package cli

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/racekit-go/racekit/sim"
)

// App is one run of a binary: its flags and where it prints.
type App struct {
	*flag.FlagSet
	Out io.Writer // standard output

	args     []string
	progress progress
}

// usageError is a mistake on the command line.
type usageError struct{ error }

// Usagef describes a mistake on the command line, which exits with status 2.
func Usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// Main runs a binary and exits: with 0 on success, 2 for a mistake on the
// command line and 1 for any other error.
func Main(name string, run func(*App) error) {
	os.Exit(Run(name, run, os.Args[1:], os.Stdout, os.Stderr))
}

// Run is Main for tests. It returns the exit status.
func Run(name string, run func(*App) error, args []string, stdout, stderr io.Writer) int {
	out := &stickyWriter{to: stdout}
	app := &App{FlagSet: flag.NewFlagSet(name, flag.ContinueOnError), Out: out, args: args, progress: newProgress(stderr)}
	app.SetOutput(io.Discard)
	err := run(app)
	app.ClearProgress()
	if err == nil || errors.Is(err, flag.ErrHelp) {
		err = out.err
	}
	if err == nil {
		return 0
	}
	line := strings.ReplaceAll(err.Error(), "\n", "; ")
	if errors.As(err, new(usageError)) {
		fmt.Fprintf(stderr, "%s: %s (see -h)\n", name, line)
		return 2
	}
	fmt.Fprintf(stderr, "%s: %s\n", name, line)
	return 1
}

// Parse reads the command line, which must have one argument for each operand
// named, unless that is in brackets, before or after the flags; Arg returns them.
// For -h it prints about and the flags. Return its error from run, whatever it is.
func (a *App) Parse(about string, operands ...string) error {
	var given []string
	for rest := a.args; ; rest = a.Args()[1:] {
		err := a.FlagSet.Parse(rest)
		if errors.Is(err, flag.ErrHelp) {
			a.help(about, operands)
			return err
		}
		if err != nil {
			return usageError{err}
		}
		if a.NArg() == 0 {
			break
		}
		given = append(given, a.Arg(0))
	}
	switch {
	case len(given) > len(operands):
		return Usagef("unexpected argument %q", given[len(operands)])
	case len(given) < len(operands) && !strings.HasPrefix(operands[len(given)], "["):
		return Usagef("missing %s", operands[len(given)])
	}
	return a.FlagSet.Parse(append([]string{"--"}, given...))
}

func (a *App) help(about string, operands []string) {
	usage := strings.Join(append([]string{a.Name(), "[flags]"}, operands...), " ")
	fmt.Fprintf(a.Out, "Usage: %s\n\n%s\n\nFlags:\n", usage, strings.TrimSpace(about))
	a.SetOutput(a.Out)
	a.PrintDefaults()
}

// Day defines a flag that holds a date, by default today's in UTC.
func (a *App) Day(name, usage string) *sim.Day {
	day := new(sim.Day)
	a.TextVar(day, name, sim.DayOf(time.Now().UTC()), usage)
	return day
}

// Given reports whether a flag was on the command line.
func (a *App) Given(name string) bool {
	given := false
	a.Visit(func(f *flag.Flag) { given = given || f.Name == name })
	return given
}

// Printf writes to standard output.
func (a *App) Printf(format string, args ...any) {
	a.ClearProgress()
	fmt.Fprintf(a.Out, format, args...)
}

// JSON writes a value to standard output, on one line.
func (a *App) JSON(value any) error {
	a.ClearProgress()
	return json.NewEncoder(a.Out).Encode(value)
}

// stickyWriter remembers its first failure, so that a full disk fails the run
// without every print being checked.
type stickyWriter struct {
	to  io.Writer
	err error
}

func (w *stickyWriter) Write(p []byte) (n int, err error) {
	if w.err == nil {
		n, w.err = w.to.Write(p)
	}
	return n, w.err
}
