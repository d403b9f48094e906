package nakama_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/contrib/nakama"
	"github.com/racekit-go/racekit/internal/wireform"
	"github.com/racekit-go/racekit/netplay/session"
	"github.com/racekit-go/racekit/netplay/wire"
)

var hostDrag = wire.Join{Way: wire.JoinHost, Mode: "drag"}

// pair returns a waiting private match of two, whose handshakes no longer count towards their rates.
func (s *server) pair() (m *match, ann, bob *client) {
	m = must(s.find("ann", hostDrag))
	ann = m.join("ann", nil)
	bob = m.join("bob", map[string]string{"code": ann.state.Code})
	m.play(after(time.Second), ann, bob)
	return m, ann, bob
}

func (c *client) humans() (n int) {
	for _, seat := range c.state.Seats {
		if seat.Occupant == "human" {
			n++
		}
	}
	return n
}

func TestRequestsOnTheirWayAtADismissalDoNotCloseTheSocket(t *testing.T) {
	for why, dismiss := range map[string]func(*match, *client, *client){
		"leaving":   func(_ *match, _, bob *client) { bob.do(wire.CommandLeave) },
		"malformed": func(_ *match, _, bob *client) { bob.write(nakama.OpCode, []byte{0xdd, 0xff, 0xff, 0xff, 0xff}) },
		"replaced":  func(m *match, _, _ *client) { m.join("bob", nil) },
		"silent":    func(m *match, ann, _ *client) { m.play(after(11*time.Second), ann) },
		"flood":     func(_ *match, _, bob *client) { bob.ping(100) },
		"the room's end": func(_ *match, ann, bob *client) {
			ann.do(wire.CommandLeave)
			bob.do(wire.CommandLeave)
		},
	} {
		t.Run(why, func(t *testing.T) {
			serve(t, func(t *testing.T, s *server) {
				m, ann, bob := s.pair()
				dismiss(m, ann, bob)
				m.tick(time.Second / 60)
				pongs := bob.pongs
				bob.ping(1)
				require.False(t, bob.cutOff)
				m.play(after(25*time.Second), ann, bob)
				assert.False(t, bob.cutOff)
				assert.InDelta(t, pongs, bob.pongs, 48, "it is answered no more")
				m.play(after(4*time.Second), ann)
				m.play(func() bool { return bob.kicked }, ann)
			})
		})
	}
}

func TestASessionThatIsStillInTheMatchComesBackByAHello(t *testing.T) {
	serve(t, func(t *testing.T, s *server) {
		m, ann, bob := s.pair()
		m.play(after(11*time.Second), ann)
		require.Equal(t, "reconnecting", ann.state.Seats[1].Presence)
		bob.greet()
		m.play(after(time.Minute), ann, bob)
		assert.Equal(t, "connected", bob.state.Seats[1].Presence)
		assert.Equal(t, []string{"silent"}, bob.refusals)
		assert.False(t, bob.cutOff)
	})
}

func TestAUserHasOneSeatAndFewSessionsLinger(t *testing.T) {
	serve(t, func(t *testing.T, s *server) {
		m, ann, first := s.pair()
		for range 20 {
			m.join("bob", map[string]string{"code": ann.state.Code})
		}
		members := 0
		for _, c := range m.clients {
			if c.member {
				members++
			}
		}
		assert.Equal(t, 2*len(ann.state.Seats), members)
		assert.True(t, first.kicked)

		replaced, latest := m.clients[fmt.Sprint(s.sessions-1)], m.clients[fmt.Sprint(s.sessions)]
		replaced.greet()
		m.play(after(time.Second), ann, replaced)
		assert.Equal(t, []string{"replaced"}, latest.refusals)
		assert.Equal(t, 2, ann.humans())
	})
}

func TestWhoeverFillsNakamasInputQueueIsPutOut(t *testing.T) {
	for _, opCode := range []int64{nakama.OpCode, nakama.OpCode + 1} {
		serve(t, func(t *testing.T, s *server) {
			m, ann, bob := s.pair()
			fill := func() {
				for range 300 {
					bob.write(opCode, []byte(`{"drive":{}}`))
				}
				m.play(after(2*time.Second), ann)
			}
			ann.ping(60)
			m.tick(time.Second / 60)
			fill()
			assert.Equal(t, []string{"flood"}, bob.refusals)
			fill()
			assert.True(t, bob.kicked)
			assert.Empty(t, ann.refusals)
		})
	}
}

func TestTheLimitsAreAHosts(t *testing.T) {
	serve(t, func(t *testing.T, s *server) {
		for range session.DefaultLimits().Openings {
			_, err := s.find("pest", hostDrag)
			require.NoError(t, err)
		}
		_, err := s.find("pest", hostDrag)
		assert.ErrorContains(t, err, "too_many_rooms: ")
	})
}

func TestTheHandshakeIsAHosts(t *testing.T) {
	serve(t, func(t *testing.T, s *server) {
		m := must(s.find("ann", hostDrag))
		ann, _ := m.attempt("ann", nil)
		ann.enter()
		ann.send(wire.Request{Hello: &wire.Hello{Version: wire.Version + 1}})
		m.tick(time.Second / 60)
		require.Equal(t, []string{"version"}, ann.refusals)
		ann.leave()
		m.tick(time.Second / 60)
		require.False(t, m.stopped(), "the room waits for the player")
		assert.Empty(t, m.join("ann", nil).refusals)
	})
	serve(t, func(t *testing.T, s *server) {
		m, ann, bob := s.pair()
		bob.write(nakama.OpCode, []byte(`{"drive":{"inputs":[{"steer":1000}]}}`))
		bob.send(wire.Request{Hello: &wire.Hello{Version: wire.Version}})
		m.play(after(time.Second), ann, bob)
		assert.Equal(t, []string{"invalid", "phase"}, bob.refusals)
		assert.Equal(t, "connected", ann.state.Seats[1].Presence)
	})
}

func TestTheServersOwnDelayIsHeldAgainstNobody(t *testing.T) {
	const stall = 12 * time.Second
	t.Run("as silence", func(t *testing.T) {
		serve(t, func(t *testing.T, s *server) {
			m, ann, bob := s.pair()
			cy, _ := m.attempt("cy", map[string]string{"code": ann.state.Code})
			cy.enter()
			m.tick(stall)
			cy.greet()
			m.play(after(time.Second), ann, bob, cy)
			assert.Equal(t, [][]string{nil, nil, nil}, [][]string{ann.refusals, bob.refusals, cy.refusals})
			assert.Equal(t, 3, ann.humans())
		})
	})
	t.Run("as a match that nobody came to", func(t *testing.T) {
		serve(t, func(t *testing.T, s *server) {
			m := must(s.find("ann", quick))
			m.tick(stall)
			assert.False(t, m.stopped())
		})
	})
	t.Run("as a drop in drag", func(t *testing.T) {
		serve(t, func(t *testing.T, s *server) {
			m, ann, bob := s.pair()
			ann.do(wire.CommandStart)
			m.play(after(time.Second), ann, bob)
			m.tick(time.Second)
			for range 6 { // until the next ping is due
				m.tick(time.Second / 60)
				require.Equal(t, "connected", ann.state.Seats[1].Presence)
			}
		})
	})
	t.Run("as a flood", func(t *testing.T) {
		serve(t, func(t *testing.T, s *server) {
			m, ann, bob := s.pair()
			m.tick(stall)
			for range 3 { // the requests of the delay
				for range 120 {
					bob.send(wire.Request{Drive: &wireform.Drive{}})
				}
				m.tick(time.Second / 60)
			}
			m.play(after(2*stall), ann, bob)
			assert.Empty(t, bob.refusals)
			bob.ping(100)
			m.play(after(time.Second), ann)
			assert.Equal(t, []string{"flood"}, bob.refusals, "once the delay is past")
		})
	})
}
