package excerpts

import (
	"context"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/resume"
	"github.com/racekit-go/racekit/resume/asyncstore"
)

func _(ctx context.Context, l *lobby.Lobby, room *lobby.Room, saver *asyncstore.Saver, store resume.Store, id string, data []byte) error {
	data, err := room.AppendBinary(data[:0])
	if err != nil {
		return err
	}
	saver.Save(room.ID(), data)

	damaged, err := resume.Restore(ctx, store, id, func(data []byte) (err error) {
		room, err = l.Restore(data)
		return err
	})
	if err != nil {
		return err
	}
	use(damaged)
	return nil
}
