package race

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/world"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

const (
	queueGap  = 5    // m from one car to the next in the order, which is in the other lane
	queueLane = 1.6  // m from the centre line
	widestGap = 14   // m at which a car slows for the one behind,
	leastPace = 4    // but to no less than this, in m/s
	catchUp   = 1.3  // times the pace car's speed, for a car that has dropped back
	paceGrip  = 0.35 // of a car's own, used in bends and in braking
	paceAhead = 200  // m that the pilot looks for bends at most,
	paceStep  = 6    // and m between looks
)

// Restart is what an interrupted race gives back to its cars. Package resume works it out.
type Restart struct {
	Clock     time.Duration   // race time at the green
	Laps      []int           // by car, before the formation lap adds one; -1 makes a rolling start
	BestLaps  []time.Duration // by car, or nil
	PaceSpeed float64         // m/s on the straights

	Violations []scoring.Violations `since:"3"` // by car, or nil
	Penalties  []scoring.Penalty    `since:"3"` // as from [Race.Penalties]
}

// Restart gives back laps and race time, which it does once and only while the cars
// stand on the grid. The countdown then leads to a [Formation] lap.
//
// Nothing can drive one for proxies, and no queue at a pace car's speed would get round a route's jumps and loops.
// Those races make a standing start, and each car is given that lap as it reaches the line.
func (r *Race) Restart(restart Restart) error {
	if r.state.Phase != Countdown || r.state.PaceSpeed > 0 {
		return fmt.Errorf("race: laps are given back once, while the cars stand on the grid: %w", sim.ErrPhase)
	}
	cars := len(r.cars)
	err := cmp.Or(
		check.That(!r.track.Open() && r.config.Interval == 0, "there is no formation lap on an open road, or with starts at intervals"),
		check.Range("Clock", restart.Clock, 0, r.config.TimeLimit-1),
		check.Range("PaceSpeed", restart.PaceSpeed, 5, 100),
		check.That(len(restart.Laps) == cars && (restart.BestLaps == nil || len(restart.BestLaps) == cars), "Laps and BestLaps are not one for each car"),
		check.That(restart.Violations == nil || len(restart.Violations) == cars, "Violations are not one for each car"),
	)
	for _, laps := range restart.Laps {
		err = cmp.Or(err, check.Range("a car's Laps", laps, -1, cmp.Or(r.config.Laps, 100*MaxLaps)-1))
	}
	for _, best := range restart.BestLaps {
		err = cmp.Or(err, check.Range("a best lap", best, 0, 2*MaxDuration))
	}
	for _, p := range restart.Penalties {
		err = cmp.Or(err,
			check.That(slices.ContainsFunc(r.cars, func(c *car) bool { return c.Name == p.Name }), "a penalty is for a car that is not in the race"),
			check.That(p.Time >= 0 && p.Time <= 100*MaxDuration && p.Places >= 0 && p.Places <= MaxCars, "a penalty's Time or Places is out of range"),
		)
	}
	if err != nil {
		return check.First("race: Restart", err)
	}

	r.note(command{Kind: restartCommand, Restart: &restart})
	r.state.Base, r.state.PaceSpeed = restart.Clock, restart.PaceSpeed
	for i, c := range r.cars {
		c.GiveBack(restart.Laps[i], restart.Clock)
		if restart.BestLaps != nil {
			c.BestLap, c.EarlierBest = restart.BestLaps[i], restart.BestLaps[i]
		}
		if restart.Violations != nil {
			*c.record() = restart.Violations[i]
		}
		for _, p := range restart.Penalties {
			if p.Name == c.Name {
				c.Penalize(p)
			}
		}
		if !r.canForm() {
			c.Lap++
		}
		c.Mark = c.Distance()
	}
	r.sheet.SortOrder()
	return nil
}

// canForm reports whether the race can drive its cars round a formation lap.
func (r *Race) canForm() bool { return r.proxies.poses == nil && !r.track.IsRoute() }

// form chooses every car's input for a step of the formation lap. Each follows the
// one before it on the grid, and the first follows the pace car's speed.
func (r *Race) form() {
	var ahead *car
	for i, c := range r.cars {
		r.inputs[i] = physics.Input{Brake: physics.Full}
		r.orders[i] = world.Orders{Input: r.inputs[i], Ghost: true}
		if c.Retired {
			continue
		}
		speed := r.state.PaceSpeed
		if ahead != nil {
			gap := ahead.formed(r.track) - c.formed(r.track) - queueGap
			speed = min(float64(speed*catchUp), ahead.body.Speed()+gap)
		}
		if next := slices.IndexFunc(r.cars[i+1:], (*car).Running); next >= 0 {
			behind := r.cars[i+1+next]
			speed = min(speed, max(behind.body.Speed()+widestGap-(c.formed(r.track)-behind.formed(r.track)), leastPace))
		}
		r.inputs[i] = c.pilot(r.track, speed)
		r.orders[i].Input = r.inputs[i]
		ahead = c
	}
}

// formed returns how far round the formation lap the car is.
func (c *car) formed(t *track.Track) float64 {
	return c.Distance() - float64(float64(c.Given)*t.Length())
}

// pilot drives gently down the car's side of the road, at no more than a speed.
func (c *car) pilot(t *track.Track, limit float64) physics.Input {
	speed := c.body.Speed()
	gently := float64(min(c.spec.Grip, c.spec.Braking) * paceGrip)
	for ahead := 0.0; ahead <= min(speed*speed/gently, paceAhead); ahead += paceStep {
		s := t.Section(c.Spot.Distance + ahead)
		grip := float64(gently * s.Surface.Friction())
		limit = min(limit, math.Sqrt(grip/(math.Abs(s.Curvature)+1e-9)+float64(grip*ahead)))
	}
	left, right := t.Edges(c.Spot)
	lane := sim.Clamp(min(left, right)-c.spec.Width, 0, queueLane)
	lane = math.Copysign(lane, t.GridSlot(c.Number).Offset)

	// Pure pursuit: the arc that reaches a point of the lane.
	aim := t.Point(t.SpotAt(c.Spot.Distance+5+float64(0.3*max(speed, 0)), lane)).Sub(c.body.Pos).Unrotate(c.body.Facing)
	bend := 2 * aim.Y * (1 + float64(c.spec.Understeer*speed*speed)) / (aim.Dot(aim) + 1e-9)
	in := physics.Input{Steer: physics.Axis(-bend / c.spec.Lock(speed))}
	if limit > max(speed, 0) {
		in.Throttle = physics.Axis(min(float64((limit-speed)*0.5), float64(paceGrip*2*c.spec.Grip)/c.spec.Traction))
	} else {
		in.Brake = physics.Axis(float64((speed-limit)*0.3) + 0.05)
	}
	return in
}

// endFormation waves the green once the first car of the queue is back at the line.
func (r *Race) endFormation(events []Event) []Event {
	crossed := r.sheet.CrossAt(r.state.Base)
	// No lap takes as long as this at a walking pace: the queue is stuck, and may as well race.
	stuck := float64(r.state.Tick-r.state.Green) > float64(r.track.Length()*sim.TickRate)
	if !crossed && !stuck && !r.isOver() {
		return events
	}
	r.state.Green = r.state.Tick
	for _, c := range r.cars {
		r.marshals.rejoin(c)
	}
	events = r.green(events)
	return r.appendProgress(events, r.sheet.CountLaps(r.clock()))
}
