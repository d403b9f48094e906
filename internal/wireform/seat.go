package wireform

// Welcome answers a wire.Hello.
type Welcome struct {
	Version int      `json:"version"`
	Modes   []string `json:"modes"`
}

// Seated says that the client has a seat, or with seat -1 that it is watching. It should forget all that it knew of any room.
type Seated struct {
	Seat  int    `json:"seat"`
	Token string `json:"token"`
	// Delay is how much later than the players a spectator is sent everything.
	Delay int64 `json:"delay,omitempty"`
}
