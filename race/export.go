package race

import (
	"fmt"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/sim/mesh"
	"github.com/racekit-go/racekit/track"
)

// This file brings a recording together with its track's mesh, of which it has only the hash.

var exportFormat = codec.Format{Name: "exported replay", Version: 1, MaxSize: MaxReplayBytes}

// export is a replay, or the first piece of one, with the mesh that it names. Each is as it is stored alone.
type export struct{ Recording, Mesh []byte }

// Export returns a stored replay and the mesh of its track as one file, which is read as any other replay is. It does the same for
// piece 0 of a recording. The mesh must be that of one of the roads. Whatever needs no mesh, or has it already, is returned as it is.
func Export(recording []byte, roads ...*track.Track) ([]byte, error) {
	hash, err := meshNamedBy(recording)
	if err != nil {
		return nil, fmt.Errorf("race: %w", err)
	}
	if hash == "" {
		return recording, nil
	}
	for _, road := range roads {
		if road == nil || !road.IsRoute() || road.Mesh() == nil || road.Mesh().Hash() != hash {
			continue
		}
		ground, err := road.Mesh().MarshalBinary()
		if err != nil {
			return nil, err
		}
		return codec.Seal(nil, exportFormat, &export{recording, ground})
	}
	return nil, mismatch("none of the tracks has the replay's mesh, whose hash is %.64q", hash)
}

// meshNamedBy returns the hash of the mesh that a replay or a piece lacks, if it lacks one.
func meshNamedBy(recording []byte) (hash string, err error) {
	var read piece
	switch name := codec.Name(recording); {
	case name == replayFormat.Name && !isOld(recording, replayFormat):
		err = codec.Open(recording, replayFormat, &read.Data)
	case name == pieceFormat.Name && !isOld(recording, pieceFormat):
		err = codec.Open(recording, pieceFormat, &read)
	}
	return read.Data.Layout.Mesh, err
}

// openExport takes a recording that has not been exported as an export with no mesh.
func openExport(data []byte) (read export, err error) {
	if codec.Name(data) != exportFormat.Name {
		return export{Recording: data}, nil
	}
	return read, check.First("race", codec.Open(data, exportFormat, &read))
}

// MissingMesh returns the hash of the mesh that the replay must be put [Replay.On] before it can be played
// or verified, or "" if it lacks none. Until then its setup has no Track, but its results can be read.
func (p *Replay) MissingMesh() string { return p.data.Layout.Mesh }

// On returns the replay on its track's mesh. Any other mesh than the one that it names is [sim.ErrMismatch].
// A replay that lacks none is returned as it is.
func (p *Replay) On(ground *mesh.Mesh) (*Replay, error) {
	switch {
	case p.MissingMesh() == "":
		return p, nil
	case ground == nil || ground.Hash() != p.MissingMesh():
		return nil, mismatch("the replay is on another mesh, whose hash is %.64q", p.MissingMesh())
	}
	complete := *p
	if err := complete.data.buildTrack(ground); err != nil {
		return nil, err
	}
	return &complete, nil
}

// checkMesh refuses to play a replay that lacks its mesh.
func (p *Replay) checkMesh() error {
	if hash := p.MissingMesh(); hash != "" {
		return check.First("race", check.Invalid(
			"the replay does not hold its track's mesh, whose hash is %.64q: put it On that mesh, or Export it with its track", hash))
	}
	return nil
}

// openTrack builds the stored layout on the mesh that was exported with it. If there is none and it needs one, it keeps the layout for [Replay.On].
func (d *replayData) openTrack(exported []byte) error {
	if len(exported) == 0 {
		if d.Layout.Mesh != "" {
			return codec.Corrupt(d.Layout.Validate())
		}
		return d.buildTrack(nil)
	}
	ground, err := mesh.Open(exported)
	if err != nil {
		return fmt.Errorf("race: %w", err)
	}
	if ground.Hash() != d.Layout.Mesh {
		return codec.Corrupt(check.Invalid("the replay's mesh is not the one that it names"))
	}
	return d.buildTrack(ground)
}

// buildTrack builds the stored layout, and lets go of it.
func (d *replayData) buildTrack(ground *mesh.Mesh) error {
	road, err := track.NewOn(d.Layout, ground)
	if err != nil {
		return codec.Corrupt(err)
	}
	if road.Hash() != d.Setup.TrackHash {
		return codec.Corrupt(check.Invalid("the replay's track is not the one that it names"))
	}
	d.Setup.Track, d.Layout = road, track.Layout{}
	return nil
}
