package session_test

import (
	seeded "math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/internal/alloctest"
	"github.com/racekit-go/racekit/internal/wireform"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay/session"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// engineRoom is a race of clients with their own engines, on a straight road.
type engineRoom struct {
	*session.Session
	clients []session.Client
	outlets []outlet
	grid    []wireform.Record
}

func newEngineRoom(tb testing.TB, hellos ...wire.Hello) *engineRoom {
	road, err := track.New(track.Layout{Open: true, Route: &track.Route{Line: []track.RoutePoint{{}, {Pos: sim.Vec3{X: 500}}}}})
	require.NoError(tb, err)
	config := raceset.EngineConfig(physics.DefaultProxyConfig(), road)
	config.Race.Laps, config.Race.TimeLimit, config.Race.Countdown = 1, time.Hour, 100*time.Millisecond
	mode := raceset.Mode("engine", config)
	mode.Seats = len(hellos)
	l, err := lobby.New(lobby.DefaultConfig(mode), seeded.NewChaCha8([32]byte{}), time.Unix(0, 0))
	require.NoError(tb, err)
	r := &engineRoom{clients: make([]session.Client, len(hellos)), outlets: make([]outlet, len(hellos))}
	for i := range hellos {
		ticket, err := l.Quick("engine", lobby.Player{})
		require.NoError(tb, err)
		if r.Session == nil {
			r.Session = session.New(l, ticket.Room)
		}
		r.clients[i].Outlet = &r.outlets[i]
		r.clients[i].Greet(&hellos[i], nil)
		r.Attach(&r.clients[i], ticket)
	}
	r.Advance(time.Second, nil)
	for r.outlets[0].Len() > 0 {
		if data := r.outlets[0].Next(); wireform.IsPoses(data) {
			r.grid = slices.Collect(wireform.Poses(data).Records())
		}
	}
	require.Len(tb, r.grid, len(hellos))
	return r
}

func (r *engineRoom) game() session.RaceGame { return r.Room().Game().(session.RaceGame) }

// reportingRoom returns a function that plays 15 ticks for eight clients: five reports from each, and three poses to each.
func reportingRoom(tb testing.TB) func() {
	r := newEngineRoom(tb, slices.Repeat([]wire.Hello{{Poses: true}}, 8)...)
	var data wireform.Poses
	var received wire.Request
	var events []lobby.Event
	game := r.game()
	return func() {
		for range 5 {
			for i := range r.clients {
				data = wireform.NewPoses(data, 1, game.Race().Tick(), 0).Add(&r.grid[game.Car(i)])
				if received.Decode(data) != nil || r.Handle(&r.clients[i], &received) != nil {
					tb.Fatal("a report was refused")
				}
				for r.outlets[i].Next() != nil {
					continue
				}
			}
			events = r.Advance(3*sim.TickTime, events[:0])
		}
	}
}

func BenchmarkPoses(b *testing.B) {
	quarterSecond := reportingRoom(b)
	b.ReportAllocs()
	for b.Loop() {
		quarterSecond()
	}
}

func TestAReportAllocatesAsAnInputDoesAndPosesOnceForAll(t *testing.T) {
	alloctest.NeedPools(t)
	const runs = 100
	count := alloctest.Count(runs, func() func() {
		quarterSecond := reportingRoom(t)
		quarterSecond()
		return quarterSecond
	})
	assert.LessOrEqual(t, count, runs*(5*8*3+3))
}

func TestASessionDismissesAClientWithNoEngineThatWasSeatedAnyway(t *testing.T) {
	r := newEngineRoom(t, wire.Hello{Poses: true}, wire.Hello{})
	assert.ErrorIs(t, r.clients[1].Suits(r.Room().Game(), wire.JoinQuick), wire.ErrVersion)
	assert.Nil(t, r.clients[1].Session())
	assert.NotNil(t, r.clients[0].Session())
}

// FuzzReports checks that no client's poses can close a room, or move another's car.
func FuzzReports(f *testing.F) {
	for _, record := range newEngineRoom(f, wire.Hello{Poses: true}, wire.Hello{Poses: true}).grid {
		record.Pose.Pos[0] += 900
		f.Add([]byte(wireform.NewPoses(nil, 1, 60, 0).Add(&record)))
		record.Flags, record.Age, record.Payload = wireform.AsksRespawn, -128, make([]byte, 32)
		f.Add([]byte(wireform.NewPoses(nil, 1, 1<<32-1, 0).Add(&record)))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		r := newEngineRoom(t, wire.Hello{Poses: true}, wire.Hello{Poses: true})
		var before, after race.View
		r.game().Race().View(&before)
		if err := r.Handle(&r.clients[0], &wire.Request{Poses: data}); err != nil {
			require.Contains(t, []string{"invalid", "malformed"}, wire.ErrorOf(err).Code, "%v", err)
		}
		r.Advance(time.Second, nil)
		require.NoError(t, r.Err())
		r.game().Race().View(&after)
		other := r.game().Car(1)
		require.Equal(t, before.Cars[other].Pose, after.Cars[other].Pose)
	})
}
