package prometheus

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/racekit-go/racekit/netplay/host"
)

// NewCollector returns a host's metrics, whose names start with racekit_. To register several
// hosts of one process, tell them apart with [prometheus.WrapRegistererWith].
func NewCollector(h *host.Host) prometheus.Collector { return collector{h} }

type collector struct{ host *host.Host }

// Describe needs no figures, so that registering never waits for a shard.
func (collector) Describe(out chan<- *prometheus.Desc) {
	for _, m := range metrics(host.Counters{}, false, false, false) {
		out <- m.Desc()
	}
}

func (c collector) Collect(out chan<- prometheus.Metric) {
	for _, m := range metrics(c.host.Counters(), c.host.Ready() == nil, c.host.Draining(), c.host.Full()) {
		out <- m
	}
}

// The upper bounds of the histograms' buckets. A tick is 17 ms, to the millisecond above.
var (
	latenessBounds  = []time.Duration{1 * ms, 2 * ms, 4 * ms, 8 * ms, 12 * ms, 17 * ms, 25 * ms, 34 * ms, 50 * ms, 100 * ms}
	roundTripBounds = []time.Duration{10 * ms, 20 * ms, 30 * ms, 50 * ms, 70 * ms, 100 * ms, 150 * ms, 200 * ms, 300 * ms, 500 * ms, time.Second}
)

const ms = time.Millisecond

func metrics(c host.Counters, ready, draining, full bool) []prometheus.Metric {
	return []prometheus.Metric{
		gauge("rooms", "Rooms that are open.", float64(c.Rooms)),
		gauge("rooms_playing", "Rooms with a game under way.", float64(c.Playing)),
		gauge("connections", "Clients that are connected.", float64(c.Connections)),
		gauge("ready", "1 if new players should be sent to the host.", oneIf(ready)),
		gauge("draining", "1 once a drain has begun.", oneIf(draining)),
		gauge("full", "1 while the host refuses new rooms for its load.", oneIf(full)),

		histogram("tick_lateness_seconds", "How late each shard's ticks began.", c.Lateness[:], ms, c.TotalLateness, latenessBounds),
		counter("overruns_total", "Times that one room took longer than a whole tick.", c.Overruns),
		gauge("stalled_shards", "Shards whose tick is over a second late.", float64(c.Stalled)),

		histogram("round_trip_seconds", "Round trips, as clients report them.", c.RoundTrips[:], host.RoundTripStep, c.TotalRoundTrip, roundTripBounds),
		counter("rollbacks_total", "Times that clients predicted a race anew, as they report.", c.Rollbacks),
		counter("rollback_ticks_total", "Ticks that those rollbacks took back.", c.RollbackTicks),
		counter("mismatches_total", "Times that a client's copy of a race went otherwise than the host's, as clients report.", c.Mismatches),

		counter("requests_total", "Requests from clients.", c.RequestsIn),
		counter("received_bytes_total", "Bytes of those requests.", c.BytesIn),
		counter("messages_total", "Messages that were queued for clients.", c.MessagesOut),
		counter("queued_bytes_total", "Bytes of those messages.", c.BytesOut),
		counter("refusals_total", "Requests that were refused.", c.Refusals),
		counter("ejections_total", "Connections that were closed for being malformed, flooding, silent or slow.", c.Ejections),

		gauge("store_lag_seconds", "The age of the oldest checkpoint, result or piece that is not yet stored.", c.StoreLag.Seconds()),
		counter("checkpoints_total", "Checkpoints that were queued for the store.", c.Checkpoints),
		counter("store_errors_total", "Failed tries at a store, or at the Results or Pieces hook.", c.StoreErrors),
		counter("hangs_total", "Calls into your code or a store that ran out of time, and times that a shard stalled.", c.Hangs),
		counter("failures_total", "Rooms that failed or could not be saved, and results and pieces that could not be recorded.", c.Failures),
	}
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

func describe(name, help string) *prometheus.Desc {
	return prometheus.NewDesc("racekit_"+name, help, nil, nil)
}

func gauge(name, help string, value float64) prometheus.Metric {
	return prometheus.MustNewConstMetric(describe(name, help), prometheus.GaugeValue, value)
}

func counter(name, help string, value int64) prometheus.Metric {
	return prometheus.MustNewConstMetric(describe(name, help), prometheus.CounterValue, float64(value))
}

// histogram gathers counts by whole steps into buckets, whose bounds are whole steps too. The last count has no upper bound.
func histogram(name, help string, counts []int64, step, sum time.Duration, bounds []time.Duration) prometheus.Metric {
	total := func(counts []int64) (n uint64) {
		for _, count := range counts {
			n += uint64(count)
		}
		return n
	}
	buckets := make(map[float64]uint64, len(bounds))
	for _, bound := range bounds {
		buckets[bound.Seconds()] = total(counts[:bound/step])
	}
	return prometheus.MustNewConstHistogram(describe(name, help), total(counts), sum.Seconds(), buckets)
}
