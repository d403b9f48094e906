package prometheus_test

import (
	"context"
	"io"
	"log/slog"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/contrib/prometheus"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/netplay/server"
)

func TestAsAPartItServesAServersMetrics(t *testing.T) {
	var log strings.Builder
	var metrics []byte
	config := server.DefaultConfig(raceset.Mode("rally", raceset.DefaultConfig()))
	config.Guests, config.Address, config.Logger = true, "127.0.0.1:0", slog.New(slog.NewTextHandler(&log, nil))
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	scrape := func(_ context.Context, s *server.Server) error {
		url := regexp.MustCompile(`http://\S+/metrics`).FindString(log.String())
		s.Beside(func(context.Context, *host.Host) error {
			defer stop()
			response, err := http.Get(url)
			if err != nil {
				return err
			}
			defer response.Body.Close()
			metrics, err = io.ReadAll(response.Body)
			return err
		})
		return nil
	}
	require.NoError(t, server.Run(ctx, config, prometheus.Part("127.0.0.1:0"), server.Folder(t.TempDir()), scrape))
	assert.Contains(t, string(metrics), "racekit_full 0")
}
