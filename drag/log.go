package drag

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/internal/version"
	"github.com/racekit-go/racekit/sim"
)

// maxLogBytes is the largest log that is read.
const maxLogBytes = 8 << 20

var logFormat = codec.Format{Name: "drag log", Version: 2, MaxSize: maxLogBytes}

// Log is a match's scored runs, as their presses and what came of them.
type Log struct {
	Config    Config // without its Tree, as each run holds its own lights.
	Seed      uint64 // zero until the match is over
	Runs      []Run
	Standings []Standing
	Outcome   Outcome
}

// storedLog is a [Log] as it is written.
type storedLog struct {
	Config    storedConfig
	Seed      uint64
	Runs      []Run
	Standings []Standing
	Outcome   Outcome
}

// Log returns the match so far. It shares no memory with the match.
func (m *Match) Log() *Log {
	s := &m.state
	l := &Log{Config: m.config, Standings: m.Standings(), Outcome: s.Outcome}
	l.Config.Tree = nil
	if s.Phase == Over {
		l.Seed = s.Seed
	}
	for _, run := range s.Runs {
		run.Lanes = slices.Clone(run.Lanes)
		for i := range run.Lanes {
			run.Lanes[i].Presses = slices.Clone(run.Lanes[i].Presses)
		}
		l.Runs = append(l.Runs, run)
	}
	return l
}

// AppendBinary writes the log with a version and a checksum.
func (l *Log) AppendBinary(b []byte) ([]byte, error) {
	return codec.Seal(b, logFormat, &storedLog{l.Config.stored(), l.Seed, l.Runs, l.Standings, l.Outcome})
}

// UnmarshalBinary reads a log of up to 8 MiB, without verifying it.
func (l *Log) UnmarshalBinary(data []byte) error {
	var stored storedLog
	if err := codec.Open(data, logFormat, &stored); err != nil {
		return fmt.Errorf("drag: %w", err)
	}
	read := Log{stored.Config.config(), stored.Seed, stored.Runs, stored.Standings, stored.Outcome}
	if err := version.Runs(read.Config.Version); err != nil {
		return fmt.Errorf("drag: %w", err)
	}
	if err := read.validate(); err != nil {
		return codec.Corrupt(err)
	}
	*l = read
	return nil
}

// Hash digests the log's results.
func (l *Log) Hash() sim.Hash {
	h := sim.Hash(0).Int(int(l.Outcome))
	for _, run := range l.Runs {
		h = h.Uint(uint64(run.Lights.Green))
		for i := range run.Lanes {
			for _, f := range run.Lanes[i].figures() {
				h = h.Float(f.value)
			}
		}
	}
	for _, s := range l.Standings {
		h = h.Text(s.Name).Int(s.Place).Int(s.Points)
	}
	return h
}

func (l *Log) validate() error {
	names := make([]string, len(l.Standings))
	for _, s := range l.Standings {
		if s.Lane >= 0 && s.Lane < len(names) { // any other leaves a name empty
			names[s.Lane] = s.Name
		}
	}
	return cmp.Or(l.Config.validateRules(), validateNames(names), validateRuns(l.Runs, l.Config.Runs, len(names)),
		check.First("drag", check.Range("the outcome", uint8(l.Outcome), 0, uint8(Abandoned))))
}

func validateRuns(runs []Run, most, lanes int) error {
	if err := check.First("drag", check.Range("the number of runs", len(runs), 0, most)); err != nil {
		return err
	}
	for n, run := range runs {
		err := cmp.Or(
			check.That(run.Lights == run.Lights.orderly(), "its lights are out of order"),
			check.Range("its number of lanes", len(run.Lanes), MinLanes, lanes),
		)
		least := 0
		for i := range run.Lanes {
			r := &run.Lanes[i]
			err = cmp.Or(err, check.Range("a lane, of which each is in order,", r.Lane, least, lanes-1), validatePresses(r.Presses))
			least = r.Lane + 1
		}
		if err != nil {
			return fmt.Errorf("drag: run %d: %w", n+1, err)
		}
	}
	return nil
}

func validatePresses(presses []Press) error {
	err := cmp.Or(
		check.Range("the number of presses", len(presses), 0, maxPresses),
		check.That(slices.IsSortedFunc(presses, comparePresses), "the presses are out of order"),
	)
	for i := 0; err == nil && i < len(presses); i++ {
		err = presses[i].validate()
		if err == nil {
			err = millis("a press's At", presses[i].At, 0, 3*latestGreen)
		}
	}
	return err
}
