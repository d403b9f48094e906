package main

import (
	"bytes"
	"cmp"
	"fmt"
	"sync/atomic"

	"github.com/racekit-go/racekit/examples/internal/player"
	"github.com/racekit-go/racekit/netplay"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// tally is what all the bots have seen.
type tally struct {
	racing, frames, bytes, sent, errors atomic.Int64
	// sample is a frame from the race, and the course that it is of.
	sample atomic.Pointer[sample]
}

type sample struct {
	frame []byte
	track *track.Track
}

// bot answers each frame with an input. It is far lighter than package client, so that one core can run thousands.
type bot struct {
	*tally
	conn      netplay.Conn
	seat, car int
	track     *track.Track
	green     int64
	number    int64
	out       []byte
}

func (b *bot) send(r *wire.Request) (err error) {
	if b.out, err = r.Append(b.out[:0], wire.Msgpack); err != nil {
		return err
	}
	return b.conn.Write(b.out)
}

// join asks, as a predicting client does, for the most that a host sends.
func (b *bot) join(id int) error {
	return cmp.Or(
		b.send(&wire.Request{Hello: &wire.Hello{Version: wire.Version, Player: fmt.Sprint("bot ", id), Predict: true}}),
		b.send(&wire.Request{Join: &wire.Join{Way: wire.JoinQuick, Mode: "rally"}}),
	)
}

func (b *bot) run() error {
	for {
		data, err := b.conn.Read()
		var m wire.Message
		if err := cmp.Or(err, m.Decode(data)); err != nil {
			return err
		}
		const frameHeader = 4 // of a WebSocket
		b.bytes.Add(int64(len(data) + frameHeader))
		switch {
		case m.Error != nil:
			return m.Error
		case m.Event != nil && m.Event.Kind == "disconnected":
			b.errors.Add(1)
		case m.Seated != nil:
			b.seat = m.Seated.Seat
		case m.Course != nil:
			b.car, b.green = b.seat, m.Course.Green // race 1 is in seat order
			err = b.learn(m.Course)
		case m.Frame != nil:
			if b.frames.Add(1); b.number%100 == 90 && m.Frame.Own == nil {
				b.sample.Store(&sample{bytes.Clone(data), b.track})
			}
			err = b.drive(m.Frame)
		}
		if err != nil {
			return err
		}
	}
}

func (b *bot) learn(course *wire.Course) (err error) {
	var layout track.Layout
	for _, s := range course.Sections {
		layout.Waypoints = append(layout.Waypoints, track.Waypoint{Pos: sim.Vec2{X: float64(s.X) / 100, Y: float64(s.Y) / 100}, Left: 7, Right: 7})
	}
	b.track, err = track.New(layout)
	return err
}

func (b *bot) drive(f *wire.Frame) error {
	own := &f.Cars[b.car]
	in := player.Drive(b.track, sim.Tick(f.Tick), &race.CarView{Body: own.Body.Physics(), Spot: b.track.SpotAt(float64(own.Distance), 0)})
	if b.number++; b.green >= 0 && f.Tick >= b.green {
		b.green = -1
		b.racing.Add(1)
	}
	b.sent.Add(1)
	return b.send(&wire.Request{Drive: &wire.Drive{Course: f.Course, Inputs: []wire.Input{{Number: b.number, Steer: in.Steer, Throttle: in.Throttle, Nitro: in.Nitro}}}})
}
