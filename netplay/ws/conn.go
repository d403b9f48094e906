// Package ws carries netplay over WebSocket: a [Handler] for the server, and [Dial] for
// the client, which also works in a browser. JSON goes in text frames and msgpack in binary.
package ws

import (
	"bytes"
	"context"
	"io"
	"sync"
	"time"

	"github.com/coder/websocket"

	"github.com/racekit-go/racekit/netplay"
	"github.com/racekit-go/racekit/netplay/wire"
)

const (
	writeTime = 5 * time.Second
	// closeTime is how long the other end has to answer a close, which lets it read what came before.
	closeTime = time.Second
)

// conn keeps its own timers and cancellation, because the library spends an allocation on each context that it is given.
type conn struct {
	socket   *websocket.Conn
	limit    int
	in       bytes.Buffer
	limited  io.LimitedReader
	deadline *time.Timer
	closing  sync.Once
}

func newConn(socket *websocket.Conn, limit int) *conn {
	socket.SetReadLimit(-1) // so that a client can be told why it is refused
	c := &conn{socket: socket, limit: limit, deadline: time.AfterFunc(writeTime, func() { _ = socket.CloseNow() })}
	c.deadline.Stop()
	return c
}

// Dial connects to a server's URL, such as wss://example.com/play.
func Dial(ctx context.Context, url string) (netplay.Conn, error) {
	socket, _, err := websocket.Dial(ctx, url, nil)
	if err != nil {
		return nil, err
	}
	return newConn(socket, wire.MaxMessageBytes), nil
}

func (c *conn) Read() ([]byte, error) {
	_, r, err := c.socket.Reader(context.Background())
	if err != nil {
		return nil, err
	}
	c.in.Reset()
	c.limited = io.LimitedReader{R: r, N: int64(c.limit) + 1}
	if _, err := c.in.ReadFrom(&c.limited); err != nil {
		return nil, err
	}
	if c.in.Len() > c.limit {
		return nil, netplay.ErrTooLarge
	}
	return c.in.Bytes(), nil
}

func (c *conn) Write(message []byte) error {
	kind := websocket.MessageBinary
	if wire.EncodingOf(message) == wire.JSON {
		kind = websocket.MessageText
	}
	c.deadline.Reset(writeTime)
	defer c.deadline.Stop()
	return c.socket.Write(context.Background(), kind, message)
}

func (c *conn) Close() error {
	c.closing.Do(func() {
		done := make(chan struct{})
		go func() {
			defer close(done)
			_ = c.socket.Close(websocket.StatusNormalClosure, "") // which gives up by itself within 10 s
		}()
		select {
		case <-done:
		case <-time.After(closeTime):
		}
	})
	return nil
}
