package nakama

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/racekit-go/racekit/internal/sendqueue"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/netplay/session"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/sim"
)

const (
	// Nakama queues 128 messages for a match between ticks, from all its players, and drops the rest.
	// One player's burst may be half of that, so whoever fills the queue is seen to flood.
	burst = 64
	// Nakama disconnects a client for which 64 messages are waiting, so a tick sends it only a few.
	perTick = 16
	// lingerTime is how long a dismissed player has to leave the match. It is not kicked at once, because Nakama
	// closes the socket of whoever sends data to a match that they are not in. Nakama closes a dead one after 25 s.
	lingerTime = 30 * time.Second
)

// player is one Nakama session in a match, which may be a spectator's. Its times are on the match's clock.
type player struct {
	match    *match
	presence runtime.Presence
	asked    wire.Join // by its join attempt
	present  bool      // Nakama will deliver to it

	gate    session.Gate
	flooded bool
	client  session.Client
	waiting sendqueue.Queue[session.Stream]

	reserved lobby.Ticket // until its join request, or until it is dismissed
	holdSeat bool         // if the reservation ends unused
	verdict  <-chan error // Admit's on a spectator, until that has been acted on
	greeted  bool
	joined   bool          // its join request has come
	expires  time.Duration // when the reservation does, and from then on when its silence is too long

	dismissed bool // which stands for a closed connection
	leaveBy   time.Duration
}

func (p *player) watching() bool { return p.asked.Way == wire.JoinWatch }

// Send implements [session.Outlet].
func (p *player) Send(data []byte, stream session.Stream) { p.waiting.Add(data, stream) }

// Detached implements [session.Outlet]. A match is one room, so a player without a seat has no place in it.
func (p *player) Detached(reason error) { p.dismiss(reason) }

// dismiss ends the player's part in the room, and tells it any reason.
func (p *player) dismiss(reason error) {
	if p.dismissed {
		return
	}
	p.dismissed = true
	p.leaveBy = p.match.clock + lingerTime
	p.verdict = nil
	p.gate.Restart()
	if reason != nil {
		p.farewell(reason)
	}
	s := p.match.session
	s.Detach(&p.client)
	// Each of these is refused if the ticket is not the seat's latest.
	if p.holdSeat {
		_ = s.Room().Drop(p.reserved)
	} else {
		_ = s.Room().Leave(p.reserved)
	}
	p.reserved = lobby.Ticket{}
}

func (p *player) farewell(reason error) {
	refusal := wire.ErrorOf(reason)
	refusal.Fatal = !errors.Is(refusal, lobby.ErrSeatLost) && !errors.Is(refusal, wire.ErrInternal)
	p.client.Send(&wire.Message{Error: refusal})
}

// watchIfAdmitted answers a spectator's join request, once Admit has given its verdict.
func (p *player) watchIfAdmitted() {
	if !p.joined || len(p.verdict) == 0 {
		return
	}
	err := <-p.verdict
	p.verdict = nil
	if err == nil {
		err = p.match.session.Watch(&p.client, p.presence.GetUserId())
	}
	if err != nil {
		p.client.Send((&wire.Request{Join: &wire.Join{}}).Refusal(err))
		p.dismiss(nil)
	}
}

// take deals with one message. Whatever a player sends uses Nakama's queue, so all of it counts towards the rate.
func (p *player) take(ctx context.Context, message runtime.MatchData, now time.Time) {
	ours := message.GetOpCode() == OpCode
	var data []byte
	if ours {
		data = message.GetData()
	}
	var r wire.Request
	p.gate.Burst = burst + int(p.match.behind.Seconds()*float64(p.gate.Rate))
	refusal := p.gate.Admit(&r, data, now)
	if ours && !p.greeted {
		p.client.Encoding = wire.EncodingOf(data)
	}
	switch {
	case refusal != nil && errors.Is(refusal, wire.ErrFlood):
		p.flood()
	case !ours, p.dismissed && r.Hello == nil:
	case refusal == nil && r.Hello != nil:
		p.greet(ctx, r.Hello, wire.EncodingOf(data))
	case refusal == nil:
		p.serve(ctx, &r)
	case refusal.Fatal && !p.dismissed:
		p.holdSeat = p.holdSeat || errors.Is(refusal, wire.ErrVersion) // the player may be back with an updated client
		p.dismiss(refusal)
	default:
		p.client.Send(&wire.Message{Error: refusal})
	}
}

// flood dismisses the player, and lets one more burst arrive. A player who floods again is kicked.
func (p *player) flood() {
	p.dismiss(wire.ErrFlood)
	if p.flooded {
		p.leaveBy = p.match.clock
		return
	}
	p.flooded = true
	p.gate = session.Gate{Rate: p.gate.Rate}
}

// greet answers a hello. Nakama lets a session that is still in a match join it again without asking
// the match, so a dismissed player's hello stands for a join attempt too.
func (p *player) greet(ctx context.Context, hello *wire.Hello, encoding wire.Encoding) {
	var err error
	if p.dismissed {
		err = p.match.reserve(ctx, p)
	}
	p.client.Encoding = encoding
	if err != nil {
		p.gate.Restart()
		p.farewell(p.match.server.refusal(err))
		return
	}
	p.client.Greet(hello, []string{p.match.mode.Name})
	p.greeted = true
}

// serve carries out a request that the gate has let through, or refuses it.
func (p *player) serve(ctx context.Context, r *wire.Request) {
	if err := p.handle(ctx, r); err != nil && !p.dismissed {
		p.client.Send(r.Refusal(err))
	}
	if p.joined {
		p.expires = p.match.clock + p.match.limits.Silence
	}
}

func (p *player) handle(ctx context.Context, r *wire.Request) error {
	s := p.match.session
	switch {
	case r.Join != nil && p.joined:
		return fmt.Errorf("%w: a match has one room, and the player is in it", sim.ErrPhase)
	case r.Join != nil:
		if err := p.client.Suits(s.Room().Game(), p.asked.Way); err != nil {
			p.client.Send(r.Refusal(err))
			p.dismiss(nil)
			return nil
		}
		p.joined = true
		if !p.watching() {
			s.Attach(&p.client, p.reserved)
			p.reserved = lobby.Ticket{}
		}
		return nil
	case r.Ping != nil && p.client.Session() == nil:
		p.client.Send(r.Pong())
		return nil
	case r.Command != nil && r.Command.Kind == wire.CommandLoadout && s.Room().Phase() == lobby.Waiting: // or else the room refuses it
		if err := p.vetLoadout(ctx, &r.Command.Loadout); err != nil {
			return err
		}
	}
	return s.Handle(&p.client, r)
}

// vetLoadout replaces the loadout that the player has asked for with the one that Admit gives.
func (p *player) vetLoadout(ctx context.Context, loadout *wire.Loadout) error {
	m := p.match
	asked, err := m.session.Room().Player(p.client.Ticket())
	if err != nil {
		return err
	}
	asked.Loadout = lobby.Loadout(*loadout)
	given, err := m.config.admit(ctx, m.server, host.Admission{Player: asked, Mode: m.mode.Name})
	*loadout = wire.Loadout(given.Loadout)
	return err
}

// flush sends a tick's messages, and reports whether the match has finished with the player.
func (p *player) flush(dispatcher runtime.MatchDispatcher) (done bool) {
	if p.waiting.Len() > p.match.limits.MaxQueue {
		p.waiting = sendqueue.Queue[session.Stream]{}
		p.dismiss(wire.ErrSlow)
	}
	// The dispatcher fails only if the match has stopped.
	for sent := 0; p.present && sent < perTick && p.waiting.Len() > 0; sent++ {
		_ = dispatcher.BroadcastMessage(OpCode, p.waiting.Next(), []runtime.Presence{p.presence}, nil, true)
	}
	done = p.dismissed && p.match.clock >= p.leaveBy
	if done && p.present {
		_ = dispatcher.MatchKick([]runtime.Presence{p.presence})
	}
	return done
}
