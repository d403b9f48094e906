package excerpts

import (
	"time"

	"github.com/racekit-go/racekit/resume"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/scoring/timing"
)

func _(at time.Duration, rules scoring.Config) error {
	config := timing.DefaultConfig()
	config.Duration, config.Sectors = 40*time.Minute, 3
	session, err := timing.New(config)
	if err != nil {
		return err
	}
	err = session.Add("7", "GT3")
	if err != nil {
		return err
	}
	err = session.Cross("7", timing.Point(1), at)
	if err != nil {
		return err
	}
	tower := session.Standings()
	err = session.End(at)
	if err != nil {
		return err
	}
	table, err := scoring.Standings(rules, session.Results())
	if err != nil {
		return err
	}
	use(tower, table)
	return nil
}

func _(session *timing.Session) error {
	field, clock, err := session.Field(20)
	if err != nil {
		return err
	}
	grid, err := resume.ByClass{}.Grid(field)
	if err != nil {
		return err
	}
	use(clock, grid)
	return nil
}
