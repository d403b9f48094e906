package replica_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/drag"
	"github.com/racekit-go/racekit/lobby/dragmatch"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay/replica"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/race/rules"
)

// exchange is all that a server sent one replica, up to a little after the green.
type exchange struct {
	config   replica.Config
	messages [][]byte
}

func exchanges(tb testing.TB) (all []exchange) {
	brief := func(change func(*raceset.Config)) *rig {
		config := ring(50, 1)
		config.Race.Countdown = 100 * ms
		change(&config)
		return newRace(tb, config)
	}
	trucks := func(*raceset.Config) {}
	cars := func(c *raceset.Config) {
		c.NewVehicle = func() (physics.Vehicle, error) { return physics.NewCar(physics.RacerCar()) }
	}
	engines := func(c *raceset.Config) {
		c.Authority, c.NewDriver, c.BumpCutOver = raceset.Engine, nil, 0
		c.NewVehicle = func() (physics.Vehicle, error) { return physics.NewProxy(physics.DefaultProxyConfig()) }
	}
	for _, scene := range []struct {
		rig    *rig
		change func(*player, *replica.Config)
	}{
		{brief(trucks), datagrams},
		{brief(cars), datagrams},
		{brief(cars), inThePast},
		{brief(trucks), func(_ *player, c *replica.Config) { c.PredictAll, c.Encoding = false, wire.JSON }},
		{brief(func(c *raceset.Config) { c.Authority = raceset.Owner }), datagrams},
		{brief(engines), func(_ *player, c *replica.Config) { c.Engine = true }},
		{newRig(tb, dragmatch.Mode("", drag.DefaultConfig())), datagrams},
	} {
		var e exchange
		p := scene.rig.join(wire.JoinHost, 0, scene.change, func(_ *player, c *replica.Config) { e.config = *c })
		scene.rig.join(wire.JoinCode, 0, func(_ *player, c *replica.Config) { c.Engine = e.config.Engine })
		require.NoError(tb, p.Send(wire.Request{Command: &wire.Command{Kind: wire.CommandStart}}))
		scene.rig.play(400 * ms)
		require.True(tb, p.view.Track != nil || p.view.MatchConfig != nil)
		e.messages = p.received
		all = append(all, e)
	}
	return all
}

// metered is a rule that counts the steps of the races that it is in.
type metered struct {
	*horn
	steps *int
}

func (m *metered) After(*race.Tower) { *m.steps++ }

// play gives a replica the exchange with one message replaced, and fails if it panics or does unbounded work.
func (e exchange) play(t *testing.T, at int, message []byte, pause time.Duration) {
	const mostSteps, mostTasks = 240 + 121 + 400, 8 // for one message and one picture
	var steps int
	e.config.Rulebook = rules.Book(func() rules.Based { return &metered{newHorn().(*horn), &steps} })
	r := must(replica.New(e.config))
	require.NoError(t, r.Join(wire.Join{Way: wire.JoinHost}))
	r.Advance(0)
	r.Opened(0, "", true)
	var v replica.View
	var now time.Duration
	for i, data := range e.messages {
		now += 20 * ms
		if i == at {
			data, now = message, now+pause
		}
		steps = 0
		r.Receive(now, data)
		_ = r.Drive(physics.Input{Throttle: physics.Full, Steer: int8(i)})
		r.Advance(now)
		_ = r.Press(drag.Shift, 0)
		r.View(&v)
		for _, car := range v.Yours {
			seen := &v.Race.Cars[car]
			_ = r.Report(car, race.Report{Handover: seen.Handover, Tick: v.Race.Tick, Pose: seen.Pose})
		}
		tasks := 0
		for r.Next().Kind != replica.Idle {
			tasks++
		}
		if err := r.Err(); err != nil {
			require.ErrorAs(t, err, new(*wire.Error), "only a refusal closes it")
		}
		if steps > mostSteps || tasks > mostTasks {
			t.Fatalf("message %d led to %d steps and %d tasks", i, steps, tasks)
		}
		if v.Track != nil && (v.Car >= len(v.Race.Cars) || len(v.Away) != len(v.Race.Cars) || slices.ContainsFunc(v.Race.Order, func(car int) bool { return car < 0 || car >= len(v.Race.Cars) })) {
			t.Fatalf("after message %d, the view names a car that it does not have", i)
		}
	}
}

func FuzzReceive(f *testing.F) {
	all := exchanges(f)
	for scene, e := range all {
		for at, message := range e.messages {
			f.Add(uint8(scene), uint8(at), uint8(0), message)
		}
	}
	f.Fuzz(func(t *testing.T, scene, at, pause uint8, message []byte) {
		e := all[int(scene)%len(all)]
		e.play(t, int(at)%len(e.messages), message, time.Duration(pause)*10*ms)
	})
}
