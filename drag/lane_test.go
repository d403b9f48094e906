package drag_test

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/drag"
	"github.com/racekit-go/racekit/sim"
)

const (
	ms    = time.Millisecond
	green = 4 * time.Second
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func staged() *drag.Lane {
	lane := must(drag.NewLane(drag.DefaultConfig()))
	lane.SetLights(drag.Lights{Ambers: [3]time.Duration{2500 * ms, 3000 * ms, 3500 * ms}, Green: green})
	return lane
}

func press(lane *drag.Lane, at time.Duration, action drag.Action) {
	if err := lane.Press(drag.Press{At: at, Action: action}); err != nil {
		panic(err)
	}
}

// launched returns a lane that leaves on the green with the given revs.
func launched(rpm int) *drag.Lane {
	lane := staged()
	press(lane, green-time.Duration(rpm-1000)/5*ms, drag.ThrottleDown)
	return lane
}

// strategy is a way to drive a run. The shot is fired a delay after its gear engages.
type strategy struct {
	launch  int
	shifts  [4]int
	nitrous int
	delay   time.Duration
}

func at(rpm int) [4]int { return [4]int{rpm, rpm, rpm, rpm} }

var good = strategy{launch: 5500, shifts: at(6600), nitrous: 3}

func (s strategy) drive() *drag.Lane {
	lane := launched(s.launch)
	for now := green; ; now += ms {
		lane.AdvanceTo(now)
		switch d := lane.Dash(); {
		case d.Done:
			return lane
		case !d.Left || d.Shifting:
		case d.Gear < d.Gears && d.RPM >= s.shifts[d.Gear-1]:
			press(lane, now, drag.Shift)
		case d.Gear == s.nitrous:
			press(lane, now+s.delay, drag.Nitrous)
			s.nitrous = 0
		}
	}
}

func (s strategy) et() float64 {
	if slip := s.drive().Slip(); slip.Finished {
		return slip.ET.Seconds()
	}
	return math.Inf(1)
}

func TestAGoodRunTakesElevenAndAQuarterSeconds(t *testing.T) {
	slip := good.drive().Slip()
	t.Logf("%+v", slip)
	assert.InDelta(t, 11.25, slip.ET.Seconds(), 0.1)
	assert.InDelta(t, 200, slip.TrapSpeed*3.6, 10)
	assert.IsIncreasing(t, []time.Duration{0, slip.Feet60, slip.Feet330, slip.Eighth, slip.Feet1000, slip.ET})
	assert.InDelta(t, math.Sqrt(2*18.288/8.71), slip.Feet60.Seconds(), 0.02, "the first 60 ft are at the traction cap")
	assert.Less(t, slip.EighthSpeed, slip.TrapSpeed)
	assert.Equal(t, drag.Length, slip.Distance)
}

func TestEachMistakeCostsTime(t *testing.T) {
	inFirst, none := strategy{5500, at(6600), 1, 0}, strategy{5500, at(6600), 0, 0}
	for name, s := range map[string]strategy{
		"bogging": {2500, at(6600), 3, 0}, "launching on the limiter": {8000, at(6600), 3, 0},
		"changing early": {5500, at(5600), 3, 0}, "sitting on the limiter": {5500, at(8000), 3, 0},
		"nitrous in first": inFirst, "no nitrous": none,
	} {
		t.Logf("%s costs %.3f s", name, s.et()-good.et())
		assert.Greater(t, s.et(), good.et()+0.1, name)
	}
	assert.InDelta(t, none.et(), inFirst.et(), 0.05)
}

func TestNoStrategyBeatsTenPointNine(t *testing.T) {
	if testing.Short() {
		t.Skip("a long sweep on one goroutine")
	}
	random, best, bestET := sim.NewRand(1, "search", 0), good, good.et()
	for try := range 1500 {
		s := best // half the tries climb from the best so far, and half start anywhere
		for range 1 + try%2*8 {
			switch k := random.IntN(6); k {
			case 4:
				s.launch = 1000 + random.IntN(7001)
			case 5:
				s.nitrous, s.delay = 1+random.IntN(5), time.Duration(random.IntN(2000))*ms
			default:
				s.shifts[k] = 5000 + random.IntN(3100)
			}
		}
		if et := s.et(); et < bestET {
			best, bestET = s, et
		}
	}
	t.Logf("%.3f s by %+v", bestET, best)
	assert.GreaterOrEqual(t, bestET, 10.9)
}

func dashAt(lane *drag.Lane, moment time.Duration) drag.Dash {
	lane.AdvanceTo(moment)
	return lane.Dash()
}

func TestRevsRiseToTheLimiterAndFallToIdle(t *testing.T) {
	lane := staged()
	press(lane, 0, drag.ThrottleDown)
	press(lane, 2000*ms, drag.ThrottleUp)
	var revs []int
	for _, moment := range []time.Duration{0, 200, 1900, 2500, 3900} {
		revs = append(revs, dashAt(lane, moment*ms).RPM)
	}
	assert.Equal(t, []int{1000, 2000, 8000, 6000, 1000}, revs)
}

func TestTheCarIsHeldUntilGreenAndLaunchesOnTheRevsAtGreen(t *testing.T) {
	lane := launched(5000)
	assert.False(t, dashAt(lane, green).Left)
	assert.True(t, dashAt(lane, green+ms).Left)
	assert.Zero(t, lane.Slip().Reaction)

	quick, slow := good.drive(), launched(5500)
	press(slow, green, drag.ThrottleUp)
	press(slow, green+900*ms, drag.ThrottleDown)
	for _, p := range quick.Presses()[1:] {
		press(slow, p.At+900*ms, p.Action)
	}
	slow.AdvanceTo(time.Minute)
	want := quick.Slip()
	want.Reaction = 900 * ms
	assert.Equal(t, want, slow.Slip(), "a slow reaction leaves the ET alone")
}

func TestALaunchIsCleanFrom3000To6200(t *testing.T) {
	trouble := func(rpm int) (bog, spin time.Duration) {
		lane := launched(rpm)
		for now := green + ms; now < green+2*time.Second; now += ms {
			if d := dashAt(lane, now); d.Bogging {
				bog = now + ms - green
			} else if d.Spinning {
				spin = now + ms - green
			}
		}
		return bog, spin
	}
	for rpm, want := range map[int][2]time.Duration{2995: {600 * ms, 0}, 3000: {}, 6200: {}, 6205: {0, 3 * ms}, 7100: {0, 600 * ms}, 8000: {0, 1200 * ms}} {
		bog, spin := trouble(rpm)
		assert.Equal(t, want, [2]time.Duration{bog, spin}, rpm)
	}
}

func TestGearsGoUpOnlyAndPressesDuringAChangeAreIgnored(t *testing.T) {
	lane, change := launched(5000), green+2*time.Second
	press(lane, green-ms, drag.Shift)
	press(lane, change, drag.Shift)
	press(lane, change+109*ms, drag.Shift)
	press(lane, change+109*ms, drag.Nitrous)
	d := dashAt(lane, change+110*ms)
	assert.Equal(t, 2, d.Gear)
	assert.True(t, d.NitrousReady)
	require.NoError(t, lane.Press(drag.Press{At: change + 110*ms, Action: drag.Shift, Gear: 4}))
	require.NoError(t, lane.Press(drag.Press{At: change + 500*ms, Action: drag.Shift, Gear: 3}))
	assert.Equal(t, 4, dashAt(lane, change+time.Second).Gear)
}

func TestTheShiftLightComesOnAt6600ButNeverInFifth(t *testing.T) {
	config := drag.DefaultConfig()
	config.Car.Gearbox[4] = config.Car.Gearbox[3]
	lane, fifthPastIt := must(drag.NewLane(config)), false
	lane.SetLights(drag.Lights{Green: green})
	for _, p := range good.drive().Presses() {
		press(lane, p.At+50*ms, p.Action)
	}
	for d := dashAt(lane, green+ms); !d.Done; d = dashAt(lane, d.Now+ms) {
		require.Equal(t, d.RPM >= 6600 && d.Gear < 5 && !d.Shifting, d.ShiftLight)
		fifthPastIt = fifthPastIt || d.Gear == 5 && d.RPM > 6600
	}
	assert.True(t, fifthPastIt)
}

func TestNitrousIsOneShotOfTwoSeconds(t *testing.T) {
	lane := launched(5000)
	press(lane, green+time.Second, drag.Nitrous)
	press(lane, green+4*time.Second, drag.Nitrous)
	assert.Equal(t, ms, dashAt(lane, green+2999*ms).NitrousLeft)
	assert.Zero(t, dashAt(lane, green+4100*ms).NitrousLeft)
}

func TestARunStopsTwentySecondsAfterGreen(t *testing.T) {
	lane := staged()
	press(lane, green+15*time.Second, drag.ThrottleDown)
	assert.False(t, dashAt(lane, green+20*time.Second-ms).Done)
	stopped := dashAt(lane, green+20*time.Second)
	assert.True(t, stopped.Done)
	assert.Equal(t, stopped.Distance, dashAt(lane, time.Hour).Distance)
	assert.False(t, lane.Slip().Finished)
}

func TestAClientsLaneMayLearnOfTheLightsAndPressesLate(t *testing.T) {
	server, client := good.drive(), must(drag.NewLane(drag.DefaultConfig()))
	client.AdvanceTo(server.Dash().Now)
	for _, p := range server.Presses() {
		require.NoError(t, client.Press(p))
	}
	assert.False(t, client.Dash().Left)
	client.SetLights(server.Dash().Lights)
	assert.Equal(t, server.Dash(), client.Dash())
}

func BenchmarkRun(b *testing.B) {
	lane := good.drive()
	for b.Loop() {
		lane.AdvanceTo(0)
		lane.AdvanceTo(time.Minute)
	}
}
