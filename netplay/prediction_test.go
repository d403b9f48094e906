package netplay_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/internal/wireform"
	"github.com/racekit-go/racekit/netplay/client"
	"github.com/racekit-go/racekit/netplay/netsim"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
)

// mixedRoom starts a game between racekit's client, on a bad network with datagrams, and a plain one that does not predict.
// The plain one answers each message that it is sent.
func mixedRoom(t *testing.T, w *world, mode string, answer func(plain raw, m *wire.Message)) *player {
	network := netsim.New(1, netsim.Weather{Delay: 50 * ms, Jitter: 20 * ms, Loss: 0.03, Repeats: 0.03, Datagrams: true})
	p := &player{Client: must(client.New(client.DefaultConfig(network.Dial(w.host.Serve), "there")))}
	t.Cleanup(func() { _ = p.Close() })
	require.NoError(t, p.Join(t.Context(), wire.Join{Way: wire.JoinHost, Mode: mode}))
	w.until(func() bool { return p.view.State != nil }, p)
	plain := w.raw(t, "plain", wire.Join{Way: wire.JoinCode, Code: p.view.State.Code})
	go func() {
		for data, err := plain.Read(); err == nil; data, err = plain.Read() {
			var m wire.Message
			assert.NoError(t, m.Decode(data))
			answer(plain, &m)
			if m.Pong == nil {
				plain.send(wire.Request{Ping: &wireform.Ping{}})
			}
		}
	}()
	p.do(wire.CommandStart)
	return p
}

func TestAPlainClientRacesAPredictingOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, frames := newWorld(t, 1, nil), make(chan *wireform.Frame, 1000)
		p := mixedRoom(t, w, "rally", func(plain raw, m *wire.Message) {
			if f := m.Frame; f != nil {
				frames <- f
				plain.send(wire.Request{Drive: &wireform.Drive{Course: f.Course, Inputs: []wireform.Input{{Number: f.Tick + 1, Throttle: physics.Full}}}})
			}
		})
		w.until(func() bool { return p.view.Race.Clock > time.Second }, p)
		drawn := p.view.Race
		require.True(t, p.view.Predicted)
		assert.Zero(t, p.view.Mismatches)
		assert.Equal(t, race.Manual, drawn.Cars[1].Control)
		assert.Greater(t, drawn.Cars[1].Body.Speed(), 10.0)
		frame := <-frames
		for frame.Tick < int64(drawn.Tick) {
			frame = <-frames
		}
		for i, car := range drawn.Cars {
			there := car.Body.Pos.AddScaled(car.Body.Vel, float64(frame.Tick-int64(drawn.Tick))/60)
			assert.Less(t, frame.Cars[i].Body.Physics().Pos.Sub(there).Len(), 0.5, "both see car %d in one place", i)
		}
	})
}

func TestAPlainClientSeesAnOwnersCarThatComesByDatagrams(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, distances := newWorld(t, 1, nil), make(chan int32, 1000)
		p := mixedRoom(t, w, "owner", func(_ raw, m *wire.Message) {
			if m.Frame != nil {
				distances <- m.Frame.Cars[0].Distance
			}
		})
		w.until(func() bool { return p.view.Track != nil && p.view.Race.Cars[0].Distance > 50 }, p)
		assert.Equal(t, race.Remote, p.view.Race.Cars[0].Control)
		assert.Empty(t, p.refusals())
		for len(distances) > 1 {
			<-distances
		}
		assert.InDelta(t, 50, <-distances, 10)
	})
}

func TestAPlainClientSharesADragMatchWithOneThatHasDatagrams(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, matches := newWorld(t, 1, nil), make(chan *wireform.Match, 1000)
		p := mixedRoom(t, w, "drag", func(_ raw, m *wire.Message) {
			if m.State != nil && m.State.Match != nil {
				matches <- m.State.Match
			}
		})
		w.until(func() bool { return p.view.MatchConfig != nil && p.view.Match.Staging == 2 }, p)
		for len(matches) > 1 {
			<-matches
		}
		lanes := (<-matches).Lanes
		assert.True(t, lanes[0].Slip.ET > 0 && lanes[0].Points > 0)
		assert.Zero(t, lanes[1].Points, "the plain one never left the line")
		assert.Equal(t, lanes, p.view.State.Match.Lanes)
	})
}

func TestAHostCountsAMismatchAndSendsTheState(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, 1, nil)
		r := raw{t, w.direct("")}
		r.send(wire.Request{Hello: &wire.Hello{Version: wire.Version, Player: "ann", Predict: true}})
		r.send(wire.Request{Join: &wire.Join{Way: wire.JoinQuick, Mode: "rally", Rookie: true}})
		course := r.await(func(m *wire.Message) bool { return m.Course != nil }).Course.ID
		for mismatches := range int64(3) {
			asked := time.Now()
			r.send(wire.Request{Follow: &wireform.Follow{Course: course, Mismatch: mismatches > 0}})
			r.await(func(m *wire.Message) bool { return m.Frame != nil && m.Frame.State != nil })
			assert.Equal(t, mismatches, w.host.Counters().Mismatches)
			assert.InDelta(t, 0.5*float64(min(mismatches, 1)), time.Since(asked).Seconds(), 0.06, "twice a second at most")
		}
	})
}
