package timeattack_test

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/racekit-go/racekit/ai"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/timeattack"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
)

// copier plays some inputs, each with an edit, and drives on by itself once they have run out.
func copier(inputs []physics.Input, edit func(tick int, in *physics.Input)) hand {
	return func(r *race.Race) physics.Input {
		tick := int(r.Tick())
		if tick >= len(inputs) {
			return controls(r, 11)
		}
		in := inputs[tick]
		if edit != nil {
			edit(tick, &in)
		}
		return in
	}
}

// waiting puts ticks on the brake, with the wheel sawing, in front of a run.
func waiting(inputs []physics.Input, ticks int) []physics.Input {
	wait := make([]physics.Input, ticks)
	for i := range ticks - 30 {
		wait[i].Steer = int8(i%7*20 - 60)
	}
	for i := range wait {
		wait[i].Brake = physics.Full
	}
	return slices.Insert(slices.Clone(inputs), green, wait...)
}

func TestACopyIsRefusedHoweverItIsDressedUp(t *testing.T) {
	for style, original := range map[string]hand{"stick": stick(11), "keyboard": keyboard(1)} {
		e := newEvent(t, shortStages())
		replay, inputs := drive(must(e.course.NewRace()), original)
		first := must(e.submit("ann", replay))
		renamed, _ := drive(rebuilt(e.course, func(p *race.Parts, _ *race.Config) { p.Entries[0].Name = "mine" }), copier(inputs, nil))
		for how, data := range map[string][]byte{
			"as it was sent":   replay,
			"from the board":   must(e.boards.Replay(t.Context(), e.course.Key(), "ann")),
			"renamed":          renamed,
			"a tick late":      e.run(copier(waiting(inputs, 1), nil)),
			"20 s late":        e.run(copier(waiting(inputs, 1200), nil)),
			"with another end": e.run(copier(inputs[:len(inputs)*2/3], nil)),
			"with idle buttons": e.run(copier(inputs, func(tick int, in *physics.Input) {
				in.Buttons, in.Nitro = uint16(tick), tick%2 == 0
			})),
			"with another countdown": e.run(copier(inputs, func(tick int, in *physics.Input) {
				if tick < green {
					in.Steer = int8(tick % 100)
				}
			})),
			"with a trembling foot": e.run(copier(inputs, func(tick int, in *physics.Input) {
				in.Throttle += int8(tick%3 - 1)
			})),
			"with a nudge each second": e.run(copier(inputs, func(tick int, in *physics.Input) {
				if tick%60 == 0 {
					in.Steer = int8(min(max(int(in.Steer)+tick/60%2*2-1, -127), 127))
				}
			})),
			"with idle commands": e.run(func(r *race.Race) physics.Input {
				require.NoError(t, r.SetAwaited(0, r.Tick()%500 != 0))
				return inputs[r.Tick()]
			}),
		} {
			_, err := e.submit("bo", data)
			assert.ErrorIs(t, err, timeattack.ErrCopied, "%s, %s", style, how)
		}
		again := must(e.submit("ann", replay))
		assert.Equal(t, first.Run, again.Run, "its owner may send it again")
		assert.False(t, again.Best)
		assert.Equal(t, []string{"ann"}, e.players())
	}
}

func TestACopyIsRefusedWhateverItsDelayAndItsIdleControls(t *testing.T) {
	e := newEvent(t, shortStages())
	replay, inputs := drive(must(e.course.NewRace()), keyboard(2))
	must(e.submit("ann", replay))
	copies := rapid.Custom(func(t *rapid.T) []byte {
		buttons, own := rapid.Uint16().Draw(t, "buttons"), rapid.IntRange(0, len(inputs)/3).Draw(t, "ticks of its own")
		late := waiting(inputs[:len(inputs)-own], rapid.IntRange(0, 300).Draw(t, "delay"))
		return e.run(copier(late, func(tick int, in *physics.Input) { in.Buttons = buttons * uint16(tick) }))
	})
	for seed := range 10 {
		_, err := e.submit(fmt.Sprint("copier ", seed), copies.Example(seed))
		assert.ErrorIs(t, err, timeattack.ErrCopied, seed)
	}
}

func TestACopyThatIsSteeredAlongTheGhostIsRefused(t *testing.T) {
	for style, original := range map[string]hand{"stick": stick(11), "unsteady stick": unsteady(1, 0.03, stick(11)), "keyboard": keyboard(1)} {
		e := newEvent(t, shortStages())
		record := e.take(original)
		first := must(e.submit("ann", record.replay))
		quicker := e.run(corrected(record, 1.005))
		assert.InDelta(t, 0.2, (first.Time - must(e.course.Verify(quicker)).Time).Seconds(), 0.1, style)
		for how, data := range map[string][]byte{
			"0.2 s quicker":     quicker,
			"slower":            e.run(corrected(record, 0.996)),
			"but for its end":   e.run(between(0, 420, corrected(record, 1.004), keyboard(7))),
			"after a new start": e.run(between(100, 1000, corrected(record, 1.004), keyboard(7))),
		} {
			_, err := e.submit("bo", data)
			assert.ErrorIs(t, err, timeattack.ErrCopied, "%s, %s", style, how)
		}
	}
}

// An AI's run is smooth, and others drive nearly the same one. So a copier who strays from it is not always told from them.
func TestExactCopiesOfAnAIsRunAreRefusedAndMostCorrectedOnes(t *testing.T) {
	config := shortStages()
	config.Race.TimeLimit = time.Minute
	refused, accepted := 0, 0
	for day := range sim.Day(6) {
		for name, style := range map[string]ai.Style{"club": ai.Club(), "pro": ai.Pro()} {
			e := newEvent(t, config)
			e.course = must(config.Course(day))
			record := e.take(racer(e.course, lineOf(e.course, style), 0.8, 0.8, 1))
			must(e.submit("ann", record.replay))
			for _, late := range []int{0, 100} {
				_, err := e.submit("bo", e.run(copier(waiting(record.inputs, late), nil)))
				assert.ErrorIs(t, err, timeattack.ErrCopied, "%v, %s, %d ticks late", day, name, late)
			}
			switch _, err := e.submit("bo", e.run(corrected(record, 1.004))); {
			case err == nil:
				accepted++
			case errors.Is(err, timeattack.ErrCopied):
				refused++
			}
		}
	}
	assert.Greater(t, refused, 2*accepted)
}

func TestAPersonsRunCannotBeCopiedOnceItHasLeftTheBoard(t *testing.T) {
	config := timeattack.DefaultConfig()
	for how, leave := range map[string]func(*event){
		"beaten":  func(e *event) { require.True(t, must(e.submit("ann", e.run(keys(2, stick(11.1))))).Best) },
		"removed": func(e *event) { require.NoError(t, e.boards.Remove(t.Context(), e.course.Key(), "ann")) },
	} {
		e := newEvent(t, config)
		record := e.take(keyboard(1))
		must(e.submit("ann", record.replay))
		leave(e)
		for _, pace := range []float64{1.002, 1.01} {
			_, err := e.submit("bo", e.run(corrected(record, pace)))
			assert.ErrorIs(t, err, timeattack.ErrCopied, "%s, at %v", how, pace)
		}
	}
}

func TestACopyOfAnEntryThatHasNoPrintsIsRefused(t *testing.T) {
	e := newEvent(t, shortStages())
	replay := e.run(keyboard(1))
	earlier := scoring.Entry{Player: "ann", Time: must(e.course.Verify(replay)).Time, At: noon}
	must(e.boards.Record(t.Context(), e.course.Key(), earlier, replay))
	_, err := e.submit("bo", replay)
	assert.ErrorIs(t, err, timeattack.ErrCopied)
}

func TestACopyThatIsDrivenInARoomIsRefused(t *testing.T) {
	config, refused := shortStages(), map[string]error{}
	config.Refused = func(player string, reason error) { refused[player] = reason }
	e := newEvent(t, config)
	record := e.take(keyboard(1))
	must(e.submit("ann", record.replay))
	ghost := must(e.course.Ghost(must(e.referee.Record(t.Context(), e.course)).Replay))
	for player, h := range map[string]hand{"copier": corrected(record, 1.005), "chaser": chaser(ghost.Ghost, 1)} {
		s := sit(config, player)
		s.hand = h
		require.NoError(t, e.referee.Results(t.Context(), s.finish()))
	}
	assert.ErrorIs(t, refused["copier"], timeattack.ErrCopied)
	assert.ElementsMatch(t, []string{"ann", "chaser"}, e.players())
}

func TestOfPlayersWhoSendOneRunAtOnceOneHasIt(t *testing.T) {
	e := newEvent(t, shortStages())
	replay := e.run(stick(11))
	var all sync.WaitGroup
	for n := range 6 {
		all.Go(func() { _, _ = e.referee.Submit(t.Context(), e.course, lobby.Player{ID: fmt.Sprint(n)}, replay, noon) })
	}
	all.Wait()
	assert.Len(t, e.players(), 1)
}
