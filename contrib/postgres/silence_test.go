//go:build unix

package postgres_test

import (
	"context"
	"io"
	"net"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/contrib/postgres"
	"github.com/racekit-go/racekit/scoring"
)

const socketName = ".s.PGSQL.5432"

// relay is a path to the cluster that can drop everything without a word, as a failed network does.
type relay struct {
	*postmaster
	silent atomic.Bool  // for the connections that are made from here on
	era    atomic.Int64 // connections of an earlier era are silent for good

	mu    sync.Mutex
	conns []net.Conn
}

func newRelay(t *testing.T) *relay {
	r := &relay{postmaster: beside(t, "")}
	listener := must(net.Listen("unix", filepath.Join(r.folder, socketName)))
	context.AfterFunc(t.Context(), func() { // before the pools close, since they would wait for it
		_ = listener.Close()
		r.mend()
	})
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			r.carry(client)
		}
	}()
	return r
}

func (r *relay) carry(client net.Conn) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.conns = append(r.conns, client)
	if r.silent.Load() {
		return
	}
	server, err := net.Dial("unix", filepath.Join(cluster.folder, socketName))
	if err != nil {
		_ = client.Close()
		return
	}
	r.conns = append(r.conns, server)
	era := r.era.Load()
	pass := func(to, from net.Conn) {
		_, _ = io.Copy(eraWriter{to, r, era}, from)
		if r.era.Load() == era {
			_ = to.Close()
		}
	}
	go pass(server, client)
	go pass(client, server)
}

// eraWriter drops what it is given once its era is over.
type eraWriter struct {
	to    io.Writer
	relay *relay
	era   int64
}

func (w eraWriter) Write(data []byte) (int, error) {
	if w.relay.era.Load() != w.era {
		return len(data), nil
	}
	return w.to.Write(data)
}

// loseConnections silences those that exist.
func (r *relay) loseConnections() { r.era.Add(1) }

func (r *relay) fallSilent() {
	r.silent.Store(true)
	r.loseConnections()
}

// mend closes every connection, and lets new ones through.
func (r *relay) mend() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.silent.Store(false)
	for _, conn := range r.conns {
		_ = conn.Close()
	}
}

// backstop is a context that ends long after a call should have given up by itself.
func backstop(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	t.Cleanup(cancel)
	return ctx
}

func TestASilentServerIsGivenUpOn(t *testing.T) {
	t.Parallel()
	path := newRelay(t)
	s, fresh := openWith(t, at(path.postmaster)), connect(t, at(path.postmaster))
	path.fallSilent()
	var group sync.WaitGroup
	group.Go(func() { assert.ErrorContains(t, only(postgres.Open(backstop(t), fresh, s.schema)), "does not answer") })
	group.Go(func() { assert.ErrorContains(t, only(s.boards().Count(backstop(t), board)), "does not answer") })
	group.Wait()
}

func TestALostConnectionIsReplaced(t *testing.T) {
	t.Parallel()
	path := newRelay(t)
	s := openWith(t, at(path.postmaster))
	var process int
	require.NoError(t, s.pool.QueryRow(t.Context(), `SELECT pg_backend_pid()`).Scan(&process))
	path.loseConnections()
	s.reopen(t, "").exec(t, `SELECT pg_terminate_backend($1)`, process)
	assert.NoError(t, s.boards().Set(backstop(t), board, scoring.Entry{Player: "ann"}, nil))
}

func TestASlowStatementIsNotTakenForSilence(t *testing.T) {
	t.Parallel()
	s := open(t)
	s.fill(t, 1)
	s.exec(t, `CREATE FUNCTION racekit.dawdle() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(12.5); RETURN NULL; END';
		CREATE TRIGGER dawdle AFTER DELETE ON racekit.entries EXECUTE FUNCTION racekit.dawdle()`)
	assert.NoError(t, s.boards().Drop(backstop(t), board))
}
