package host

import (
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/racekit-go/racekit/internal/wireform"
	"github.com/racekit-go/racekit/netplay/wire"
)

// RoundTripStep is the width of each of [Counters.RoundTrips].
const RoundTripStep = 10 * time.Millisecond

// The most that one ping is believed for, so that a faulty client cannot swamp the totals.
const (
	longestTrip               = 10 * time.Second
	mostRollbacks, mostRedone = 100, 10_000
)

// Counters are a host's figures, for metrics. Those that are not of the present only grow.
type Counters struct {
	Rooms, Playing, Connections int // at present

	RequestsIn, BytesIn   int64
	MessagesOut, BytesOut int64 // queued, whether or not a newer one then replaced them
	Refusals              int64 // of requests
	Ejections             int64 // connections closed for being malformed, flooding, silent or slow
	Failures              int64 // rooms that were closed by an error or a panic, or could not be saved, and results and pieces that could not be recorded
	Checkpoints           int64
	StoreErrors           int64 // failed tries at a store, or at the Results or Pieces hook
	// Lateness counts each shard's ticks by how many whole milliseconds late they began. The last counts all later ones too.
	Lateness [101]int64
	// Mismatches counts the times that a client has said that its copy of a race went otherwise than the host's.
	Mismatches int64
	// Overruns counts the times that one room has taken longer than a whole tick.
	Overruns int64
	// Stalled is the shards whose tick is over a second late at present, as when a room's game blocks.
	Stalled int
	// TotalLateness is the sum over the ticks that Lateness counts.
	TotalLateness time.Duration
	// RoundTrips counts those that clients have reported, by whole [RoundTripStep]s. The last counts all longer ones too.
	RoundTrips     [101]int64
	TotalRoundTrip time.Duration
	// Rollbacks counts the times that clients say they have predicted a race anew, and RollbackTicks the ticks that those took back.
	Rollbacks, RollbackTicks int64
	// StoreLag is how long the oldest checkpoint, result or piece that is not yet stored has been waiting, at present.
	StoreLag time.Duration
	// Hangs counts the calls into your code or a store that ran out of time, and the times that a shard has stalled.
	Hangs int64
}

// tally is those of the [Counters] that only grow.
type tally struct {
	requestsIn, bytesIn, messagesOut, bytesOut atomic.Int64
	refusals, ejections, failures              atomic.Int64
	checkpoints, storeErrors                   atomic.Int64
	mismatches, overruns, hangs                atomic.Int64
	lateness                                   [len(Counters{}.Lateness)]atomic.Int64
	roundTrips                                 [len(Counters{}.RoundTrips)]atomic.Int64
	totalLateness, totalRoundTrip              atomic.Int64
	rollbacks, rollbackTicks                   atomic.Int64
}

// hear counts what a client says of itself in a ping.
func (t *tally) hear(p *wireform.Ping) {
	if p.Trip > 0 {
		trip := min(time.Duration(p.Trip)*time.Millisecond, longestTrip)
		t.roundTrips[min(int(trip/RoundTripStep), len(t.roundTrips)-1)].Add(1)
		t.totalRoundTrip.Add(int64(trip))
	}
	if p.Rollbacks > 0 && p.Redone > 0 {
		t.rollbacks.Add(int64(min(p.Rollbacks, mostRollbacks)))
		t.rollbackTicks.Add(int64(min(p.Redone, mostRedone)))
	}
}

// Counters returns the figures so far.
func (h *Host) Counters() Counters {
	t := &h.tally
	h.countPlaying()
	c := Counters{
		Rooms: h.directory.len(), RequestsIn: t.requestsIn.Load(), BytesIn: t.bytesIn.Load(), MessagesOut: t.messagesOut.Load(), BytesOut: t.bytesOut.Load(),
		Refusals: t.refusals.Load(), Ejections: t.ejections.Load(), Failures: t.failures.Load(), Checkpoints: t.checkpoints.Load(),
		StoreErrors: t.storeErrors.Load(), Mismatches: t.mismatches.Load(), Overruns: t.overruns.Load(),
		TotalLateness: time.Duration(t.totalLateness.Load()), TotalRoundTrip: time.Duration(t.totalRoundTrip.Load()),
		Rollbacks: t.rollbacks.Load(), RollbackTicks: t.rollbackTicks.Load(), StoreLag: h.saver.Lag(), Hangs: t.hangs.Load(),
	}
	for _, courier := range h.couriers.all() {
		c.StoreLag = max(c.StoreLag, courier.Lag())
	}
	for i := range c.RoundTrips {
		c.RoundTrips[i] = t.roundTrips[i].Load()
	}
	for i := range c.Lateness {
		c.Lateness[i] = t.lateness[i].Load()
	}
	for _, s := range h.shards {
		c.Playing += int(s.playing.Load())
		if s.stalled.Load() {
			c.Stalled++
		}
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	c.Connections = len(h.peers)
	return c
}

// Ready returns nil if new players should be sent to the host. Or else the error says why not, and matches
// [wire.ErrUnavailable]: it has yet to restore its rooms, is draining, has stopped, or has no shard that ticks.
func (h *Host) Ready() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	var reason string
	switch {
	case h.stopped:
		reason = "it has stopped"
	case h.draining.Load():
		reason = "it is draining"
	case !isClosed(h.ready):
		reason = "it is starting"
	case !slices.ContainsFunc(h.shards, func(s *shard) bool { return !s.stalled.Load() }):
		reason = "every shard has stalled"
	default:
		return nil
	}
	return fmt.Errorf("host: %s: %w", reason, wire.ErrUnavailable)
}

// Healthy returns nil unless a shard has stalled. It passes through a drain and while a store is down, since a restart mends neither.
func (h *Host) Healthy() error {
	if slices.ContainsFunc(h.shards, func(s *shard) bool { return s.stalled.Load() }) {
		return fmt.Errorf("host: a shard has stalled: %w", wire.ErrUnavailable)
	}
	return nil
}
