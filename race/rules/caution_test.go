package rules_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/race/rules"
	"github.com/racekit-go/racekit/sim"
)

func TestNoClockRunsAgainstCarsThatMayNotRace(t *testing.T) {
	for _, flag := range []string{"yellow", "red"} {
		for event, rule := range map[string]race.Rule{
			rules.Eliminated: rules.NewElimination(5 * time.Second),
			rules.OutOfTime:  rules.NewCheckpoints(5*time.Second, rules.Gate{Distance: 1200}),
		} {
			all := []race.Rule{rule, rules.NewStewards(rules.DefaultStewardConfig())}
			l := &league{t: t, Race: must(race.Parts{Track: bowl, Entries: trucks(2), Rules: all}.New(config(3)))}
			l.wait(2 * time.Second)
			l.order(flag)
			l.wait(10 * time.Second)
			l.order("green")
			l.wait(2900 * time.Millisecond)
			assert.NotContains(t, strings.Join(l.told, ","), event, flag)
			l.wait(200 * time.Millisecond)
			assert.Contains(t, strings.Join(l.told, ","), event, flag)
		}
	}
}

// meddler does something to the first car before every step.
type meddler struct {
	rules.Base[struct{}, struct{}]
	meddle func(race.Car)
}

func (m *meddler) Before(t *race.Tower) { m.meddle(t.Cars()[0]) }

func TestFuelIsBurntForWhatTheEngineGivesWhateverARuleDoes(t *testing.T) {
	burnt := func(throttle int8, meddle func(race.Car)) float64 {
		fuel, other := rules.NewFuel(rules.DefaultFuelConfig()), &meddler{meddle: meddle}
		other.Kind = "meddler"
		entries := []race.Entry{{Name: "A", Vehicle: must(physics.NewCar(physics.RacerCar())), Human: true}}
		r := must(race.Parts{Track: bowl, Entries: entries, Rules: []race.Rule{fuel, other}}.New(config(3)))
		require.NoError(t, r.SetControl(0, race.Manual))
		require.NoError(t, r.SetInput(0, physics.Input{Throttle: throttle}))
		for range 4 * sim.TickRate {
			r.Step(nil)
		}
		return rules.DefaultFuelConfig().Start - fuel.Left(0)
	}
	free := func(race.Car) {}
	flatOut, idle := burnt(physics.Full, free), burnt(0, free)
	assert.Equal(t, flatOut, burnt(0, func(c race.Car) { c.Drive(physics.Input{Throttle: physics.Full}) }))
	assert.Equal(t, idle, burnt(physics.Full, func(c race.Car) { c.Drive(physics.Input{}) }))
	assert.Less(t, burnt(physics.Full, func(c race.Car) { c.Limit(10) }), flatOut/4)
}
