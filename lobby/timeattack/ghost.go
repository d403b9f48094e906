package timeattack

import (
	"fmt"
	"slices"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
)

var ghostFormat = codec.Format{Name: "time attack ghost", Version: 1, MaxSize: scoring.MaxReplayBytes}

// Ghost is a run to race against: where its car was at any moment, and the gap to it.
// It holds none of the run's inputs, so it may be given to any player.
type Ghost struct {
	*race.Ghost
	Time   time.Duration   // with any penalties
	Splits []time.Duration // on a circuit, those of the last lap
	// Replay is the ghost as it is sent, for [Course.Ghost] to read: its poses and its times.
	Replay []byte
}

type sentGhost struct {
	Course uint64 // the fingerprint of its setup
	Time   time.Duration
	Splits []time.Duration
	Poses  []byte
}

// Ghost reads the Replay of a [Ghost] of this course, which simulates nothing. It also takes
// the replay of a run, such as the player's own last one, which it checks as [Course.Verify] does.
func (c *Course) Ghost(data []byte) (*Ghost, error) {
	if codec.Name(data) == ghostFormat.Name {
		return c.readGhost(data)
	}
	return c.ghostOfRun(data)
}

func (c *Course) readGhost(data []byte) (*Ghost, error) {
	var sent sentGhost
	if err := codec.Open(data, ghostFormat, &sent); err != nil {
		return nil, fmt.Errorf("timeattack: %w", err)
	}
	if sent.Course != codec.Fingerprint(&c.setup) {
		return nil, fmt.Errorf("timeattack: %w: the ghost is of another track, car or rules", sim.ErrMismatch)
	}
	poses := new(race.Ghost)
	if err := poses.UnmarshalBinary(sent.Poses); err != nil {
		return nil, err
	}
	return &Ghost{poses, sent.Time, sent.Splits, slices.Clone(data)}, nil
}

func (c *Course) ghostOfRun(data []byte) (_ *Ghost, err error) {
	defer check.Contain(&err)
	replay, err := c.read(data)
	if err != nil {
		return nil, err
	}
	run, err := c.verify(replay)
	if err != nil {
		return nil, err
	}
	ghost := &Ghost{Time: run.Time, Splits: run.Splits}
	ghost.Ghost, err = replay.With(c.rulebook).Ghost(0, c.garage)
	if err != nil {
		return nil, err
	}
	poses, err := ghost.AppendBinary(nil)
	if err != nil {
		return nil, err
	}
	ghost.Replay, err = codec.Seal(nil, ghostFormat, &sentGhost{codec.Fingerprint(&c.setup), run.Time, run.Splits, poses})
	if err != nil {
		return nil, err
	}
	return ghost, nil
}
