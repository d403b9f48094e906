package resume_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/race/rules"
	"github.com/racekit-go/racekit/resume"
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
