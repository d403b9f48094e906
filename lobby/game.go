package lobby

import (
	"time"

	"github.com/racekit-go/racekit/sim"
)

// Game is what a room plays. The room calls it, and never from two goroutines. A panic
// in one of those calls closes that room alone; see [Room.Err].
//
// A game that also has a method SetHeld(bool) is told of [Room.Hold], and one with Deserted(seat int) bool
// is asked who has [Score.Quit], as a raceset.Heat is. It can also be an [Usher],
// a [Doorkeeper], a [Listener], a [Concluder], a [Reporter] and a [Recorder], and embed a [Post]. Package session says how netplay plays it.
// A game that embeds another Game keeps every ability of the inner game: see [As].
type Game interface {
	sim.Stateful
	// Start begins play. A private room calls it again each time that it plays again.
	Start(Field) error
	// Apply carries out a player's command, or refuses it and changes nothing. It
	// is called before Start too, so that a host can choose options. A command
	// from your own server, by [Room.Direct], comes from NoSeat.
	Apply(seat int, c Command) error
	// SetPresence tells of a player who drops, returns or leaves during play. A player
	// who moves to a new connection is Connected twice in a row.
	SetPresence(seat int, p Presence)
	// Advance lets time pass during play, and appends what happened. An error closes the room.
	Advance(elapsed time.Duration, events []Event) ([]Event, error)
	// Scores is nil until play is over. It has one for each seat that played. Of those with equal points, give the better first.
	Scores() []Score
}

// Command is something that a player tells a [Game]. Each game has its own.
// Give racekit's as values, not pointers.
//
// One from your own server gives a [Changed] event, unless it has a method Routine() bool that returns true.
type Command interface {
	// HostOnly reports whether the room should refuse it from anyone but its host.
	HostOnly() bool
}

// Field is who plays, and on what day.
type Field struct {
	Kind  Kind
	Day   sim.Day
	Seed  uint64 // a secret
	Seats []Seat // by number; one that is Open stays empty
	// Track is the id of the one in the mode's store to race on. If it is empty, the game races on its own.
	Track string
	// Match is the game's id, which no other has. See [Result].
	Match   string
	Players []Player // by seat; zero where there is no person
	// Skills is nil unless the room is matched by skill. It has each person's by seat, and for each bot the skill to drive at.
	Skills []int
}

// Score is how one seat did.
type Score struct {
	Seat   int
	Points int
	Time   time.Duration
	// Earned is false if the player did too little of the playing for the score to be their own, or was disqualified for a serious [Violation].
	Earned bool
	// Estimated is set if some of the Time is an estimate, as for a car that did not take the flag.
	Estimated bool `since:"3"`
	// Unranked keeps a score off the leaderboard even if it is Earned, as for a car that completed no lap.
	Unranked bool `since:"3"`
	// Skill is the one at which a bot has driven, if the game knows. People are rated only against bots that have one.
	Skill int `since:"3"`
	// Quit is set by the room, in a Rated [Result], for a person who is rated as the last: one who
	// left before the flag, abandoned the game, or is to blame for a score that is not Earned or is Unranked.
	Quit bool `since:"3"`
}
