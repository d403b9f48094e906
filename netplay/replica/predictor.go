package replica

import (
	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/netplay/internal/physicsdata"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/race/world"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// predictor runs the player's car alone, ahead of the server, on the inputs that the server has yet to apply.
type predictor struct {
	vehicle physics.Vehicle // nil if it could not be built
	ground  *world.Ground
	world   physics.World
	actor   *physics.Actor
	hits    []physics.Hit
	green   sim.Tick

	spot   track.Spot
	synced bool
	hidden smoothing
	missed float64 // m that the last correction moved the car
}

func newPredictor(setup *race.Setup, car int, garage race.Garage, green sim.Tick) *predictor {
	p := &predictor{green: green, ground: world.NewGround(setup.Track, track.Spot{})}
	vehicle := build(garage, setup, car)
	if actor, err := p.world.Add(vehicle, p.ground); err == nil {
		p.vehicle, p.actor = vehicle, actor
	}
	return p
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
	p.spot = p.ground.Follow(p.vehicle.Body().Pos)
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
	p.ground.Reset(p.vehicle.Body().Pos, own.Spot)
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
	p.hidden.apply(car)
}
