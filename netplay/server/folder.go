package server

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strconv"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/resume/filestore"
	"github.com/racekit-go/racekit/resume/trackstore"
	"github.com/racekit-go/racekit/scoring/boltstore"
)

// Folder keeps in a folder whatever has no store yet, so put it after any other storage. One process at a time may use it.
//
//	rooms/                      checkpoints
//	scores.db                   leaderboards and ratings
//	tracks/                     tracks that have meshes
//	replays/MATCH/RACE.replay   a game's replays, from 1
//	replays/MATCH/RACE/NUMBER   the pieces of a long recording, from 0
func Folder(path string) Part {
	return func(_ context.Context, s *Server) error {
		if err := s.openFolder(path); err != nil {
			return fmt.Errorf("server: the folder %q: %w", path, err)
		}
		return nil
	}
}

func (s *Server) openFolder(path string) error {
	if path == "" {
		return fs.ErrInvalid
	}
	if s.Checkpoints == nil {
		rooms, err := filestore.Open(filepath.Join(path, "rooms"))
		if err != nil {
			return err
		}
		s.Defer(rooms.Close)
		s.Checkpoints = rooms
	}
	if s.Tracks == nil {
		tracks, err := filestore.Open(filepath.Join(path, "tracks"))
		if err != nil {
			return err
		}
		s.Defer(tracks.Close)
		s.Tracks = trackstore.New(tracks)
	}
	if s.Scores == nil {
		if err := os.MkdirAll(path, 0o700); err != nil {
			return err
		}
		scores, err := boltstore.Open(filepath.Join(path, "scores.db"))
		if err != nil {
			return err
		}
		s.Defer(scores.Close)
		s.Scores = scores
	}
	replays := replayFolder(filepath.Join(path, "replays"))
	if s.Replays == nil {
		s.Replays = replays.save
	}
	if s.Pieces == nil {
		s.Pieces = replays.savePiece
	}
	return nil
}

// replayFolder keeps recordings as plain files.
type replayFolder string

func (f replayFolder) save(_ context.Context, result lobby.Result) error {
	for i, replay := range result.Replays {
		if replay == nil { // it has gone in pieces
			continue
		}
		if err := f.write(fmt.Sprintf("%s/%d.replay", result.Match, i+1), replay); err != nil {
			return err
		}
	}
	return nil
}

func (f replayFolder) savePiece(_ context.Context, piece lobby.Piece) error {
	if err := f.write(piece.Key(), piece.Data); err != nil || !piece.Last {
		return err
	}
	for stale := piece.Number + 1; ; stale++ { // any later ones are from before a crash
		err := os.Remove(filepath.Join(string(f), piece.Match, strconv.Itoa(piece.Race), strconv.Itoa(stale)))
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// write replaces a file whole or not at all, and returns once it is on the disk.
func (f replayFolder) write(name string, data []byte) error {
	local, err := filepath.Localize(name)
	if err != nil {
		return fmt.Errorf("server: %q cannot be a replay's path: %w", name, err)
	}
	path := filepath.Join(string(f), local)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".writing")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(data)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	err = os.Rename(file.Name(), path)
	for err == nil && path != string(f) && runtime.GOOS != "windows" { // which cannot sync a folder
		path = filepath.Dir(path)
		err = syncFolder(path)
	}
	return err
}

func syncFolder(path string) error {
	folder, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}
