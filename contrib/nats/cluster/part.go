package cluster

import (
	"context"
	"fmt"

	"github.com/nats-io/nats.go"

	"github.com/racekit-go/racekit/netplay/server"
)

// Part has a server share its rooms with others, through the NATS servers at some URLs with commas between.
// The cluster keeps the checkpoints, and the boards too unless another part does.
func Part(urls string, config Config, options ...nats.Option) server.Part {
	return func(ctx context.Context, s *server.Server) error {
		conn, err := nats.Connect(urls, append([]nats.Option{nats.MaxReconnects(-1)}, options...)...)
		if err != nil {
			return fmt.Errorf("cluster: connecting to NATS: %w", err)
		}
		s.Defer(func() error {
			conn.Close()
			return nil
		})
		config.Logger = s.Logger
		node, err := Open(ctx, conn, config)
		if err != nil {
			return err
		}
		s.Defer(node.Close)
		node.configure(&s.Config.Config)
		if s.Scores == nil {
			s.Scores = node.Keyed()
		}
		return nil
	}
}
