package nakama

import (
	"context"
	"crypto/rand"
	"database/sql"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/netplay/session"
	"github.com/racekit-go/racekit/sim"
)

// farewellTime is the end of a shutdown's grace, which is kept for telling the players.
const farewellTime = time.Second

// match is a [runtime.Match], and its own state. Nakama makes one for each match, and calls it from one goroutine.
type match struct {
	*node
	server   server
	watchdog *time.Timer // runs while one of Nakama's calls does

	id      string
	mode    *lobby.Mode
	kind    lobby.Kind
	bracket string // a quick match's
	first   string // the user who must open the room, if any

	lobby   *lobby.Lobby
	session *session.Session // nil until somebody has a seat
	users   map[string]user
	players []*player

	ticked time.Time     // when Nakama last called the loop
	clock  time.Duration // the match's age, without the server's own delays
	behind time.Duration // those delays, for as long as the requests sent in them may still be arriving
	stopAt time.Time     // when play must stop, once the server is shutting down

	events  []lobby.Event
	view    lobby.View
	label   string
	results []postedResult
	closed  bool // the room is, and its players have been told
}

// user is someone who has had a seat.
type user struct{ token, name string }

// begin starts one of Nakama's calls. Defer end after it.
func (m *match) begin() { m.watchdog.Reset(callTime) }

// end ends this match on a panic, which would otherwise end the server. That is the
// last resort: a panic in a studio's game closes the room before it gets here.
func (m *match) end(state *any) {
	m.watchdog.Stop()
	if cause := recover(); cause != nil {
		m.server.report(m.gameCall(), fmt.Errorf("panic: %v\n%s", cause, debug.Stack()))
		*state = nil
	}
	if *state == nil {
		m.directory.remove(m.id)
	}
}

// gameCall stands for all the calls that the match makes into a studio's game, on its own goroutine.
func (m *match) gameCall() call { return call{gameCode, "running match " + m.id, callTime} }

// stuck is the watchdog's. The match cannot be freed, but new players can be kept from it.
func (m *match) stuck() {
	m.directory.divert(m.id)
	m.server.report(m.gameCall(), fmt.Errorf("%w: the limit is %v", errOverdue, callTime))
}

func (m *match) MatchInit(ctx context.Context, _ runtime.Logger, _ *sql.DB, _ runtime.NakamaModule, params map[string]any) (state any, tickRate int, label string) {
	m.id, _ = ctx.Value(runtime.RUNTIME_CTX_MATCH_ID).(string)
	m.watchdog = time.AfterFunc(callTime, m.stuck)
	defer m.end(&state)
	m.ticked = time.Now()
	if err := m.prepare(params); err != nil {
		m.server.logger.Error("racekit: %v", err)
		return nil, sim.TickRate, ""
	}
	m.directory.add(m.id)
	// When Nakama stops a match itself, as for being empty or slow, the end of this context is the only sign.
	context.AfterFunc(ctx, func() { m.directory.remove(m.id) })
	m.label = m.describe()
	return m, sim.TickRate, m.label
}

func (m *match) prepare(params map[string]any) (err error) {
	m.first, _ = params["user"].(string)
	m.bracket, _ = params["bracket"].(string)
	mode, _ := params["mode"].(string)
	m.mode, err = m.config.mode(mode)
	if err != nil {
		return err
	}
	kinds := []lobby.Kind{lobby.Quick, lobby.Private, lobby.Rookie}
	i := slices.IndexFunc(kinds, func(k lobby.Kind) bool { return params["kind"] == k.String() })
	if i < 0 {
		return fmt.Errorf("%w: the kind is %v; it must be quick, private or rookie", sim.ErrInvalid, params["kind"])
	}
	m.kind = kinds[i]
	config := m.config.Lobby
	config.Modes = []lobby.Mode{*m.mode}
	config.MaxRooms = 1
	config.KeepResults = true
	config.KeepPieces = true // so that the loss of a recording is reported
	m.lobby, err = lobby.New(config, rand.Reader, m.ticked)
	return err
}

// MatchJoinAttempt reserves a spectator's place or a seat: the user's own, if they have one.
func (m *match) MatchJoinAttempt(ctx context.Context, _ runtime.Logger, _ *sql.DB, _ runtime.NakamaModule, _ runtime.MatchDispatcher, _ int64, _ any, presence runtime.Presence, metadata map[string]string) (state any, allowed bool, why string) {
	m.begin()
	defer m.end(&state)
	err := m.receive(ctx, presence, metadata)
	m.postResults(ctx)
	if err != nil {
		return m, false, m.server.reason(err)
	}
	return m, true, ""
}

// MatchJoin lets messages go to the players. It turns away any that the match has finished with.
func (m *match) MatchJoin(_ context.Context, _ runtime.Logger, _ *sql.DB, _ runtime.NakamaModule, dispatcher runtime.MatchDispatcher, _ int64, _ any, presences []runtime.Presence) (state any) {
	m.begin()
	defer m.end(&state)
	for _, presence := range presences {
		if p := m.player(presence); p != nil {
			p.present = true
		} else {
			_ = dispatcher.MatchKick([]runtime.Presence{presence}) // fails only if the match has stopped
		}
	}
	return m
}

// MatchLeave drops players. A session that has been replaced has no seat, and so changes nothing.
func (m *match) MatchLeave(ctx context.Context, _ runtime.Logger, _ *sql.DB, _ runtime.NakamaModule, _ runtime.MatchDispatcher, _ int64, _ any, presences []runtime.Presence) (state any) {
	m.begin()
	defer m.end(&state)
	for _, presence := range presences {
		m.forget(presence)
	}
	m.postResults(ctx) // that may have ended the game, and there may be no next tick
	return m
}

// MatchLoop goes by the clock, as Nakama drops the ticks that it misses.
func (m *match) MatchLoop(ctx context.Context, _ runtime.Logger, _ *sql.DB, _ runtime.NakamaModule, dispatcher runtime.MatchDispatcher, _ int64, _ any, messages []runtime.MatchData) (state any) {
	m.begin()
	defer m.end(&state)
	if over := m.tick(ctx, dispatcher, messages); over {
		return nil
	}
	return m
}

// MatchTerminate begins a shutdown's grace, in which a game that is under way may finish.
// With a grace of zero, Nakama stops every match without this call.
func (m *match) MatchTerminate(_ context.Context, _ runtime.Logger, _ *sql.DB, _ runtime.NakamaModule, _ runtime.MatchDispatcher, _ int64, _ any, graceSeconds int) any {
	m.stopping.Store(true)
	m.stopAt = time.Now().Add(time.Duration(graceSeconds)*time.Second - farewellTime)
	return m
}

func (m *match) MatchSignal(context.Context, runtime.Logger, *sql.DB, runtime.NakamaModule, runtime.MatchDispatcher, int64, any, string) (any, string) {
	return m, ""
}
