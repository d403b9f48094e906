package netplay_test

import (
	"context"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/internal/wireform"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/netplay"
	"github.com/racekit-go/racekit/netplay/client"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/netplay/netsim"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
)

func engineWorld(t *testing.T, mode lobby.Mode) *world {
	return newWorld(t, 1, func(c *host.Config) { c.Lobby.Modes = append(c.Lobby.Modes, mode) })
}

// racer is a client with an engine of its own.
type racer struct {
	player
	engine   slotCars
	events   []race.Event
	traffic  traffic
	reported map[int]race.Report // the latest of each car
}

// traffic counts a client's bytes, with the framing that a WebSocket would give each message.
type traffic struct{ sent, received atomic.Int64 }

type metered struct {
	netplay.Conn
	*traffic
}

func (m metered) Read() ([]byte, error) {
	data, err := m.Conn.Read()
	m.received.Add(int64(len(data) + 4))
	return data, err
}

func (m metered) Write(data []byte) error {
	m.sent.Add(int64(len(data) + 6))
	return m.Conn.Write(data)
}

type meteredDatagrams struct{ metered }

func (m meteredDatagrams) WriteDatagram(data []byte) error {
	m.sent.Add(int64(len(data) + 6))
	return m.Conn.(netplay.DatagramConn).WriteDatagram(data)
}

type dialer = func(context.Context, string) (netplay.Conn, error)

func (w *world) racer(dial dialer, encoding wire.Encoding, j wire.Join) *racer {
	r := &racer{reported: map[int]race.Report{}}
	config := client.DefaultConfig(func(ctx context.Context, url string) (netplay.Conn, error) {
		conn := metered{must(dial(ctx, url)), &r.traffic}
		if _, ok := conn.Conn.(netplay.DatagramConn); ok {
			return meteredDatagrams{conn}, nil
		}
		return conn, nil
	}, "here")
	config.Engine, config.Encoding = true, encoding
	r.Client = must(client.New(config))
	w.t.Cleanup(func() { _ = r.Close() })
	require.NoError(w.t, r.Join(w.t.Context(), j))
	return r
}

func (r *racer) picture(t *testing.T) {
	r.View(&r.view)
	r.notices, r.events = r.Notices(r.notices), r.Events(r.events)
	for _, car := range r.view.Yours {
		r.reported[car], _ = r.engine.step(&r.view, car)
		require.NoError(t, r.Report(car, r.reported[car]))
	}
}

// pictureTime is that of a display at 144 Hz.
const pictureTime = time.Second / 144

func (w *world) race(done func() bool, racers ...*racer) {
	w.t.Helper()
	start := time.Now()
	for {
		require.Less(w.t, time.Since(start), 2*time.Minute, "it never happened")
		for _, r := range racers {
			r.picture(w.t)
		}
		if done() {
			return
		}
		time.Sleep(pictureTime)
	}
}

func (r *racer) past(clock time.Duration) func() bool {
	return func() bool { return r.view.Race.Clock >= clock }
}

func TestEightEnginesDrawEachOtherSmoothlyOnFewBytes(t *testing.T) {
	for name, c := range map[string]struct {
		encoding wire.Encoding
		weather  netsim.Weather
	}{
		"JSON":      {wire.JSON, netsim.Weather{Delay: 75 * ms, Jitter: 10 * ms}},
		"datagrams": {wire.Msgpack, netsim.Weather{Delay: 75 * ms, Jitter: 20 * ms, Loss: 0.03, Repeats: 0.03, Datagrams: true}},
	} {
		synctest.Test(t, func(t *testing.T) {
			w := engineWorld(t, engineMode(hillRing(50, 300), 3))
			dial := netsim.New(1, c.weather).Dial(w.host.Serve)
			var all []*racer
			for range 8 {
				all = append(all, w.racer(dial, c.encoding, quick("engine")))
			}
			ann, bob := all[0], all[1]
			w.race(ann.past(3*time.Second), all...)
			sent, received, from := ann.traffic.sent.Load(), ann.traffic.received.Load(), time.Now()

			var path []sim.Pose // Bob's, as his engine had it
			var strays, lags, jerks []float64
			var last sim.Pose
			w.race(func() bool {
				axes := ann.view.Track.Axes()
				drawn := axes.In(ann.view.Race.Cars[bob.view.Car].Pose)
				path = append(path, axes.In(bob.reported[bob.view.Car].Pose))
				if len(path) > 144 {
					stray, lag := distanceFrom(path[len(path)-144:], drawn.Pos)
					strays, lags = append(strays, stray), append(lags, lag)
					jerks = append(jerks, drawn.Pos.Sub(last.Pos.AddScaled(last.Vel, pictureTime.Seconds())).Len())
				}
				last = drawn
				return ann.view.Race.Clock > 18*time.Second
			}, all...)

			seconds := time.Since(from).Seconds()
			up, down := float64(ann.traffic.sent.Load()-sent)/seconds, float64(ann.traffic.received.Load()-received)/seconds
			t.Logf("%s: sends %.0f B/s, is sent %.0f B/s; a rival is drawn %.0f ms late and %.3f m off its path, and a picture moves it %.3f m amiss (99th percentiles)",
				name, up, down, 1000*percentile(lags, 0.99), percentile(strays, 0.99), percentile(jerks, 0.99))
			assert.Less(t, up+down, 5000.0, name)
			assert.Less(t, slices.Max(strays), 0.15, name)
			assert.Less(t, percentile(jerks, 0.99), 0.04, name)
			assert.Less(t, slices.Max(lags), 0.4, name)
			assert.Equal(t, bob.reported[bob.view.Car].Payload, ann.view.Race.Cars[bob.view.Car].Payload)
			for _, r := range all {
				assert.Empty(t, r.events, name)
				assert.Equal(t, 1, r.engine.placings, "only on the grid")
				assert.Equal(t, 1, r.view.Race.Cars[r.view.Car].Laps)
			}
		})
	}
}

// distanceFrom returns how far a point is from a path of one pose for each picture, and how many seconds before its end.
func distanceFrom(path []sim.Pose, point sim.Vec3) (metres, seconds float64) {
	nearest := 0
	for i, pose := range path {
		if pose.Pos.Sub(point).Len() < path[nearest].Pos.Sub(point).Len() {
			nearest = i
		}
	}
	aside := point.Sub(path[nearest].Pos).Cross(path[nearest].Vel.Unit())
	return aside.Len(), float64(len(path)-1-nearest) * pictureTime.Seconds()
}

func TestEnginesAndTheirBotsFinishThroughADropAndAHostsRestart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := engineWorld(t, engineMode(hillRing(40, 100), 3, clientBots))
		w.set(weather{delay: 75 * ms, jitter: 10 * ms})
		ann := w.racer(w.dial, wire.JSON, quick("engine"))
		bob := w.racer(w.dial, wire.Msgpack, quick("engine"))
		w.race(ann.past(4*time.Second), ann, bob)
		assert.Len(t, ann.view.Yours, 7)
		assert.Equal(t, []int{bob.view.Car}, bob.view.Yours)

		token := ann.view.Token
		require.NoError(t, ann.Close())
		w.race(bob.past(8*time.Second), bob)
		assert.Len(t, bob.view.Yours, 7, "the bots pass to whoever is left")
		waiting := bob.view.Race.Cars[ann.view.Car]
		assert.True(t, waiting.Ghost)
		assert.Zero(t, waiting.Pose.Vel)

		ann = w.racer(w.dial, wire.JSON, byToken(token))
		w.race(func() bool { return len(ann.view.Yours) > 0 }, ann, bob)
		assert.Equal(t, waiting.Pose, ann.view.Race.Cars[ann.view.Car].Pose, "she has her car where it waited")

		w.race(bob.past(15*time.Second), ann, bob)
		w.stop()
		w.start()
		w.race(func() bool { return ann.view.Race.Phase == race.Countdown }, ann, bob)
		w.race(func() bool { return ann.at("finished") && bob.at("finished") }, ann, bob)
		require.Len(t, ann.view.State.Set.Standings, 8)
		for _, line := range ann.view.State.Set.Standings {
			assert.False(t, line.Unearned || line.Races[0].Estimate, "%+v", line)
		}
		assert.Empty(t, slices.Concat(ann.events, bob.events), "no violation and no missed gate")
		assert.Empty(t, slices.Concat(ann.refusals(), bob.refusals()))
	})
}

func TestASpectatorNeedsNoEngineAndSeesPosesAfterTheDelay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		mode := engineMode(hillRing(40, 100), 3, clientBots)
		mode.SpectatorDelay = 2 * time.Second
		w := engineWorld(t, mode)
		ann := w.racer(w.dial, wire.Msgpack, quick("engine"))
		w.race(ann.past(time.Second), ann)
		fan := w.onlooker("fan", watching(ann.view.State.Room))
		w.race(ann.past(4*time.Second), ann)
		then := ann.reported[3]
		w.race(ann.past(6*time.Second+120*ms), ann)

		v := &fan.look().view
		assert.Empty(t, v.Yours)
		assert.InDelta(t, 2, (ann.view.Race.Clock - v.Race.Clock).Seconds(), 0.1)
		assert.Less(t, v.Race.Cars[3].Pose.Pos.Sub(then.Pose.Pos).Len(), 4.0)
		assert.Equal(t, then.Payload, v.Race.Cars[3].Payload)
		assert.ErrorIs(t, fan.Respawn(3), sim.ErrPhase)
	})
}

func TestAClientWithNoEngineIsToldSoAndTakesNoSeat(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := engineWorld(t, engineMode(hillRing(40, 100), 3))
		ann := w.racer(w.dial, wire.JSON, hosting("engine"))
		w.race(func() bool { return ann.view.State != nil }, ann)
		code := ann.view.State.Code
		for _, j := range []wire.Join{quick("engine"), hosting("engine"), byCode(code), byToken(ann.view.Token), {Way: wire.JoinWatch, Code: code}} {
			released := raw{t, w.direct("")}
			released.send(wire.Request{Hello: &wire.Hello{Version: wire.Version, Predict: true}})
			released.send(wire.Request{Join: &j})
			refusal := released.refusal()
			assert.Equal(t, []string{"version", "join"}, []string{refusal.Code, refusal.Request}, j.Way)
			assert.Contains(t, refusal.Text, "simulated by the players' own engines")
		}
		assert.ErrorIs(t, w.tryJoin("x", byCode(code)), wire.ErrVersion, "nor can today's, unless it says that it has an engine")
		ann.picture(t)
		assert.Equal(t, client.Good, ann.view.Link)
		assert.Len(t, w.host.Rooms(), 1)
		assert.Equal(t, "open", ann.view.State.Seats[1].Occupant)
	})
}

// thin joins as a client that reads poses, and has no racekit in it.
func (w *world) thin(j wire.Join) raw {
	r := raw{w.t, w.direct("")}
	r.send(wire.Request{Hello: &wire.Hello{Version: wire.Version, Poses: true}})
	r.send(wire.Request{Join: &j})
	return r
}

func (r raw) poses(tick sim.Tick) []wireform.Record {
	return slices.Collect(r.await(func(m *wire.Message) bool {
		require.Nil(r.t, m.Frame)
		if m.Poses != nil {
			r.send(wire.Request{Ping: &wireform.Ping{}})
		}
		return m.Poses != nil && m.Poses.Tick() >= tick
	}).Poses.Records())
}

func (r raw) course() *wireform.Course {
	r.send(wire.Request{Command: &wire.Command{Kind: wire.CommandStart}})
	return r.await(func(m *wire.Message) bool { return m.Course != nil }).Course
}

func TestAThinClientIsSentPosesOfCarsThatTheServerSimulates(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newWorld(t, 1, nil).thin(quick("rally"))
		course := r.course()
		assert.False(t, course.Engine)
		assert.Len(t, course.Space.Line, len(course.Sections))
		before, after := r.poses(400), r.poses(405)
		require.Len(t, after, 8)
		var misses []float64
		for car := 1; car < 8; car++ { // the bots
			from, to := course.Space.Unpack(before[car].Pose), course.Space.Unpack(after[car].Pose)
			from.Vel = from.Vel.Lerp(to.Vel, 0.5)
			misses = append(misses, wireform.Carry(from, sim.Tick(5).Duration()).Pos.Sub(to.Pos).Len())
			assert.InDelta(t, to.Vel.Len(), to.Vel.Dot(to.Rot.Rotate(sim.Vec3{X: 1})), 5, "it goes nose first")
		}
		assert.Less(t, percentile(misses, 0.5), 0.1, "a hit moves some aside")
	})
}

func TestOnlyASoundReportOfAClientsOwnCarIsTaken(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := engineWorld(t, engineMode(hillRing(40, 100), 3))
		ann := w.thin(quick("engine"))
		ann.await(func(m *wire.Message) bool { return m.Seated != nil })
		bob := w.thin(quick("engine"))
		bob.await(func(m *wire.Message) bool { return m.Seated != nil })
		course := ann.course()
		own := ann.await(func(m *wire.Message) bool { return m.Yours != nil }).Yours.Cars[0]
		grid, tick := ann.poses(0), sim.Tick(0)
		shown := func(course, car int, change func(*wireform.Record)) []byte {
			record := grid[car]
			record.Payload = []byte("lights")
			change(&record)
			tick += 10
			ann.send(wire.Request{Poses: wireform.NewPoses(nil, course, tick, 0).Add(&record)})
			return ann.poses(tick + 5)[car].Payload
		}
		same := func(*wireform.Record) {}
		assert.Empty(t, shown(course.ID, 1-own, same), "another's car")
		assert.Empty(t, shown(course.ID+1, own, same), "another course")
		assert.Empty(t, shown(course.ID, own, func(r *wireform.Record) { r.Handover++ }))
		assert.Empty(t, shown(course.ID, own, func(r *wireform.Record) { r.Car = 255 }))
		assert.Equal(t, "lights", string(shown(course.ID, own, same)))

		large := grid[own]
		large.Payload = make([]byte, 33)
		ann.send(wire.Request{Poses: wireform.NewPoses(nil, course.ID, tick+10, 0).Add(&large)})
		assert.Contains(t, ann.refusal().Text, "the size of a payload is 33")
		require.NoError(t, ann.Write(wireform.NewPoses(nil, course.ID, tick+20, 0).Add(&large)[:30]))
		assert.Equal(t, "malformed", ann.ejection())
	})
}
