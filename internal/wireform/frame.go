package wireform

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
