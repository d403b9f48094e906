package replica_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/internal/alloctest"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay/replica"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/race/rules"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/sim/mesh"
)

// recording is what one replica was given in each picture, so that it can be played again with no server.
type recording struct {
	messages [][][]byte
	inputs   []physics.Input
	ground   *mesh.Mesh // that it fetched, if any
}

// record races one player, with a round trip of 200 ms, against seven AI cars.
func record(tb testing.TB, config raceset.Config, length time.Duration) (r recording) {
	mode := raceset.Mode("", config)
	mode.Fill = true
	g := newRig(tb, mode)
	g.watch = func(p *player, messages [][]byte) {
		var in physics.Input
		if p.view.Track != nil {
			in = p.view.Race.Cars[p.view.Car].Input
		}
		r.messages, r.inputs = append(r.messages, messages), append(r.inputs, in)
	}
	ann := g.join(wire.JoinHost, 200*ms)
	g.start()
	g.play(length)
	require.True(tb, ann.view.Predicted && len(ann.view.Race.Cars) == 8 && ann.view.RoundTrip >= 200*ms)
	if road := g.race().Track(); road.IsRoute() {
		r.ground = road.Mesh()
	}
	return r
}

// rerun gives a recording to a new replica.
type rerun struct {
	recording
	*replica.Replica
	at     int
	view   replica.View
	events []race.Event
}

func (r recording) rerun() *rerun {
	config := replica.DefaultConfig("here")
	config.Rulebook = rules.Book(newHorn)
	again := &rerun{recording: r, Replica: must(replica.New(config)), events: make([]race.Event, 0, 1024)}
	_ = again.Join(wire.Join{Way: wire.JoinHost})
	for again.view.Race.Clock < 500*ms {
		again.receive()
		again.draw()
	}
	return again
}

func (r *rerun) now() time.Duration { return time.Duration(r.at+1) * sim.TickTime }

func (r *rerun) receive() {
	for _, data := range r.messages[r.at] {
		r.Receive(r.now(), data)
	}
}

func (r *rerun) draw() {
	_ = r.Drive(r.inputs[r.at])
	r.Advance(r.now())
	for task := r.Next(); task.Kind != replica.Idle; task = r.Next() {
		switch task.Kind {
		case replica.Dial:
			r.Opened(r.now(), "", false)
		case replica.Fetch:
			r.Fetched(r.now(), r.ground, nil)
		}
	}
	r.View(&r.view)
	r.events = r.Events(r.events[:0])
	r.at++
}

func fields() map[string]raceset.Config {
	trucks, cars := raceset.DefaultConfig(), raceset.CircuitConfig(physics.RacerCar())
	trucks.Race.Countdown, cars.Race.Countdown = time.Second, time.Second
	rigid := raceset.RigidConfig(physics.SportsCar())
	rigid.Race.Countdown = time.Second
	return map[string]raceset.Config{"trucks": trucks, "rigid": rigid, "cars": cars, "rules": ring(200, 9)}
}

// Only the messages allocate: those that are decoded, and those that are sent.
func TestARollbackAllocatesNothing(t *testing.T) {
	alloctest.NeedPools(t)
	for name, config := range fields() {
		recorded := record(t, config, time.Second)
		count := alloctest.Count(1, func() func() {
			r := recorded.rerun()
			for !slices.ContainsFunc(r.messages[r.at], hasSteps) {
				r.receive()
				r.draw()
			}
			r.Advance(r.now()) // which sends all that is due
			r.receive()
			return r.draw
		})
		assert.Zero(t, count, name)
	}
}

func hasSteps(data []byte) bool {
	var m wire.Message
	return m.Decode(data) == nil && m.Frame != nil && m.Frame.Steps != nil
}

// BenchmarkPicture is all that a replica does for one picture, at 200 ms with eight cars. One in three has a rollback.
func BenchmarkPicture(b *testing.B) {
	for _, name := range []string{"trucks", "cars", "rigid"} {
		recorded := record(b, fields()[name], 20*time.Second)
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			r := recorded.rerun()
			for b.Loop() {
				if r.at == len(r.messages) {
					b.StopTimer()
					require.True(b, r.view.Predicted && r.view.Mismatches == 0)
					r = recorded.rerun()
					b.StartTimer()
				}
				r.receive()
				r.draw()
			}
		})
	}
}

func TestTheTimeTakenToBuildAMeshIsNotTakenForADeadLink(t *testing.T) {
	recorded := record(t, fields()["rigid"], 0)
	r := must(replica.New(replica.DefaultConfig("here")))
	require.NoError(t, r.Join(wire.Join{Way: wire.JoinHost}))
	r.Advance(0)
	r.Opened(0, "", false)
	for _, data := range slices.Concat(recorded.messages...) {
		r.Receive(0, data)
	}
	r.Advance(0)
	r.Fetched(0, recorded.ground, nil)
	r.Advance(3 * time.Second)
	var kinds []replica.TaskKind
	for task := r.Next(); task.Kind != replica.Idle; task = r.Next() {
		kinds = append(kinds, task.Kind)
	}
	assert.Contains(t, kinds, replica.Fetch)
	assert.NotContains(t, kinds, replica.HangUp)
}
