package lobby

import (
	"fmt"
	"slices"
	"time"

	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
)

// maxUndelivered is how many results a room keeps before it stops starting games.
const maxUndelivered = 8

// Result is a game that has ended, for your server to pay out on or to store. Every game that starts gives one.
type Result struct {
	// Match is the game's id. It stays the same across crashes, so keep those that you have dealt with.
	Match, Room, Mode string
	Kind              Kind
	Day               sim.Day
	EndedAt           int64    // Unix milliseconds
	Seats             []Seat   // by number, with who had left or dropped by the end
	Players           []Player // by seat; zero where there was no person
	Scores            []Score  // as the game gave them; racekit's give the winner's first
	// A [Reporter] adds these: each race's results, and its replays or drag log as they are stored.
	Races   [][]scoring.Result
	Replays [][]byte
	Details []byte // whatever else the game has to report, in a form of its own
	// Cars has, by seat, the name in Races of the seat's car, or none. It is nil if each car has its seat's name.
	Cars []string
	// Abandoned is set if the game ended before its winner was decided. It has the scores so far, and none is Earned.
	Abandoned bool `since:"3"`
	// Violations are in the order that they happened. See [Room.Violations].
	Violations []Violation `since:"3"`
	// Rated is set for a quick room, or one that was booked as Ranked, of a mode with a SkillRange. See [Result.Rating].
	Rated bool `since:"3"`
	// Track is the id of the one from the mode's store that the game was on, or is empty.
	Track string `since:"3"`
}

// Reporter is a [Game] with more to say of its end than its scores.
type Reporter interface {
	// Report fills in a result's Races, Replays and Details. It must not share them with the game.
	// It is called only once the game has scores, and may set Abandoned.
	Report(*Result)
}

func (r *Room) keepResult(scored bool) {
	if !r.lobby.config.KeepResults {
		return
	}
	s := &r.state
	s.Results = append(s.Results, Result{ // first, so that a panic in the game loses no more than its own part
		Match: s.Match, Room: s.ID, Mode: s.Mode, Kind: s.Kind, Day: s.Day, EndedAt: s.EndedAt,
		Seats: r.appendSeats(nil), Players: r.Players(), Scores: r.blankScores(), Abandoned: true, Rated: r.bySkill(),
		Track: r.track().ID,
	})
	result := &s.Results[len(s.Results)-1]
	result.Violations = r.Violations(0)
	if !scored {
		r.markQuitters(result)
		return
	}
	result.Scores = slices.Clone(r.game.Scores())
	result.Abandoned = s.Abandoned
	defer result.withdrawIfAbandoned()
	if reporter, ok := ability[Reporter](r); ok {
		reporter.Report(result)
		s.Abandoned = s.Abandoned || result.Abandoned
	}
	r.markQuitters(result)
}

// blankScores returns a score of nothing for each seat that played.
func (r *Room) blankScores() (scores []Score) {
	for i := range r.state.Seats {
		if r.state.Seats[i].Occupant != Open {
			scores = append(scores, Score{Seat: i})
		}
	}
	return scores
}

// withdrawIfAbandoned leaves no score of an abandoned game Earned.
func (result *Result) withdrawIfAbandoned() {
	for i := range result.Scores {
		result.Scores[i].Earned = result.Scores[i].Earned && !result.Abandoned
	}
}

// Results returns the results that have not been [Room.Delivered], the oldest first.
// It needs [Config.KeepResults]. What they hold never changes, and must be left as it is.
// Keep a closed room's checkpoint for as long as it has any.
func (r *Room) Results() []Result { return slices.Clone(r.state.Results) }

// Delivered lets the room forget a result, given its Match, or a [Piece], given its Key.
func (r *Room) Delivered(id string) {
	r.state.Results = slices.DeleteFunc(r.state.Results, func(result Result) bool { return result.Match == id })
	r.forgetPiece(id)
	r.settle()
}

// startRefusal says why the room can start no game just now, if it cannot.
func (r *Room) startRefusal() error {
	switch {
	case r.lobby.draining:
		return fmt.Errorf("lobby: %w", ErrDraining)
	case len(r.state.Results) >= maxUndelivered || r.waitingBytes() >= maxWaitingBytes:
		return fmt.Errorf("lobby: %w until this room's results have been delivered", ErrDraining)
	}
	return nil
}

// nextMatch returns a game's id. It has the time in it, as a room may be restored from before a game that it has since played.
func (r *Room) nextMatch() string {
	r.state.Played++
	return fmt.Sprintf("%s-%d-%x", r.state.ID, r.state.Played, uint64(r.lobby.now.UnixMilli()))
}

// ranked reports whether the room's results go on a leaderboard.
func (r *Room) ranked() bool { return r.mode.Ranked && (r.state.Kind == Quick || r.state.Ranked) }

// Entries returns the results to record on the mode's leaderboard: none unless the
// room is a ranked one whose game is over, and was not abandoned. They are the same on every call.
func (r *Room) Entries() (entries []scoring.Entry) {
	s := &r.state
	if !r.ranked() || s.Abandoned || s.Phase != Finished && (s.Phase != Closed || s.EndedAt == 0) {
		return nil
	}
	defer r.contain()
	for _, score := range r.game.Scores() {
		if score.Seat < 0 || score.Seat >= len(s.Seats) {
			continue
		}
		if p := s.Seats[score.Seat].Player; p.ID != "" && score.Earned && !score.Unranked {
			entries = append(entries, scoring.Entry{
				Day: s.Day, Player: p.ID, Name: p.Name, Points: score.Points, Time: score.Time, Estimated: score.Estimated, At: time.UnixMilli(s.EndedAt).UTC(),
			})
		}
	}
	return entries
}
