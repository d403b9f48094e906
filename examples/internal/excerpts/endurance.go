package excerpts

import (
	"context"
	"fmt"
	"time"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/race/rules"
)

func _(bucket objectStore) {
	rules := raceset.CircuitConfig(physics.RacerCar())
	rules.KeepReplay, rules.PieceTime = true, time.Minute

	config := host.DefaultConfig(raceset.Mode("endurance", rules))
	config.Pieces = func(ctx context.Context, p lobby.Piece) error {
		return bucket.Put(ctx, p.Key(), p.Data)
	}
	use(config)
}

func _(ctx context.Context, bucket objectStore, match string, count int) error {
	replay, err := race.OpenPieces(count, func(number int) ([]byte, error) {
		return bucket.Get(ctx, fmt.Sprintf("%s/1/%d", match, number))
	})
	if err != nil {
		return err
	}
	err = replay.With(rules.Book()).Verify(nil)
	if err != nil {
		return err
	}
	return nil
}

// objectStore stands for a studio's own storage.
type objectStore interface {
	Put(ctx context.Context, key string, data []byte) error
	Get(ctx context.Context, key string) ([]byte, error)
}
