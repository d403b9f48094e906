package raceset

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
)

type savedHeat struct {
	State heatState
	Race  []byte
}

// AppendBinary saves the heat with its race.
func (h *Heat) AppendBinary(b []byte) ([]byte, error) {
	saved, err := h.snapshot()
	if err != nil {
		return b, err
	}
	return codec.Append(b, &saved)
}

func (h *Heat) snapshot() (_ savedHeat, err error) {
	h.saved = h.saved[:0]
	if h.race != nil {
		h.saved, err = h.race.AppendBinary(h.saved)
	}
	if err != nil && !h.onTrack() && h.race.Err() == nil { // a race that is over can be left out, so that the game's results are saved
		err = nil
	}
	return savedHeat{h.state, h.saved}, err
}

// Restore continues what AppendBinary saved. It gives the parts to [race.Restore], if there was a race.
// If that race cannot go on, it returns the error and changes nothing. [Heat.Resume] starts such a race again.
func (h *Heat) Restore(data []byte, parts race.Parts) error {
	saved, err := openHeat(data)
	if err != nil {
		return err
	}
	next := Heat{state: saved.State}
	if saved.Race != nil {
		if err := next.restoreRace(saved.Race, parts); err != nil {
			return err
		}
	}
	next.upgradeDriving()
	*h = next
	return nil
}

// Resume is Restore for a game that outlives a change to its tracks, vehicles or rules. It brings back the seats,
// and then the race, from the parts. If the race cannot go on in those, it calls startAgain, which should [Heat.Run] a new one.
//
// If the game has its results from the saved race, give a nil startAgain. The heat then does without a race that cannot be restored.
// After an error, throw the heat away.
func (h *Heat) Resume(data []byte, parts func() (race.Parts, error), startAgain func() error) error {
	saved, err := openHeat(data)
	if err != nil {
		return err
	}
	*h = Heat{state: saved.State}
	return h.resumeRace(saved.Race, parts, startAgain)
}

func openHeat(data []byte) (saved savedHeat, err error) {
	if err := codec.Decode(data, &saved); err != nil {
		return saved, err
	}
	return saved, codec.Corrupt(saved.State.validate())
}

func (h *Heat) resumeRace(data []byte, newParts func() (race.Parts, error), startAgain func() error) error {
	parts, err := newParts()
	built := err == nil
	if built {
		err = h.restoreRace(data, parts)
	}
	h.upgradeDriving()
	switch {
	case err == nil || startAgain == nil:
		return nil
	case errors.Is(err, sim.ErrCorrupt) || errors.Is(err, sim.ErrVersion):
		return err
	case built || errors.Is(err, sim.ErrMismatch):
		return startAgain()
	}
	return err // such as a track that could not be fetched, which is no reason to lose the race
}

func (h *Heat) restoreRace(data []byte, parts race.Parts) error {
	r, err := race.Restore(data, parts)
	if err != nil {
		return err
	}
	if err := checkGrid(r, h.state.Grid, len(h.state.Drivers)); err != nil {
		return codec.Corrupt(err)
	}
	h.race = r
	return nil
}

// validate refuses whatever could make the heat misbehave.
func (t *heatState) validate() error {
	err := cmp.Or(
		check.Range("the authority", uint8(t.Authority), 0, uint8(Engine)),
		check.Range("who simulates the bots", uint8(t.Duty.Bots), 0, uint8(StudioBots)),
		check.That(t.Duty.Seat >= lobby.NoSeat && t.Duty.Seat < max(len(t.Drivers), 1), "the bots are given to no seat"),
		check.Range("the spare time", t.Spare, 0, int64(2*time.Hour)*sim.TickRate),
	)
	for _, seat := range t.Grid {
		err = cmp.Or(err, check.Range("a seat on the grid", seat, lobby.NoSeat, len(t.Drivers)-1))
	}
	for _, v := range t.Violations {
		err = cmp.Or(err, check.Range("the seat of a violation", v.Seat, 0, len(t.Drivers)-1))
	}
	for seat, d := range t.Drivers {
		err = cmp.Or(err, check.That(d.Car == slices.Index(t.Grid, seat), "a driver's car is not that of the grid"))
	}
	return check.First("raceset", err)
}
