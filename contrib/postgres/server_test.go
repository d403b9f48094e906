//go:build unix

package postgres_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/contrib/postgres"
)

// The signals on which PostgreSQL stops: in good order, or at once and with recovery to do when it next starts.
const shutdown, crash = "INT", "QUIT"

var errNoPrograms = errors.New("PostgreSQL's initdb is not on PATH or in /usr/lib/postgresql: install Debian's package postgresql")

// postmaster is a throwaway cluster, which listens only on a socket in its temporary folder.
type postmaster struct {
	programs, folder string
	owner            *syscall.Credential // since PostgreSQL will not run as root
	process          *exec.Cmd
	lifeline         io.Writer
}

var (
	cluster postmaster
	create  = sync.OnceValue(cluster.create)
	schemas atomic.Int64
)

func TestMain(m *testing.M) {
	m.Run()
	cluster.stop(crash)
	_ = os.RemoveAll(cluster.folder)
}

func (s *postmaster) create() (err error) {
	initdb, err := exec.LookPath("initdb")
	if err != nil {
		found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
		if len(found) == 0 {
			return errNoPrograms
		}
		initdb = found[len(found)-1]
	}
	initdb, err = filepath.EvalSymlinks(initdb)
	if err != nil {
		return err
	}
	s.programs = filepath.Dir(initdb)
	s.folder, err = os.MkdirTemp("", "racekit-pg")
	if err != nil {
		return err
	}
	if err := s.handOver(); err != nil {
		return err
	}
	return s.initialize()
}

// initialize makes an empty cluster, and starts it.
func (s *postmaster) initialize() error {
	initdb := s.command(filepath.Join(s.programs, "initdb"), "-D", "data", "-U", "racekit", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
	if output, err := initdb.CombinedOutput(); err != nil {
		return fmt.Errorf("initdb: %w: %s", err, output)
	}
	return s.start()
}

// handOver gives the folder to an ordinary user, if the tests run as root.
func (s *postmaster) handOver() error {
	if os.Geteuid() != 0 {
		return nil
	}
	nobody, err := user.Lookup("nobody")
	if err != nil {
		return err
	}
	uid, _ := strconv.Atoi(nobody.Uid)
	gid, _ := strconv.Atoi(nobody.Gid)
	s.owner = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
	return os.Chown(s.folder, uid, gid)
}

func (s *postmaster) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.SysProcAttr = s.folder, &syscall.SysProcAttr{Credential: s.owner}
	return cmd
}

// tethered becomes its arguments, beside a watcher that sends them the signal named on its input, or
// SIGQUIT if that just closes. So the server stops even when the tests are killed.
const tethered = `exec 3<&0; (read -r signal <&3; kill -s "${signal:-QUIT}" $$) & exec "$@" 2>>log`

// start does not wait for the server, as the store does that. Without fsync, only a crash of the machine could lose a commit.
func (s *postmaster) start() error {
	return s.run(filepath.Join(s.programs, "postgres"), "-D", "data", "-k", s.folder, "-p", "5432",
		"-c", "listen_addresses=", "-c", "fsync=off", "-c", "shared_buffers=512MB")
}

func (s *postmaster) run(program ...string) (err error) {
	s.process = s.command("sh", append([]string{"-c", tethered, "sh"}, program...)...)
	s.lifeline, err = s.process.StdinPipe()
	if err != nil {
		return err
	}
	return s.process.Start()
}

func (s *postmaster) stop(signal string) {
	if s.process == nil {
		return
	}
	_, _ = fmt.Fprintln(s.lifeline, signal)
	_ = s.process.Wait()
	s.process = nil
}

// need skips a test whose programs are missing, unless they are required.
func need(t testing.TB, missing error) {
	if missing != nil && os.Getenv("RACEKIT_REQUIRE_POSTGRES") == "" {
		t.Skip(missing)
	}
	require.NoError(t, missing)
}

func needCluster(t testing.TB) {
	err := create()
	if errors.Is(err, errNoPrograms) {
		need(t, err)
	}
	require.NoError(t, err)
}

// beside returns the place for another server, which is stopped with a signal as the test ends.
func beside(t *testing.T, signal string) *postmaster {
	needCluster(t)
	s := &postmaster{programs: cluster.programs, folder: must(os.MkdirTemp("", "racekit-pg"))}
	t.Cleanup(func() {
		s.stop(signal)
		_ = os.RemoveAll(s.folder)
	})
	require.NoError(t, s.handOver())
	return s
}

// at returns the settings that lead to a server.
func at(s *postmaster) string { return fmt.Sprintf("host='%s' ", s.folder) }

// address returns a connection string. Settings are further words of it, which replace those before.
func address(t testing.TB, settings string) string {
	needCluster(t)
	return at(&cluster) + "port=5432 user=racekit dbname=postgres pool_max_conns=8 " + settings
}

// connect returns a new pool, as another process would have.
func connect(t testing.TB, settings string) *pgxpool.Pool {
	pool, err := pgxpool.New(context.Background(), address(t, settings))
	require.NoError(t, err)
	t.Cleanup(pool.Close)
	return pool
}

// site is an empty schema.
type site struct {
	*postgres.DB
	pool   *pgxpool.Pool
	schema string
}

func newSchema() string { return fmt.Sprint("test_", schemas.Add(1)) }

func open(t testing.TB) site { return openWith(t, "") }

func openWith(t testing.TB, settings string) site {
	return site{schema: newSchema()}.reopen(t, settings)
}

// reopen opens the site's schema through another pool.
func (s site) reopen(t testing.TB, settings string) site {
	s.pool = connect(t, settings)
	var err error
	s.DB, err = postgres.Open(t.Context(), s.pool, s.schema)
	require.NoError(t, err)
	return s
}

// exec runs SQL in which "racekit." stands for the schema.
func (s site) exec(t testing.TB, sql string, args ...any) {
	_, err := s.pool.Exec(t.Context(), s.sql(sql), args...)
	require.NoError(t, err)
}

func (s site) number(t testing.TB, sql string) (n int) {
	require.NoError(t, s.pool.QueryRow(t.Context(), s.sql(sql)).Scan(&n))
	return n
}

func (s site) sql(sql string) string { return strings.ReplaceAll(sql, "racekit.", s.schema+".") }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
