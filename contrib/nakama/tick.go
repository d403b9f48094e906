package nakama

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/netplay/session"
	"github.com/racekit-go/racekit/netplay/wire"
)

// tick is one turn of the match's loop. It reports whether the match is over.
func (m *match) tick(ctx context.Context, dispatcher runtime.MatchDispatcher, messages []runtime.MatchData) (over bool) {
	now := time.Now()
	elapsed := m.passTime(now)
	if m.session == nil {
		return m.clock > m.config.ReserveTime || !m.stopAt.IsZero()
	}
	for _, message := range messages {
		if p := m.player(message); p != nil {
			p.take(ctx, message, now)
		}
	}
	if !m.closed {
		m.advance(now, elapsed)
	}
	m.postResults(ctx)
	if !m.closed {
		m.closeIfOver(now)
		m.postResults(ctx) // of a game that the closing has ended
		if m.closed || slices.ContainsFunc(m.events, lobby.Event.Changes) {
			m.publish(dispatcher)
		}
	}
	if !m.storingResult(now) {
		m.flush(dispatcher)
	}
	// A match outlives its room until its players have left, as data for a match that has ended closes
	// their sockets, and until its results are safe, as a shutdown waits only for matches.
	return m.closed && len(m.players) == 0 && len(m.results) == 0
}

// passTime returns how much of the time since the last tick is to be played.
func (m *match) passTime(now time.Time) time.Duration {
	gap := now.Sub(m.ticked)
	elapsed := min(gap, session.MaxCatchUp)
	m.ticked = now
	m.clock += elapsed
	// A delay wears off at half speed, as a client's rate has to pay for its new requests as well as the late ones.
	m.behind = min(max(m.behind+(gap-elapsed)-elapsed/2, 0), m.limits.Silence)
	return elapsed
}

func (m *match) advance(now time.Time, elapsed time.Duration) {
	for _, p := range m.players {
		if m.clock > p.expires {
			p.dismiss(wire.ErrSilent)
		}
		p.watchIfAdmitted()
	}
	m.lobby.SetTime(now)
	m.events = m.session.Advance(elapsed, m.events[:0])
}

// closeIfOver dismisses everyone from a room that has closed, or that a shutdown cannot wait for.
func (m *match) closeIfOver(now time.Time) {
	room := m.session.Room()
	var why error
	switch {
	case m.session.Err() != nil:
		m.server.report(m.gameCall(), m.session.Err())
		why = wire.ErrInternal
	case room.Phase() == lobby.Closed:
		why = lobby.ErrSeatLost
	case !m.stopAt.IsZero() && (room.Phase() != lobby.Playing || !now.Before(m.stopAt)):
		why = wire.ErrUnavailable
	default:
		return
	}
	room.Close()
	m.closed = true
	m.directory.remove(m.id)
	for _, p := range m.players {
		p.dismiss(why)
	}
}

// flush sends a tick's messages.
func (m *match) flush(dispatcher runtime.MatchDispatcher) {
	m.limitLingering(false, m.mode.Seats)
	m.limitLingering(true, m.mode.Spectators)
	m.players = slices.DeleteFunc(m.players, func(p *player) bool { return p.flush(dispatcher) })
}

// limitLingering keeps at most two sessions for each seat, or each spectator's place, as all who are in a match share its input queue.
func (m *match) limitLingering(watching bool, places int) {
	excess := -2 * places
	for _, p := range m.players {
		if p.watching() == watching {
			excess++
		}
	}
	for _, p := range m.players {
		if excess > 0 && p.dismissed && p.watching() == watching {
			p.leaveBy = m.clock
			excess--
		}
	}
}

// publish tells the directory and the label what has changed.
func (m *match) publish(dispatcher runtime.MatchDispatcher) {
	m.session.Room().View(&m.view)
	m.directory.file(m.id, &m.view)
	if label := m.describe(); label != m.label {
		m.label = label
		_ = dispatcher.MatchLabelUpdate(label) // fails only if the match has stopped
	}
}

// describe returns the match's label. Any client can read that, so it has the code only of a listed room.
func (m *match) describe() string {
	label := struct {
		Mode     string `json:"mode"`
		Kind     string `json:"kind"`
		Joinable bool   `json:"joinable"`
		Code     string `json:"code,omitempty"`
	}{Mode: m.mode.Name, Kind: m.kind.String(), Joinable: m.view.Joinable}
	if m.view.Listed {
		label.Code = m.view.Code
	}
	text, _ := json.Marshal(label) // a few hundred bytes at most, of the 2 KB allowed
	return string(text)
}
