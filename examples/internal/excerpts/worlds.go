package excerpts

import (
	"os"

	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/track/worldfile"
)

//nolint:ineffassign,staticcheck // the manual leaves out the checks of errors
func _(input physics.Input) {
	world, err := worldfile.Load(os.Open, "tracks/canyon.glb") // or track.Stunts{}.Generate(seed)
	car, err := physics.NewRigidCar(physics.SportsCar())
	r, err := race.New(race.DefaultConfig(), world.Track, []race.Entry{{Name: "Ann", Vehicle: car, Human: true}})

	var events []race.Event
	var view race.View
	for r.Phase() != race.Over { // 60 times a second
		err = r.SetInput(0, input)
		events = r.Step(events[:0])
		r.View(&view)
		use(view.Cars[0].Pose, view.Cars[0].MissedGate)
	}
	use(err)
}
