//go:build realtime

package capi_test

import (
	"context"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/netplay/ws"
)

// The C# binding plays in real time over its own WebSocket. It needs Mono, and fails without it.
func TestCSharp(t *testing.T) {
	t.Parallel()
	for mode, main := range map[string]string{"kart": "./example", "stunts": "./example", "hover": "./testdata/studio"} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			program := filepath.Join(filepath.Dir(buildLibrary(t, main)), "Race.exe")
			run(t, "mcs", append([]string{"-warnaserror", "-codepage:utf8", "-out:" + program, "testdata/Race.cs"}, glob(t, "csharp/*.cs")...)...)
			expectPass(t, "mono", program, serveHost(t), mode)
		})
	}
}

func glob(t *testing.T, pattern string) []string {
	paths, err := filepath.Glob(pattern)
	require.NoError(t, err)
	require.NotEmpty(t, paths, pattern)
	return paths
}

// serveHost returns the URL of a host, which must have met no mismatch by the end of the test.
func serveHost(t *testing.T) string {
	h := startHost(t, 1)
	server := httptest.NewServer(ws.Handler{Serve: h.Serve})
	t.Cleanup(func() {
		server.Close()
		assert.Zero(t, h.Counters().Mismatches)
	})
	return "ws" + strings.TrimPrefix(server.URL, "http")
}

// expectPass runs a program, which must say "passed" and nothing else.
func expectPass(t *testing.T, name string, args ...string) {
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	output, err := exec.CommandContext(ctx, name, args...).CombinedOutput()
	require.NoError(t, err, "%s", output)
	assert.Equal(t, "passed", strings.TrimSpace(string(output)))
}
