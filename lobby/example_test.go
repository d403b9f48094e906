package lobby_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"time"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/scoring/memstore"
	"github.com/racekit-go/racekit/sim"
)

// backend is all that a transport needs to serve quick races. Call it from one goroutine.
type backend struct {
	lobby   *lobby.Lobby
	board   *scoring.Board
	tickets map[string]lobby.Ticket // by connection
	send    func(connection string, e lobby.Event)
}

func (b *backend) connect(connection, token string, p lobby.Player) error {
	ticket, err := b.lobby.Reconnect(token)
	if token == "" {
		ticket, err = b.lobby.Quick("rally", p)
	}
	if err == nil {
		b.tickets[connection] = ticket // and send the client ticket.Token
	}
	return err
}

func (b *backend) command(connection string, c lobby.Command) error {
	ticket := b.tickets[connection]
	return ticket.Room.Do(ticket, c)
}

func (b *backend) disconnect(connection string) {
	ticket := b.tickets[connection]
	_ = ticket.Room.Drop(ticket) // refused if the player has already reconnected
	delete(b.tickets, connection)
}

func (b *backend) tick(ctx context.Context, now time.Time, elapsed time.Duration) error {
	b.lobby.SetTime(now)
	for room := range b.lobby.Rooms() {
		for _, e := range room.Advance(elapsed, nil) {
			for connection, ticket := range b.tickets {
				if ticket.Room == room && (e.To == lobby.Everyone || e.To == ticket.Seat) {
					b.send(connection, e) // with room.View, and the game's
				}
			}
			if e.Kind != lobby.Ended {
				continue
			}
			for _, entry := range room.Entries() {
				if err := b.board.Record(ctx, entry); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func Example() {
	ctx, now := context.Background(), time.Date(2026, 12, 25, 12, 0, 0, 0, time.UTC)
	b := backend{
		lobby:   must(lobby.New(lobby.DefaultConfig(raceset.Mode("rally", raceset.DefaultConfig())), rand.Reader, now)),
		board:   must(scoring.NewBoard(new(memstore.Keyed))),
		tickets: map[string]lobby.Ticket{},
		send:    func(_ string, e lobby.Event) { fmt.Printf("[%s]", e.Kind) },
	}

	// One player joins, and sits on the brake through a whole set. That is no entry for the board.
	fmt.Println(b.connect("socket 1", "", lobby.Player{ID: "p1", Name: "Ann"}))
	for range 10 * 60 {
		now = now.Add(time.Second)
		_ = b.command("socket 1", raceset.Drive{Brake: 127})
		if err := b.tick(ctx, now, time.Second); err != nil {
			panic(err)
		}
	}
	b.disconnect("socket 1")
	top := must(b.board.Top(ctx, sim.DayOf(now), 10))
	fmt.Println("\non the board:", len(top))
	// Output:
	// <nil>
	// [joined][started][countdown][racing][banner][break][standings][countdown][racing][banner][break][standings][countdown][racing][banner][final][ended]
	// on the board: 0
}
