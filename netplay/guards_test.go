package netplay_test

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/internal/wireform"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay"
	"github.com/racekit-go/racekit/netplay/client"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/netplay/ws"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
)

// raw is a client that speaks the protocol by hand.
type raw struct {
	t *testing.T
	netplay.Conn
}

func (w *world) raw(t *testing.T, id string, j wire.Join) raw {
	r := raw{t, w.direct(id)}
	r.send(wire.Request{Hello: &wire.Hello{Version: wire.Version, Player: id}})
	r.send(wire.Request{Join: &j})
	r.await(func(m *wire.Message) bool { return m.Seated != nil })
	return r
}

func (r raw) send(request wire.Request) { _ = r.Write(must(request.Append(nil, wire.Msgpack))) }

func (r raw) await(wanted func(*wire.Message) bool) *wire.Message {
	for {
		data, err := r.Read()
		require.NoError(r.t, err)
		var m wire.Message
		require.NoError(r.t, m.Decode(data))
		if wanted(&m) {
			return &m
		}
	}
}

func (r raw) refusal() *wire.Error {
	return r.await(func(m *wire.Message) bool { return m.Error != nil }).Error
}

func (r raw) ejection() string {
	e := r.refusal()
	_, err := r.Read()
	require.Error(r.t, err)
	require.True(r.t, e.Fatal)
	return e.Code
}

func TestABadClientGetsAReasonAndItsRoomCarriesOn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, 1, nil)
		good := w.join("good", quick("rally"))
		offences := map[string]func(raw){
			"malformed": func(r raw) { _ = r.Write([]byte{0xdd, 0xff, 0xff, 0xff, 0xff}) },
			"too_large": func(r raw) { _ = r.Write(bytes.Repeat([]byte{' '}, wire.MaxRequestBytes+1)) },
			"silent":    func(raw) {},
			"flood": func(r raw) {
				for range 400 {
					r.send(wire.Request{Drive: &wireform.Drive{}})
				}
			},
		}
		offenders := map[string]raw{}
		for code := range offences {
			offenders[code] = w.raw(t, code, quick("rally"))
		}
		good.do(wire.CommandStart)
		for code, r := range offenders {
			go func() {
				offences[code](r)
				assert.Equal(t, code, r.ejection())
			}()
		}
		w.until(func() bool { return good.at("banner") }, good)
		assert.EqualValues(t, 4, w.host.Counters().Ejections)
	})
}

func TestAClientThatStopsReadingDelaysNobodyAndIsDropped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, 1, nil)
		good, deaf := w.join("good", quick("rally")), w.raw(t, "deaf", quick("rally"))
		good.do(wire.CommandStart)
		for range 15 { // only frames pile up, and they replace each other
			deaf.send(wire.Request{Drive: &wireform.Drive{}})
			w.play(time.Second, good)
		}
		assert.InDelta(t, 12.3, good.view.Race.Clock.Seconds(), 0.3)
		assert.Equal(t, 2, w.host.Counters().Connections)
		for range 300 {
			deaf.send(wire.Request{Ping: &wireform.Ping{}})
			w.play(0, good)
		}
		assert.Equal(t, 1, w.host.Counters().Connections)
		lateness := w.host.Counters().Lateness
		assert.Equal(t, make([]int64, 100), lateness[1:])
	})
}

func TestInputsAreSafeToLoseOrRepeatAndTheOrderIsRationed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newWorld(t, 1, nil).raw(t, "a", quick("rally"))
		r.send(wire.Request{Command: &wire.Command{Kind: wire.CommandStart}})
		inputs := []wireform.Input{{Number: 1, Throttle: 127}, {Number: 4, Throttle: 127, Nitro: true}, {Number: 5, Throttle: 127}}
		frames, orders := 0, 0
		last := r.await(func(m *wire.Message) bool {
			if m.Order != nil {
				orders++
			}
			if m.Frame == nil || m.Frame.Tick <= 180 {
				return false
			}
			frames++
			r.send(wire.Request{Drive: &wireform.Drive{Course: m.Frame.Course, Inputs: inputs}})
			return m.Frame.Tick == 780
		})
		assert.Equal(t, 2, last.Frame.Cars[0].Nitro)
		assert.Equal(t, 200, frames)
		assert.LessOrEqual(t, orders, 41)
		r.send(wire.Request{Drive: &wireform.Drive{Inputs: []wireform.Input{{Brake: -1}}}})
		assert.Equal(t, "invalid", r.refusal().Code)
	})
}

func TestLimitsOnGuessesRoomsAndWhoMayComeIn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, 1, func(c *host.Config) {
			c.Lobby.MaxRooms = 1
			c.Authenticate = func(_ context.Context, h wire.Hello) (string, error) {
				return h.Player, map[string]error{"banned": errors.New("no")}[h.Player]
			}
		})
		friend := w.join("a", wire.Join{Way: wire.JoinHost, Mode: "rally"})
		try := func(address string, hello wire.Hello, j wire.Join) string {
			r := raw{t, w.direct(address)}
			defer r.Close()
			r.send(wire.Request{Hello: &hello})
			r.send(wire.Request{Join: &j})
			if m := r.await(func(m *wire.Message) bool { return m.Error != nil || m.Seated != nil }); m.Error != nil {
				return m.Error.Code
			}
			return "seated"
		}
		hello, right := wire.Hello{Version: wire.Version}, wire.Join{Way: wire.JoinCode, Code: friend.view.State.Code}
		for range 10 {
			assert.Equal(t, "code", try("guesser", hello, wire.Join{Way: wire.JoinCode, Code: "CCCCCA"}))
		}
		assert.Equal(t, "guesses", try("guesser", hello, right))
		assert.Equal(t, "seated", try("other", hello, right))
		w.play(time.Minute, friend)
		assert.Equal(t, "seated", try("guesser", hello, right))
		assert.Equal(t, "too_many_rooms", try("", hello, quick("rally")))
		assert.Equal(t, "version", try("", wire.Hello{Version: wire.Version + 1}, right))
		assert.ErrorIs(t, w.player("banned", wire.JSON).Join(t.Context(), right), wire.ErrDenied)
	})
}

// fragile panics in one method or another, after five seconds.
type fragile struct {
	physics.Vehicle
	steps    int
	inGauges bool
}

func (f *fragile) Step(in physics.Input, g physics.Ground) {
	f.steps++
	if f.steps > 300 && !f.inGauges {
		panic("in Step")
	}
	f.Vehicle.Step(in, g)
}

func (f *fragile) Gauges() physics.Gauges {
	if f.steps > 300 {
		panic("in Gauges")
	}
	return f.Vehicle.Gauges()
}

func TestAPlugInsPanicEndsOnlyItsRoom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, 1, func(c *host.Config) {
			for _, name := range []string{"step", "gauges", "start"} {
				set := raceset.DefaultConfig()
				set.NewVehicle = func() (physics.Vehicle, error) {
					return &fragile{Vehicle: must(physics.NewTruck(physics.DefaultTruckConfig())), inGauges: name == "gauges"}, nil
				}
				if name == "start" {
					set.NewDriver = func(raceset.Assignment) (race.Driver, error) { panic("in NewDriver") }
				}
				c.Lobby.Modes = append(c.Lobby.Modes, raceset.Mode(name, set))
			}
		})
		all := []*player{w.join("a", quick("rally")), w.join("b", quick("step")), w.join("c", quick("gauges")), w.join("d", quick("start"))}
		w.until(func() bool { return all[0].at("banner") }, all...)
		for _, p := range all[1:] {
			assert.Equal(t, []string{"internal"}, p.refusals())
			assert.Nil(t, p.view.State)
		}
		assert.EqualValues(t, 3, w.host.Counters().Failures)
	})
}

// tally is a studio's own game, which ends when its players have said three things.
type tally struct{ said []byte }

type word []byte

func (word) HostOnly() bool { return false }

func (*tally) Start(lobby.Field) error                                         { return nil }
func (*tally) SetPresence(int, lobby.Presence)                                 {}
func (*tally) Decode(b []byte) (lobby.Command, error)                          { return word(b), nil }
func (g *tally) AppendView(b []byte, _ int) []byte                             { return append(b, g.said...) }
func (g *tally) AppendBinary(b []byte) ([]byte, error)                         { return append(b, g.said...), nil }
func (g *tally) UnmarshalBinary(b []byte) error                                { g.said = bytes.Clone(b); return nil }
func (g *tally) Apply(_ int, c lobby.Command) error                            { g.said = append(g.said, c.(word)...); return nil }
func (g *tally) Scores() []lobby.Score                                         { return map[int][]lobby.Score{3: {{}}}[len(g.said)] }
func (*tally) Advance(_ time.Duration, e []lobby.Event) ([]lobby.Event, error) { return e, nil }

func TestAStudiosOwnGameIsPlayedOverTheWire(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, 1, func(c *host.Config) {
			c.Lobby.Modes = []lobby.Mode{{Name: "tally", Seats: 1, Empty: time.Minute, NewGame: func() (lobby.Game, error) { return new(tally), nil }}}
		})
		p := w.join("a", quick("tally"))
		require.NoError(t, p.Custom([]byte("ab")))
		w.until(func() bool { return string(p.view.Custom) == "ab" }, p)
		require.NoError(t, p.Custom([]byte("c")))
		w.until(func() bool { return p.at("finished") }, p)
	})
}

func TestWebSocketsCheckOriginsAndGiveReasons(t *testing.T) {
	config := host.DefaultConfig(raceset.Mode("rally", raceset.DefaultConfig()))
	config.Authenticate = func(ctx context.Context, _ wire.Hello) (string, error) {
		return ws.Request(ctx).URL.Query().Get("id"), nil
	}
	h := must(host.New(config))
	go h.Run(t.Context()) //nolint:errcheck // it has no store to fail
	server := httptest.NewServer(ws.Handler{Serve: h.Serve, Origins: []string{"*.example.com"}})
	defer server.Close()

	for origin, status := range map[string]int{"https://play.example.com": http.StatusSwitchingProtocols, "https://example.org": http.StatusForbidden} {
		socket, response, err := websocket.Dial(t.Context(), server.URL, &websocket.DialOptions{HTTPHeader: http.Header{"Origin": {origin}}})
		assert.Equal(t, status, response.StatusCode)
		if err == nil {
			_ = socket.CloseNow()
		}
	}
	c := must(client.New(client.DefaultConfig(ws.Dial, server.URL+"?id=7")))
	require.NoError(t, errors.Join(c.Join(t.Context(), quick("rally")), c.Close()))

	r := raw{t, must(ws.Dial(t.Context(), server.URL))}
	require.NoError(t, r.Write(make([]byte, 100_000)))
	assert.Equal(t, "too_large", r.ejection())
}

// FuzzServe sends a seated client's room anything at all.
func FuzzServe(f *testing.F) {
	for _, r := range []wire.Request{
		{Drive: &wireform.Drive{Course: 1, Inputs: []wireform.Input{{Number: 1, Tick: 9, Steer: 5}}}}, {Press: &wireform.Press{Staging: 1, At: 5, Action: 2}},
		{Report: &wireform.Report{Course: 1, Handover: 2, Tick: 183, Shoves: []wireform.Shove{{Car: 1, VX: 5}}}},
		{Command: &wire.Command{Kind: wire.CommandBoard, Mode: "rally", Day: "2026-12-25"}}, {Command: &wire.Command{Kind: wire.CommandName, Name: "a"}},
	} {
		f.Add(must(r.Append(nil, wire.Msgpack)))
		f.Add(must(r.Append(nil, wire.JSON)))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		synctest.Test(t, func(t *testing.T) {
			w := newWorld(t, 1, nil)
			var all []raw
			for _, mode := range []string{"rally", "owner", "drag"} {
				r := w.raw(t, mode, quick(mode))
				r.send(wire.Request{Command: &wire.Command{Kind: wire.CommandStart}})
				all = append(all, r)
			}
			time.Sleep(3100 * ms)
			for _, r := range all {
				_ = r.Write(data)
			}
			time.Sleep(100 * ms)
			require.Zero(t, w.host.Counters().Failures)
		})
	})
}
