// Resume interrupts a multi-class race and resumes it from its files, or builds the restart grid for a field.
package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/racekit-go/racekit/examples/internal/cli"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/resume"
	"github.com/racekit-go/racekit/resume/filestore"
)

const about = `Runs a three-class race, loses it part-way as a crash would, and resumes it from the files that it left.
With -field, it only builds the restart grid for a CSV file of name, class, laps and fraction of the lap.

Examples:
  resume -dir UserData -lap 5
  resume -field standings.csv`

const crashAt = 6 * time.Minute

func main() { cli.Main("resume", run) }

func run(app *cli.App) error {
	dir := app.String("dir", "", "the server's UserData `folder` (default: a temporary one)")
	lap := app.Int("lap", 0, "the `lap` to resume from (default: the last that was saved)")
	field := app.String("field", "", "build the grid for the field in this CSV `file`")
	asJSON := app.Bool("json", false, "print JSON")
	if err := app.Parse(about); err != nil {
		return err
	}
	if *field != "" {
		if app.Given("dir") || app.Given("lap") {
			return cli.Usagef("-dir and -lap are for a race; leave out either them or -field")
		}
		return showField(app, *field, *asJSON)
	}
	if *dir == "" {
		temporary, err := os.MkdirTemp("", "racekit")
		if err != nil {
			return err
		}
		defer os.RemoveAll(temporary)
		*dir = temporary
	}

	folder, err := raceUntilTheCrash(*dir)
	if err != nil {
		return err
	}
	// From here on, nothing is known but the settings and the files.
	record, err := pickLap(*dir, filepath.Base(folder), *lap)
	if err != nil {
		return err
	}
	config, road, entries, err := settings()
	if err != nil {
		return err
	}
	restart, err := resume.NewRestart(record, config, road, entries)
	if err != nil {
		return err
	}
	// With people in the race, call restart.Arrive for each, until restart.Missing is empty.
	r, err := restart.Start()
	if err != nil {
		return err
	}
	var events []race.Event
	for r.Phase() != race.Over { // the countdown, the formation lap, and then the rest of the race
		events = r.Step(events[:0])
	}

	if *asJSON {
		return app.JSON(reportOf(record.Grid, r.Results()))
	}
	app.Printf("The race was lost at %s. Its laps were saved in %s.\n\n", cli.Clock(crashAt), folder)
	app.Printf("Restart grid for lap %d, at %s\n%s\n", record.Lap, cli.Clock(record.Clock), gridTable(record.Field, record.Grid))
	app.Printf("Results\n%s", resultsTable(r.Results()))
	return nil
}

// raceUntilTheCrash returns the folder of the race's laps.
func raceUntilTheCrash(userData string) (string, error) {
	switches := filepath.Join(userData, filestore.SwitchesFile)
	if _, err := os.Stat(switches); errors.Is(err, fs.ErrNotExist) {
		if err := errors.Join(os.MkdirAll(userData, 0o777), os.WriteFile(switches, []byte(`{"enable": true, "doDebug": false}`), 0o666)); err != nil {
			return "", err
		}
	}
	journal, err := filestore.NewJournal(userData, time.Now())
	if err != nil {
		return "", err
	}
	if !journal.Enabled() {
		return "", fmt.Errorf(`%s has "enable" false, so no lap would be saved`, switches)
	}
	config, road, entries, err := settings()
	if err != nil {
		return "", err
	}
	r, err := race.New(config, road, entries)
	if err != nil {
		return "", err
	}
	var recorder resume.Recorder
	var events []race.Event
	for range (config.Countdown + crashAt) / (time.Second / 60) {
		events = r.Step(events[:0])
		record, err := recorder.Observe(r, events)
		if err := errors.Join(err, journal.Write(record)); err != nil {
			return "", err
		}
	}
	return journal.Folder(), nil
}

func pickLap(userData, raceName string, lap int) (*resume.Record, error) {
	saved, err := filestore.SavedLaps(userData)
	if err != nil {
		return nil, err
	}
	saved = slices.DeleteFunc(saved, func(s filestore.SavedLap) bool { return s.Race != raceName })
	for _, s := range slices.Backward(saved) {
		if lap == 0 || s.Lap == lap {
			return s.Read()
		}
	}
	return nil, cli.Usagef("-lap is %d; laps 1 to %d were saved", lap, len(saved))
}
