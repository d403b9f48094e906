package lobby

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/ration"
)

// Message is the kind of event that a game sends by its [Post]: Data from Seat, for To.
// It changes nothing in the room, so it calls for no new view and no checkpoint.
const Message EventKind = "message"

// Limits on messages. A player may send messageBurst at once, and then one each messageInterval.
const (
	maxMessageBytes = 1024
	messageBurst    = 20
	messageInterval = 200 * time.Millisecond
)

// Listener is a [Game] that takes its players' messages, such as chat, emotes and picks, in any phase.
type Listener interface {
	// Hear takes a message that is within the limits, or refuses it. Nobody else gets it unless the game sends it on.
	Hear(seat int, data string) error
}

// Post lets a [Game] that embeds it send messages, in any phase and from any of its methods.
// They are not saved. They reach the players who are connected, in order, with the room's next events.
type Post struct{ waiting []Event }

// Send sends UTF-8 text of at most 1,024 bytes to a seat or to [Everyone], from a seat or from [NoSeat].
func (p *Post) Send(to, from int, data string) error {
	if err := check.First("lobby",
		check.Range("the seat to send to", to, Everyone, maxSeats-1),
		check.Range("the seat to send from", from, NoSeat, maxSeats-1),
		checkText("the message", data, maxMessageBytes),
		check.Range("the number of messages waiting", len(p.waiting), 0, maxPending-1),
	); err != nil {
		return err
	}
	p.waiting = append(p.waiting, Event{Kind: Message, To: to, Seat: from, Data: data})
	return nil
}

// poster is a game that embeds a Post.
type poster interface {
	collectPost([]Event) []Event
	dropPost(seat int)
}

// dropPost drops the messages for a seat whose player has gone, so that the seat's next player does not get them.
func (p *Post) dropPost(seat int) {
	if p != nil {
		p.waiting = slices.DeleteFunc(p.waiting, func(e Event) bool { return e.To == seat })
	}
}

func (p *Post) collectPost(events []Event) []Event {
	if p != nil {
		events, p.waiting = append(events, p.waiting...), p.waiting[:0]
	}
	return events
}

// Say passes a player's message to the game, which must be a [Listener]. A message has at most
// 1,024 bytes. A player may send 20 at once and then 5 a second, and past that gets [ErrTooOften].
func (r *Room) Say(t Ticket, data string) (err error) {
	s, err := r.seatOf(t)
	if err != nil {
		return err
	}
	listener, listens := ability[Listener](r)
	if err := check.First("lobby",
		check.That(listens, "this game takes no messages"),
		checkText("the message", data, maxMessageBytes),
	); err != nil {
		return err
	}
	if err := s.ration(r.state.Now); err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, r.err) }()
	defer r.contain()
	if err := listener.Hear(t.Seat, data); err != nil {
		return err
	}
	r.state.LastActivity = r.state.Now
	return nil
}

// ration counts one message against a seat's rate, or refuses it.
func (s *seat) ration(now time.Duration) error {
	debt, wait := ration.Charge(s.burstRestored-now, messageInterval, messageBurst*messageInterval)
	if wait > 0 {
		return fmt.Errorf("lobby: %w", ErrTooOften)
	}
	s.burstRestored = now + debt
	return nil
}

// Changes reports whether the room may have changed with the event, as it may with any but a [Message].
func (e Event) Changes() bool { return e.Kind != Message }
