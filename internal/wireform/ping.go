package wireform

// Ping has its Sent sent straight back. It also shows that the client is still there, and says for the host's metrics how it is doing.
type Ping struct {
	Sent int64 `json:"sent"` // on any clock of the client's
	// Trip is the latest round trip that has been measured since the last ping, in ms from 1, or 0 for none.
	Trip int32 `json:"trip,omitempty"`
	// Rollbacks is how often the client has predicted its race anew since the last ping, and Redone is how many ticks that took back.
	Rollbacks int32 `json:"rollbacks,omitempty"`
	Redone    int32 `json:"redone,omitempty"`
}
