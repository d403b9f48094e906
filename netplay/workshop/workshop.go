// Package workshop takes the tracks that players upload. It checks each file, has the AI prove that it can be finished,
// and keeps it with its name and its author.
//
// A [Workshop] is also a Store for the config of a set, a weekend or a time attack, whose rooms can then race on its tracks.
package workshop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/names"
	"github.com/racekit-go/racekit/internal/venue"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/resume/trackstore"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/track"
	"github.com/racekit-go/racekit/track/roadfile"
)

const (
	defaultBytes = 32 << 20
	longestName  = 60 // characters
)

// Workshop is safe for concurrent use, and several hosts may share its stores. Its methods work
// in the caller's goroutine, so call them away from the tick. Set its limits before the first upload.
type Workshop struct {
	// MaxBytes is the largest file, and the most that a zip may unpack to. It is 32 MiB at first.
	MaxBytes int
	// Interval is the time between one player's uploads, after five at once. It is a minute at first.
	Interval time.Duration

	tracks *trackstore.Store
	index  scoring.KeyedStore
	set    raceset.Config
	gate   gate
}

// New returns a workshop that keeps its tracks in a store, and their names and authors on the board "workshop" of an index.
// The AI proves each track in the first vehicle of a set, and under its rules.
func New(tracks *trackstore.Store, index scoring.KeyedStore, set raceset.Config) (*Workshop, error) {
	if err := cmp.Or(check.First("workshop",
		check.That(tracks != nil && index != nil, "the store of tracks or the index is nil"),
		check.That(set.Authority != raceset.Engine, "no AI can drive an engine's cars, so give it the raceset.RigidConfig of a car like yours"),
	), set.Validate()); err != nil {
		return nil, err
	}
	return &Workshop{MaxBytes: defaultBytes, Interval: time.Minute, tracks: tracks, index: index, set: set, gate: newGate()}, nil
}

// Upload checks a player's file, has the AI finish a lap of it, and stores it. The file is a GLB, a zip of a world file and its mesh,
// or a road that package roadfile reads, under some options. It can lead to no other file.
//
// A track that has been uploaded before is returned as it was then, with its first name and its first author.
//
// An error that matches [sim.ErrInvalid] says what is wrong with the upload, and where. One that matches [lobby.ErrTooOften]
// says when to try again. Both are for the player to read, as text. After any other, the same call can be made again.
func (w *Workshop) Upload(ctx context.Context, author lobby.Player, name string, file io.Reader, options roadfile.Options) (_ lobby.Track, err error) {
	defer check.Contain(&err)
	asked, err := creditsOf(author, name)
	if err := cmp.Or(err, w.validate(), check.First("workshop", check.That(file != nil, "the file is nil"))); err != nil {
		return lobby.Track{}, err
	}
	if err := w.gate.charge(author.ID, w.Interval); err != nil {
		return lobby.Track{}, err
	}
	data, err := io.ReadAll(io.LimitReader(file, int64(w.MaxBytes)+1))
	switch {
	case err != nil:
		return lobby.Track{}, fmt.Errorf("workshop: receiving the file: %w", err)
	case len(data) > w.MaxBytes:
		return lobby.Track{}, refusal("the file is over %d bytes", w.MaxBytes)
	}
	var road *track.Track
	err = w.gate.inTurn(ctx, func() (err error) {
		road, err = readTrack(data, options, w.MaxBytes)
		if err != nil {
			return err
		}
		return prove(ctx, w.set, road)
	})
	if errors.Is(err, errBusy) {
		w.gate.refund(author.ID, w.Interval)
	}
	if err != nil {
		return lobby.Track{}, err
	}
	return w.keep(ctx, road, asked)
}

func (w *Workshop) validate() error {
	return check.First("workshop",
		check.That(w.tracks != nil, "the Workshop is not one from New"),
		check.Range("MaxBytes", w.MaxBytes, 1, 512<<20),
		check.Range("Interval", w.Interval, 0, 1000*time.Hour),
	)
}

func refusal(format string, args ...any) error {
	return check.First("workshop", check.Invalid(format, args...))
}

func creditsOf(author lobby.Player, name string) (c credits, err error) {
	if err := check.Range("the length of the author's ID", len(author.ID), 1, scoring.MaxPlayerBytes); err != nil {
		return c, check.First("workshop", err)
	}
	c.AuthorID = author.ID
	c.Name, err = names.CleanUpTo(name, longestName)
	if err != nil {
		return c, fmt.Errorf("workshop: the track's name: %w", err)
	}
	if author.Name != "" {
		c.AuthorName, err = names.Clean(author.Name)
	}
	if err != nil {
		return c, fmt.Errorf("workshop: the author's name: %w", err)
	}
	return c, nil
}

// keep stores a track that has been proved. It settles the author first, so any track that is
// stored and has no author is the studio's own. An upload that was cut short is finished by the next.
func (w *Workshop) keep(ctx context.Context, road *track.Track, asked credits) (lobby.Track, error) {
	layout := road.Layout()
	id, err := venue.ID(&layout)
	if err != nil {
		return lobby.Track{}, storeFailure(err)
	}
	if err := w.refuseStudios(ctx, id); err != nil {
		return lobby.Track{}, err
	}
	if err := w.claim(ctx, id, asked); err != nil {
		return lobby.Track{}, err
	}
	if _, err := w.tracks.Put(ctx, road); err != nil {
		return lobby.Track{}, storeFailure(err)
	}
	if err := w.publish(ctx, id); err != nil {
		return lobby.Track{}, err
	}
	return w.trackOf(ctx, id)
}

// refuseStudios keeps a player from becoming the author of one of the studio's tracks.
func (w *Workshop) refuseStudios(ctx context.Context, id string) error {
	_, unread := w.tracks.Get(ctx, id)
	if errors.Is(unread, fs.ErrNotExist) {
		return nil
	}
	_, _, err := w.Describe(ctx, id)
	switch {
	case !errors.Is(err, fs.ErrNotExist): // and if it is damaged, this upload mends it
		return err
	case unread != nil:
		return storeFailure(unread)
	}
	return refusal("that track is one of the game's own")
}

// storeFailure keeps only the text of its cause, so that it is never taken for a refusal.
func storeFailure(cause error) error { return errors.New("workshop: " + cause.Error()) }

// Get returns a track of the store, whether or not a player uploaded it. The error matches [fs.ErrNotExist] if there is none.
func (w *Workshop) Get(ctx context.Context, id string) (*track.Track, error) {
	return w.tracks.Get(ctx, id)
}
