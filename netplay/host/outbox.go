package host

import (
	"sync"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/sendqueue"
	"github.com/racekit-go/racekit/netplay"
	"github.com/racekit-go/racekit/netplay/session"
	"github.com/racekit-go/racekit/netplay/wire"
)

// farewellTime is how long a client has to take its last messages.
const farewellTime = time.Second

// outbox is the bounded queue between the tick and one connection's writer.
type outbox struct {
	conn      netplay.Conn
	datagrams netplay.DatagramConn // nil if it has none
	limit     int
	wake      chan struct{}
	done      chan struct{} // closed with the outbox

	mu       sync.Mutex
	queue    sendqueue.Queue[session.Stream]
	encoding wire.Encoding
	lossy    bool // the client takes frames as datagrams
	closed   bool
	reason   *wire.Error
	cutOff   *time.Timer
}

// speak says how the client is to be spoken to.
func (o *outbox) speak(encoding wire.Encoding, lossy bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.encoding, o.lossy = encoding, lossy
}

// add queues a message in place of any older one of its stream, and reports whether there was room.
func (o *outbox) add(data []byte, stream session.Stream) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.closed {
		return true
	}
	o.queue.Add(data, stream)
	o.signal()
	return o.queue.Len() <= o.limit
}

func (o *outbox) signal() {
	select {
	case o.wake <- struct{}{}:
	default:
	}
}

// close ends the connection once what is queued has gone, with any reason last. It returns the first reason that it was given.
func (o *outbox) close(reason error) *wire.Error {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.closed {
		return o.reason
	}
	o.closed = true
	close(o.done)
	if reason != nil {
		o.reason = wire.ErrorOf(reason)
		o.reason.Fatal = true
		data, _ := (&wire.Message{Error: o.reason}).Append(nil, o.encoding) // every message can be encoded
		o.queue.Add(data, session.Reliable)
	}
	o.cutOff = time.AfterFunc(farewellTime, func() { _ = o.conn.Close() })
	o.signal()
	return o.reason
}

// write runs until the outbox is closed and empty. Messages leave the queue one at a
// time, so that those behind a stalled one can still be replaced.
func (o *outbox) write() {
	for broken := false; ; {
		o.mu.Lock()
		if o.queue.Len() == 0 {
			closed := o.closed
			o.mu.Unlock()
			if closed {
				o.cutOff.Stop()
				_ = o.conn.Close()
				return
			}
			<-o.wake
			continue
		}
		lossy := o.lossy && o.queue.Stream() == session.Frames
		next := o.queue.Next()
		o.mu.Unlock()
		if !broken && o.send(next, lossy) != nil {
			broken = true
			_ = o.conn.Close()
		}
	}
}

func (o *outbox) send(message []byte, lossy bool) (err error) {
	if !lossy || len(message) > netplay.MaxDatagram {
		return o.conn.Write(message)
	}
	defer check.Contain(&err)
	return o.datagrams.WriteDatagram(message)
}
