package netplay_test

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/internal/wireform"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay/internal/physicsdata"
	"github.com/racekit-go/racekit/netplay/replica"
	"github.com/racekit-go/racekit/netplay/session"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/race/rules"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// This file records the exchange that thin clients are held to. docs/protocol.md says how to read it.

var rerecord = flag.Bool("record", false, "write "+exchangePath+" anew")

const (
	exchangePath = "testdata/engine.json"
	stepTicks    = 3
	stepTime     = 50 * ms
)

// step is one picture of the recorded client's.
type step struct {
	At      int64             `json:"at"`
	Note    string            `json:"note,omitempty"`
	Drop    bool              `json:"drop,omitempty"`
	Open    bool              `json:"open,omitempty"`
	Receive []json.RawMessage `json:"receive,omitempty"`
	Show    *shown            `json:"show,omitempty"`
	Place   []carPose         `json:"place,omitempty"`
	Events  []carEvent        `json:"events,omitempty"`
	Join    *wire.Join        `json:"join,omitempty"`
	Command *wire.Command     `json:"command,omitempty"`
	Respawn []int             `json:"respawn,omitempty"`
	Report  []carPose         `json:"report,omitempty"`
	Send    []json.RawMessage `json:"send,omitempty"`
}

// shown is what a client must make of all that it has been sent.
type shown struct {
	Phase    string    `json:"phase"`
	Clock    float64   `json:"clock,omitempty"` // ms since the race's first tick
	Yours    []int     `json:"yours,omitempty"`
	Order    []int     `json:"order,omitempty"`
	Others   []carPose `json:"others,omitempty"`
	Unearned []int     `json:"unearned,omitempty"` // seats
}

type carPose struct {
	Car     int        `json:"car"`
	Pos     [3]float64 `json:"pos"`
	Rot     [4]float64 `json:"rot"`
	Vel     [3]float64 `json:"vel"`
	Payload string     `json:"payload,omitempty"`
}

type carEvent struct {
	Car     int         `json:"car"`
	Kind    string      `json:"kind"`
	Push    *[3]float64 `json:"push,omitempty"`
	Offence string      `json:"offence,omitempty"`
	Serious bool        `json:"serious,omitempty"`
}

func rounded(x float64) float64 { return math.Round(x*1e4)/1e4 + 0 } // which leaves no negative zero

func triple(v sim.Vec3) [3]float64 { return [3]float64{rounded(v.X), rounded(v.Y), rounded(v.Z)} }

func poseOf(car int, p sim.Pose, payload race.Payload) carPose {
	rot := [4]float64{rounded(p.Rot.X), rounded(p.Rot.Y), rounded(p.Rot.Z), rounded(p.Rot.W)}
	return carPose{car, triple(p.Pos), rot, triple(p.Vel), hex.EncodeToString(wireform.TrimPayload(&payload))}
}

// written returns a message as the file has it.
func written(data []byte) json.RawMessage {
	if wireform.IsPoses(data) {
		return fmt.Appendf(nil, `"%x"`, data)
	}
	return data
}

// pad is a rule that gives every car one push.
type pad struct{ rules.Base[int, int] }

func (*pad) After(t *race.Tower) {
	for _, car := range t.Cars() {
		if t.Tick() == 150 {
			car.Push(car.View().Body.Facing.Scale(3), 0)
		}
	}
}

// studio is a room and its clients, with no goroutine or clock.
type studio struct {
	t       *testing.T
	now     time.Duration
	lobby   *lobby.Lobby
	session *session.Session
}

func newStudio(t *testing.T, mode lobby.Mode) *studio {
	return &studio{t: t, lobby: must(lobby.New(lobby.DefaultConfig(mode), rand.NewChaCha8([32]byte{}), time.Unix(0, 0)))}
}

type letter struct {
	data []byte
	due  time.Duration
}

// seatedClient is a replica that the server takes for a thin client, and its engine.
type seatedClient struct {
	*replica.Replica
	studio       *studio
	client       *session.Client // nil while it has no connection
	up, down     []letter
	upTime       time.Duration
	offlineUntil time.Duration
	dialling     bool

	view   replica.View
	engine slotCars
	step   step
}

func (s *studio) newClient(upTime time.Duration) *seatedClient {
	config := replica.DefaultConfig("here")
	config.Encoding, config.Engine = wire.JSON, true
	return &seatedClient{Replica: must(replica.New(config)), studio: s, upTime: upTime}
}

// outlet is the server's end of a client's connection.
type outlet struct{ *seatedClient }

func (outlet) Detached(error) {}

func (o outlet) Send(data []byte, _ session.Stream) {
	o.down = append(o.down, letter{data, o.studio.now + stepTime})
}

func (s *studio) due(post *[]letter) (arrived [][]byte) {
	for len(*post) > 0 && (*post)[0].due <= s.now {
		arrived, *post = append(arrived, (*post)[0].data), (*post)[1:]
	}
	return arrived
}

func (s *studio) serve(c *seatedClient) {
	for _, data := range s.due(&c.up) {
		var r wire.Request
		require.NoError(s.t, r.Decode(data))
		switch {
		case r.Hello != nil:
			c.client = &session.Client{Outlet: outlet{c}, Encoding: wire.JSON}
			c.client.Greet(r.Hello, []string{"engine"})
		case r.Ping != nil && c.client.Session() == nil:
			c.client.Send(r.Pong())
		case r.Join == nil:
			require.NoError(s.t, s.session.Handle(c.client, &r))
		case r.Join.Way == wire.JoinToken:
			s.session.Attach(c.client, must(s.lobby.Reconnect(r.Join.Token)))
		default:
			ticket := must(s.lobby.Quick(r.Join.Mode, lobby.Player{Name: r.Join.Name}))
			if s.session == nil {
				s.session = session.New(s.lobby, ticket.Room)
			}
			s.session.Attach(c.client, ticket)
		}
	}
}

// drop ends the connection at both ends, and lets no other open for a time.
func (c *seatedClient) drop(outage time.Duration) {
	c.step.Drop, c.offlineUntil = true, c.studio.now+outage
	c.up, c.down = nil, nil
	c.studio.session.Detach(c.client)
	c.Lost(c.studio.now, nil)
}

// look is the first half of a picture: it takes in what has come, and notes what that shows.
func (c *seatedClient) look() {
	now := c.studio.now
	if c.dialling && now >= c.offlineUntil {
		c.step.Open, c.dialling = true, false
		c.Opened(now, "", false)
	}
	for _, data := range c.studio.due(&c.down) {
		var m wire.Message
		require.NoError(c.studio.t, m.Decode(data))
		if m.Pong == nil {
			c.step.Receive = append(c.step.Receive, written(data))
		}
		if m.Course != nil { // which is all that a replica needs beyond what a thin client is sent
			m.Course.Physics = physicsdata.AppendCourse(nil, c.studio.session.Room().Game().(session.RaceGame).Race().Setup())
			data = must(m.Append(nil, wire.JSON))
		}
		c.Receive(now, data)
	}
	c.Advance(now)
	c.View(&c.view)
	for _, e := range c.Events(nil) {
		event := carEvent{Car: e.Car, Kind: e.Kind.String()}
		if push := triple(e.Push); e.Kind == race.Pushed {
			event.Push = &push
		} else if e.Kind == race.Violated {
			event.Kind, event.Offence, event.Serious = wireform.ViolationEvent, e.Violation.Offence.String(), e.Violation.Serious
		}
		c.step.Events = append(c.step.Events, event)
	}
}

func (c *seatedClient) show() *shown {
	v := &c.view
	if v.State == nil || v.Link == replica.Connecting {
		return nil
	}
	s := &shown{Phase: v.State.Set.Phase}
	for _, line := range v.State.Set.Standings {
		if line.Unearned {
			s.Unearned = append(s.Unearned, line.Seat)
		}
	}
	if v.Track == nil || v.Race.Phase == race.Over {
		return s
	}
	s.Clock, s.Yours, s.Order = rounded(raceClock(v).Seconds()*1000), slices.Clone(v.Yours), slices.Clone(v.Race.Order)
	for number, car := range v.Race.Cars {
		if !slices.Contains(v.Yours, number) {
			s.Others = append(s.Others, poseOf(number, car.Pose, car.Payload))
		}
	}
	return s
}

// act is the second half of a picture: the engine runs, and what is due is sent.
func (c *seatedClient) act() {
	v := &c.view
	for i := 0; i < len(v.Yours) && v.Race.Phase != race.Over && v.Link != replica.Connecting; i++ {
		car := v.Yours[i]
		report, placed := c.engine.step(v, car)
		if placed {
			c.step.Place = append(c.step.Place, poseOf(car, v.Race.Cars[car].Pose, race.Payload{}))
		}
		c.step.Report = append(c.step.Report, poseOf(car, report.Pose, report.Payload))
		require.NoError(c.studio.t, c.Report(car, report))
	}
	c.Advance(c.studio.now)
	for task := c.Next(); task.Kind != replica.Idle; task = c.Next() {
		c.dialling = c.dialling || task.Kind == replica.Dial
		if task.Kind == replica.Write {
			c.write(task.Data)
		}
	}
}

func (c *seatedClient) write(data []byte) {
	var r wire.Request
	require.NoError(c.studio.t, r.Decode(data))
	if r.Hello != nil {
		data = []byte(`{"hello":{"version":2,"player":"secret","poses":true}}`)
	}
	if r.Ping == nil {
		c.step.Send = append(c.step.Send, written(data))
	}
	c.up = append(c.up, letter{data, c.studio.now + c.upTime})
}

// recordExchange has Ann race Bob and a bot for a lap, and returns her side of it.
func recordExchange(t *testing.T) (steps []step) {
	mode := engineMode(hillRing(35, 48), 1, clientBots, func(c *raceset.Config) {
		c.NewRules = func(*track.Track, uint64) ([]race.Rule, error) {
			return []race.Rule{&pad{rules.Base[int, int]{Kind: "pad"}}}, nil
		}
	})
	mode.Seats = 3
	s := newStudio(t, mode)
	ann, bob := s.newClient(2*stepTime), s.newClient(3*stepTime)
	script := map[time.Duration]func() string{
		0: func() string {
			ann.step.Join = &wire.Join{Way: wire.JoinQuick, Mode: "engine", Name: "Ann"}
			require.NoError(t, ann.Join(*ann.step.Join))
			require.NoError(t, bob.Join(wire.Join{Way: wire.JoinQuick, Mode: "engine", Name: "Bob"}))
			return "Ann asks for a seat."
		},
		700 * ms: func() string {
			ann.step.Command = &wire.Command{Kind: wire.CommandStart}
			require.NoError(t, ann.Send(wire.Request{Command: ann.step.Command}))
			return "She starts the race, and will be given the bot."
		},
		4500 * ms: func() string {
			ann.step.Respawn = []int{ann.view.Car}
			require.NoError(t, ann.Respawn(ann.view.Car))
			return "She asks for a respawn."
		},
		5500 * ms: func() string {
			require.NoError(t, bob.Respawn(bob.view.Car))
			return "So does Bob, who must not be drawn sliding to it."
		},
		7000 * ms: func() string {
			ann.drop(time.Second)
			return "Her connection ends, and the bot passes to Bob."
		},
		10500 * ms: func() string {
			ann.engine.cars[ann.view.Car].distance += 45
			return "Her car jumps 45 m, which is a serious violation, and is retired."
		},
	}
	for ann.view.State == nil || ann.view.State.Phase != "finished" {
		require.Less(t, s.now, time.Minute)
		s.serve(ann)
		s.serve(bob)
		if s.session != nil {
			s.session.Advance(stepTicks*sim.TickTime, nil)
		}
		ann.step = step{At: s.now.Milliseconds()}
		ann.look()
		bob.look()
		if s.now%(4*stepTime) == 0 || ann.view.State != nil && ann.view.State.Phase == "finished" {
			ann.step.Show = ann.show()
		}
		if do := script[s.now]; do != nil {
			ann.step.Note = do()
			ann.View(&ann.view)
		}
		ann.act()
		bob.act()
		steps = append(steps, ann.step)
		s.now += stepTime
	}
	return steps
}

func TestTheThinClientsExchangeIsTrueToTheServer(t *testing.T) {
	steps := recordExchange(t)
	var lines [][]byte
	for _, s := range steps {
		lines = append(lines, must(json.Marshal(s)))
	}
	text := slices.Concat([]byte("[\n"), bytes.Join(lines, []byte(",\n")), []byte("\n]\n"))
	for _, wanted := range []string{`"countdown"`, `"pushed"`, `"kind":"respawned"`, `"offence":"teleport","serious":true`, `"way":"token"`, `"unearned":[0]`} {
		assert.Contains(t, string(text), wanted)
	}
	if *rerecord {
		require.NoError(t, os.WriteFile(exchangePath, text, 0o644))
	}
	var then, now any
	require.NoError(t, json.Unmarshal(must(os.ReadFile(exchangePath)), &then))
	require.NoError(t, json.Unmarshal(text, &now))
	assert.Empty(t, difference("", then, now), "if that is meant, run this test with -record, and then the thin clients' tests")
}

// difference describes the first between two JSON values, beyond the last digit that CPUs may round otherwise.
func difference(path string, then, now any) string {
	switch a := then.(type) {
	case []any:
		if b, ok := now.([]any); ok && len(a) == len(b) {
			for i := range a {
				if found := difference(fmt.Sprintf("%s[%d]", path, i), a[i], b[i]); found != "" {
					return found
				}
			}
			return ""
		}
	case map[string]any:
		if b, ok := now.(map[string]any); ok && len(a) == len(b) {
			for key := range a {
				if found := difference(path+"."+key, a[key], b[key]); found != "" {
					return found
				}
			}
			return ""
		}
	case float64:
		if b, ok := now.(float64); ok && math.Abs(a-b) < 2e-4 {
			return ""
		}
	default:
		if then == now {
			return ""
		}
	}
	return fmt.Sprintf("%s was %.300s, and is now %.300s", path, fmt.Sprint(then), fmt.Sprint(now))
}
