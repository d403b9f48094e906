package cluster

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
)

// Node is one host's place in a cluster. It is safe for concurrent use.
type Node struct {
	config           Config
	id               string // new in each process, so that a restarted host is a stranger to its old leases
	directory, saves *ledger
	boards           *boards
	alarms           *alarms
	tombstoneTime    time.Duration
	host             atomic.Pointer[host.Host]
	wake             chan struct{}

	mu      sync.Mutex
	mirror  *mirror
	held    map[string]*holding
	serving context.Context // done once the host is to stop
	// The node's last heartbeat to come back: when NATS stored it, by its own clock, and when it came.
	natsTime, echoed time.Time
}

// Open joins the cluster on a connection, and makes its streams if they are missing. The
// connection should reconnect for ever (nats.MaxReconnects(-1)), and outlive the node.
// Open logs a warning for each unsafe setting that NATS shows it.
func Open(ctx context.Context, conn *nats.Conn, config Config) (*Node, error) {
	return open(ctx, conn, config, tombstoneTime)
}

func open(ctx context.Context, conn *nats.Conn, config Config, tombstoneTime time.Duration) (*Node, error) {
	if err := config.Validate(); err != nil {
		return nil, err
	} else if conn == nil {
		return nil, fmt.Errorf("cluster: %w: the connection is nil", sim.ErrInvalid)
	}
	js, err := jetstream.New(conn)
	if err != nil {
		return nil, fmt.Errorf("cluster: %w", err)
	}
	n := &Node{
		config: config, id: rand.Text(), tombstoneTime: tombstoneTime, alarms: &alarms{logger: config.Logger}, echoed: time.Now(),
		wake: make(chan struct{}, 1), held: map[string]*holding{}, serving: context.Background(), boards: &boards{logger: config.Logger},
	}
	if err := n.openLedgers(ctx, js); err != nil {
		return nil, errors.Join(err, n.Close())
	}
	warn(config.Logger, unsafeInConnection(conn))
	n.directory.spawn(func() { reviewServers(n.directory.ctx, conn, config.Logger) })
	n.directory.tail(n.resetMirror, n.observe)
	n.boards.ledger.feedFollowers(n.boards.close)
	return n, nil
}

func (n *Node) openLedgers(ctx context.Context, js jetstream.JetStream) (err error) {
	n.directory, err = openLedger(ctx, js, n.config, "directory", jetstream.StreamConfig{MaxMsgsPerSubject: 1, AllowMsgTTL: true})
	if err != nil {
		return err
	}
	saves := jetstream.StreamConfig{MaxMsgsPerSubject: keptCheckpoints, AllowMsgTTL: true, AllowRollup: true, MaxAge: checkpointAge}
	n.saves, err = openLedger(ctx, js, n.config, "checkpoints", saves)
	if err != nil {
		return err
	}
	n.boards.ledger, err = openLedger(ctx, js, n.config, "boards", jetstream.StreamConfig{MaxMsgsPerSubject: 1})
	return err
}

// Close stops following the cluster. Call it once Run has returned.
func (n *Node) Close() error {
	for _, l := range []*ledger{n.directory, n.saves, n.boards.ledger} {
		if l != nil {
			l.close()
		}
	}
	n.boards.close()
	return nil
}

// Keyed returns the cluster's leaderboards. A node sees its own results at once, and others' as NATS delivers them.
func (n *Node) Keyed() scoring.KeyedStore { return n.boards }

// HostConfig returns the settings of a host in the cluster, with a leaderboard for each ranked
// mode. Every host needs the same modes. Change what you like but Cluster and Checkpoints.
func (n *Node) HostConfig(modes ...lobby.Mode) host.Config {
	c := host.DefaultConfig(modes...)
	c.Logger = n.config.Logger
	n.configure(&c)
	for _, m := range modes {
		if !m.Ranked {
			continue
		}
		if board, err := scoring.NewDailyBoard(n.Keyed(), m.Name); err != nil {
			c.Logger.Error("a ranked mode has no leaderboard", "mode", m.Name, "error", err)
		} else {
			c.Boards[m.Name] = board
		}
	}
	return c
}

func (n *Node) configure(c *host.Config) {
	c.Cluster = router{n}
	c.Checkpoints = checkpoints{n}
	c.CheckpointInterval = rowInterval // the node takes checkpoints between those, and bundles them
	c.ReconnectTime = 4 * time.Second  // so that a player who is missing keeps the others waiting no longer
	// A room with nobody back may still be running on a host that is cut off, until that gives it up.
	c.Dormancy = n.config.Isolation + n.config.Lease
}

// Run runs a host made from [Node.HostConfig], and gives it the rooms of hosts that have gone.
// When ctx is done, each room is saved as it stands, and handed on. A node runs once.
func (n *Node) Run(ctx context.Context, h *host.Host) error {
	if h == nil || !n.host.CompareAndSwap(nil, h) {
		return fmt.Errorf("cluster: %w: the host is nil, or the node has been run already", sim.ErrInvalid)
	}
	// The heart beats on through the drain, so that no room is taken before its last save.
	alive, stop := context.WithCancel(context.WithoutCancel(ctx))
	tending, stopTending := context.WithCancel(ctx)
	var heart, tenders sync.WaitGroup
	defer heart.Wait()
	defer stop()
	n.mu.Lock()
	n.serving = tending
	n.mu.Unlock()
	defer n.answerCalls(tending, h)()
	heart.Go(func() { n.beat(alive) })
	tenders.Go(func() { n.adoptOrphans(tending, h) })
	tenders.Go(func() { n.advertise(tending, h) })
	tenders.Go(func() { n.keepBundling(tending, h.Offer) })

	err := h.Run(ctx)
	stopTending()
	tenders.Wait()
	handOver, cancel := context.WithTimeout(alive, 10*time.Second)
	defer cancel()
	var mu sync.Mutex
	inParallel(n.holdings(), func(h *holding) {
		if failure := h.do(func(h *holding) error { return n.release(handOver, h) }); failure != nil {
			mu.Lock()
			defer mu.Unlock()
			err = errors.Join(err, fmt.Errorf("cluster: handing on room %s: %w", h.id, failure))
		}
	})
	return err
}

// stopping reports whether the host has given up its rooms, or is about to.
func (n *Node) stopping() bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.serving.Err() != nil
}
