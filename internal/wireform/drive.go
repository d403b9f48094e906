package wireform

// MaxInputs is the most in one [Drive].
const MaxInputs = 32

// Drive carries a car's latest inputs, the oldest first. Repeat some in case one is lost.
type Drive struct {
	Course int     `json:"course"`
	Inputs []Input `json:"inputs"`
}

// Input is the controls, which hold until the next. One whose Number is not above the last's is ignored.
type Input struct {
	Number    int64  `json:"number"` // from 1, in each course and connection
	Tick      int64  `json:"tick"`   // of the race, from which it applies; 0 for at once
	Steer     int8   `json:"steer"`
	Throttle  int8   `json:"throttle"`
	Brake     int8   `json:"brake"`
	Handbrake int8   `json:"handbrake"`
	Nitro     bool   `json:"nitro"`
	Buttons   uint16 `json:"buttons,omitempty"`
}

// Follow is for a racekit client that runs the race itself. It asks for the race's state, and for
// everybody's inputs from then on. The server sends a client the state twice a second at most.
type Follow struct {
	Course   int  `json:"course"`
	Mismatch bool `json:"mismatch"` // the client's race has gone otherwise than the server's
	Stop     bool `json:"stop"`     // go back to frames of cars
}
