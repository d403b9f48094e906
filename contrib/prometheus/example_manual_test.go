package prometheus_test

import (
	"net/http"

	"github.com/racekit-go/racekit/contrib/prometheus"
	"github.com/racekit-go/racekit/netplay/host"
)

// The code of docs/metrics.md, which is compiled here and not run.

func _(h *host.Host) {
	go http.ListenAndServe("127.0.0.1:9100", prometheus.Handler(h)) //nolint:errcheck // it serves until the process ends
}
