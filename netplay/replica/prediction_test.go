package replica_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/internal/wireform"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay/replica"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/race/rules"
	"github.com/racekit-go/racekit/track"
)

func (p *player) honk(times int) {
	for range times {
		p.buttons = 1
		p.rig.play(70 * ms)
		p.buttons = 0
		p.rig.play(70 * ms)
	}
}

func TestAPredictedEventComesAtOnceAndOnlyOnce(t *testing.T) {
	g := newRace(t, ring(200, 9))
	ann, bob := g.pair(200 * ms)
	ann.buttons = 1
	g.play(50 * ms)
	assert.Len(t, ofKinds(ann.events, race.Ruled), 1)
	assert.Empty(t, ofKinds(g.happened, race.Ruled), "the server has yet to hear of it")
	ann.honk(10)
	bob.honk(10)
	require.NoError(t, bob.Send(wire.Request{Command: &wire.Command{Kind: wire.CommandRespawn}}))
	g.play(time.Second)

	want := ofKinds(g.happened, race.Green, race.Ruled, race.Respawned)
	require.Len(t, want, 1+20+1)
	assert.Equal(t, want, ofKinds(ann.events, race.Green, race.Ruled, race.Respawned))
	assert.ElementsMatch(t, want, ofKinds(bob.events, race.Green, race.Ruled, race.Respawned))
}

func TestAContactIsOneBang(t *testing.T) {
	g := newRace(t, ring(200, 9))
	ann, bob := g.pair(200 * ms)
	ann.lane, bob.lane = bob.lane, ann.lane
	g.until(func() bool { return len(ofKinds(ann.events, race.Contact)) > 0 })
	assert.Empty(t, ofKinds(g.happened, race.Contact), "it is predicted")
	ann.lane, bob.lane = bob.lane, ann.lane
	g.play(2 * time.Second)
	assert.NotEmpty(t, ofKinds(g.happened, race.Contact))
	assert.Len(t, ofKinds(ann.events, race.Contact), 1)
}

func TestMoreEventsThanCanBeRememberedStillComeOnce(t *testing.T) {
	g := newRace(t, ring(200, 9))
	ann, _ := g.pair(200 * ms)
	ann.buttons = 2
	g.play(500 * ms)
	ann.buttons = 0
	g.play(time.Second)
	want := ofKinds(g.happened, race.Ruled)
	require.Len(t, want, 30*40)
	counts := map[string]int{}
	for _, e := range ofKinds(ann.events, race.Ruled) {
		counts[e.Data]++
	}
	for _, e := range want {
		require.Equal(t, 1, counts[e.Data], e.Data)
	}
}

var resultKinds = []race.EventKind{race.LapDone, race.Finished, race.Ended}

func TestNoResultIsShownBeforeTheServerHasIt(t *testing.T) {
	g := newRace(t, ring(50, 2))
	ann, _ := g.pair(200 * ms)
	early := 0 // pictures in which a car is past the line, and its lap is not yet counted
	g.until(func() bool {
		truth, shown := g.truth(), &ann.view.Race
		for i, car := range shown.Cars {
			sure := truth.Cars[i]
			require.True(t, car.Laps <= sure.Laps && (sure.Finished || !car.Finished) && (sure.LastLap > 0 || car.LastLap == 0))
			if int(car.Distance/ann.view.Track.Length()) > sure.Laps {
				early++
			}
		}
		require.LessOrEqual(t, len(ofKinds(ann.events, resultKinds...)), len(ofKinds(g.happened, resultKinds...)))
		require.True(t, shown.Phase != race.Over || truth.Phase == race.Over)
		return shown.Phase == race.Over
	})
	assert.Greater(t, early, 10)
	assert.Equal(t, ofKinds(g.happened, resultKinds...), ofKinds(ann.events, resultKinds...))
	assert.Equal(t, g.truth(), ann.view.Race)
}

// tampered returns a race whose cars the test can move on the server, behind every client's back.
func tampered(t *testing.T) (g *rig, nudge func(metres float64)) {
	config := ring(200, 9)
	var trucks []physics.Vehicle
	build := config.NewVehicle
	config.NewVehicle = func() (physics.Vehicle, error) {
		trucks = append(trucks, must(build()))
		return trucks[len(trucks)-1], nil
	}
	return newRace(t, config), func(metres float64) {
		for _, truck := range trucks {
			body := truck.Body()
			body.Pos = body.Pos.AddScaled(body.Facing, metres)
		}
	}
}

func TestAMismatchHealsWithinASecondWithNoJumpAndIsCounted(t *testing.T) {
	g, nudge := tampered(t)
	ann, _ := g.pair(200 * ms)
	for round := 1; round <= 5; round++ { // which is no reason to give up, as they are far apart
		g.play(3 * time.Second)
		ann.jump = 0
		nudge(3)
		assert.InDelta(t, 3, ann.misses(time.Second)[0], 0.3)
		assert.Less(t, slices.Max(ann.misses(500*ms)), 0.15)
		assert.Less(t, ann.jump, 0.45)
		assert.Equal(t, round, ann.view.Mismatches)
		assert.Equal(t, wireform.Follow{Course: 1, Mismatch: true}, ann.follows[round])
		assert.True(t, ann.view.Predicted)
	}
}

func TestARivalsSwerveIsShownWithNoJump(t *testing.T) {
	g := newRace(t, ring(200, 9))
	ann, bob := g.pair(200 * ms)
	ann.lane, ann.jump = 17, 0
	var worst float64
	for swerve := range 6 {
		bob.lane = -15 * float64(swerve%2)
		worst = max(worst, ann.misses(700 * ms)[1])
	}
	assert.Greater(t, worst, 0.5, "there were corrections to hide")
	assert.Less(t, ann.jump, worst/2)
}

func TestARivalDoesNotGoBackToTheGridAtTheGreen(t *testing.T) {
	g := newRace(t, ring(200, 9))
	var fastest float64
	g.watch = func(p *player, _ [][]byte) {
		if p == g.players[0] && p.view.Predicted {
			speed := p.view.Race.Cars[1].Body.Speed()
			require.GreaterOrEqual(t, speed, fastest/2)
			fastest = max(fastest, speed)
		}
	}
	g.pair(200 * ms)
	assert.Greater(t, fastest, 10.0)
}

func otherCode(drift *int) func(*player, *replica.Config) {
	return func(_ *player, c *replica.Config) {
		c.Rulebook = rules.Book(func() rules.Based { return &driftingHorn{newHorn().(*horn), drift} })
	}
}

type driftingHorn struct {
	*horn
	drift *int
}

func (h *driftingHorn) After(*race.Tower) { h.State[7] += *h.drift }

func TestAClientWithOtherCodeFallsBackToFrames(t *testing.T) {
	for _, fate := range []func() []time.Duration{nil, onTime} {
		g, drift := newRace(t, ring(200, 9)), 0
		ann, bob := g.pair(100*ms, otherCode(&drift), func(p *player, _ *replica.Config) { p.fate = fate })
		g.play(4 * time.Second)
		drift, ann.jump = 1, 0
		start := g.now
		for ann.view.Predicted {
			ann.honk(1)
			require.Less(t, g.now-start, 3*time.Second)
		}
		ann.honk(3)
		assert.Less(t, ann.jump, 8.0, "the rival goes back by a third of a second, and not to where the last frame had it")
		assert.Less(t, ann.misses(2 * time.Second)[0], 0.1, "its own car is still predicted")
		assert.Equal(t, 4, ann.view.Mismatches)
		assert.Equal(t, wireform.Follow{Course: 1, Mismatch: true, Stop: true}, ann.follows[len(ann.follows)-1])
		assert.Equal(t, ofKinds(g.happened, race.Ruled), ofKinds(ann.events, race.Ruled))
		assert.Nil(t, ann.Rules())
		assert.True(t, bob.view.Predicted && bob.view.Mismatches == 0)
	}
}

func TestAClientWithoutTheRulesIsSentFramesAndTheirEvents(t *testing.T) {
	g := newRace(t, ring(200, 9))
	ann, bob := g.pair(100*ms, func(_ *player, c *replica.Config) { c.Rulebook = nil })
	ann.honk(2)
	assert.ErrorContains(t, ann.view.PredictErr, `no rule "horn"`)
	assert.NoError(t, bob.view.PredictErr)
	assert.Less(t, ann.misses(time.Second)[0], 0.1)
	assert.False(t, ann.view.Predicted)
	assert.Empty(t, ann.follows)
	assert.Len(t, ofKinds(ann.events, race.Ruled), 2)
}

// banker is a secret rule that tells a player who asks of a card.
type banker struct{ rules.Base[string, string] }

func (b *banker) Command(t *race.Tower, car int, data string) error {
	b.State += data
	t.Tell(car, "card", "ace of spades")
	return nil
}

func TestNothingOfASecretRuleIsSentButWhatItTellsOnePlayer(t *testing.T) {
	config := ring(200, 9)
	config.NewRules = func(*track.Track, uint64) ([]race.Rule, error) {
		return []race.Rule{&banker{rules.Base[string, string]{Kind: "hush", Secret: true, Settings: "hush", State: "hush"}}, newHorn()}, nil
	}
	g := newRace(t, config)
	ann, bob, cy := g.join(wire.JoinHost, 40*ms), g.join(wire.JoinCode, 40*ms, datagrams), g.join(wire.JoinCode, 40*ms, inThePast)
	watcher := g.join(wire.JoinWatch, 40*ms)
	g.start()
	require.NoError(t, ann.Send(wire.Request{Rule: &wire.Rule{Kind: "hush", Data: "hush"}}))
	g.play(100 * ms)
	bob.Lost(g.now, nil) // so that it is sent the course and the state again
	g.play(time.Second)

	assert.Equal(t, []race.Event{{Kind: race.Ruled, Car: 0, Name: "card", Data: "ace of spades", Private: true}}, ofKinds(ann.events, race.Ruled))
	assert.True(t, ann.view.Predicted && bob.view.Predicted && ann.view.Mismatches == 0)
	assert.Len(t, ann.Rules(), 1)
	for _, p := range []*player{ann, bob, cy, watcher} {
		all := string(slices.Concat(p.received...))
		assert.Contains(t, all, "horn")
		assert.NotContains(t, all, "hush")
		if p != ann {
			assert.NotContains(t, all, "spades")
		}
	}
}

func TestTheHUDIsTheSameWhetherOrNotTheRaceIsPredicted(t *testing.T) {
	config := ring(50, 2)
	config.Race.FinishWindow, config.Race.StuckTime = 2*time.Second, 0
	config.Choices = []raceset.Choice{{Name: "truck", Class: "heavy", New: config.NewVehicle}}
	g := newRace(t, config)
	viewers := []*player{g.join(wire.JoinHost, 40*ms), g.join(wire.JoinCode, 40*ms, inThePast)}
	stray, leaver := g.join(wire.JoinCode, 40*ms), g.join(wire.JoinCode, 40*ms)
	viewers = append(viewers, g.join(wire.JoinWatch, 40*ms))
	g.start()
	stray.lane, leaver.stalled = -26, time.Hour
	g.until(func() bool { return g.truth().Cars[0].Laps == 1 && g.truth().Cars[1].Laps == 1 })
	g.play(500 * ms)

	hud := func(v *race.View) (lines []string) {
		for _, c := range v.Cars {
			lines = append(lines, fmt.Sprint(c.Name, c.Class, c.Place, c.ClassPlace, c.Laps, c.LastLap.Milliseconds(), c.BestLap.Milliseconds(), c.OffRoad))
		}
		return lines
	}
	truth := g.truth()
	require.True(t, truth.Cars[0].Class == "heavy" && truth.Cars[0].BestLap > 0 && truth.Cars[2].OffRoad && !truth.Cars[0].OffRoad)
	for i, p := range viewers {
		assert.Equal(t, i == 0, p.view.Predicted)
		assert.Equal(t, hud(&truth), hud(&p.view.Race))
		assert.Equal(t, []bool{false, false, false, true}, p.view.Away)
	}

	g.until(func() bool { return g.race().Phase() == race.Over })
	g.play(200 * ms)
	truth = g.truth()
	require.True(t, !truth.Cars[2].Finished && slices.ContainsFunc(truth.Cars, func(c race.CarView) bool { return c.Finished }))
	for _, p := range viewers {
		require.Len(t, p.view.State.Set.Standings, 4)
		for _, line := range p.view.State.Set.Standings {
			assert.Equal(t, !truth.Cars[line.Seat].Finished, line.Races[0].Estimate)
		}
	}
}

func TestOwnersAndTheirSpectatorsAreSentFrames(t *testing.T) {
	config := ring(200, 9)
	config.Authority = raceset.Owner
	g := newRace(t, config)
	ann, bob := g.pair(100*ms, datagrams)
	watcher := g.join(wire.JoinWatch, 100*ms, datagrams)
	g.play(3 * time.Second)
	for _, p := range []*player{ann, bob, watcher} {
		assert.False(t, p.view.Predicted)
		assert.Empty(t, p.follows)
		for i, car := range g.truth().Cars {
			assert.Equal(t, race.Remote, car.Control)
			assert.Greater(t, car.Distance, 30.0)
			assert.Less(t, car.Body.Pos.Sub(p.view.Race.Cars[i].Body.Pos).Len(), 6.0)
		}
	}
}

func TestLatePongsDoNotRunAnOwnerAheadOfTheServer(t *testing.T) {
	config := ring(200, 9)
	config.Authority = raceset.Owner
	g := newRace(t, config)
	ann, _ := g.pair(20*ms, datagrams)
	handover := g.truth().Cars[0].Handover
	ann.delay = 800 * ms // for the server's reliable messages alone
	ann.fate = func() []time.Duration { return []time.Duration{-ann.delay} }
	for end := g.now + 8*time.Second; g.now < end; {
		g.tick()
		for i := range ann.up {
			ann.up[i].due = g.now
		}
	}
	require.Greater(t, ann.view.RoundTrip, 700*ms)
	assert.Equal(t, handover, g.truth().Cars[0].Handover, "a report was refused")
}
