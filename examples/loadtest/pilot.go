package main

import (
	"cmp"
	"errors"
	"sync"
	"time"

	"github.com/racekit-go/racekit/examples/internal/player"
	"github.com/racekit-go/racekit/netplay/replica"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/physics"
)

// controls are the inputs that a room's bots are to send.
type controls struct {
	mu     sync.Mutex
	bySeat [seats]physics.Input
}

func (c *controls) get(seat int) physics.Input {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.bySeat[seat]
}

func (c *controls) set(seat int, in physics.Input) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.bySeat[seat] = in
}

// pilot steers all of a room's cars. It is a replica that overhears one bot's connection, and whose own requests go nowhere.
type pilot struct {
	replica *replica.Replica
	start   time.Time
	view    replica.View
}

func newPilot() (*pilot, error) {
	config := replica.DefaultConfig("overheard")
	config.Timeout = time.Minute
	r, err := replica.New(config)
	if err != nil {
		return nil, err
	}
	r.Advance(0)
	r.Opened(0, "", false)
	return &pilot{replica: r, start: time.Now()}, r.Join(wire.Join{Way: wire.JoinQuick})
}

func (p *pilot) receive(data []byte, c *controls) error {
	now, r, v := time.Since(p.start), p.replica, &p.view
	r.Receive(now, data)
	r.Advance(now)
	for task := r.Next(); task.Kind != replica.Idle; { // the bot sends its own
		task = r.Next()
	}
	r.View(v)
	if v.Mismatches > 0 || v.Err != nil {
		return cmp.Or(v.Err, errors.New("the race went otherwise than the server's"))
	}
	for car := range v.Race.Cars {
		c.set(v.Seats[car], player.Drive(v.Track, v.Race.Tick, &v.Race.Cars[car]))
	}
	return r.Drive(c.get(v.Seat))
}
