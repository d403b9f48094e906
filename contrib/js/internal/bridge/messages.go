package bridge

import (
	"time"

	"github.com/racekit-go/racekit/drag"
	"github.com/racekit-go/racekit/internal/wireform"
	"github.com/racekit-go/racekit/netplay/replica"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
)

// Request is one call from src/client.js. It has the time, and one other field.
type Request struct {
	Now time.Duration

	Start   *Settings // which comes first
	Opened  *Opened
	Lost    *string // why
	Receive []byte
	Fetched *Fetched
	Advance bool
	Close   bool

	Join       *wire.Join
	CancelJoin bool
	Send       *wire.Request
	Drive      *physics.Input
	Assist     *Assists
	Press      *Press

	View, Events, Rules, Mesh bool
	Point                     *Spot
}

// Settings are those of a [replica.Config]. Nil is the default.
type Settings struct {
	URLs           []string `json:"urls"`
	PredictAll     *bool
	Delay, Timeout *time.Duration
	Seed           uint64
}

// Opened is a connection that has been made.
type Opened struct {
	Player    string
	Datagrams bool
}

// Fetched is a mesh's file, or else why there is none.
type Fetched struct {
	File    []byte
	Failure *string
}

// Assists are racekit's default ones, or else those given.
type Assists struct {
	physics.Assists
	Default bool
}

// Press has the name of a [drag.Action].
type Press struct {
	Action string
	Gear   int
}

// Spot is a place in the track's coordinates.
type Spot struct{ Distance, Offset float64 }

// Reply answers a [Request], and tells what has happened since the last.
type Reply struct {
	Error   *wire.Error // the request was refused
	Tasks   []Task
	Notices []wire.Message
	Changed bool // the link or the room's state
	Joining bool
	Refusal *wire.Error // of the latest join
	Closed  *wire.Error

	View   *View
	Shared *Shared // with a view, if any of it has changed
	Events []race.Event
	Rules  []Rule
	Point  *Point
	Mesh   *Mesh
}

// Task is a [replica.Task].
type Task struct {
	Kind string
	URL  string
	Data []byte
}

// View is the part of a [replica.View] that changes with each picture.
type View struct {
	Link       replica.Link
	RoundTrip  time.Duration
	Error      *wire.Error
	StateAge   time.Duration
	Seat, Car  int
	Token      string
	Race       *race.View
	Predicted  bool
	Ahead      time.Duration
	Away       []bool
	Correction float64
	Mismatches int
	Strip      *wireform.Strip
	Dash       *drag.Dash
	Custom     []byte

	PredictError *wire.Error
}

// Shared is the rest of a view. Each part is nil if it has not changed.
type Shared struct {
	State  *Change[wire.State]
	Course *Change[wireform.Course]
}

// Change is a new value, which may be nil.
type Change[T any] struct{ To *T }

// Rule is a rule as it is predicted.
type Rule struct {
	Kind string
	Rule race.Rule
}

// Point is a [Spot] in the world.
type Point struct {
	Pos, Direction sim.Vec2
	Height         float64
}

// Mesh is a track's ground. For each triangle it has nine float32 in the track's own axes, a surface, and 1 if it resets a car.
type Mesh struct{ Positions, Surfaces, Resets []byte }
