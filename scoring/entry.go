package scoring

import (
	"cmp"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/sim"
)

// MaxPlayerBytes is the longest player id.
const MaxPlayerBytes = 256

// An Entry is one player's result on one leaderboard.
type Entry struct {
	Day    sim.Day // whose tracks were raced; [Boards] keeps it, and makes no use of it
	Player string  // an opaque id
	Name   string  // empty until the player gives one
	Points int
	Time   time.Duration
	At     time.Time // when the result was achieved; a board keeps it in UTC, to the millisecond
	// Estimated is set if some of Time was not driven, but worked out for a race that the player
	// did not finish. Show such a time as an estimate. It makes no difference to the order.
	Estimated bool
}

// CompareEntries is the order of a leaderboard: most points, then the lower time,
// then the earlier result, and last the player's id.
func CompareEntries(a, b Entry) int {
	if order := cmp.Or(cmp.Compare(b.Points, a.Points), cmp.Compare(a.Time, b.Time)); order != 0 {
		return order // nearly always, and without reading the ids
	}
	return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.Player, b.Player))
}

// Validate reports the first value that is out of range.
func (e Entry) Validate() error {
	const lastDay = 2_932_896 // 9999-12-31
	return check.First("scoring: Entry",
		check.Range("Day", int32(e.Day), 0, lastDay),
		check.Range("the length of Player", len(e.Player), 1, MaxPlayerBytes),
		check.Range("Points", e.Points, -1e9, 1e9),
		check.That(e.Time >= 0, "Time is negative"),
		check.Range("the year of At", e.At.Year(), 0, 9999),
	)
}

// A Placing is an entry and its rank, from 1.
type Placing struct {
	Rank int
	Entry
}
