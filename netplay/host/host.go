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
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/netplay/session"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/resume/asyncstore"
	"github.com/racekit-go/racekit/sim"
)

// Host is a lobby online. It is safe for concurrent use.
type Host struct {
	config    Config
	shards    []*shard
	directory directory
	register  register
	saver     *asyncstore.Saver
	couriers  couriers
	backlog   backlog
	calls     callsUnderWay
	journal   *journal
	heir      *heir // nil unless the store is shared
	quota     session.Quota
	downloads *downloads
	tally     tally
	epoch     time.Time
	ready     chan struct{} // closed once saved rooms are back
	serving   sync.WaitGroup

	placing chan struct{} // a lock, held while a room is restored at the start
	overdue sync.Map      // the ids of the saved rooms that a store is still keeping from being restored
	picking chan struct{} // has a place for each track that is being loaded for a player

	preparations map[string]chan func() // by mode

	started, draining atomic.Bool

	mu      sync.Mutex       // guards all below. Take it after a shard's lock, never before.
	owing   map[string]*room // by id: those with parcels undelivered
	peers   map[*peer]struct{}
	stopped bool
}

// New returns a host, which does nothing until [Host.Run].
func New(config Config) (_ *Host, err error) {
	if err := config.Validate(); err != nil {
		return nil, err
	}
	config.Ratings = maps.Clone(config.Ratings)
	config.Lobby.Modes = config.matchedModes()
	config.Lobby.KeepResults = config.Results != nil || len(config.Ratings) > 0
	config.Lobby.KeepPieces = true // even with no hook, so that the loss of a recording is reported
	h := &Host{config: config, epoch: time.Now(), ready: make(chan struct{}), owing: map[string]*room{}, peers: map[*peer]struct{}{}}
	h.config.Logger = slog.New(&impatientLog{Handler: config.Logger.Handler(), tally: &h.tally})
	h.placing = make(chan struct{}, 1)
	h.picking = make(chan struct{}, maxPicks)
	h.preparations = newPreparations(config)
	for range max(config.Shards, 1) {
		l, err := lobby.New(config.Lobby, rand.Reader, h.epoch)
		if err != nil {
			return nil, err
		}
		h.shards = append(h.shards, newShard(h, l))
	}
	h.directory.open(h.shards, config.Lobby.MaxRooms)
	h.register.rooms, h.register.busy = map[string]string{}, map[string]chan struct{}{}
	h.backlog.matches = map[ladderPlayer][]*unrated{}
	h.quota.Limits = config.Limits
	h.heir = newHeir(config)
	h.downloads = newDownloads()
	h.journal, err = newJournal(config.UserData, config.Batch, h.config.Logger)
	if err != nil {
		return nil, err
	}
	h.saver = asyncstore.New(config.Checkpoints, h.saveFailed)
	h.couriers = h.newCouriers()
	return h, nil
}

// age is the host's clock, in a form that an atomic can hold.
func (h *Host) age() int64 { return int64(time.Since(h.epoch)) }

// Run restores the saved rooms, and ticks until ctx is done. It then saves every room as
// it stands, tells the clients to come back, and waits for them to go. A host runs once.
// If any room or result is left unsaved, the error names it. It returns even if a game, a hook or a store never does.
func (h *Host) Run(ctx context.Context) error {
	already := h.started.Swap(true)
	if already {
		return fmt.Errorf("host: it has been run already: %w", sim.ErrPhase)
	}
	stopJournal := h.journal.start()
	running, stop := context.WithCancel(ctx)
	defer stop()
	h.prepareToday()
	hung, err := h.restoreAll(ctx)
	if err != nil {
		stop()
		h.refuseNewcomers()
	}
	close(h.ready)

	stopped := make([]chan error, len(h.shards))
	for i, s := range h.shards {
		stopped[i] = make(chan error, 1)
		s.due.Store(h.age())
		go func() {
			s.loop(running)
			h.refuseNewcomers() // before any room goes
			stopped[i] <- s.stop()
		}()
	}
	var background sync.WaitGroup
	defer background.Wait()
	background.Go(func() { h.keepRestoring(running, hung) })
	if h.heir != nil {
		background.Go(func() { h.keepInheriting(running) })
	}
	for _, m := range h.preparedModes() {
		background.Go(func() { h.keepPreparing(running, m) })
	}
	if slices.ContainsFunc(h.config.Lobby.Modes, func(m lobby.Mode) bool { return m.SkillRange > 0 }) {
		background.Go(func() { h.keepRegrouping(running) })
	}
	h.watch(running)
	h.refuseNewcomers()
	for i, s := range h.shards {
		err = errors.Join(err, s.awaitStop(stopped[i]))
	}
	h.dismissAll()
	return errors.Join(err, h.waitFor("the disk that laps are saved on", flushTime, stopJournal), h.flush())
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
			if !paused && now-s.due.Load() >= int64(stallTime) {
				s.reportStall()
			}
		}
		h.eachPeer(func(p *peer) {
			st := p.stay.Load()
			stalled := st.shard != nil && st.shard.stalled.Load()
			if stalled && isClosed(st.evicted) { // the shard cannot tell the client
				p.out.close(wire.ErrUnavailable)
			} else if paused || stalled {
				p.heard.Store(min(p.heard.Load()+passed, now))
			} else if now-p.heard.Load() > int64(h.config.Silence) {
				p.out.close(wire.ErrSilent)
			}
		})
	}
}
