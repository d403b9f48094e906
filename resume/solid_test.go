package resume_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/ai"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

func TestRigidCarsResumeOnARibbonAndOnARoute(t *testing.T) {
	var ring track.Layout
	var line []track.RoutePoint
	for i := range 60 {
		pos := sim.Direction(float64(i) * math.Pi / 30).Scale(70)
		ring.Waypoints = append(ring.Waypoints, track.Waypoint{Pos: pos, Left: 8, Right: 8})
		line = append(line, track.RoutePoint{Pos: sim.Vec3{X: pos.X, Y: pos.Y}, Width: 16})
	}
	ribbon := must(track.New(ring))
	for _, road := range []*track.Track{ribbon, must(track.NewOn(track.Layout{Route: &track.Route{Line: line}}, ribbon.Mesh()))} {
		e := event{config: race.DefaultConfig(), track: road}
		e.config.Laps = 4
		path := must(ai.NewLine(road, must(physics.NewRigidCar(physics.SportsCar())).Spec(), ai.Club()))
		e.entries = func() (all []race.Entry) {
			for i, skill := range ai.Club().Skills(1, 3) {
				all = append(all, race.Entry{Name: fmt.Sprint("#", i), Vehicle: must(physics.NewRigidCar(physics.SportsCar())), Driver: must(ai.NewCircuit(path, skill))})
			}
			return all
		}
		records := run(e.start(), nil)
		require.Len(t, records, 3)

		resumed, formed := e.resume(records[1]), false
		later := run(resumed, func([]race.Event) { formed = formed || resumed.Phase() == race.Formation })
		assert.Equal(t, !road.IsRoute(), formed)
		assert.Equal(t, 3, later[len(later)-1].Lap)
		for car, result := range resumed.Results() {
			assert.True(t, result.Finished && result.Laps == 4)
			assert.Len(t, must(resumed.LapTimes(car)), 2, "those after the record's lap")
		}
	}
}
