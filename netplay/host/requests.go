package host

import (
	"context"
	"slices"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/hang"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/netplay/session"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/scoring"
)

// A question is the part of a request that waits for a store or the cluster.
type question func(context.Context) error

func (q question) ask(ctx context.Context) (err error) {
	defer check.Contain(&err)
	ctx, cancel := hang.Limit(ctx, requestTime)
	defer cancel()
	return q(ctx)
}

// handle deals with what concerns the client's room under the lock, and with the rest outside it.
func (p *peer) handle(ctx context.Context, r *wire.Request, size int) error {
	tally := &p.host.tally
	tally.requestsIn.Add(1)
	tally.bytesIn.Add(int64(size))
	if r.Follow != nil && r.Follow.Mismatch {
		tally.mismatches.Add(1)
	}
	if r.Ping != nil {
		tally.hear(r.Ping)
	}
	p.heard.Store(p.host.age())
	p.turn <- struct{}{}
	defer func() { <-p.turn }()
	var now, later question
	err := p.locked(func(st *stay) (err error) {
		now, later, err = p.take(&st.client, r)
		if st.shard != nil && st.client.Session() == nil { // so that a client who has left a room does not wait for its shard
			p.stay.Store(p.newStay(nil))
		}
		return err
	})
	switch {
	case now != nil:
		return now.ask(ctx)
	case later != nil:
		return p.askLater(ctx, r.Command, later)
	}
	return err
}

// take returns what is left to do: now, before the next request is read, or later, beside it.
func (p *peer) take(client *session.Client, r *wire.Request) (now, later question, err error) {
	hello, join := r.Hello, r.Join
	command := r.Command
	s := client.Session()
	if s != nil {
		s.Heard(client)
	}
	var kind wire.CommandKind
	if r.Command != nil {
		kind = r.Command.Kind
	}
	switch {
	case hello != nil:
		now = func(ctx context.Context) error { return p.greet(ctx, hello) }
	case join != nil:
		now = func(ctx context.Context) error { return p.join(ctx, join) }
	case kind == wire.CommandAgain:
		now = p.playAgain
	case kind == wire.CommandName && s == nil && command.Mode != "":
		later, err = p.nameEntry(command)
	case kind == wire.CommandName:
		now = func(ctx context.Context) error { return p.saveName(ctx, command) }
	case kind == wire.CommandLoadout:
		now = func(ctx context.Context) error { return p.setLoadout(ctx, command.Loadout) }
	case kind == wire.CommandTrack:
		now = func(ctx context.Context) error { return p.chooseTrack(ctx, command.Track) }
	case kind == wire.CommandBoard:
		later, err = p.showBoard(r.Command)
	case kind == wire.CommandRatings:
		later, err = p.showRatings(command)
	case kind == wire.CommandRooms:
		later = p.showRooms
	case s != nil:
		err = s.Handle(client, r)
	case r.Ping != nil:
		p.reply(r.Pong())
	case r.Command != nil:
		err = lobby.ErrStale
	}
	return now, later, err
}

// askLater answers a client's questions in order, while its inputs are still read.
func (p *peer) askLater(ctx context.Context, command *wire.Command, q question) error {
	p.questions = slices.DeleteFunc(p.questions, isClosed)
	if len(p.questions) >= maxQuestions {
		return wire.ErrUnavailable
	}
	earlier, answered := slices.Clone(p.questions), make(chan struct{})
	p.questions = append(p.questions, answered)
	ctx, cancel := hang.Limit(context.WithoutCancel(ctx), requestTime)
	go func() {
		defer close(answered)
		defer cancel()
		for _, other := range earlier {
			<-other
		}
		p.refuse(&wire.Request{Command: command}, q.ask(ctx))
	}()
	return nil
}

func isClosed(c chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

// authenticate returns the id of the player who said hello. A hook that hangs turns nobody away for good.
func (p *peer) authenticate(ctx context.Context, hello wire.Hello) (string, error) {
	config := &p.host.config
	if config.Authenticate == nil {
		return hello.Player, nil
	}
	return guard(ctx, p.host, "Authenticate", requestTime, func(ctx context.Context) (string, error) {
		player, err := config.Authenticate(ctx, hello)
		if err != nil && ctx.Err() == nil {
			config.Logger.Info("client denied", "address", p.address, "error", err)
			return "", wire.ErrDenied
		}
		return player, err
	})
}

func (p *peer) greet(ctx context.Context, hello *wire.Hello) error {
	player, err := p.authenticate(ctx, *hello)
	if err != nil {
		return err
	}
	if err := check.Range("the length of the player's id", len(player), 0, scoring.MaxPlayerBytes); err != nil {
		return err
	}
	var modes []string
	for _, m := range p.host.config.Lobby.Modes {
		modes = append(modes, m.Name)
	}
	p.player = player
	p.greeted.Greet(hello, modes)
	p.out.speak(p.greeted.Encoding, p.greeted.Datagrams)
	return nil
}
