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

// Result is a finished game, for your server to pay out on or to store.
type Result struct {
	// Match is the game's id. It stays the same across crashes, so keep those that you have dealt with.
	Match, Room, Mode string
	Kind              Kind
	Day               sim.Day
	EndedAt           int64    // Unix milliseconds
	Seats             []Seat   // by number
	Players           []Player // by seat; zero where there was no person
	Scores            []Score  // as the game gave them; racekit's give the winner's first
	// A [Reporter] adds these: each race's results, and its replays or drag log as they are stored.
	Races   [][]scoring.Result
	Replays [][]byte
	Details []byte // whatever else the game has to report, in a form of its own
	// Cars has, by seat, the name in Races of the seat's car, or none. It is nil if each car has its seat's name.
	Cars []string
}

// Reporter is a [Game] with more to say of its end than its scores.
type Reporter interface {
	// Report fills in a result's Races, Replays and Details. It must not share them with the game.
	Report(*Result)
}

func (r *Room) keepResult() {
	if !r.lobby.config.KeepResults {
		return
	}
	s := &r.state
	result := Result{
		Match: s.Match, Room: s.ID, Mode: s.Mode, Kind: s.Kind, Day: s.Day, EndedAt: s.EndedAt,
		Seats: r.appendSeats(nil), Players: r.Players(), Scores: slices.Clone(r.game.Scores()),
	}
	s.Results = append(s.Results, result) // first, so that a panic in the report loses no more than that
	if reporter, ok := ability[Reporter](r); ok {
		reporter.Report(&s.Results[len(s.Results)-1])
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
// room is a ranked one whose game is over. They are the same on every call.
func (r *Room) Entries() (entries []scoring.Entry) {
	s := &r.state
	if !r.ranked() || s.Phase != Finished && (s.Phase != Closed || s.EndedAt == 0) {
		return nil
	}
	defer r.contain()
	for _, score := range r.game.Scores() {
		if score.Seat < 0 || score.Seat >= len(s.Seats) {
			continue
		}
		if p := s.Seats[score.Seat].Player; p.ID != "" && score.Earned {
			entries = append(entries, scoring.Entry{
				Day: s.Day, Player: p.ID, Name: p.Name, Points: score.Points, Time: score.Time, At: time.UnixMilli(s.EndedAt).UTC(),
			})
		}
	}
	return entries
}
