package excerpts

import (
	"context"
	"time"

	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/scoring/boltstore"
)

func _(ctx context.Context, lap time.Duration, now time.Time, replay []byte) error {
	file, err := boltstore.Open("boards.db")
	if err != nil {
		return err
	}
	boards, err := scoring.NewBoards(file)
	if err != nil {
		return err
	}

	best, err := boards.Record(ctx, "monza/gt3", scoring.Entry{Player: "ann", Time: lap, At: now}, replay)
	if err != nil {
		return err
	}
	friends, err := boards.Among(ctx, "monza/gt3", []string{"ann", "bo"})
	if err != nil {
		return err
	}
	use(best, friends)
	return nil
}

func _(config host.Config, file scoring.KeyedStore) error {
	var err error
	config.Boards["rally"], err = scoring.NewDailyBoard(file, "rally")
	if err != nil {
		return err
	}
	return nil
}
