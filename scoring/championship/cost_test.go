package championship_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/internal/alloctest"
	"github.com/racekit-go/racekit/scoring/championship"
)

// crowded returns an event whose cars each have a team and a driver of their own, named after a prefix.
func crowded(name, prefix string, cars int) championship.Event {
	crews := make([]string, cars)
	for i := range crews {
		crews[i] = fmt.Sprintf("GT team%s%d %[1]s%[2]d", prefix, i)
	}
	return event(name, crews...)
}

func TestASeasonCostsInProportionToItsEvents(t *testing.T) {
	cost := func(events int) map[string]int64 {
		calendar := make([]championship.Event, events)
		for i := range calendar {
			calendar[i] = crowded(fmt.Sprint("Round ", i), "d", 20)
		}
		var s *championship.Season
		var r *championship.Report
		bytes := map[string]int64{}
		bytes["Record"] = alloctest.Bytes(func() { s = season(t, calendar...) })
		bytes["saving"] = alloctest.Bytes(func() {
			saved, err := s.AppendBinary(nil)
			require.NoError(t, err)
			require.NoError(t, s.UnmarshalBinary(saved))
		})
		bytes["Report"] = alloctest.Bytes(func() { r = report(t, s, championship.DefaultConfig()) })
		bytes["export"] = alloctest.Bytes(func() {
			text, err := r.MarshalJSON()
			require.NoError(t, err)
			require.NotContains(t, []int{len(text), len(r.ResultsCSV()), len(r.DriversCSV()), len(r.TeamsCSV())}, 0)
		})
		bytes["Remove"] = alloctest.Bytes(func() {
			for _, e := range calendar {
				s.Remove(e.Name)
			}
		})
		return bytes
	}
	few, many := cost(50), cost(500)
	for job := range few {
		t.Logf("%s: %d and %d bytes", job, few[job], many[job])
		assert.Less(t, many[job], 20*few[job]+10_000, "%s of ten times the events, in buffers that grow by doubling", job)
	}
}

func TestOnlyTheEventsThatStandCountTowardsTheLimits(t *testing.T) {
	s := season(t, crowded("Spa", "a", 3000), crowded("Imola", "a", 3000))
	assert.ErrorContains(t, s.Record(crowded("Spa", "b", 2000)), "the number of drivers is 5000")
	require.NoError(t, s.Record(crowded("Monza", "c", 1096)), "the refused event left nothing behind")
	s.Remove("Imola")
	assert.ErrorContains(t, s.Record(crowded("Imola", "d", 1)), "the number of drivers is 4097", "Spa still stands")
	require.NoError(t, s.Record(crowded("Spa", "b", 3000)), "it replaces the last event of those drivers")

	saved, err := s.AppendBinary(nil)
	require.NoError(t, err)
	var restored championship.Season
	require.NoError(t, restored.UnmarshalBinary(saved))
	assert.ErrorContains(t, restored.Record(crowded("Imola", "d", 1)), "the number of drivers is 4097")
	restored.Remove("Monza")
	assert.NoError(t, restored.Record(crowded("Imola", "d", 1)))
}
