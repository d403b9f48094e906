package main

import (
	"bytes"
	"cmp"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/vmihailenco/msgpack/v5"

	"github.com/racekit-go/racekit/netplay"
	"github.com/racekit-go/racekit/netplay/wire"
)

// lead is how many ticks past a frame an input is for, as a predicting client's is on a quick network.
const lead = 4

// tally is what all the bots have seen.
type tally struct {
	racing, frames, bytes, sent, errors atomic.Int64
	// sample is a frame from the race.
	sample atomic.Pointer[[]byte]
	rooms  sync.Map // each one's *controls, by its id
}

// bot follows a race as package client does, and answers each frame with an input. It leaves
// running the race to its room's pilot, so that one core can run thousands of bots.
type bot struct {
	*tally
	conn     netplay.Conn
	seat     int
	pilot    *pilot // in the first seat
	controls *controls
	green    int64
	number   int64
	out      []byte
}

func (b *bot) send(r *wire.Request) (err error) {
	b.out, err = r.Append(b.out[:0], wire.Msgpack)
	if err != nil {
		return err
	}
	return b.conn.Write(b.out)
}

// The places in a request of the parts that are a replica's to send. A bot has no replica, and writes them by docs/protocol.md.
const drivePart, followPart = 0, 10

// sendPart sends a request of one part, whose fields are given in order.
func (b *bot) sendPart(place int, fields ...any) error {
	out := bytes.NewBuffer(b.out[:0])
	encoder := msgpack.NewEncoder(out)
	encoder.UseCompactInts(true)
	if err := encoder.Encode(append(make([]any, place), fields)); err != nil {
		return err
	}
	b.out = out.Bytes()
	return b.conn.Write(b.out)
}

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
		if err := b.handle(&m, data); err != nil {
			return err
		}
		if b.pilot == nil {
			continue
		}
		if err := b.pilot.receive(data, b.controls); err != nil {
			return err
		}
	}
}

func (b *bot) handle(m *wire.Message, data []byte) (err error) {
	switch {
	case m.Error != nil:
		return m.Error
	case m.Event != nil && m.Event.Kind == "disconnected":
		b.errors.Add(1)
	case m.Seated != nil:
		b.seat = m.Seated.Seat
		if b.seat == 0 {
			b.pilot, err = newPilot()
		}
	case m.State != nil:
		shared, _ := b.rooms.LoadOrStore(m.State.Room, b.controls)
		b.controls = shared.(*controls)
	case m.Course != nil:
		b.green = m.Course.Green
		return b.sendPart(followPart, m.Course.ID)
	case m.Frame != nil && m.Frame.Steps != nil:
		if b.number%100 == 90 {
			frame := bytes.Clone(data)
			b.sample.Store(&frame)
		}
		return b.drive(m.Frame.Course, m.Frame.Tick)
	}
	return err
}

func (b *bot) drive(course int, tick int64) error {
	if b.green >= 0 && tick >= b.green {
		b.green = -1
		b.racing.Add(1)
	}
	b.number++
	b.frames.Add(1)
	b.sent.Add(1)
	in := b.controls.get(b.seat)
	input := []any{b.number, tick + lead, in.Steer, in.Throttle, in.Brake, in.Handbrake, in.Nitro}
	return b.sendPart(drivePart, course, []any{input})
}
