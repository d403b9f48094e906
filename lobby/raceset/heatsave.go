package raceset

import (
	"cmp"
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
	saved, err := h.take()
	if err != nil {
		return b, err
	}
	return codec.Append(b, &saved)
}

func (h *Heat) take() (_ savedHeat, err error) {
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
// If that race cannot go on, restore with the zero Parts: the seats come back without it, ready for [Heat.Run].
func (h *Heat) Restore(data []byte, parts race.Parts) (err error) {
	var saved savedHeat
	if err := codec.Decode(data, &saved); err != nil {
		return err
	}
	if err := saved.State.validate(); err != nil {
		return codec.Corrupt(err)
	}
	next := Heat{state: saved.State}
	if saved.Race != nil && parts.Track != nil {
		err = next.restoreRace(saved.Race, parts)
	}
	if err == nil {
		*h = next
	}
	return err
}

func (h *Heat) restoreRace(data []byte, parts race.Parts) error {
	r, err := race.Restore(data, parts)
	if err == nil {
		err = codec.Corrupt(checkGrid(r, h.state.Grid, len(h.state.Drivers)))
	}
	if err == nil {
		h.race = r
	}
	return err
}

// validate refuses whatever could make the heat misbehave.
func (t *heatState) validate() error {
	err := cmp.Or(
		check.Range("the authority", uint8(t.Authority), 0, uint8(Owner)),
		check.Range("the spare time", t.Spare, 0, int64(2*time.Hour)*sim.TickRate),
	)
	for _, seat := range t.Grid {
		err = cmp.Or(err, check.Range("a seat on the grid", seat, lobby.NoSeat, len(t.Drivers)-1))
	}
	for seat, d := range t.Drivers {
		err = cmp.Or(err, check.That(d.Car == slices.Index(t.Grid, seat), "a driver's car is not that of the grid"))
	}
	return check.First("raceset", err)
}
