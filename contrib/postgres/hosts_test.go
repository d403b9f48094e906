//go:build unix

package postgres_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/contrib/postgres"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/resume"
)

// TestHolder is the other process of the tests below. It saves a checkpoint under the name "host", and waits for its input to close.
func TestHolder(t *testing.T) {
	if os.Getenv("HOLDER_SCHEMA") == "" {
		t.Skip("only other tests run it")
	}
	pool := must(pgxpool.New(t.Context(), os.Getenv("HOLDER_ADDRESS")))
	db := must(postgres.Open(t.Context(), pool, os.Getenv("HOLDER_SCHEMA")))
	fmt.Println(db.Checkpoints("host").Save(t.Context(), "room", []byte("first")))
	_, _ = io.Copy(io.Discard, os.Stdin)
}

// holder starts a process that holds the name "host".
func (s site) holder(t *testing.T, settings string) *os.Process {
	child := exec.Command(os.Args[0], "-test.run=^TestHolder$")
	child.Env = append(os.Environ(), "HOLDER_SCHEMA="+s.schema, "HOLDER_ADDRESS="+address(t, settings))
	input := must(child.StdinPipe())
	output := bufio.NewReader(must(child.StdoutPipe()))
	require.NoError(t, child.Start())
	t.Cleanup(func() {
		_ = input.Close()
		_ = child.Wait()
	})
	require.Equal(t, "<nil>\n", must(output.ReadString('\n')))
	return child.Process
}

func TestASecondHostIsRefusedANameUntilTheFirstIsKilled(t *testing.T) {
	t.Parallel()
	for name, path := range map[string]func(*testing.T) string{"direct": func(*testing.T) string { return "" }, "pooled": pooler} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			through, ctx := path(t), t.Context()
			s := openWith(t, through)
			first := s.holder(t, through)
			store := s.Checkpoints("host")
			config := host.DefaultConfig(raceset.Mode("rally", raceset.DefaultConfig()))
			config.Logger, config.Checkpoints = slog.New(slog.DiscardHandler), store
			bounded, cancel := context.WithTimeout(ctx, 20*time.Second)
			defer cancel()
			err := must(host.New(config)).Run(bounded)
			require.ErrorIs(t, err, resume.ErrNotOwner)
			assert.ErrorContains(t, err, `"host"`)
			assert.Equal(t, [][]byte{[]byte("first")}, must(store.Load(ctx, "room")), "a tool may read")

			require.NoError(t, first.Kill())
			assert.Equal(t, []string{"room"}, must(store.Keys(ctx)))
		})
	}
}

func TestANameIsFreeAsSoonAsItsPoolCloses(t *testing.T) {
	first, ctx := open(t), t.Context()
	require.NoError(t, first.Checkpoints("host").Save(ctx, "room", nil))
	again := must(postgres.Open(ctx, first.pool, first.schema))
	require.NoError(t, again.Checkpoints("host").Save(ctx, "room", nil), "one pool may open it twice")
	first.pool.Close()

	second := first.reopen(t, "")
	second.exec(t, `UPDATE racekit.hosts SET seen = now() + '1 hour'`) // so that only the lock can free it
	bounded, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	assert.NoError(t, second.Checkpoints("host").Delete(bounded, "room"))
}

func TestAHostThatWasCutOffCannotWriteOverItsSuccessor(t *testing.T) {
	t.Parallel()
	path, ctx := newRelay(t), t.Context()
	s := openWith(t, at(path.postmaster))
	first := s.Checkpoints("host")
	require.NoError(t, first.Save(ctx, "room", []byte("first")))
	path.fallSilent()
	successor := s.reopen(t, "")
	second := successor.Checkpoints("host")
	require.NoError(t, second.Save(ctx, "room", []byte("second")))
	successor.pool.Close()

	path.mend()
	assert.ErrorIs(t, first.Save(ctx, "room", []byte("stale")), resume.ErrNotOwner)
	assert.ErrorIs(t, first.Delete(ctx, "room"), resume.ErrNotOwner)
	assert.Equal(t, [][]byte{[]byte("second"), []byte("first")}, must(first.Load(ctx, "room")))
}

func TestAHostKeepsItsNameThroughARestartOfTheDatabase(t *testing.T) {
	s, ctx := open(t), t.Context()
	store := s.Checkpoints("host")
	require.NoError(t, store.Save(ctx, "room", nil))
	outage(t, crash)()
	assert.ErrorIs(t, s.reopen(t, "").Checkpoints("host").Save(ctx, "room", nil), resume.ErrNotOwner)
	s.exec(t, `TRUNCATE racekit.hosts`)
	assert.NoError(t, store.Save(ctx, "room", nil), "even if its row is deleted")
}

func TestASharedRoomIsTakenOnlyFromAHostThatHasGoneAndByOneHost(t *testing.T) {
	s, ctx := open(t), t.Context()
	require.NoError(t, s.SharedCheckpoints().Save(ctx, "room", []byte("first")))
	heirs := []resume.SharedStore{s.reopen(t, "").SharedCheckpoints(), s.reopen(t, "").SharedCheckpoints()}
	_, err := heirs[0].Take(ctx, "room")
	assert.ErrorIs(t, err, resume.ErrNotOwner)
	assert.ErrorIs(t, heirs[0].Save(ctx, "room", nil), resume.ErrNotOwner)
	assert.ErrorIs(t, heirs[0].Delete(ctx, "room"), resume.ErrNotOwner)
	assert.Empty(t, must(heirs[0].Abandoned(ctx)))
	assert.Empty(t, must(heirs[0].Keys(ctx)))
	assert.False(t, must(heirs[0].Take(ctx, "no room")))

	s.pool.Close()
	eventually(t, "the room is abandoned", func() bool { return len(must(heirs[1].Abandoned(ctx))) == 1 })
	taken := make(chan bool)
	for _, heir := range heirs {
		go func() {
			won, _ := heir.Take(ctx, "room")
			taken <- won
		}()
	}
	assert.ElementsMatch(t, []bool{true, false}, []bool{<-taken, <-taken})
	assert.Equal(t, [][]byte{[]byte("first")}, must(heirs[0].Load(ctx, "room")))
}

func TestAHostThatWasCutOffLosesOnlyTheRoomsThatWereTaken(t *testing.T) {
	t.Parallel()
	path, ctx := newRelay(t), t.Context()
	s := openWith(t, at(path.postmaster))
	first, second := s.SharedCheckpoints(), s.reopen(t, "").SharedCheckpoints()
	require.NoError(t, errors.Join(first.Save(ctx, "lost", nil), first.Save(ctx, "kept", nil)))
	path.fallSilent()
	eventually(t, "the room is taken", func() bool {
		taken, _ := second.Take(ctx, "lost")
		return taken
	})
	path.mend()
	assert.ErrorIs(t, first.Save(ctx, "lost", []byte("stale")), resume.ErrNotOwner)
	assert.NoError(t, first.Save(ctx, "kept", []byte("next")))
	assert.Len(t, must(second.Load(ctx, "lost")), 1)
}
