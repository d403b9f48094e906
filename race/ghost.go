package race

import (
	"cmp"
	"slices"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// Ghost is one car's poses through a race, to draw in another. It touches nothing, and has none of the car's inputs.
type Ghost struct {
	from  time.Duration // the race time of the first pose
	ticks sim.Tick      // from the first pose to the last
	step  sim.Tick      // between two poses, but for the last two, which may be closer
	poses []sim.Pose    // in racekit's axes
	axes  track.Axes
	trace Trace
}

// Ghost plays the replay through, and keeps one car's path from its start.
func (p *Replay) Ghost(car int, garage Garage) (*Ghost, error) {
	playback, err := p.Play(garage)
	err = cmp.Or(err, check.First("race", check.Range("the car's number", car, 0, len(p.data.Setup.Entrants)-1)))
	if err != nil {
		return nil, err
	}
	r := playback.player.race
	var events []Event
	for len(r.cars) <= car { // it is entered late
		if playback.Done() {
			return nil, codec.Corrupt(check.Invalid("car %d is never entered", car))
		}
		events, err = playback.Step(events[:0])
		if err != nil {
			return nil, err
		}
	}
	g := &Ghost{from: r.clock(), step: 1, axes: r.track.Axes()}
	if c := r.cars[car]; c.proxy != nil {
		err = g.followProxy(playback, c)
	} else {
		err = g.follow(playback, c)
	}
	if err != nil {
		return nil, err
	}
	g.poses = slices.Clip(g.poses)
	g.ticks = sim.Tick(len(g.poses) - 1)
	return g, nil
}

// follow plays a playback to its end, and keeps the path of a car that it simulates.
func (g *Ghost) follow(playback *Playback, c *car) (err error) {
	r := playback.player.race
	g.poses = []sim.Pose{c.pose()}
	var events []Event
	for !playback.Done() {
		events, err = playback.Step(events[:0])
		if err != nil {
			return err
		}
		g.trace.add(c.Distance(), c.Elapsed(r.clock()))
		g.from = max(g.from, r.state.Base)
		if r.clock() <= g.from+c.Start {
			g.poses = g.poses[:0]
		}
		g.poses = append(g.poses, c.pose())
	}
	return nil
}

// Trace returns when the car reached each distance, for live gaps to it.
func (g *Ghost) Trace() *Trace { return &g.trace }

// Pose returns the car at a race time of its own, between ticks too. Before its start and after the end it stays where it was.
// The pose is in the track's own axes and units.
func (g *Ghost) Pose(clock time.Duration) sim.Pose {
	pose, _ := g.motion(clock)
	return g.axes.Out(pose)
}

// At is [Ghost.Pose] in plan view, and in racekit's axes.
func (g *Ghost) At(clock time.Duration) physics.Body {
	pose, spin := g.motion(clock)
	return physics.Body{Pos: pose.Pos.Plan(), Facing: facingOf(pose), Vel: pose.Vel.Plan(), Spin: spin}
}

// motion returns the pose at a time, and how fast it turns in plan view, in rad/s.
func (g *Ghost) motion(clock time.Duration) (_ sim.Pose, spin float64) {
	if len(g.poses) == 0 {
		return sim.Pose{Rot: sim.Quat{W: 1}}, 0
	}
	tick := sim.Clamp(float64((clock.Seconds()-g.from.Seconds())*sim.TickRate), 0, float64(g.ticks))
	if tick == float64(g.ticks) {
		return g.poses[len(g.poses)-1], 0
	}
	row := sim.Tick(tick) / g.step
	from, to := g.poses[row], g.poses[row+1]
	ticks := float64(min(g.step, g.ticks-row*g.step))
	seconds := float64(ticks * sim.Dt)
	if jumped(from, to, seconds) {
		return from, 0
	}
	return from.Lerp(to, (tick-float64(row*g.step))/ticks), facingOf(to).Unrotate(facingOf(from)).Angle() / seconds
}

// jumped reports whether a car was put back on the road between two poses, and so was never in between.
func jumped(from, to sim.Pose, seconds float64) bool {
	const leastJump = 1 // m beyond what its speed explains
	return to.Pos.Sub(from.Pos).Len() > float64(max(from.Vel.Len(), to.Vel.Len())*seconds)+leastJump
}

// rowAt returns the index of the first pose at or after a tick.
func (g *Ghost) rowAt(tick sim.Tick) int { return int((tick + g.step - 1) / g.step) }

func facingOf(pose sim.Pose) sim.Vec2 { return pose.Rot.Rotate(sim.Vec3{X: 1}).Plan().Unit() }
