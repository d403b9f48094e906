// Package physicsdata is the opaque part of the protocol, which lets racekit's own client predict.
package physicsdata

import "github.com/racekit-go/racekit/track"

// Course is a wire.Course's Physics, as msgpack.
type Course struct {
	Layout   track.Layout
	Vehicles []Vehicle // by car
}

// Vehicle is what builds one.
type Vehicle struct{ Kind, Settings string }

// Own is a wire.Own's Vehicle, as msgpack.
type Own struct {
	Spot  track.Spot
	State []byte
}
