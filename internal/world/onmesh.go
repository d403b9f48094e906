package world

import (
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/sim/mesh"
	"github.com/racekit-go/racekit/track"
)

// OnMesh returns a world in three dimensions, which takes any [physics.Solid].
func OnMesh(ground *mesh.Mesh) (World, error) {
	s, err := NewSpace(ground)
	if err != nil {
		return nil, err
	}
	return &space{physics: s}, nil
}

type space struct {
	physics *Space
	actors  []*Actor
}

func (w *space) Add(vehicle physics.Vehicle) error {
	actor, err := w.physics.Add(vehicle)
	if err == nil {
		w.actors = append(w.actors, actor)
	}
	return err
}

func (w *space) Stand(car int, _ track.Spot, road sim.Pose) { w.physics.Stand(car, road) }

func (*space) Carry(int, physics.Body, track.Spot, float64) {}

func (*space) Resume(int, track.Spot) {}

func (w *space) Step(orders []Orders, _ []track.Spot, hits []physics.Hit) []physics.Hit {
	for car, actor := range w.actors {
		o := &orders[car]
		o.giveTo(actor)
		if o.Gripped {
			w.physics.Grip(car, o.Grip)
		}
	}
	return w.physics.Step(hits)
}

func (w *space) Trouble(car int) Trouble { return w.physics.Trouble(car) }
