package client

import (
	"context"
	"errors"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/netplay"
	"github.com/racekit-go/racekit/netplay/replica"
	"github.com/racekit-go/racekit/sim"
)

const (
	maxUnsent = 256
	// farewellTime is how long a last command, such as leaving, has to go.
	farewellTime = 100 * time.Millisecond
)

// link is one connection.
type link struct {
	drop   context.CancelFunc
	unsent chan replica.Task
}

func (c *Client) now() time.Duration { return time.Since(c.epoch) }

// with calls do with the lock held, and then does the replica's tasks.
func (c *Client) with(do func(*replica.Replica)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	do(c.replica)
	for task := c.replica.Next(); task.Kind != replica.Idle; task = c.replica.Next() {
		c.carryOut(task)
	}
	if waiting, refusal := c.replica.Joining(); !waiting && c.joined != nil {
		c.joined <- refusal
		c.joined = nil
	}
}

// advance is with, once the replica is up to the present.
func (c *Client) advance(do func(*replica.Replica)) {
	c.with(func(r *replica.Replica) {
		r.Advance(c.now())
		do(r)
	})
}

func (c *Client) keepTime() {
	ticker := time.NewTicker(sim.TickTime)
	defer ticker.Stop()
	for {
		var closed error
		c.advance(func(r *replica.Replica) { closed = r.Err() })
		if closed != nil {
			return
		}
		<-ticker.C
	}
}

func (c *Client) carryOut(task replica.Task) {
	switch l := c.link; {
	case task.Kind == replica.Dial:
		ctx, drop := context.WithCancel(context.Background())
		next := &link{drop: drop, unsent: make(chan replica.Task, maxUnsent)}
		c.link = next
		c.running.Go(func() { c.connect(ctx, next, task.URL) })
	case task.Kind == replica.Fetch:
		c.running.Go(func() { c.fetch(task.URL) })
	case l == nil:
	case task.Kind == replica.HangUp:
		l.drop()
		c.link = nil
	case len(l.unsent) == maxUnsent:
		c.replica.Lost(c.now(), nil)
	default:
		l.unsent <- task
	}
}

// tell passes on what has happened on a link, unless it has been hung up.
func (c *Client) tell(l *link, do func(r *replica.Replica, now time.Duration)) {
	c.with(func(r *replica.Replica) {
		if c.link == l {
			do(r, c.now())
		}
	})
}

// connect runs one connection to its end.
func (c *Client) connect(ctx context.Context, l *link, url string) {
	conn, player, err := c.dial(ctx, url)
	defer func() { c.tell(l, func(r *replica.Replica, now time.Duration) { r.Lost(now, err) }) }()
	if err != nil {
		return
	}
	datagrams, _ := conn.(netplay.DatagramConn)
	c.tell(l, func(r *replica.Replica, now time.Duration) { r.Opened(now, player, datagrams != nil) })
	written := make(chan struct{})
	c.running.Go(func() {
		defer close(written)
		l.write(ctx, conn, datagrams)
		c.tell(l, func(r *replica.Replica, now time.Duration) { r.Lost(now, nil) })
	})
	c.running.Go(func() {
		<-ctx.Done()
		select {
		case <-written:
		case <-time.After(farewellTime):
		}
		_ = conn.Close()
	})
	for {
		data, err := conn.Read()
		if err != nil {
			return
		}
		c.tell(l, func(r *replica.Replica, now time.Duration) { r.Receive(now, data) })
	}
}

func (c *Client) dial(ctx context.Context, url string) (conn netplay.Conn, player string, err error) {
	defer check.Contain(&err)
	player = c.config.Player
	if c.config.Credentials != nil {
		player, err = c.config.Credentials(ctx)
		if err != nil {
			return nil, "", err
		}
	}
	conn, err = c.config.Dial(ctx, url)
	if err == nil && conn == nil {
		err = errors.New("client: Dial gave no connection")
	}
	return conn, player, err
}

// write returns on an error, or once the link is dropped and all has gone.
func (l *link) write(ctx context.Context, conn netplay.Conn, datagrams netplay.DatagramConn) {
	for err := error(nil); err == nil && (ctx.Err() == nil || len(l.unsent) > 0); {
		select {
		case task := <-l.unsent:
			if task.Kind == replica.WriteDatagram {
				err = datagrams.WriteDatagram(task.Data)
			} else {
				err = conn.Write(task.Data)
			}
		case <-ctx.Done():
		}
	}
}
