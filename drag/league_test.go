package drag_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/drag"
	"github.com/racekit-go/racekit/sim"
)

func league() drag.Config {
	config := drag.DefaultConfig()
	config.RedLight, config.ProTree, config.SpeedTrap = true, 400*ms, true
	config.Car.Gearbox = [drag.MaxGears]int{11_000, 8800, 7200, 6000, 5100, 4400, 3800}
	return config
}

func TestLeavingEarlyLosesTheRunAndTheEarliestIsLast(t *testing.T) {
	config := league()
	entries := []drag.Entry{{Name: "a", Human: true}, {Name: "b", Human: true}, {Name: "c", Human: true}, {Name: "d", Human: true}}
	match, at := must(drag.New(config, 3, entries)), config.Lights(3, 1).Green
	match.Advance(at, nil)
	for lane, reaction := range []time.Duration{-ms, -200 * ms, 0} {
		must(match.Press(lane, 1, drag.Press{At: at + reaction, Action: drag.Shift}))
	}
	must(match.Press(3, 1, drag.Press{At: at, Action: drag.ThrottleDown}))
	match.Advance(100*ms, nil)
	var view drag.View
	match.View(&view)
	assert.True(t, view.Lanes[0].Dash.Foul)
	assert.False(t, view.Lanes[2].Dash.Foul)

	match.Advance(21*time.Second, nil)
	log := match.Log()
	var got [][3]int
	for _, r := range log.Runs[0].Lanes {
		got = append(got, [3]int{int(r.Slip.Reaction / ms), r.Place, r.Points})
	}
	assert.Equal(t, [][3]int{{-1, 3, 0}, {-200, 4, 0}, {0, 1, 4}, {0, 2, 0}}, got)
	assert.False(t, log.Runs[0].Lanes[3].Slip.Left, "the throttle alone does not leave")
	require.NoError(t, log.Verify())
	log.Config.RedLight = false
	assert.ErrorIs(t, log.Verify(), sim.ErrDiverged)
}

func TestAFoulShowsBeforeTheLightsAreKnown(t *testing.T) {
	lane := must(drag.NewLane(league()))
	press(lane, 0, drag.ThrottleDown)
	press(lane, 800*ms, drag.Shift)
	lane.AdvanceTo(time.Second)
	assert.True(t, lane.Dash().Foul && lane.Slip().Foul())
	assert.Equal(t, 5000, lane.Slip().LaunchRPM)
}

func TestAProTreeLightsItsAmbersTogether(t *testing.T) {
	first := drag.DefaultConfig().Lights(9, 2).Ambers[0]
	assert.Equal(t, drag.Lights{Ambers: [3]time.Duration{first, first, first}, Green: first + 400*ms}, league().Lights(9, 2))
}

func TestTheShiftLightAndPressesStopAtTopGear(t *testing.T) {
	for _, gears := range []int{1, 2, 7, drag.MaxGears} {
		config := drag.DefaultConfig()
		clear(config.Car.Gearbox[:])
		for i := range gears {
			config.Car.Gearbox[i] = 12_000 - 400*i
		}
		lane := must(drag.NewLane(config))
		lane.SetLights(drag.Lights{Green: green})
		press(lane, 0, drag.ThrottleDown)
		for i := range 20 {
			press(lane, green+time.Duration(i+1)*200*ms, drag.Shift)
		}
		lane.AdvanceTo(green + 10*time.Second)
		d := lane.Dash()
		assert.Equal(t, [2]int{gears, gears}, [2]int{d.Gear, d.Gears})
		assert.True(t, d.RPM >= config.Car.ShiftLight && !d.ShiftLight && !d.Done, gears)
		assert.ErrorIs(t, lane.Press(drag.Press{Action: drag.Shift, Gear: gears + 1}), sim.ErrInvalid)
	}
}

func TestTheSpeedTrapAveragesTheLast66Feet(t *testing.T) {
	const feet66 = 66 * 0.3048
	plain, config := good.drive(), drag.DefaultConfig()
	config.SpeedTrap = true
	lane := must(drag.NewLane(config))
	lane.SetLights(plain.Dash().Lights)
	for _, p := range plain.Presses() {
		require.NoError(t, lane.Press(p))
	}
	var sum, samples float64
	for now := green; !lane.Dash().Done; now += ms {
		lane.AdvanceTo(now)
		if d := lane.Dash(); d.Distance >= drag.Length-feet66 {
			sum, samples = sum+d.Speed, samples+1
		}
	}
	got, want := lane.Slip(), plain.Slip()
	assert.InDelta(t, sum/samples, got.TrapSpeed, 0.005)
	assert.Less(t, got.TrapSpeed, want.TrapSpeed-0.1)
	got.TrapSpeed = want.TrapSpeed
	assert.Equal(t, want, got)
}

func TestBotsRaceUnderEveryOptionThroughARestore(t *testing.T) {
	for options := range 8 {
		config := league()
		config.RedLight = options&1 != 0
		config.ProTree *= time.Duration(options >> 1 & 1)
		if options&4 != 0 {
			config.Car.Gearbox = [drag.MaxGears]int{7000, 3900}
		}
		entries := func() []drag.Entry {
			return []drag.Entry{{Name: "a", Driver: must(drag.NewBot(drag.Strong, uint64(options), 0))}, {Name: "b"}}
		}
		match := must(drag.New(config, 5, entries()))
		match.Advance(2500*ms, nil)
		restored := must(drag.Restore(must(match.AppendBinary(nil)), nil, entries()))
		match.Advance(time.Hour, nil)
		restored.Advance(time.Hour, nil)
		var log drag.Log
		require.NoError(t, log.UnmarshalBinary(must(restored.Log().AppendBinary(nil))))
		require.Equal(t, match.Log(), &log)
		require.NoError(t, log.Verify())
		for _, run := range log.Runs {
			slip := run.Lanes[0].Slip
			assert.True(t, slip.Finished && slip.Reaction >= 90*ms && slip.Reaction <= 200*ms, "%d: %+v", options, slip)
			assert.InDelta(t, 5500, slip.LaunchRPM, 700, options)
			assert.True(t, run.Lanes[1].Slip.Finished)
		}
	}
}

func TestBadLeagueOptionsAreNamed(t *testing.T) {
	for cause, spoil := range map[string]func(*drag.Config){
		"ProTree is 10ms":    func(c *drag.Config) { c.ProTree = 10 * ms },
		"Gearbox, which":     func(c *drag.Config) { c.Car.Gearbox[1] = 20_000 },
		"Gearbox is empty":   func(c *drag.Config) { clear(c.Car.Gearbox[:]) },
		"ratio after a zero": func(c *drag.Config) { c.Car.Gearbox[0] = 0 },
	} {
		config := league()
		spoil(&config)
		assert.ErrorContains(t, config.Validate(), cause)
	}
}
