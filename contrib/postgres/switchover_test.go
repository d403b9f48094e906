//go:build unix

package postgres_test

import (
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/contrib/postgres"
	"github.com/racekit-go/racekit/scoring"
)

// primaryAndStandby starts a cluster with a schema in it, and a copy that refuses writes until it is promoted.
func primaryAndStandby(t *testing.T) (s site, standby *postmaster) {
	primary := beside(t, crash)
	require.NoError(t, primary.initialize())
	s = openWith(t, at(primary))
	standby = beside(t, crash)
	output, err := standby.command(filepath.Join(standby.programs, "pg_basebackup"),
		"-h", primary.folder, "-p", "5432", "-U", "racekit", "-D", "data", "--checkpoint=fast", "--no-sync").CombinedOutput()
	require.NoError(t, err, "%s", output)
	require.NoError(t, os.WriteFile(filepath.Join(standby.folder, "data", "standby.signal"), nil, 0o644))
	require.NoError(t, standby.start())
	return s, standby
}

func TestWritesFindThePrimaryAfterASwitchover(t *testing.T) {
	t.Parallel()
	s, standby := primaryAndStandby(t)
	ctx := t.Context()

	t.Run("when its address moves", func(t *testing.T) {
		var target atomic.Pointer[string]
		target.Store(&standby.folder)
		config := must(pgxpool.ParseConfig(address(t, "")))
		config.ConnConfig.DialFunc = func(ctx context.Context, network, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, network, filepath.Join(*target.Load(), socketName))
		}
		pool := must(pgxpool.NewWithConfig(ctx, config))
		defer pool.Close()
		db := must(postgres.Open(ctx, pool, s.schema)) // which leaves the pool with a connection to a standby
		target.Store(&s.pool.Config().ConnConfig.Host)
		require.NoError(t, must(scoring.NewBoards(db.Keyed())).Set(ctx, board, scoring.Entry{Player: "ann"}, nil))
		assert.Equal(t, 1, must(s.boards().Count(ctx, board)))
	})

	t.Run("when no host is the primary at first", func(t *testing.T) {
		operator := s.reopen(t, at(standby))
		defer time.AfterFunc(300*time.Millisecond, func() { _, _ = operator.pool.Exec(ctx, `SELECT pg_promote(false)`) }).Stop()
		promoted := s.reopen(t, fmt.Sprint(at(standby), "target_session_attrs=read-write"))
		assert.NoError(t, promoted.Checkpoints("host").Save(ctx, "room", nil))
	})
}
