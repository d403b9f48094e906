package excerpts

import (
	"context"
	"time"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/timeattack"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
)

func _(ctx context.Context, boards *scoring.Boards, day sim.Day, player lobby.Player, replay []byte) error {
	config := timeattack.DefaultConfig()
	referee, err := timeattack.NewReferee(config, boards)
	if err != nil {
		return err
	}

	hosting := host.DefaultConfig(timeattack.Mode(config))
	hosting.Results = referee.Results

	course, err := config.Course(day)
	if err != nil {
		return err
	}
	verdict, err := referee.Submit(ctx, course, player, replay, time.Now())
	if err != nil {
		return err
	}
	record, err := referee.Record(ctx, course)
	if err != nil {
		return err
	}
	use(hosting, verdict, record)
	return nil
}

func _(ghost *timeattack.Ghost, car *race.CarView) {
	pose := ghost.Pose(car.Elapsed)
	body := ghost.At(car.Elapsed)
	gap, known := ghost.Trace().Gap(car)
	splits := ghost.Splits
	use(pose, body, gap, known, splits)
}
