package nakama

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/race"
)

// holdTime is the longest that a game's end is kept from its players while its result is being stored.
const holdTime = time.Second

// postedResult is one of the room's results that is in the outbox, and that the match must still wait for.
type postedResult struct {
	match   string // the game's id
	at      time.Time
	parcels []*parcel
	unwatch func() bool
}

// postResults puts the room's new results in the outbox, and lets the room forget those that are safe.
// It is the only way out of a room, for the leaderboard and the Results hook alike.
func (m *match) postResults(ctx context.Context) {
	if m.session == nil {
		return
	}
	room := m.session.Room()
	for _, piece := range room.Pieces() {
		m.server.logger.Error("racekit: the piece %s of a recording is lost, as a match has no Pieces hook", piece.Key())
		room.Delivered(piece.Key())
	}
	for _, result := range room.Results() {
		if !slices.ContainsFunc(m.results, func(r postedResult) bool { return r.match == result.Match }) {
			m.post(ctx, result)
		}
	}
	m.results = slices.DeleteFunc(m.results, func(r postedResult) bool {
		if slices.ContainsFunc(r.parcels, m.waitsFor) {
			return false
		}
		r.unwatch()
		room.Delivered(r.match)
		return true
	})
}

// waitsFor reports whether a parcel keeps the match open. In a shutdown a stored
// one does too, while it is being tried, so that it need not wait for the restart.
func (m *match) waitsFor(p *parcel) bool {
	return !p.safe() || !m.stopAt.IsZero() && !p.released.Load()
}

func (m *match) post(ctx context.Context, result lobby.Result) {
	parcels := m.pack(result)
	unwatch := context.AfterFunc(ctx, func() {
		for _, p := range parcels {
			if !p.safe() {
				m.server.logger.Error("racekit: Nakama has stopped a match, and %v is only in memory", p)
			}
		}
	})
	m.results = append(m.results, postedResult{result.Match, time.Now(), parcels, unwatch})
	m.outbox.send(m.server, parcels)
}

// pack returns a parcel for each of a result's destinations, so that one's failure holds up no other.
func (m *match) pack(result lobby.Result) (parcels []*parcel) {
	for i, e := range m.session.Room().Entries() {
		entry := &boardEntry{Board: m.config.board(m.mode.Name, e.Day), User: e.Player, Name: e.Name, Points: e.Points, Time: e.Time, Estimated: e.Estimated}
		if entry.Name == "" {
			entry.Name = m.users[e.Player].name
		}
		parcels = append(parcels, &parcel{key: fmt.Sprintf("%s/%d", result.Match, i), contents: contents{Entry: entry}})
	}
	if m.config.Results != nil {
		result.Replays = m.withTracks(result.Replays)
		parcels = append(parcels, &parcel{key: result.Match, contents: contents{Result: &result}})
	}
	return parcels
}

// withTracks returns replays that hold their tracks' meshes, as a match has no store of tracks.
func (m *match) withTracks(replays [][]byte) [][]byte {
	replays = slices.Clone(replays)
	for i, replay := range replays {
		exported, err := race.Export(replay, m.session.Tracks()...)
		if err != nil {
			m.server.logger.Error("racekit: a replay goes to the Results hook without its track's mesh: %v", err)
			continue
		}
		replays[i] = exported
	}
	return replays
}

// storingResult reports whether the players must wait to hear from the room. That way a result which they have seen outlives a crash.
func (m *match) storingResult(now time.Time) bool {
	return slices.ContainsFunc(m.results, func(r postedResult) bool {
		return now.Sub(r.at) < holdTime && slices.ContainsFunc(r.parcels, func(p *parcel) bool { return !p.safe() })
	})
}
