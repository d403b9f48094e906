package raceset_test

import (
	"crypto/rand"
	"fmt"
	"log"
	"strings"
	"time"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/track/worldfile"
)

// Two players' engines race one lap of a studio's track. Eve's car goes at three times the stated top speed.
func ExampleEngineConfig() {
	world, err := worldfile.Read(strings.NewReader(`{"up": "y", "line": [[0, 0, 0, 14], [150, 4, 0], [150, 8, 90], [-100, 4, 90], [-100, 0, 0]]}`))
	if err != nil {
		log.Fatal(err)
	}
	road := world.Track
	config := raceset.EngineConfig(physics.ProxyConfig{Length: 4, Width: 2, TopSpeed: 40}, road)
	config.Race.Laps = 1

	rooms := lobby.DefaultConfig(raceset.Mode("stunt", config))
	rooms.KeepResults = true
	l, err := lobby.New(rooms, rand.Reader, time.Now())
	if err != nil {
		log.Fatal(err)
	}
	ann, _ := l.Quick("stunt", lobby.Player{ID: "ann", Name: "Ann"})
	eve, _ := l.Quick("stunt", lobby.Player{ID: "eve", Name: "Eve"})
	room := ann.Room
	if err := room.Start(ann); err != nil {
		log.Fatal(err)
	}

	// In place of an engine, this moves a car along the road from its place on the grid.
	set := room.Game().(*raceset.Set)
	var view race.View
	report := func(ticket lobby.Ticket, speed float64) {
		car := set.Car(ticket.Seat)
		grid := road.GridSlot(car)
		pose := road.Pose(road.SpotAt(grid.Distance+speed*view.Clock.Seconds(), grid.Offset))
		// It is refused once the race is over.
		_ = room.Do(ticket, raceset.Report{Handover: view.Cars[car].Handover, Tick: view.Tick, Pose: road.Axes().Out(pose)})
	}
	for room.Phase() == lobby.Playing {
		set.Race().View(&view)
		report(ann, 30)
		report(eve, 120)
		room.Advance(50*time.Millisecond, nil)
	}

	result := room.Results()[0]
	for _, r := range result.Races[0] {
		fmt.Println(r.Name, r.Status())
	}
	for _, v := range result.Violations {
		if v.Serious {
			fmt.Println(v.Player, v.Offence)
		}
	}
	fmt.Println("ranked:", len(room.Entries()))
	// Output:
	// Ann finished
	// Eve disqualified
	// eve speeding
	// ranked: 1
}
