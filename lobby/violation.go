package lobby

import (
	"slices"

	"github.com/racekit-go/racekit/scoring"
)

// Violation is something that a client reported of a car, and that the car could not have done.
type Violation struct {
	// Match is as in the game's [Result], and Number counts its violations from 0. Together they name this one.
	Match  string
	Number int

	Race int // counts the game's races from 1, with every restart
	scoring.Violation

	// Seat has the car, and Reporter is the seat that reported it, or NoSeat for your own server. They differ for a bot.
	Seat, Reporter int
	Player         string // the id of the Reporter's player
}

// Violations returns those of the latest game so far, from the one with a given Number on. They come from a game that has
// a method Violations() []Violation, as one that embeds a raceset.Heat does. The room fills in their Match, Number and Player.
func (r *Room) Violations(from int) []Violation {
	game, ok := ability[interface{ Violations() []Violation }](r)
	if !ok || r.panicked {
		return nil
	}
	defer r.contain()
	all := game.Violations()
	if from < 0 || from >= len(all) {
		return nil
	}
	found := slices.Clone(all[from:])
	for i := range found {
		v := &found[i]
		v.Match, v.Number = r.state.Match, from+i
		if v.Reporter >= 0 && v.Reporter < len(r.state.Seats) {
			v.Player = r.state.Seats[v.Reporter].Player.ID
		}
	}
	return found
}
