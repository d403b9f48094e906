package lobby

import (
	"strings"

	"github.com/racekit-go/racekit/internal/names"
)

// upgrade converts a room that an earlier release saved. No other file knows how those differ.
// It goes by what the room holds, since the second release saved the first's rooms again unconverted.
func (r *Room) upgrade() {
	r.forgetRefusedNames()
	r.shortenTokens()
	r.nameOldMatch()
}

// shortenTokens leaves each seat only its secret. Versions 1 and 2 stored the whole token.
func (r *Room) shortenTokens() {
	for i := range r.state.Seats {
		if seat := &r.state.Seats[i]; len(seat.Secret) > 2*secretBytes {
			seat.Secret = strings.TrimPrefix(seat.Secret, r.state.ID)
		}
	}
}

// forgetRefusedNames drops any saved name that only the first release accepted, such as a lone accent.
// The leaderboard would refuse the player's result for that name. The seat goes on showing the name.
func (r *Room) forgetRefusedNames() {
	for i := range r.state.Seats {
		player := &r.state.Seats[i].Player
		if _, err := names.Clean(player.Name); err != nil {
			player.Name = ""
		}
	}
}

// nameOldMatch gives the room's id to a game of the first release, which had no match ids and kept no results.
// If that game is over, its result is made now.
func (r *Room) nameOldMatch() {
	s := &r.state
	over := s.Phase >= Finished && s.EndedAt != 0
	if s.Match != "" || s.Phase != Playing && !over {
		return
	}
	s.Match = s.ID
	if over {
		r.keepResult(true)
	}
}
