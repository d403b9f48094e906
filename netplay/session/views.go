package session

import (
	"bytes"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/netplay/wire"
)

// sendViews sends each client its view. Unless repeat is set, no client is sent the same view twice.
func (s *Session) sendViews(repeat bool) {
	game, ok := abilityOf[CustomGame](s.room.Game())
	if !ok {
		return
	}
	owed := func(c *Client, view []byte) bool {
		return repeat || !bytes.Equal(view, c.custom)
	}
	var public []byte
	if s.Spectators() > 0 {
		public = game.AppendView(nil, lobby.NoSeat)
		s.sendWhere(views, &wire.Message{Custom: public}, func(c *Client) bool { return c.watching != nil && owed(c, public) })
	}
	for _, c := range s.clients {
		if c.watching != nil {
			c.custom = public
			continue
		}
		view := game.AppendView(nil, c.ticket.Seat)
		if owed(c, view) {
			s.sendTo(c, views, &wire.Message{Custom: view})
		}
		c.custom = view
	}
}
