package weekend

import (
	"slices"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/race"
)

// This file has what a weekend does as people come, go and come back: who has which car, and whose result it is.

// hasSeat reports whether a player id has a seat in the weekend, even one that they have left.
func (w *Weekend) hasSeat(id string) bool {
	return id != "" && slices.ContainsFunc(w.state.Seats, func(who seat) bool { return who.Player == id })
}

// comeBack notes that a player who had left has their seat again.
func (w *Weekend) comeBack(i int) {
	s := &w.state
	if i < 0 || i >= len(s.Seats) || !s.Seats[i].Left {
		return
	}
	s.Seats[i].Left = false
	w.findRelief(s.Seats[i].Car)
}

// GivesWay reports whether a person may take a bot's seat: see [lobby.Doorkeeper]. Bots give way, the
// last to be entered first, until the first race.
func (w *Weekend) GivesWay(seat int) bool {
	s := &w.state
	if seat < 0 || seat >= len(s.Seats) || w.hasRaced() {
		return false
	}
	return s.Seats[seat].Car == none || s.Seats[seat].Car == w.spareCar()
}

func (w *Weekend) hasRaced() bool {
	return slices.ContainsFunc(w.state.Sessions[:w.state.Number+1], func(session Session) bool { return session.Kind == Race })
}

// spareCar returns the bot's car that is next to give way to a person's, or none.
func (w *Weekend) spareCar() int {
	for index, c := range slices.Backward(w.state.Cars) {
		if !c.Human && !c.Withdrawn && !w.hasRaced() {
			return index
		}
	}
	return none
}

// makeWay withdraws the car of the bot whose seat a person has taken. If the person needs a car and the grid is still full, it withdraws another.
func (w *Weekend) makeWay(i int, p lobby.Player) {
	w.withdraw(w.state.Seats[i].Car)
	if w.drives(p) && w.carOfTeam(w.teamOf(p)) == none && w.full() {
		w.withdraw(w.spareCar())
	}
}

// withdraw takes a bot's car out of the rest of the weekend. It keeps its lines in the sessions so far.
func (w *Weekend) withdraw(index int) {
	if index == none {
		return
	}
	s, c := &w.state, &w.state.Cars[index]
	c.Withdrawn = true
	s.Seats[c.Seat].Car = none
	if number := slices.Index(s.Field, index); number != race.NoCar && w.Race() != nil {
		_ = w.Race().Retire(number) // refused if its session is over
	}
}

// earned reports whether a seat's player has a claim to the result of their car. The car must have
// completed a lap of a race, the player must have driven, and its drivers together at least as far as the AI.
func (w *Weekend) earned(seat int) bool {
	s := &w.state
	index := s.Seats[seat].Car
	if !s.Cars[index].Human {
		return w.hasLap(index)
	}
	var lead float64 // of its drivers over the AI, in laps
	for i, who := range s.Seats {
		if who.Car == index {
			own, covered := w.Driven(i)
			lead += own - covered
		}
	}
	own, _ := w.Driven(seat)
	return own > 0 && lead >= 0 && w.hasLap(index)
}

// cheated reports whether a car has a serious violation, and stands disqualified from a race or, if the weekend has none, from any session.
func (w *Weekend) cheated(index int) bool {
	s := &w.state
	if !slices.ContainsFunc(w.Violations(), func(v lobby.Violation) bool {
		return v.Serious && v.Seat < len(s.Seats) && s.Seats[v.Seat].Car == index
	}) {
		return false
	}
	for _, result := range s.Results {
		for _, r := range result.Raced {
			if r.Name == s.Cars[index].Name && r.Disqualified && (result.Kind == Race || !w.hasRaced()) {
				return true
			}
		}
	}
	return false
}

// hasLap reports whether a car has completed a lap of a race or, if the weekend has no race, of any session.
func (w *Weekend) hasLap(index int) bool {
	for _, result := range w.state.Results {
		for _, r := range result.Raced {
			if r.Name == w.state.Cars[index].Name && r.Laps+r.PenaltyLaps > 0 && (result.Kind == Race || !w.hasRaced()) {
				return true
			}
		}
	}
	return false
}

// estimated reports whether a car's time in any race is an estimate, as it did not take the flag.
func (w *Weekend) estimated(name string) bool {
	for _, result := range w.state.Results {
		for _, r := range result.Raced {
			if r.Name == name && result.Kind == Race && !r.Finished {
				return true
			}
		}
	}
	return false
}

// Conclude implements [lobby.Concluder]. It waits out no break. Each session that is left is
// ended as it begins, so the result still has a classification for every one.
func (w *Weekend) Conclude() (decided bool) {
	s := &w.state
	s.Wait, s.Ending = 0, true
	return w.Heat.Conclude() && s.Phase != Stopped
}
