package wireform

import (
	"time"

	"github.com/racekit-go/racekit/drag"
	"github.com/racekit-go/racekit/internal/units"
)

// Match is the state of a drag match.
type Match struct {
	Phase    string `json:"phase"`
	Run      int    `json:"run"`
	Runs     int    `json:"runs"`
	TimeLeft int64  `json:"time_left"`
	Outcome  string `json:"outcome"`
	Dial     Dial   `json:"dial"`
	Lanes    []Lane `json:"lanes"`
	// Physics is for a racekit client.
	Physics []byte `json:"physics,omitempty"`
	// RedLight is set if a car leaves by a shift, which before the green is a foul.
	RedLight bool `json:"red_light,omitempty"`
	// ProTree is the time from the ambers, which light together, to the green. It is 0 for a full tree.
	ProTree int32 `json:"pro_tree,omitempty"`
	// SpeedTrap is set if trap speeds are averaged over the last 66 feet.
	SpeedTrap bool `json:"speed_trap,omitempty"`
	// Gears is how many the car has, or 0 for the usual five.
	Gears int `json:"gears,omitempty"`
}

// Lane is one car of a [Match].
type Lane struct {
	Seat   int   `json:"seat"`
	Place  int   `json:"place"`
	Points int   `json:"points"`
	Out    bool  `json:"out"`
	Slip   *Slip `json:"slip,omitempty"` // of the last run to be scored
}

// Slip is a time slip. A mark that was not reached is 0. The reaction is negative for a red light.
type Slip struct {
	Place       int   `json:"place"`
	Points      int   `json:"points"`
	Left        bool  `json:"left"`
	Reaction    int64 `json:"reaction"`
	Feet60      int64 `json:"feet_60"`
	Feet330     int64 `json:"feet_330"`
	Eighth      int64 `json:"eighth"`
	EighthSpeed int32 `json:"eighth_speed"`
	Feet1000    int64 `json:"feet_1000"`
	ET          int64 `json:"et"`
	TrapSpeed   int32 `json:"trap_speed"`
	Margin      int64 `json:"margin"`
}

// SlipOf rounds a car's result for the wire.
func SlipOf(r *drag.Result) *Slip {
	s := &r.Slip
	return &Slip{
		Place: r.Place, Points: r.Points, Left: s.Left, Reaction: s.Reaction.Milliseconds(), Feet60: s.Feet60.Milliseconds(), Feet330: s.Feet330.Milliseconds(),
		Eighth: s.Eighth.Milliseconds(), EighthSpeed: units.Scaled(s.EighthSpeed, 100), Feet1000: s.Feet1000.Milliseconds(),
		ET: s.ET.Milliseconds(), TrapSpeed: units.Scaled(s.TrapSpeed, 100), Margin: r.Margin.Milliseconds(),
	}
}

func (s *Slip) result(lane int) drag.Result {
	return drag.Result{
		Lane: lane, Place: s.Place, Points: s.Points, Margin: millis(s.Margin),
		Slip: drag.Slip{
			Left: s.Left, Finished: s.ET > 0, Reaction: millis(s.Reaction),
			Feet60: millis(s.Feet60), Feet330: millis(s.Feet330), Eighth: millis(s.Eighth), Feet1000: millis(s.Feet1000), ET: millis(s.ET),
			EighthSpeed: float64(s.EighthSpeed) / 100, TrapSpeed: float64(s.TrapSpeed) / 100,
		},
	}
}

// AppendResults appends what each car did in the last run to be scored.
func (m *Match) AppendResults(results []drag.Result) []drag.Result {
	for i, lane := range m.Lanes {
		if lane.Slip != nil {
			results = append(results, lane.Slip.result(i))
		}
	}
	return results
}

// Fill sets what the match tells of a view, whose Lanes must be there already.
func (m *Match) Fill(v *drag.View) {
	v.Phase, v.Outcome = named(m.Phase, drag.Over), named(m.Outcome, drag.Abandoned)
	v.Run, v.TimeLeft = m.Run, millis(m.TimeLeft)
	for i, lane := range m.Lanes[:min(len(m.Lanes), len(v.Lanes))] {
		v.Lanes[i].Standing = drag.Standing{Lane: i, Place: lane.Place, Points: lane.Points, Out: lane.Out}
	}
}

// named returns the value, up to last, that has a name. It returns zero if none has.
func named[T interface {
	~uint8
	String() string
}](name string, last T) T {
	for value := range last + 1 {
		if value.String() == name {
			return value
		}
	}
	return 0
}

func millis[T int32 | int64](ms T) time.Duration { return time.Duration(ms) * time.Millisecond }
