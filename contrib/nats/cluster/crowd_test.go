//go:build unix && storm

package cluster

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/racekit-go/racekit/netplay"
	"github.com/racekit-go/racekit/netplay/client"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/netplay/ws"
	"github.com/racekit-go/racekit/physics"
)

type ending string

const (
	ranked   ending = "ranked"
	unearned ending = "unearned" // the AI drove too much of the set
	unseated ending = "unseated"
	stuck    ending = "stuck"
)

// visit is one set by a player who plays no other.
type visit struct {
	player, mode, room, day string
	ending                  ending
	line                    wire.Placing // on the board, as the player was shown it
}

type crowd struct {
	playing sync.WaitGroup
	mu      sync.Mutex
	visits  []*visit
}

// gather starts players who play one set after another until ctx is done.
func (s *storm) gather(ctx context.Context, players int) *crowd {
	c := new(crowd)
	for i := range players {
		c.playing.Go(func() {
			for turn := 0; pause(ctx, rand.N(time.Second)); turn++ {
				v := &visit{player: fmt.Sprintf("bot-%d-%d;", i, turn), mode: []string{"rally", "recorded"}[i%2]}
				s.play(v)
				if v.room != "" {
					c.mu.Lock()
					c.visits = append(c.visits, v)
					c.mu.Unlock()
				}
			}
		})
	}
	s.Cleanup(c.playing.Wait)
	return c
}

func (c *crowd) await() []*visit {
	c.playing.Wait()
	return c.visits
}

const balancer = "ws://balancer.invalid"

// dial reaches only hosts of the storm. The balancer picks any, even one that is frozen or cut off.
func (s *storm) dial(ctx context.Context, url string) (netplay.Conn, error) {
	hosts := slices.DeleteFunc(s.hosts(), func(p *process) bool {
		return url != p.url && url != balancer
	})
	if len(hosts) == 0 {
		return nil, errors.New("the host has gone")
	}
	return ws.Dial(ctx, hosts[rand.N(len(hosts))].url)
}

// play stays until the player has seen their own line on the board. It gives no room if the join is refused.
func (s *storm) play(v *visit) {
	config := client.DefaultConfig(s.dial, balancer)
	config.Player, config.PredictAll = v.player, false
	c := must(client.New(config))
	defer c.Close()
	ctx, cancel := context.WithTimeout(s.Context(), 3*time.Minute)
	defer cancel()
	if c.Join(ctx, wire.Join{Way: wire.JoinQuick, Mode: v.mode}) != nil {
		return
	}
	v.ending = stuck
	for v.ending == stuck && pause(ctx, 300*time.Millisecond) {
		v.step(c)
	}
	for v.ending != unseated && c.Command(wire.Command{Kind: wire.CommandLeave}) != nil && pause(ctx, 300*time.Millisecond) {
		var view client.View
		c.View(&view)
		if view.Token == "" {
			return
		}
	}
}

// step leaves a command that fails to the next step.
func (v *visit) step(c *client.Client) {
	var view client.View
	c.View(&view)
	for _, m := range c.Notices(nil) {
		if m.Board == nil {
			continue
		}
		if i := slices.IndexFunc(m.Board.Around, func(p wire.Placing) bool { return p.Own }); i >= 0 {
			v.ending, v.line = ranked, m.Board.Around[i]
			return
		}
		if view.State != nil && view.State.Phase == "finished" && v.wasUnearned(&view) {
			v.ending = unearned
			return
		}
	}
	if view.Token == "" {
		v.ending = unseated
	}
	if view.State == nil {
		return
	}
	v.room, v.day = view.State.Room, view.State.Day
	switch view.State.Phase {
	case "waiting":
		_ = c.Command(wire.Command{Kind: wire.CommandStart})
	case "playing":
		_ = c.Drive(physics.Input{Throttle: physics.Full})
	case "finished":
		_ = c.Command(wire.Command{Kind: wire.CommandBoard, Mode: v.mode, Day: v.day})
	}
}

func (v *visit) wasUnearned(view *client.View) bool {
	return slices.ContainsFunc(view.State.Set.Standings, func(s wire.Standing) bool { return s.Seat == view.Seat && s.Unearned })
}
