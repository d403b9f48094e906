package race

import (
	"cmp"
	"slices"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"
)

// Ghost is one car's path through a replay, to draw in another race. It touches nothing.
type Ghost struct {
	from   time.Duration // the race time of the first body
	bodies []physics.Body
	trace  Trace
}

// Ghost plays the replay through, and keeps one car's path from its start.
func (p *Replay) Ghost(car int, garage Garage) (*Ghost, error) {
	playback, err := p.Play(garage)
	err = cmp.Or(err, check.First("race", check.Range("the car's number", car, 0, len(p.data.Setup.Entrants)-1)))
	if err != nil {
		return nil, err
	}
	r, g := playback.player.race, &Ghost{}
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
	g.from = r.clock()
	g.bodies = []physics.Body{*r.cars[car].body}
	for !playback.Done() {
		events, err = playback.Step(events[:0])
		if err != nil {
			return nil, err
		}
		c := r.cars[car]
		g.trace.add(c.Distance(), c.Elapsed(r.clock()))
		g.from = max(g.from, r.state.Base)
		if r.clock() <= g.from+c.Start {
			g.bodies = g.bodies[:0]
		}
		g.bodies = append(g.bodies, *r.cars[car].body)
	}
	g.bodies = slices.Clip(g.bodies)
	return g, nil
}

// Trace returns when the car reached each distance, for live gaps to it.
func (g *Ghost) Trace() *Trace { return &g.trace }

// At returns the car at a race time of its own, between ticks too. Before its start and after the end it stays where it was.
func (g *Ghost) At(clock time.Duration) physics.Body {
	if len(g.bodies) == 0 {
		return physics.Body{Facing: sim.Vec2{X: 1}}
	}
	place := sim.Clamp(float64((clock-g.from).Seconds()*sim.TickRate), 0, float64(len(g.bodies)-1))
	i := int(place)
	return g.bodies[i].Lerp(g.bodies[min(i+1, len(g.bodies)-1)], place-float64(i))
}
