package championship_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/scoring/championship"
)

func drivers(t *testing.T, config championship.Config, events ...championship.Event) []string {
	saved, err := season(t, events...).AppendBinary(nil)
	require.NoError(t, err)
	var restored championship.Season
	require.NoError(t, restored.UnmarshalBinary(saved))
	return points(report(t, &restored, config).Tables[0].Drivers)
}

func TestACarThatDroveTooLittleScoresNothing(t *testing.T) {
	config := championship.DefaultConfig()
	spa := event("Spa", "GT Red a", "GT Red b", "GT Red c", "GT Red d", "TC Red e")
	spa.Results[1] = scoring.Result{Name: "02", Class: "GT", Place: 2, DidNotStart: true}
	spa.Results[2] = scoring.Result{Name: "03", Class: "GT", Place: 3, Time: time.Hour}
	spa.Results[3] = scoring.Result{Name: "04", Class: "GT", Place: 4, Laps: 8, Retired: true}
	spa.Results[4].Laps = 7
	assert.Equal(t, []string{"a a 10", "d d 8", "e e 6", "c c 0", "b b 0"}, drivers(t, config, spa))
	csv := string(report(t, season(t, spa), config).ResultsCSV())
	assert.Contains(t, csv, ",b,did not start,")
	assert.Contains(t, csv, ",c,not classified,")

	config.MinDistance = 90
	assert.Equal(t, []string{"a a 10", "e e 8", "c c 0", "d d 0", "b b 0"}, drivers(t, config, spa))
}

func TestADeductionAlwaysCounts(t *testing.T) {
	config := championship.DefaultConfig()
	spa, imola := event("Spa", "GT Red a"), event("Imola", "GT Red b", "GT Red a")
	imola.Rulings = []championship.Ruling{{Penalty: scoring.Penalty{Name: "02", Disqualify: true}, Points: -15}}
	assert.Equal(t, []string{"b b 10", "a a -5"}, drivers(t, config, spa, imola))

	config.BestOf, config.TeamBestOf, config.TeamCars = 1, 1, 1
	imola.Rulings[0].Disqualify = false
	r := report(t, season(t, spa, imola), config)
	assert.Contains(t, string(r.DriversCSV()), ",2,a,a,Red,-5,10,-7,8\r\n")
	assert.Equal(t, []string{"Red Red -5"}, points(r.Tables[0].Teams))
}

func TestASprintScoresAndStaysOutOfTheCountback(t *testing.T) {
	config := championship.DefaultConfig()
	config.Sprint, config.PolePoints = scoring.Table{3, 1}, 5
	sprint := event("Sprint", "GT Red a", "GT Blue b")
	sprint.Sprint, sprint.Qualifying = true, []string{"01"}
	race := event("Race", "GT Grey c", "GT Blue b", "GT Red a")
	assert.Equal(t, []string{"c c 10", "b b 9", "a a 9"}, drivers(t, config, race, sprint))
	assert.Equal(t, []string{"Grey Grey 10", "Blue Blue 9", "Red Red 9"}, points(report(t, season(t, race, sprint), config).Tables[0].Teams))
}

func TestPointsForPoleAndTheFastestLap(t *testing.T) {
	config := championship.DefaultConfig()
	config.PolePoints, config.FastestLapPoints = 3, 1
	spa := event("Spa", "GT Red a", "GT Red b", "TC Red c")
	spa.Qualifying = []string{"02", "01", "03"}
	for i, seconds := range []time.Duration{60, 59, 58} {
		spa.Results[i].BestLap = seconds * time.Second
	}
	assert.Equal(t, []string{"b b 11", "a a 10", "c c 7"}, drivers(t, config, spa))

	config.FastestLapPlaces = 2
	assert.Equal(t, []string{"b b 11", "a a 10", "c c 6"}, drivers(t, config, spa))

	config.ByClass = true
	tables := report(t, season(t, spa), config).Tables
	assert.Equal(t, []string{"b b 12", "a a 10"}, points(tables[0].Drivers))
	assert.Equal(t, []string{"c c 14"}, points(tables[1].Drivers))

	spa.Rulings = []championship.Ruling{{Penalty: scoring.Penalty{Name: "02", Disqualify: true}}}
	assert.Equal(t, []string{"a a 11", "b b 0"}, drivers(t, config, spa))

	spa.Qualifying = []string{"9"}
	assert.ErrorContains(t, new(championship.Season).Record(spa), `"9" is in Qualifying`)
}
