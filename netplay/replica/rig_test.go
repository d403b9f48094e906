package replica_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/internal/wireform"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay"
	"github.com/racekit-go/racekit/netplay/replica"
	"github.com/racekit-go/racekit/netplay/session"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/race/rules"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

const ms = time.Millisecond

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// horn is a rule that tells of each press of a button, and numbers it.
type horn struct{ rules.Base[int, [8]int] }

func newHorn() rules.Based { return &horn{Base: rules.Base[int, [8]int]{Kind: "horn"}} }

func (h *horn) Before(t *race.Tower) {
	for i, car := range t.Cars() {
		if car.Pressed()&1 != 0 {
			h.State[i]++
			t.Tell(i, "horn", strconv.Itoa(h.State[i]))
		}
		if car.Input().Buttons&2 != 0 {
			for n := range 40 {
				t.Tell(i, "chatter", strconv.Itoa(40*int(t.Tick())+n))
			}
		}
	}
}

// ring is one race of trucks with horns, on a circle that is 40 m wide.
func ring(radius float64, laps int) raceset.Config {
	layout := track.Layout{Verge: 10, Outside: track.Grass}
	for i := range 100 {
		layout.Waypoints = append(layout.Waypoints, track.Waypoint{Pos: sim.Direction(float64(i) * math.Pi / 50).Scale(radius), Left: 20, Right: 20})
	}
	c := raceset.DefaultConfig()
	c.Races, c.Race.Laps, c.Race.Countdown, c.Tracks = 1, laps, time.Second, raceset.Supplied(must(track.New(layout)))
	c.NewRules = func(*track.Track, uint64) ([]race.Rule, error) { return []race.Rule{newHorn()}, nil }
	return c
}

// rig is a room and its replicas, with no goroutine or clock, so it goes the same way in every run.
type rig struct {
	tb       testing.TB
	lobby    *lobby.Lobby
	session  *session.Session
	now      time.Duration
	players  []*player
	happened []race.Event // on the server
	watch    func(p *player, arriving [][]byte)
}

func newRig(tb testing.TB, mode lobby.Mode) *rig {
	mode.Name, mode.Spectators = "mode", 2
	return &rig{tb: tb, lobby: must(lobby.New(lobby.DefaultConfig(mode), rand.NewChaCha8([32]byte{}), time.Unix(0, 0)))}
}

func newRace(tb testing.TB, config raceset.Config) *rig { return newRig(tb, raceset.Mode("", config)) }

func (g *rig) race() *race.Race { return g.session.Room().Game().(session.RaceGame).Race() }

func (g *rig) truth() (v race.View) {
	g.race().View(&v)
	return v
}

type packet struct {
	data []byte
	due  time.Duration
}

// player is a replica, its connection, and a person who keeps to a lane.
type player struct {
	*replica.Replica
	rig      *rig
	client   *session.Client
	up, down []packet
	delay    time.Duration // each way
	stalled  time.Duration // nothing arrives until then
	// fate gives a datagram's extra delay for each time that it arrives. Without it, the connection has no datagrams.
	fate func() []time.Duration

	lane     float64 // m to the left
	buttons  uint16
	view     replica.View
	events   []race.Event
	received [][]byte
	follows  []wireform.Follow
	dials    int
	jump     float64 // the most, in m, that a car has been drawn from where its own motion would have taken it
}

func onTime() []time.Duration { return []time.Duration{0} }
func lost() []time.Duration   { return nil }

// join seats a player with a round trip. The first opens the room.
func (g *rig) join(way wire.Way, trip time.Duration, changes ...func(*player, *replica.Config)) *player {
	p := &player{rig: g, delay: trip / 2, lane: 6 - 12*float64(len(g.players)%2)}
	config := replica.DefaultConfig("here")
	config.Rulebook = rules.Book(newHorn)
	for _, change := range changes {
		change(p, &config)
	}
	p.Replica = must(replica.New(config))
	require.NoError(g.tb, p.Join(wire.Join{Way: way}))
	g.players = append(g.players, p)
	g.until(func() bool { return p.view.State != nil })
	return p
}

func datagrams(p *player, _ *replica.Config) { p.fate = onTime }
func inThePast(_ *player, c *replica.Config) { c.PredictAll = false }

// pair starts a race of two, and plays until both are under way. The changes are to the first.
func (g *rig) pair(trip time.Duration, changes ...func(*player, *replica.Config)) (ann, bob *player) {
	ann, bob = g.join(wire.JoinHost, trip, changes...), g.join(wire.JoinCode, trip)
	g.start()
	return ann, bob
}

func (g *rig) start() {
	require.NoError(g.tb, g.players[0].Send(wire.Request{Command: &wire.Command{Kind: wire.CommandStart}}))
	g.play(2 * time.Second)
}

func (g *rig) play(d time.Duration) {
	for range sim.Ticks(d) {
		g.tick()
	}
}

func (g *rig) until(done func() bool) {
	g.tb.Helper()
	start := g.now
	for !done() {
		if g.now > start+2*time.Minute {
			g.tb.Fatal("it never happened")
		}
		g.tick()
	}
}

func (g *rig) tick() {
	g.serve()
	for _, p := range g.players {
		p.picture()
		p.drive()
	}
}

func (g *rig) serve() {
	g.now += sim.TickTime
	for _, p := range g.players {
		for _, data := range p.arrivals(&p.up) {
			p.handle(data)
		}
	}
	if g.session != nil {
		g.session.Advance(sim.TickTime, nil)
	}
}

func (p *player) arrivals(path *[]packet) (due [][]byte) {
	for len(*path) > 0 && max((*path)[0].due, p.stalled) <= p.rig.now {
		due, *path = append(due, (*path)[0].data), (*path)[1:]
	}
	return due
}

func (p *player) post(path *[]packet, data []byte, datagram bool) {
	fate := onTime
	if datagram {
		fate = p.fate
	}
	for _, late := range fate() {
		*path = append(*path, packet{data, p.rig.now + p.delay + late})
	}
	slices.SortStableFunc(*path, func(a, b packet) int { return int(a.due/ms - b.due/ms) })
}

// outlet is the server's end of a player's connection.
type outlet struct{ *player }

func (o outlet) Detached(error) {}

func (o outlet) Send(data []byte, s session.Stream) {
	o.received = append(o.received, data)
	o.post(&o.down, data, o.client.Datagrams && s == session.Frames && len(data) <= netplay.MaxDatagram)
}

func (p *player) handle(data []byte) {
	g := p.rig
	var r wire.Request
	require.NoError(g.tb, r.Decode(data))
	if r.Follow != nil {
		p.follows = append(p.follows, *r.Follow)
	}
	switch {
	case r.Hello != nil:
		p.client = &session.Client{Outlet: outlet{p}, Encoding: wire.EncodingOf(data), Datagrams: p.fate != nil}
		p.client.Greet(r.Hello, nil)
	case r.Join != nil:
		g.seat(p.client, r.Join)
	case p.client.Session() != nil:
		require.NoError(g.tb, g.session.Handle(p.client, &r))
	}
}

func (g *rig) seat(c *session.Client, j *wire.Join) {
	switch j.Way {
	case wire.JoinHost:
		ticket := must(g.lobby.Host("mode", lobby.Player{}))
		g.session = session.New(g.lobby, ticket.Room)
		g.session.Observe = func(_ *race.Race, events []race.Event) { g.happened = append(g.happened, events...) }
		g.session.Attach(c, ticket)
	case wire.JoinCode:
		var v lobby.View
		g.session.Room().View(&v)
		g.session.Attach(c, must(g.lobby.Join(v.Code, lobby.Player{})))
	case wire.JoinToken:
		g.session.Attach(c, must(g.lobby.Reconnect(j.Token)))
	default:
		require.NoError(g.tb, g.session.Watch(c, ""))
	}
}

// picture is all that a game does with its replica for one.
func (p *player) picture() {
	now := p.rig.now
	arriving := p.arrivals(&p.down)
	if p.rig.watch != nil {
		p.rig.watch(p, arriving)
	}
	for _, data := range arriving {
		data = slices.Clone(data)
		p.Receive(now, data)
		clear(data) // as the replica keeps no reference to it
	}
	p.Advance(now)
	for task := p.Next(); task.Kind != replica.Idle; task = p.Next() {
		switch task.Kind {
		case replica.Dial:
			p.dials++
			p.Opened(now, "", p.fate != nil)
		case replica.Fetch:
			p.Fetched(now, p.rig.race().Track().Mesh(), nil)
		case replica.HangUp:
			p.up, p.down = nil, nil
			p.rig.session.Detach(p.client)
		default:
			p.post(&p.up, task.Data, task.Kind == replica.WriteDatagram)
		}
	}
	p.look()
}

func (p *player) look() {
	was, tick := slices.Clone(p.view.Race.Cars), p.view.Race.Tick
	p.View(&p.view)
	p.events = p.Events(p.events)
	if p.view.Err != nil {
		p.rig.tb.Fatal(p.view.Err)
	}
	for i := range min(len(was), len(p.view.Race.Cars)) {
		coasted := was[i].Body.Pos.AddScaled(was[i].Body.Vel, float64(p.view.Race.Tick-tick)*sim.Dt)
		p.jump = max(p.jump, p.view.Race.Cars[i].Body.Pos.Sub(coasted).Len())
	}
}

func (p *player) drive() {
	const cruise = 20 // m/s
	v := &p.view
	if v.Track == nil || v.Car == race.NoCar {
		return
	}
	car := &v.Race.Cars[v.Car]
	aim := v.Track.Point(v.Track.SpotAt(car.Spot.Distance+15, p.lane)).Sub(car.Body.Pos).Unrotate(car.Body.Facing).Unit()
	_ = p.Drive(physics.Input{Steer: physics.Axis(-2 * aim.Y), Throttle: physics.Axis(max(cruise-car.Body.Speed(), 0) / 4), Buttons: p.buttons})
}

// misses plays for a time, and returns the furthest that the player drew each car from where the server came to have it.
func (p *player) misses(d time.Duration) []float64 {
	g, drawn := p.rig, map[sim.Tick][]race.CarView{}
	var worst []float64
	for range sim.Ticks(d) {
		g.tick()
		drawn[p.view.Race.Tick] = slices.Clone(p.view.Race.Cars)
		truth := g.truth()
		for i, car := range drawn[truth.Tick] {
			if worst == nil {
				worst = make([]float64, len(truth.Cars))
			}
			worst[i] = max(worst[i], car.Body.Pos.Sub(truth.Cars[i].Body.Pos).Len())
		}
	}
	require.NotNil(g.tb, worst, "it drew nothing ahead of the server")
	return worst
}

// ofKinds returns, in order, the events of some kinds without their times.
func ofKinds(events []race.Event, kinds ...race.EventKind) (found []race.Event) {
	for _, e := range events {
		if slices.Contains(kinds, e.Kind) {
			e.Time = 0
			found = append(found, e)
		}
	}
	return found
}
