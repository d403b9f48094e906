package excerpts

import (
	"github.com/racekit-go/racekit/netplay/client"
	"github.com/racekit-go/racekit/netplay/ws"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
)

func _(garage race.Garage, rulebook race.Rulebook, input physics.Input, view client.View, events []race.Event) error {
	config := client.DefaultConfig(ws.Dial, "wss://example.com/play")
	config.Garage, config.Rulebook = garage, rulebook
	c, err := client.New(config)
	if err != nil {
		return err
	}
	c.Drive(input)
	c.View(&view)
	events = c.Events(events[:0])
	use(events)
	return nil
}
