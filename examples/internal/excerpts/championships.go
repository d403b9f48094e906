package excerpts

import (
	"time"

	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/scoring/championship"
	"github.com/racekit-go/racekit/scoring/timing"
)

func _(session *timing.Session) error {
	var season championship.Season
	err := season.Record(championship.Event{
		Name:    "Monza",
		Results: session.Results(),
		Entries: []championship.Entry{
			{Car: "7", Team: "Red", Drivers: []championship.Driver{{ID: "p1", Name: "Ann"}, {ID: "p2", Name: "Bo"}}},
		},
	})
	if err != nil {
		return err
	}
	report, err := season.Report(championship.DefaultConfig())
	if err != nil {
		return err
	}
	use(report)
	return nil
}

func _(season *championship.Season) error {
	var err error
	monza, ok := season.Event("Monza")
	monza.Rulings = append(monza.Rulings, championship.Ruling{
		Penalty: scoring.Penalty{Name: "7", Time: 10 * time.Second}, Points: -2, Reason: "Collision",
	})
	err = season.Record(monza)
	if err != nil {
		return err
	}
	use(ok)
	return nil
}
