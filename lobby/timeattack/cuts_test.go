package timeattack_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
)

// overTheInside drives slowly over the inside verge of every bend.
func overTheInside(r *race.Race) physics.Input {
	var view race.View
	r.View(&view)
	car, road := &view.Cars[0], r.Track()
	ahead := road.Section(car.Spot.Distance + 9)
	offset := (min(ahead.LeftWall, ahead.RightWall) - 1.2) * sim.Clamp(ahead.Curvature*100, -1, 1)
	aim := road.Point(road.SpotAt(ahead.Distance, offset)).Sub(car.Body.Pos).Unrotate(car.Body.Facing).Unit()
	return physics.Input{Steer: physics.Axis(-1.5 * aim.Y), Throttle: physics.Axis(sim.Clamp((9-car.Body.Speed())/4, 0, 0.5))}
}

func TestABoardsTimeIncludesWhatItsCutsCost(t *testing.T) {
	e := newEvent(t, shortStages())
	r := must(e.course.NewRace())
	replay, _ := drive(r, overTheInside)
	var view race.View
	r.View(&view)
	require.Positive(t, view.Cars[0].Penalty)

	verdict := must(e.submit("ann", replay))
	assert.Equal(t, view.Cars[0].Elapsed+view.Cars[0].Penalty, verdict.Time)
	assert.Equal(t, verdict.Time, must(e.boards.Page(t.Context(), e.course.Key(), 0, 1))[0].Time)
}
