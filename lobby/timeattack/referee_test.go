package timeattack_test

import (
	"bytes"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/ai"
	"github.com/racekit-go/racekit/internal/codec/codectest"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/lobby/timeattack"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/race/rules"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

func TestABoardKeepsEachPlayersBestWithItsGhost(t *testing.T) {
	e, ctx := newEvent(t, shortStages()), t.Context()
	_, err := e.referee.Record(ctx, e.course)
	assert.ErrorIs(t, err, scoring.ErrNoReplay)

	r := must(e.course.NewRace())
	var half race.View
	replay, _ := drive(r, func(r *race.Race) physics.Input {
		if r.Tick() == 1500 {
			r.View(&half)
		}
		return controls(r, 11)
	})
	ann := must(e.submit("ann", replay))
	assert.Equal(t, r.Results()[0].Time, ann.Time)
	assert.Equal(t, must(r.Splits(0)), ann.Splits)
	bo, worse := must(e.submit("bo", e.run(stick(12)))), must(e.submit("ann", e.run(stick(10))))
	assert.Equal(t, []bool{true, true, false}, []bool{ann.Best, bo.Best, worse.Best})
	assert.Equal(t, []int{1, 1, 2}, []int{ann.Rank, bo.Rank, worse.Rank})

	assert.Equal(t, bo.Time, must(e.referee.Record(ctx, e.course)).Time)
	best := must(e.referee.Best(ctx, e.course, "ann"))
	assert.Equal(t, ann.Time, best.Time)
	assert.Equal(t, ann.Splits, best.Splits)
	assert.Less(t, best.At(half.Clock).Pos.Sub(half.Cars[0].Body.Pos).Len(), 0.001)
	_, err = e.referee.Best(ctx, e.course, "cy")
	assert.ErrorIs(t, err, scoring.ErrNoReplay)
}

func TestAGhostIsSentAsPosesThatCannotBeSubmitted(t *testing.T) {
	e := newEvent(t, timeattack.DefaultConfig())
	replay := e.run(keyboard(1))
	must(e.submit("ann", replay))
	kept := must(e.referee.Record(t.Context(), e.course))
	assert.Less(t, len(kept.Replay), len(replay)/4)
	assert.ErrorIs(t, new(race.Replay).UnmarshalBinary(kept.Replay), sim.ErrCorrupt)
	_, err := e.submit("bo", kept.Replay)
	assert.ErrorIs(t, err, sim.ErrCorrupt)

	sent := must(e.course.Ghost(kept.Replay))
	assert.Equal(t, kept.Time, sent.Time)
	assert.Equal(t, kept.Splits, sent.Splits)
	assert.InDelta(t, 0, sent.Pose(time.Minute).Pos.Sub(kept.Pose(time.Minute).Pos).Len(), 0.01)
	_, err = must(e.config.Course(1)).Ghost(kept.Replay)
	assert.ErrorIs(t, err, sim.ErrMismatch)
	assert.Zero(t, timeattack.Mode(e.config).Spectators, "a spectator who predicts is sent the driver's inputs")
}

func FuzzGhost(f *testing.F) {
	e := newEvent(f, shortStages())
	f.Add(must(e.course.Ghost(e.run(stick(11)))).Replay)
	f.Fuzz(func(t *testing.T, data []byte) {
		if ghost, err := e.course.Ghost(codectest.Reseal(data)); err != nil {
			require.NotContains(t, err.Error(), "panic")
		} else {
			require.Equal(t, ghost.Time, must(e.course.Ghost(ghost.Replay)).Time)
		}
	})
}

func TestTheBoardHasTheServersRecordingAndNoneOfTheSendersText(t *testing.T) {
	e := newEvent(t, shortStages())
	sent, _ := drive(rebuilt(e.course, func(p *race.Parts, _ *race.Config) { p.Entries[0].Name = "graffiti" }), func(r *race.Race) physics.Input {
		switch r.Tick() {
		case 600:
			require.NoError(t, r.Respawn(0))
		case 900:
			require.NoError(t, r.SetControl(0, race.Parked))
		case 960:
			require.NoError(t, r.SetControl(0, race.Manual))
		}
		return controls(r, 11)
	})
	require.True(t, bytes.Contains(sent, []byte("graffiti")))
	verdict := must(e.submit("ann", sent))
	kept := must(e.boards.Replay(t.Context(), e.course.Key(), "ann"))
	assert.False(t, bytes.Contains(kept, []byte("graffiti")))
	assert.Equal(t, opened(sent).Results()[0].Time, verdict.Time)
	assert.Equal(t, must(opened(sent).Commands()), must(opened(kept).Commands()))
	assert.NoError(t, opened(kept).Verify(nil))
}

func TestARunOfAnyOtherRaceIsRefusedWithItsCause(t *testing.T) {
	e := newEvent(t, shortStages())
	begun := func(change func(*race.Parts, *race.Config), command func(*race.Race) error) []byte {
		r := rebuilt(e.course, change)
		require.NoError(t, command(r))
		for range 300 {
			r.Step(nil)
		}
		return must(must(r.Replay()).AppendBinary(nil))
	}
	changed := func(change func(*race.Parts, *race.Config)) []byte {
		return begun(change, func(*race.Race) error { return nil })
	}
	driver := must(ai.NewRally(ai.Hard.Profile(), 1, 0))
	commanded := func(command func(*race.Race) error) []byte {
		return begun(func(p *race.Parts, _ *race.Config) { p.Entries[0].Driver = driver }, command)
	}
	lighter, good := physics.RacerCar(), e.run(stick(11))
	lighter.Mass--
	for cause, c := range map[string]struct {
		kind error
		data []byte
	}{
		"another track": {sim.ErrMismatch, changed(func(p *race.Parts, _ *race.Config) { p.Track = must(e.config.Course(1)).Track() })},
		"another vehicle": {sim.ErrMismatch, changed(func(p *race.Parts, _ *race.Config) {
			p.Entries[0].Vehicle = must(physics.NewCar(lighter))
		})},
		"other rules": {sim.ErrMismatch, changed(func(p *race.Parts, _ *race.Config) { p.Rules = []race.Rule{rules.NewElimination(time.Minute)} })},
		"2 cars": {sim.ErrMismatch, changed(func(p *race.Parts, _ *race.Config) {
			p.Entries = append(p.Entries, race.Entry{Name: "pusher", Human: true, Vehicle: must(physics.NewCar(lighter))})
		})},
		"Countdown:0s":     {sim.ErrMismatch, changed(func(_ *race.Parts, c *race.Config) { c.Countdown = 0 })},
		"computer control": {sim.ErrMismatch, commanded(func(r *race.Race) error { return r.SetControl(0, race.Computer) })},
		"remote control":   {sim.ErrMismatch, commanded(func(r *race.Race) error { return r.SetControl(0, race.Remote) })},
		"calls SetDriver":  {sim.ErrMismatch, commanded(func(r *race.Race) error { return r.SetDriver(0, driver) })},
		"did not finish":   {timeattack.ErrUnfinished, changed(func(*race.Parts, *race.Config) {})},
		"size in bytes":    {sim.ErrInvalid, make([]byte, e.config.MaxBytes+1)},
		"is 0":             {sim.ErrInvalid, nil},
		"truncated":        {sim.ErrCorrupt, good[:len(good)-1]},
	} {
		_, err := e.submit("ann", c.data)
		assert.ErrorIs(t, err, c.kind, cause)
		assert.ErrorContains(t, err, cause)
	}
	assert.Empty(t, e.players())
}

// doped is a lighter car that says it is the course's.
type doped struct {
	physics.Vehicle
	claim physics.Spec
}

func (d doped) Spec() physics.Spec { return d.claim }

func TestATimeThatTheBoardsCarCannotRepeatIsRefused(t *testing.T) {
	e, lighter := newEvent(t, shortStages()), physics.RacerCar()
	lighter.Mass -= 100
	replay, _ := drive(rebuilt(e.course, func(p *race.Parts, _ *race.Config) {
		p.Entries[0].Vehicle = doped{must(physics.NewCar(lighter)), p.Entries[0].Vehicle.Spec()}
	}), stick(11))
	_, err := e.submit("ann", replay)
	assert.ErrorIs(t, err, sim.ErrDiverged)
}

// horn costs a second each time that it is sounded.
type horn struct{ rules.Base[struct{}, struct{}] }

func newHorn() rules.Based { return &horn{rules.Base[struct{}, struct{}]{Kind: "horn"}} }

func (*horn) Command(t *race.Tower, _ int, data string) error {
	t.Cars()[0].Penalize(scoring.Penalty{Time: time.Second, Disqualify: data == "rude"})
	return nil
}

func withHorn(c timeattack.Config) timeattack.Config {
	c.NewRules = func(*track.Track) ([]race.Rule, error) { return []race.Rule{newHorn()}, nil }
	return c
}

func TestACoursesRulesCountInItsTimes(t *testing.T) {
	e := newEvent(t, withHorn(shortStages()))
	sounding := func(times sim.Tick, data string) []byte {
		return e.run(func(r *race.Race) physics.Input {
			if r.Tick() >= green && r.Tick() < green+times {
				require.NoError(t, r.Command("horn", 0, data))
			}
			return controls(r, 11)
		})
	}
	quiet := must(e.submit("ann", sounding(0, "")))
	assert.Equal(t, quiet.Time+2*time.Second, must(e.submit("ann", sounding(2, ""))).Time)
	_, err := e.submit("ann", sounding(1, "rude"))
	assert.ErrorIs(t, err, timeattack.ErrUnfinished)
	_, err = e.submit("ann", sounding(1000, ""))
	assert.ErrorContains(t, err, "commands to rules")
}

func TestACircuitIsRacedForItsLaps(t *testing.T) {
	config := timeattack.DefaultConfig()
	config.Tracks, config.Race.Laps, config.Race.Sectors = raceset.Daily(track.DefaultCircuits()), 2, 3
	e := newEvent(t, config)
	replay := e.run(stick(13))
	verdict := must(e.submit("ann", replay))
	assert.InEpsilon(t, 2*e.course.Track().Length()/13, verdict.Time.Seconds(), 0.1)
	assert.Len(t, verdict.Splits, 2)
}

func TestSubmissionsAreHeldToTheirRates(t *testing.T) {
	e := newEvent(t, shortStages())
	send := func(player string, after time.Duration) error {
		_, err := e.referee.Submit(t.Context(), e.course, lobby.Player{ID: player}, []byte("junk"), noon.Add(after))
		return err
	}
	for range e.config.PlayerRate.Burst {
		require.ErrorIs(t, send("ann", 0), sim.ErrCorrupt)
	}
	for range 100 {
		require.ErrorIs(t, send("ann", 0), lobby.ErrTooOften, "and these cost the others nothing")
	}
	for n := range e.config.TotalRate.Burst - e.config.PlayerRate.Burst {
		require.ErrorIs(t, send(fmt.Sprint(n), 0), sim.ErrCorrupt)
	}
	assert.ErrorIs(t, send("bo", 0), lobby.ErrTooOften)
	assert.ErrorIs(t, send("bo", e.config.TotalRate.Interval), sim.ErrCorrupt)
	assert.ErrorContains(t, send("ann", 7500*time.Millisecond), "in 3s")
	assert.ErrorIs(t, send("ann", 10*time.Second), sim.ErrCorrupt)
	assert.ErrorIs(t, send("ann", 10*time.Second), lobby.ErrTooOften)
}

func TestABoardIsOfOneTrackCarRulesAndPeriod(t *testing.T) {
	key := func(day sim.Day, change func(*timeattack.Config)) string {
		config := timeattack.DefaultConfig()
		config.Tracks, config.Period = raceset.Supplied(must(shortStages().Course(1)).Track()), nil
		change(&config)
		return must(config.Course(day)).Key()
	}
	allTime := key(1, func(*timeattack.Config) {})
	assert.Equal(t, allTime, key(2, func(c *timeattack.Config) { c.Practice, c.MaxBytes = 0, 1 }))
	assert.Equal(t, "stage/1970-01-03/"+allTime[len("stage/"):], key(2, func(c *timeattack.Config) { c.Period = sim.Day.String }))
	for _, change := range []func(*timeattack.Config){
		func(c *timeattack.Config) { c.Tracks = shortStages().Tracks },
		func(c *timeattack.Config) { c.NewVehicle = raceset.DefaultConfig().NewVehicle },
		func(c *timeattack.Config) { c.Race.Sectors = 2 },
		func(c *timeattack.Config) { *c = withHorn(*c) },
	} {
		assert.NotEqual(t, allTime, key(2, change))
	}
}

func TestBadSettingsAndArgumentsAreNamed(t *testing.T) {
	for cause, change := range map[string]func(*timeattack.Config){
		"Name":             func(c *timeattack.Config) { c.Name = "" },
		"measured in Laps": func(c *timeattack.Config) { c.Race.Laps, c.Race.Duration = 0, time.Minute },
		"is nil":           func(c *timeattack.Config) { c.Tracks = nil },
		"gave none":        func(c *timeattack.Config) { c.Tracks = raceset.Supplied(nil) },
		"MaxBytes":         func(c *timeattack.Config) { c.MaxBytes = 0 },
		"TotalRate.Burst":  func(c *timeattack.Config) { c.TotalRate.Burst = 0 },
		"secret": func(c *timeattack.Config) {
			c.NewRules = func(*track.Track) ([]race.Rule, error) {
				return []race.Rule{&horn{rules.Base[struct{}, struct{}]{Kind: "horn", Secret: true}}}, nil
			}
		},
	} {
		config := shortStages()
		change(&config)
		_, err := config.Course(1)
		assert.ErrorIs(t, err, sim.ErrInvalid, cause)
		assert.ErrorContains(t, err, cause)
	}
	e := newEvent(t, shortStages())
	_, err := e.submit("", []byte("x"))
	assert.ErrorContains(t, err, "Player")
	_, err = e.referee.Submit(t.Context(), e.course, lobby.Player{ID: "a", Name: "\x07"}, []byte("x"), noon)
	assert.ErrorContains(t, err, "name")
	_, err = e.referee.Record(t.Context(), nil)
	assert.ErrorIs(t, err, sim.ErrInvalid)
	_, err = timeattack.NewReferee(e.config, nil)
	assert.ErrorIs(t, err, sim.ErrInvalid)
}

func FuzzVerify(f *testing.F) {
	e := newEvent(f, shortStages())
	good := e.run(stick(11))
	f.Add(good)
	f.Fuzz(func(t *testing.T, data []byte) {
		if run, err := e.course.Verify(codectest.Reseal(data)); err != nil {
			require.NotContains(t, err.Error(), "panic")
		} else {
			require.Equal(t, run, must(e.course.Verify(run.Replay)))
		}
	})
}

// BenchmarkVerify is of a whole stage of the default length.
func BenchmarkVerify(b *testing.B) {
	e := newEvent(b, timeattack.DefaultConfig())
	replay := e.run(stick(11))
	var run timeattack.Run
	for b.Loop() {
		run = must(e.course.Verify(replay))
	}
	b.ReportMetric(run.Time.Seconds(), "run-s")
	b.ReportMetric(float64(len(replay))/1000, "KB")
	b.ReportMetric(float64(len(must(e.course.Ghost(replay)).Replay))/1000, "ghost-KB")
}

// BenchmarkSubmit is of a new best on that stage, which is compared with three rivals' runs.
func BenchmarkSubmit(b *testing.B) {
	e := newEvent(b, timeattack.DefaultConfig())
	for n := range uint64(3) {
		must(e.submit(fmt.Sprint(n), e.run(keyboard(n))))
	}
	replay := e.run(stick(11))
	for b.Loop() {
		must(e.submit("ann", replay))
		require.NoError(b, e.boards.Remove(b.Context(), e.course.Key(), "ann"))
	}
}
