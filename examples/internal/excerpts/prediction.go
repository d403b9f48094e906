package excerpts

import (
	"time"

	"github.com/racekit-go/racekit/netplay/client"
	"github.com/racekit-go/racekit/netplay/ws"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
)

func _(garage race.Garage, rulebook race.Rulebook, input physics.Input, view client.View, events []race.Event) error {
	config := client.DefaultConfig(ws.Dial, "wss://example.com/play")
	config.Garage, config.Rulebook = garage, rulebook
	c, err := client.New(config)
	if err != nil {
		return err
	}
	_ = c.Drive(input) // which refuses only an input that is out of range
	c.View(&view)
	events = c.Events(events[:0])
	use(events)
	return nil
}

// ownEngine stands for a studio's own physics.
type ownEngine interface {
	Place(car int, pose sim.Pose)
	Simulate(car int, until time.Duration, held bool) sim.Pose
}

func _(c *client.Client, view client.View, engine ownEngine, placed map[int]int) (err error) {
	c.View(&view)
	for _, car := range view.Yours {
		seen := &view.Race.Cars[car]
		if seen.Handover != placed[car] { // on the grid, after a respawn, or back from a drop
			placed[car] = seen.Handover
			engine.Place(car, seen.Pose)
		}
		held := seen.Elapsed <= 0 || seen.Control == race.Parked
		pose := engine.Simulate(car, view.Race.Tick.Duration()+view.Ahead, held)
		err = c.Report(car, race.Report{Handover: seen.Handover, Tick: view.Race.Tick, After: view.Ahead, Pose: pose})
	}
	return err
}
