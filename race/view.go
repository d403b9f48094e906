package race

import (
	"slices"
	"time"

	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// View is a race at one tick, with all that a renderer needs. It shares no
// memory with the race.
type View struct {
	Phase     Phase
	Tick      sim.Tick
	Countdown time.Duration // left before the green
	Clock     time.Duration // race time
	// TimeLeft is how long unfinished cars have, or zero while that is not being published.
	TimeLeft time.Duration
	Order    []int     // the live order of car numbers, leader first
	Cars     []CarView // by car number
}

// CarView is one car in a [View].
type CarView struct {
	Name, Class string
	Control     Control
	Handover    int // counts the times that the car was given to its owner to simulate

	Pose   sim.Pose // for a renderer, in the track's own axes and units
	Body   physics.Body
	Gauges physics.Gauges
	Input  physics.Input // as driven in the last step
	Spot   track.Spot

	Place, ClassPlace int     // in the live order, from 1
	Laps              int     // completed
	Distance          float64 // m past the start line; negative on the grid behind it
	LastLap, BestLap  time.Duration
	Respawns          int

	Ghost, WrongWay, Finished, Retired bool
	OffRoad                            bool // all four corners are beyond one edge of the road
	Solid                              bool // its vehicle is a [physics.Solid], so its Body is only what shows of its Pose from above

	Penalty time.Duration // for its cuts, and from the rules
	// Elapsed is the car's own race time. It is negative while it waits for its start, and stops when it finishes.
	Elapsed time.Duration
	// LapStart is the race time at which its lap began, or at which it finished.
	LapStart   time.Duration
	Void       bool // the lap that it is on has gained by leaving the road, or has a serious violation
	MissedGate bool // it must go back to one

	// These are a proxy's. Its Pose is the last that was reported, and is Age older than the view's Tick: negative if its clock is ahead.
	Age     time.Duration
	Payload Payload
}

// View fills v, reusing its slices.
func (r *Race) View(v *View) {
	s := &r.state
	*v = View{
		Phase: s.Phase, Tick: s.Tick, Countdown: max(s.Green-s.Tick, 0).Duration(), Clock: r.clock(),
		Order: append(v.Order[:0], r.sheet.State.Order...), Cars: slices.Grow(v.Cars[:0], len(r.cars))[:len(r.cars)],
	}
	if left := r.sheet.Deadline() - v.Clock; s.Phase == Racing && r.sheet.State.WinningLaps > 0 && left <= r.config.FinishNotice {
		v.TimeLeft = left
		if r.proxies.poses != nil { // whose race waits for the last reports
			v.TimeLeft = max(left, 0)
		}
	}
	for i, number := range r.sheet.State.Order {
		v.Cars[number] = r.viewCar(i)
	}
}

// viewCar returns the car at an index of the live order.
func (r *Race) viewCar(index int) CarView {
	s := &r.state
	c := r.cars[r.sheet.State.Order[index]]
	v := CarView{
		Name: c.entry.Name, Class: c.entry.Class, Control: c.Control,
		Body: *c.body, Gauges: c.entry.Vehicle.Gauges(), Input: r.inputs[c.Number], Spot: c.Spot,
		Place: index + 1, ClassPlace: r.sheet.ClassPlace(r.sheet.State.Order, index), Laps: c.Laps(), Distance: c.Distance(),
		LapStart: c.LapStart, LastLap: c.LastLap(), BestLap: c.BestLap,
		Respawns: c.Respawns, Penalty: c.Penalty.Time, Elapsed: c.Elapsed(r.clock()), Void: c.Void,
		Ghost: c.ghost() || s.Phase == Formation, WrongWay: c.Astray == wrongWayTicks, Finished: c.Finished, Retired: c.Retired, OffRoad: c.offRoad(r.track),
		MissedGate: c.missedGate() && c.Running(),
	}
	if p := c.proxy; p != nil {
		v.Pose, v.Age = r.track.Axes().Out(p.Shown.Pose()), r.now()-p.Shown.At()
		v.Handover, v.Payload = p.Handover, p.Shown.Payload
		return v
	}
	if c.solid != nil {
		v.Pose, v.Solid = r.track.Axes().Out(c.pose()), true
		return v
	}
	v.Pose = PoseOf(v.Body, v.Gauges)
	if r.referee.State.Has(c.Number) {
		owner := r.referee.State.Owners[c.Number]
		v.Handover, v.Gauges.Canisters = owner.Handover, owner.Canisters
	}
	return v
}

// AppendVehicle appends the saved state of a car's vehicle, from which a client can predict it exactly.
func (r *Race) AppendVehicle(b []byte, car int) ([]byte, error) {
	c, err := r.car(car)
	if err != nil {
		return b, err
	}
	return c.entry.Vehicle.AppendBinary(b)
}

// Hash digests the state of the race: the tick, the order, and every car's
// motion, instruments, laps and times, and the state of its rules. It leaves out who is driving, and what they remember.
func (r *Race) Hash() sim.Hash {
	h := sim.Hash(0).Uint(uint64(r.state.Tick)).Uint(uint64(r.state.Phase))
	for i, c := range r.cars {
		b, g := c.body, c.entry.Vehicle.Gauges()
		h = h.Vec(b.Pos).Vec(b.Facing).Vec(b.Vel).Float(b.Spin).
			Float(g.Height).Float(g.Pitch).Float(g.Roll).Float(g.RPM).Int(g.Gear).Int(g.Canisters).
			Int(r.sheet.State.Order[i]).Float(c.Distance()).Uint(uint64(c.LapStart)).Int(c.Respawns)
		if c.solid != nil {
			h = c.solid.hash(h)
		}
		if c.flagged() {
			h = h.Int(c.Violations.Count)
		}
		if c.Penalty.Time > 0 && r.switches.CutsCost {
			h = h.Uint(uint64(c.Penalty.Time))
		}
	}
	if r.tower != nil {
		return r.tower.hash(h)
	}
	return h
}
