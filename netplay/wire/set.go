package wire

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
	// Unearned is set at the end for a player who drove so little that no leaderboard takes the result.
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
