//go:build unix

package cluster

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/netplay"
	"github.com/racekit-go/racekit/netplay/client"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/netplay/ws"
	"github.com/racekit-go/racekit/physics"
)

// stint is the frames that one connection brought.
type stint struct {
	url         string
	first, last int64     // ticks
	moving      time.Time // of the first frame in which the race had moved on
}

// player is a client that notes its stints.
type player struct {
	*client.Client
	site *site
	mu   sync.Mutex
	seen []*stint
}

type tap struct {
	netplay.Conn
	*player
	stint
}

func (t *tap) Close() error { return t.Conn.Close() }

func (t *tap) Read() ([]byte, error) {
	data, err := t.Conn.Read()
	var m wire.Message
	if err == nil && m.Decode(data) == nil && m.Frame != nil {
		t.mu.Lock()
		defer t.mu.Unlock()
		if !slices.Contains(t.seen, &t.stint) {
			t.first, t.seen = m.Frame.Tick, append(t.seen, &t.stint)
		} else if t.moving.IsZero() && m.Frame.Tick > t.first {
			t.moving = time.Now()
		}
		t.last = m.Frame.Tick
	}
	return data, err
}

func (s *site) player(id string, hosts ...*process) *player {
	p := &player{site: s}
	config := client.DefaultConfig(func(ctx context.Context, url string) (netplay.Conn, error) {
		conn, err := ws.Dial(ctx, url)
		return &tap{conn, p, stint{url: url}}, err
	})
	for _, h := range hosts {
		config.URLs = append(config.URLs, h.url)
	}
	config.Player = id
	p.Client = must(client.New(config))
	s.Cleanup(func() { _ = p.Close() })
	require.NoError(s, p.Drive(physics.Input{Throttle: physics.Full}))
	return p
}

// racer is a player who has started a quick set on host a.
func (s *site) racer(id string) *player {
	p := s.player(id, s.a, s.b)
	require.NoError(s, p.Join(s.Context(), wire.Join{Way: wire.JoinQuick, Mode: "rally", Name: id, Redirected: true}))
	require.NoError(s, p.Command(wire.Command{Kind: wire.CommandStart}))
	p.await("the start", func(v *client.View) bool { return v.State.Phase != "waiting" })
	return p
}

func (p *player) stints() (all []stint) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, s := range p.seen {
		all = append(all, *s)
	}
	return all
}

func (p *player) await(what string, done func(*client.View) bool) (v client.View) {
	p.site.Helper()
	p.site.await(what, func() bool {
		p.View(&v)
		return v.State != nil && done(&v)
	})
	return v
}

func (p *player) awaitSecondRace(clock time.Duration) client.View {
	return p.await("the second race", func(v *client.View) bool {
		return v.State.Set.Number == 2 && v.Course != nil && v.Course.ID == 2 && v.Race.Clock > clock
	})
}

// awaitMove returns the player's stints before and after a move to another host.
func (p *player) awaitMove() (before, after stint) {
	p.site.await("racing on another host", func() bool {
		all := p.stints()
		i := slices.IndexFunc(all, func(s stint) bool { return s.url != all[0].url && !s.moving.IsZero() })
		if i > 0 {
			before, after = all[i-1], all[i]
		}
		return i > 0
	})
	return before, after
}

// awaitResult returns the player's line in the final standings, as a leaderboard should have it.
func (p *player) awaitResult() (wire.Placing, client.View) {
	v := p.await("the final standings", func(v *client.View) bool { return v.State.Phase == "finished" })
	own := v.State.Set.Standings[slices.IndexFunc(v.State.Set.Standings, func(s wire.Standing) bool { return s.Seat == v.Seat })]
	return wire.Placing{Name: v.State.Seats[v.Seat].Name, Points: own.Points, Time: own.Time, Estimate: true}, v
}

// ask repeats a command until it has the answer that is wanted.
func (p *player) ask(c wire.Command, wanted func(wire.Message) bool) (answer wire.Message) {
	p.site.await("an answer to "+string(c.Kind), func() bool {
		_ = p.Command(c)
		time.Sleep(300 * time.Millisecond)
		return slices.ContainsFunc(p.Notices(nil), func(m wire.Message) bool { answer = m; return wanted(m) })
	})
	return answer
}

// board returns a host's leaderboard, without its ranks, once it has so many lines.
func (s *site) board(h *process, day string, lines int) []wire.Placing {
	top := s.player("visitor", h).ask(wire.Command{Kind: wire.CommandBoard, Mode: "rally", Day: day}, func(m wire.Message) bool {
		return m.Board != nil && len(m.Board.Top) >= lines
	}).Board.Top
	for i := range top {
		top[i].Rank = 0
	}
	return top
}
