package referee

import (
	"cmp"
	"math"
	"time"

	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race/internal/progress"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// This file judges the cars that an engine simulates. It never refuses a move: it finds whether the
// car's limits explain it and, if not, whether the car was respawned or has gained by it.

const (
	// leastRespawn is how much further than its speed explains a car must go to have been respawned, in metres.
	leastRespawn = 2
	// respawnMargin is how far from the road's edges and surface an engine may put a car back, in metres.
	respawnMargin = 10
	// An engine may put a stuck car a little further on. A car earns those metres at a share of its
	// top speed, within bounds in m/s, and spends them by getting on. So a respawn is never quicker than driving.
	creditShare, slowestCredit, fastestCredit = 1.0 / 3, 5, 10
	mostCredit                                = 30 // m

	// A car is taken to have kept to the road between two poses that are blindGap apart or more, if it had the time.
	// A gap of over freeGap comes out of an account, which holds mostUnseen and is refilled by one part in unseenRefill of the time.
	blindGap, freeGap = 400 * time.Millisecond, 2 * time.Second
	mostUnseen        = 15 * time.Second
	unseenRefill      = 10

	// strayLimit is how far a car may drive on from a gate that it has missed, in metres. One that has fallen off needs as much to stop.
	strayLimit = 200
	// longestSlide is how far back along the road an accident may take a car that is off it, in metres.
	longestSlide = 100
	// leastTeleport is the unexplained distance in one move that is no longer speed, and seriousGain
	// the sum of all that spoils a result, in metres.
	leastTeleport, seriousGain = 3, 15
	// gridBox is how far a car may roll forward before its start, in metres.
	gridBox = 2
	// sameOffence is how long a car that goes on speeding is taken to be at the same offence.
	sameOffence = 5 * time.Second
)

// Fix is where a car was, and when by its own clock, which counts from the race's first tick.
type Fix struct {
	Time time.Duration
	Pos  sim.Vec3
}

// Run is what is saved of the judging of one engine's car.
type Run struct {
	At    Fix // the last that was judged, or where the race has put the car since
	Gates progress.Gates
	Speed speedAccount
	Clock clockAccount

	Placed    bool          // no fix has been judged since the race put it there
	Credit    float64       // m that a respawn may gain
	Unseen    time.Duration // spent of mostUnseen
	Strayed   float64       // m driven since it missed a gate; negative once that has been flagged
	Doubled   float64       // m that it has gone back by other ways than the road
	Gained    float64       // m that nothing explains
	Jumped    bool          // its start
	Respawned time.Duration // when it last was
	Quiet     time.Duration // until when more speeding is the same offence
}

// Poses judges the cars of one race.
type Poses struct {
	track *track.Track
	gates []track.Gate
	cars  []engineCar
}

type engineCar struct {
	*Run
	limits physics.ProxyConfig
	alone  bool // it touches no other
}

// Verdict is what the referee makes of one move.
type Verdict struct {
	Moved     float64 // m along the road
	Respawned bool    // by its engine
	Void      bool    // its lap is not to be trusted
	// Violation is zero if there is none. It has no Time.
	Violation scoring.Violation
}

// NewPoses returns the judge of a race that has no cars yet.
func NewPoses(t *track.Track) *Poses { return &Poses{track: t, gates: t.Gates()} }

// Add takes the race's next car, which stands at a spot until its start. It sets up the run, and keeps it.
func (p *Poses) Add(run *Run, limits physics.ProxyConfig, alone bool, start Fix, spot track.Spot) {
	*run = Run{At: start, Gates: progress.GatesAt(p.track, spot), Speed: standingStart(&limits), Placed: true}
	p.cars = append(p.cars, engineCar{run, limits, alone})
}

// JudgeGrid takes where a car is before its start.
func (p *Poses) JudgeGrid(car int, pos sim.Vec3) scoring.Violation {
	c := &p.cars[car]
	forward := pos.Sub(c.At.Pos).Plan().Dot(p.track.Direction(c.Gates.Spot))
	if forward <= gridBox || c.Jumped {
		return scoring.Violation{}
	}
	c.Jumped = true
	return scoring.Violation{Offence: scoring.JumpStart, Serious: true, Amount: float32(forward)}
}

// Respawn has the race put a car back on the road. It returns its pose there, and the metres that this is along the road.
func (p *Poses) Respawn(car int, now time.Duration) (pose sim.Pose, moved float64) {
	c := &p.cars[car]
	pose, moved = c.Gates.Respawn(p.track, c.At.Pos)
	c.At, c.Placed = Fix{max(now, c.At.Time), pose.Pos}, true
	c.Strayed, c.Doubled = 0, 0
	c.Speed.respawn(&c.limits)
	return pose, moved
}

// Judge moves a car to a fix that is later than its last. Now is the race's own time, since its first tick.
func (p *Poses) Judge(car int, to Fix, now time.Duration) Verdict {
	const offLine = 4 // m that the ground may be from the place that a route gives
	c := &p.cars[car]
	from, placed := c.At, c.Placed
	if placed && math.Abs(to.Pos.Z-from.Pos.Z) < offLine {
		from.Pos.Z = to.Pos.Z
	}
	c.At, c.Placed = to, false
	m := move{from: from, to: to, seconds: (to.Time - from.Time).Seconds(), way: to.Pos.Sub(from.Pos).Len()}
	m.reach = p.reach(c, &m, now)

	earning := sim.Clamp(float64(c.limits.TopSpeed*creditShare), slowestCredit, fastestCredit)
	c.Credit = min(c.Credit+float64(earning*m.seconds), mostCredit)
	c.Unseen = max(c.Unseen-(to.Time-from.Time)/unseenRefill, 0)
	short := -c.Gates.Furthest.Past

	v, respawned := p.judgeRespawn(c, &m)
	if respawned {
		v.Respawned = !placed && to.Time >= c.Respawned+time.Second
		c.Respawned = to.Time
	} else {
		v = p.judgeDrive(c, &m)
	}
	if gain := v.Moved - short; gain > 0 {
		c.Credit = max(c.Credit-gain, 0)
		c.Speed.refill(&c.limits, gain/p.track.Length())
	}
	return v
}

// move is from one fix of a car to the next.
type move struct {
	from, to Fix
	seconds  float64
	way      float64 // m in a straight line
	reach    float64 // m that the car could have covered
}

// judgeRespawn puts a car where it has jumped to, if its engine may have put it back on the road there.
func (p *Poses) judgeRespawn(c *engineCar, m *move) (v Verdict, respawned bool) {
	if m.way < m.reach+leastRespawn {
		return v, false
	}
	t, furthest := p.track, c.Gates.Furthest
	spot, onRoad := p.find(m.to.Pos, furthest.Spot)
	ahead := p.leap(furthest.Spot, spot)
	gain := ahead
	if t.Branch(spot) != 0 || t.Branch(furthest.Spot) != 0 { // whose distances are not metres
		gain = min(ahead, m.to.Pos.Sub(t.Pose(furthest.Spot).Pos).Len())
	}
	// A car that is put back while it moves was getting on until then.
	if driven := min(m.reach+c.Speed.Slack, float64(m.way/2)); !onRoad || gain > c.Credit+driven {
		return v, false
	}
	c.Speed.Slack -= max(gain-c.Credit-m.reach, 0)
	c.Speed.respawn(&c.limits)
	c.Strayed, c.Doubled = 0, 0
	v.Moved = ahead - furthest.Past
	c.Gates.Put(t, spot, v.Moved)
	return v, true
}

// leap returns how far along the road a jump from one spot to another is. It takes the shorter way round, but no long
// jump crosses the line: an engine may put a car back at the start of its lap, and not far into the lap before.
func (p *Poses) leap(from, to track.Spot) float64 {
	const longest = 150 // m
	gap := p.track.Gap(from.Distance, to.Distance)
	if math.Abs(gap) > max(p.track.Length()/4, longest) {
		return to.Distance - from.Distance
	}
	return gap
}

// find returns the spot of a point that a car has jumped to, on the stretch of another spot if it can, and whether it is on the road.
func (p *Poses) find(pos sim.Vec3, near track.Spot) (spot track.Spot, onRoad bool) {
	spot = p.track.Follow(pos, near)
	if progress.NearRoad(p.track, spot, pos, respawnMargin) {
		return spot, true
	}
	if nearest := p.track.Nearest(pos); progress.NearRoad(p.track, nearest, pos, respawnMargin) {
		return nearest, true
	}
	return spot, false
}

// judgeDrive takes a car through the gates of a move, and charges it for what it gains beyond its limits.
func (p *Poses) judgeDrive(c *engineCar, m *move) (v Verdict) {
	before := c.Gates
	v.Moved = c.Gates.Drive(p.track, m.from.Pos, m.to.Pos)
	if c.Gates.Missed && !before.Missed {
		if spot, moved, ok := p.keptToRoad(c, m, before.Spot); ok {
			c.Gates, v.Moved = before, moved
			c.Gates.Put(p.track, spot, moved)
		}
	}
	excess := c.Speed.spend(&c.limits, m)
	switch {
	case before.Missed: // whatever it does, it gains nothing until it is back
		v.Violation = p.stray(c, m)
	case excess > 0:
		c.charge(min(excess, p.gain(&before, m)), m, &v)
	}
	v.Violation = cmp.Or(v.Violation, p.doubleBack(c, m, before.Spot, v.Moved))
	return v
}

// doubleBack flags a car that has come round to the line again by leaving out most of a lap. To the gates such a
// cut is only a setback, as it ends on a stretch that the car has driven before, so none of them is missed.
func (p *Poses) doubleBack(c *engineCar, m *move, from track.Spot, moved float64) (v scoring.Violation) {
	g := &c.Gates
	switch {
	case g.Furthest.Past >= 0:
		c.Doubled = 0
	case moved < 0 && (-moved > m.way+respawnMargin || !g.OnRoad(p.track, m.to.Pos)):
		c.Doubled -= moved
	case moved > 0 && g.Spot.Distance < from.Distance && c.Doubled > longestSlide:
		v = scoring.Violation{Offence: scoring.Shortcut, Amount: float32(max(p.track.Length()-c.Doubled, 0))}
		c.Doubled = 0
	}
	return v
}

// keptToRoad reports whether a car whose straight path misses a gate went unseen for long enough to have taken the road.
func (p *Poses) keptToRoad(c *engineCar, m *move, from track.Spot) (spot track.Spot, moved float64, ok bool) {
	gap := m.to.Time - m.from.Time
	if gap < blindGap || gap > freeGap && c.Unseen+gap > mostUnseen {
		return spot, 0, false
	}
	spot, onRoad := p.find(m.to.Pos, from)
	moved = p.track.Gap(from.Distance, spot.Distance)
	if !onRoad || moved < 0 || moved > m.reach+c.Speed.Slack {
		return spot, 0, false
	}
	if gap > freeGap {
		c.Unseen += gap
	}
	return spot, moved, true
}

// gain returns how much further on a move ends than a car has been: along the road, or towards its next gate.
// A car that is off the road may be falling or flung, so it gains only what it could not have driven.
func (p *Poses) gain(g *progress.Gates, m *move) float64 {
	t, pos := p.track, m.to.Pos
	spot, onRoad := p.find(pos, g.Furthest.Spot)
	gain := p.leap(g.Furthest.Spot, spot)
	if next := int(g.Gate); next >= 0 && next < len(p.gates) {
		gate := t.Pose(p.gates[next].Spot).Pos
		gain = max(gain, t.Pose(g.Spot).Pos.Sub(gate).Len()-pos.Sub(gate).Len())
	}
	if !onRoad {
		return gain - m.reach
	}
	return gain
}

// charge adds to what a car has gained beyond its limits.
func (c *engineCar) charge(metres float64, m *move, v *Verdict) {
	if metres <= 0 {
		return
	}
	wasSerious := c.Gained > seriousGain
	c.Gained += metres
	v.Void = c.Gained > seriousGain
	switch {
	case m.way-m.reach > leastTeleport && m.way > 4*m.reach:
		v.Violation = scoring.Violation{Offence: scoring.Teleport, Serious: v.Void, Amount: float32(m.way)}
	case m.to.Time >= c.Quiet || v.Void != wasSerious:
		v.Violation = scoring.Violation{Offence: scoring.Speeding, Serious: v.Void, Amount: float32(c.Gained)}
		c.Quiet = m.to.Time + sameOffence
	}
}

// stray follows a car that had missed a gate, and flags one that drives on along the road regardless.
// That is not serious, since its lap cannot be completed.
func (p *Poses) stray(c *engineCar, m *move) scoring.Violation {
	if !c.Gates.Missed {
		c.Strayed = 0
		return scoring.Violation{}
	}
	if c.Strayed < 0 {
		return scoring.Violation{}
	}
	step := m.to.Pos.Sub(m.from.Pos).Plan()
	c.Strayed = max(c.Strayed+step.Len(), m.to.Pos.Plan().Sub(p.track.Point(c.Gates.Spot)).Len())
	if c.Strayed < strayLimit {
		return scoring.Violation{}
	}
	if spot, onRoad := p.find(m.to.Pos, c.Gates.Spot); !onRoad || step.Dot(p.track.Direction(spot)) <= 0 {
		return scoring.Violation{}
	}
	v := scoring.Violation{Offence: scoring.Shortcut, Amount: float32(c.Strayed)}
	c.Strayed = -1
	return v
}

// Valid reports whether a saved run is safe to go on from.
func (r *Run) Valid() bool {
	const most = 1e15
	s := &r.Speed
	for _, x := range [...]float64{r.At.Pos.Len(), r.Credit, r.Strayed + 1, r.Doubled, r.Gained, s.Hopped, s.Pace, s.Peak, s.OwnPace, s.OwnPeak, s.Slack + 1, s.Boost, s.Grants[0], s.Grants[1]} {
		if !(x >= 0 && x <= most) {
			return false
		}
	}
	return r.At.Time >= 0
}
