package main

import (
	"fmt"

	"github.com/racekit-go/racekit/examples/internal/cli"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

func stuntTable(tracks []dailyTrack) *cli.Table {
	rows := cli.NewTable("Date", ">Race", ">Length", ">Jumps", ">Loops", ">Walls", ">Bridges", ">Shortcuts", ">Triangles")
	for _, t := range tracks {
		point := func(s track.Spot, local sim.Vec3) sim.Vec3 { return t.Pose(s).Pos.Add(t.Pose(s).Rot.Rotate(local)) }
		rise := func(s track.Spot, local sim.Vec3) float64 { return t.Pose(s).Rot.Rotate(local).Z }
		upsideDown := func(s track.Spot) bool { return rise(s, sim.Vec3{Z: 1}) < 0 }
		onWall := func(s track.Spot) bool { return max(rise(s, sim.Vec3{Y: 1}), rise(s, sim.Vec3{Y: -1})) > 0.7 }
		underBridge := func(s track.Spot) bool {
			_, covered := t.Mesh().Ray(point(s, sim.Vec3{Z: 1}), point(s, sim.Vec3{Z: 32}))
			return covered && rise(s, sim.Vec3{Z: 1}) > 0.99
		}
		rows.Row(t.date, t.race, fmt.Sprintf("%.0f m", t.Length()), stretches(t.Track, t.InGap), stretches(t.Track, upsideDown),
			stretches(t.Track, onWall), stretches(t.Track, underBridge), len(t.Branches()), t.Mesh().Len())
	}
	return rows
}

// stretches counts the parts of a lap where something holds.
func stretches(t *track.Track, holds func(track.Spot) bool) (count int) {
	for metres := 0.0; metres < t.Length(); metres++ {
		if holds(t.SpotAt(metres, 0)) && !holds(t.SpotAt(metres-1, 0)) {
			count++
		}
	}
	return count
}
