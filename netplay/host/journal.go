package host

import (
	"log/slog"
	"sync"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/resume"
	"github.com/racekit-go/racekit/resume/filestore"
)

// journal saves each race's laps away from the tick. A nil journal saves nothing.
type journal struct {
	userData string
	batch    resume.Batch
	logger   *slog.Logger
	laps     chan lap
}

type lap struct {
	race   *journalled
	record *resume.Record
}

// journalled is one race. Only the journal's goroutine touches its files.
type journalled struct {
	start time.Time
	files *filestore.Journal
}

func newJournal(userData string, batch resume.Batch, logger *slog.Logger) (*journal, error) {
	if userData == "" {
		return nil, nil
	}
	probe, err := filestore.NewJournal(userData, time.Now())
	if err != nil || !probe.Enabled() {
		return nil, err
	}
	return &journal{userData: userData, batch: batch, logger: logger, laps: make(chan lap, 4096)}, nil
}

// observer returns what one room is to call after each step.
func (j *journal) observer() func(*race.Race, []race.Event) {
	if j == nil {
		return nil
	}
	var recorder resume.Recorder
	var current *race.Race
	var entry *journalled
	return func(r *race.Race, events []race.Event) {
		if r != current {
			current, entry = r, &journalled{start: time.Now()}
		}
		record, err := recorder.Observe(r, events)
		if err != nil || record == nil {
			j.report(err)
			return
		}
		select {
		case j.laps <- lap{entry, record}:
		default:
			j.logger.Error("a lap was not saved, as the disk is too far behind", "lap", record.Lap)
		}
	}
}

func (j *journal) report(err error) {
	if err != nil {
		j.logger.Error("saving a lap", "error", err)
	}
}

func (j *journal) start() (stop func()) {
	if j == nil {
		return func() {}
	}
	var writer sync.WaitGroup
	writer.Go(func() {
		for l := range j.laps {
			if l.record == nil {
				return
			}
			j.report(j.write(l))
		}
	})
	return func() {
		j.laps <- lap{} // and not close, as a shard that has stalled may yet finish a lap
		writer.Wait()
	}
}

func (j *journal) write(l lap) (err error) {
	defer check.Contain(&err)
	if l.race.files == nil {
		l.race.files, err = filestore.NewJournal(j.userData, l.race.start)
		if err != nil {
			return err
		}
		l.race.files.Batch = j.batch
		for _, warning := range l.race.files.Batch.Warnings(l.record.Grid) {
			j.logger.Warn(warning)
		}
	}
	return l.race.files.Write(l.record)
}
