package lobby

import "time"

// StartRule decides when a waiting room starts. It has no state.
type StartRule interface {
	// StartsIn returns how long is left if nothing changes, or false for not until something does.
	StartsIn(Wait) (left time.Duration, due bool)
}

// Wait is what a [StartRule] knows of a waiting room.
type Wait struct {
	SinceOpening, SinceArrival time.Duration
	People, Seats              int
	// Asked is set once the host, or in a room without one anybody, has called [Room.Start].
	Asked bool
}

// Timer starts a room when either time has passed, when it is full, or when asked. The zero Timer starts it at once.
type Timer struct {
	AfterArrival time.Duration // of the latest player
	AfterOpening time.Duration
}

// StartsIn implements [StartRule].
func (t Timer) StartsIn(w Wait) (time.Duration, bool) {
	if w.Asked || w.People == w.Seats {
		return 0, true
	}
	return min(t.AfterArrival-w.SinceArrival, t.AfterOpening-w.SinceOpening), true
}

// OnRequest starts a room only when asked.
type OnRequest struct{}

// StartsIn implements [StartRule].
func (OnRequest) StartsIn(w Wait) (time.Duration, bool) { return 0, w.Asked }
