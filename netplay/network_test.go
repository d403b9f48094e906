package netplay_test

import (
	"context"
	crypto "crypto/rand"
	"errors"
	"log/slog"
	"math/rand/v2"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/drag"
	"github.com/racekit-go/racekit/lobby/dragmatch"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay"
	"github.com/racekit-go/racekit/netplay/client"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/resume/memstore"
	"github.com/racekit-go/racekit/scoring"
	boards "github.com/racekit-go/racekit/scoring/memstore"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// weather is what the network does to each message.
type weather struct {
	delay, jitter time.Duration
	stalls, cuts  float64 // chances
}

// world is a host and a simulated network, in a synctest bubble.
type world struct {
	t      *testing.T
	config host.Config
	source *source

	mu      sync.Mutex
	host    *host.Host
	halt    func() error // stops the host, and returns what its Run did
	weather weather
	random  sim.Rand
}

// source stands in for crypto/rand, so that a world's rooms have the same seeds in every run.
type source struct {
	mu     sync.Mutex // as shards read at once
	random *rand.ChaCha8
}

func (s *source) Read(data []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.random.Read(data)
}

// swapping guards crypto.Reader, which a host keeps as it is made.
var swapping sync.Mutex

func (s *source) newHost(config host.Config) *host.Host {
	swapping.Lock()
	defer swapping.Unlock()
	system := crypto.Reader
	defer func() { crypto.Reader = system }()
	crypto.Reader = s
	return must(host.New(config))
}

func shortSet(c raceset.Config, authority raceset.Authority) raceset.Config {
	c.Race.Laps, c.Authority, c.Break = 1, authority, 6*time.Second
	if !c.Hosted {
		c.Tracks = raceset.Daily(track.Tiles{MinLength: 400, MaxLength: 600, Width: 16})
	}
	return c
}

func newWorld(t *testing.T, seed uint64, change func(*host.Config)) *world {
	w := &world{t: t, source: &source{random: rand.NewChaCha8([32]byte{byte(seed)})}, random: sim.Rand(seed), config: host.DefaultConfig(
		raceset.Mode("rally", shortSet(raceset.DefaultConfig(), raceset.Server)), raceset.Mode("owner", shortSet(raceset.DefaultConfig(), raceset.Owner)),
		raceset.Mode("cars", shortSet(raceset.CircuitConfig(physics.RacerCar()), raceset.Server)), dragmatch.Mode("drag", drag.DefaultConfig()),
	)}
	w.config.Logger, w.config.Checkpoints = slog.New(slog.DiscardHandler), new(memstore.Store)
	w.config.Boards = map[string]*scoring.Board{"rally": must(scoring.NewBoard(new(boards.Keyed)))}
	w.config.Shards = 3
	if change != nil {
		change(&w.config)
	}
	w.start()
	t.Cleanup(func() {
		w.stop()
		time.Sleep(time.Minute) // for what is in flight; the bubble then fails if any goroutine is left
	})
	return w
}

func (w *world) start() {
	h, done := w.source.newHost(w.config), make(chan error)
	ctx, cancel := context.WithCancel(context.Background())
	go func() { done <- h.Run(ctx) }()
	w.mu.Lock()
	defer w.mu.Unlock()
	w.host, w.halt = h, func() error {
		cancel()
		w.halt = func() error { return nil }
		return <-done
	}
}

func (w *world) stop() { require.NoError(w.t, w.halt()) }

func (w *world) set(weather weather) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.weather = weather
}

// direct returns a connection with no network in between.
func (w *world) direct(address string) netplay.Conn {
	near, far := netplay.Pipe()
	w.mu.Lock()
	defer w.mu.Unlock()
	go w.host.Serve(context.Background(), far, address)
	return near
}

func (w *world) dial(context.Context, string) (netplay.Conn, error) {
	near, far := netplay.Pipe()
	server := w.direct("")
	go w.carry(far, server)
	go w.carry(server, far)
	return near, nil
}

// carry delivers in order. A cut closes only the sender's end, so that the other lingers as a duplicate.
func (w *world) carry(from, to netplay.Conn) {
	type packet struct {
		data []byte
		due  time.Time
	}
	queue := make(chan packet, 10_000)
	defer close(queue)
	go func() {
		for p := range queue {
			time.Sleep(time.Until(p.due))
			if p.data == nil || to.Write(p.data) != nil {
				_ = to.Close()
			}
		}
	}()
	for {
		data, err := from.Read()
		w.mu.Lock()
		delay := w.weather.delay + time.Duration(w.random.Float64()*float64(w.weather.jitter))
		if w.random.Chance(w.weather.stalls) {
			delay += time.Duration(w.random.IntN(3000)) * time.Millisecond
		}
		if w.random.Chance(w.weather.cuts) {
			data, err, delay = nil, errors.Join(errors.New("cut"), from.Close()), 5*time.Second
		}
		w.mu.Unlock()
		queue <- (packet{data, time.Now().Add(delay)})
		if err != nil {
			return
		}
	}
}

// player is a client and a person at it.
type player struct {
	*client.Client
	view    client.View
	notices []wire.Message
}

func (w *world) player(id string, encoding wire.Encoding) *player {
	config := client.DefaultConfig(w.dial, "here")
	config.Player, config.Encoding = id, encoding
	p := &player{Client: must(client.New(config))}
	w.t.Cleanup(func() { _ = p.Close() })
	return p
}

func (w *world) join(id string, j wire.Join) *player {
	p := w.player(id, wire.Encoding(len(id)%2))
	require.NoError(w.t, p.Join(w.t.Context(), j))
	w.until(func() bool { return p.view.State != nil }, p)
	return p
}

func (p *player) do(kind wire.CommandKind) { _ = p.Command(wire.Command{Kind: kind}) }

// act drives whatever is on, from the client's own view.
func (p *player) act() {
	v := &p.view
	p.View(v)
	p.notices = p.Notices(p.notices)
	switch d := &v.Dash; {
	case v.Track != nil:
		car := &v.Race.Cars[v.Car]
		speed := car.Body.Speed()
		aim := v.Track.Point(v.Track.SpotAt(car.Spot.Distance+8+0.4*max(speed, 0), 0)).Sub(car.Body.Pos).Unrotate(car.Body.Facing).Unit()
		in := physics.Input{Steer: physics.Axis(-2.5 * aim.Y), Throttle: physics.Full, Nitro: v.Race.Tick%500 == 300}
		if v.State.Mode == "cars" {
			in.Throttle = physics.Axis(max(14-speed, 0) / 8)
		}
		if speed < 1 && v.Race.Tick%180 > 140 {
			in.Steer, in.Throttle = -in.Steer, -physics.Full
		}
		_ = p.Drive(in)
	case v.MatchConfig == nil || d.Done:
	case !d.Throttle && d.Ambers == 2:
		_ = p.Press(drag.ThrottleDown, 0)
	case d.ShiftLight:
		_ = p.Press(drag.Shift, 0)
	case d.Gear == 3 && d.NitrousReady && !d.Shifting:
		_ = p.Press(drag.Nitrous, 0)
	}
}

func (p *player) at(phase string) bool {
	s := p.view.State
	return s != nil && (s.Phase == phase || s.Set != nil && s.Set.Phase == phase || s.Match != nil && s.Match.Phase == phase)
}

func (p *player) refusals() (codes []string) {
	for _, m := range p.notices {
		if m.Error != nil {
			codes = append(codes, m.Error.Code)
		}
	}
	return codes
}

func (w *world) until(done func() bool, players ...*player) {
	w.t.Helper()
	for start := time.Now(); !done(); {
		require.Less(w.t, time.Since(start), 15*time.Minute, "it never happened")
		time.Sleep(20 * time.Millisecond)
		for _, p := range players {
			p.act()
		}
	}
}

func (w *world) play(d time.Duration, players ...*player) {
	end := time.Now().Add(d)
	w.until(func() bool { return time.Now().After(end) }, players...)
}
