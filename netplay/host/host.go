// Package host runs many rooms for clients on any [netplay.Conn].
//
//	h, err := host.New(host.DefaultConfig(raceset.Mode("rally", raceset.DefaultConfig())))
//	http.Handle("/play", ws.Handler{Serve: h.Serve})
//	err = h.Run(ctx)
//
// Each of a host's [Config.Shards] has a goroutine that ticks its rooms, and each connection
// has one to read and one to write. No client, disk or store can make a tick wait.
package host

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/netplay/session"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/resume/asyncstore"
	"github.com/racekit-go/racekit/sim"
)

// flushTime is how long a host that is stopping waits for its stores.
const flushTime = 10 * time.Second

// Host is a lobby online. It is safe for concurrent use.
type Host struct {
	config    Config
	shards    []*shard
	directory directory
	saver     *asyncstore.Saver
	courier   *asyncstore.Saver // for the Results and Pieces hooks, which must not hold up any store
	journal   *journal
	quota     session.Quota
	tally     tally
	epoch     time.Time
	ready     chan struct{} // closed once saved rooms are back
	serving   sync.WaitGroup

	preparations chan func()

	started, draining atomic.Bool

	mu          sync.Mutex       // guards all below. Take it after a shard's lock, never before.
	owing       map[string]*room // by id: those that have closed with results undelivered
	peers       map[*peer]struct{}
	unconfirmed []parcel
	stopped     bool
}

// New returns a host, which does nothing until [Host.Run].
func New(config Config) (_ *Host, err error) {
	if err := config.Validate(); err != nil {
		return nil, err
	}
	config.Lobby.KeepResults, config.Lobby.KeepPieces = config.Results != nil, config.Pieces != nil
	h := &Host{config: config, epoch: time.Now(), ready: make(chan struct{}), owing: map[string]*room{}, peers: map[*peer]struct{}{}}
	h.preparations = make(chan func(), maxPreparations)
	for range max(config.Shards, 1) {
		l, err := lobby.New(config.Lobby, rand.Reader, h.epoch)
		if err != nil {
			return nil, err
		}
		h.shards = append(h.shards, newShard(h, l))
	}
	h.directory.open(h.shards, config.Lobby.MaxRooms)
	h.quota.Limits = session.Limits{Guesses: config.Guesses, Openings: config.Openings}
	h.journal, err = newJournal(config.UserData, config.Batch, config.Logger)
	if err != nil {
		return nil, err
	}
	h.saver, h.courier = asyncstore.New(config.Checkpoints, h.saveFailed), asyncstore.New(nil, h.deliveryFailed)
	return h, nil
}

// age is the host's clock, in a form that an atomic can hold.
func (h *Host) age() int64 { return int64(time.Since(h.epoch)) }

// Run restores the saved rooms, and ticks until ctx is done. It then saves every room as
// it stands, tells the clients to come back, and waits for them to go. A host runs once.
// If any room or result is left unsaved, the error names it.
func (h *Host) Run(ctx context.Context) error {
	already := h.started.Swap(true)
	if already {
		return fmt.Errorf("host: it has been run already: %w", sim.ErrPhase)
	}
	stopJournal := h.journal.start()
	running, stop := context.WithCancel(ctx)
	defer stop()
	h.prepareDay(time.Now())
	err := h.restoreAll(ctx)
	if err != nil {
		stop()
		h.refuseNewcomers()
	}
	close(h.ready)

	var shards sync.WaitGroup
	unsaved := make([]error, len(h.shards))
	for i, s := range h.shards {
		shards.Go(func() {
			s.loop(running)
			h.refuseNewcomers() // before any room goes
			unsaved[i] = s.stop()
		})
	}
	shards.Go(func() { h.keepPreparing(running) })
	h.watch(running)
	shards.Wait()
	h.eachPeer(func(p *peer) { p.out.close(wire.ErrUnavailable) })
	h.serving.Wait()
	stopJournal()

	flush, cancel := context.WithTimeout(context.WithoutCancel(ctx), flushTime)
	defer cancel()
	// A result may be waiting for its checkpoint, and the deletion of that for the result.
	h.saver.Wait(flush)
	return errors.Join(err, errors.Join(unsaved...), h.courier.Close(flush), h.saver.Close(flush))
}

func (h *Host) refuseNewcomers() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.stopped = true
}

// unlessStopping returns a refusal, or ErrUnavailable once the host is stopping. Shards stop one
// by one, so a room that cannot be found by then may only have been saved.
func (h *Host) unlessStopping(refusal error) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if refusal != nil && h.stopped {
		return wire.ErrUnavailable
	}
	return refusal
}

func (h *Host) eachPeer(do func(*peer)) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for p := range h.peers {
		do(p)
	}
}

// watch looks once a second, until ctx is done, for shards that have stalled and clients that have gone silent.
func (h *Host) watch(ctx context.Context) {
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	for last := h.age(); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		now := h.age()
		passed := now - last
		last = now
		paused := passed > int64(time.Second+session.MaxCatchUp) // the whole process, which is no fault of a room or a client
		for _, s := range h.shards {
			if !paused {
				s.checkStall(now)
			}
		}
		h.eachPeer(func(p *peer) {
			if s := p.stay.Load().shard; paused || s != nil && s.stalled.Load() {
				p.heard.Store(min(p.heard.Load()+passed, now))
			} else if now-p.heard.Load() > int64(h.config.Silence) {
				p.out.close(wire.ErrSilent)
			}
		})
	}
}
