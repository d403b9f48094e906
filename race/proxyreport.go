package race

import (
	"math"
	"slices"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/race/internal/inputlog"
	"github.com/racekit-go/racekit/race/internal/progress"
	"github.com/racekit-go/racekit/race/internal/referee"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
)

// This file takes the reports of proxies. A report is shown at once, and its position waits as a fix for a step to judge it.

const (
	// leastSpan is the least time between two reports of a car. One that is sooner is ignored.
	leastSpan = 10 * time.Millisecond
	// mostFixes is how many of a car's can wait: those of a stall of 12 s, at 20 a second. Beyond that they are thinned.
	mostFixes = 256
	// A step judges fixes until it has caught up by catchUpTime, so that rules see the car pass whatever it passed in a stall.
	catchUpTime = 100 * time.Millisecond
	// silentTicks is how long a car may go without a report before it stands still as a ghost.
	silentTicks = 5 * sim.TickRate / 2
	// flagWait is the longest that the flag waits to hear from a car that may have crossed the line.
	flagWait = 5 * time.Second
)

// Payload is a game's own data about a car, such as its wheels and lights. Zeros at its end cost nothing to record.
type Payload [32]byte

// reportPose is [Race.Report] for a proxy.
func (x *proxies) reportPose(c *car, report *Report) error {
	p := c.proxy
	if c.Control != Remote || report.Handover != p.Handover || x.race.state.Phase == Over {
		return nil
	}
	pose := x.race.track.Axes().In(report.Pose)
	if err := validatePose(report, &pose); err != nil {
		return err
	}
	x.takePose(c, p.Shown.Next(report.Tick.Duration()+report.After, pose, report.Payload))
	return nil
}

func validatePose(report *Report, pose *sim.Pose) error {
	const longest, finite = inputlog.Latest / 2, math.MaxFloat32
	q := &pose.Rot
	turn := math.Abs(q.X) + math.Abs(q.Y) + math.Abs(q.Z) + math.Abs(q.W)
	timed := report.Tick >= 0 && report.Tick <= maxTick && report.After >= 0 && report.After <= longest
	if timed && pose.Pos.Dot(pose.Pos)+pose.Vel.Dot(pose.Vel)+turn < inputlog.Furthest*inputlog.Furthest { // as is usual, and quick to tell
		return nil
	}
	return check.First("race: Report",
		check.Range("Tick", report.Tick, 0, maxTick),
		check.Range("After", report.After, 0, longest),
		check.Range("the Pose's distance from the origin", pose.Pos.Len(), 0, inputlog.Furthest),
		check.Range("the Pose's speed", pose.Vel.Len(), 0, finite),
		check.Range("the size of the Pose's Rot", turn, 0, finite),
	)
}

// playPose takes a report that a log holds.
func (x *proxies) playPose(car int, command []byte) error {
	c, err := x.race.car(car)
	if err != nil {
		return err
	}
	if c.proxy == nil || c.Control != Remote {
		return check.Invalid("car %d takes no poses", car)
	}
	next, err := inputlog.ReadPose(command, &c.proxy.Shown)
	if err == nil {
		x.takePose(c, next)
	}
	return err
}

// takePose logs and takes a proxy's next pose, unless it would change nothing.
func (x *proxies) takePose(c *car, next inputlog.Pose) {
	r := x.race
	p, at, now := c.proxy, next.At(), r.now()
	judged, early := x.judging(c), referee.Early(at, now)
	if at < p.Shown.At()+leastSpan || early && (!judged || p.Run.Warned(now)) {
		return
	}
	r.commanded = true
	if r.recording != nil || r.feed != nil {
		r.scratch = inputlog.AppendPose(r.scratch[:0], c.Number, &p.Shown, &next)
		r.logCommand(r.scratch)
	}
	if judged {
		x.flagAt(c, p.Run.JudgeClock(at, now), r.clock())
	}
	if early {
		return
	}
	x.show(c, next)
	p.Heard = r.state.Tick
	switch pos := next.Position(); {
	case !judged:
		if c.Finished || c.Stopped {
			c.Spot = r.track.Follow(pos, c.Spot)
		}
	case at <= p.Run.At.Time: // which is its start, until it has started
		x.flagAt(c, x.poses.JudgeGrid(c.Number, pos), r.raceTime(at))
	default:
		p.queue(referee.Fix{Time: at, Pos: pos})
	}
}

// judging reports whether a proxy still has a race to run.
func (x *proxies) judging(c *car) bool { return c.Running() && !x.race.sheet.Home(&c.Car) }

func (x *proxies) flagAt(c *car, v scoring.Violation, at time.Duration) {
	v.Time = at
	x.race.marshals.flag(c, v)
}

// queue adds a fix. If there is no room it drops the one whose neighbours are closest in time.
func (p *proxy) queue(fix referee.Fix) {
	if fixes := p.Fixes; len(fixes) >= mostFixes {
		drop := 1
		for i := 2; i < len(fixes)-1; i++ {
			if fixes[i+1].Time-fixes[i-1].Time < fixes[drop+1].Time-fixes[drop-1].Time {
				drop = i
			}
		}
		p.Fixes = slices.Delete(fixes, drop, drop+1)
	}
	p.Fixes = append(p.Fixes, fix)
}

// followProxies is a step of a race of proxies: it judges what they have reported, and counts their laps.
func (x *proxies) followProxies(events []Event) []Event {
	r := x.race
	now := r.now()
	for _, c := range r.cars {
		p := c.proxy
		if len(p.Fixes) > 0 {
			events = x.judgeFixes(c, now, events)
		}
		if caughtUp := len(p.Fixes) == 0 || p.Fixes[0].Time > now; c.Respawning && caughtUp && x.judging(c) {
			events = x.respawnProxy(c, events)
		}
		if p.Pushed != (sim.Vec3{}) {
			push := r.track.Axes().Out(sim.Pose{Vel: p.Pushed}).Vel
			events = append(events, Event{Kind: Pushed, Car: c.Number, Time: r.clock(), Push: push, Private: true})
			p.Pushed = sim.Vec3{}
		}
		if r.state.Tick > max(p.Heard, r.state.Green)+silentTicks {
			x.halt(c)
			c.Ghost = max(c.Ghost, 2) // so that it outlasts this step
			r.marshals.rejoin(c)
		}
	}
	events = r.marshals.tellViolations(events)
	if len(r.sheet.State.Held) > 0 {
		events = r.appendProgress(events, r.sheet.WaveFlag(x.heardUntil(), r.clock()))
	}
	return events
}

// judgeFixes judges those of a proxy's fixes that are due in this step.
func (x *proxies) judgeFixes(c *car, now time.Duration, events []Event) []Event {
	r := x.race
	p := c.proxy
	deadline := r.sheet.Deadline() - r.state.Base + r.state.Green.Duration()
	until, taken := p.Fixes[0].Time+catchUpTime, 0
	for _, fix := range p.Fixes {
		if fix.Time > now || fix.Time >= until {
			break
		}
		taken++
		from := p.Run.At
		if !x.judging(c) || from.Time >= deadline {
			continue
		}
		if fix.Time > deadline { // only what it did in time counts
			fix = referee.Fix{Time: deadline, Pos: from.Pos.Lerp(fix.Pos, float64(deadline-from.Time)/float64(fix.Time-from.Time))}
		}
		events = x.judgeFix(c, fix, now, events)
	}
	p.Fixes = slices.Delete(p.Fixes, 0, taken)
	return events
}

func (x *proxies) judgeFix(c *car, fix referee.Fix, now time.Duration, events []Event) []Event {
	r := x.race
	run := &c.proxy.Run
	from, to := r.raceTime(run.At.Time), r.raceTime(fix.Time)
	before, pos := run.Gates.Progress, run.At.Pos
	verdict := x.poses.Judge(c.Number, fix, now)
	x.flagAt(c, verdict.Violation, to)
	c.Void = c.Void || verdict.Void
	if verdict.Respawned {
		events = r.marshals.noteRespawn(c, to, events)
	}
	if run.Gates.Missed && !before.Missed {
		events = append(events, Event{Kind: MissedGate, Car: c.Number, Time: to, Gate: int(run.Gates.Gate), Private: true})
	}
	var line time.Duration
	if share := progress.LineCrossing(r.track, &before, verdict.Moved, pos, fix.Pos); share > 0 && !verdict.Respawned {
		line = from + time.Duration(share*float64(to-from))
	}
	return r.appendProgress(events, r.sheet.Reach(&c.Car, run.Gates.Spot, verdict.Moved, from, to, line))
}

// heardUntil returns the race time before which no more crossings of the line are expected.
func (x *proxies) heardUntil() time.Duration {
	r := x.race
	const margin, haste = 30, 1.5 // m, and times its speed, for whatever may have helped a car along
	until := r.clock()
	if x.poses == nil {
		return until
	}
	for _, c := range r.cars {
		p := c.proxy
		if !x.judging(c) || c.Control != Remote && len(p.Fixes) == 0 {
			continue
		}
		toLine := sim.Clamp(r.track.Length()-c.Spot.Distance-margin, 0, r.track.Length())
		soonest := r.raceTime(p.Run.At.Time) + time.Duration(toLine/float64(haste*x.poses.Fastest(c.Number))*float64(time.Second))
		if len(p.Fixes) == 0 {
			soonest = max(soonest, r.clock()-flagWait)
		}
		until = min(until, soonest)
	}
	return until
}
