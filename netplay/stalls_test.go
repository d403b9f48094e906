package netplay_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/sim"
)

func TestNoStallGivesAnHonestEngineAViolationOrTakesItsClockBack(t *testing.T) {
	for _, stalled := range []string{"server", "uplink", "downlink", "client"} {
		for _, length := range []time.Duration{300 * ms, time.Second, 1800 * ms} {
			s := newStudio(t, engineMode(hillRing(50, 100), 1))
			ann := s.newClient(2 * stepTime)
			require.NoError(t, ann.Join(wire.Join{Way: wire.JoinQuick, Mode: "engine"}))
			var clock time.Duration
			for ann.view.State == nil || ann.view.State.Set.Phase != "banner" {
				require.Less(t, s.now, time.Minute)
				is := func(part string) bool {
					return part == stalled && s.now > 6*time.Second && s.now <= 6*time.Second+length
				}
				if s.now == time.Second {
					require.NoError(t, ann.Send(wire.Request{Command: &wire.Command{Kind: wire.CommandStart}}))
				}
				if !is("server") && !is("uplink") {
					s.serve(ann)
				}
				if s.session != nil && !is("server") {
					s.session.Advance(stepTicks*sim.TickTime, nil)
				}
				for i := 0; i < len(ann.down) && is("downlink"); i++ {
					ann.down[i].due = s.now + stepTime
				}
				if !is("client") {
					ann.look()
					ann.act()
				}
				if ann.view.State != nil && ann.view.State.Set.Phase == "racing" {
					require.GreaterOrEqual(t, raceClock(&ann.view), clock)
					clock = raceClock(&ann.view)
				}
				s.now += stepTime
			}
			assert.Empty(t, ann.step.Events, "a stall of the %s for %v", stalled, length)
			assert.Equal(t, 1, ann.engine.placings, "a stall of the %s for %v", stalled, length)
		}
	}
}
