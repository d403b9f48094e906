package capi_test

import (
	"context"
	"math"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	_ "github.com/racekit-go/racekit/contrib/capi" // so that a change to it runs the tests again
	"github.com/racekit-go/racekit/contrib/capi/internal/hover"
	"github.com/racekit-go/racekit/drag"
	"github.com/racekit-go/racekit/examples/kart/game"
	"github.com/racekit-go/racekit/lobby/dragmatch"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/race/rules"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

func run(t *testing.T, name string, args ...string) string {
	t.Helper()
	output, err := exec.CommandContext(t.Context(), name, args...).CombinedOutput()
	require.NoError(t, err, "%s", output)
	return strings.TrimSpace(string(output))
}

// compiler returns the command of cgo's C compiler, or skips the test.
func compiler(t *testing.T) []string {
	if run(t, "go", "env", "CGO_ENABLED") != "1" {
		t.Skip("needs cgo and a C compiler")
	}
	return strings.Fields(run(t, "go", "env", "CC"))
}

// buildLibrary builds a main package in a folder of its own, and returns the library's path.
func buildLibrary(t *testing.T, main string) string {
	name := "libracekit.so"
	switch runtime.GOOS {
	case "windows":
		name = "racekit.dll"
	case "darwin":
		name = "libracekit.dylib"
	}
	path := filepath.Join(t.TempDir(), name)
	run(t, "go", "build", "-buildvcs=false", "-buildmode=c-shared", "-ldflags=-s", "-o", path, main)
	return path
}

// startHost runs the modes kart, hover, stage, circuit and drag until the test ends.
// The races are on a circle of 50 m radius, and the stage is three quarters of it.
func startHost(t *testing.T, laps int) *host.Host {
	layout := track.Layout{Verge: 3, Outside: track.Sand}
	for i := range 64 {
		layout.Waypoints = append(layout.Waypoints, track.Waypoint{Pos: sim.Direction(float64(i) * math.Pi / 32).Scale(50), Left: 8, Right: 8})
	}
	circle, err := track.New(layout)
	require.NoError(t, err)

	withPit := layout
	withPit.Pit = track.Pit{Entry: 110, Exit: 190, Right: true}
	pitted, err := track.New(withPit)
	require.NoError(t, err)
	circuit := raceset.CircuitConfig(physics.RacerCar())
	circuit.Tracks = raceset.Supplied(pitted)
	circuit.NewRules = func(*track.Track, uint64) ([]race.Rule, error) {
		return []race.Rule{
			rules.NewPits(rules.DefaultPitConfig()), rules.NewFuel(rules.DefaultFuelConfig()),
			rules.NewTyres(rules.DefaultTyreConfig()), rules.NewStewards(rules.DefaultStewardConfig()),
		}, nil
	}

	layout.Open, layout.RunIn, layout.RunOff, layout.Waypoints = true, 40, 40, layout.Waypoints[:49]
	arc, err := track.New(layout)
	require.NoError(t, err)
	stage := raceset.DefaultConfig()
	stage.Races, stage.Tracks, stage.Hosted = 1, raceset.Supplied(arc), true
	stage.Race.Sectors, stage.Race.Interval, stage.Race.Ghosts = 3, 2*time.Second, true

	hovering := raceset.DefaultConfig()
	hovering.Races, hovering.Tracks, hovering.NewVehicle, hovering.Garage = 1, raceset.Supplied(circle), hover.New, hover.Garage
	hovering.NewRules = func(*track.Track, uint64) ([]race.Rule, error) {
		return []race.Rule{rules.NewCheckpoints(20*time.Second, rules.Gate{Distance: 200, Bonus: 7 * time.Second})}, nil
	}
	stunts := raceset.RigidConfig(physics.SportsCar())
	stunts.Hosted = true
	h, err := host.New(host.DefaultConfig(
		game.Mode(raceset.Supplied(circle), laps), raceset.Mode("hover", hovering), raceset.Mode("stunts", stunts),
		raceset.Mode("stage", stage), raceset.Mode("circuit", circuit), dragmatch.Mode("drag", drag.DefaultConfig()),
	))
	require.NoError(t, err)

	ctx, stop := context.WithCancel(context.Background())
	stopped := make(chan error)
	go func() { stopped <- h.Run(ctx) }()
	t.Cleanup(func() {
		stop()
		<-stopped
	})
	return h
}
