package host

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"time"

	"github.com/racekit-go/racekit/internal/memo"
	"github.com/racekit-go/racekit/netplay/internal/download"
	"github.com/racekit-go/racekit/netplay/session"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim/mesh"
	"github.com/racekit-go/racekit/track"
)

const (
	// downloadsEach is how many meshes one address may ask for in a minute.
	downloadsEach = 150
	keptFiles     = 32
)

// downloads is what a host keeps for the clients that fetch its meshes.
type downloads struct {
	quota session.Quota
	files memo.Memo[string, []byte] // by hash
}

func newDownloads() *downloads {
	return &downloads{quota: session.Quota{Limits: session.Limits{Openings: downloadsEach}}, files: memo.Memo[string, []byte]{Size: keptFiles}}
}

// allow counts a request as a quota does a new room.
func (d *downloads) allow(address string) bool {
	return d.quota.Join(address, wire.JoinHost, time.Now(), func() (bool, error) { return true, nil }) == nil
}

// noteTracks returns a room's tracks. It offers any new one's mesh to clients, and has it stored. The shard must be locked.
func (h *Host) noteTracks(r *room) []*track.Track {
	tracks, known := r.Tracks(), r.knownTracks()
	if slices.Equal(tracks, known) {
		return tracks
	}
	shown := tracks // apart, so that a tick with no news allocates nothing
	r.tracks.Store(&shown)
	for _, road := range tracks {
		if h.config.Tracks != nil && !slices.Contains(known, road) {
			h.couriers.tracks.Then(road.Mesh().Hash(), func(ctx context.Context) error { return h.storeTracks(ctx, road) })
		}
	}
	return tracks
}

func (r *room) knownTracks() []*track.Track {
	if tracks := r.tracks.Load(); tracks != nil {
		return *tracks
	}
	return nil
}

func (h *Host) storeTracks(ctx context.Context, tracks ...*track.Track) error {
	for _, road := range tracks {
		if _, err := h.config.Tracks.Put(ctx, road); err != nil {
			return err
		}
	}
	return nil
}

// withTracks makes sure that recordings can be played once a hook has kept them. Either their tracks
// are in the host's store first or, if it has none, each recording is exported with its own.
func (h *Host) withTracks(ctx context.Context, tracks []*track.Track, recordings ...[]byte) ([][]byte, error) {
	if len(recordings) == 0 {
		return recordings, nil
	}
	if h.config.Tracks != nil {
		return recordings, h.storeTracks(ctx, tracks...)
	}
	recordings = slices.Clone(recordings)
	for i, recording := range recordings {
		exported, err := race.Export(recording, tracks...)
		if err != nil { // which trying again cannot mend
			h.config.Logger.Error("a replay goes to its hook without its track's mesh; give the host a store of Tracks", "error", err)
			h.tally.failures.Add(1)
			continue
		}
		recordings[i] = exported
	}
	return recordings, nil
}

// serveMesh answers a request for one that a room or the store has.
func (h *Host) serveMesh(ctx context.Context, request *download.Request, address string) {
	if !h.downloads.allow(address) {
		request.Refused = true
		return
	}
	ground, err := h.findMesh(ctx, request.Hash)
	if err == nil {
		request.File, err = h.downloads.files.Get(request.Hash, ground.MarshalBinary)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		h.config.Logger.Error("serving a mesh", "mesh", request.Hash, "error", err)
		request.Refused = true
	}
}

func (h *Host) findMesh(ctx context.Context, hash string) (*mesh.Mesh, error) {
	for _, r := range h.directory.rooms() {
		for _, road := range r.knownTracks() {
			if road.Mesh().Hash() == hash {
				return road.Mesh(), nil
			}
		}
	}
	if h.config.Tracks == nil {
		return nil, fs.ErrNotExist
	}
	return guard(ctx, h, "the store of tracks", storeTime, func(ctx context.Context) (*mesh.Mesh, error) { return h.config.Tracks.Mesh(ctx, hash) })
}
