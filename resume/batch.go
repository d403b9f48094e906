package resume

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/textfile"
)

const (
	gridCommand, lapsCommand = "/editgrid", "/changelaps"
	lapsStep                 = 10 // the most that one command changes
	maxBatchBytes            = 16 << 20
	maxBatchClock            = 10_000 * time.Hour
)

// Batch writes and reads a restart as two files of rFactor's admin commands, one a line.
// An admin runs each with "/batch <file>", at five lines a second.
// They have not been run against an rFactor 2 server.
type Batch struct {
	// TimeCommand moves the event time on by whole seconds. The default is unconfirmed.
	TimeCommand string
}

// DefaultBatch returns the usual commands.
func DefaultBatch() Batch { return Batch{TimeCommand: "/forwardseconds"} }

// Validate reports a TimeCommand that is not one word of its own.
func (b Batch) Validate() error {
	word := b.TimeCommand != "" && isPlain(b.TimeCommand) && !strings.ContainsFunc(b.TimeCommand, unicode.IsSpace)
	taken := strings.EqualFold(b.TimeCommand, gridCommand) || strings.EqualFold(b.TimeCommand, lapsCommand)
	return check.First("resume: Batch", check.That(word && !taken, fmt.Sprintf("TimeCommand is %.40q, want one word of its own", b.TimeCommand)))
}

// isPlain reports whether text can end a line, and be read back as it was.
func isPlain(name string) bool {
	breaks := func(r rune) bool { return r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp) }
	return name == strings.TrimSpace(name) && !strings.ContainsFunc(name, breaks)
}

// Files returns the file that sets the grid, for the warm-up, and the one that gives
// back laps and time, for when the cars stand on the grid. It refuses a name that could
// break its line.
func (b Batch) Files(grid []Slot, clock time.Duration) (gridFile, lapsFile []byte, err error) {
	if err := cmp.Or(b.Validate(), check.First("resume", check.Range("the time", clock, 0, maxBatchClock))); err != nil {
		return nil, nil, err
	}
	seen := map[string]bool{}
	for i, slot := range grid {
		if err := check.First(fmt.Sprintf("resume: slot %d", i+1),
			validateCar(Car{Name: slot.Name, Laps: slot.Laps}, seen),
			check.That(slot.Laps >= 0 && i < maxCars && len(lapsFile) < maxBatchBytes/2, "its laps are negative, or there are too many cars or laps"),
			check.That(isPlain(slot.Name), fmt.Sprintf("the name %.40q has a control character, or a space at one end", slot.Name)),
		); err != nil {
			return nil, nil, err
		}
		gridFile = fmt.Appendf(gridFile, "%s %d %s\r\n", gridCommand, i+1, slot.Name)
		for left := slot.Laps; left > 0; left -= lapsStep {
			lapsFile = fmt.Appendf(lapsFile, "%s +%d %s\r\n", lapsCommand, min(left, lapsStep), slot.Name)
		}
	}
	return gridFile, fmt.Appendf(lapsFile, "%s %d\r\n", b.TimeCommand, int64(clock.Round(time.Second)/time.Second)), nil
}

// Warnings names each car that a server could take for another, as it matches names by prefix.
func (Batch) Warnings(grid []Slot) (warnings []string) {
	sorted := slices.SortedFunc(slices.Values(grid), func(a, b Slot) int {
		return cmp.Or(cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)), cmp.Compare(a.Name, b.Name))
	})
	for i := 1; i < len(sorted); i++ {
		if short, long := sorted[i-1].Name, sorted[i].Name; strings.HasPrefix(strings.ToLower(long), strings.ToLower(short)) {
			warnings = append(warnings, fmt.Sprintf("the name %q is the start of %q, so its commands may reach the wrong car", short, long))
		}
	}
	return warnings
}

// Read returns the grid and the time from the two files, of up to 16 MiB each. Batch files hold no classes.
func (b Batch) Read(gridFile, lapsFile io.Reader) (grid []Slot, clock time.Duration, err error) {
	if err := b.Validate(); err != nil {
		return nil, 0, err
	}
	index := map[string]int{}
	err = eachCommand("grid", gridFile, func(command string, n int, name string) error {
		if _, placed := index[name]; placed || command != gridCommand || n != len(grid)+1 || n > maxCars || name == "" {
			return check.Invalid("want %s %d and a name that is not yet placed", gridCommand, len(grid)+1)
		}
		index[name] = len(grid)
		grid = append(grid, Slot{Name: name})
		return nil
	})
	timed := false
	err = cmp.Or(err, eachCommand("laps", lapsFile, func(command string, n int, name string) error {
		switch i, placed := index[name]; {
		case command == strings.ToLower(b.TimeCommand) && name == "":
			clock, timed = clock+time.Duration(n)*time.Second, true
			return check.Range("the time", clock, 0, maxBatchClock)
		case command != lapsCommand || !placed:
			return check.Invalid("want %s and a name from the grid, or %s", lapsCommand, b.TimeCommand)
		default:
			grid[i].Laps += n
			return cmp.Or(check.Range("the change", n, -lapsStep, lapsStep), check.Range("the car's laps", grid[i].Laps, 0, maxLaps))
		}
	}))
	err = cmp.Or(err, check.First("resume", check.That(len(grid) > 0, "the grid file is empty"), check.That(timed, "the laps file ends before its time")))
	if err != nil {
		return nil, 0, err
	}
	return grid, clock, nil
}

func eachCommand(file string, r io.Reader, do func(command string, n int, name string) error) error {
	all, err := textfile.Read(r, maxBatchBytes)
	if err != nil {
		return fmt.Errorf("resume: the %s file: %w", file, err)
	}
	word := func(s string) (first, rest string) {
		i := strings.IndexAny(s+" ", " \t")
		return s[:i], strings.TrimSpace(s[i:])
	}
	number := 0
	for line := range strings.Lines(all) {
		number++
		command, rest := word(strings.TrimSpace(line))
		if command == "" {
			continue
		}
		digits, name := word(rest)
		n, err := strconv.ParseInt(digits, 10, 32)
		switch {
		case err != nil:
			err = check.Invalid("%.40q is not a command and a whole number", line)
		case strings.ContainsRune(name, utf8.RuneError):
			err = check.Invalid("a character is not UTF-8; save the file as UTF-8")
		default:
			err = do(strings.ToLower(command), int(n), name)
		}
		if err != nil {
			return fmt.Errorf("resume: the %s file, line %d: %w", file, number, err)
		}
	}
	return nil
}
