package netplay_test

import (
	"context"
	"flag"
	"fmt"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay"
	"github.com/racekit-go/racekit/netplay/client"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/netplay/netsim"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/race/rules"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

var measuredRaces = flag.Int("races", 1, "how many races each row of TestAccuracy is measured over")

// truth is where the server had each car after each tick. It is a secret rule, so no client runs it.
type truth struct {
	rules.Base[int, int]
	mu   sync.Mutex
	cars map[sim.Tick][]sim.Pose
}

func newTruth() *truth {
	r := &truth{cars: map[sim.Tick][]sim.Pose{}}
	r.Kind, r.Secret = "truth", true
	return r
}

func (r *truth) After(t *race.Tower) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, car := range t.Cars() {
		r.cars[t.Tick()] = append(r.cars[t.Tick()], car.Pose())
	}
}

// hands drives as a person does: by a wheel, or by keys that are down or up for a while.
type hands struct {
	keys    bool
	in      physics.Input
	changed sim.Tick
}

func (h *hands) drive(v *client.View, careful bool) physics.Input {
	const keyTicks = 5 // the least that a key stays as it is
	car := &v.Race.Cars[v.Car]
	speed := car.Body.Speed()
	towards := func(ahead float64) sim.Vec2 {
		return v.Track.Point(v.Track.SpotAt(car.Spot.Distance+ahead, float64(v.Car%3-1))).Sub(car.Body.Pos).Unrotate(car.Body.Facing).Unit()
	}
	aim := towards(8 + 0.4*max(speed, 0))
	in := physics.Input{Steer: physics.Axis(-2.5 * aim.Y), Throttle: physics.Full, Nitro: speed > 30 && min(aim.X, towards(60).X, towards(110).X) > 0.99}
	if careful { // a car needs its brakes
		limit := 60.0
		for ahead := 0.0; ahead < 160; ahead += 8 {
			limit = min(limit, math.Sqrt(8/(math.Abs(v.Track.Section(car.Spot.Distance+ahead).Curvature)+1e-6)+16*ahead))
		}
		in.Throttle, in.Brake = physics.Axis(sim.Clamp((limit-speed)/4, 0, 1-2*math.Abs(aim.Y))), physics.Axis(max(speed-limit, 0)/2)
	}
	if car.Solid {
		in, speed = driveSolid(v, float64(v.Car%3-1)), math.Abs(car.Gauges.Speed)
	}
	if speed < 1 && v.Race.Tick%180 > 140 {
		in.Steer, in.Throttle = -in.Steer, -physics.Full
	}
	if !h.keys {
		return in
	}
	key := func(axis int8) int8 { return physics.Axis(math.Round(float64(axis) / physics.Full * 2.5)) }
	in.Steer, in.Throttle, in.Brake = key(in.Steer), key(in.Throttle), key(in.Brake)
	if in != h.in && v.Race.Tick >= h.changed+keyTicks {
		h.in, h.changed = in, v.Race.Tick
	}
	return h.in
}

// counted counts what a client is sent, with the header of a WebSocket message or the like.
type counted struct {
	netplay.Conn
	bytes *atomic.Int64
}

func (c counted) Read() ([]byte, error) {
	data, err := c.Conn.Read()
	c.bytes.Add(int64(len(data) + 4))
	return data, err
}

type countedDatagrams struct {
	counted
	datagrams netplay.DatagramConn
}

func (c countedDatagrams) WriteDatagram(m []byte) error { return c.datagrams.WriteDatagram(m) }

type accuracy struct {
	rivals, own, jumps []float64 // m
	bytes, seconds     float64   // for each client
	mismatches         int
}

func percentile(all []float64, share float64) float64 {
	slices.Sort(all)
	return all[int(share*float64(len(all)-1))]
}

// measure races four clients, two by keys and two by a wheel, among AI cars, and compares what they draw with the truth.
func (a *accuracy) measure(t *testing.T, vehicle string, field int, weather netsim.Weather, seed uint64, length time.Duration) {
	config, generator := raceset.DefaultConfig(), track.Generator(track.DefaultTiles())
	switch vehicle {
	case "cars":
		config, generator = raceset.CircuitConfig(physics.RacerCar()), track.DefaultCircuits()
	case "rigid":
		config, generator = raceset.RigidConfig(physics.SportsCar()), track.Stunts{}
	}
	server := newTruth()
	config.Race.Laps, config.Tracks = 20, raceset.Supplied(must(generator.Generate(seed)))
	config.NewRules = func(*track.Track, uint64) ([]race.Rule, error) { return []race.Rule{server}, nil }
	mode := raceset.Mode("measured", config)
	mode.Seats = field
	w := newWorld(t, seed, func(c *host.Config) { c.Lobby.Modes, c.Boards, c.Checkpoints = []lobby.Mode{mode}, nil, nil })

	var received atomic.Int64
	dial := netsim.New(seed, weather).Dial(w.host.Serve)
	booking := must(w.host.Reserve(t.Context(), lobby.Reservation{Mode: "measured", Kind: lobby.Booked, Players: make([]lobby.Player, 4), Bots: field - 4}))
	var clients []*client.Client
	for i, token := range booking.Tokens {
		settings := client.DefaultConfig(func(ctx context.Context, url string) (netplay.Conn, error) {
			conn := counted{must(dial(ctx, url)), &received}
			if datagrams, ok := conn.Conn.(netplay.DatagramConn); ok {
				return countedDatagrams{conn, datagrams}, nil
			}
			return conn, nil
		}, "there")
		settings.Fetch = w.fetch
		c := must(client.New(settings))
		defer c.Close()
		if i < 2 {
			c.Assist(physics.DefaultAssists())
		}
		require.NoError(t, c.Join(t.Context(), wire.Join{Way: wire.JoinToken, Token: token}))
		clients = append(clients, c)
	}

	type picture struct {
		tick  sim.Tick
		car   int
		poses []sim.Pose
	}
	var pictures []picture
	var v client.View
	drivers, last := []hands{{keys: true}, {keys: true}, {}, {}}, make([]picture, 4)
	for v.Race.Clock < length {
		time.Sleep(sim.TickTime)
		if v.Race.Clock == 0 {
			received.Store(0)
		}
		for i, c := range clients {
			c.View(&v)
			if v.Track == nil || v.Race.Phase != race.Racing {
				continue
			}
			require.True(t, v.Predicted)
			require.NoError(t, c.Drive(drivers[i].drive(&v, vehicle == "cars")))
			p := picture{tick: v.Race.Tick, car: v.Car}
			for car := range v.Race.Cars {
				p.poses = append(p.poses, v.Race.Cars[car].Pose)
			}
			for car, was := range last[i].poses { // how far it is from where its own motion would have taken it
				jump := p.poses[car].Pos.Sub(was.Pos.AddScaled(was.Vel, float64(p.tick-last[i].tick)*sim.Dt)).Len()
				a.jumps = append(a.jumps, jump)
			}
			pictures, last[i] = append(pictures, p), p
		}
	}
	a.bytes, a.seconds = a.bytes+float64(received.Load())/4, a.seconds+length.Seconds()
	time.Sleep(time.Second)
	a.mismatches += int(w.host.Counters().Mismatches)

	server.mu.Lock()
	defer server.mu.Unlock()
	for _, p := range pictures {
		for car, real := range server.cars[p.tick] {
			off := p.poses[car].Pos.Sub(real.Pos)
			miss := off.Plan().Len()
			if vehicle == "rigid" {
				miss = off.Len()
			}
			if car == p.car {
				a.own = append(a.own, miss)
			} else if real.Pos.Sub(server.cars[p.tick][p.car].Pos).Len() < 30 {
				a.rivals = append(a.rivals, miss)
			}
		}
	}
}

// TestAccuracy gives the table in docs/prediction.md.
func TestAccuracy(t *testing.T) {
	if testing.Short() {
		t.Skip("it only computes, which the race detector makes ten times slower")
	}
	for _, vehicle := range []string{"trucks", "cars", "rigid"} {
		for _, lossy := range []bool{false, true} {
			for _, row := range []struct {
				trip        time.Duration
				rivals, own float64 // m, at the 95th and the 99th percentile
			}{{20 * ms, 0.25, 0.3}, {100 * ms, 0.6, 0.5}, {200 * ms, 1.5, 1}} {
				if vehicle == "rigid" && row.trip == 100*ms {
					row.rivals = 0.4
				} else if vehicle == "rigid" && *measuredRaces == 1 { // which are slow to run
					continue
				}
				weather, allowed := netsim.Weather{Delay: row.trip / 2}, 1.0
				if lossy {
					weather.Datagrams, weather.Loss, weather.Repeats, weather.Jitter, allowed = true, 0.03, 0.03, 20*ms, 1.5
				}
				t.Run(fmt.Sprintf("%s,%v,lossy=%t", vehicle, row.trip, lossy), func(t *testing.T) {
					var a accuracy
					for seed := range uint64(*measuredRaces) {
						synctest.Test(t, func(t *testing.T) { a.measure(t, vehicle, 8, weather, seed, 30*time.Second) })
					}
					rivals, own := percentile(a.rivals, 0.95), percentile(a.own, 0.99)
					t.Logf("rivals %.2f m, own car %.2f m, jump in a picture %.2f m, %.0f bytes a second", rivals, own, percentile(a.jumps, 0.999), a.bytes/a.seconds)
					assert.Less(t, rivals, allowed*row.rivals)
					assert.Less(t, own, allowed*row.own)
					assert.Less(t, a.bytes/a.seconds, 2500.0)
					assert.Zero(t, a.mismatches)
				})
			}
		}
	}
}

func TestAccuracyAndTrafficWith64Cars(t *testing.T) {
	if testing.Short() {
		t.Skip("it only computes, which the race detector makes ten times slower")
	}
	var a accuracy
	synctest.Test(t, func(t *testing.T) {
		a.measure(t, "cars", 64, netsim.Weather{Delay: 50 * ms}, 1, time.Duration(*measuredRaces)*5*time.Second)
	})
	t.Logf("rivals %.2f m, %.0f bytes a second", percentile(a.rivals, 0.95), a.bytes/a.seconds)
	assert.Less(t, a.bytes/a.seconds, 8*2500.0)
	assert.Zero(t, a.mismatches)
}
