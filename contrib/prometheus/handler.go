// Package prometheus gives a host's figures to Prometheus, and answers health and readiness checks.
//
//	err := server.Run(ctx, config, prometheus.Part("127.0.0.1:9100"))
//
// For a host of your own, serve [Handler]. If you have a registry already, register [NewCollector] with that.
// Figures are read when they are scraped, so they cost a tick nothing.
package prometheus

import (
	"fmt"
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/racekit-go/racekit/netplay/host"
)

// Handler serves three paths. A check answers 200, or 503 and the reason.
//
//   - /metrics has the host's metrics, and those of the Go runtime and the process.
//   - /healthz fails while a shard has stalled. It passes through a drain, so that no race is cut short.
//   - /readyz follows [host.Host.Ready], so it fails from the moment that a drain begins.
//
// Neither check fails for a store that is down, as races go on without one and a restart would lose what is waiting.
func Handler(h *host.Host) http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(NewCollector(h), collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{}))
	mux.Handle("GET /readyz", probe(h.Ready))
	mux.Handle("GET /healthz", probe(h.Healthy))
	return mux
}

type probe func() error

func (p probe) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	if err := p(); err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
		return
	}
	_, _ = fmt.Fprintln(w, "ok")
}
