package timeattack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/names"
	"github.com/racekit-go/racekit/internal/venue"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
)

// Referee keeps a time attack's boards. It is safe for concurrent use. Its methods simulate
// and use the store in the caller's goroutine, so call them away from the tick.
type Referee struct {
	config  Config
	boards  *scoring.Boards
	limiter limiter
}

// NewReferee returns one that keeps a config's records among some boards.
func NewReferee(config Config, boards *scoring.Boards) (*Referee, error) {
	if err := cmp.Or(config.Validate(), check.First("timeattack", check.That(boards != nil, "the Boards are nil"))); err != nil {
		return nil, err
	}
	return &Referee{config: config, boards: boards, limiter: limiter{each: config.PlayerRate, all: config.TotalRate}}, nil
}

// Verdict is a run that a referee has accepted.
type Verdict struct {
	Run
	Best bool // it is now the player's entry
	Rank int  // of the player's entry, from 1
}

// Submit verifies a run that a player has made offline, and puts it on the course's board if it is their best.
// Sending it again changes nothing. A refusal is one of [Course.Verify], or matches [ErrCopied] or [lobby.ErrTooOften].
// One that is refused after it has been read still counts against the rates.
func (r *Referee) Submit(ctx context.Context, course *Course, player lobby.Player, replay []byte, now time.Time) (Verdict, error) {
	if err := checkCourse(course); err != nil {
		return Verdict{}, err
	}
	entry, err := entryOf(course, player, now)
	if err := cmp.Or(ctx.Err(), err, course.checkSize(replay)); err != nil {
		return Verdict{}, err
	}
	if err := r.limiter.allow(player.ID, now); err != nil {
		return Verdict{}, err
	}
	run, err := course.Verify(replay)
	if err != nil {
		return Verdict{}, err
	}
	best, err := r.record(ctx, course, entry, run)
	if err != nil {
		return Verdict{}, err
	}
	placing, err := r.boards.Rank(ctx, course.key, player.ID)
	return Verdict{run, best, placing.Rank}, err
}

// Results records the run of a finished room, and passes over other modes. It is a host's Results hook:
// its error is the store's, and calls for another try. A refusal goes to the config's Refused.
//
// A run goes on the board of the course that it was on, even if the config has since changed.
func (r *Referee) Results(ctx context.Context, result lobby.Result) error {
	if result.Mode != r.config.Name || len(result.Replays) == 0 || len(result.Players) == 0 || result.Players[0].ID == "" {
		return nil
	}
	player := result.Players[0]
	if result.Track != "" && r.config.Store != nil {
		road, err := r.config.Store.Get(ctx, result.Track)
		if err != nil && !errors.Is(err, venue.ErrMissing) {
			return err
		}
		defer runtime.KeepAlive(road) // so that the store is not needed again
	}
	replay, err := r.readResult(ctx, &result)
	if err != nil {
		r.refuse(player.ID, err)
		return nil
	}
	setup := replay.Setup()
	today, _ := r.config.parts(setup.Track) // only its garage and rulebook are needed, which come even if today's rules do not suit that track
	course := r.config.courseOf(result.Track, result.Day, setup, today)
	entry, err := entryOf(course, player, time.UnixMilli(result.EndedAt))
	if err != nil {
		r.refuse(player.ID, err)
		return nil
	}
	run, err := course.verify(replay)
	if err != nil {
		r.refuse(player.ID, err)
		return nil
	}
	_, err = r.record(ctx, course, entry, run)
	if errors.Is(err, ErrCopied) || errors.Is(err, sim.ErrInvalid) && !errors.Is(err, sim.ErrCorrupt) { // it would fail for ever
		r.refuse(player.ID, err)
		return nil
	}
	return err
}

func (r *Referee) refuse(player string, reason error) {
	if r.config.Refused != nil {
		r.config.Refused(player, reason)
	}
}

// readResult reads a room's replay. If that is of the room's course as it is today, as is usual, no track is built for it.
func (r *Referee) readResult(ctx context.Context, result *lobby.Result) (*race.Replay, error) {
	replay, data := new(race.Replay), result.Replays[0]
	today, unbuilt := r.config.CourseOn(ctx, result.Track, result.Day)
	if unbuilt == nil && replay.UnmarshalAs(today.setup, data) == nil {
		return replay, nil
	}
	if err := replay.UnmarshalBinary(data); err != nil || replay.MissingMesh() == "" {
		return replay, err
	}
	if unbuilt != nil {
		return nil, unbuilt
	}
	return replay.On(today.Track().Mesh())
}

func checkCourse(course *Course) error {
	return check.First("timeattack", check.That(course != nil && course.key != "", "the Course is not one from a Config"))
}

func entryOf(course *Course, player lobby.Player, at time.Time) (scoring.Entry, error) {
	entry := scoring.Entry{Day: course.day, Player: player.ID, Name: player.Name, At: at}
	if player.Name != "" {
		if _, err := names.Clean(player.Name); err != nil {
			return entry, fmt.Errorf("timeattack: %w", err)
		}
	}
	return entry, entry.Validate()
}

// record puts a run on the board if it is the player's best. Any other is never shown, so it is not judged for a copy.
func (r *Referee) record(ctx context.Context, course *Course, entry scoring.Entry, run Run) (best bool, err error) {
	entry.Time = run.Time
	own, err := r.boards.Rank(ctx, course.key, entry.Player)
	if errors.Is(err, scoring.ErrNoEntry) || err == nil && entry.Time < own.Time {
		err = r.checkOriginal(ctx, course, entry, run.path)
	}
	if err != nil {
		return false, err
	}
	return r.boards.Record(ctx, course.key, entry, run.Replay)
}

// Best returns the ghost of a player's best run on a course, or an error that matches [scoring.ErrNoReplay].
func (r *Referee) Best(ctx context.Context, course *Course, player string) (*Ghost, error) {
	if err := checkCourse(course); err != nil {
		return nil, err
	}
	replay, err := r.boards.Replay(ctx, course.key, player)
	if err != nil {
		return nil, err
	}
	return course.Ghost(replay)
}

// Record returns the ghost of the quickest run on a course, or an error that matches [scoring.ErrNoReplay].
func (r *Referee) Record(ctx context.Context, course *Course) (*Ghost, error) {
	if err := checkCourse(course); err != nil {
		return nil, err
	}
	top, err := r.boards.Page(ctx, course.key, 0, 1)
	if err != nil {
		return nil, err
	}
	if len(top) == 0 {
		return nil, fmt.Errorf("timeattack: nobody has a time yet: %w", scoring.ErrNoReplay)
	}
	return r.Best(ctx, course, top[0].Player)
}
