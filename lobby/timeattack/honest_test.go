package timeattack_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/ai"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/lobby/timeattack"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// honest submits a run under a name, and reports whether it finished. It must not be refused for any other cause.
func (e *event) honest(h hand, name ...any) (finished bool) {
	player := fmt.Sprintln(name...)
	player = strings.TrimSpace(player)
	_, err := e.submit(player, e.run(h))
	if errors.Is(err, timeattack.ErrUnfinished) {
		return false
	}
	return assert.NoError(e.tb, err, player)
}

// eachStage runs a test on the short stages of several days.
func eachStage(t *testing.T, test func(*event)) {
	config := shortStages()
	config.Race.TimeLimit = 100 * time.Second
	for day := range sim.Day(2) {
		t.Run(day.String(), func(t *testing.T) {
			t.Parallel()
			e := newEvent(t, config)
			e.course = must(config.Course(day))
			test(e)
			assert.GreaterOrEqual(t, len(e.players()), 10, "too few runs finished to show anything")
		})
	}
}

func TestTheAIIsNotTakenForACopyAtAnyLevelOrSeed(t *testing.T) {
	eachStage(t, func(e *event) {
		for name, style := range map[string]ai.Style{"club": ai.Club(), "pro": ai.Pro()} {
			line := lineOf(e.course, style)
			for _, skill := range []float64{0.6, 0.8, 0.9, 0.95, 1} {
				for seed := range uint64(3) {
					e.honest(racer(e.course, line, skill, 0.7, seed), name, skill, seed)
				}
			}
		}
		// A hard driver has no randomness, so its seeds all give one run.
		for level, seeds := range map[ai.Level]uint64{ai.Easy: 3, ai.Medium: 3, ai.Hard: 1} {
			for seed := range seeds {
				e.honest(computer(e.course, must(ai.NewRally(level.Profile(), seed, 0))), level, seed)
			}
		}
	})
}

func TestPlayersWhoDriveAlikeAreNotTakenForCopies(t *testing.T) {
	eachStage(t, func(e *event) {
		for n := range uint64(8) {
			e.honest(keyboard(n), "keys", n)
			e.honest(stick(11+float64(n)/20), "stick", n)
			e.honest(unsteady(n, 0.02, stick(11+float64(n%3)/20)), "unsteady", n)
		}
	})
}

func TestPlayersWhoChaseTheGhostAreNotTakenForCopies(t *testing.T) {
	eachStage(t, func(e *event) {
		for name, record := range map[string]hand{"keys": keyboard(1), "AI": racer(e.course, lineOf(e.course, ai.Club()), 0.7, 1, 0)} {
			replay := e.run(record)
			must(e.submit(name, replay))
			ghost := must(e.course.Ghost(replay)).Ghost
			for n := range uint64(5) {
				e.honest(chaser(ghost, n), "stick after", name, n)
				e.honest(keys(n, chaser(ghost, n+5)), "keys after", name, n)
			}
		}
	})
}

func TestAPlayerMayImproveOnTheirOwnRecordAfterItWasCopied(t *testing.T) {
	for style, original := range map[string]hand{"stick": stick(11), "keyboard": keyboard(1)} {
		e := newEvent(t, shortStages())
		best := e.take(original)
		must(e.submit("ann", best.replay))
		for range 3 {
			best = e.take(corrected(best, 1.004))
			_, err := e.submit("bo", best.replay)
			require.ErrorIs(t, err, timeattack.ErrCopied, style)
			verdict, err := e.submit("ann", best.replay)
			require.NoError(t, err, style)
			assert.True(t, verdict.Best, style)
		}
	}
}

// shaped returns an event on a level road of so many waypoints, 10 m apart, with a curvature at each.
func shaped(t *testing.T, waypoints int, curvature func(waypoint int) float64) *event {
	layout := must(track.DefaultStages().Generate(1)).Layout()
	point, heading := layout.Waypoints[0], 0.0
	layout.Waypoints, layout.Splits = nil, nil
	for i := range waypoints {
		layout.Waypoints = append(layout.Waypoints, point)
		heading += 10 * curvature(i)
		point.Pos = point.Pos.AddScaled(sim.Direction(heading), 10)
	}
	config := timeattack.DefaultConfig()
	config.Tracks = raceset.Supplied(must(track.New(layout)))
	return newEvent(t, config)
}

func TestWhereAllDriveAlikeEvenTheSameRunCounts(t *testing.T) {
	straightOn := func(*race.Race) physics.Input { return physics.Input{Throttle: 60} }
	for name, c := range map[string]struct {
		*event
		hand
	}{
		"a straight":         {shaped(t, 80, func(int) float64 { return 0 }), straightOn},
		"a flat-out sweeper": {shaped(t, 100, func(int) float64 { return 1.0 / 600 }), stick(100)},
		"one corner":         {shaped(t, 30, func(i int) float64 { return map[int]float64{18: 1.0 / 40}[i/3*3] }), stick(11)},
		"along the walls":    {shaped(t, 60, func(int) float64 { return 1.0 / 150 }), straightOn},
	} {
		for player := range 3 {
			assert.True(t, c.honest(c.hand, name, player), name)
		}
	}
}
