package timeattack

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/scoring"
)

// ErrCopied is a run that drives the path of another player's.
var ErrCopied = errors.New("the run is a copy of another player's")

const (
	// A run is compared closely with the record, and with the nearRivals that are nearest in time among the first rivalsSeen.
	nearRivals, rivalsSeen = 2, 100
	// A run is a copy if one run holds one in markedOneIn of its prints, on markedStretches stretches or more.
	markedOneIn, markedStretches = 4, 3
)

// checkOriginal returns [ErrCopied] if a run that is to be a player's entry follows one that the board has shown.
// If it does not, its prints are claimed, so that nobody can take it from the board and be first with it.
func (r *Referee) checkOriginal(ctx context.Context, course *Course, entry scoring.Entry, driven path) error {
	marks := driven.marks()
	if len(marks) == 0 {
		return nil
	}
	if err := r.compareWithLeaders(ctx, course, entry, driven); err != nil {
		return err
	}
	return r.claim(ctx, course, entry, marks)
}

// compareWithLeaders finds a copy of a smooth run that has been corrected along the way, which shares no prints with it.
func (r *Referee) compareWithLeaders(ctx context.Context, course *Course, entry scoring.Entry, driven path) error {
	rivals, err := r.boards.Page(ctx, course.key, 0, rivalsSeen)
	if err != nil {
		return err
	}
	rivals = slices.DeleteFunc(rivals, func(p scoring.Placing) bool { return p.Player == entry.Player })
	if len(rivals) == 0 {
		return nil
	}
	slices.SortStableFunc(rivals[1:], func(a, b scoring.Placing) int {
		return cmp.Compare((a.Time - entry.Time).Abs(), (b.Time - entry.Time).Abs())
	})
	for _, rival := range rivals[:min(1+nearRivals, len(rivals))] {
		replay, err := r.boards.Replay(ctx, course.key, rival.Player)
		if err != nil && !errors.Is(err, scoring.ErrNoReplay) {
			return err
		}
		// An entry whose replay does not play has given nobody a ghost.
		if original, err := course.pathOf(replay); err == nil && driven.follows(original) {
			return fmt.Errorf("timeattack: %w", ErrCopied)
		}
	}
	return nil
}

// claim finds a copy of any run that has been an entry, even if it has since been beaten or removed.
func (r *Referee) claim(ctx context.Context, course *Course, entry scoring.Entry, marks []mark) error {
	prints := make([]uint64, len(marks))
	for i, m := range marks {
		prints[i] = m.print
	}
	// A print is held by a run and not by its player, or chance likenesses to all of one player's runs would add up.
	id := sha256.Sum256([]byte(entry.Player))
	player := fmt.Sprintf("%x/", id[:8])
	holders, err := r.boards.Claim(ctx, course.key, fmt.Sprintf("%s%x", player, int64(entry.Time)), prints)
	if err != nil {
		return err
	}
	held := map[string][]int{} // by run, the stretch of each print
	for i, holder := range holders {
		if strings.HasPrefix(holder, player) {
			continue
		}
		held[holder] = append(held[holder], marks[i].stretch)
		if len(held[holder])*markedOneIn >= len(marks) && len(slices.Compact(slices.Clone(held[holder]))) >= markedStretches {
			return fmt.Errorf("timeattack: %w", ErrCopied)
		}
	}
	return nil
}

// pathOf plays a replay that a board has kept.
func (c *Course) pathOf(data []byte) (_ path, err error) {
	defer check.Contain(&err)
	replay, err := c.read(data)
	if err != nil {
		return nil, err
	}
	playback, err := replay.With(c.rulebook).Play(c.garage)
	if err != nil {
		return nil, err
	}
	var (
		view   race.View
		events []race.Event
		survey surveyor
	)
	for !playback.Done() {
		events, err = playback.Step(events[:0])
		if err != nil {
			return nil, err
		}
		playback.View(&view)
		survey.watch(c.Track(), &view)
	}
	return survey.path, nil
}
