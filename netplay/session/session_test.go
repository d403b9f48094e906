package session_test

import (
	"crypto/rand"
	"fmt"
	"log"
	seeded "math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/drag"
	"github.com/racekit-go/racekit/internal/alloctest"
	"github.com/racekit-go/racekit/internal/sendqueue"
	"github.com/racekit-go/racekit/internal/wireform"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/dragmatch"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay/session"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/sim"
)

// outlet stands for a connection of your own server.
type outlet struct {
	sendqueue.Queue[session.Stream]
}

func (o *outlet) Send(data []byte, s session.Stream) { o.Add(data, s) }
func (o *outlet) Detached(error)                     {}

func Example() {
	l, err := lobby.New(lobby.DefaultConfig(raceset.Mode("rally", raceset.DefaultConfig())), rand.Reader, time.Now())
	if err != nil {
		log.Fatal(err)
	}
	ticket, err := l.Host("rally", lobby.Player{ID: "p1"})
	if err != nil {
		log.Fatal(err)
	}
	s, out := session.New(l, ticket.Room), new(outlet)
	c := &session.Client{Outlet: out, Encoding: wire.JSON}
	s.Attach(c, ticket)
	fmt.Println(s.Handle(c, &wire.Request{Command: &wire.Command{Kind: wire.CommandStart}}))
	s.Advance(time.Second, nil)
	for out.Len() > 0 {
		fmt.Printf("%.9s…\n", out.Next())
	}
	// Output:
	// <nil>
	// {"seated"…
	// {"course"…
	// {"order":…
	// {"state":…
	// {"event":…
	// {"event":…
	// {"event":…
	// {"event":…
	// {"frame":…
}

// fullRoom returns a function that plays three ticks for eight racing clients: an input from each, and a frame to each.
func fullRoom(tb testing.TB) func() {
	config := raceset.DefaultConfig()
	config.Race.Laps, config.Race.TimeLimit = 1000, 100*time.Hour
	l, err := lobby.New(lobby.DefaultConfig(raceset.Mode("rally", config)), seeded.NewChaCha8([32]byte{}), time.Unix(0, 0))
	require.NoError(tb, err)
	var s *session.Session
	clients, outlets := make([]session.Client, 8), make([]outlet, 8)
	for i := range clients {
		ticket, err := l.Quick("rally", lobby.Player{})
		require.NoError(tb, err)
		clients[i].Outlet = &outlets[i]
		if s == nil {
			s = session.New(l, ticket.Room)
		}
		s.Attach(&clients[i], ticket)
	}
	sent := wire.Request{Drive: &wireform.Drive{Course: 1, Inputs: []wireform.Input{{Steer: 40, Throttle: 127}}}}
	var data []byte
	var received wire.Request
	var events []lobby.Event
	return func() {
		sent.Drive.Inputs[0].Number++
		data, _ = sent.Append(data[:0], wire.Msgpack)
		for i := range clients {
			if received.Decode(data) != nil || s.Handle(&clients[i], &received) != nil {
				tb.Fatal("an input was refused")
			}
			for outlets[i].Next() != nil {
				continue
			}
		}
		events = s.Advance(3*sim.TickTime, events[:0])
	}
}

func BenchmarkFrame(b *testing.B) {
	frame := fullRoom(b)
	b.ReportAllocs()
	for b.Loop() {
		frame()
	}
}

func TestAFrameAllocatesThreeTimesForEachInputAndThreeForAllThatIsSent(t *testing.T) {
	alloctest.NeedPools(t)
	const frames = 2000
	count := alloctest.Count(frames, func() func() {
		frame := fullRoom(t)
		for range 1000 { // the start is over, and with it the messages that tell of a new order
			frame()
		}
		return frame
	})
	assert.LessOrEqual(t, count, frames*(8*3+3)+frames/40*16, "and a state every 2 s")
}

func TestTheServersOwnDelayIsNotAClientsSilence(t *testing.T) {
	l, err := lobby.New(lobby.DefaultConfig(dragmatch.Mode("drag", drag.DefaultConfig())), rand.Reader, time.Now())
	require.NoError(t, err)
	ticket, err := l.Quick("drag", lobby.Player{})
	require.NoError(t, err)
	s, c := session.New(l, ticket.Room), &session.Client{Outlet: new(outlet)}
	s.Attach(c, ticket)
	require.NoError(t, s.Handle(c, &wire.Request{Command: &wire.Command{Kind: wire.CommandStart}}))
	dropped := func(elapsed time.Duration) bool {
		return slices.ContainsFunc(s.Advance(elapsed, nil), func(e lobby.Event) bool { return e.Kind == lobby.Disconnected })
	}
	assert.False(t, dropped(time.Second) || dropped(sim.TickTime))
	assert.True(t, dropped(sim.TickTime), "by now its pings would have been read")
}
