//go:build realtime && linux

package capi_test

import (
	"bufio"
	"context"
	"log/slog"
	"math"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/netplay/ws"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/race/rules"
	"github.com/racekit-go/racekit/resume/memstore"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// The thin client's checks are in testdata/thin. They need Mono, and fail without it.
func TestThinCSharp(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	client, program := filepath.Join(folder, "Racekit.Thin.dll"), filepath.Join(folder, "Checks.exe")
	mcs := []string{"-langversion:7", "-warn:4", "-warnaserror", "-codepage:utf8"}
	run(t, "mcs", slices.Concat(mcs, []string{"-target:library", "-out:" + client}, thinSources(t))...)
	run(t, "mcs", slices.Concat(mcs, []string{"-reference:" + client, "-out:" + program}, thinChecks(t))...)
	checkThin(t, "mono", program)
}

// For .NET, the client is compiled against .NET Standard 2.1, as Unity compiles it.
func TestThinDotNet(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	client, program := filepath.Join(folder, "Racekit.Thin.dll"), filepath.Join(folder, "Checks.dll")
	sdk := findSDK(t)
	standard := sdk
	standard.references = glob(t, filepath.Join(sdk.packs, "NETStandard.Library.Ref/2.1.*/ref/*/netstandard.dll"))
	standard.compile(t, client, append(thinSources(t), "-target:library")...)
	sdk.compile(t, program, append(thinChecks(t), "-reference:"+client)...)
	checkThin(t, "env", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1", "dotnet", program)
}

func thinSources(t *testing.T) []string { return glob(t, thinPackage+"/Runtime/*.cs") }

// thinChecks includes the package's sample, which is only compiled.
func thinChecks(t *testing.T) []string {
	return append(glob(t, "testdata/thin/*.cs"), glob(t, thinPackage+"/Samples~/*/*.cs")...)
}

func checkThin(t *testing.T, runtime string, program ...string) {
	for _, check := range [][]string{{"scripts"}, {"reference", "../../docs/csharp.md"}, {"recorded", "../../netplay/testdata/engine.json"}} {
		t.Run(check[0], func(t *testing.T) { expectPass(t, runtime, slices.Concat(program, check)...) })
	}
	t.Run("live", func(t *testing.T) { raceThroughARestart(t, runtime, program) })
}

func raceThroughARestart(t *testing.T, runtime string, program []string) {
	config := host.DefaultConfig(engineMode(t))
	config.Checkpoints, config.Logger = new(memstore.Store), slog.New(slog.DiscardHandler)
	var serving atomic.Pointer[host.Host]
	stop := runHost(t, config, &serving)
	defer func() { stop() }()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ws.Handler{Serve: serving.Load().Serve}.ServeHTTP(w, r)
	}))
	defer server.Close()
	booking, err := serving.Load().Reserve(t.Context(), lobby.Reservation{Mode: "race", Kind: lobby.Booked, Players: []lobby.Player{{ID: "cheat"}}})
	require.NoError(t, err)

	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	game := exec.CommandContext(ctx, runtime, slices.Concat(program, []string{"live", "ws" + strings.TrimPrefix(server.URL, "http"), booking.Tokens[0]})...)
	output, err := game.StdoutPipe()
	require.NoError(t, err)
	game.Stderr = game.Stdout
	require.NoError(t, game.Start())
	var said []string
	for lines := bufio.NewScanner(output); lines.Scan(); {
		said = append(said, lines.Text())
		if lines.Text() == "restart" {
			stop()
			stop = runHost(t, config, &serving)
		}
	}
	require.NoError(t, game.Wait(), strings.Join(said, "\n"))
	assert.Equal(t, []string{"restart", "passed"}, said)
}

// runHost starts a host, and returns a function that stops it and waits.
func runHost(t *testing.T, config host.Config, serving *atomic.Pointer[host.Host]) (stop func()) {
	h, err := host.New(config)
	require.NoError(t, err)
	ctx, cancel := context.WithCancel(context.Background())
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		assert.NoError(t, h.Run(ctx))
	}()
	serving.Store(h)
	return func() {
		cancel()
		<-stopped
	}
}

// engineMode is a lap of a tilted circle in Unity's axes, with a boost pad, and with bots that the players simulate.
func engineMode(t *testing.T) lobby.Mode {
	const radius, hill = 50, 2
	route := &track.Route{Axes: track.Axes{YUp: true, LeftHanded: true}}
	for i := range 64 {
		way := sim.Direction(float64(i) * math.Pi / 32)
		route.Line = append(route.Line, track.RoutePoint{Pos: sim.Vec3{X: radius * way.X, Y: hill * way.Y, Z: radius * way.Y}, Width: 16})
	}
	circle, err := track.New(track.Layout{Route: route})
	require.NoError(t, err)

	config := raceset.EngineConfig(physics.DefaultProxyConfig(), circle)
	config.Race.Laps, config.Race.Countdown = 1, time.Second
	config.Bots, config.Banner, config.Standings = raceset.ClientBots, 0, 0
	config.NewRules = func(*track.Track, uint64) ([]race.Rule, error) {
		return []race.Rule{rules.NewZones(rules.Zone{Distance: 250, Length: 6, Width: 16, Boost: 5})}, nil
	}
	mode := raceset.Mode("race", config)
	mode.Spectators = 1
	return mode
}
