// Package physicsdata is the opaque part of the protocol, which lets racekit's own client predict.
// Like the rest of the protocol, it is read without the fields that a later release has added.
package physicsdata

import (
	"github.com/racekit-go/racekit/drag"
	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/internal/digest"
	"github.com/racekit-go/racekit/internal/version"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/track"
)

// course is a wireform.Course's Physics, as msgpack.
type course struct {
	Layout track.Layout
	Unused []struct{} // always empty: it keeps the Setup in its place
	Setup  race.Setup
}

// AppendCourse appends a race's description. The setup is written without its zero fields, so a race
// that uses no new setting looks the same to every release. The layout is written whole, to keep the sign of each zero.
func AppendCourse(b []byte, setup race.Setup) []byte {
	const arrayOfThree, emptyArray = 0x93, 0x90
	layout := setup.Track.Layout()
	var form codec.Form
	if layout.Route == nil {
		form.Version = 2 // whose clients refuse a field that they do not know
	}
	b, _ = codec.AppendAs(append(b, arrayOfThree), &layout, form) // a race's track and its settings are finite
	b, _ = codec.AppendShort(append(b, emptyArray), &setup)
	return b
}

// ReadLayout returns the layout of a description, whether or not its setup can be read.
func ReadLayout(b []byte) (track.Layout, error) {
	var data struct{ Layout track.Layout }
	if err := codec.DecodeLoosely(b, &data); err != nil {
		return track.Layout{}, err
	}
	return data.Layout, check.That(data.Layout.Mesh == "" || digest.Valid(data.Layout.Mesh), "its mesh is not named by a hash")
}

// ReadSetup returns the setup of a description, on the track of its layout. Rules
// that are newer than this release's are taken for its newest, which predicts them nearly.
func ReadSetup(b []byte, road *track.Track) (race.Setup, error) {
	var data course
	if err := codec.DecodeLoosely(b, &data); err != nil {
		return race.Setup{}, err
	}
	setup := data.Setup
	setup.Track = road
	setup.Config.Version = min(setup.Config.Version, version.Newest)
	return setup, setup.Validate()
}

// ReadDrag reads the Physics of a drag match, which is a [drag.Config] without its Tree. It takes newer rules as [ReadSetup] does.
func ReadDrag(b []byte) (*drag.Config, error) {
	config := new(drag.Config)
	if err := config.UnmarshalBinary(b); err != nil {
		return nil, err
	}
	config.Version = min(config.Version, version.Newest)
	return config, nil
}

// Own is the exact state of the player's vehicle, which a frame carries as msgpack.
type Own struct {
	Spot  track.Spot
	State []byte
}
