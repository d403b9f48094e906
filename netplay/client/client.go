// Package client plays on a racekit host from Go. It joins, reconnects by itself, and predicts the
// race with the server's own physics. It is package replica with a socket, a clock and a lock.
//
//	c, err := client.New(client.DefaultConfig(ws.Dial, "ws://localhost:8080/play"))
//	err = c.Join(ctx, wire.Join{Way: wire.JoinQuick, Mode: "rally"})
//	for each picture {
//		c.Drive(input)
//		c.View(&view)
//	}
package client

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/racekit-go/racekit/drag"
	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/netplay"
	"github.com/racekit-go/racekit/netplay/replica"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/resume/trackstore"
)

// Config is a client's settings: those of its replica, and how to connect.
type Config struct {
	replica.Config

	Dial func(ctx context.Context, url string) (netplay.Conn, error)
	// Player is what the server's authentication asks for: by default, a lasting and secret id.
	// Without one, results go on no leaderboard.
	Player string
	// Credentials, if it is set, is asked for that anew before each connection. After an error the client tries again.
	Credentials func(context.Context) (string, error)
	// Fetch, if it is set, gets the file of a track's mesh, in place of an HTTP GET of the url.
	Fetch func(ctx context.Context, url, hash string) ([]byte, error)
	// Tracks, if it is set, is asked for a mesh first, and is given each one that has to be fetched.
	Tracks *trackstore.Store
}

// DefaultConfig returns a client that speaks msgpack and predicts the whole race.
func DefaultConfig(dial func(context.Context, string) (netplay.Conn, error), urls ...string) Config {
	return Config{Config: replica.DefaultConfig(urls...), Dial: dial}
}

// Validate reports the first setting that is out of range.
func (c Config) Validate() error {
	return cmp.Or(check.First("client: Config", check.That(c.Dial != nil, "Dial is nil")), c.Config.Validate())
}

// Client is one player's connection to a game. It is safe for concurrent use.
// A call that cannot reach the server gives [replica.ErrOffline] or [replica.ErrClosed].
type Client struct {
	config  Config
	epoch   time.Time
	running sync.WaitGroup
	alive   context.Context // until the replica is closed

	mu      sync.Mutex
	replica *replica.Replica
	link    *link      // nil while there is none
	joined  chan error // of a Join that is waiting
}

// New returns a client, which starts to connect. Close it when done.
func New(config Config) (*Client, error) {
	if err := config.Validate(); err != nil {
		return nil, err
	}
	config.Seed = cmp.Or(config.Seed, rand.Uint64())
	r, err := replica.New(config.Config)
	if err != nil {
		return nil, err
	}
	alive, stop := context.WithCancel(context.Background())
	c := &Client{config: config, epoch: time.Now(), alive: alive, replica: r}
	c.running.Go(func() {
		defer stop()
		c.keepTime()
	})
	return c, nil
}

// Close drops the connection. The seat is held as for any drop; to give it up, first send [wire.CommandLeave].
func (c *Client) Close() error {
	c.with((*replica.Replica).Close)
	c.running.Wait()
	return nil
}

// Join asks for a seat and waits for it, following any redirect. From then on the
// client gets it back after any drop. A refusal is a [*wire.Error]. The room's state follows within a tick.
func (c *Client) Join(ctx context.Context, j wire.Join) (err error) {
	joined := make(chan error, 1)
	c.with(func(r *replica.Replica) {
		err = r.Join(j)
		if err == nil {
			c.joined = joined
		}
	})
	if err != nil {
		return err
	}
	select {
	case err := <-joined:
		return err
	case <-ctx.Done():
	}
	c.with(func(r *replica.Replica) {
		if c.joined == joined {
			var v replica.View
			r.View(&v)
			r.CancelJoin()
			c.joined = nil
			joined <- errors.Join(ctx.Err(), v.Err)
		}
	})
	return <-joined
}

// Command sends a command. Any refusal, board or directory comes through [Client.Notices].
func (c *Client) Command(command wire.Command) error { return c.send(wire.Request{Command: &command}) }

// Custom sends a command of a studio's own game.
func (c *Client) Custom(data []byte) error {
	if err := check.First("client", check.Range("the size of the command", len(data), 1, wire.MaxRequestBytes/2)); err != nil {
		return err
	}
	return c.send(wire.Request{Custom: data})
}

// Say sends the game a message, such as chat or an emote.
func (c *Client) Say(text string) error { return c.send(wire.Request{Say: text}) }

// Rule sends a command to one of the race's rules.
func (c *Client) Rule(kind, data string) error {
	return c.send(wire.Request{Rule: &wire.Rule{Kind: kind, Data: data}})
}

func (c *Client) send(request wire.Request) (err error) {
	c.with(func(r *replica.Replica) { err = r.Send(request) })
	return err
}

// Drive sets the controls, which hold until the next call.
func (c *Client) Drive(in physics.Input) (err error) {
	c.with(func(r *replica.Replica) { err = r.Drive(in) })
	return err
}

// Report says where your engine has one of the view's Yours. See [replica.Replica.Report].
func (c *Client) Report(car int, report race.Report) (err error) {
	c.with(func(r *replica.Replica) { err = r.Report(car, report) })
	return err
}

// Respawn asks for one of the view's Yours to be put back on the road.
func (c *Client) Respawn(car int) (err error) {
	c.with(func(r *replica.Replica) { err = r.Respawn(car) })
	return err
}

// Assist applies assists to the controls, while the player's vehicle is a [physics.Car] or a [physics.RigidCar].
func (c *Client) Assist(assists physics.Assists) {
	c.with(func(r *replica.Replica) { r.Assist(assists) })
}

// Press makes a drag racer's press, at the moment that the view now shows. The view answers at once.
func (c *Client) Press(action drag.Action, gear int) (err error) {
	c.advance(func(r *replica.Replica) { err = r.Press(action, gear) })
	return err
}
