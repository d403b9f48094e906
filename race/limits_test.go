package race_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/ai"
	"github.com/racekit-go/racekit/internal/alloctest"
	"github.com/racekit-go/racekit/internal/version"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/race/rules"
	"github.com/racekit-go/racekit/scoring/timing"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

func TestNoCutterBeatsTheSameDriverOnTheRoad(t *testing.T) { raceCutters(t, 1) }

func raceCutters(t *testing.T, seeds uint64) {
	var cut, gained int
	for _, course := range courses {
		for seed := range seeds {
			road := course.build(seed + 1)
			for _, c := range cutters {
				honest, found := c.onTheRoad(road)
				if !found { // this driver cannot keep to this road, so there is no time to beat
					continue
				}
				for _, metres := range []float64{2.6, 4, 9} {
					o := c.drive(road, metres)
					if !o.leftRoad {
						continue
					}
					cut++
					if o.time-o.cost < honest {
						gained++
					}
					assert.GreaterOrEqual(t, o.time, honest, "%s %d: the %s, using %v m of the verge, paid %v", course.name, seed, c.name, metres, o.cost)
				}
			}
		}
	}
	t.Logf("of %d runs that left the road, %d were quicker before their penalties", cut, gained)
	assert.Greater(t, gained, cut/4, "the cutters must gain, or this shows nothing")
}

// aiLevels gives each level's car and driver for a seat.
func aiLevels(road *track.Track, seed uint64) map[string]func(seat int) (physics.Vehicle, race.Driver) {
	levels := map[string]func(int) (physics.Vehicle, race.Driver){}
	for name, style := range map[string]ai.Style{"club": ai.Club(), "pro": ai.Pro()} {
		line, skills := must(ai.NewLine(road, racingCar().Spec(), style)), style.Skills(seed, 8)
		levels[name] = func(seat int) (physics.Vehicle, race.Driver) {
			return racingCar(), must(ai.NewCircuit(line, skills[seat]))
		}
	}
	for _, level := range []ai.Level{ai.Easy, ai.Medium, ai.Hard} {
		levels[fmt.Sprint(level)] = func(seat int) (physics.Vehicle, race.Driver) {
			return rallyTruck(), must(ai.NewRally(level.Profile(), seed, seat))
		}
	}
	return levels
}

func TestTheAIIsNeverCharged(t *testing.T) { raceTheAI(t, 1) }

func raceTheAI(t *testing.T, seeds uint64) {
	tiles := course{"tiles", func(seed uint64) *track.Track { return must(track.DefaultTiles().Generate(seed)) }}
	for _, course := range append([]course{tiles}, courses...) {
		for seed := range seeds {
			road := course.build(seed)
			for level, build := range aiLevels(road, seed) {
				entries := make([]race.Entry, 8)
				for seat := range entries {
					entries[seat].Name = fmt.Sprint(seat)
					entries[seat].Vehicle, entries[seat].Driver = build(seat)
				}
				assert.Empty(t, cutsIn(must(race.New(sprint(2), road, entries))), "%s %d, %s", course.name, seed, level)
			}
		}
	}
}

// cutsIn runs a race to its end, and returns who cut when, and at what cost.
func cutsIn(r *race.Race) (cuts []string) {
	var events []race.Event
	for r.Phase() != race.Over {
		events = r.Step(events[:0])
		for _, e := range events {
			if e.Kind == race.Cut {
				cuts = append(cuts, fmt.Sprintf("car %d at %v: %v", e.Car, e.Time, e.Cost))
			}
		}
	}
	return cuts
}

// mishap is a rule that knocks the one car sideways, or spins it, every few seconds.
type mishap struct {
	rules.Base[struct{}, struct{}]
	random         sim.Rand
	sideways, spin float64       // m/s and rad/s at most
	offRoad        int           // ticks
	body           *physics.Body // which it spins directly, as the driver's own mistake would
}

func (m *mishap) Before(t *race.Tower) {
	for _, car := range t.Cars() {
		if car.View().OffRoad {
			m.offRoad++
		}
		if t.Tick()%(7*sim.TickRate) == 3*sim.TickRate {
			share := math.Copysign(m.random.Between(0.5, 1), m.random.Between(-1, 1))
			car.Push(car.Track().Direction(car.Spot()).Left().Scale(share*m.sideways), 0)
			m.body.Spin += share * m.spin
		}
	}
}

func TestACarThatIsPushedOffOrSpinsPaysNothing(t *testing.T) {
	charged, _ := raceMishaps(t, 2)
	assert.Empty(t, charged)
}

// raceMishaps returns the cuts that were charged in some races full of mishaps.
func raceMishaps(t *testing.T, seeds uint64) (charged []string, races int) {
	for name, rule := range map[string]mishap{"pushed": {sideways: 14}, "spun": {spin: 9}} {
		offRoad := 0
		for _, course := range courses {
			for seed := range seeds {
				road := course.build(seed)
				for level, build := range aiLevels(road, seed) {
					m := rule
					m.Kind, m.random = "mishap", sim.NewRand(seed, level, 0)
					vehicle, driver := build(0)
					m.body = vehicle.Body()
					parts := race.Parts{Track: road, Entries: []race.Entry{{Name: "a", Vehicle: vehicle, Driver: driver}}, Rules: []race.Rule{&m}}
					config := race.DefaultConfig()
					config.Countdown, config.Laps = 0, 1
					for _, cut := range cutsIn(must(parts.New(config))) {
						charged = append(charged, fmt.Sprintf("%s: %s %d, %s: %s", name, course.name, seed, level, cut))
					}
					races++
					offRoad += m.offRoad
				}
			}
		}
		assert.Greater(t, offRoad, 20*sim.TickRate, name)
	}
	return charged, races
}

// infield is a lane of the rig's circle that is well off the road, and a third shorter than the centre line.
const infield = 27

// cutRig has car A, a person's, on the infield, and car B on the road.
func cutRig(t *testing.T, config race.Config) *rig {
	g := newRig(t, config, 36, 30)
	g.cars[0].lane = infield
	require.NoError(t, g.SetAwaited(0, true))
	return g
}

func TestACutIsPaidForHoweverItEnds(t *testing.T) {
	for name, end := range map[string]func(*rig){
		"back on the road": func(g *rig) { g.cars[0].lane = 0; g.run(time.Second + tick) },
		"in a respawn":     func(g *rig) { g.cars[0].lane = 0; require.NoError(t, g.Respawn(0)); g.run(tick) },
		"at the finish":    func(g *rig) { g.run(5 * time.Second) },
		"by retiring":      func(g *rig) { require.NoError(t, g.Retire(0)); g.run(tick) },
		"with the race":    func(g *rig) { require.NoError(t, g.End()); g.run(tick) },
	} {
		g := cutRig(t, sprint(1))
		assert.Zero(t, g.run(10 * time.Second).Cars[0].Penalty, name)
		end(g)
		cuts := g.seen(race.Cut)
		require.Len(t, cuts, 1, name)
		assert.Greater(t, cuts[0].Cost, time.Second, name)
		assert.Equal(t, cuts[0].Cost, view(g.Race).Cars[0].Penalty, name)
	}
}

func TestTheRaceWaitsForThoseWhoCanBeatACutter(t *testing.T) {
	config := sprint(3)
	config.FinishWindow = time.Second
	g := newRig(t, config, 31, 30)
	g.cars[0].lane = infield
	require.NoError(t, g.SetAwaited(0, true))
	assert.Equal(t, []int{0, 1}, g.finish().Order)
	assert.Equal(t, "BA", g.names())
	assert.True(t, g.Results()[0].Finished)
	assert.Zero(t, g.Results()[1].BestLap)

	config.Version = version.Two
	g = newRig(t, config, 31, 30)
	g.cars[0].lane = infield
	g.finish()
	assert.Equal(t, "AB", g.names())
}

func TestLapsGainedByCuttingInATimedRaceAreTakenBack(t *testing.T) {
	config := sprint(0)
	config.Duration = 5 * time.Minute
	g := newRig(t, config, 33, 30)
	g.cars[0].lane = infield
	v := g.finish()
	require.Greater(t, v.Cars[0].Laps, v.Cars[1].Laps)
	assert.Equal(t, "BA", g.names())
}

func TestASmallCutDoesNotSaveACarFromBeingLapped(t *testing.T) {
	config := sprint(3)
	config.FlagAll = true
	g := newRig(t, config, 30, 30, 30)
	lap := g.Track().Length()
	finish := 3 * lap / 30
	g.cars[1].speed = 2 * lap / (finish + 0.2) // flagged just behind the winner
	g.cars[2].speed = (2*lap + 8) / (finish - 0.1)
	g.run(10 * time.Second)
	g.cars[2].lane = infield
	g.run(2 * time.Second)
	g.cars[2].lane = 0
	v := g.finish()
	require.Equal(t, []int{3, 2, 3}, []int{v.Cars[0].Laps, v.Cars[1].Laps, v.Cars[2].Laps})
	require.Greater(t, v.Cars[2].Penalty, 300*time.Millisecond)
	assert.Equal(t, "ABC", g.names())
	assert.Equal(t, 2, g.Results()[2].Laps)
	assert.Equal(t, g.Results()[2].Time, g.Standings(timing.ByDistance)[2].Time)
}

func TestByBestLapACutCostsItsLapAndTheFlyingStartToTheNext(t *testing.T) {
	config := sprint(4)
	config.ByBestLap = true
	g := newRig(t, config, 30)
	lap := time.Duration(g.Track().Length() / 30 * float64(time.Second))
	g.run(2*lap - 3*time.Second)
	g.cars[0].lane = infield
	g.run(1500 * time.Millisecond)
	g.cars[0].lane = 0
	g.finish()
	var void []bool
	for _, e := range g.seen(race.LapDone) {
		void = append(void, e.Void)
	}
	assert.Equal(t, []bool{false, true, true, false}, void)
	require.Len(t, g.seen(race.Cut), 1)
	assert.Zero(t, g.seen(race.Cut)[0].Cost)
	assert.InDelta(t, lap, g.Results()[0].BestLap, float64(tick))
}

func TestOnlyThePushedCarIsExcusedAndOnlySoFar(t *testing.T) {
	for name, c := range map[string]struct {
		car     int
		off     time.Duration
		charged bool
	}{
		"hit from behind":         {0, 2 * time.Second, false},
		"then across the infield": {0, 40 * time.Second, true},
		"the one that hit it":     {1, 2 * time.Second, true},
	} {
		g := newRig(t, sprint(9), 20, 30)
		g.cars[0].at, g.cars[0].lane, g.cars[1].lane = 20, 0, 0
		for len(g.seen(race.Contact)) == 0 {
			g.run(tick)
		}
		g.cars[c.car].lane = infield
		g.run(c.off)
		g.cars[c.car].lane = 10
		assert.Equal(t, c.charged, g.run(2 * time.Second).Cars[c.car].Penalty > 0, name)
	}
}

// hugging is a one-lap race of a person's truck, which a driver takes over the inside of every bend.
func hugging(plugins ...race.Rule) *race.Race {
	entry := race.Entry{Name: "a", Vehicle: rallyTruck(), Driver: insideLine{speed: 32, metres: 9}}
	return must(race.Parts{Track: wideVerges(1, track.Tarmac), Entries: []race.Entry{entry}, Rules: plugins}.New(sprint(1)))
}

func TestCutsAreSavedReplayedAndMirrored(t *testing.T) {
	r := hugging()
	require.NoError(t, r.Record())
	m, ahead := mirror(t, r), mirror(t, r)
	restored := hugging()
	for r.Phase() != race.Over {
		require.NoError(t, restored.UnmarshalBinary(save(t, r)))
		require.NoError(t, ahead.Copy(m))
		events := r.Step(nil)
		require.Equal(t, events, restored.Step(nil))
		require.Equal(t, events, must(m.Follow(r.AppendSteps(nil), nil)))
		if _, decided := ahead.Predict(0, physics.Input{}, nil); len(events) > 0 && events[0].Kind == race.Cut {
			assert.True(t, decided, "only the server announces a cost")
		}
	}
	assert.Positive(t, r.Results()[0].PenaltyTime)
	assert.NoError(t, stored(t, r).Verify(nil))
}

func TestCuttingAllocatesNothing(t *testing.T) {
	assert.Zero(t, alloctest.Count(1, func() func() {
		r, events := hugging(), make([]race.Event, 0, 64)
		return func() {
			for r.Phase() != race.Over {
				r.Step(events)
			}
		}
	}))
}

func TestAnOwnersCarPaysAsTheServersDoes(t *testing.T) {
	served := hugging()
	step(served, math.MaxInt32)

	owned, twin := hugging(), hugging()
	require.NoError(t, owned.SetControl(0, race.Remote))
	for owned.Phase() != race.Over {
		owned.Step(nil)
		twin.Step(nil)
		if car := view(twin).Cars[0]; owned.Tick()%3 == 0 && view(owned).Cars[0].Distance < car.Distance+1 {
			report := race.Report{Handover: view(owned).Cars[0].Handover, Tick: twin.Tick(), Body: car.Body, Canisters: car.Gauges.Canisters}
			require.NoError(t, owned.Report(0, report))
		}
	}
	require.Positive(t, served.Results()[0].PenaltyTime)
	assert.InDelta(t, served.Results()[0].PenaltyTime, owned.Results()[0].PenaltyTime, float64(time.Second))
}

func TestACutSavesNoCarFromEliminationOrFromItsClock(t *testing.T) {
	road := circle(t, 80)
	parts := race.Parts{Track: road, Rules: []race.Rule{rules.NewElimination(20 * time.Second)}}
	for i, car := range []*slotCar{{lane: infield, speed: 31}, {speed: 30}} {
		car.Truck, car.track, car.facing = truck(t), road, 1
		parts.Entries = append(parts.Entries, race.Entry{Name: fmt.Sprint(i), Vehicle: car, Driver: idle{}})
	}
	r := must(parts.New(sprint(9)))
	step(r, math.MaxInt32)
	assert.Equal(t, "1", r.Results()[0].Name)

	clock := rules.NewCheckpoints(time.Minute, rules.Gate{Distance: 1})
	r = hugging(clock)
	step(r, 20*sim.TickRate)
	require.Positive(t, view(r).Cars[0].Penalty)
	assert.InDelta(t, 40*time.Second-view(r).Cars[0].Penalty, clock.TimeLeft(0), float64(tick))
}
