package wireform

// Course comes before a race's first frame, and again after reconnecting.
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

	// Engine is set if the clients' own engines simulate the cars, and report their poses.
	Engine bool `json:"engine,omitempty" since:"3"`
	// Space is the track in three dimensions. It is sent for a route, and to any client that reads poses.
	Space *Space `json:"space,omitempty" since:"3"`
	// Mesh is the hash of a route's ground, if racekit has that.
	Mesh string `json:"mesh,omitempty" since:"3"`
}

// Entrant is one car of a [Course].
type Entrant struct {
	Seat   int    `json:"seat"`
	Kind   string `json:"kind"`
	Length int32  `json:"length"`
	Width  int32  `json:"width"`
	Class  string `json:"class,omitempty"`
}
