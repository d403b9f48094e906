package race_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/racekit-go/racekit/ai"
	"github.com/racekit-go/racekit/internal/alloctest"
	"github.com/racekit-go/racekit/internal/version"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/race/rules"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// gremlin does random things to random cars: by itself, for a button and for a command.
type gremlin struct {
	rules.Base[gremlinSettings, gremlinState]
}

type gremlinSettings struct {
	Seed     uint64
	Chance   float64 // of acting by itself, in each call
	Strength float64 // from 0 to 1, which is the most that is allowed
}

type gremlinState struct {
	Luck    sim.Rand
	Presses []uint16
}

var (
	errGremlin = errors.New("the gremlin refuses")
	book       = rules.Book(func() rules.Based { return newGremlin(gremlinSettings{}) })
	mild       = gremlinSettings{Seed: 1, Chance: 0.02, Strength: 0.05}
)

func newGremlin(settings gremlinSettings) *gremlin {
	g := &gremlin{}
	g.Kind, g.Settings = "gremlin", settings
	return g
}

func (g *gremlin) Start(*race.Tower) error {
	g.State = gremlinState{Luck: sim.NewRand(g.Settings.Seed, "gremlin", 0)}
	return nil
}

func (g *gremlin) Before(t *race.Tower) {
	for _, car := range t.Cars() {
		if buttons := car.Pressed(); buttons != 0 {
			g.State.Presses = append(g.State.Presses, buttons)
			g.act(t, car)
		}
	}
	g.After(t)
}

func (g *gremlin) After(t *race.Tower) {
	if luck := &g.State.Luck; luck.Chance(g.Settings.Chance) {
		g.act(t, t.Cars()[luck.IntN(len(t.Cars()))])
	}
}

func (g *gremlin) Command(t *race.Tower, car int, data string) error {
	g.act(t, t.Cars()[max(car, 0)])
	switch data {
	case "refuse":
		return errGremlin
	case "panic":
		panic(errGremlin)
	case "NaN":
		t.Cars()[0].Limit(math.NaN())
	}
	return nil
}

func (g *gremlin) act(t *race.Tower, car race.Car) {
	luck := &g.State.Luck
	size := float64(g.Settings.Strength * float64(luck.IntN(5)) / 4) // so that both ends of each range come up
	switch deed := luck.IntN(9); deed {
	case 0:
		car.Push(sim.Direction(luck.Between(0, 7)).Scale(float64(299.9*size)), float64(30*size))
	case 1:
		car.Limit(float64(300 * size))
	case 2:
		car.Grip(float64(10 * size))
	case 3:
		car.Drive(physics.Input{Steer: physics.Axis(size), Nitro: true})
	case 4:
		car.Ghost(time.Duration(size * float64(time.Second)))
	case 5:
		car.Respawn()
	case 6:
		car.Penalize(scoring.Penalty{Time: time.Duration(size * float64(time.Minute)), Places: luck.IntN(3) - 1, CostsLaps: luck.Chance(0.1)})
	case 7:
		t.Tell(car.Number(), "teased", "data")
	case 8:
		if luck.Chance(size) {
			[...]func(race.Car){race.Car.Finish, race.Car.Retire, race.Car.Eliminate}[luck.IntN(3)](car)
		}
	}
}

// haunted is a person's truck, an AI's and an AI's car, under a gremlin.
func haunted(road *track.Track, settings gremlinSettings, more ...race.Rule) race.Parts {
	parts := race.Parts{Track: road, Rules: append(more, newGremlin(settings))}
	for i := range 3 {
		var vehicle physics.Vehicle = must(physics.NewTruck(physics.DefaultTruckConfig()))
		if i == 2 {
			vehicle = must(physics.NewCar(physics.RacerCar()))
		}
		parts.Entries = append(parts.Entries, race.Entry{Name: fmt.Sprint(i), Vehicle: vehicle, Driver: must(ai.NewRally(ai.Medium.Profile(), 1, i)), Human: i == 0})
	}
	return parts
}

func recording(t require.TestingT, parts race.Parts) *race.Race {
	r := must(parts.New(sprint(3)))
	require.NoError(t, r.Record())
	return r
}

// play has the person press buttons and give commands, for some ticks.
func play(t require.TestingT, r *race.Race, ticks int) {
	for range ticks {
		tick := r.Tick()
		require.NoError(t, r.SetInput(0, physics.Input{Throttle: 60, Buttons: uint16(tick / 40 % 3 << 14)}))
		if tick%100 == 50 {
			require.NoError(t, r.Command("gremlin", 0, "tease"))
		}
		r.Step(nil)
	}
	require.NoError(t, r.Err())
}

func TestPinnedRules(t *testing.T) {
	road := daily(t)[0]
	parts := func() race.Parts {
		return haunted(road, mild,
			rules.NewZones(
				rules.Zone{Name: "box", Distance: 40, Length: 3, Width: 30, Boost: 7, Rest: time.Second},
				rules.Zone{Distance: 120, Length: 40, Width: 30, Limit: 21, Grip: 0.3},
			),
			rules.NewCheckpoints(20*time.Second, rules.Gate{Distance: 30, Bonus: time.Minute}),
			rules.NewElimination(15*time.Second),
		)
	}
	for rulesVersion, want := range map[int]struct{ race, checkpoint string }{
		version.Two:   {"fb1355b107e852b9", "680151701c606d50"},
		version.Three: {"ed174c16a8028dcb", "103403c9ece293bb"},
	} {
		config := sprint(3)
		config.Version = rulesVersion
		r := must(parts().New(config))
		require.NoError(t, r.Record())
		play(t, r, 700)
		r = must(race.Restore(save(t, r), parts()))
		step(r, math.MaxInt32)
		require.NoError(t, stored(t, r).With(book).Verify(nil))
		assert.Equal(t, want.race, r.Hash().String(), "rules version %d", rulesVersion)
		assert.Equal(t, want.checkpoint, sim.Hash(0).Text(string(save(t, r))).String(), "the bytes of the checkpoint, in rules version %d", rulesVersion)
	}
}

func TestButtonsAreRecordedWithOrWithoutRules(t *testing.T) {
	r := recording(t, field(t, 1))
	given := []uint16{0, 1, 1, 0xffff, 0x0100, 0}
	for _, buttons := range given {
		require.NoError(t, r.SetInput(0, physics.Input{Steer: int8(buttons & 7), Buttons: buttons}))
		require.NoError(t, r.UnmarshalBinary(save(t, r)))
		r.Step(nil)
	}
	playback := must(stored(t, r).Play(nil))
	var v race.View
	for _, buttons := range given {
		must(playback.Step(nil))
		playback.View(&v)
		assert.Equal(t, physics.Input{Steer: int8(buttons & 7), Buttons: buttons}, v.Cars[0].Input)
	}
}

func TestAPlaybackSeeksWithItsRules(t *testing.T) {
	r := recording(t, haunted(daily(t)[0], mild))
	views, states := map[sim.Tick]race.View{}, map[sim.Tick][]byte{}
	for range 20 {
		play(t, r, 100)
		views[r.Tick()], states[r.Tick()] = view(r), must(r.Rules()[0].AppendBinary(nil))
	}
	require.NotEmpty(t, r.Rules()[0].(*gremlin).State.Presses)
	playback := must(stored(t, r).With(book).Play(nil))
	for _, tick := range []sim.Tick{2000, 100, 1800, 1900, 700} {
		require.NoError(t, playback.Seek(tick))
		var v race.View
		playback.View(&v)
		assert.Equal(t, views[tick], v, "tick %d", tick)
		assert.Equal(t, states[tick], must(playback.Rules()[0].AppendBinary(nil)), "tick %d", tick)
	}
}

// miscounting is a gremlin whose code has changed under the same name, in a way that moves no car.
type miscounting struct{ *gremlin }

func (m miscounting) After(t *race.Tower) {
	m.gremlin.After(t)
	m.State.Presses = nil
}

func TestAReplayNeedsTheRulesThatItHad(t *testing.T) {
	r := recording(t, haunted(daily(t)[0], mild))
	play(t, r, 300)
	replay := stored(t, r)
	giving := func(rule race.Rule) race.Rulebook { return func(race.Model) (race.Rule, error) { return rule, nil } }
	require.NoError(t, replay.With(book).Verify(nil))
	assert.ErrorContains(t, replay.Verify(nil), `"gremlin" needs a Rulebook`)
	assert.ErrorContains(t, replay.With(rules.Book()).Verify(nil), `no rule "gremlin"`)
	assert.ErrorIs(t, replay.With(giving(nil)).Verify(nil), sim.ErrMismatch)
	assert.ErrorIs(t, replay.With(giving(newGremlin(gremlinSettings{}))).Verify(nil), sim.ErrMismatch)
	assert.ErrorIs(t, replay.With(giving(miscounting{newGremlin(mild)})).Verify(nil), sim.ErrDiverged)
	assert.ErrorContains(t, replay.With(func(race.Model) (race.Rule, error) { panic("oops") }).Verify(nil), "oops")
}

func TestAnUntrustedReplayHasTheExpectedRulesAndOnlyPlayersCommands(t *testing.T) {
	road := daily(t)[0]
	r := recording(t, haunted(road, mild))
	expected := r.Setup()
	play(t, r, 100)
	require.ErrorIs(t, r.Command("gremlin", race.NoCar, "refuse"), errGremlin)
	replay := stored(t, r).With(book)
	assert.Equal(t, []race.Command{{Tick: 50, Method: "Command", Car: 0, Rule: "gremlin", Data: "tease"}}, must(replay.Commands()))
	require.NoError(t, replay.VerifyAs(expected, nil))

	for _, other := range []race.Parts{haunted(road, gremlinSettings{}), haunted(road, mild, rules.NewZones()), {Track: road, Entries: haunted(road, mild).Entries}} {
		assert.ErrorIs(t, replay.VerifyAs(must(other.New(sprint(3))).Setup(), nil), sim.ErrMismatch)
	}
	require.NoError(t, r.Command("gremlin", race.NoCar, ""))
	require.NoError(t, stored(t, r).With(book).Verify(nil))
	assert.ErrorContains(t, stored(t, r).With(book).VerifyAs(expected, nil), "only the race's server may")
}

func TestACheckpointGoesOnAfterItsRulesAreRetuned(t *testing.T) {
	road, retuned := daily(t)[0], gremlinSettings{Chance: 0.5}
	r := recording(t, haunted(road, mild))
	play(t, r, 300)
	saved, state := save(t, r), must(r.Rules()[0].AppendBinary(nil))
	play(t, r, 300)
	require.ErrorIs(t, must(haunted(road, retuned).New(sprint(3))).UnmarshalBinary(saved), sim.ErrMismatch)

	for name, today := range map[string][]race.Rule{"retuned": {newGremlin(retuned)}, "dropped": nil, "joined": {rules.NewZones(), newGremlin(mild)}} {
		parts := haunted(road, mild)
		parts.Rules, parts.Rulebook = today, book
		restored := must(race.Restore(saved, parts))
		play(t, restored, 300)
		assert.Equal(t, save(t, r), save(t, restored), name)
	}

	heir := must(race.Restore(saved, haunted(road, retuned)))
	assert.Equal(t, []race.Model{newGremlin(retuned).Model()}, heir.Setup().Rules, "with no Rulebook, today's takes over")
	assert.Equal(t, state, must(heir.Rules()[0].AppendBinary(nil)))
	_, err := heir.Replay()
	assert.ErrorIs(t, err, sim.ErrPhase)

	for _, today := range [][]race.Rule{nil, {&rules.Base[int, string]{Kind: "gremlin"}}} {
		parts := haunted(road, mild)
		parts.Rules = today
		_, err = race.Restore(saved, parts)
		assert.ErrorIs(t, err, sim.ErrMismatch)
	}
}

// One race takes only what is accepted. The other is also refused, saved and restored.
func TestWhateverARuleDoesIsSavedUndoneAndReplayed(t *testing.T) {
	road := daily(t)[1]
	rapid.Check(t, func(t *rapid.T) {
		settings := gremlinSettings{
			Seed:     rapid.Uint64().Draw(t, "seed"),
			Chance:   rapid.SampledFrom([]float64{0, 0.05, 1}).Draw(t, "chance"),
			Strength: rapid.SampledFrom([]float64{0.05, 1}).Draw(t, "strength"),
		}
		config := sprint(1)
		config.Countdown = time.Duration(rapid.IntRange(0, 1).Draw(t, "countdown")) * time.Second / 2
		calm, r := must(haunted(road, settings).New(config)), must(haunted(road, settings).New(config))
		require.NoError(t, errors.Join(calm.Record(), r.Record()))
		cars := rapid.IntRange(race.NoCar, 2)
		var told []race.Event
		t.Repeat(map[string]func(*rapid.T){
			"step": func(t *rapid.T) {
				for range rapid.IntRange(1, 60).Draw(t, "ticks") {
					events := calm.Step(nil)
					require.True(t, slices.Equal(events, r.Step(nil)))
					told = append(told, events...)
				}
			},
			"press": func(t *rapid.T) {
				in := physics.Input{Throttle: physics.Full, Buttons: rapid.Uint16().Draw(t, "buttons")}
				require.NoError(t, errors.Join(calm.SetInput(0, in), r.SetInput(0, in)))
			},
			"command": func(t *rapid.T) {
				car, data := cars.Draw(t, "car"), string(rapid.SliceOfN(rapid.Byte(), 0, 2).Draw(t, "data"))
				err := errors.Join(calm.Command("gremlin", car, data), r.Command("gremlin", car, data))
				require.Equal(t, calm.Phase() == race.Over, err != nil, err)
			},
			"refuse": func(t *rapid.T) {
				require.Error(t, r.Command("gremlin", cars.Draw(t, "car"), rapid.SampledFrom([]string{"refuse", "panic", "NaN"}).Draw(t, "how")))
			},
			"roll back": func(t *rapid.T) {
				saved := save(t, r)
				step(r, 10)
				require.NoError(t, r.UnmarshalBinary(saved))
			},
			"restore": func(t *rapid.T) {
				parts := haunted(road, gremlinSettings{})
				parts.Rulebook = book
				r = must(race.Restore(save(t, r), parts))
			},
			"": func(t *rapid.T) {
				require.NoError(t, r.Err())
				require.Equal(t, calm.Hash(), r.Hash())
			},
		})
		require.Equal(t, save(t, calm), save(t, r))
		for _, result := range r.Results() {
			penalty := view(r).Cars[result.Name[0]-'0'].Penalty
			require.False(t, penalty > 0 && result.Finished && result.PenaltyTime == 0 && result.PenaltyLaps == 0, "a penalty is lost")
		}
		replay := stored(t, r).With(book)
		require.NoError(t, replay.Verify(nil))
		var retold []race.Event
		for playback := must(replay.Play(nil)); !playback.Done(); {
			retold = must(playback.Step(retold))
		}
		require.Equal(t, told, retold)
	})
}

func TestAStepWithRulesAllocatesNothing(t *testing.T) {
	alloctest.NeedPools(t)
	road, events := daily(t)[0], make([]race.Event, 0, 64)
	for _, restored := range []bool{false, true} {
		var r *race.Race
		assert.Zero(t, alloctest.Count(1500, func() func() {
			r = must(haunted(road, gremlinSettings{Seed: 2, Chance: 0.1, Strength: 0.01},
				rules.NewZones(rules.Zone{Name: "box", Distance: 20, Length: 9, Width: 30, Boost: 5, Limit: 20, Grip: 0.5, Rest: time.Second}),
				rules.NewCheckpoints(time.Minute, rules.Gate{Distance: 10, Bonus: time.Second}),
				rules.NewElimination(10*time.Second),
			).New(sprint(3)))
			require.NoError(t, r.SetAwaited(0, false))
			if restored {
				require.NoError(t, r.UnmarshalBinary(save(t, r)))
			}
			return func() {
				r.Step(events)
				r.Hash()
			}
		}), "restored: %v", restored)
		assert.Equal(t, race.Over, r.Phase(), "the elimination has run its course")
	}
}
