package trackstore_test

import (
	"context"
	"fmt"

	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/resume/trackstore"
	"github.com/racekit-go/racekit/track"
)

// A stored replay has only the hash of its mesh, which the store supplies.
func ExampleStore_Complete() {
	ctx, tracks := context.Background(), trackstore.New(nil)
	road := must(track.Stunts{}.Generate(1))
	must(tracks.Put(ctx, road))

	r := must(race.New(race.DefaultConfig(), road, []race.Entry{{Name: "Ann", Human: true, Vehicle: must(physics.NewRigidCar(physics.SportsCar()))}}))
	if err := r.Record(); err != nil {
		panic(err)
	}
	r.Step(nil)
	data := must(must(r.Replay()).AppendBinary(nil))

	stored := new(race.Replay)
	if err := stored.UnmarshalBinary(data); err != nil {
		panic(err)
	}
	fmt.Println("it lacks its mesh:", stored.MissingMesh() == road.Mesh().Hash())
	fmt.Println("it verifies:", must(tracks.Complete(ctx, stored)).Verify(nil) == nil)
	// Output:
	// it lacks its mesh: true
	// it verifies: true
}
