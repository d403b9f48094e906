package wire

import "github.com/racekit-go/racekit/internal/wireform"

// Match is the state of a drag match.
type Match struct {
	Phase    string        `json:"phase"`
	Run      int           `json:"run"`
	Runs     int           `json:"runs"`
	TimeLeft int64         `json:"time_left"`
	Outcome  string        `json:"outcome"`
	Dial     wireform.Dial `json:"dial"`
	Lanes    []Lane        `json:"lanes"`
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

// Strip is a drag run at one moment. It is sent 20 times a second.
type Strip struct {
	Staging int              `json:"staging"`
	Now     int32            `json:"now"`
	Lights  []int32          `json:"lights"` // the three ambers and the green, or none before the first amber
	Lanes   []Dash           `json:"lanes"`
	Presses []wireform.Press `json:"presses"` // a predicting client's own, as they were placed
}

// The bits of a [Dash]'s Flags.
const (
	DashLeft = 1 << iota
	DashDone
	DashBogging
	DashSpinning
	DashShifting
	DashShiftLight
	DashNitrousReady
	DashNitrousBurning
	DashFoul
)

// Dash is one lane of a [Strip].
type Dash struct {
	RPM      int   `json:"rpm"`
	Gear     int   `json:"gear"`
	Flags    int   `json:"flags"`
	Speed    int32 `json:"speed"`
	Distance int32 `json:"distance"`
}
