package nakama

import (
	"context"
	"database/sql"
	"sync"
	"sync/atomic"
	"time"

	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/racekit-go/racekit/netplay/session"
)

// upkeepTime is the pause between one round of a node's upkeep and the next.
const upkeepTime = time.Minute

// node is what the RPC and the matches of one Nakama process share.
type node struct {
	config    *Config
	limits    session.Limits
	quota     session.Quota // by user
	directory *directory
	outbox    *outbox
	overdue   overdueCalls
	stopping  atomic.Bool // the server is in its shutdown grace
	started   sync.Once
}

func newNode(config *Config) *node {
	limits := session.DefaultLimits()
	return &node{
		config: config, limits: limits, quota: session.Quota{Limits: limits},
		directory: newDirectory(config.Lobby.MaxRooms), outbox: newOutbox(config),
	}
}

// enter returns the server as an RPC or a match sees it. The first call starts the node's
// upkeep, which cannot start sooner because Nakama's initializer has no way to its storage.
func (n *node) enter(logger runtime.Logger, nk runtime.NakamaModule) server {
	s := server{logger: logger, nk: nk, overdue: &n.overdue}
	n.started.Do(func() {
		go repeat(func() {
			n.outbox.sweep(s)
			archiveOldBoards(s, n.config)
		})
	})
	return s
}

func repeat(round func()) {
	round()
	time.AfterFunc(upkeepTime, func() { repeat(round) })
}

func (n *node) newMatch(_ context.Context, logger runtime.Logger, _ *sql.DB, nk runtime.NakamaModule) (runtime.Match, error) {
	return &match{node: n, server: n.enter(logger, nk), users: map[string]user{}}, nil
}
