package lobby

import (
	"time"

	"github.com/racekit-go/racekit/sim"
)

// View is what a room's players may know of it. It shares no memory with the room.
type View struct {
	ID, Mode string
	Kind     Kind
	Phase    Phase
	Code     string // a private room's
	Listed   bool
	Ranked   bool
	Held     bool          // standing still while its players reconnect
	Joinable bool          // waiting, with a seat to spare
	Host     int           // a seat, or NoSeat
	StartsIn time.Duration // or zero if no timer is running
	Day      sim.Day       // the game's, once it has started
	Seats    []Seat
	Match    string // the game's id, once it has started
	Bracket  string
	// NewHostIn is how long a host who is away has left before another player takes over, or else zero.
	NewHostIn time.Duration
	// A waiting room that is matched by skill accepts players within SkillRange of Skill. In any other room both are zero.
	Skill, SkillRange int
	// After [Room.ShowRatings], these have each seat's rating in points and what the game added to that, or zeros if it has none.
	Ratings, RatingChanges []int
	Track                  Track `json:",omitzero"` // zero if the room races on its mode's own
}

// View fills v, reusing its slice. The game has a view of its own.
func (r *Room) View(v *View) {
	s := &r.state
	*v = View{
		ID: s.ID, Mode: s.Mode, Kind: s.Kind, Phase: s.Phase, Code: s.Code, Listed: s.Listed, Ranked: r.ranked(),
		Held: s.HoldLeft > 0, Host: s.Host, Day: s.Day, Seats: r.appendSeats(v.Seats[:0]), Match: s.Match, Bracket: s.Bracket,
	}
	for _, shown := range s.Ratings {
		v.Ratings, v.RatingChanges = append(v.Ratings, shown.Points), append(v.RatingChanges, shown.Change)
	}
	v.Track = r.track()
	if s.Host != NoSeat && s.Seats[s.Host].held() {
		v.NewHostIn = max(s.Seats[s.Host].Since+r.lobby.config.HostAway-s.Now, 0)
	}
	if s.Phase == Waiting {
		defer r.contain()
		v.Joinable = (s.Kind == Quick || s.Kind == Private) && !r.lobby.draining && r.vacancy() != NoSeat
		if left, due := r.startsIn(); due {
			v.StartsIn = left
		}
		v.SkillRange = r.skillRange()
		if v.SkillRange > 0 {
			v.Skill = r.skill()
		}
	}
}

func (r *Room) appendSeats(seats []Seat) []Seat {
	for i := range r.state.Seats {
		seats = append(seats, r.state.Seats[i].Seat)
	}
	return seats
}
