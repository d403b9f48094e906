package excerpts

import (
	"context"
	"net/http"

	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/netplay/ws"
	"github.com/racekit-go/racekit/resume"
	"github.com/racekit-go/racekit/scoring"
)

func _(ctx context.Context, store resume.Store, board *scoring.Board, checkSession func(context.Context, wire.Hello) (string, error)) error {
	config := host.DefaultConfig(raceset.Mode("rally", raceset.DefaultConfig()))
	config.Checkpoints, config.Boards["rally"], config.Authenticate = store, board, checkSession
	h, err := host.New(config)
	if err != nil {
		return err
	}
	http.Handle("/play", ws.Handler{Serve: h.Serve})
	err = h.Run(ctx)
	if err != nil {
		return err
	}
	return nil
}
