package timeattack_test

import (
	"fmt"
	"log"
	"time"

	"github.com/racekit-go/racekit/lobby/timeattack"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// A run in the studio's own car is recorded as poses, judged, and made into a ghost.
func ExampleEngineConfig() {
	road, err := track.DefaultCircuits().Generate(3)
	if err != nil {
		log.Fatal(err)
	}
	config := timeattack.EngineConfig(physics.ProxyConfig{Length: 4, Width: 2, TopSpeed: 40}, road)
	course, err := config.Course(sim.DayOf(time.Now()))
	if err != nil {
		log.Fatal(err)
	}
	run, err := course.NewRace()
	if err != nil {
		log.Fatal(err)
	}

	// In place of an engine, this moves the car along the road at 30 m/s.
	var view race.View
	grid := road.GridSlot(0)
	for run.Phase() != race.Over {
		run.View(&view)
		pose := road.Pose(road.SpotAt(grid.Distance+30*view.Clock.Seconds(), grid.Offset))
		if err := run.Report(0, race.Report{Handover: view.Cars[0].Handover, Tick: view.Tick, Pose: pose}); err != nil {
			log.Fatal(err)
		}
		run.Step(nil)
	}
	replay, err := run.Replay()
	if err != nil {
		log.Fatal(err)
	}
	data, err := replay.AppendBinary(nil)
	if err != nil {
		log.Fatal(err)
	}

	ghost, err := course.Ghost(data)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.0f m/s\n", road.Length()/ghost.Time.Seconds())
	// Output: 30 m/s
}
