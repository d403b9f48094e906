package session

import (
	"slices"

	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/internal/wireform"
	"github.com/racekit-go/racekit/netplay/internal/physicsdata"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/race"
)

// ownFrames is how many frames go by between those with a predicting client's exact state.
const ownFrames = 4

// sendFrame sends every car to the clients that neither run the race themselves nor read poses.
func (s *Session) sendFrame() {
	f, v := s.races, &s.races.raceView
	framed := func(c *Client) bool { return !c.follow.on && !f.readsPoses(c) }
	if !slices.ContainsFunc(s.clients, framed) {
		return
	}
	f.race.View(v)
	f.cars = f.cars[:0]
	for i := range v.Cars {
		f.cars = append(f.cars, wireform.CarOf(&v.Cars[i], f.race.Track().Axes()))
	}
	frame := wireform.Frame{Course: f.course, Tick: int64(v.Tick), Cars: f.cars, TimeLeft: v.TimeLeft.Milliseconds()}
	exact := func(c *Client) bool {
		return c.skills.predicts && f.driving() && (v.Tick%(frameTicks*ownFrames) == 0 || c.follow.stopped) && f.carOf(c) != race.NoCar
	}
	plain := &wire.Message{Frame: &frame}
	s.sendWhere(Frames, plain, func(c *Client) bool { return framed(c) && !exact(c) && !c.Datagrams })
	// A spectator has no inputs to acknowledge, so one frame serves them all.
	s.sendWhere(f.lossyStream(), plain, func(c *Client) bool { return framed(c) && c.watching != nil && c.Datagrams })
	for _, c := range s.clients {
		if !framed(c) || c.watching != nil || !exact(c) && !c.Datagrams {
			continue
		}
		own, stream := frame, Frames
		if exact(c) && f.takeOwn(f.carOf(c)) == nil {
			own.Own = &wireform.Own{Vehicle: f.own}
		}
		if c.Datagrams {
			own.Acked, stream = c.inputs.number, f.lossyStream()
		}
		s.sendTo(c, stream, &wire.Message{Frame: &own})
		c.follow.stopped = false
	}
}

// lossyStream is that of a frame for a client with datagrams. A race's first and last must arrive, as there may be no other.
func (f *raceFeed) lossyStream() Stream {
	if f.framed < 0 || f.race.Phase() == race.Over {
		return Reliable
	}
	return Frames
}

func (f *raceFeed) takeOwn(car int) (err error) {
	f.state, err = f.race.AppendVehicle(f.state[:0], car)
	if err == nil {
		f.own, err = codec.Append(f.own[:0], &physicsdata.Own{Spot: f.raceView.Cars[car].Spot, State: f.state})
	}
	return err
}
