package resume_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/race/rules"
	"github.com/racekit-go/racekit/resume"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
)

func TestARestartHasTheRulesThatTheRaceHad(t *testing.T) {
	e := carEvent(3, 3)
	every := func(d time.Duration) []race.Rule { return []race.Rule{rules.NewElimination(d)} }
	record := run(must(race.Parts{Track: e.track, Entries: e.entries(), Rules: every(0)}.New(e.config)), nil)[0]
	for _, today := range [][]race.Rule{every(0), nil, every(time.Minute)} {
		restart := must(resume.NewRestart(record, e.config, e.track, e.entries()))
		restart.Rules = today
		r := must(restart.Start())
		assert.Equal(t, record.Setup.Rules, r.Setup().Rules)
		run(r, nil)
		assert.True(t, r.Results()[2].Retired)
		assert.Equal(t, 1, r.Results()[2].Laps, "it went out on the lap after the restart")
	}
}

func TestARestartNamesAStudiosRuleThatItLacks(t *testing.T) {
	e := carEvent(3, 2)
	own := func() []race.Rule { return []race.Rule{&rules.Base[int, int]{Kind: "coins"}} }
	record := run(must(race.Parts{Track: e.track, Entries: e.entries(), Rules: own()}.New(e.config)), nil)[0]
	restart := must(resume.NewRestart(record, e.config, e.track, e.entries()))
	_, err := restart.Start()
	require.ErrorIs(t, err, sim.ErrMismatch)
	assert.ErrorContains(t, err, "coins")
	restart.Rules = own()
	assert.Len(t, must(restart.Start()).Rules(), 1)
}

// docker is a studio's rule that costs the first car time and a place.
type docker struct{ rules.Base[int, int] }

func (*docker) Command(t *race.Tower, _ int, _ string) error {
	t.Cars()[0].Penalize(scoring.Penalty{Time: 3 * time.Second, CostsLaps: true})
	t.Cars()[0].Penalize(scoring.Penalty{Places: 1})
	return nil
}

func TestCarsKeepTheirPenaltiesAndFuelThroughARestart(t *testing.T) {
	e := carEvent(2, 2)
	own := func() race.Rule { return &docker{rules.Base[int, int]{Kind: "docker"}} }
	fuel := rules.NewFuel(rules.FuelConfig{Tank: 50, Start: 10, Thirst: 0.3, Flow: 5})
	stopped := must(race.Parts{Track: e.track, Entries: e.entries(), Rules: []race.Rule{own(), fuel, rules.NewStewards(rules.DefaultStewardConfig())}}.New(e.config))
	require.NoError(t, stopped.Command("docker", race.NoCar, ""))
	require.NoError(t, stopped.Command("stewards", race.NoCar, "penalize 0 20s"))
	var recorder resume.Recorder
	var taken *resume.Record
	for taken == nil {
		taken = must(recorder.Observe(stopped, stopped.Step(nil)))
	}
	var record resume.Record
	require.NoError(t, record.UnmarshalBinary(must(taken.AppendBinary(nil))))
	require.NoError(t, stopped.Command("stewards", race.NoCar, "penalize 0 5s"))
	slices.Reverse(record.Grid)
	car := slices.IndexFunc(record.Grid, func(s resume.Slot) bool { return s.Name == "#0" })

	for way, stewards := range map[string]time.Duration{"from the record": 20, "from the race": 25, "carried afterwards": 25} {
		restart := must(resume.NewRestart(&record, e.config, e.track, e.entries()))
		restart.Rules, restart.KeepReplay = []race.Rule{own()}, true
		if way == "from the race" {
			restart.Stopped = stopped
		}
		r := must(restart.Start())
		if way == "carried afterwards" {
			require.NoError(t, rules.Carry(stopped, r))
		}
		r.Step(nil)
		want := []scoring.Penalty{{Name: "#0", Time: 3 * time.Second, CostsLaps: true}, {Name: "#0", Time: stewards * time.Second, Places: 1}}
		assert.Equal(t, want, r.Penalties(), way)
		assert.InDelta(t, fuel.Left(0), r.Rules()[1].(rules.Fuel).Left(car), 0.001, way)
		require.NoError(t, r.Command("stewards", race.NoCar, fmt.Sprint("pardon ", car, " all")))
		assert.Equal(t, 3*time.Second, view(r).Cars[car].Penalty, way)
	}
}
