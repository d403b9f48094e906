package nakama

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/sim"
)

// refusal returns what a client is told of an error. The cause of an internal one goes to the log.
func (s server) refusal(err error) *wire.Error {
	refusal := wire.ErrorOf(err)
	if errors.Is(refusal, wire.ErrInternal) && !errors.Is(err, wire.ErrInternal) {
		s.logger.Error("racekit: a join failed: %v", err)
	}
	return refusal
}

// reason is an error as Nakama passes it to a client: the protocol's code, a colon and its text.
func (s server) reason(err error) string {
	e := s.refusal(err)
	return e.Code + ": " + e.Text
}

var errNoJoin = fmt.Errorf("%w: this takes a user's join request, in JSON", sim.ErrCorrupt)

func readJoin(text string, j *wire.Join) error {
	if len(text) > wire.MaxRequestBytes || json.Unmarshal([]byte(text), j) != nil {
		return errNoJoin
	}
	return nil
}

// find is the RPC. It takes a [wire.Join] in JSON, and returns the id of a match to join.
func (n *node) find(ctx context.Context, logger runtime.Logger, _ *sql.DB, nk runtime.NakamaModule, payload string) (string, error) {
	const invalidArgument = 3 // in gRPC
	s := n.enter(logger, nk)
	user, _ := ctx.Value(runtime.RUNTIME_CTX_USER_ID).(string)
	var j wire.Join
	if readJoin(payload, &j) != nil || user == "" {
		return "", runtime.NewError(s.reason(errNoJoin), invalidArgument)
	}
	id, err := n.route(ctx, s, user, &j)
	if err != nil {
		return "", runtime.NewError(s.reason(err), invalidArgument)
	}
	answer, err := json.Marshal(map[string]string{"match_id": id})
	return string(answer), err
}

func (n *node) route(ctx context.Context, s server, user string, j *wire.Join) (id string, err error) {
	switch {
	case j.Way == wire.JoinWatch && j.Code == "":
		return n.directory.byRoom(j.Room)
	case j.Way == wire.JoinWatch || j.Way == wire.JoinCode:
		err = n.guess(user, func() (err error) {
			id, err = n.directory.byCode(j.Code)
			return err
		})
	default:
		err = n.quota.Join(user, j.Way, time.Now(), func() (opened bool, err error) {
			id, opened, err = n.byMode(ctx, s, user, j)
			return opened, err
		})
	}
	return id, err
}

// guess calls try, unless the user has tried too many wrong codes.
func (n *node) guess(user string, try func() error) error {
	return n.quota.Join(user, wire.JoinCode, time.Now(), func() (opened bool, err error) { return false, try() })
}

func (n *node) byMode(ctx context.Context, s server, user string, j *wire.Join) (id string, opened bool, err error) {
	mode, err := n.config.mode(j.Mode)
	if err != nil {
		return "", false, err
	}
	params := map[string]any{"mode": mode.Name}
	open := func(kind lobby.Kind) (string, error) {
		params["kind"] = kind.String()
		if kind != lobby.Quick {
			params["user"] = user
		}
		return n.open(ctx, s, user, params)
	}
	switch {
	case n.stopping.Load():
		return "", false, wire.ErrUnavailable
	case j.Way == wire.JoinHost:
		id, err = open(lobby.Private)
		return id, err == nil, err
	case j.Way != wire.JoinQuick || mode.PrivateOnly:
		return "", false, fmt.Errorf("%w: mode %q cannot be joined by way %.32q", sim.ErrInvalid, mode.Name, j.Way)
	}
	player, err := n.config.admit(ctx, s, admission(user, mode.Name, j))
	if err != nil {
		return "", false, err
	}
	if mode.Rookies && player.Rookie && player.Name == "" {
		id, err = open(lobby.Rookie)
		return id, err == nil, err
	}
	params["bracket"] = player.Bracket
	return n.directory.gather(pool{mode.Name, player.Bracket}, mode.Seats, user, func() (string, error) { return open(lobby.Quick) })
}

// open makes a match. That runs the mode's NewGame, which is the studio's code.
func (n *node) open(ctx context.Context, s server, user string, params map[string]any) (string, error) {
	if err := n.directory.beginOpening(); err != nil {
		return "", err
	}
	defer n.directory.endOpening()
	id, err := ask(ctx, s, call{gameCode, "opening a match for user " + user, callTime}, func(ctx context.Context) (string, error) {
		return s.nk.MatchCreate(ctx, n.config.Name, params)
	})
	if err != nil {
		return "", wire.ErrInternal
	}
	return id, nil
}
