package excerpts

import (
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

func _(road *track.Track) error {
	limits := physics.DefaultProxyConfig()
	limits.TopSpeed = 38
	proxy, err := physics.NewProxy(limits)
	if err != nil {
		return err
	}
	r, err := race.New(race.DefaultConfig(), road, []race.Entry{{Name: "Ann", Vehicle: proxy, Human: true}})
	use(r)
	return err
}

func _(r *race.Race, car int, view *race.View, tick sim.Tick, pose sim.Pose) error {
	err := r.Report(car, race.Report{Handover: view.Cars[car].Handover, Tick: tick, Pose: pose})
	return err
}
