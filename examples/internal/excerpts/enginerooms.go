package excerpts

import (
	"context"
	"log"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/lobby/timeattack"
	"github.com/racekit-go/racekit/lobby/weekend"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

func _(canyon, harbour *track.Track) {
	car := physics.ProxyConfig{Length: 4.2, Width: 1.9, TopSpeed: 55, Acceleration: 20}
	config := host.DefaultConfig(
		raceset.Mode("stunt", raceset.EngineConfig(car, canyon, harbour)),
		weekend.Mode("league", weekend.EngineConfig(car, harbour)),
		timeattack.Mode(timeattack.EngineConfig(car, canyon)),
	)
	config.Violations = func(_ context.Context, v lobby.Violation) error {
		log.Println(v.Match, v.Number, v.Player, v.Violation)
		return nil
	}
	use(config)
}

func _(room *lobby.Room, car, handover int, tick sim.Tick, pose sim.Pose) error {
	err := room.Direct(raceset.ForCar{Car: car, Command: raceset.Report{Handover: handover, Tick: tick, Pose: pose}})
	return err
}
