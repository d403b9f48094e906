package nakama

import (
	"context"
	"errors"
	"time"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/netplay/wire"
)

// admitTime bounds a call of Admit.
const admitTime = 2 * time.Second

// admission returns what a user asks for by a join.
func admission(user, mode string, j *wire.Join) host.Admission {
	return host.Admission{
		Player: lobby.Player{ID: user, Name: j.Name, Rookie: j.Rookie, Loadout: lobby.Loadout(j.Loadout)},
		Mode:   mode, Watching: j.Way == wire.JoinWatch, Hosting: j.Way == wire.JoinHost,
	}
}

// verdict is Admit's answer. A refusal is an answer like any other, and no failure of the call.
type verdict struct {
	player  lobby.Player
	refusal error
}

// admit returns who a player is to be. If the hook panics or hangs, that player alone is refused.
func (c *Config) admit(ctx context.Context, s server, asked host.Admission) (lobby.Player, error) {
	if c.Admit == nil {
		return asked.Player, nil
	}
	v, err := ask(ctx, s, call{admitHook, "asking Admit about user " + asked.ID, admitTime}, func(ctx context.Context) (verdict, error) {
		player, refusal := c.Admit(ctx, asked)
		if refusal != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
			return verdict{}, ctx.Err()
		}
		return verdict{player, refusal}, nil
	})
	switch {
	case errors.Is(err, errOverdue):
		return lobby.Player{}, &wire.Error{Code: wire.ErrRefused.Code, Text: "the server could not decide in time"}
	case err != nil:
		return lobby.Player{}, wire.ErrInternal
	case v.refusal != nil && errors.Is(wire.ErrorOf(v.refusal), wire.ErrInternal):
		return lobby.Player{}, &wire.Error{Code: wire.ErrRefused.Code, Text: v.refusal.Error()}
	}
	v.player.ID = asked.ID
	return v.player, v.refusal
}
