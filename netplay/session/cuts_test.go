package session_test

import (
	"fmt"
	"math"
	seeded "math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay/session"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// pavedRing generates a round road with wide tarmac verges.
type pavedRing struct{}

func (pavedRing) Generate(uint64) (*track.Track, error) {
	layout := track.Layout{Verge: 20, Outside: track.Tarmac}
	for i := range 200 {
		layout.Waypoints = append(layout.Waypoints, track.Waypoint{Pos: sim.Direction(float64(i) * math.Pi / 100).Scale(200), Left: 6, Right: 6})
	}
	return track.New(layout)
}

func TestAPlayerIsToldWhatACutCost(t *testing.T) {
	config := raceset.DefaultConfig()
	config.Tracks, config.Race.TimeLimit = raceset.Daily(pavedRing{}), 4*time.Second
	l, err := lobby.New(lobby.DefaultConfig(raceset.Mode("rally", config)), seeded.NewChaCha8([32]byte{}), time.Unix(0, 0))
	require.NoError(t, err)
	ticket, err := l.Host("rally", lobby.Player{ID: "p1"})
	require.NoError(t, err)
	s, record := session.New(l, ticket.Room), new(transcript)
	client := &session.Client{Outlet: record, Encoding: wire.JSON}
	s.Attach(client, ticket)
	require.NoError(t, s.Handle(client, &wire.Request{Command: &wire.Command{Kind: wire.CommandStart}}))

	r := ticket.Room.Game().(*raceset.Set).Race()
	for range 8 {
		require.NoError(t, r.SetInput(0, physics.Input{Throttle: physics.Full})) // straight on, over the verge
		s.Heard(client)
		s.Advance(time.Second, nil)
	}
	cost := r.Results()[0].PenaltyTime
	require.Positive(t, cost)
	assert.Contains(t, strings.Join(record.sent, "\n"), fmt.Sprintf(`{"kind":"cut","seat":0,"time":%d}`, cost.Milliseconds()))
}
