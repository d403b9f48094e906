package rules_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/internal/alloctest"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/race/racetest"
	"github.com/racekit-go/racekit/race/rules"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// bowl is a lap of 1,257 m, turning left, with a pit lane on its right from 200 m to 300 m.
var bowl = func() *track.Track {
	layout := track.Layout{Verge: 25, Outside: track.Grass, Pit: track.Pit{Entry: 200, Exit: 300, Right: true}}
	for i := range 200 {
		layout.Waypoints = append(layout.Waypoints, track.Waypoint{Pos: sim.Direction(float64(i) * math.Pi / 100).Scale(200), Left: 10, Right: 10})
	}
	return must(track.New(layout))
}()

// puppet goes wherever a test puts it.
type puppet struct {
	*physics.Truck
	at, lane, speed float64
	pitting         bool
	friction        float32
}

func (p *puppet) Step(_ physics.Input, ground physics.Ground) {
	spot := bowl.SpotAt(p.at, p.lane)
	p.at += p.speed * sim.Dt * 200 / (200 - spot.Offset) // the inside of the bowl is shorter
	spot = bowl.SpotAt(p.at, p.lane)
	if p.pitting {
		spot = bowl.PitSpot(p.at)
	}
	*p.Body() = physics.Body{Pos: bowl.Point(spot), Facing: bowl.Direction(spot), Vel: bowl.Direction(spot).Scale(p.speed)}
	p.friction = ground.Patch(p.Body().Pos).Friction
}

type league struct {
	*race.Race
	t        *testing.T
	cars     []*puppet
	pits     rules.Pits
	fuel     rules.Fuel
	tyres    rules.Tyres
	stewards rules.Stewards
	told     []string
}

func newLeague(t *testing.T, laps, stops int, speeds ...float64) *league {
	judging := rules.DefaultStewardConfig()
	judging.Stops = stops
	l := &league{
		t: t, pits: rules.NewPits(rules.DefaultPitConfig()), stewards: rules.NewStewards(judging),
		fuel: rules.NewFuel(rules.FuelConfig{Tank: 50, Start: 10, Thirst: 0.3, Flow: 5}), tyres: rules.NewTyres(rules.DefaultTyreConfig()),
	}
	parts := race.Parts{Track: bowl, Rules: []race.Rule{l.pits, l.fuel, l.tyres, l.stewards}}
	for i, speed := range speeds {
		car := &puppet{Truck: must(physics.NewTruck(physics.DefaultTruckConfig())), lane: 5 - 5*float64(i), speed: speed}
		l.cars = append(l.cars, car)
		parts.Entries = append(parts.Entries, race.Entry{Name: fmt.Sprintf("%c", 'A'+i), Vehicle: car, Human: true})
	}
	settings := config(laps)
	settings.FinishWindow = 0
	if laps == 0 {
		settings.Duration = 3 * time.Minute
	}
	l.Race = must(parts.New(settings))
	return l
}

func (l *league) step() {
	for _, e := range l.Step(nil) {
		if e.Kind == race.Ruled {
			l.told = append(l.told, strings.TrimSpace(fmt.Sprintf("%c %s %s", 'A'+e.Car, e.Name, e.Data)))
		}
	}
}

func (l *league) wait(d time.Duration) {
	for range sim.Ticks(d) {
		l.step()
	}
}

// drive takes car A so far round the race, at a speed.
func (l *league) drive(to, speed float64) {
	l.cars[0].speed = speed
	for l.cars[0].at < to && l.Phase() != race.Over {
		l.step()
	}
}

// pit takes car A through the lane on a lap, and returns how long it was held if it stops in its box.
func (l *league) pit(lap int, speed float64, stop bool) (held time.Duration) {
	line := float64(lap) * bowl.Length()
	l.drive(line+130, 30)
	l.cars[0].pitting = true
	l.drive(line+200+rules.Box(bowl, 0), speed)
	if stop {
		l.cars[0].speed = 0
		l.step()
		for l.pits.Visit(0).Held > 0 {
			l.step()
			held += sim.TickTime
		}
	}
	l.drive(line+370, 20)
	l.cars[0].pitting = false
	return held
}

func (l *league) order(data string) { require.NoError(l.t, l.Command("stewards", race.NoCar, data)) }

func (l *league) car(n int) race.CarView {
	var v race.View
	l.View(&v)
	return v.Cars[n]
}

func TestAStopTakesAsLongAsItsWork(t *testing.T) {
	l := newLeague(t, 3, 0, 30)
	assert.InDelta(t, 2, l.pit(0, 20, true).Seconds(), 0.05, "nothing is needed")
	require.NoError(t, l.Command("fuel", 0, "30"))
	require.NoError(t, l.Command("tyres", 0, "soft"))
	l.order("penalize 0 stop-go")
	assert.InDelta(t, 2+20/5+6+10, l.pit(1, 20, true).Seconds(), 0.1)
	compound, wear := l.tyres.Set(0)
	assert.Equal(t, []any{"soft", 2, 0}, []any{compound.Name, l.pits.Visit(0).Stops, l.stewards.Record(0).StopGos})
	assert.InDelta(t, 30, l.fuel.Left(0), 0.1)
	assert.Less(t, wear, 0.01)
}

func TestSpeedingIntoTheLaneIsPenalised(t *testing.T) {
	l := newLeague(t, 3, 0, 30)
	l.pit(0, 23, false)
	l.pit(1, 26, false)
	assert.Equal(t, []string{"A pit in", "A pit out", "A pit in", "A speeding", "A penalized 5s: speeding in the pit lane", "A pit out"}, l.told)
	assert.Equal(t, 5*time.Second, l.car(0).Penalty)
}

func TestADriveThroughIsServedOnlyWithoutAStop(t *testing.T) {
	l := newLeague(t, 5, 0, 30)
	l.order("penalize 0 drive-through")
	assert.Equal(t, 30*time.Second, l.car(0).Penalty, "as the results would be now")
	l.pit(0, 20, true)
	assert.Equal(t, 1, l.stewards.Record(0).DriveThroughs)
	l.pit(1, 20, false)
	assert.Equal(t, "A served drive-through", l.told[len(l.told)-1])
	assert.Zero(t, l.car(0).Penalty)
}

func TestWhatIsNotServedOrMadeIsCharged(t *testing.T) {
	ignored := newLeague(t, 6, 0, 40)
	ignored.wait(time.Second)
	ignored.order("penalize 0 stop-go")
	ignored.drive(1e9, 40)
	assert.Equal(t, []any{true, 3}, []any{ignored.Results()[0].Disqualified, ignored.Results()[0].Laps})

	missed := newLeague(t, 1, 1, 40)
	missed.order("penalize 0 stop-go")
	missed.drive(1e9, 40)
	assert.Equal(t, 2*time.Minute+40*time.Second, missed.Results()[0].PenaltyTime)
}

func TestEachCutIsPenalisedOnceAndRepeatsCostMore(t *testing.T) {
	l := newLeague(t, 3, 0, 30)
	for i := range 5 {
		l.drive(400+100*float64(i), 30)
		l.cars[0].lane = 15
		l.drive(450+100*float64(i), 30)
		l.cars[0].lane = 5
	}
	l.drive(bowl.Length()+1, 30)
	cost, raised := "A penalized 500ms: track limits", "A penalized 5s: track limits"
	assert.Equal(t, []string{cost, cost, cost, raised, raised}, l.told)
	assert.Equal(t, 11500*time.Millisecond, l.car(0).Penalty)
	assert.Equal(t, []any{true, time.Duration(0)}, []any{l.car(0).LastLap > 0, l.car(0).BestLap})

	// Running wide and losing speed gains nothing.
	l.cars[0].lane = -15
	l.step()
	l.drive(bowl.Length()+50, 15)
	l.cars[0].lane = 5
	l.drive(2*bowl.Length()+1, 30)
	assert.Equal(t, []any{5, l.car(0).LastLap}, []any{len(l.told), l.car(0).BestLap})

	l.order("pardon 0 all")
	assert.Zero(t, l.car(0).Penalty)
}

func TestFlagsAreShownToTheRightCars(t *testing.T) {
	lapped := newLeague(t, 9, 0, 40, 20)
	lapped.wait(75 * time.Second)
	assert.Equal(t, []string{"B flagged blue", "B flagged green"}, lapped.told)

	stopped := newLeague(t, 9, 0, 20, 40)
	stopped.wait(20 * time.Second)
	stopped.cars[1].speed = 0
	stopped.wait(25 * time.Second)
	assert.Equal(t, []string{"A flagged yellow", "A flagged green"}, stopped.told)
}

func TestAFullCourseYellowSlowsEveryCar(t *testing.T) {
	r := must(race.Parts{Track: bowl, Entries: trucks(1), Rules: []race.Rule{rules.NewStewards(rules.DefaultStewardConfig())}}.New(config(3)))
	speedAfter := func(flag string) float64 {
		require.NoError(t, r.Command("stewards", race.NoCar, flag))
		var v race.View
		for range 4 * sim.TickRate {
			r.View(&v)
			aim := bowl.Point(bowl.SpotAt(v.Cars[0].Spot.Distance+20, 0)).Sub(v.Cars[0].Body.Pos).Unrotate(v.Cars[0].Body.Facing)
			require.NoError(t, r.SetControl(0, race.Manual))
			require.NoError(t, r.SetInput(0, physics.Input{Throttle: physics.Full, Steer: physics.Axis(-aim.Y / 5)}))
			r.Step(nil)
		}
		return v.Cars[0].Body.Vel.Len()
	}
	assert.Greater(t, speedAfter("green"), 25.0)
	assert.InDelta(t, 80/3.6, speedAfter("yellow"), 0.5)
	assert.Less(t, speedAfter("red"), 0.5)
	assert.Greater(t, speedAfter("green"), 25.0)
}

func TestARefusedOrderChangesNothing(t *testing.T) {
	l := newLeague(t, 3, 0, 30)
	l.order("penalize 0 5s")
	before := l.Hash()
	for _, bad := range [][2]string{
		{"stewards", "penalize 9 5s"}, {"stewards", "penalize 0 -5s"}, {"stewards", "penalize 0"}, {"stewards", "pardon 0 6s"}, {"stewards", "pardon 0 stop-go"},
		{"stewards", ""}, {"stewards", "carry 0 x"}, {"fuel", "30"}, {"tyres", "soft"}, {"pits", "open"},
	} {
		assert.Error(t, l.Command(bad[0], race.NoCar, bad[1]), bad)
	}
	for _, bad := range [][2]string{{"stewards", "pardon 0 all"}, {"fuel", "51"}, {"fuel", "NaN"}, {"tyres", "wet"}, {"fuel", l.fuel.(rules.Carrier).Carry(0, 0)}} {
		assert.Error(t, l.Command(bad[0], 0, bad[1]), bad)
	}
	assert.Equal(t, before, l.Hash())
	l.order("pardon 0 5s")
	assert.Zero(t, l.car(0).Penalty)
}

func TestWearAndFuelCostGripAndARespawnRestoresNeither(t *testing.T) {
	l := newLeague(t, 30, 0, 40)
	require.NoError(t, l.SetInput(0, physics.Input{Throttle: physics.Full}))
	l.wait(time.Second)
	fresh := l.cars[0].friction
	l.drive(3*bowl.Length(), 40)
	_, wear := l.tyres.Set(0)
	left := l.fuel.Left(0)
	assert.True(t, wear > 0 && left < 10 && fresh < 1, "wear %v, fuel %v, grip %v", wear, left, fresh)

	require.NoError(t, l.Respawn(0))
	l.step()
	_, after := l.tyres.Set(0)
	assert.True(t, l.car(0).Respawns == 1 && after >= wear && l.fuel.Left(0) <= left)
}

func TestFuelSlowsACarAndRunsOut(t *testing.T) {
	run := func(fuel rules.FuelConfig, d time.Duration) race.CarView {
		r := must(race.Parts{Track: bowl, Entries: trucks(1), Rules: []race.Rule{rules.NewFuel(fuel)}}.New(config(3)))
		require.NoError(t, r.SetControl(0, race.Manual))
		require.NoError(t, r.SetInput(0, physics.Input{Throttle: physics.Full}))
		for range sim.Ticks(d) {
			r.Step(nil)
		}
		var v race.View
		r.View(&v)
		return v.Cars[0]
	}
	light, heavy := rules.FuelConfig{Tank: 500, Start: 1, Flow: 1}, rules.FuelConfig{Tank: 500, Start: 500, Flow: 1}
	assert.Less(t, run(heavy, time.Second).Body.Vel.Len(), 0.9*run(light, time.Second).Body.Vel.Len())
	assert.True(t, run(rules.FuelConfig{Tank: 1, Start: 0.1, Thirst: 100, Flow: 1}, time.Minute).Retired)
}

func leagueRules() []race.Rule {
	return []race.Rule{
		rules.NewPits(rules.DefaultPitConfig()), rules.NewFuel(rules.DefaultFuelConfig()),
		rules.NewTyres(rules.DefaultTyreConfig()), rules.NewStewards(rules.DefaultStewardConfig()),
	}
}

func TestTheLeaguesRulesSaveAllTheirStateAndAllocateNothing(t *testing.T) {
	_, err := racetest.Sync(racetest.Trial{Config: config(3), Track: bowl, Rules: leagueRules, Entries: func() []race.Entry { return trucks(3) }})
	require.NoError(t, err)
	for _, rule := range leagueRules() {
		assertSameRule(t, rule, must(rules.Book()(rule.Model())))
	}
	alloctest.NeedPools(t)
	assert.Zero(t, alloctest.Count(600, func() func() {
		r, events := must(race.Parts{Track: bowl, Entries: trucks(3), Rules: leagueRules()}.New(config(3))), make([]race.Event, 0, 64)
		for range 2 * sim.TickRate {
			r.Step(events)
		}
		return func() { r.Step(events) }
	}))
}

func FuzzCommands(f *testing.F) {
	for _, seed := range []string{"penalize 0 5s why", "pardon 1 all", "yellow", "60", "soft", rules.NewFuel(rules.FuelConfig{}).(rules.Carrier).Carry(0, 1)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data string) {
		settings := config(3)
		settings.Countdown = sim.TickTime
		r := must(race.Parts{Track: bowl, Entries: trucks(2), Rules: leagueRules()}.New(settings))
		for _, rule := range r.Rules() {
			for _, from := range []int{race.NoCar, 0} {
				assert.NotErrorIs(t, r.Command(rule.Model().Kind, from, data), race.ErrRule)
			}
		}
		for range 5 {
			r.Step(nil)
		}
		assert.NoError(t, r.Err())
	})
}
