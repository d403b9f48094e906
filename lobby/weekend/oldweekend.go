package weekend

import (
	"slices"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/scoring/timing"
)

// This file converts a weekend that was saved in version 2 of a room's format.
// That release classified each session by a timing.Session, which it saved beside the race.

// upgrade fills in what an old weekend lacks, once its race has been restored. Only an old weekend has a timing sheet.
// The race is nil if it was over and could not be built again, and is at its first tick if it had to start again.
func (w *Weekend) upgrade(timingSheet []byte) error {
	if len(timingSheet) == 0 {
		return nil
	}
	var sheet timing.Session
	if err := sheet.UnmarshalBinary(timingSheet); err != nil {
		return err
	}
	s, r := &w.state, w.Race()
	for i := range s.Results {
		s.Results[i].Raced = racedFromLines(s.Results[i])
	}
	if s.Phase >= Break || r.Tick() == 0 {
		return nil
	}
	sectors := len(w.track.Splits(r.Config().Sectors)) + 1
	for _, standing := range sheet.Standings() {
		index := w.carNamed(standing.Name)
		splits, err := r.Splits(slices.Index(s.Field, index))
		if err != nil {
			return codec.Corrupt(check.Invalid("the weekend's timing is of other cars than its race"))
		}
		s.Cars[index].Sectors.Splits = splits
		if len(standing.BestSectors) == sectors { // a sheet timed a lap of over 16 sectors as one
			s.Cars[index].Sectors.Best = standing.BestSectors
		}
	}
	return nil
}

// racedFromLines returns a result's Raced as that release gave it.
func racedFromLines(r Result) []scoring.Result {
	results := make([]scoring.Result, len(r.Lines))
	for i, line := range r.Lines {
		results[i] = scoring.Result{
			Name: line.Name, Class: line.Class, Place: line.Place, ClassPlace: line.ClassPlace, Laps: line.Laps, BestLap: line.BestLap,
			Finished: line.Status == scoring.Finished, Retired: line.Status == scoring.Retired, Disqualified: line.Status == scoring.Disqualified,
		}
		if results[i].Finished && r.Kind == Race {
			results[i].Time, results[i].PenaltyTime = line.Time, line.Penalty.Time
		}
	}
	return results
}

// inOldSession reports whether the race is a practice or a qualifying that the old release began. Such a race
// ranks its cars by distance. That cannot be converted, as the race's config is part of its recording.
func (w *Weekend) inOldSession() bool {
	return w.session().Kind != Race && !w.Race().Config().ByBestLap
}

// endOldSession ends such a race at its next step. Race.End would take back the latest laps, which may be best laps.
func (w *Weekend) endOldSession() {
	for number := range w.state.Field {
		_ = w.Race().Retire(number) // refused for a car whose race is over
	}
}
