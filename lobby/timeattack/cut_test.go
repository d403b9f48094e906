package timeattack_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
)

// inside follows the road some metres to the left of its centre line.
func inside(metres float64) hand {
	return func(r *race.Race) physics.Input {
		car, road, in := carOf(r), r.Track(), controls(r, 8)
		aim := road.Point(road.SpotAt(car.Spot.Distance+9, metres)).Sub(car.Body.Pos).Unrotate(car.Body.Facing).Unit()
		in.Steer = physics.Axis(-1.5 * aim.Y)
		return in
	}
}

func TestWhatACutCostsIsInTheTimeOnTheBoardAndOfTheGhost(t *testing.T) {
	e := shaped(t, 45, func(int) float64 { return 1.0 / 90 }) // one long left-hander
	edge, _ := e.course.Track().Edges(e.course.Track().SpotAt(100, 0))
	cutting := between(30, 170, inside(edge+1.5), inside(edge-1))
	fair := must(e.course.Verify(e.run(inside(edge - 1))))

	r := must(e.course.NewRace())
	replay, _ := drive(r, cutting)
	require.Positive(t, carOf(r).Penalty)
	offline := must(e.submit("cutter", replay))
	assert.Equal(t, carOf(r).Elapsed+carOf(r).Penalty, offline.Time)
	assert.GreaterOrEqual(t, offline.Time, fair.Time)
	ghost := must(e.referee.Best(t.Context(), e.course, "cutter"))
	assert.Equal(t, offline.Time, must(e.course.Ghost(ghost.Replay)).Time)

	e, s := newEvent(t, e.config), sit(e.config, "cutter")
	s.hand = cutting
	result := s.finish()
	require.NoError(t, e.referee.Results(t.Context(), result))
	assert.Equal(t, offline.Time, result.Scores[0].Time)
	assert.Equal(t, offline.Time, must(e.boards.Rank(t.Context(), e.course.Key(), "cutter")).Time)
}
