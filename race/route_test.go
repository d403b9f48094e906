package race_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

func TestAFlatVehicleIsRefusedOnARouteByName(t *testing.T) {
	road, err := track.New(track.Layout{Open: true, Route: &track.Route{Line: []track.RoutePoint{{}, {Pos: sim.Vec3{X: 500}}}}})
	require.NoError(t, err)
	truck, err := physics.NewTruck(physics.DefaultTruckConfig())
	require.NoError(t, err)
	_, err = race.New(race.DefaultConfig(), road, []race.Entry{{Name: "Ann", Vehicle: truck, Human: true}})
	require.ErrorIs(t, err, sim.ErrInvalid)
	require.ErrorContains(t, err, `"`+truck.Spec().Kind+`" is flat`)
}
