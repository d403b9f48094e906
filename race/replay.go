package race

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// MaxReplayBytes is the largest replay that is read.
const MaxReplayBytes = 128 << 20

var replayFormat = codec.Format{Name: "replay", Version: 3, MaxSize: MaxReplayBytes}

// Replay is a race as its track, its settings, and every input and command. It
// needs none of the race's drivers. It never changes once it has been made or read.
type Replay struct {
	data     replayData
	rulebook Rulebook
	shelf    *shelf // nil unless it is in pieces; data is then the last one's, without its inputs and commands
}

type replayData struct {
	Setup     Setup
	Layout    track.Layout // only where it is stored, or while it lacks its mesh
	Recording recording
	Hash      sim.Hash
	Results   []scoring.Result
}

// Replay returns the race so far. It needs a call to [Race.Record] at the start, and none to [Race.TakePiece].
func (r *Race) Replay() (*Replay, error) {
	if err := r.checkRecording(); err != nil {
		return nil, err
	}
	if r.recording.Link.Number > 0 {
		return nil, fmt.Errorf("race: its recording has been taken in pieces, for OpenPieces: %w", sim.ErrPhase)
	}
	data := replayDataOf(r)
	data.Recording.Log.Bits.Bytes = slices.Clone(data.Recording.Log.Bits.Bytes) // which the race goes on writing
	return &Replay{data: data}, nil
}

// checkRecording says why the race has no recording to give, if it has not.
func (r *Race) checkRecording() error {
	if r.recording == nil {
		return fmt.Errorf("race: it is not being recorded: %w", sim.ErrPhase)
	}
	return r.err
}

func replayDataOf(r *Race) replayData {
	return replayData{Setup: r.setup.public(), Recording: *r.recording, Hash: r.Hash(), Results: r.Results()}
}

// With returns the replay with a rulebook, which it needs to play or verify a race that had rules.
func (p *Replay) With(rulebook Rulebook) *Replay { return &Replay{p.data, rulebook, p.shelf} }

// Setup returns the description of the race that was recorded.
func (p *Replay) Setup() Setup { return p.data.Setup.clone() }

// Ticks returns how many steps the replay has.
func (p *Replay) Ticks() sim.Tick { return p.data.Recording.end() }

// Hash returns the [Race.Hash] that the replay claims to end with.
func (p *Replay) Hash() sim.Hash { return p.data.Hash }

// Results returns those that the replay claims.
func (p *Replay) Results() []scoring.Result { return slices.Clone(p.data.Results) }

// AppendBinary writes the replay with a version and a checksum. It refuses one from [OpenPieces].
// Of a track's own mesh it writes only the hash: see [Export].
func (p *Replay) AppendBinary(b []byte) ([]byte, error) {
	if p.shelf != nil {
		return b, fmt.Errorf("race: a replay in pieces is stored as those: %w", sim.ErrPhase)
	}
	stored := p.data.withLayout()
	return codec.Seal(b, replayFormat, &stored)
}

// withLayout returns the data as it is stored.
func (d replayData) withLayout() replayData {
	if road := d.Setup.Track; road != nil {
		d.Layout = road.Layout()
	}
	return d
}

// UnmarshalBinary reads a replay, which may have a [Replay.MissingMesh]. It does not verify it.
func (p *Replay) UnmarshalBinary(data []byte) error { return p.read(data, nil) }

// UnmarshalAs is UnmarshalBinary for a replay from somebody whom you do not trust. It refuses one of another
// race, as [Replay.VerifyAs] does, before it unpacks any inputs. It builds no track, and takes the setup's.
func (p *Replay) UnmarshalAs(expected Setup, data []byte) error {
	if err := cmp.Or(expected.Validate(), check.First("race", check.That(expected.Track != nil, "the Setup has no Track"))); err != nil {
		return err
	}
	return p.read(data, &expected)
}

func (p *Replay) read(data []byte, expected *Setup) error {
	file, err := openExport(data)
	if err != nil {
		return err
	}
	read, err := openReplay(file.Recording, func(s *Setup) error {
		if err := s.checkStored(); err != nil || expected == nil {
			return err
		}
		return s.differs(expected)
	})
	if err != nil {
		return err
	}
	if err := cmp.Or(read.validate(), codec.Corrupt(check.That(read.Recording.Link.Number == 0, "the replay lacks its start"))); err != nil {
		return err
	}
	if expected != nil {
		read.Setup.Track, read.Layout = expected.Track, track.Layout{}
	} else {
		err = read.openTrack(file.Mesh)
	}
	if err != nil {
		return err
	}
	p.data, p.shelf = read, nil
	return nil
}

// openReplay reads a replay of any version, unless accept refuses its setup.
func openReplay(data []byte, accept func(*Setup) error) (read replayData, err error) {
	if isOld(data, replayFormat) {
		return openOldReplay(data, accept)
	}
	if err := codec.Open(data, replayFormat, &read); err != nil {
		return read, fmt.Errorf("race: %w", err)
	}
	return read, accept(&read.Setup)
}

func (d *replayData) validate() error {
	return cmp.Or(d.Setup.checkStored(), codec.Corrupt(d.Recording.validate(len(d.Setup.Entrants))))
}
