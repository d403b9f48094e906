package filestore

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/racekit-go/racekit/resume"
	"github.com/racekit-go/racekit/resume/internal/switches"
)

// SwitchesFile is the name of the file, in a server's UserData folder, that turns a [Journal] on.
const SwitchesFile = "ResumeRace.json"

func logFolder(userData string) string { return filepath.Join(userData, "Log", "ResumeRace") }

// Journal writes one race's laps, in a new folder under Log/ResumeRace. No player's
// text is part of any path. It is not safe for concurrent use.
type Journal struct {
	// Batch is the commands that it writes. It starts as [resume.DefaultBatch].
	Batch resume.Batch

	switches switches.Switches
	stem     string // of the folder's name
	folder   string // once it has been made
}

// NewJournal reads the switches in a UserData folder, for a race that starts at a time.
// If they are absent or off, the journal writes nothing.
func NewJournal(userData string, start time.Time) (*Journal, error) {
	j := &Journal{Batch: resume.DefaultBatch(), stem: filepath.Join(logFolder(userData), start.UTC().Format("2006-01-02_150405"))}
	file, err := os.Open(filepath.Join(userData, SwitchesFile))
	if errors.Is(err, fs.ErrNotExist) {
		return j, nil
	} else if err != nil {
		return nil, fmt.Errorf("filestore: %w", err)
	}
	defer file.Close()
	j.switches, err = switches.Read(file)
	if err != nil {
		return nil, err
	}
	return j, nil
}

// Enabled reports whether the journal writes anything.
func (j *Journal) Enabled() bool { return j.switches.Enable }

// Folder returns the race's folder, or "" until a lap has been written.
func (j *Journal) Folder() string { return j.folder }

// Write saves a lap's record, and then its two batch files. It waits for the disk,
// so call it away from the tick. If a name cannot go in a batch file, the record is still saved.
func (j *Journal) Write(record *resume.Record) error {
	if !j.switches.Enable || record == nil {
		return nil
	}
	data, err := record.AppendBinary(nil)
	if err != nil {
		return err
	}
	if err := j.makeFolder(); err != nil {
		return fmt.Errorf("filestore: %w", err)
	}
	write := func(ending string, data []byte) error {
		return writeFile(j.folder, fmt.Sprintf("Lap%04d%s", record.Lap, ending), data, 0o666)
	}
	err = write(recordEnding, data)
	if j.switches.DoDebug {
		field, _ := json.MarshalIndent(record.Field, "", "  ") // a valid field always encodes
		err = errors.Join(err, write("_Field.json", field))
	}
	grid, laps, refusal := j.Batch.Files(record.Grid, record.Clock)
	if refusal != nil {
		return errors.Join(err, refusal)
	}
	return errors.Join(err, write("_Grid.ini", grid), write("_Laps.ini", laps))
}

// makeFolder claims a name that no earlier race has.
func (j *Journal) makeFolder() error {
	if j.folder != "" {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(j.stem), 0o777); err != nil {
		return err
	}
	for n := 1; ; n++ {
		name := fmt.Sprintf("%s_%03d", j.stem, n)
		if err := os.Mkdir(name, 0o777); !errors.Is(err, fs.ErrExist) {
			if err == nil {
				j.folder = name
			}
			return cmp.Or(err, syncFolder(filepath.Dir(name)))
		}
	}
}

const recordEnding = ".record"

// SavedLap is a lap that a [Journal] wrote.
type SavedLap struct {
	Race string // the name of its folder, which starts with the race's date and time
	Lap  int
	Path string // of its record
}

// SavedLaps lists those under a UserData folder, by race and then by lap.
func SavedLaps(userData string) ([]SavedLap, error) {
	races, err := os.ReadDir(logFolder(userData))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var laps []SavedLap
	for _, race := range slices.DeleteFunc(races, func(e fs.DirEntry) bool { return !e.IsDir() }) {
		folder := filepath.Join(logFolder(userData), race.Name())
		files, unread := os.ReadDir(folder)
		err = errors.Join(err, unread)
		for _, file := range files {
			lap := SavedLap{Race: race.Name(), Path: filepath.Join(folder, file.Name())}
			if _, other := fmt.Sscanf(file.Name(), "Lap%d", &lap.Lap); other == nil && strings.HasSuffix(file.Name(), recordEnding) {
				laps = append(laps, lap)
			}
		}
	}
	slices.SortFunc(laps, func(a, b SavedLap) int { return cmp.Or(cmp.Compare(a.Race, b.Race), cmp.Compare(a.Lap, b.Lap)) })
	return laps, err
}

// Read returns the lap's record.
func (l SavedLap) Read() (*resume.Record, error) {
	data, err := readFile(l.Path, resume.MaxRecordBytes)
	if err != nil {
		return nil, fmt.Errorf("filestore: %w", err)
	}
	record := new(resume.Record)
	if err := record.UnmarshalBinary(data); err != nil {
		return nil, fmt.Errorf("%s: %w", l.Path, err)
	}
	return record, nil
}
