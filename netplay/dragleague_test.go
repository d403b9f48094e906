package netplay_test

import (
	"math"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/drag"
	"github.com/racekit-go/racekit/lobby/dragmatch"
	"github.com/racekit-go/racekit/netplay/host"
)

func TestALeaguesDragOptionsReachTheClientsOwnLane(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		config := drag.DefaultConfig()
		config.RedLight, config.ProTree = true, 400*ms
		config.Car.Gearbox = [drag.MaxGears]int{11_000, 8800, 7200, 6000, 5100, 4400, 3800}
		w := newWorld(t, 1, func(c *host.Config) { c.Lobby.Modes = append(c.Lobby.Modes, dragmatch.Mode("league", config)) })
		w.set(weather{delay: 60 * ms})
		p := w.join("a", quick("league"))
		w.until(func() bool { return p.view.Dash.Ambers > 0 }, p)
		assert.Equal(t, 3, p.view.Dash.Ambers)
		early := p.view.Dash.Now - p.view.Dash.Lights.Green
		require.NoError(t, p.Press(drag.Shift, 0))
		w.until(func() bool { return p.view.Dash.Done }, p)
		own := p.view.Dash
		assert.True(t, own.Foul)
		assert.Greater(t, own.Gear, drag.DefaultConfig().Car.Gears())
		assert.True(t, p.view.Match.Lanes[p.view.Lane].Dash.Foul)

		w.until(func() bool { return p.at("paused") }, p)
		match := p.view.State.Match
		assert.Equal(t, []any{true, int32(400), 7}, []any{match.RedLight, match.ProTree, match.Gears})
		assert.Equal(t, config.Car, p.view.MatchConfig.Car)
		lane := p.view.Match.Lanes[p.view.Lane]
		assert.Equal(t, drag.Standing{Name: p.view.State.Seats[p.view.Seat].Name, Place: len(match.Lanes)}, lane.Standing)
		assert.Equal(t, []any{drag.Paused, true, false}, []any{p.view.Match.Phase, lane.Human, lane.Away})
		result := p.view.LastRun[0]
		assert.InDelta(t, -400+27, result.Slip.Reaction.Milliseconds(), 27, "the ambers come with the next frame, and the player looks every 20 ms")
		assert.Equal(t, early, result.Slip.Reaction, "the slip has the moment that the player saw")
		assert.Equal(t, [2]int{len(match.Lanes), 0}, [2]int{result.Place, result.Points})
		assert.Equal(t, math.Round(own.Speed*100)/100, result.Slip.TrapSpeed, "the client's own lane had it right")
	})
}
