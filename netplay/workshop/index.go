package workshop

import (
	"context"
	"fmt"
	"io/fs"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/internal/digest"
	"github.com/racekit-go/racekit/internal/venue"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/scoring"
)

// The index is a board, which every store can update atomically and read in pages. An entry's
// Player is a track's id, and its replay is the track's credits. Its Points put those that are published first.
const (
	board                  = "workshop"
	claimed, published int = 0, 1
	longestPage            = 100
)

var creditsFormat = codec.Format{Name: "track credits", Version: 3, MaxSize: 4096}

type credits struct{ Name, AuthorID, AuthorName string }

// claim gives a track its credits, unless it has some.
func (w *Workshop) claim(ctx context.Context, id string, asked credits) error {
	data, err := codec.Seal(nil, creditsFormat, &asked)
	if err != nil {
		return storeFailure(err)
	}
	entry := scoring.Entry{Player: id, Points: claimed, At: time.Now().UTC().Truncate(time.Millisecond)}
	return w.update(ctx, id, func(_ scoring.Entry, found bool) scoring.Change {
		return scoring.Change{Write: !found, Entry: entry, Replay: data}
	})
}

// publish lists a track that has been stored.
func (w *Workshop) publish(ctx context.Context, id string) error {
	return w.update(ctx, id, func(old scoring.Entry, found bool) scoring.Change {
		change := scoring.Change{Write: found && old.Points == claimed, Entry: old, KeepReplay: true}
		change.Entry.Points = published
		return change
	})
}

func (w *Workshop) update(ctx context.Context, id string, change func(scoring.Entry, bool) scoring.Change) error {
	if err := w.index.Update(ctx, board, id, change); err != nil {
		return storeFailure(err)
	}
	return nil
}

// Describe returns a track's name, and its author's ID and Name. The error matches [fs.ErrNotExist] if nobody has uploaded it.
func (w *Workshop) Describe(ctx context.Context, id string) (name string, author lobby.Player, err error) {
	var data []byte
	if digest.Valid(id) {
		data, err = w.index.Replay(ctx, board, id)
	}
	if err == nil && len(data) == 0 {
		return "", author, fmt.Errorf("workshop: the upload of track %.70q: %w: %w", id, venue.ErrMissing, fs.ErrNotExist)
	}
	var c credits
	if err == nil {
		err = codec.Open(data, creditsFormat, &c)
	}
	if err != nil {
		return "", author, storeFailure(err)
	}
	return c.Name, lobby.Player{ID: c.AuthorID, Name: c.AuthorName}, nil
}

func (w *Workshop) trackOf(ctx context.Context, id string) (lobby.Track, error) {
	name, author, err := w.Describe(ctx, id)
	if err != nil {
		return lobby.Track{}, err
	}
	return lobby.Track{ID: id, Name: name, Author: author.Name}, nil
}

// List returns up to 100 of the uploaded tracks, the oldest first, after skipping some. It holds no player's id.
func (w *Workshop) List(ctx context.Context, skip, count int) ([]lobby.Track, error) {
	if err := check.First("workshop", check.Range("skip", skip, 0, 1<<30), check.Range("count", count, 1, longestPage)); err != nil {
		return nil, err
	}
	entries, err := w.index.Range(ctx, board, skip, count)
	if err != nil {
		return nil, storeFailure(err)
	}
	tracks := []lobby.Track{}
	for i := 0; i < len(entries) && entries[i].Points == published; i++ {
		t, err := w.trackOf(ctx, entries[i].Player)
		if err != nil {
			return nil, err
		}
		tracks = append(tracks, t)
	}
	return tracks, nil
}
