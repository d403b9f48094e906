// Package trackstore keeps tracks and their meshes by hash, with one copy of each in memory for all who ask.
//
// A replay, a checkpoint and a course only name their track's mesh. A store is where the mesh is found again:
// on a server for its stored replays and its rooms, and on a client as a cache. It never drops anything.
package trackstore

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/internal/digest"
	"github.com/racekit-go/racekit/internal/venue"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/resume/memstore"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/sim/mesh"
	"github.com/racekit-go/racekit/track"
)

var layoutFormat = codec.Format{Name: "track", Version: 3, MaxSize: 64 << 20}

// byteStore is the part of a resume.Store that tracks need.
type byteStore interface {
	Save(ctx context.Context, key string, data []byte) error
	Load(ctx context.Context, key string) ([][]byte, error)
}

// Store is safe for concurrent use, and several may share their bytes. An error matches [fs.ErrNotExist]
// for what was never put there, and [sim.ErrCorrupt] for what is damaged, which putting it again mends.
type Store struct {
	bytes  byteStore
	tracks *shared[track.Track]
	meshes *shared[mesh.Mesh]
}

// New returns a store that keeps its bytes in any resume.Store, such as a folder of package filestore. Nil keeps them in memory.
func New(bytes byteStore) *Store {
	if bytes == nil {
		bytes = new(memstore.Store)
	}
	return &Store{bytes: bytes, tracks: newShared[track.Track](), meshes: newShared[mesh.Mesh]()}
}

// Put keeps a track with its mesh, and returns its id: a SHA-256 of all that
// defines it, in hexadecimal. Putting a track again stores nothing more.
func (s *Store) Put(ctx context.Context, road *track.Track) (id string, err error) {
	if road == nil {
		return "", check.First("trackstore", check.Invalid("the track is nil"))
	}
	layout := road.Layout()
	id, err = idOf(&layout)
	if err == nil && layout.Mesh != "" { // first, so that no stored track lacks its mesh
		err = s.PutMesh(ctx, road.Mesh())
	}
	if err != nil {
		return "", err
	}
	_, err = s.tracks.get(id, func() (*track.Track, error) {
		data, err := codec.Seal(nil, layoutFormat, &layout)
		if err != nil {
			return nil, fmt.Errorf("trackstore: %w", err)
		}
		return road, s.save(ctx, digest.TrackKey+id, data)
	})
	if err != nil {
		return "", err
	}
	return id, nil
}

func idOf(layout *track.Layout) (string, error) {
	id, err := venue.ID(layout)
	return id, check.First("trackstore", err)
}

// Get returns the track with an id. For as long as anything uses that track, it gives the same one to everybody.
func (s *Store) Get(ctx context.Context, id string) (*track.Track, error) {
	return s.tracks.get(id, func() (*track.Track, error) {
		layout, err := load(ctx, s, digest.TrackKey, id, func(data []byte) (*track.Layout, string, error) {
			layout := new(track.Layout)
			if err := codec.Open(data, layoutFormat, layout); err != nil {
				return nil, "", err
			}
			found, err := idOf(layout)
			return layout, found, err
		})
		if err != nil {
			return nil, err
		}
		var ground *mesh.Mesh
		if layout.Mesh != "" {
			ground, err = s.Mesh(ctx, layout.Mesh)
		}
		if err != nil {
			return nil, err
		}
		return track.NewOn(*layout, ground)
	})
}

// PutMesh keeps a mesh alone.
func (s *Store) PutMesh(ctx context.Context, ground *mesh.Mesh) error {
	if ground == nil || ground.Len() == 0 {
		return check.First("trackstore", check.Invalid("the mesh is nil or empty"))
	}
	_, err := s.meshes.get(ground.Hash(), func() (*mesh.Mesh, error) {
		data, err := ground.MarshalBinary()
		if err != nil {
			return nil, err
		}
		return ground, s.save(ctx, digest.MeshKey+ground.Hash(), data)
	})
	return err
}

// Mesh returns the mesh with a hash, shared as a track is.
func (s *Store) Mesh(ctx context.Context, hash string) (*mesh.Mesh, error) {
	return s.meshes.get(hash, func() (*mesh.Mesh, error) {
		return load(ctx, s, digest.MeshKey, hash, func(data []byte) (*mesh.Mesh, string, error) {
			ground, err := mesh.Open(data)
			if err != nil {
				return nil, "", err
			}
			return ground, ground.Hash(), nil
		})
	})
}

// Complete returns a replay on its track's mesh. A replay that lacks nothing is returned as it is.
func (s *Store) Complete(ctx context.Context, replay *race.Replay) (*race.Replay, error) {
	if replay == nil {
		return nil, check.First("trackstore", check.Invalid("the replay is nil"))
	}
	if replay.MissingMesh() == "" {
		return replay, nil
	}
	ground, err := s.Mesh(ctx, replay.MissingMesh())
	if err != nil {
		return nil, err
	}
	return replay.On(ground)
}

// save writes nothing if the newest copy is sound.
func (s *Store) save(ctx context.Context, key string, data []byte) error {
	copies, err := s.bytes.Load(ctx, key)
	if err == nil && len(copies) > 0 && slices.Equal(copies[0], data) {
		return nil
	}
	if err := s.bytes.Save(ctx, key, data); err != nil {
		return fmt.Errorf("trackstore: saving %s: %w", key, err)
	}
	return nil
}

// load returns the first stored copy that opens, and that has the hash which it is kept under.
func load[T any](ctx context.Context, s *Store, kind, hash string, open func([]byte) (_ *T, hash string, _ error)) (*T, error) {
	if !digest.Valid(hash) {
		return nil, check.First("trackstore", check.Invalid("%.70q is not a hash, which is 64 hexadecimal digits in lower case", hash))
	}
	copies, err := s.bytes.Load(ctx, kind+hash)
	if err == nil && len(copies) == 0 {
		err = fmt.Errorf("%w: %w", venue.ErrMissing, fs.ErrNotExist)
	}
	for _, data := range copies {
		value, found, failure := open(data)
		if failure == nil && found == hash {
			return value, nil
		}
		if failure == nil {
			failure = fmt.Errorf("%w: what is stored has the hash %s", sim.ErrCorrupt, found)
		}
		err = errors.Join(err, failure)
	}
	return nil, fmt.Errorf("trackstore: loading %s: %w", kind+hash, err)
}
