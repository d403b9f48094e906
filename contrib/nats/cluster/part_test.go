package cluster

import (
	"context"
	"log/slog"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/netplay/server"
)

// serve runs a server in the rig's cluster, and returns its host and what stops it.
func (r *rig) serve() (h *host.Host, stop func()) {
	config := server.DefaultConfig(raceset.Mode("rally", raceset.DefaultConfig()))
	config.Guests, config.Address, config.Logger = true, "127.0.0.1:0", slog.New(slog.DiscardHandler)
	hosts := make(chan *host.Host, 1)
	join := func(ctx context.Context, s *server.Server) error {
		s.Beside(func(_ context.Context, h *host.Host) error {
			hosts <- h
			return nil
		})
		place := DefaultConfig("ws://" + s.Address + "/play")
		place.Replicas = 1
		return Part(r.url, place)(ctx, s)
	}
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	folder := server.Folder(r.TempDir())
	running.Go(func() {
		defer close(hosts)
		assert.NoError(r, server.Run(ctx, config, join, folder))
	})
	stop = func() {
		cancel()
		running.Wait()
	}
	r.Cleanup(stop)
	return <-hosts, stop
}

func TestAsAPartItHasAServerHandItsRoomsOn(t *testing.T) {
	r := newRig(t, "")
	first, stop := r.serve()
	second, _ := r.serve()
	asked := party("", "ann")
	asked.Kind = lobby.Private
	var booking host.Booking
	r.await("a booking", func() bool {
		var err error
		booking, err = first.Reserve(t.Context(), asked)
		return err == nil
	})
	stop()
	r.await("the room to move", func() bool { return len(second.Rooms()) == 1 })
	assert.Equal(t, booking.Code, second.Rooms()[0].Code)
}
