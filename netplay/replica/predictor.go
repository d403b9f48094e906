package replica

import (
	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/internal/world"
	"github.com/racekit-go/racekit/netplay/internal/physicsdata"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// predictor runs the player's car alone, ahead of the server, on the inputs that the server has yet to apply.
type predictor struct {
	vehicle physics.Vehicle // nil if it could not be built
	track   *track.Track
	world   interface {
		Step([]physics.Hit) []physics.Hit
	}
	ground *world.Ground // nil on a mesh
	actor  *world.Actor
	hits   []physics.Hit
	green  sim.Tick

	spot   track.Spot
	synced bool
	hidden smoothing
	missed float64 // m that the last correction moved the car
}

func newPredictor(setup *race.Setup, car int, garage race.Garage, green sim.Tick) *predictor {
	p := &predictor{green: green, track: setup.Track}
	vehicle := build(garage, setup, car)
	var err error
	if onMesh(setup, garage) {
		err = p.enterSpace(vehicle)
	} else {
		flat := new(world.Flat)
		p.world, p.ground = flat, world.NewGround(setup.Track, track.Spot{})
		p.actor, err = flat.Add(vehicle, p.ground)
	}
	if err == nil {
		p.vehicle = vehicle
	}
	return p
}

// onMesh reports whether a race's world is in three dimensions, as far as a garage can tell.
func onMesh(setup *race.Setup, garage race.Garage) bool {
	for car := 0; car < len(setup.Entrants) && !setup.Track.IsRoute(); car++ {
		if _, isSolid := build(garage, setup, car).(physics.Solid); !isSolid {
			return false
		}
	}
	return true
}

func (p *predictor) enterSpace(vehicle physics.Vehicle) error {
	space, err := world.NewSpace(p.track.Mesh())
	if err != nil {
		return err
	}
	p.world = space
	p.actor, err = space.Add(vehicle)
	return err
}

// advance takes the tick of the latest input.
func (p *predictor) advance(q *inputs) {
	if p.synced {
		p.step(q, q.tick-1)
		p.hidden.fade()
	}
}

func (p *predictor) step(q *inputs, tick sim.Tick) {
	p.actor.Input = q.at(tick)
	if tick < p.green {
		p.actor.Input = physics.Input{Brake: physics.Full}
	}
	p.hits = p.world.Step(p.hits[:0])
	if p.ground != nil {
		p.spot = p.ground.Follow(p.vehicle.Body().Pos)
	} else {
		p.spot = p.track.Follow(stanceOf(p.vehicle).pos, p.spot)
	}
}

// reconcile takes the server's car at a tick, and runs the inputs since then again.
func (p *predictor) reconcile(tick sim.Tick, data []byte, q *inputs) {
	var own physicsdata.Own
	if p.vehicle == nil || tick > q.tick || tick <= q.tick-history || codec.DecodeLoosely(data, &own) != nil {
		return
	}
	was, before := p.synced, stanceOf(p.vehicle)
	if p.vehicle.UnmarshalBinary(own.State) != nil {
		return
	}
	if p.ground != nil {
		p.ground.Reset(p.vehicle.Body().Pos, own.Spot)
	}
	p.spot, p.synced = own.Spot, true
	for tick < q.tick {
		p.step(q, tick)
		tick++
	}
	p.missed = p.hidden.hide(before, p.vehicle)
	if !was { // there was no prediction to correct
		p.missed, p.hidden = 0, smoothing{}
	}
}

func (p *predictor) show(car *race.CarView) {
	car.Body, car.Gauges, car.Spot, car.Input = *p.vehicle.Body(), p.vehicle.Gauges(), p.spot, p.actor.Input
	if solid, is := p.vehicle.(physics.Solid); is {
		car.Pose = p.track.Axes().Out(solid.Chassis().Pose())
	}
	p.hidden.apply(car, p.track.Axes())
}
