package timing

import (
	"fmt"
	"time"

	"github.com/racekit-go/racekit/internal/codec"
)

var format = codec.Format{Name: "timing", Version: 2, MaxSize: 32 << 20}

// saved is all that a session was told.
type saved struct {
	Config         Config
	Cars           []entry
	Flagged, Ended time.Duration
}

// AppendBinary writes the session with a version and a checksum. Sessions that
// were told the same write the same bytes.
func (s *Session) AppendBinary(b []byte) ([]byte, error) {
	s.settle()
	state := saved{s.config, make([]entry, len(s.cars)), s.flagged, s.ended}
	for i, c := range s.cars {
		state.Cars[i] = c.entry
	}
	return codec.Seal(b, format, &state)
}

// UnmarshalBinary replaces the session, which may be the zero Session, with a saved one.
// Errors match sim.ErrCorrupt or sim.ErrVersion, and leave it as it was.
func (s *Session) UnmarshalBinary(data []byte) error {
	var state saved
	if err := codec.Open(data, format, &state); err != nil {
		return fmt.Errorf("timing: %w", err)
	}
	restored, err := state.session()
	if err != nil {
		return codec.Corrupt(err)
	}
	*s = *restored
	return nil
}

// session tells a new session everything again, so that it is checked as it first was.
func (state *saved) session() (*Session, error) {
	s, err := New(state.Config)
	if err == nil && state.Flagged != never {
		err = s.ShowFlag(state.Flagged)
	}
	if err == nil && state.Ended != never {
		err = s.End(state.Ended)
	}
	for i := 0; err == nil && i < len(state.Cars); i++ {
		err = s.enter(state.Cars[i])
	}
	return s, err
}

func (s *Session) enter(e entry) error {
	err := s.Add(e.Name, e.Class)
	if err == nil {
		err = s.SetPenalty(e.Name, e.Penalty)
	}
	if err == nil && e.Retired != never {
		err = s.Retire(e.Name, e.Retired)
	}
	for i := 0; err == nil && i < len(e.Marks); i++ {
		switch m := e.Marks[i]; m.Point {
		case voided:
			err = s.Void(e.Name, m.At)
		case credited:
			err = s.Credit(e.Name, m.Laps, m.At)
		default:
			err = s.Cross(e.Name, m.Point, m.At)
		}
	}
	return err
}
