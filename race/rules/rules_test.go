package rules_test

import (
	"fmt"
	"math"
	"reflect"
	"slices"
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

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// ring is a lap of about 500 m.
var ring = func() *track.Track {
	layout := track.Layout{Verge: 10, Outside: track.Grass}
	for i := range 200 {
		layout.Waypoints = append(layout.Waypoints, track.Waypoint{Pos: sim.Direction(float64(i) * math.Pi / 100).Scale(80), Left: 20, Right: 20})
	}
	return must(track.New(layout))
}()

// slotCar keeps to a lane at a speed, and notes the grip under it.
type slotCar struct {
	*physics.Truck
	at, lane, speed float64
	friction        float32
}

func (s *slotCar) Step(in physics.Input, ground physics.Ground) {
	if in.Brake < physics.Full {
		s.at += s.speed * sim.Dt
	}
	spot := ring.SpotAt(s.at, s.lane)
	*s.Body() = physics.Body{Pos: ring.Point(spot), Facing: ring.Direction(spot), Vel: ring.Direction(spot).Scale(s.speed)}
	s.friction = ground.Patch(s.Body().Pos).Friction
}

// rig is a race between slot cars called A, B and so on. They start at the line, in lanes 5 m apart from an offset of 0.
type rig struct {
	*race.Race
	cars []*slotCar
	told []string // such as "A eliminated 10s"
}

func config(laps int) race.Config {
	c := race.DefaultConfig()
	c.Countdown, c.Laps = 0, laps
	return c
}

func newRig(config race.Config, rule race.Rule, speeds ...float64) *rig {
	g, parts := &rig{}, race.Parts{Track: ring, Rules: []race.Rule{rule}}
	for i, speed := range speeds {
		car := &slotCar{Truck: must(physics.NewTruck(physics.DefaultTruckConfig())), lane: -5 * float64(i), speed: speed}
		g.cars = append(g.cars, car)
		parts.Entries = append(parts.Entries, race.Entry{Name: fmt.Sprintf("%c", 'A'+i), Vehicle: car, Human: true})
	}
	g.Race = must(parts.New(config))
	return g
}

// restarted is a race of 20 laps at the green, with 10 laps and 200 s behind it.
func restarted(t *testing.T, rule race.Rule, speeds ...float64) *rig {
	g := newRig(config(20), rule, speeds...)
	require.NoError(t, g.Restart(race.Restart{Clock: 200 * time.Second, Laps: slices.Repeat([]int{9}, len(speeds)), PaceSpeed: 25}))
	for g.Phase() != race.Racing {
		g.run(sim.Tick(1).Duration())
		for i, car := range g.cars {
			car.at = max(g.cars[0].at-5*float64(i), 0)
		}
	}
	return g
}

func (g *rig) run(d time.Duration) *rig {
	for range sim.Ticks(d) {
		for _, e := range g.Step(nil) {
			if e.Kind == race.Finished {
				e.Name = "finished"
			}
			if e.Name != "" {
				g.told = append(g.told, fmt.Sprintf("%c %s%s %v", 'A'+e.Car, e.Name, e.Data, e.Time.Round(time.Second)))
			}
		}
	}
	return g
}

func (g *rig) names() (names string) {
	for _, r := range g.Results() {
		names += r.Name
	}
	return names
}

func shipped() []race.Rule {
	return []race.Rule{
		rules.NewZones(rules.Zone{Name: "box", Distance: 20, Length: 20, Width: 40, Boost: 5, Limit: 20, Grip: 0.5, Rest: time.Second / 4}),
		rules.NewCheckpoints(3*time.Second, rules.Gate{Distance: 15, Bonus: time.Minute}),
		rules.NewElimination(2 * time.Second),
	}
}

func TestTheShippedRulesSaveAllTheirState(t *testing.T) {
	_, err := racetest.Sync(racetest.Trial{Config: config(3), Track: ring, Rules: shipped, Entries: func() []race.Entry { return trucks(4) }})
	assert.NoError(t, err)
}

func TestTheBookBuildsEachShippedRule(t *testing.T) {
	for _, rule := range shipped() {
		assertSameRule(t, rule, must(rules.Book()(rule.Model())))
		_, err := rules.Book()(race.Model{Kind: rule.Model().Kind, Settings: "\xc1"})
		assert.ErrorIs(t, err, sim.ErrCorrupt)
	}
}

func TestAShippedRuleStartsAfreshInASecondRace(t *testing.T) {
	for _, rule := range shipped() {
		first := newRig(config(3), rule, 30, 20, 10).run(10 * time.Second).told
		require.NotEmpty(t, first)
		assert.Equal(t, first, newRig(config(3), rule, 30, 20, 10).run(10*time.Second).told)
	}
}

func TestAShippedRuleTakesNoCommands(t *testing.T) {
	assert.ErrorIs(t, newRig(config(1), rules.NewZones(), 10).Command("zones", 0, ""), sim.ErrInvalid)
}

func TestSavingAndRestoringARuleAllocatesNothing(t *testing.T) {
	alloctest.NeedPools(t)
	for _, rule := range shipped() {
		newRig(config(3), rule, 30, 20, 10).run(3 * time.Second)
		state := must(rule.AppendBinary(nil))
		require.NoError(t, rule.UnmarshalBinary(state)) // which makes its second copy
		assert.Zero(t, alloctest.Count(100, func() func() {
			return func() {
				state = must(rule.AppendBinary(state[:0]))
				must(0, rule.UnmarshalBinary(state))
			}
		}), rule.Model().Kind)
	}
}

func TestAStateThatDoesNotFitIsRefusedAndChangesNothing(t *testing.T) {
	zone, gates := rules.Zone{Length: 1, Width: 1}, []rules.Gate{{Distance: 5}, {Distance: 400}}
	state := func(rule race.Rule, speeds ...float64) []byte {
		newRig(config(3), rule, speeds...).run(time.Second)
		return must(rule.AppendBinary(nil))
	}
	for rule, others := range map[race.Rule][][]byte{
		rules.NewZones(zone):                        {state(rules.NewZones(), 10), state(rules.NewZones(zone), 10, 10)},
		rules.NewCheckpoints(time.Minute, gates[1]): {state(rules.NewCheckpoints(time.Minute, gates...), 10), state(rules.NewCheckpoints(time.Minute, gates[1]), 10, 10)},
		rules.NewElimination(0):                     nil,
	} {
		own := state(rule, 20)
		for _, other := range append(others, own[:len(own)-1]) {
			assert.ErrorIs(t, rule.UnmarshalBinary(other), sim.ErrCorrupt, rule.Model().Kind)
			assert.Equal(t, own, must(rule.AppendBinary(nil)))
		}
	}
}

func TestBadSettingsRefuseTheRace(t *testing.T) {
	zone := func(change func(*rules.Zone)) race.Rule {
		z := rules.Zone{Length: 1, Width: 1}
		change(&z)
		return rules.NewZones(z)
	}
	for says, rule := range map[string]race.Rule{
		"number of zones":      rules.NewZones(make([]rules.Zone, 257)...),
		"Name is 65":           zone(func(z *rules.Zone) { z.Name = strings.Repeat("x", 65) }),
		"Distance is 600":      zone(func(z *rules.Zone) { z.Distance = 600 }),
		"Length is 0":          zone(func(z *rules.Zone) { z.Length = 0 }),
		"Offset: NaN":          zone(func(z *rules.Zone) { z.Offset = math.NaN() }),
		"Width is 0":           zone(func(z *rules.Zone) { z.Width = 0 }),
		"Boost is 101":         zone(func(z *rules.Zone) { z.Boost = 101 }),
		"Limit is -1":          zone(func(z *rules.Zone) { z.Limit = -1 }),
		"Grip is 11":           zone(func(z *rules.Zone) { z.Grip = 11 }),
		"Rest is -1ns":         zone(func(z *rules.Zone) { z.Rest = -1 }),
		"between eliminations": rules.NewElimination(-1),
		"to start with":        rules.NewCheckpoints(0, rules.Gate{Distance: 1}),
		"number of gates":      rules.NewCheckpoints(time.Minute),
		"Distance is 10,":      rules.NewCheckpoints(time.Minute, rules.Gate{Distance: 10}, rules.Gate{Distance: 10}),
		"Bonus is -1ns":        rules.NewCheckpoints(time.Minute, rules.Gate{Distance: 10, Bonus: -1}),
	} {
		_, err := race.Parts{Track: ring, Entries: trucks(1), Rules: []race.Rule{rule}}.New(config(1))
		assert.ErrorContains(t, err, says)
	}
}

// assertSameRule compares two rules that are not yet in a race. It takes away their CheckState, as functions are never equal.
func assertSameRule(t *testing.T, want, got race.Rule) {
	t.Helper()
	for _, rule := range []race.Rule{want, got} {
		reflect.ValueOf(rule).Elem().FieldByName("CheckState").SetZero()
	}
	assert.Equal(t, want, got)
}
