package netplay

import (
	"bytes"
	"errors"
	"io"
	"sync"
)

// ErrTooLarge is how a [Conn] may refuse a message that is over its limit. It can still be written to.
var ErrTooLarge = errors.New("the message is too large")

// Conn carries whole messages, reliably and in order. One goroutine may read while
// another writes, and any may close.
type Conn interface {
	// Read waits for a message, which is valid until the next Read.
	Read() ([]byte, error)
	// Write sends a message, and keeps no reference to it.
	Write(message []byte) error
	// Close makes any Read or Write fail, at both ends. What was written before still arrives if it can.
	Close() error
}

// Pipe returns the two ends of a connection in memory. Each holds 64 unread messages before its writer waits.
func Pipe() (Conn, Conn) {
	const buffered = 64
	up, down := make(chan []byte, buffered), make(chan []byte, buffered)
	closed := make(chan struct{})
	stop := sync.OnceFunc(func() { close(closed) })
	return &pipe{up, down, closed, stop}, &pipe{down, up, closed, stop}
}

type pipe struct {
	in, out chan []byte
	closed  chan struct{}
	stop    func()
}

func (p *pipe) Read() ([]byte, error) {
	select {
	case message := <-p.in:
		return message, nil
	case <-p.closed:
	}
	select {
	case message := <-p.in:
		return message, nil
	default:
		return nil, io.EOF
	}
}

func (p *pipe) Write(message []byte) error {
	select {
	case <-p.closed:
		return io.ErrClosedPipe
	default:
	}
	select {
	case p.out <- bytes.Clone(message):
		return nil
	case <-p.closed:
		return io.ErrClosedPipe
	}
}

func (p *pipe) Close() error {
	p.stop()
	return nil
}

// MaxDatagram is the most bytes that racekit puts in a datagram. With its headers, that fits any internet path.
const MaxDatagram = 1100

// DatagramConn is a [Conn] with a second path, on which a lost packet holds nothing up.
// A datagram that arrives comes from Read, as any other message does.
type DatagramConn interface {
	Conn
	// WriteDatagram sends a message of at most [MaxDatagram] bytes, which may be lost, repeated or
	// reordered. It keeps no reference to the message, and is called by the goroutine that calls Write.
	WriteDatagram(message []byte) error
}
