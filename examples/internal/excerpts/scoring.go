package excerpts

import (
	"time"

	"github.com/racekit-go/racekit/scoring"
)

func _(race1, race2, race3 []scoring.Result) error {
	cfg := scoring.DefaultConfig()
	cfg.BestOf = 8
	table, err := scoring.Standings(cfg, race1, race2, race3)
	if err != nil {
		return err
	}
	grid := scoring.Grid(table)
	use(grid)
	return nil
}

func _(raced []scoring.Result) error {
	final, err := scoring.Penalize(raced,
		scoring.Penalty{Name: "Ann", Time: 5 * time.Second},
		scoring.Penalty{Name: "Bo", Places: 3},
	)
	if err != nil {
		return err
	}
	use(final)
	return nil
}
