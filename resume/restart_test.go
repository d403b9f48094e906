package resume_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/ai"
	"github.com/racekit-go/racekit/internal/codec/codectest"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/resume"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// event is a race's settings, which can enter its cars any number of times.
type event struct {
	config  race.Config
	track   *track.Track
	entries func() []race.Entry
}

var classes = []string{"LMP", "GT", "Cup"}

func carEvent(cars, laps int) event {
	e := event{config: race.DefaultConfig(), track: must(track.DefaultCircuits().Generate(3))}
	e.config.Laps, e.config.FlagAll, e.config.FinishWindow, e.config.TimeLimit = laps, true, 0, 3*time.Hour
	presets := []physics.CarConfig{physics.RacerCar(), physics.SportsCar(), physics.FamilyCar()}
	var lines []*ai.Line
	for _, preset := range presets {
		lines = append(lines, must(ai.NewLine(e.track, must(physics.NewCar(preset)).Spec(), ai.Club())))
	}
	e.entries = func() (all []race.Entry) {
		for i, skill := range ai.Club().Skills(1, cars) {
			all = append(all, race.Entry{Name: fmt.Sprint("#", i), Class: classes[i%3], Vehicle: must(physics.NewCar(presets[i%3])), Driver: must(ai.NewCircuit(lines[i%3], skill))})
		}
		return all
	}
	return e
}

// run takes a race to its end, and returns its records after a trip through their stored form.
func run(r *race.Race, each func([]race.Event)) (records []*resume.Record) {
	var recorder resume.Recorder
	var events []race.Event
	for r.Phase() != race.Over {
		events = r.Step(events[:0])
		if each != nil {
			each(events)
		}
		if record := must(recorder.Observe(r, events)); record != nil {
			read := new(resume.Record)
			if err := read.UnmarshalBinary(must(record.AppendBinary(nil))); err != nil {
				panic(err)
			}
			records = append(records, read)
		}
	}
	return records
}

func (e event) start() *race.Race { return must(race.New(e.config, e.track, e.entries())) }

func (e event) resume(record *resume.Record) *race.Race {
	return must(must(resume.NewRestart(record, e.config, e.track, e.entries())).Start())
}

func view(r *race.Race) (v race.View) {
	r.View(&v)
	return v
}

// form runs the formation lap, and checks that it ends as the record's picture was taken.
func form(t *testing.T, r *race.Race, record *resume.Record) {
	var v race.View
	for r.Phase() < race.Racing {
		r.Step(nil)
		if r.Phase() == race.Racing {
			require.ErrorIs(t, r.Restart(race.Restart{}), sim.ErrPhase)
		} else {
			v.Tick++
			if v.Tick%20 != 0 {
				continue
			}
		}
		r.View(&v)
		require.Equal(t, record.Clock, v.Clock, "the clock stands still")
		ahead := 1e9
		for i, c := range v.Cars {
			if round := c.Distance - float64(record.Grid[i].Laps)*r.Track().Length(); !c.Retired {
				require.LessOrEqual(t, round, ahead+1e-6, "lap %d: car %d is out of order", record.Lap, i)
				require.False(t, c.OffRoad)
				require.True(t, i == 0 || r.Phase() < race.Racing || ahead-round < 25, "car %d is %.0f m adrift", i, ahead-round)
				ahead = round
			}
		}
	}
	require.Equal(t, record.Lap, v.Cars[0].Laps)
}

func TestALapRaceResumesFromEachLapAndEndsWithRightResults(t *testing.T) {
	if testing.Short() {
		t.Skip("a long sweep on one goroutine")
	}
	e := carEvent(9, 10)
	records := run(e.start(), nil)
	require.Len(t, records, 9)
	for n, record := range records {
		require.Equal(t, n+1, record.Lap)
		r := e.resume(record)
		form(t, r, record)
		later := run(r, nil)
		require.Len(t, later, 9-record.Lap)

		results, inClass := r.Results(), map[string]int{}
		assert.Equal(t, 10, results[0].Laps)
		for i, result := range results {
			inClass[result.Class]++
			require.True(t, result.Finished)
			require.Equal(t, [2]int{i + 1, inClass[result.Class]}, [2]int{result.Place, result.ClassPlace})
			require.Greater(t, result.BestLap, 30*time.Second)
			require.InDelta(t, result.BestLap.Seconds()*float64(result.Laps), result.Time.Seconds(), 0.2*result.Time.Seconds())
		}
	}
}

func TestSixtyCarsInThreeClassesResumeFromAnyLap(t *testing.T) { resumeSixtyCars(t, 5*time.Minute) }

func resumeSixtyCars(t *testing.T, duration time.Duration) {
	e := event{config: race.DefaultConfig(), track: must(track.Tiles{MinLength: 2000, MaxLength: 2500, Width: 16}.Generate(1))}
	e.config.Laps, e.config.Duration, e.config.TimeLimit, e.config.FinishWindow = 0, duration, 3*time.Hour, 0
	e.entries = func() (all []race.Entry) {
		for i := range 60 {
			truck := physics.DefaultTruckConfig()
			truck.TopSpeed -= float64(8 * (i / 20))
			all = append(all, race.Entry{Name: fmt.Sprint(i), Class: classes[i/20], Vehicle: must(physics.NewTruck(truck)), Driver: must(ai.NewRally(ai.Medium.Profile(), 1, i))})
		}
		return all
	}
	whole := e.start()
	records := run(whole, nil)
	require.Len(t, records, whole.Results()[0].Laps-1)
	for n, record := range records {
		t.Run(fmt.Sprint(record.Lap), func(t *testing.T) {
			t.Parallel()
			r := e.resume(record)
			form(t, r, record)
			if n < len(records)-2 {
				return
			}
			run(r, nil)
			assert.InDelta(t, whole.Results()[0].Laps, r.Results()[0].Laps, 1)
			assert.Greater(t, r.Results()[0].Time, e.config.Duration)
			for _, result := range r.Results() {
				i := slices.IndexFunc(record.Grid, func(s resume.Slot) bool { return s.Name == result.Name })
				require.True(t, result.Finished)
				require.InDelta(t, record.Grid[i].Laps+3, result.Laps, 1)
			}
		})
	}
}

func TestTheRecorderFollowsWhoeverLeads(t *testing.T) {
	e := carEvent(3, 5)
	r := e.start()
	records := run(r, func(events []race.Event) {
		if slices.ContainsFunc(events, func(e race.Event) bool { return e.Kind == race.LapDone && e.Car == 2 && e.Lap == 2 }) {
			require.NoError(t, r.Retire(0))
		}
	})
	var poles []string
	for _, record := range records {
		poles = append(poles, record.Grid[0].Name)
		assert.True(t, slices.Contains(record.Field, resume.Car{Name: record.Grid[0].Name, Class: record.Grid[0].Class, Laps: record.Lap - 1, Fraction: 1}))
	}
	assert.Equal(t, []string{"#0", "#0", "#1", "#1"}, poles)
	r = e.resume(records[3])
	run(r, nil)
	assert.Equal(t, "#0", r.Results()[2].Name)
	assert.Equal(t, 2, r.Results()[2].Laps)
}

func TestARaceResumesUnderItsRecordsSettingsAndVehicles(t *testing.T) {
	e := carEvent(3, 2)
	original := e.start()
	record := run(original, nil)[0]
	want := e.resume(record)
	e.config.FinishNotice, e.config.Laps = time.Second, 9
	retuned := e.entries()
	retuned[2].Vehicle = must(physics.NewCar(physics.OffRoadCar()))
	got := must(must(resume.NewRestart(record, e.config, e.track, retuned)).Start())
	assert.Equal(t, original.Setup().Config, got.Setup().Config)
	assert.Equal(t, want.Setup(), got.Setup())
}

func TestARecordWithNoSetupResumesAfterSettingsHaveLeftTheirDefaults(t *testing.T) {
	e := carEvent(3, 2)
	record := run(e.start(), nil)[0]
	resume.AsTheFirstReleaseWrote(record, e.entries())
	e.config.FinishNotice, e.config.StuckTime = time.Second, time.Minute
	config := e.resume(record).Setup().Config
	assert.Equal(t, []any{2, 30 * time.Second, 5 * time.Second}, []any{config.Laps, config.FinishNotice, config.StuckTime})

	e.config.Laps = 9
	_, err := resume.NewRestart(record, e.config, e.track, e.entries())
	require.ErrorIs(t, err, sim.ErrMismatch)
	assert.ErrorContains(t, err, "Config")

	e.config.Laps = 2
	_, err = resume.NewRestart(record, e.config, must(track.DefaultCircuits().Generate(4)), e.entries())
	assert.ErrorContains(t, err, "the track differs")
	_, err = resume.NewRestart(&resume.Record{Lap: 1, Field: record.Field, Grid: record.Grid}, e.config, e.track, e.entries())
	assert.ErrorContains(t, err, "no Setup")
}

func TestAnotherTrackOrOtherCarsAreRefused(t *testing.T) {
	e := carEvent(3, 2)
	record := run(e.start(), nil)[0]
	for cause, change := range map[string]func(*event, []race.Entry) []race.Entry{
		"track": func(e *event, all []race.Entry) []race.Entry {
			e.track = must(track.DefaultCircuits().Generate(4))
			return all
		},
		"not entered": func(_ *event, all []race.Entry) []race.Entry { return all[1:] },
		`class "Cup"`: func(_ *event, all []race.Entry) []race.Entry { all[2].Class = "GT"; return all },
		"entries":     func(*event, []race.Entry) []race.Entry { return carEvent(4, 2).entries() },
	} {
		other := e
		entries := change(&other, e.entries())
		_, err := resume.NewRestart(record, other.config, other.track, entries)
		require.ErrorIs(t, err, sim.ErrMismatch)
		assert.ErrorContains(t, err, cause)
	}
}

func TestADriverWhoDoesNotComeBackIsCoveredOrRetired(t *testing.T) {
	e := carEvent(3, 3)
	record := run(e.start(), nil)[1]
	entries := e.entries()
	for i := range entries {
		entries[i].Human = true
	}
	entries[0].Driver = nil
	restart := must(resume.NewRestart(record, e.config, e.track, entries))
	require.NoError(t, restart.Arrive("#2"))
	require.ErrorIs(t, restart.Arrive("#9"), sim.ErrInvalid)
	assert.Equal(t, []string{"#0", "#1"}, restart.Missing())
	restart.KeepReplay = true
	r := must(restart.Start())
	for r.Phase() < race.Racing {
		r.Step(nil)
	}
	cars := view(r).Cars
	assert.True(t, cars[0].Retired)
	assert.Equal(t, [2]race.Control{race.Computer, race.Manual}, [2]race.Control{cars[1].Control, cars[2].Control})
	assert.Equal(t, record.Grid[1].Laps+1, cars[1].Laps, "the next car leads the formation")
	assert.NoError(t, must(r.Replay()).Verify(nil))
}

func TestPinnedRestart(t *testing.T) {
	e := carEvent(6, 3)
	r := e.resume(run(e.start(), nil)[1])
	run(r, nil)
	assert.Equal(t, "bb87aecf443086f9", r.Hash().String())
}

func FuzzRecord(f *testing.F) {
	e := carEvent(3, 2)
	f.Add(must(run(e.start(), nil)[0].AppendBinary(nil)))
	f.Fuzz(func(t *testing.T, data []byte) {
		var record resume.Record
		if record.UnmarshalBinary(codectest.Reseal(data)) != nil {
			return
		}
		if restart, err := resume.NewRestart(&record, e.config, e.track, e.entries()); err == nil {
			if r, err := restart.Start(); err == nil {
				require.Equal(t, record.Clock, view(r).Clock)
			}
		}
	})
}
