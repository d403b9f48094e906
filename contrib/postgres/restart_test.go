//go:build unix

package postgres_test

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay"
	"github.com/racekit-go/racekit/netplay/client"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	require.Eventually(t, done, time.Minute, 10*time.Millisecond, what)
}

// outage stops the database, and returns what starts it again.
func outage(t *testing.T, signal string) (end func()) {
	cluster.stop(signal)
	end = sync.OnceFunc(func() { require.NoError(t, cluster.start()) })
	t.Cleanup(end)
	return end
}

func TestEveryWriteThatWasAcknowledgedSurvivesACrashAndNoneIsMadeTwice(t *testing.T) {
	const writers = 4
	s, ctx := open(t), t.Context()
	var acknowledged, unsure [writers]int
	var writes atomic.Int64
	var done atomic.Bool
	var group sync.WaitGroup
	defer group.Wait()
	defer done.Store(true)
	for w := range writers {
		group.Go(func() {
			for !done.Load() {
				err := s.Keyed().Update(ctx, board, fmt.Sprint(w), func(old scoring.Entry, _ bool) scoring.Change {
					old.Points++
					return scoring.Change{Write: true, Entry: old}
				})
				if err == nil {
					acknowledged[w]++
				} else {
					unsure[w]++
				}
				writes.Add(1)
			}
		})
	}
	progress := func() {
		target := writes.Load() + 40
		eventually(t, "writing goes on", func() bool { return writes.Load() > target })
	}
	progress()
	outage(t, crash)()
	progress()
	done.Store(true)
	group.Wait()
	for w := range writers {
		made := must(s.boards().Rank(ctx, board, fmt.Sprint(w))).Points
		assert.GreaterOrEqual(t, made, acknowledged[w])
		assert.LessOrEqual(t, made, acknowledged[w]+unsure[w])
	}
	assert.Equal(t, writers, must(s.boards().Count(ctx, board)))
}

func TestACallWaitsForTheDatabaseAsLongAsItsContextAllows(t *testing.T) {
	store := open(t).Checkpoints("host")
	end := outage(t, shutdown)
	brief, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	assert.ErrorIs(t, store.Save(brief, "room", []byte("first")), context.DeadlineExceeded)

	saved := make(chan error)
	go func() { saved <- store.Save(t.Context(), "room", []byte("second")) }()
	end()
	require.NoError(t, <-saved)
	assert.Equal(t, [][]byte{[]byte("second")}, must(store.Load(t.Context(), "room")))
}

// run starts a host, and returns what stops it.
func run(t *testing.T, config host.Config, current *atomic.Pointer[host.Host]) (stop func()) {
	h := must(host.New(config))
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan error)
	go func() { ended <- h.Run(ctx) }()
	current.Store(h)
	stop = sync.OnceFunc(func() {
		cancel()
		assert.NoError(t, <-ended)
	})
	t.Cleanup(stop)
	return stop
}

func TestAHostLosesNothingWhenTheDatabaseRestarts(t *testing.T) {
	s, ctx := open(t), t.Context()
	rules := raceset.DefaultConfig()
	rules.Races, rules.Banner, rules.KeepReplay, rules.PieceTime = 1, 0, true, 500*time.Millisecond
	rules.Race.Countdown, rules.Race.Laps = 0, 1
	ends := []track.Waypoint{{Left: 15, Right: 15}, {Pos: sim.Vec2{X: 250}, Left: 15, Right: 15}}
	rules.Tracks = raceset.Supplied(must(track.New(track.Layout{Open: true, Waypoints: ends}))) // which a car finishes without steering
	daily := must(scoring.NewBoard(must(s.boards().Daily("rally"))))
	config := host.DefaultConfig(raceset.Mode("rally", rules))
	config.Logger, config.ReconnectTime = slog.New(slog.DiscardHandler), time.Minute
	config.Boards["rally"], config.Checkpoints, config.Pieces = daily, s.Checkpoints("host"), s.Replays().SavePiece
	var result atomic.Pointer[lobby.Result]
	config.Results = func(_ context.Context, r lobby.Result) error {
		result.Store(&r)
		return nil
	}
	var current atomic.Pointer[host.Host]
	stop := run(t, config, &current)

	playing := client.DefaultConfig(func(context.Context, string) (netplay.Conn, error) {
		ours, theirs := netplay.Pipe()
		go current.Load().Serve(ctx, theirs, "")
		return ours, nil
	}, "here")
	playing.Player, playing.Timeout, playing.PredictAll = "ann", time.Minute, false
	ann := must(client.New(playing))
	defer ann.Close()
	require.NoError(t, ann.Join(ctx, wire.Join{Way: wire.JoinQuick, Mode: "rally"}))
	require.NoError(t, ann.Command(wire.Command{Kind: wire.CommandStart}))
	var v client.View
	until := func(what string, done func() bool) {
		eventually(t, what, func() bool {
			_ = ann.Drive(physics.Input{Throttle: physics.Full}) // refused while the link is down
			ann.View(&v)
			return done()
		})
	}
	until("a piece is stored", func() bool { return s.number(t, `SELECT count(*) FROM racekit.pieces`) > 0 })

	// The host is replaced just as the database crashes, so its last checkpoint and the next host's restoring both have to wait.
	outage(t, crash)()
	stop()
	end := outage(t, shutdown)
	stop = run(t, config, &current)
	end()
	until("the room is back", func() bool { return current.Load().Counters().Rooms == 1 })

	// The rest of the race is run with no database at all.
	end = outage(t, crash)
	require.Nil(t, result.Load(), "the race is still on")
	until("the race ends", func() bool { return result.Load() != nil })
	end()
	stop()

	finished := result.Load()
	assert.Equal(t, 1, must(daily.Rank(ctx, finished.Day, "ann")).Rank)
	recordings := must(s.Replays().Recordings(ctx, finished.Match))
	require.Len(t, recordings, 1)
	assert.True(t, recordings[0].Ended)
	replay := must(s.Replays().OpenPieces(ctx, finished.Match, 1))
	require.NoError(t, replay.Verify(nil))
	assert.Equal(t, finished.Races[0], replay.Results())
	assert.Zero(t, current.Load().Counters().Failures)
}
