package excerpts

import (
	"context"
	"time"

	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/scoring/rating"
)

func _(ctx context.Context, store rating.Store, boards *scoring.Boards, match rating.Match) error {
	ladder := rating.Ladder{Store: store, Key: "rating/rally"}
	ladder.Season = func(t time.Time) string { return t.Format("2006-01") }

	changes, err := ladder.Record(ctx, match)
	if err != nil {
		return err
	}
	ann, err := ladder.Rating(ctx, "ann", time.Now())
	if err != nil {
		return err
	}
	top, err := boards.Page(ctx, "rating/rally/season/2026-12", 0, 100)
	if err != nil {
		return err
	}
	use(changes, ann, top)
	return nil
}
