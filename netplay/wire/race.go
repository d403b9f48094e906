package wire

import (
	"github.com/racekit-go/racekit/netplay/internal/units"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
)

// Set is the state of a set of races.
type Set struct {
	Phase     string     `json:"phase"`
	Number    int        `json:"number"`
	Races     int        `json:"races"`
	Hosted    bool       `json:"hosted"`
	Laps      int        `json:"laps"`
	Pace      int        `json:"pace"` // percent
	TimeLeft  int64      `json:"time_left"`
	Drivers   []Driver   `json:"drivers"` // by seat
	Standings []Standing `json:"standings"`
}

// Driver is one seat of a [Set].
type Driver struct {
	Back      bool  `json:"back"`
	Ready     bool  `json:"ready"`
	Countdown int64 `json:"countdown"` // left of its own
}

// Standing is one line of a set's standings, which come leader first.
type Standing struct {
	Seat    int     `json:"seat"`
	Points  int     `json:"points"`
	Time    int64   `json:"time"`
	BestLap int64   `json:"best_lap"` // in the last race
	Races   []Score `json:"races"`
	// Unearned is set at the end for a player whose car the AI drove so much that no leaderboard takes the result.
	Unearned bool `json:"unearned,omitempty"`
}

// Score is what one race gave a driver.
type Score struct {
	Place  int   `json:"place"`
	Points int   `json:"points"`
	Time   int64 `json:"time"`
	// Estimate is set if the car did not finish, and the time is what it would have taken.
	Estimate bool `json:"estimate,omitempty"`
}

// Course comes before a race's first [Frame], and again after reconnecting.
type Course struct {
	ID       int       `json:"id"`
	Owner    bool      `json:"owner"` // clients simulate their own cars
	Green    int64     `json:"green"` // the tick
	Laps     int       `json:"laps"`  // or 0 in a timed race
	Length   int32     `json:"length"`
	Verge    string    `json:"verge"` // its surface
	Cars     []Entrant `json:"cars"`
	Sections []Section `json:"sections"`
	// Physics is for a racekit client that asked to predict.
	Physics []byte `json:"physics,omitempty"`

	// Open is a road with two ends. Its start and finish lines are at the sections Start and Finish.
	Open   bool `json:"open,omitempty"`
	Start  int  `json:"start,omitempty"`
	Finish int  `json:"finish,omitempty"`
	// Splits are where intermediate times are taken, from the start line.
	Splits []int32 `json:"splits,omitempty"`
	// Interval is how many ticks after the one before it each car starts.
	Interval int64 `json:"interval,omitempty"`
}

// Entrant is one car of a [Course].
type Entrant struct {
	Seat   int    `json:"seat"`
	Kind   string `json:"kind"`
	Length int32  `json:"length"`
	Width  int32  `json:"width"`
	Class  string `json:"class,omitempty"`
}

// Section is a slice across the track. The widths run from the centre line, and the kerb's from the road's edge.
type Section struct {
	X         int32  `json:"x"`
	Y         int32  `json:"y"`
	Heading   int32  `json:"heading"`
	Left      int32  `json:"left"`
	Right     int32  `json:"right"`
	LeftWall  int32  `json:"left_wall"`
	RightWall int32  `json:"right_wall"`
	Surface   string `json:"surface"`
	Kerb      int32  `json:"kerb"`
	Height    int32  `json:"height"`
	Bank      int32  `json:"bank"` // mm of rise for each metre to the left
	// Pit is how far beyond the road's edge a pit lane reaches, negative on the right. The first Island of that is verge.
	Pit    int32 `json:"pit,omitempty"`
	Island int32 `json:"island,omitempty"`
}

// Frame is every car at one tick. It is sent 20 times a second.
type Frame struct {
	Course   int   `json:"course"`
	Tick     int64 `json:"tick"`
	Cars     []Car `json:"cars"`
	TimeLeft int64 `json:"time_left"` // for unfinished cars, or 0 while that is not published
	Own      *Own  `json:"own,omitempty"`

	// A client that has sent a [Follow] gets these in place of Cars. Serial numbers the last of the Steps,
	// and any before that are repeats. State, if it is there, is the race after them.
	Steps  [][]byte `json:"steps,omitempty"`
	Serial int64    `json:"serial,omitempty"`
	// Acked is the number of the latest input to arrive. It is sent only where inputs can be lost.
	Acked int64  `json:"acked,omitempty"`
	State []byte `json:"state,omitempty"`
}

// The bits of a [Car]'s Flags.
const (
	CarGhost = 1 << iota
	CarFinished
	CarWrongWay
	CarBoosting
	CarComputer // the AI has it
	CarParked
)

// Car is one car of a [Frame].
type Car struct {
	Body     Body  `json:"body"`
	Distance int32 `json:"distance"` // m past the start line, laps included
	Flags    int   `json:"flags"`
	Nitro    int   `json:"nitro"` // canisters left
	Handover int   `json:"handover"`
	Gear     int   `json:"gear"`
	Revs     int32 `json:"revs"` // hundreds of rpm
	OffRoad  bool  `json:"off_road,omitempty"`
}

// Body is a car's motion. X is east, Y north, and the heading anticlockwise from east.
type Body struct {
	X       int32 `json:"x"`
	Y       int32 `json:"y"`
	Heading int32 `json:"heading"`
	VX      int32 `json:"vx"`
	VY      int32 `json:"vy"`
	Spin    int32 `json:"spin"` // hundredths of a radian a second
}

// Own is the exact state of a predicting client's car, in every fourth frame.
type Own struct {
	Vehicle []byte `json:"vehicle"`
}

// Order is the live order of the cars, leader first. It is sent when it changes.
type Order struct {
	Course int   `json:"course"`
	Cars   []int `json:"cars"`
	// By car, and 0 until it has one. For these, an order is sent at the end of each lap too.
	LastLaps []int64 `json:"last_laps,omitempty"`
	BestLaps []int64 `json:"best_laps,omitempty"`
}

// Shove is a change in velocity. In a [Report], Car is the one that was hit; in a [Message], the one that hit.
type Shove struct {
	Car   int   `json:"car"`
	VX    int32 `json:"vx"`
	VY    int32 `json:"vy"`
	Until int32 `json:"until"` // the speed in that direction beyond which it adds nothing
}

func metres(x, y int32) sim.Vec2 { return sim.Vec2{X: float64(x) / 100, Y: float64(y) / 100} }

// BodyOf rounds a body for the wire.
func BodyOf(b *physics.Body) Body {
	return Body{units.Scaled(b.Pos.X, 100), units.Scaled(b.Pos.Y, 100), units.Scaled(b.Facing.Angle(), 1000), units.Scaled(b.Vel.X, 100), units.Scaled(b.Vel.Y, 100), units.Scaled(b.Spin, 100)}
}

// Physics returns the body in SI units.
func (b Body) Physics() physics.Body {
	return physics.Body{Pos: metres(b.X, b.Y), Facing: sim.Direction(float64(b.Heading) / 1000), Vel: metres(b.VX, b.VY), Spin: float64(b.Spin) / 100}
}

// ShoveOf rounds a shove for the wire.
func ShoveOf(s race.Shove) Shove {
	return Shove{s.Car, units.Scaled(s.Vel.X, 100), units.Scaled(s.Vel.Y, 100), units.Scaled(s.Until, 100)}
}

// Race returns the shove in SI units.
func (s Shove) Race() race.Shove {
	return race.Shove{Car: s.Car, Vel: metres(s.VX, s.VY), Until: float64(s.Until) / 100}
}
