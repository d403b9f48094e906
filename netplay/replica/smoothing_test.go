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

func TestASolidsCorrectionFadesEvenWithItsNoseStraightUp(t *testing.T) {
	vehicle, err := physics.NewRigidCar(physics.SportsCar())
	require.NoError(t, err)
	axes := track.Axes{YUp: true, LeftHanded: true, Scale: 0.01}
	was := sim.Pose{Pos: sim.Vec3{Z: 20}, Rot: sim.Facing(sim.Vec3{X: 0.1, Z: 1}, sim.Vec3{X: -1})}
	now := sim.Pose{Pos: sim.Vec3{Z: 20.4}, Rot: sim.Facing(sim.Vec3{X: -0.1, Z: 1}, sim.Vec3{X: -1})} // which faces the other way in plan view
	vehicle.Chassis().Set(now, sim.Vec3{})
	var hidden smoothing
	assert.InDelta(t, 0.4, hidden.hide(solidStance(was), vehicle), 1e-9)
	hidden.fade()

	car := race.CarView{Solid: true, Pose: axes.Out(now)}
	hidden.apply(&car, axes)
	shown := solidStance(axes.In(car.Pose))
	assert.InDeltaSlice(t, []float64{20.1, 0.05, -1}, []float64{shown.pos.Z, shown.nose.X, shown.roof.X}, 0.002)
	assert.InDelta(t, 20.1, car.Gauges.Height, 1e-9)
}
