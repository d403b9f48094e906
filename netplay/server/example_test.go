package server_test

import (
	"context"
	"log"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/netplay/server"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/scoring"
)

// These stand in for a studio's own code.
var (
	accounts interface {
		PlayerOf(ctx context.Context, pass string) (id string, err error)
		PayOnce(ctx context.Context, match string, players []lobby.Player, scores []lobby.Score) error
	}
	matchmake func(context.Context, *host.Host, *scoring.Boards) error
)

// This is a whole server, with logins and payouts.
func Example() {
	config := server.DefaultConfig(raceset.Mode("rally", raceset.DefaultConfig()))
	config.Address = ":8080"
	config.Authenticate = func(ctx context.Context, hello wire.Hello) (string, error) {
		return accounts.PlayerOf(ctx, hello.Player) // your login check; or set config.Guests
	}
	config.Results = func(ctx context.Context, result lobby.Result) error {
		return accounts.PayOnce(ctx, result.Match, result.Players, result.Scores) // tried until it succeeds
	}
	if err := server.Run(context.Background(), config); err != nil {
		log.Fatal(err)
	}
}

// A part of your own gets the stores of the parts before it, and the host once that runs.
func ExamplePart() {
	ctx, config := context.Background(), server.DefaultConfig(raceset.Mode("rally", raceset.DefaultConfig()))
	config.Guests = true

	matchmaker := func(_ context.Context, s *server.Server) error {
		boards, err := scoring.NewBoards(s.Scores)
		s.Beside(func(ctx context.Context, h *host.Host) error { return matchmake(ctx, h, boards) })
		return err
	}
	err := server.Run(ctx, config, server.Folder("/var/lib/game"), matchmaker)
	if err != nil {
		log.Fatal(err)
	}
}

func ExampleTLS() {
	ctx, config := context.Background(), server.DefaultConfig(raceset.Mode("rally", raceset.DefaultConfig()))
	config.Guests = true

	config.Address = ":443"
	err := server.Run(ctx, config, server.TLS("/etc/ssl/game.pem", "/etc/ssl/game.key"))
	if err != nil {
		log.Fatal(err)
	}
}
