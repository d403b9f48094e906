package raceset

import (
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/race"
)

// lapParts is a distance, in parts of a lap. Driving is counted by distance, so that
// time spent standing still earns a player nothing of what the AI does later.
type lapParts int64

const partsPerLap = 2000

// counting says which sessions a heat counts its players' driving in.
type counting uint8

const (
	byTicks      counting = iota // see oldheat.go
	everySession                 // as each so far has been ranked by best lap
	racesOnly
)

// Driven returns how many laps a seat's player has driven, and how many the AI has driven for them.
// Once the game has had a race, a session that is ranked by best lap counts for neither.
func (h *Heat) Driven(seat int) (own, covered float64) {
	if seat < 0 || seat >= len(h.state.Drivers) {
		return 0, 0
	}
	d := h.state.Drivers[seat]
	if h.onTrack() {
		h.count(&d, h.look())
	}
	return float64(float64(max(d.Own, 0)) / partsPerLap), float64(float64(max(d.Covered, 0)) / partsPerLap)
}

// Earned reports whether a seat's player has driven at least as far as the AI has for them, and has
// not been disqualified for a serious violation. See [lobby.Score].
func (h *Heat) Earned(seat int) bool {
	own, covered := h.Driven(seat)
	return seat >= 0 && seat < len(h.state.Drivers) && own >= covered && !h.state.Drivers[seat].Cheated
}

// Deserted reports whether a seat's player was away when their car last raced. One who took the flag and then left was not.
func (h *Heat) Deserted(seat int) bool {
	return seat >= 0 && seat < len(h.state.Drivers) && h.state.Drivers[seat].Deserted
}

// noteDesertion is for a person who has just been given a car, or has come or gone.
func (h *Heat) noteDesertion(d *driver) {
	if d.Deserted != d.connected() { // which is as it should be, and spares a view
		return
	}
	if car := &h.look().Cars[d.Car]; !car.Finished && !car.Retired {
		d.Deserted = !d.connected()
	}
}

// count adds what a driver's car has done since it was last counted. The heat's view must be fresh.
func (h *Heat) count(d *driver, view *race.View) {
	if !d.hasCar() || d.Done || h.state.Counting == racesOnly && h.race.Config().ByBestLap {
		return
	}
	reached := h.reached(view, d.Car)
	if d.connected() {
		d.Own += reached - d.Counted
	} else {
		d.Covered += reached - d.Counted
	}
	d.Counted = reached
}

// hasCar reports whether the driver is a person with a car in the race.
func (d *driver) hasCar() bool { return d.Occupant == lobby.Human && d.Car != race.NoCar }

// look returns a new view of the race. A heat seldom needs one, so it keeps none for this: that would be a twentieth of a room's memory.
func (h *Heat) look() *race.View {
	view := new(race.View)
	h.race.View(view)
	return view
}

// reached returns how far round the race a car is in a view.
func (h *Heat) reached(view *race.View, car int) lapParts {
	return lapParts(view.Cars[car].Distance / h.race.Track().Length() * partsPerLap)
}

// countDriving counts for every driver. Call it before a car changes hands, and as its race ends.
func (h *Heat) countDriving() {
	if h.race == nil {
		return
	}
	view := h.look()
	for i := range h.state.Drivers {
		h.count(&h.state.Drivers[i], view)
	}
}

// beginCounting is for a race that has just been put on. The first that is not ranked by best lap wipes out the practice before it.
func (h *Heat) beginCounting() {
	t := &h.state
	if t.Counting != racesOnly && !h.race.Config().ByBestLap {
		t.Counting = racesOnly
		for i := range t.Drivers {
			t.Drivers[i].Own, t.Drivers[i].Covered = 0, 0
		}
	}
	h.countFromHere()
}

// countFromHere has each driver's count go on from where their car is now.
func (h *Heat) countFromHere() {
	view := h.look()
	for i := range h.state.Drivers {
		if d := &h.state.Drivers[i]; d.hasCar() {
			d.Counted = h.reached(view, d.Car)
		}
	}
}
