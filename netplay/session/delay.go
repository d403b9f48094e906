package session

import "github.com/racekit-go/racekit/sim"

// heldLog is the messages that are being held back from spectators, oldest first. Each is there
// once, however many are to get it, and every spectator keeps its own place in the log.
type heldLog struct {
	messages []*heldMessage
	first    int64 // the serial of the oldest
}

// end returns the serial that the next message will have.
func (l *heldLog) end() int64 { return l.first + int64(len(l.messages)) }

// dropBefore forgets the messages that are older than a serial.
func (l *heldLog) dropBefore(serial int64) {
	passed := serial - l.first
	clear(l.messages[:passed])
	l.messages, l.first = l.messages[passed:], serial
}

// queued is an encoded message.
type queued struct {
	data   []byte
	stream Stream
}

type heldMessage struct {
	queued
	sent sim.Tick
	to   audience
}

// audience is a set of spectators' slots. A slot may pass to a new spectator, whose place
// in the log is after every message that was meant for the old one.
type audience []uint64

func (a *audience) add(slot int) {
	if missing := slot/64 + 1 - len(*a); missing > 0 {
		*a = append(*a, make(audience, missing)...)
	}
	(*a)[slot/64] |= 1 << (slot % 64)
}

func (a audience) has(slot int) bool { return slot/64 < len(a) && a[slot/64]&(1<<(slot%64)) != 0 }

// outgoing is an encoded message on its way to one client or more.
type outgoing struct {
	queued
	held *heldMessage // once it is being held back from any of them
}

// deliver gives a client one of the room's messages, at once or when its delay is over.
func (s *Session) deliver(c *Client, m *outgoing) {
	if c.watching == nil || c.watching.delay == 0 {
		c.Outlet.Send(m.data, m.stream)
		return
	}
	if m.held == nil {
		m.held = &heldMessage{queued: m.queued, sent: s.tick}
		s.held.messages = append(s.held.messages, m.held)
	}
	m.held.to.add(c.watching.slot)
}

// releaseDelayed gives the spectators what is due by a tick.
func (s *Session) releaseDelayed(tick sim.Tick) {
	needed := s.held.end()
	for _, c := range s.clients {
		w := c.watching
		if w == nil {
			continue
		}
		for _, m := range s.held.messages[w.next-s.held.first:] {
			if m.sent+w.delay > tick {
				break
			}
			w.next++
			if m.to.has(w.slot) {
				c.Outlet.Send(m.data, m.stream)
			}
		}
		needed = min(needed, w.next)
	}
	s.held.dropBefore(needed)
}
