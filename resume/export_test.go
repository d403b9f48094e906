package resume

import (
	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/internal/version"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
)

// AsTheFirstReleaseWrote gives a record digests in place of its Setup.
func AsTheFirstReleaseWrote(r *Record, entries []race.Entry) {
	config := codec.As(r.Setup.Config, version.One)
	r.digests = &digests{Config: sim.Hash(codec.Fingerprint(&config)), Track: r.Setup.TrackHash, Cars: digestCars(entries)}
	r.Setup = nil
}
