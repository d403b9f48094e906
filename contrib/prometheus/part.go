package prometheus

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/netplay/server"
)

// Part has a server serve [Handler] at an address that players cannot reach, such as "127.0.0.1:9100".
func Part(address string) server.Part {
	return func(_ context.Context, s *server.Server) error {
		listener, err := net.Listen("tcp", address)
		if err != nil {
			return fmt.Errorf("prometheus: %w", err)
		}
		s.Defer(func() error {
			_ = listener.Close() // which fails if it has been served
			return nil
		})
		s.Logger.Info("serving metrics", "url", "http://"+listener.Addr().String()+"/metrics")
		s.Beside(func(ctx context.Context, h *host.Host) error {
			web := &http.Server{Handler: Handler(h), ReadHeaderTimeout: 10 * time.Second}
			defer context.AfterFunc(ctx, func() { _ = web.Close() })()
			if err := web.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
				return fmt.Errorf("prometheus: %w", err)
			}
			return nil
		})
		return nil
	}
}
