package raceset

import (
	"cmp"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/race"
)

// Reseat tells of a person who has taken an open seat, or a bot's, during play. See [lobby.Doorkeeper].
// The bot's car is left in the race, as nobody's.
func (h *Heat) Reseat(seat int) error {
	t := &h.state
	if seat < 0 || seat >= len(t.Drivers) || t.Drivers[seat].Occupant == lobby.Human {
		return check.First("raceset", check.Invalid("seat %d is neither open nor a bot's", seat))
	}
	if car := t.Drivers[seat].Car; car != race.NoCar {
		t.Grid[car] = lobby.NoSeat
	}
	t.Drivers[seat] = newDriver(lobby.Seat{Occupant: lobby.Human})
	return nil
}

// Hand gives a car of the race that is on to a seat that has none, and leaves whoever had
// the car without one. The car may be one that has just been added by [race.Race.Enter].
func (h *Heat) Hand(car, seat int) error {
	t := &h.state
	if !h.onTrack() {
		return check.First("raceset", check.Invalid("no race is on"))
	}
	cars := len(h.race.Specs())
	err := cmp.Or(check.Range("the car", car, 0, cars-1), check.Range("the seat", seat, 0, len(t.Drivers)-1))
	err = cmp.Or(err, check.That(h.Car(seat) == race.NoCar, "the seat has a car already"))
	if err != nil {
		return check.First("raceset", err)
	}
	h.countDriving()
	for len(t.Grid) < cars {
		t.Grid = append(t.Grid, lobby.NoSeat)
	}
	if before := t.Grid[car]; before != lobby.NoSeat {
		t.Drivers[before].Car, t.Drivers[before].Release = race.NoCar, 0
	}
	t.Grid[car], t.Drivers[seat].Car = seat, car
	h.countFromHere()
	h.giveCar(&t.Drivers[seat])
	h.tell(lobby.Event{Kind: Handed, To: lobby.Everyone, Seat: seat})
	return nil
}

// Handed is the kind of event for a Seat that has been given a car by [Heat.Hand].
const Handed lobby.EventKind = "handed"
