package excerpts

import (
	"context"

	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/lobby/timeattack"
	"github.com/racekit-go/racekit/lobby/weekend"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/resume/filestore"
	"github.com/racekit-go/racekit/resume/trackstore"
	"github.com/racekit-go/racekit/track"
)

func _(canyon *track.Track) {
	stunts := raceset.Mode("stunts", raceset.RigidConfig(physics.SportsCar()))
	league := weekend.Mode("league", weekend.RigidConfig(physics.RacerCar(), canyon))
	trial := timeattack.Mode(timeattack.RigidConfig(physics.SportsCar(), canyon))
	use(stunts, league, trial)
}

//nolint:ineffassign,staticcheck // the manual leaves out the checks of errors
func _(ctx context.Context, canyon *track.Track, config *host.Config) {
	folder, err := filestore.Open("data/tracks")
	tracks := trackstore.New(folder)
	id, err := tracks.Put(ctx, canyon)
	canyon, err = tracks.Get(ctx, id) // in any later process
	config.Tracks = tracks            // of a host
	use(canyon, err)
}

//nolint:ineffassign,staticcheck // the manual leaves out the checks of errors
func _(ctx context.Context, tracks *trackstore.Store, data []byte) {
	stored := new(race.Replay)
	err := stored.UnmarshalBinary(data)
	replay, err := tracks.Complete(ctx, stored)
	file, err := race.Export(data, replay.Setup().Track)
	use(file, err)
}
