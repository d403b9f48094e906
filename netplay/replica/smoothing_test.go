package replica

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

func TestACorrectionOfHeightAndTiltFadesWithTheRest(t *testing.T) {
	vehicle, err := physics.NewCar(physics.RacerCar())
	require.NoError(t, err)
	before := stanceOf(vehicle)
	before.pos = before.pos.Add(sim.Vec3{X: 0.4, Z: 0.4})
	before.tilt = sim.Vec2{X: 0.1, Y: -0.2}
	var hidden smoothing
	hidden.hide(before, vehicle)
	hidden.fade()

	car := race.CarView{Body: *vehicle.Body(), Gauges: vehicle.Gauges()}
	hidden.apply(&car, track.Axes{})
	shown := []float64{car.Body.Pos.X, car.Gauges.Height - vehicle.Gauges().Height, car.Gauges.Pitch, car.Gauges.Roll}
	assert.InDeltaSlice(t, []float64{0.3, 0.3, 0.075, -0.15}, shown, 1e-9)
}
