package host

import (
	"fmt"
	"log/slog"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/internal/wireform"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/resume/memstore"
	boardstore "github.com/racekit-go/racekit/scoring/memstore"
	"github.com/racekit-go/racekit/scoring/rating"
	"github.com/racekit-go/racekit/sim"
)

// BenchmarkHost ticks 48 full rooms as fast as it can, with a shard for each CPU. The clients
// follow the race and steer at each frame, and every room is saved as usual. An op is one tick of them all.
func BenchmarkHost(b *testing.B) {
	const rooms, seats = 48, 8
	set := raceset.DefaultConfig()
	set.Race.Laps, set.Race.TimeLimit = race.MaxLaps, race.MaxDuration
	config := DefaultConfig(raceset.Mode("rally", set))
	config.Shards, config.Rate, config.MaxQueue = runtime.GOMAXPROCS(0), 1_000_000, 10_000
	config.Checkpoints, config.Logger = new(memstore.Store), slog.New(slog.DiscardHandler)
	h, err := New(config)
	require.NoError(b, err)
	close(h.ready)

	var seated, running sync.WaitGroup
	var conns []netplay.Conn
	for i := range rooms * seats {
		near, far := netplay.Pipe()
		conns = append(conns, near)
		seated.Add(1)
		running.Go(func() { h.Serve(b.Context(), far, "") })
		running.Go(func() { steer(near, i, seated.Done) })
	}
	seated.Wait()
	run := func(ticks int) {
		var shards sync.WaitGroup
		for _, s := range h.shards {
			shards.Go(func() {
				for range ticks {
					s.lock()
					s.tick(time.Now(), sim.TickTime)
					s.unlock()
					runtime.Gosched() // in place of the wait for the next tick
				}
			})
		}
		shards.Wait()
	}
	run(5 * sim.TickRate) // to past the green
	before := h.Counters()
	b.ResetTimer()
	run(b.N)
	b.StopTimer()

	after, ticks := h.Counters(), float64(b.N*rooms)
	b.ReportMetric(ticks/b.Elapsed().Seconds(), "room-ticks/s")
	b.ReportMetric(float64(after.RequestsIn-before.RequestsIn)/ticks, "inputs/room-tick")
	assert.Equal(b, []int{rooms, rooms * seats, 0}, []int{after.Playing, after.Connections, int(after.Refusals)})
	for _, conn := range conns {
		_ = conn.Close()
	}
	running.Wait()
}

// steer plays as one client until its connection closes.
func steer(conn netplay.Conn, number int, seated func()) {
	send := func(r wire.Request) {
		data, _ := r.Append(nil, wire.Msgpack)
		_ = conn.Write(data)
	}
	send(wire.Request{Hello: &wire.Hello{Version: wire.Version, Player: fmt.Sprint(number), Predict: true}})
	send(wire.Request{Join: &wire.Join{Way: wire.JoinQuick, Mode: "rally"}})
	input := wireform.Input{Throttle: 127}
	for {
		data, err := conn.Read()
		var m wire.Message
		if err != nil || m.Decode(data) != nil {
			return
		}
		switch {
		case m.Seated != nil:
			seated()
		case m.Course != nil:
			send(wire.Request{Follow: &wireform.Follow{Course: m.Course.ID}})
		case m.Frame != nil:
			input.Number++
			input.Steer = int8((input.Number*7+int64(number)*31)%200 - 100)
			send(wire.Request{Drive: &wireform.Drive{Course: m.Frame.Course, Inputs: []wireform.Input{input}}})
		}
	}
}

// BenchmarkJoinBySkill has a client join and leave among 10,000 waiting rooms on four shards. Its rating is read from memory.
func BenchmarkJoinBySkill(b *testing.B) {
	const rooms, apart = 10_000, 150
	config := DefaultConfig(raceset.Mode("rally", raceset.DefaultConfig()))
	config.Shards, config.Lobby.MaxRooms, config.Rate = 4, rooms, 1_000_000
	config.Ratings["rally"] = rating.Ladder{Store: new(boardstore.Keyed), Key: "rating"}
	h, err := New(config)
	require.NoError(b, err)
	close(h.ready)
	for i := range rooms {
		waiting := lobby.Reservation{Mode: "rally", Players: []lobby.Player{{Skill: 1 + (i-rooms/2)*apart}}}
		_, err := h.Reserve(b.Context(), waiting) // a guest keeps the skill that the backend gives
		require.NoError(b, err)
	}
	near, far := netplay.Pipe()
	defer near.Close()
	go h.Serve(b.Context(), far, "")
	send := func(r wire.Request) {
		data, _ := r.Append(nil, wire.Msgpack)
		_ = near.Write(data)
	}
	ask := func(r wire.Request) {
		send(r)
		data, err := near.Read()
		var m wire.Message
		if err != nil || m.Decode(data) != nil || m.Error != nil {
			b.Fatal(err, m.Error)
		}
	}
	ask(wire.Request{Hello: &wire.Hello{Version: wire.Version, Player: "new"}})
	for b.Loop() {
		ask(wire.Request{Join: &wire.Join{Way: wire.JoinQuick, Mode: "rally"}})
		send(wire.Request{Command: &wire.Command{Kind: wire.CommandLeave}})
	}
	assert.Equal(b, rooms, h.directory.len())
}
