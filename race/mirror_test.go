package race_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/racekit-go/racekit/ai"
	"github.com/racekit-go/racekit/internal/alloctest"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/race/rules"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
)

// stewards is a rule that acts on buttons and on commands, and counts both.
type stewards struct{ rules.Base[int, int] }

func newStewards() rules.Based { return &stewards{rules.Base[int, int]{Kind: "stewards"}} }

func (s *stewards) Before(t *race.Tower) {
	for _, car := range t.Cars() {
		if car.Pressed()&1 != 0 {
			s.State++
			car.Push(car.Body().Facing, 0)
			t.Tell(car.Number(), "boost", "")
		}
		if car.Pressed()&2 != 0 {
			car.Penalize(scoring.Penalty{Time: time.Second})
			t.Tell(car.Number(), "penalty", "")
		}
	}
}

func (s *stewards) Command(t *race.Tower, car int, data string) error {
	s.State++
	switch target := t.Cars()[max(car, 0)]; data {
	case "finish":
		target.Finish()
	case "spin":
		target.Push(sim.Vec2{}, 3)
	default:
		return sim.ErrInvalid
	}
	return nil
}

var stewardsBook = rules.Book(newStewards)

func racer(t require.TestingT) physics.Vehicle {
	car, err := physics.NewCar(physics.RacerCar())
	require.NoError(t, err)
	return car
}

// mixed is a race on a small circle, in which every other car is a person's. The first has no driver to cover for it.
func mixed(t require.TestingT, config race.Config, cars int, racers bool, plugins ...race.Rule) *race.Race {
	parts := race.Parts{Track: circle(t, 40), Rules: plugins}
	for i := range cars {
		entry := race.Entry{Name: string(rune('A' + i)), Vehicle: truck(t), Human: i%2 == 0}
		if racers {
			entry.Vehicle = racer(t)
		}
		if i > 0 {
			entry.Driver = must(ai.NewRally(ai.Medium.Profile(), 1, i))
		}
		parts.Entries = append(parts.Entries, entry)
	}
	return must(parts.New(config))
}

func padAndStewards() []race.Rule {
	return []race.Rule{rules.NewZones(rules.Zone{Name: "pad", Distance: 10, Length: 6, Width: 40, Boost: 3, Rest: time.Second}), newStewards()}
}

// load gives a mirror the race's state.
func load(t require.TestingT, m *race.Mirror, r *race.Race) {
	r.AppendSteps(nil)
	require.NoError(t, m.Load(must(r.AppendState(nil))))
}

func mirror(t require.TestingT, r *race.Race) *race.Mirror {
	m := must(race.NewMirror(r.Setup(), nil, stewardsBook))
	load(t, m, r)
	return m
}

func public(events []race.Event) []race.Event {
	return slices.DeleteFunc(events, func(e race.Event) bool { return e.Private })
}

func TestAMirrorEqualsItsOriginal(t *testing.T) {
	axis := rapid.Int8Range(-physics.Full, physics.Full)
	pedal := rapid.Int8Range(0, physics.Full)
	rapid.Check(t, func(t *rapid.T) {
		config := race.DefaultConfig()
		config.Laps, config.Countdown, config.StuckTime = 2, time.Duration(rapid.IntRange(0, 1).Draw(t, "countdown"))*time.Second/2, time.Second
		var plugins []race.Rule
		if rapid.Bool().Draw(t, "public rules") {
			plugins = padAndStewards()
		}
		if rapid.Bool().Draw(t, "a secret rule") {
			plugins = append(plugins, newDealer(len(plugins) > 0))
		}
		r := mixed(t, config, 3, rapid.IntRange(0, 3).Draw(t, "vehicles") == 0, plugins...)
		f, ahead := mirror(t, r), mirror(t, r)
		anyCar := rapid.IntRange(0, 2)
		t.Repeat(map[string]func(*rapid.T){
			"input": func(t *rapid.T) {
				require.NoError(t, r.SetInput(anyCar.Draw(t, "car"), physics.Input{
					Steer: axis.Draw(t, "steer"), Throttle: axis.Draw(t, "throttle"), Brake: pedal.Draw(t, "brake"), Handbrake: pedal.Draw(t, "handbrake"),
					Nitro: rapid.Bool().Draw(t, "nitro"), Buttons: rapid.Uint16().Draw(t, "buttons"),
				}))
			},
			"command": func(t *rapid.T) {
				car := anyCar.Draw(t, "car")
				commands := []func() error{
					func() error { return r.SetControl(car, race.Control(rapid.IntRange(0, 3).Draw(t, "control"))) },
					func() error { return r.Respawn(car) },
					func() error { return r.Reconnect(car) },
					func() error { return r.SetDriver(car, idle{}) },
					func() error { return r.SetAwaited(car, rapid.Bool().Draw(t, "awaited")) },
					func() error {
						return r.Command("stewards", car, rapid.SampledFrom([]string{"spin", "refused", "finish"}).Draw(t, "data"))
					},
					func() error { return r.Command("dealer", car, "") },
					func() error { return r.Restart(race.Restart{Laps: []int{0, 1, 0}, PaceSpeed: 20}) },
					func() error {
						v := view(r)
						return r.Report(car, race.Report{Handover: v.Cars[car].Handover, Tick: v.Tick, Body: v.Cars[car].Body})
					},
					func() error { return r.Retire(car) },
					r.End,
				}
				_ = rapid.SampledFrom(commands).Draw(t, "command")() // a refusal must change nothing either
			},
			"steps": func(t *rapid.T) {
				var happened []race.Event
				for range rapid.IntRange(0, 40).Draw(t, "ticks") {
					happened = r.Step(happened)
				}
				followed, err := f.Follow(r.AppendSteps(nil), nil)
				require.NoError(t, err)
				require.True(t, slices.Equal(public(happened), followed), "%v, not %v", followed, happened)
				require.Equal(t, r.Hash(), f.Race().Hash())
				if r.Phase() != race.Over { // after which commands are not passed on
					require.Equal(t, view(r), view(f.Race()))
				}
				require.Equal(t, r.Results(), f.Race().Results())
			},
			"predict": func(t *rapid.T) {
				require.NoError(t, ahead.Copy(f))
				require.Equal(t, view(f.Race()), view(ahead.Race()))
				for range 3 {
					ahead.Predict(0, physics.Input{Throttle: physics.Full, Buttons: 3}, nil)
				}
			},
			"reset": func(t *rapid.T) { load(t, f, r) },
		})
	})
}

func TestAPredictionIsExactWhileTheOthersHoldTheirInputs(t *testing.T) {
	for _, racers := range []bool{false, true} {
		r := mixed(t, sprint(3), 4, racers, padAndStewards()...)
		for car := range 4 {
			require.NoError(t, r.SetControl(car, race.Manual))
			require.NoError(t, r.SetInput(car, physics.Input{Throttle: physics.Full, Steer: int8(40*car - 60)}))
		}
		step(r, 1)
		f, ahead := mirror(t, r), mirror(t, r)
		for frame := range 60 {
			in := physics.Input{Throttle: physics.Full, Steer: int8(frame), Buttons: uint16(frame % 2)}
			require.NoError(t, ahead.Copy(f))
			require.NoError(t, r.SetInput(0, in))
			for range 3 {
				r.Step(nil)
				ahead.Predict(0, in, nil)
			}
			require.Equal(t, r.Hash(), ahead.Race().Hash())
			for range 9 { // all of which the next rewind must undo
				ahead.Predict(0, physics.Input{Steer: 99, Nitro: true, Buttons: 3}, nil)
			}
			must(f.Follow(r.AppendSteps(nil), nil))
		}
	}
}

func TestFollowingAndRollingBackAllocateNothing(t *testing.T) {
	alloctest.NeedPools(t)
	const warm, frames = 10, 200 // in which the first lap ends
	for name, start := range map[string]func() *race.Race{
		"trucks": func() *race.Race { return mixed(t, sprint(9), 4, false) },
		"cars":   func() *race.Race { return mixed(t, sprint(9), 4, true) },
		"rules":  func() *race.Race { return mixed(t, sprint(9), 4, false, padAndStewards()...) },
	} {
		count := alloctest.Count(frames, func() func() {
			r := start()
			f, ahead := mirror(t, r), mirror(t, r)
			events := make([]race.Event, 0, 256)
			var steps []byte
			var v race.View
			frame := func() {
				for range 3 {
					r.Step(events)
				}
				steps = r.AppendSteps(steps[:0])
				if _, err := f.Follow(steps, events); err != nil || ahead.Copy(f) != nil {
					t.Fatal("it did not follow")
				}
				for tick := range 6 {
					ahead.Predict(0, physics.Input{Throttle: physics.Full, Buttons: uint16(tick % 2)}, events)
				}
				ahead.Race().View(&v)
			}
			steps = make([]byte, 0, 256)
			for range warm {
				frame()
			}
			return frame
		})
		assert.Zero(t, count, name)
	}
}

func kinds(events []race.Event) (all []race.EventKind) {
	for _, e := range events {
		all = append(all, e.Kind)
	}
	return all
}

func TestAFeedThatIsLeftTooLongStartsAfresh(t *testing.T) {
	for name, neglect := range map[string]func(*race.Race){
		"steps": func(r *race.Race) { step(r, 2*sim.TickRate+1) },
		"commands": func(r *race.Race) {
			for i := range 4097 {
				require.NoError(t, r.SetAwaited(1, i%2 == 0))
			}
			step(r, 1)
		},
	} {
		r := mixed(t, sprint(3), 2, false)
		f := mirror(t, r)
		neglect(r)
		steps := r.AppendSteps(nil)
		assert.Len(t, steps, 3, name)
		_, err := f.Follow(steps, nil)
		assert.ErrorIs(t, err, sim.ErrDiverged, name)
	}
}

func FuzzMirror(f *testing.F) {
	r := mixed(f, sprint(3), 3, false, padAndStewards()...)
	setup := r.Setup()
	for _, command := range []func() error{
		func() error { return r.Command("stewards", 0, "spin") },
		func() error { return r.SetControl(2, race.Remote) },
		func() error { return r.Report(2, race.Report{Handover: 1, Tick: r.Tick(), Body: view(r).Cars[2].Body}) },
		func() error { return r.Command("stewards", 1, "finish") },
	} {
		r.AppendSteps(nil)
		state := must(r.AppendState(nil))
		step(r, 20)
		require.NoError(f, command())
		step(r, 2)
		f.Add(state, r.AppendSteps(nil))
	}
	f.Fuzz(func(t *testing.T, state, steps []byte) {
		told, ahead := must(race.NewMirror(setup, nil, stewardsBook)), must(race.NewMirror(setup, nil, stewardsBook))
		_ = told.Load(state)
		from := told.Race().Tick()
		if _, err := told.Follow(steps, nil); err != nil {
			require.ErrorIs(t, err, sim.ErrDiverged)
		}
		require.LessOrEqual(t, told.Race().Tick()-from, sim.Tick(2*sim.TickRate+1))
		_ = ahead.Copy(told)
		for range 3 {
			ahead.Predict(0, flatOut, nil)
		}
		view(ahead.Race())
	})
}
