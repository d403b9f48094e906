package replica_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/drag"
	"github.com/racekit-go/racekit/internal/wireform"
	"github.com/racekit-go/racekit/lobby/dragmatch"
	"github.com/racekit-go/racekit/netplay/replica"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
)

// pattern gives datagrams these fates in turn.
func pattern(fates ...[]time.Duration) func() []time.Duration {
	turn := 0
	return func() []time.Duration {
		turn++
		return fates[turn%len(fates)]
	}
}

func TestLostRepeatedAndReorderedDatagramsCostNoStateAndNoPress(t *testing.T) {
	for name, fate := range map[string]func() []time.Duration{
		"two in five lost": pattern(nil, nil, onTime(), onTime(), onTime()),
		"repeated":         pattern([]time.Duration{0, 0, 300 * ms}),
		"reordered":        pattern([]time.Duration{70 * ms}, onTime(), onTime()),
	} {
		t.Run(name, func(t *testing.T) {
			g := newRace(t, ring(200, 9))
			ann, bob := g.pair(100*ms, datagrams)
			g.play(2 * time.Second)
			ann.fate, ann.jump = fate, 0
			for range 5 {
				ann.honk(1)
				bob.honk(1)
			}
			assert.Less(t, slices.Max(ann.misses(2*time.Second)), 0.2)
			assert.Less(t, ann.jump, 0.1)
			assert.Len(t, ann.follows, 1)
			assert.Zero(t, ann.view.Mismatches)
			assert.Len(t, ofKinds(g.happened, race.Ruled), 10)
			assert.ElementsMatch(t, ofKinds(g.happened, race.Ruled), ofKinds(ann.events, race.Ruled))
		})
	}
}

func TestABurstOfLossCostsOneStateAndNoPress(t *testing.T) {
	for _, burst := range []time.Duration{200 * ms, 1500 * ms} {
		g := newRace(t, ring(200, 9))
		ann, _ := g.pair(100*ms, datagrams)
		ann.fate = lost
		ann.honk(1)
		g.play(burst - 140*ms)
		ann.fate = onTime
		g.play(2 * time.Second)
		assert.Less(t, slices.Max(ann.misses(time.Second)), 0.2)
		assert.Equal(t, []wireform.Follow{{Course: 1}, {Course: 1}}, ann.follows)
		assert.Len(t, ofKinds(g.happened, race.Ruled), 1)
		assert.Equal(t, []int{1, 0}, []int{ann.dials, ann.view.Mismatches})
	}
}

func TestResultsThatFallInABurstOfLossAreStillTold(t *testing.T) {
	g := newRace(t, ring(50, 1))
	ann, _ := g.pair(100*ms, datagrams)
	g.until(func() bool { return g.truth().Cars[0].Distance > ann.view.Track.Length()-10 })
	ann.fate = lost
	g.until(func() bool { return g.truth().Cars[0].Finished })
	g.play(300 * ms)
	ann.fate = onTime
	g.until(func() bool { return ann.view.Race.Phase == race.Over })
	assert.Len(t, ann.follows, 2)
	assert.Equal(t, ofKinds(g.happened, resultKinds...), ofKinds(ann.events, resultKinds...))
}

func TestAfterAStallThePredictionIsRightAgain(t *testing.T) {
	for stall, dials := range map[time.Duration]int{300 * ms: 1, 1500 * ms: 1, 3 * time.Second: 2} {
		for _, fate := range []func() []time.Duration{nil, onTime} {
			g := newRace(t, ring(200, 9))
			ann, _ := g.pair(100*ms, func(p *player, _ *replica.Config) { p.fate = fate })
			ann.stalled = g.now + stall
			g.play(stall + 3*time.Second)
			assert.Less(t, slices.Max(ann.misses(time.Second)), 0.2, stall)
			assert.Equal(t, []int{dials, 0}, []int{ann.dials, ann.view.Mismatches}, stall)
			assert.True(t, ann.view.Predicted && ann.view.Link == replica.Good, stall)
		}
	}
}

func TestALateDatagramOfTheRoomBeforeIsNotTakenForTheNexts(t *testing.T) {
	old, next := newRace(t, ring(200, 9)), newRace(t, ring(200, 9))
	ann, _ := old.pair(40*ms, datagrams)
	old.play(5 * time.Second)
	next.now = old.now - 2*time.Second
	next.join(wire.JoinHost, 40*ms)
	next.start()
	old.now = next.now

	ann.fate = pattern([]time.Duration{150 * ms})
	old.play(100 * ms)
	require.NoError(t, ann.Send(wire.Request{Command: &wire.Command{Kind: wire.CommandLeave}}))
	old.play(3 * sim.TickTime)
	next.now, next.players, ann.rig, ann.fate = old.now, append(next.players, ann), next, onTime
	ann.up = nil
	for i := range ann.down { // what the old room sent is the last to arrive
		ann.down[i].due = next.now + 150*ms
	}
	require.NoError(t, ann.Join(wire.Join{Way: wire.JoinWatch}))
	next.play(time.Second)
	assert.InDelta(t, int(next.race().Tick()), int(ann.view.Race.Tick), 6)
}

func TestALateDatagramOfTheRunBeforeDoesNotStageTheLaneAgain(t *testing.T) {
	g := newRig(t, dragmatch.Mode("", drag.DefaultConfig()))
	ann, _ := g.pair(40*ms, datagrams)
	ann.fate = pattern([]time.Duration{0, 120 * ms})
	staging := 0
	g.until(func() bool {
		for _, p := range g.players {
			if d := &p.view.Dash; !d.Throttle && d.Ambers == 2 {
				_ = p.Press(drag.ThrottleDown, 0)
			} else if d.ShiftLight {
				_ = p.Press(drag.Shift, 0)
			}
		}
		if ann.view.MatchConfig != nil {
			require.GreaterOrEqual(t, ann.view.Match.Staging, staging)
			staging = ann.view.Match.Staging
		}
		return staging == 2 && ann.view.Dash.Left
	})
	assert.Positive(t, ann.view.LastRun[0].Slip.ET)
}

func TestAServerThatSeatsAndRedirectsForEverIsNotDialledWithoutAPause(t *testing.T) {
	r, dials := must(replica.New(replica.DefaultConfig("here"))), 0
	require.NoError(t, r.Join(wire.Join{Way: wire.JoinQuick}))
	seated := must((&wire.Message{Seated: &wireform.Seated{Token: "t"}}).Append(nil, wire.Msgpack))
	redirect := must((&wire.Message{Error: &wire.Error{Code: wire.ErrRedirect.Code, Request: "join", URL: "here"}}).Append(nil, wire.Msgpack))
	for now := time.Duration(0); now < time.Second; now += ms {
		r.Advance(now)
		for task := r.Next(); task.Kind != replica.Idle; task = r.Next() {
			if task.Kind == replica.Dial {
				dials++
				require.LessOrEqual(t, dials, 21)
				r.Opened(now, "", false)
				r.Receive(now, seated)
				r.Receive(now, redirect)
			}
		}
	}
	assert.GreaterOrEqual(t, dials, 10)
}

func TestARedirectIsFollowedAtOnceThoughEarlierDialsFailedButNotTwiceRunning(t *testing.T) {
	r := must(replica.New(replica.DefaultConfig("here")))
	require.NoError(t, r.Join(wire.Join{Way: wire.JoinQuick}))
	redirect := must((&wire.Message{Error: &wire.Error{Code: wire.ErrRedirect.Code, Request: "join", URL: "there"}}).Append(nil, wire.Msgpack))
	var dials []time.Duration
	for now := time.Duration(0); len(dials) < 5; now += ms {
		r.Advance(now)
		for task := r.Next(); task.Kind != replica.Idle; task = r.Next() {
			if task.Kind != replica.Dial {
				continue
			}
			dials = append(dials, now)
			if len(dials) < 3 {
				r.Lost(now, nil)
			} else {
				r.Opened(now, "", false)
				r.Receive(now, redirect)
			}
		}
	}
	assert.Equal(t, dials[2], dials[3])
	assert.Greater(t, dials[4], dials[3]+100*ms)
}

func TestPingsThatALossHasHeldUpDoNotCountWhereInputsGoAsDatagrams(t *testing.T) {
	for datagrams, want := range map[bool]time.Duration{true: 200 * ms, false: 400 * ms} {
		r := must(replica.New(replica.DefaultConfig("here")))
		r.Advance(0)
		r.Opened(0, "", datagrams)
		for _, trip := range []int64{200, 500, 400, 300, 200, 500, 400, 200} {
			r.Receive(time.Second, must((&wire.Message{Pong: &wireform.Ping{Sent: 1000 - trip}}).Append(nil, wire.Msgpack)))
		}
		var v replica.View
		r.View(&v)
		assert.Equal(t, want, v.RoundTrip)
	}
}
