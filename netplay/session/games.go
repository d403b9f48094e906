package session

import (
	"github.com/racekit-go/racekit/drag"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/race"
)

// RaceGame is a [lobby.Game] that runs races. Its clients get the course, frames, the order, the
// race's events and prediction, and its Apply gets their commands as those of package raceset.
// A game that embeds a [raceset.Heat] or a [raceset.Set] is one.
type RaceGame interface {
	// Race returns the race that is on, or nil. Clients are sent a new course whenever it is another.
	Race() *race.Race
	// RaceEvents appends the race's events since the last call.
	RaceEvents([]race.Event) []race.Event
	// Car returns a seat's car in that race, or [race.NoCar].
	Car(seat int) int
	// Authority says who simulates the players' cars.
	Authority() raceset.Authority
}

// DragGame is a [lobby.Game] that runs a drag match, as a game that embeds a dragmatch.Game does.
type DragGame interface {
	Config() drag.Config
	Match() *drag.Match
	Lane(seat int) int
}

// CustomGame is a [lobby.Game] with commands and a view of its own. It may be a [RaceGame] or a
// [DragGame] as well. For a one-off notice, embed a [lobby.Post].
type CustomGame interface {
	// Decode reads a request's Custom part.
	Decode(data []byte) (lobby.Command, error)
	// AppendView appends what a seat is to be sent: with each state, and during play up to 20 times a second, if it has changed.
	// For a spectator the seat is [lobby.NoSeat].
	AppendView(b []byte, seat int) []byte
}

// setViewer is a game with phases and standings to show, as a set has.
type setViewer interface{ View(*raceset.View) }

// wrapper gives a game's abilities method by method, as a game that embeds a [lobby.Game] may change
// any one of them and leave the rest to the inner game.
type wrapper struct{ game lobby.Game }

// abilityOf returns a game as a [RaceGame], a [DragGame] or a [CustomGame], if it or a game that it embeds is that.
func abilityOf[T any](game lobby.Game) (ability T, ok bool) {
	if own, ok := game.(T); ok {
		return own, true
	}
	if _, ok := lobby.As[T](game); !ok {
		return ability, false
	}
	return any(wrapper{game}).(T), true
}

func method[T any](w wrapper) T {
	found, _ := lobby.As[T](w.game)
	return found
}

func (w wrapper) Race() *race.Race { return method[interface{ Race() *race.Race }](w).Race() }

func (w wrapper) RaceEvents(events []race.Event) []race.Event {
	return method[interface {
		RaceEvents([]race.Event) []race.Event
	}](w).RaceEvents(events)
}

func (w wrapper) Car(seat int) int { return method[interface{ Car(int) int }](w).Car(seat) }

func (w wrapper) Authority() raceset.Authority {
	return method[interface{ Authority() raceset.Authority }](w).Authority()
}

func (w wrapper) Config() drag.Config { return method[interface{ Config() drag.Config }](w).Config() }

func (w wrapper) Match() *drag.Match { return method[interface{ Match() *drag.Match }](w).Match() }

func (w wrapper) Lane(seat int) int { return method[interface{ Lane(int) int }](w).Lane(seat) }

func (w wrapper) Decode(data []byte) (lobby.Command, error) {
	return method[interface {
		Decode([]byte) (lobby.Command, error)
	}](w).Decode(data)
}

func (w wrapper) AppendView(b []byte, seat int) []byte {
	return method[interface{ AppendView([]byte, int) []byte }](w).AppendView(b, seat)
}
