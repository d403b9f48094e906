package track_test

import (
	"fmt"
	"log"

	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

func Example() {
	day, err := sim.ParseDay("2026-12-25")
	if err != nil {
		log.Fatal(err)
	}
	tracks, err := track.Daily(track.DefaultTiles(), day, 3)
	if err != nil {
		log.Fatal(err)
	}
	road := tracks[0]
	fmt.Printf("a lap is %.0f m\n", road.Length())

	// A car on pole moves 10 m ahead.
	spot := road.GridSlot(0)
	pos := road.Point(spot).AddScaled(road.Direction(spot), 10)
	spot = road.Locate(pos, spot)
	_, _, surface := road.Terrain(spot)
	fmt.Printf("%.0f m round, %.0f m left of centre, on %s\n", spot.Distance, spot.Offset, surface)
	// Output:
	// a lap is 1084 m
	// 10 m round, 3 m left of centre, on tarmac
}

func ExampleStages() {
	stage, err := track.DefaultStages().Generate(7)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.0f m, starting on %s, with splits at %v\n", stage.Length(), stage.Section(0).Surface, stage.Splits(0))
	// Output: 2032 m, starting on tarmac, with splits at [508 1016 1524]
}

func ExampleStunts() {
	road, err := track.Stunts{}.Generate(7)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.0f m, %d triangles, shortcuts: %d\n", road.Length(), road.Mesh().Len(), len(road.Branches()))
	// Output: 1967 m, 8984 triangles, shortcuts: 1
}
