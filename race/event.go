package race

import (
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
)

// EventKind says what an [Event] is. Later releases may add kinds.
type EventKind uint8

// The kinds of event, with the fields that each sets beyond Time.
const (
	Green        EventKind = iota // the countdown is over
	LapDone                       // Car, Lap, Void, LapTime, which is zero for a formation lap
	Finished                      // Car, Lap. The view already has its place.
	OrderChanged                  // the view has a new live order
	Contact                       // Car, Hit
	Respawned                     // Car
	WrongWay                      // Car
	RightWay                      // Car, which had been going the wrong way
	Ended                         // the race is over, and only [Race.Amend] changes its results
	Shoved                        // Car, Hit, Shove: an owner hit it, or a rule pushed an owner's car. Tell its own owner, if it has one.
	Ruled                         // Car, Name, Data: a [Rule] has something to tell
	Split                         // Car, Lap, Split, and in LapTime how long the lap has taken so far
	Started                       // Car, whose Interval is up
	Cut                           // Car, which has gained by leaving the road, and Cost
	Violated                      // Car, Violation: the referee has found against it
	MissedGate                    // Car, Gate, which it must go back to
	Pushed                        // Car, Push: a rule has pushed a proxy, and its engine is to apply that
)

// String returns the kind's name in lower case.
func (k EventKind) String() string {
	return check.Name(k, "green", "lap", "finished", "order", "contact", "respawned", "wrong way", "right way", "ended", "shoved", "ruled", "split", "started", "cut",
		"violated", "missed gate", "pushed")
}

// NoCar is the Car of an event that concerns the whole race.
const NoCar = -1

// Event is something that happened during a step.
type Event struct {
	Kind    EventKind
	Car     int
	Time    time.Duration // race time; a crossing's is interpolated within the tick
	Lap     int           // laps completed
	LapTime time.Duration
	Hit     physics.Hit // its actors are car numbers
	Shove   Shove       // its Car is the one that gave it

	Void       bool // the lap gained by leaving the road, and is no best lap
	Split      int  // its index
	Name, Data string
	Private    bool // it is for the player of Car alone

	Cost time.Duration // that a cut has added to the car's penalty; zero where only best laps count

	Violation scoring.Violation `since:"3"`
	Gate      int               `since:"3"` // its index among the track's Gates
	Push      sim.Vec3          `since:"3"` // the change in velocity, in the track's own axes and units
}

// noticeableHit is the closing speed, in m/s, below which cars are only leaning on each other.
const noticeableHit = 1

func appendContacts(events []Event, hits []physics.Hit, clock time.Duration) []Event {
	for i := range hits {
		if hit := &hits[i]; hit.Speed >= noticeableHit {
			events = append(events, Event{Kind: Contact, Car: hit.A, Time: clock, Hit: *hit})
		}
	}
	return events
}
