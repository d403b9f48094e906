package race_test

import (
	"fmt"
	"math"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// This file stands in for a studio's engine, and for the network between it and a race.

// ring returns a route round a circle, with three hills of a height and five bends of a depth.
func ring(radius, hills, bends float64, axes track.Axes) *track.Route {
	route := &track.Route{Axes: axes}
	for i := range 120 {
		angle := 2 * math.Pi * float64(i) / 120
		out := radius + bends*math.Sin(5*angle)
		pos := sim.Vec3{X: out * math.Sin(angle), Y: -out * math.Cos(angle), Z: hills * math.Sin(3*angle)}
		route.Line = append(route.Line, track.RoutePoint{Pos: axes.Out(sim.Pose{Pos: pos}).Pos})
	}
	return route
}

func routed(t require.TestingT, route *track.Route) *track.Track {
	built, err := track.New(track.Layout{Route: route})
	require.NoError(t, err)
	return built
}

// levelRing is a lap of 628 m.
func levelRing(t require.TestingT) *track.Track { return routed(t, ring(100, 0, 0, track.Axes{})) }

func anyRoute(t *rapid.T) *track.Track {
	axes := rapid.SampledFrom([]track.Axes{{}, {YUp: true}, {YUp: true, LeftHanded: true}, {LeftHanded: true, Scale: 0.01}}).Draw(t, "axes")
	radius := rapid.Float64Range(80, 140).Draw(t, "radius")
	return routed(t, ring(radius, rapid.Float64Range(0, 10).Draw(t, "hills"), rapid.Float64Range(0, 12).Draw(t, "bends"), axes))
}

// stated are the limits of the tests' cars.
func stated() physics.ProxyConfig {
	return physics.ProxyConfig{Length: 4, Width: 1.8, TopSpeed: 30, Acceleration: 12}
}

// engineCar runs along the road at the speed that a test gives it.
type engineCar struct {
	at, lane      float64 // m past the line, and to its left
	speed, target float64 // m/s
	off           sim.Vec3
	// drive, if it is set, is called before each step of 10 ms, with the seconds since the green.
	drive func(c *engineCar, seconds float64)
	// place, if it is set, says where the car is in place of the road.
	place func(c *engineCar) sim.Pose

	every   int           // steps between reports
	latency time.Duration // one way
	// Nothing arrives from stall[0] to stall[1], in seconds since the green. What is sent meanwhile is held back, or lost.
	stall [2]float64
	loses bool
	clock func(time.Duration) time.Duration

	handover  int
	crossings []time.Duration
	sent      []sentReport
}

type sentReport struct {
	arrives time.Duration
	report  race.Report
}

func going(speed float64) *engineCar { return &engineCar{target: speed, every: 5} }

func (c *engineCar) driven(drive func(c *engineCar, seconds float64)) *engineCar {
	c.drive = drive
	return c
}

// engineRace is a race of proxies, with their engines.
type engineRace struct {
	*race.Race
	t      require.TestingT
	cars   []*engineCar
	events []race.Event
	steps  int
	view   race.View
}

func proxyEntries(t require.TestingT, limits physics.ProxyConfig, cars int) (entries []race.Entry) {
	for i := range cars {
		proxy, err := physics.NewProxy(limits)
		require.NoError(t, err)
		entries = append(entries, race.Entry{Name: fmt.Sprint("car ", i), Vehicle: proxy, Human: true})
	}
	return entries
}

func engineLaps(laps int) race.Config {
	config := race.DefaultConfig()
	config.Countdown, config.Laps, config.TimeLimit = time.Second, laps, 150*time.Second
	return config
}

func newEngineRace(t require.TestingT, config race.Config, road *track.Track, limits physics.ProxyConfig, cars []*engineCar, rules ...race.Rule) *engineRace {
	r, err := race.Parts{Track: road, Entries: proxyEntries(t, limits, len(cars)), Rules: rules}.New(config)
	require.NoError(t, err)
	require.NoError(t, r.Record())
	return &engineRace{Race: r, t: t, cars: cars}
}

// loneProxy is one car's race of some laps on the level ring.
func loneProxy(t require.TestingT, laps int, car *engineCar, rules ...race.Rule) *engineRace {
	return newEngineRace(t, engineLaps(laps), levelRing(t), stated(), []*engineCar{car}, rules...)
}

func (e *engineRace) pose(c *engineCar) sim.Pose {
	if c.place != nil {
		return c.place(c)
	}
	pose := e.Track().Pose(e.Track().SpotAt(c.at, 0))
	// The lane is taken from a chord, so that it does not jump at each corner of the line.
	ahead := e.Track().Pose(e.Track().SpotAt(c.at+5, 0)).Pos.Sub(e.Track().Pose(e.Track().SpotAt(c.at-5, 0)).Pos).Unit()
	pose.Pos = pose.Pos.AddScaled(sim.Vec3{Z: 1}.Cross(ahead), c.lane).Add(c.off)
	pose.Vel = ahead.Scale(c.speed)
	return pose
}

// tick takes the engines up to the race's next tick, delivers what has arrived, and steps the race.
func (e *engineRace) tick() {
	const step = 10 * time.Millisecond
	e.View(&e.view)
	for i, c := range e.cars {
		if shown := &e.view.Cars[i]; shown.Handover != c.handover {
			c.handover, c.at, c.speed = shown.Handover, shown.Distance, 0
			c.lane, c.off = shown.Spot.Offset, sim.Vec3{}
		}
	}
	green, now := e.Config().Countdown, (e.Tick() + 1).Duration()
	for time.Duration(e.steps+1)*step <= now {
		e.steps++
		at := time.Duration(e.steps) * step
		for i, c := range e.cars {
			since := at - green - time.Duration(i)*e.Config().Interval
			if c.drive != nil {
				c.drive(c, since.Seconds())
			}
			if since > 0 {
				c.move(e.Track().Length(), since, step)
			}
			if e.steps%c.every == 0 {
				c.send(at, green, e.Track().Axes().Out(e.pose(c)))
			}
		}
	}
	for i, c := range e.cars {
		for len(c.sent) > 0 && c.sent[0].arrives <= now {
			require.NoError(e.t, e.Report(i, c.sent[0].report))
			c.sent = c.sent[1:]
		}
	}
	e.events = e.Step(e.events)
}

func (c *engineCar) move(lap float64, since, step time.Duration) {
	c.speed = sim.Approach(c.speed, c.target, 10*step.Seconds())
	c.at += c.speed * step.Seconds()
	if past := c.at - lap*float64(len(c.crossings)+1); past >= 0 {
		c.crossings = append(c.crossings, since-time.Duration(past/c.speed*float64(time.Second)))
	}
}

func (c *engineCar) send(at, green time.Duration, pose sim.Pose) {
	arrives := at + c.latency
	if since := (arrives - green).Seconds(); since >= c.stall[0] && since < c.stall[1] {
		if c.loses {
			return
		}
		arrives = green + time.Duration(c.stall[1]*float64(time.Second))
	}
	if c.clock != nil {
		at = c.clock(at)
	}
	c.sent = append(c.sent, sentReport{arrives, race.Report{Handover: c.handover, After: at, Pose: pose, Payload: race.Payload{byte(c.speed)}}})
}

func (e *engineRace) run(seconds float64) *engineRace {
	for ticks := seconds * sim.TickRate; ticks > 0 && e.Phase() != race.Over; ticks-- {
		e.tick()
	}
	e.View(&e.view)
	return e
}

func (e *engineRace) finish() *engineRace { return e.run(math.Inf(1)) }

func (e *engineRace) seen(kind race.EventKind) []race.Event {
	return (&rig{events: e.events}).seen(kind)
}

func (e *engineRace) result(car int) scoring.Result {
	for _, r := range e.Results() {
		if r.Name == e.view.Cars[car].Name {
			return r
		}
	}
	panic("no such car")
}

// requireClean checks that every car has finished, with no violation and no missed gate.
func (e *engineRace) requireClean() {
	require.Empty(e.t, e.seen(race.Violated))
	for _, r := range e.Results() {
		require.Zero(e.t, r.Violations, r.Name)
		require.True(e.t, r.Finished, r.Name)
	}
}

// once returns a driver who does something the first time that the car has come some metres.
func once(metres float64, do func(c *engineCar)) func(*engineCar, float64) {
	done := false
	return func(c *engineCar, _ float64) {
		if !done && c.at >= metres {
			done = true
			do(c)
		}
	}
}
