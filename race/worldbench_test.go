package race_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/ai"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/track/worldfile"
)

// BenchmarkWorldTick runs whole three-lap races between eight AI rigid cars, from the green.
// They are on the world file that WORLD names, or else on a stunt track.
func BenchmarkWorldTick(b *testing.B) {
	const cars = 8
	road := stunts(b, 0)
	if name := os.Getenv("WORLD"); name != "" {
		world, err := worldfile.Load(os.Open, name)
		require.NoError(b, err)
		road = world.Track
	}
	line, err := ai.NewLine(road, rigid(b).Spec(), ai.Pro())
	require.NoError(b, err)
	var entries []race.Entry
	for i, skill := range ai.Pro().Skills(1, cars) {
		entries = append(entries, race.Entry{Name: fmt.Sprint("car ", i), Vehicle: rigid(b), Driver: must(ai.NewCircuit(line, skill))})
	}
	r, err := race.New(laps(3), road, entries)
	require.NoError(b, err)

	start, events := save(b, r), make([]race.Event, 0, 1024)
	var contacts, respawns, speeds, looks float64
	b.ReportAllocs()
	for b.Loop() {
		events = r.Step(events[:0])
		for i := range events {
			switch events[i].Kind {
			case race.Contact:
				contacts++
			case race.Respawned:
				respawns++
			}
		}
		if r.Tick()%128 == 0 {
			speeds += entries[int(looks)%cars].Vehicle.Gauges().Speed
			looks++
		}
		if r.Phase() == race.Over {
			require.NoError(b, r.UnmarshalBinary(start))
		}
	}
	steps := float64(b.N)
	b.ReportMetric(float64(b.Elapsed())/steps/cars, "ns/car-step")
	b.ReportMetric(speeds/max(looks, 1), "m/s")
	b.ReportMetric(contacts/steps, "contacts/step")
	b.ReportMetric(respawns/steps, "respawns/step")
}
