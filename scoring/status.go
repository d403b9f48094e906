package scoring

import "github.com/racekit-go/racekit/internal/check"

// A Status says how a car's race ended, in a result, a championship's table or a timing tower.
type Status uint8

// The statuses. A car with one of the last three scores nothing, and its place breaks no tie.
const (
	Running       Status = iota // it has not taken the flag, and was racing when last seen
	Finished                    // it took the flag
	Retired                     // it stopped, and keeps the place that its distance earned
	Disqualified                // by a ruling
	NotClassified               // it started, but did too little to be given a place
	DidNotStart                 // it was entered, but never left the grid
)

// String returns the status in lower case, as in "did not start".
func (s Status) String() string {
	return check.Name(s, "running", "finished", "retired", "disqualified", "not classified", "did not start")
}

// classified reports whether a car with this status has a place that stands.
func (s Status) classified() bool { return s < Disqualified }

// Status sums up the result's flags. Of several it gives the gravest: a car that retired
// too early to be classified is NotClassified.
func (r Result) Status() Status {
	switch {
	case r.Disqualified:
		return Disqualified
	case r.DidNotStart:
		return DidNotStart
	case r.NotClassified:
		return NotClassified
	case r.Finished:
		return Finished
	case r.Retired:
		return Retired
	}
	return Running
}
