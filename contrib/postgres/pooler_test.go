//go:build unix

package postgres_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/contrib/postgres"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/resume"
	checkpointtest "github.com/racekit-go/racekit/resume/storetest"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/scoring/rating"
	boardtest "github.com/racekit-go/racekit/scoring/storetest"
)

// poolerSettings have few connections to the server, so that clients are sure to meet each other's.
const poolerSettings = `[databases]
postgres = host=%s port=5432 user=racekit
[pgbouncer]
unix_socket_dir = %s
listen_port = 5432
auth_type = plain
auth_file = users
pool_mode = transaction
default_pool_size = 2
server_login_retry = 1
`

// pooler starts PgBouncer in transaction mode, on a socket in a temporary folder, and returns the settings that lead to it.
func pooler(t *testing.T) string {
	program, err := exec.LookPath("pgbouncer")
	if err != nil {
		program, err = exec.LookPath("/usr/sbin/pgbouncer")
	}
	need(t, err)
	s := beside(t, "KILL")
	require.NoError(t, os.WriteFile(filepath.Join(s.folder, "users"), []byte(`"racekit" "right"`+"\n"), 0o644))
	require.NoError(t, os.WriteFile(filepath.Join(s.folder, "settings"), fmt.Appendf(nil, poolerSettings, cluster.folder, s.folder), 0o644))
	require.NoError(t, s.run(program, "settings"))
	return at(s) + "password=right "
}

func TestTheStoresConformBehindAPooler(t *testing.T) {
	through := pooler(t)
	boardtest.RunKeyed(t, func(t *testing.T) scoring.KeyedStore { return openWith(t, through).Keyed() })
	boardtest.RunRatings(t, func(t *testing.T) rating.Store { return openWith(t, through).Ratings() })
	checkpointtest.Run(t, func(t *testing.T) resume.Store { return openWith(t, through).Checkpoints("host") })
}

func TestASecondHostOpensBehindAPooler(t *testing.T) {
	through, ctx := pooler(t), t.Context()
	first := openWith(t, through)
	second := first.reopen(t, through)
	replays := [][]byte{{0, '\\', '"', 0xff}, {}}
	require.NoError(t, first.Replays().Save(ctx, lobby.Result{Match: "match", Replays: replays}))
	assert.Equal(t, replays, must(second.Replays().Load(ctx, "match")))
	require.NoError(t, second.Replays().SavePiece(ctx, lobby.Piece{Match: "match", Race: 1, Last: true, Data: []byte{0}}))
	assert.Equal(t, []postgres.Recording{{Race: 1, Pieces: 1, Ended: true}}, must(first.Replays().Recordings(ctx, "match")))
}

// PgBouncer keeps the first client of an outage waiting, and refuses those that come after it.
func TestCallsWaitOutAnOutageBehindAPooler(t *testing.T) {
	through := pooler(t)
	s, pool := openWith(t, through), connect(t, through)
	end := outage(t, crash)
	saved := make(chan error, 1)
	go func() { saved <- s.Checkpoints("host").Save(t.Context(), "room", nil) }()
	eventually(t, "the pooler refuses its clients", func() bool {
		brief, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
		defer cancel()
		var refusal *pgconn.PgError
		return errors.As(pool.Ping(brief), &refusal) && refusal.Code == "08P01"
	})
	defer time.AfterFunc(300*time.Millisecond, end).Stop()
	assert.NoError(t, only(postgres.Open(t.Context(), pool, s.schema)))
	assert.NoError(t, <-saved)
}

func TestAMistakeBehindAPoolerIsNotTakenForAnOutage(t *testing.T) {
	through := pooler(t)
	openWith(t, through)
	for mistake, cause := range map[string]string{
		"password=wrong":  "authentication failed",
		"user=mistyped":   "authentication failed",
		"dbname=mistyped": "no such database",
		"work_mem=1MB":    "unsupported startup parameter",
	} {
		pool := connect(t, through+mistake)
		_, err := postgres.Open(t.Context(), pool, "racekit")
		assert.ErrorContains(t, err, cause)
		assert.EqualValues(t, 1, pool.Stat().NewConnsCount(), mistake)
	}
}
