package session

import (
	"slices"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/track"
)

// keptTracks is as many as a set can have.
const keptTracks = 100

// gameTracks are the tracks of a room's latest game that have a mesh of their own.
type gameTracks struct {
	all  []*track.Track // which is replaced, and never changed
	race *race.Race     // the last to be looked at
	seen bool           // the game has been looked at
}

// Tracks returns those of the latest game that have a mesh of their own, which its clients
// must fetch and its replays only name. The slice never changes, and must be left as it is.
//
// A session sees each race that is put on. So that it knows of the earlier ones after a
// restore, a game with several tracks should have a method Tracks() []*track.Track, as a set has.
func (s *Session) Tracks() (all []*track.Track) {
	if s.races == nil {
		return nil
	}
	defer s.contain()
	all = s.races.tracks.all // even if the game panics
	s.noteTracks()
	return s.races.tracks.all
}

func (s *Session) noteTracks() {
	t, r := &s.races.tracks, s.races.game.Race()
	if t.seen && r == t.race {
		return
	}
	t.race, t.seen = r, true
	if game, ok := lobby.As[interface{ Tracks() []*track.Track }](s.room.Game()); ok {
		for _, road := range game.Tracks() {
			t.add(road)
		}
	}
	if r != nil {
		t.add(r.Track())
	}
}

func (t *gameTracks) add(road *track.Track) {
	if road != nil && road.IsRoute() && road.Mesh() != nil && !slices.Contains(t.all, road) {
		t.all = append(slices.Clip(t.all[max(len(t.all)+1-keptTracks, 0):]), road)
	}
}
