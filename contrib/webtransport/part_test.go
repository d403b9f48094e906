package webtransport_test

import (
	"context"
	"log/slog"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/contrib/webtransport"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay"
	"github.com/racekit-go/racekit/netplay/client"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/netplay/server"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/netplay/ws"
)

func TestAsAPartItGivesAServerBothTransports(t *testing.T) {
	config := server.DefaultConfig(raceset.Mode("rally", raceset.DefaultConfig()))
	config.Address, config.Logger = "127.0.0.1:0", slog.New(slog.DiscardHandler)
	protocols := make(chan int, 16)
	config.Authenticate = func(ctx context.Context, _ wire.Hello) (string, error) {
		protocols <- webtransport.Request(ctx).ProtoMajor
		return "ann", nil
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	play := func(_ context.Context, s *server.Server) error {
		s.Beside(func(ctx context.Context, _ *host.Host) error {
			defer stop()
			dialer := webtransport.Dialer{HeadStart: time.Minute}
			for _, dial := range []func(context.Context, string) (netplay.Conn, error){dialer.Dial, ws.Dial} {
				playing := client.DefaultConfig(dial, "ws://"+s.Address+"/play")
				playing.Timeout = time.Minute
				c, err := client.New(playing)
				if err != nil {
					return err
				}
				assert.NoError(t, c.Join(ctx, wire.Join{Way: wire.JoinHost, Mode: "rally"}))
				_ = c.Close()
			}
			return nil
		})
		return nil
	}
	require.NoError(t, server.Run(ctx, config, webtransport.Part(), server.Folder(t.TempDir()), play))
	assert.Equal(t, []int{3, 1}, []int{<-protocols, <-protocols})
}
