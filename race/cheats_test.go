package race_test

import (
	"errors"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/ai"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

func tunedCar(tune func(*physics.CarConfig)) physics.Vehicle {
	config := physics.RacerCar()
	tune(&config)
	return must(physics.NewCar(config))
}

func stockCar() physics.Vehicle { return tunedCar(func(*physics.CarConfig) {}) }

// solo is one lap for the AI, alone. It uses a share of the grip in bends, and all of the brakes.
func solo(road *track.Track, vehicle physics.Vehicle, cornering float64) *race.Race {
	style := ai.Club()
	style.Grip, style.Braking = cornering, 1
	driver := must(ai.NewCircuit(must(ai.NewLine(road, vehicle.Spec(), style)), 1))
	return must(race.New(sprint(1), road, []race.Entry{{Name: "solo", Vehicle: vehicle, Driver: driver}}))
}

// copyLap reports the car of a twin race as a stock car on a road, every so many ticks, and returns the first refusal.
func copyLap(road *track.Track, twin *race.Race, every sim.Tick) error {
	r := must(race.New(sprint(1), road, []race.Entry{{Name: "solo", Vehicle: stockCar(), Human: true}}))
	if err := r.SetControl(0, race.Remote); err != nil {
		return err
	}
	for twin.Phase() != race.Over {
		step(r, int(every))
		step(twin, int(every))
		car := view(twin).Cars[0]
		report := race.Report{Handover: view(r).Cars[0].Handover, Tick: twin.Tick(), Body: car.Body, Canisters: car.Gauges.Canisters}
		if err := r.Report(0, report); err != nil {
			return err
		}
	}
	return nil
}

func TestADoctoredCarIsRefused(t *testing.T) {
	circuits := track.DefaultCircuits()
	circuits.MinLength, circuits.MaxLength = 2500, 3500
	road := must(circuits.Generate(4))
	sticky := func(c *physics.CarConfig) { c.Front.Grip, c.Rear.Grip, c.CentreHeight = 2.6, 2.6, 0.2 }
	for name, c := range map[string]struct {
		tune      func(*physics.CarConfig)
		cornering float64
	}{
		"grip":   {sticky, 1},
		"brakes": {func(c *physics.CarConfig) { sticky(c); c.Brakes = 30 }, 0.4},
		"engine": {func(c *physics.CarConfig) { c.Torque *= 1.6 }, 1},
	} {
		for _, every := range []sim.Tick{3, 12, 30} {
			err := copyLap(road, solo(road, tunedCar(c.tune), c.cornering), every)
			assert.ErrorIs(t, err, race.ErrSpeed, "%s, reported every %d ticks", name, every)
		}
	}
	for _, every := range []sim.Tick{1, 3, 12, 30, 100} {
		assert.NoError(t, copyLap(road, solo(road, stockCar(), 1), every), "the car as it is, every %d ticks", every)
	}
}

func TestACarThatIgnoresTheGrassIsRefused(t *testing.T) {
	road := circle(t, 150)
	layout := road.Layout()
	for i := range layout.Waypoints {
		layout.Waypoints[i].Left, layout.Waypoints[i].Right, layout.Waypoints[i].Surface = 40, 40, track.Grass
	}
	meadow := must(track.New(layout))
	assert.ErrorIs(t, copyLap(meadow, solo(road, stockCar(), 0.9), 3), race.ErrSpeed)
	assert.NoError(t, copyLap(meadow, solo(meadow, stockCar(), 0.9), 3))
}

// railed is a truck that speeds up as any does, and then keeps to the centre line at a speed, whatever the road does.
func railed(t *testing.T, road *track.Track, speed func(seconds float64) float64, doctor func(*race.Report)) error {
	r := must(race.New(sprint(1), road, []race.Entry{{Name: "railed", Vehicle: truck(t), Driver: idle{}}}))
	require.NoError(t, r.SetControl(0, race.Remote))
	step(r, 1)
	spot := view(r).Cars[0].Spot
	for r.Phase() != race.Over && r.Tick() < 30*sim.TickRate {
		step(r, 3)
		seconds := r.Tick().Duration().Seconds()
		now := min(speed(seconds), 12*seconds)
		spot = road.SpotAt(spot.Distance+now/20, sim.Approach(spot.Offset, 0, 0.05))
		ahead := road.Direction(spot)
		report := race.Report{Handover: view(r).Cars[0].Handover, Tick: r.Tick(), Canisters: 3}
		report.Body = physics.Body{Pos: road.Point(spot), Facing: ahead, Vel: ahead.Scale(now)}
		if doctor != nil {
			doctor(&report)
		}
		if err := r.Report(0, report); err != nil {
			return err
		}
	}
	return nil
}

func steady(speed float64) func(float64) float64 { return func(float64) float64 { return speed } }

func TestATruckIsHeldToItsGripAndItsBrakes(t *testing.T) {
	for _, road := range append(daily(t), hairpins()) {
		tightest := 0.0
		for _, s := range road.Sections() {
			tightest = max(tightest, math.Abs(s.Curvature))
		}
		atLimit := math.Sqrt(truck(t).Spec().Grip / tightest)
		assert.NoError(t, railed(t, road, steady(0.8*atLimit), nil))
		assert.ErrorContains(t, railed(t, road, steady(45), nil), "more than its grip")
		assert.Error(t, railed(t, road, steady(45), func(r *race.Report) { r.Body.Vel = r.Body.Vel.Scale(0.4) }), "it says that it is slower")
	}
	braking := func(rate float64) func(float64) float64 {
		return func(seconds float64) float64 { return sim.Clamp(45-rate*(seconds-6), 0, 45) }
	}
	assert.NoError(t, railed(t, circle(t, 2000), braking(70), nil))
	assert.ErrorContains(t, railed(t, circle(t, 2000), braking(200), nil), "more than its grip")
}

func TestACheatThatGoesOnHasASeriousViolationInItsResult(t *testing.T) {
	road := daily(t)[0]
	r := must(race.New(sprint(1), road, []race.Entry{{Name: "cheat", Vehicle: truck(t), Human: true}}))
	require.NoError(t, errors.Join(r.Record(), r.SetControl(0, race.Remote)))
	refused := 0
	for r.Phase() != race.Over { // it goes on along the road from wherever the race has it, as fast as it can
		step(r, 3)
		car := view(r).Cars[0]
		speed := min(car.Body.Vel.Len()+0.7, 45)
		spot := road.SpotAt(car.Spot.Distance, car.Spot.Offset*0.9)
		body := physics.Body{Pos: road.Point(spot), Facing: road.Direction(spot), Vel: road.Direction(spot).Scale(speed)}
		if r.Report(0, race.Report{Handover: car.Handover, Tick: r.Tick(), Body: body, Canisters: 3}) != nil {
			refused++
		}
	}
	record := r.Results()[0].Violations
	assert.Equal(t, refused, record.Count)
	assert.Positive(t, record.Serious)

	playback := must(stored(t, r).Play(nil))
	var again scoring.Violations
	for !playback.Done() {
		for _, e := range must(playback.Step(nil)) {
			if e.Kind == race.Violated {
				again.Add(e.Violation)
			}
		}
	}
	assert.Equal(t, record, again, "a replay finds the same")
}

func TestRefusalsThatAreFarApartStayMinor(t *testing.T) {
	c := newCheat(circle(t, 300))
	refuse := func(wait int) int {
		c.wait(wait)
		c.tell(lie{Skew: 16})
		return c.Results()[0].Violations.Serious
	}
	for range 3 {
		assert.Zero(t, refuse(61*sim.TickRate))
	}
	assert.Zero(t, refuse(3))
	assert.Equal(t, 1, refuse(3))
}

func TestATruckCannotTurnAndSayThatItDidNot(t *testing.T) {
	var said sim.Vec2
	err := railed(t, hairpins(), steady(45), func(r *race.Report) {
		change := r.Body.Vel.Sub(said)
		said = said.AddScaled(change.Unit(), min(change.Len(), 2))
		r.Body.Vel = said
	})
	assert.ErrorIs(t, err, race.ErrSpeed)
}

// duel is two owners' trucks on the hairpins, which drive gently to where a test wants them.
type duel struct {
	*race.Race
	t       *testing.T
	spots   [2]track.Spot
	speed   [2]float64
	stalled bool // car 1's reports are being held up
	held    []race.Report
}

func newDuel(t *testing.T) *duel {
	c := newCheat(hairpins())
	return &duel{Race: c.Race, t: t, spots: [2]track.Spot{c.view.Cars[0].Spot, c.view.Cars[1].Spot}}
}

func (d *duel) report(car int, shoves ...race.Shove) error {
	road, spot := d.Track(), d.spots[car]
	body := physics.Body{Pos: road.Point(spot), Facing: road.Direction(spot), Vel: road.Direction(spot).Scale(d.speed[car])}
	report := race.Report{Handover: view(d.Race).Cars[car].Handover, Tick: d.Tick(), Body: body, Canisters: 3, Shoves: shoves}
	if car == 1 && d.stalled {
		d.held = append(d.held, report)
		return nil
	}
	return d.Report(car, report)
}

// drive moves a car towards a distance and an offset, and reports that.
func (d *duel) drive(car int, distance, offset float64) {
	spot := d.spots[car]
	left := d.Track().Gap(spot.Distance, distance)
	d.speed[car] = min(d.speed[car]+0.5, 20, 2*math.Abs(left))
	d.spots[car] = d.Track().SpotAt(spot.Distance+math.Copysign(d.speed[car]/20, left), sim.Approach(spot.Offset, offset, 0.02))
	require.NoError(d.t, d.report(car))
}

func (d *duel) park(first, second, offset float64) {
	for range 600 {
		step(d.Race, 3)
		d.drive(0, first, offset)
		d.drive(1, second, offset)
	}
}

// felt has car 0 claim a hit on car 1, and reports whether that was passed on.
func (d *duel) felt() bool {
	step(d.Race, 1)
	_ = d.report(0, race.Shove{Car: 1, Vel: sim.Vec2{X: 1}}) // refused or not, it must have no effect
	return len(d.Step(nil)) > 0
}

func TestAHitIsPassedOnOnlyToACarThatWasThere(t *testing.T) {
	d := newDuel(t)
	d.park(100, 104, 0)
	assert.True(t, d.felt(), "nose to tail")

	step(d.Race, 60)
	assert.False(t, d.felt(), "its owner has stalled, and may be anywhere")

	d = newDuel(t)
	d.park(100, 104, 0)
	for range 48 { // car 0 says nothing while car 1 drives off
		step(d.Race, 3)
		d.drive(1, 300, 0)
	}
	assert.False(t, d.felt(), "it was there two seconds ago")

	d = newDuel(t)
	d.park(392, 400, 0)
	d.park(392, 439, 6)
	require.Less(t, view(d.Race).Cars[0].Body.Pos.Sub(view(d.Race).Cars[1].Body.Pos).Len(), 9.0)
	assert.False(t, d.felt(), "through a wall")
}

func TestAHitOnAStalledCarFarAwayIsRefused(t *testing.T) {
	d := newDuel(t)
	d.park(100, 166, 0)
	step(d.Race, 60)
	assert.ErrorIs(t, d.report(0, race.Shove{Car: 1, Vel: sim.Vec2{X: 1}}), race.ErrHit)
}

func TestAHitOnACarThatLeapsRoundABendIsBelieved(t *testing.T) {
	d := newDuel(t)
	d.park(415, 360, 0)
	d.stalled = true
	d.park(415, 470, 0)
	step(d.Race, 12-int(d.Tick()%12)+1)
	for i, report := range d.held { // they come in two bursts, between two samples of the trail
		require.NoError(t, d.Report(1, report))
		if view(d.Race).Cars[1].Distance < 400 && report.Body.Pos.X > 209 {
			step(d.Race, 3)
			require.Less(t, view(d.Race).Cars[1].Body.Pos.Sub(view(d.Race).Cars[0].Body.Pos).Len(), 9.0, "at report %d", i)
		}
	}
	step(d.Race, 14)
	assert.NoError(t, d.report(0, race.Shove{Car: 1, Vel: sim.Vec2{X: 1}}))
}
