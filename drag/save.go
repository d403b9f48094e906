package drag

import (
	"cmp"
	"fmt"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/internal/version"
	"github.com/racekit-go/racekit/sim"
)

var snapshotFormat = codec.Format{Name: "drag match", Version: 2, MaxSize: 2 * maxLogBytes}

type snapshot struct {
	Config storedConfig
	State  state
	Lights Lights
	Lanes  []savedLane
	Tree   *FullTree `since:"2"` // unless it was a studio's own

	config Config `codec:"-"` // Config in today's form, once the snapshot has been opened
}

type savedLane struct {
	Now     time.Duration
	Presses []Press
	Driver  []byte
}

// AppendBinary saves the match, its seed and its drivers, with a version and a
// checksum. It implements [sim.Stateful].
func (m *Match) AppendBinary(b []byte) ([]byte, error) {
	saved, err := m.snapshot()
	if err != nil {
		return b, err
	}
	return codec.Seal(b, snapshotFormat, saved)
}

func (m *Match) snapshot() (*snapshot, error) {
	saved := &snapshot{Config: m.config.stored(), State: m.state, Lights: m.lanes[0].lights}
	if tree, ours := m.config.Tree.(FullTree); ours {
		saved.Tree = &tree
	}
	for i, lane := range m.lanes {
		driver, err := m.drivers[i].AppendBinary(nil)
		if err != nil {
			return nil, fmt.Errorf("drag: saving lane %d: %w", i, err)
		}
		saved.Lanes = append(saved.Lanes, savedLane{lane.now, lane.presses, driver})
	}
	return saved, nil
}

// UnmarshalBinary continues a saved match, under its own version of the rules. The receiver must have
// been built from the same config and entries, with any seed, or the error matches [sim.ErrMismatch].
// To continue a match after its settings have changed, use [Restore].
func (m *Match) UnmarshalBinary(data []byte) error {
	saved, err := openSnapshot(data)
	if err != nil {
		return err
	}
	return m.restore(saved)
}

// Restore continues a saved match under the settings that it began with, whatever today's are.
// The entries must be the same. The tree is used only if the match's own could not be saved,
// as a studio's own cannot.
func Restore(data []byte, tree Tree, entries []Entry) (*Match, error) {
	saved, err := openSnapshot(data)
	if err != nil {
		return nil, err
	}
	config := saved.config
	config.Tree = tree
	if saved.Tree != nil {
		config.Tree = *saved.Tree
	}
	m, err := New(config, saved.State.Seed, entries)
	if err == nil {
		err = m.restore(saved)
	}
	if err != nil {
		return nil, err
	}
	return m, nil
}

func openSnapshot(data []byte) (*snapshot, error) {
	saved := new(snapshot)
	err := codec.Open(data, snapshotFormat, saved)
	err = cmp.Or(err, version.Runs(saved.Config.Version))
	if err != nil {
		return nil, fmt.Errorf("drag: %w", err)
	}
	saved.config = saved.Config.config()
	return saved, codec.Corrupt(saved.config.validateRules())
}

func (m *Match) restore(saved *snapshot) error {
	if difference := m.differenceFrom(saved); difference != "" {
		return fmt.Errorf("drag: %w: %s", sim.ErrMismatch, difference)
	}
	if err := saved.validate(); err != nil {
		return codec.Corrupt(err)
	}
	before, err := m.snapshot()
	if err != nil {
		return err
	}
	if err := m.restoreDrivers(saved); err != nil {
		_ = m.restoreDrivers(before) // they accept what they have just written
		return err
	}
	saved.config.Tree = m.config.Tree
	m.config, m.state = saved.config, saved.State
	for i, lane := range m.lanes {
		lane.model = newModel(&m.config)
		lane.replay(saved.Lights, saved.Lanes[i].Presses, saved.Lanes[i].Now)
	}
	return nil
}

func (m *Match) restoreDrivers(s *snapshot) error {
	for i, driver := range m.drivers {
		if err := driver.UnmarshalBinary(s.Lanes[i].Driver); err != nil {
			return fmt.Errorf("drag: restoring lane %d: %w", i, err)
		}
	}
	return nil
}

func (m *Match) differenceFrom(s *snapshot) string {
	own := m.config
	own.Tree = nil
	if !m.versionPinned {
		own.Version = s.config.Version
	}
	if own != s.config {
		return fmt.Sprintf("the Config was %+v", s.config)
	}
	if len(s.State.Seats) != len(m.lanes) || len(s.Lanes) != len(m.lanes) {
		return fmt.Sprintf("there were %d lanes, not %d", len(s.Lanes), len(m.lanes))
	}
	for i, seat := range s.State.Seats {
		if own := &m.state.Seats[i]; seat.Name != own.Name || seat.Human != own.Human {
			return fmt.Sprintf("lane %d had another entry", i)
		}
	}
	return ""
}

// validate refuses whatever could make the match misbehave.
func (s *snapshot) validate() error {
	t, c := &s.State, &s.config
	longest := [...]time.Duration{Running: 3 * latestGreen, Paused: c.Pause, Held: c.Silence, Over: 0}
	runs := c.Runs
	if t.Phase < Over {
		runs--
	}
	err := check.First("drag",
		check.Range("the phase", uint8(t.Phase), 0, uint8(Over)),
		millis("the time", t.Now, 0, longest[min(t.Phase, Over)]),
		check.Range("the spare time", t.Spare, 0, time.Millisecond),
		check.That(s.Lights == s.Lights.orderly(), "the lights are out of order"),
		validateRuns(t.Runs, runs, len(s.Lanes)),
	)
	for i, lane := range s.Lanes {
		err = cmp.Or(err, validatePresses(lane.Presses), millis("the end of a bot's cover", t.Seats[i].CoverEnded, 0, 3*latestGreen))
	}
	return err
}
