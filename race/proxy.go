package race

import (
	"slices"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/world"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race/internal/inputlog"
	"github.com/racekit-go/racekit/race/internal/referee"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// This file is what a race keeps of a car that a studio's engine simulates, whose vehicle is a proxy.

// proxies takes the reports of a race's proxies, has them judged, and shows each car where it was last reported.
type proxies struct {
	race    *Race
	poses   *referee.Poses // nil unless the cars are proxies
	witness func(*car)     // if it is set, is told whenever a proxy is shown at a new pose
}

// proxy is what is kept of one car. It is saved whole.
type proxy struct {
	Handover int
	Shown    inputlog.Pose // the latest report, or where the race has put the car since
	Heard    sim.Tick      // when that was
	Fixes    []referee.Fix // reported, and yet to be judged
	Run      referee.Run
	Pushed   sim.Vec3 // m/s, by rules since the last step
}

// set makes the proxy a copy of another, in its own memory.
func (p *proxy) set(from *proxy) {
	own := *from
	own.Fixes = p.Fixes[:0]
	own.Fixes = append(own.Fixes, from.Fixes...)
	*p = own
}

// validateProxy refuses a saved proxy that is not for a car, or that could make a later step misbehave.
func (x *proxies) validateProxy(c *car, saved *proxy) error {
	if saved == nil || c.proxy == nil {
		return check.That(saved == c.proxy, "its poses do not go with its vehicle")
	}
	last := saved.Run.At.Time
	for _, fix := range saved.Fixes {
		if fix.Time <= last || fix.Time > inputlog.Latest || fix.Pos.Len() > 2*inputlog.Furthest {
			return check.Invalid("its poses are out of order or out of range")
		}
		last = fix.Time
	}
	return check.That(
		len(saved.Fixes) <= mostFixes && saved.Shown.Valid() && saved.Run.Valid() && saved.Run.Gates.Valid(x.race.track) && saved.Pushed.Len() <= fastestPush,
		"the record of its poses is out of range")
}

// limited is a vehicle from [physics.NewProxy].
type limited interface{ Config() physics.ProxyConfig }

func isProxy(v physics.Vehicle) bool {
	_, is := v.(limited)
	return is
}

// proxyWorld is the world of a race of proxies. It moves nothing, as their reports do that.
type proxyWorld struct{ vehicles []physics.Vehicle }

func (w *proxyWorld) Add(v physics.Vehicle) error {
	err := check.First("race",
		check.That(isProxy(v), "the Vehicle is not a Proxy, as the first car's is"),
		check.That(!isProxy(v) || !slices.Contains(w.vehicles, v), "the Vehicle is already in the race"),
	)
	if err == nil {
		w.vehicles = append(w.vehicles, v)
	}
	return err
}

func (*proxyWorld) Stand(int, track.Spot, sim.Pose)              {}
func (*proxyWorld) Carry(int, physics.Body, track.Spot, float64) {}
func (*proxyWorld) Trouble(int) world.Trouble                    { return world.NoTrouble }
func (*proxyWorld) Resume(int, track.Spot)                       {}

func (*proxyWorld) Step(_ []world.Orders, _ []track.Spot, hits []physics.Hit) []physics.Hit {
	return hits
}

// enterProxy stands a car that has its Spot on the grid, and hands it to its engine.
func (x *proxies) enterProxy(c *car, pose sim.Pose) {
	r := x.race
	r.state.Flagged = slices.Grow(r.state.Flagged, mostFlagged*(c.Number+1))
	r.sheet.State.Held = slices.Grow(r.sheet.State.Held, c.Number+1)
	c.Violations = new(scoring.Violations) // now, so that flagging it allocates nothing
	c.Control = Remote
	c.proxy = &proxy{Handover: 1, Heard: r.state.Tick, Fixes: make([]referee.Fix, 0, mostFixes)}
	start := referee.Fix{Time: max(r.state.Green.Duration()+c.Start, r.now()), Pos: pose.Pos}
	x.poses.Add(&c.proxy.Run, c.entry.Vehicle.(limited).Config(), c.alone, start, c.Spot)
	x.show(c, c.proxy.Shown.Next(r.now(), pose, Payload{}))
}

// show makes a pose the one that a proxy is seen at.
func (x *proxies) show(c *car, shown inputlog.Pose) {
	c.proxy.Shown, *c.body = shown, shown.Body()
	if x.witness != nil {
		x.witness(c)
	}
}

// halt shows a proxy standing where it was last seen.
func (x *proxies) halt(c *car) {
	if shown := c.proxy.Shown; shown.Vel != [3]int64{} {
		shown.Vel = [3]int64{}
		x.show(c, shown)
	}
}

// asProxy returns the control that a proxy takes another for. Its engine drives it, or nothing does.
func (c Control) asProxy() Control {
	if c == Manual || c == Remote {
		return Remote
	}
	return Parked
}

// respawnProxy puts a proxy back on the road, and forgets its reports from further on.
func (x *proxies) respawnProxy(c *car, events []Event) []Event {
	r := x.race
	p := c.proxy
	pose, moved := x.poses.Respawn(c.Number, r.now())
	p.Fixes = p.Fixes[:0]
	x.show(c, p.Shown.Next(p.Run.At.Time, pose, p.Shown.Payload))
	events = r.appendProgress(events, r.sheet.Reach(&c.Car, p.Run.Gates.Spot, moved, r.clock(), r.clock(), 0))
	r.handOver(c)
	c.Respawning = false
	return r.marshals.noteRespawn(c, r.clock(), events)
}

// grant lets a proxy take a rule's push, which its engine is told of in the next step.
func (x *proxies) grant(c *car, vel sim.Vec2) {
	p := c.proxy
	if sum := p.Pushed.Add(sim.Vec3{X: vel.X, Y: vel.Y}); sum.Len() <= fastestPush {
		p.Pushed = sum
	}
	if size := vel.Len(); vel.Dot(c.body.Facing) > -size/2 { // or else it slows the car
		x.poses.Grant(c.Number, size)
	}
}

// now returns the time since the race's first tick, by which poses are timed.
func (r *Race) now() time.Duration { return r.state.Tick.Duration() }

// raceTime returns the race time of a time since the first tick.
func (r *Race) raceTime(at time.Duration) time.Duration {
	return r.state.Base + max(at-r.state.Green.Duration(), 0)
}
