package race

import (
	"math"
	"slices"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/world"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race/internal/referee"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// A rival gives way on the owner's screen until the server's word of the hit
// comes back. This is the share of that which is left after each tick.
const yielding = 0.94

// OwnCar is the client's half of a [Remote] car. It simulates the car among the others
// as the client sees them, resolves its own side of each hit, and makes the reports.
// It is not safe for concurrent use.
type OwnCar struct {
	track   *track.Track
	number  int
	vehicle physics.Vehicle
	ground  *world.Ground
	spot    track.Spot
	world   world.Flat
	actors  []*world.Actor
	rivals  []rival
	hits    []physics.Hit
	report  Report
	spent   []Shove // the last report's
}

// rival stands in for another car.
type rival struct {
	physics.Vehicle // nil: a world calls only the methods below
	spec            physics.Spec
	body            physics.Body
	knock, drift    sim.Vec2
	met             sim.Tick
}

func (r *rival) Spec() physics.Spec                 { return r.spec }
func (r *rival) Body() *physics.Body                { return &r.body }
func (r *rival) Step(physics.Input, physics.Ground) { r.body.Move() }

// NewOwnCar takes over a new vehicle, as one car of a field with the given specs.
func NewOwnCar(t *track.Track, vehicle physics.Vehicle, car int, field []physics.Spec) (*OwnCar, error) {
	if err := check.First("race",
		check.That(t != nil && t.Length() > 0, "the Track is nil or was not built by package track"),
		check.Range("the number of cars", len(field), 1, MaxCars),
		check.Range("the car's number", car, 0, len(field)-1),
	); err != nil {
		return nil, err
	}
	if isSolid(vehicle) {
		return nil, errOwnSolid(vehicle.Spec())
	}
	if t.IsRoute() {
		return nil, flatOnRoute(vehicle)
	}
	o := &OwnCar{track: t, number: car, vehicle: vehicle, ground: world.NewGround(t, track.Spot{}), rivals: make([]rival, len(field))}
	for i := range field {
		o.rivals[i].spec = field[i]
		v, ground := physics.Vehicle(&o.rivals[i]), physics.Tarmac()
		if i == car {
			v, ground = vehicle, o.ground
		}
		actor, err := o.world.Add(v, ground)
		if err != nil {
			return nil, err
		}
		o.actors = append(o.actors, actor)
	}
	o.world.Apart = func(a, b int) bool { return a != car && b != car }
	return o, nil
}

// Follow takes the car from the server's view of it at a tick, if that shows a new
// handover, and reports whether it did. Call it with every view that arrives.
func (o *OwnCar) Follow(tick sim.Tick, car *CarView) bool {
	if car.Control != Remote || car.Handover <= o.report.Handover {
		return false
	}
	o.report = Report{Handover: car.Handover, Tick: tick, Canisters: car.Gauges.Canisters, Shoves: o.report.Shoves[:0]}
	o.spot = car.Spot
	o.ground.Reset(car.Body.Pos, car.Spot)
	o.vehicle.Place(car.Body.Pos, car.Body.Facing, o.ground)
	o.vehicle.Body().Vel, o.vehicle.Body().Spin = car.Body.Vel, car.Body.Spin
	return true
}

// Tick returns the race's tick that the car has reached. Step it to keep up with the server's.
func (o *OwnCar) Tick() sim.Tick { return o.report.Tick }

// Spot returns where the car is on the track.
func (o *OwnCar) Spot() track.Spot { return o.spot }

// Step advances the car by one tick. The view is the race as it is being drawn, of which
// it reads the Tick and each car's Body, Spot and Ghost. The car drives through the
// others while that is over 0.6 s old, since the server would not believe a hit.
func (o *OwnCar) Step(in physics.Input, drawn *View) {
	cars := drawn.Cars
	if age := o.report.Tick - drawn.Tick; age > referee.OldestView || age < referee.NewestView {
		cars = nil
	}
	own, canisters := o.vehicle.Body(), o.vehicle.Gauges().Canisters
	in.Nitro = in.Nitro && o.report.Canisters > 0 // a new vehicle has those that the player has used
	o.actors[o.number].Input = in
	for i := range o.rivals {
		r := &o.rivals[i]
		o.actors[i].Ghost = i >= len(cars) || cars[i].Ghost
		if i == o.number || o.actors[i].Ghost {
			continue
		}
		r.knock = r.knock.Scale(yielding)
		if o.report.Tick > r.met+5*referee.SameHit {
			r.knock, r.drift = sim.Vec2{}, sim.Vec2{}
		}
		r.drift = r.drift.Scale(yielding).AddScaled(r.knock, sim.Dt)
		r.body = cars[i].Body
		r.body.Pos, r.body.Vel = r.body.Pos.Add(r.drift), r.body.Vel.Add(r.knock)
		o.actors[i].Ghost = r.body.Pos.Sub(own.Pos).Len() > referee.Nearby || math.Abs(o.track.Gap(o.Spot().Distance, cars[i].Spot.Distance)) > world.SameStretch
	}
	o.hits = o.world.Step(o.hits[:0])
	o.spot = o.ground.Follow(own.Pos)
	o.report.Tick++
	o.report.Canisters -= canisters - o.vehicle.Gauges().Canisters
	for _, hit := range o.hits {
		if hit.A == o.number && hit.B != physics.WallHit {
			o.give(hit.B, hit.Impulse)
		} else if hit.B == o.number {
			o.give(hit.A, hit.Impulse.Scale(-1))
		}
	}
}

func (o *OwnCar) give(car int, impulse sim.Vec2) {
	r, shoves := &o.rivals[car], &o.report.Shoves
	vel := impulse.Scale(1 / r.spec.Mass)
	r.knock, r.met = r.knock.Add(vel), o.report.Tick
	if i := slices.IndexFunc(*shoves, func(s Shove) bool { return s.Car == car }); i >= 0 {
		(*shoves)[i].Vel = (*shoves)[i].Vel.Add(vel)
	} else {
		*shoves = append(*shoves, Shove{Car: car, Vel: vel})
	}
}

// Take applies the Shove of a [Shoved] event, unless the car has itself just
// resolved a hit with the one that gave it. It reports whether it did. A rule's
// push, such as a boost, comes in the same way.
func (o *OwnCar) Take(s Shove) bool {
	if s.Car < 0 || s.Car >= len(o.rivals) || !(s.Vel.Len() < 1000) {
		return false
	}
	if met := o.rivals[s.Car].met; met > 0 && o.report.Tick < met+referee.SameHit {
		return false
	}
	body := o.vehicle.Body()
	body.Vel = body.Vel.Add(referee.Shove(s).Limited(body.Vel))
	return true
}

// Report returns what to send the server, about 20 times a second. Its Shoves are valid until the next call.
func (o *OwnCar) Report() Report {
	report := o.report
	report.Body = *o.vehicle.Body()
	o.report.Shoves, o.spent = o.spent[:0], report.Shoves
	return report
}
