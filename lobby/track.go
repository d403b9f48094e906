package lobby

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/internal/digest"
	"github.com/racekit-go/racekit/internal/venue"
	"github.com/racekit-go/racekit/sim"
)

// maxRotation is the most tracks in a mode's rotation, all of which stay in memory.
const maxRotation = 64

// Track is one from a mode's store. It is also the [Command] that has a waiting room race on it, for which only
// its ID is needed. An empty ID takes the room back to its mode's own tracks.
//
// The room has to load a track that is not from [Mode.LoadTrack], and its lobby stands still meanwhile.
type Track struct {
	ID string
	// Name and Author are the store's, and are empty for a track that no player has uploaded. Show them as text.
	Name, Author string

	loaded *loadedTrack `codec:"-"`
}

// loadedTrack keeps a track in memory for a mode's games to find.
type loadedTrack struct {
	mode, id string
	road     any
}

// HostOnly implements [Command].
func (Track) HostOnly() bool { return true }

// roomTrack is what a room races on.
type roomTrack struct {
	Track  Track
	Chosen bool // and not merely the rotation's turn
}

// LoadTrack gets a track from the mode's store, and tries a game on it with every seat taken, which has the AI plan its lines.
// Call it away from the goroutine that runs the rooms. The error matches [sim.ErrInvalid] if there is no such track, or
// if it does not suit the mode. Any other is the store's.
func (m Mode) LoadTrack(ctx context.Context, id string) (_ Track, err error) {
	defer check.Contain(&err)
	if id == "" {
		return Track{}, nil
	}
	t := Track{ID: id}
	if err := m.fetch(ctx, &t); err != nil {
		return Track{}, err
	}
	if m.Store.Describe != nil {
		t.Name, t.Author, err = m.Store.Describe(ctx, id)
	}
	if err != nil {
		return Track{}, storeFailure(id, err)
	}
	if err := m.tryTrack(id); err != nil {
		return Track{}, err
	}
	return t, nil
}

// fetch brings a track into memory.
func (m *Mode) fetch(ctx context.Context, t *Track) error {
	switch {
	case m.Store.Get == nil:
		return check.First("lobby", check.Invalid("mode %q has no store of tracks", m.Name))
	case !digest.Valid(t.ID):
		return check.First("lobby", check.Invalid("%.70q is not a track's id, which is 64 hexadecimal digits in lower case", t.ID))
	}
	road, err := m.Store.Get(ctx, t.ID)
	switch {
	case errors.Is(err, venue.ErrMissing):
		return check.First("lobby", check.Invalid("there is no track %s", t.ID))
	case err != nil:
		return storeFailure(t.ID, err)
	}
	t.loaded = &loadedTrack{m.Name, t.ID, road}
	return nil
}

// storeFailure keeps only the text of its cause, so that a damaged track is not taken for a damaged checkpoint or request.
func storeFailure(id string, cause error) error {
	return fmt.Errorf("lobby: loading track %s: %s", id, cause.Error())
}

// tryTrack starts a game that is then thrown away.
func (m *Mode) tryTrack(id string) (err error) {
	defer check.Contain(&err)
	game, err := m.newGame()
	if err != nil {
		return err
	}
	field := Field{Kind: Booked, Track: id, Seats: make([]Seat, m.Seats), Players: make([]Player, m.Seats)}
	for i := range field.Seats {
		seat := Seat{Occupant: Human, Name: fmt.Sprint("Player ", i+1), Colour: i}
		if m.BotLoadout != nil { // which gives each vehicle in turn
			seat.Loadout = m.BotLoadout(i)
		}
		field.Seats[i], field.Players[i] = seat, Player{Name: seat.Name, Loadout: seat.Loadout}
	}
	if err := game.Start(field); err != nil {
		return check.First("lobby", check.Invalid("the track does not suit mode %q: %s", m.Name, check.Cause(err)))
	}
	return nil
}

// loadRotations returns each mode's, by its name.
func loadRotations(modes []Mode) (map[string]*rotation, error) {
	rotations := map[string]*rotation{}
	for _, m := range modes {
		turns := new(rotation)
		for i, id := range m.Rotation {
			t, err := m.LoadTrack(context.Background(), id)
			if err != nil {
				return nil, fmt.Errorf("lobby: Mode %q: Rotation[%d]: %w", m.Name, i, err)
			}
			turns.tracks = append(turns.tracks, t)
		}
		rotations[m.Name] = turns
	}
	return rotations, nil
}

type rotation struct {
	tracks []Track
	next   int
}

// take returns the track that follows one in the rotation or, if that one is not in it, the track whose turn it is.
func (r *rotation) take(after string) *roomTrack {
	if len(r.tracks) == 0 {
		return nil
	}
	turn := slices.IndexFunc(r.tracks, func(t Track) bool { return t.ID == after }) + 1
	if turn == 0 {
		turn = r.next
		r.next = (r.next + 1) % len(r.tracks)
	}
	return &roomTrack{Track: r.tracks[turn%len(r.tracks)]}
}

// track returns the room's, or the zero Track if it races on its mode's own.
func (r *Room) track() Track {
	if r.state.Track == nil {
		return Track{}
	}
	t := r.state.Track.Track
	t.loaded = nil
	return t
}

// rotate gives a room that begins to wait its track. One that was chosen stays.
func (r *Room) rotate() {
	if now := r.state.Track; now == nil || !now.Chosen || now.Track.loaded == nil {
		r.state.Track = r.lobby.rotations[r.mode.Name].take(r.track().ID)
	}
}

func (r *Room) chooseTrack(seat int, t Track) (err error) {
	m := r.mode
	switch {
	case r.state.Phase != Waiting:
		return fmt.Errorf("lobby: choosing a track in a room that is %v: %w", r.state.Phase, sim.ErrPhase)
	case seat != NoSeat && !m.Allows(t.ID):
		return check.First("lobby", check.Invalid("a host may not choose that track in mode %q", m.Name))
	case t.ID == "":
		r.state.Track = r.lobby.rotations[m.Name].take("")
		return nil
	case t.loaded == nil || t.loaded.id != t.ID || t.loaded.mode != m.Name:
		t, err = m.LoadTrack(context.Background(), t.ID)
	}
	if err == nil {
		r.state.Track = &roomTrack{Track: t, Chosen: true}
	}
	return err
}

// Allows reports whether a room's host may choose a track.
func (m Mode) Allows(track string) bool {
	return slices.Contains(m.Rotation, track) || m.HostTracks != nil && m.HostTracks(track)
}

// LoadTrackOf is [Mode.LoadTrack] for the track of a saved room, if it has one. Keep what it returns
// until [Lobby.Restore] has been called, which then waits for no store. An error is the store's, and calls for another try.
func (c Config) LoadTrackOf(ctx context.Context, room []byte) (_ Track, err error) {
	defer check.Contain(&err)
	var saved checkpoint
	hasStore := slices.ContainsFunc(c.Modes, func(m Mode) bool { return m.Store.Get != nil })
	if !hasStore || codec.Open(room, roomFormat, &saved) != nil || saved.State.Track == nil {
		return Track{}, nil
	}
	t := saved.State.Track.Track
	i := slices.IndexFunc(c.Modes, func(m Mode) bool { return m.Name == saved.State.Mode })
	if i < 0 {
		return Track{}, nil
	}
	switch err := c.Modes[i].fetch(ctx, &t); {
	case errors.Is(err, sim.ErrInvalid): // for Restore to report
		return Track{}, nil
	case err != nil:
		return Track{}, err
	}
	_ = c.Modes[i].tryTrack(t.ID) // for the AI's lines; the saved game may go on even if a new one could not
	return t, nil
}

// restoreTrack loads a restored room's. A game that is over keeps its results without it.
func (r *Room) restoreTrack() error {
	if r.state.Track == nil {
		return nil
	}
	err := r.mode.fetch(context.Background(), &r.state.Track.Track)
	if r.state.Phase >= Finished {
		return nil
	}
	return err
}
