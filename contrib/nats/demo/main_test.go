package main

import (
	"bufio"
	"context"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/netplay/client"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/netplay/ws"
)

func TestARoomOutlivesItsHost(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	in, keys := io.Pipe()
	screen, out := io.Pipe()
	done := make(chan error, 1)
	go func() {
		done <- run(ctx, "127.0.0.1:0", "", 3, in, out)
		_ = out.Close()
	}()
	lines := bufio.NewScanner(screen)
	until := func(start string) string {
		for !strings.HasPrefix(lines.Text(), start) {
			require.True(t, lines.Scan(), "it ended before %q", start)
		}
		return lines.Text()
	}

	c, err := client.New(client.DefaultConfig(ws.Dial, strings.Fields(until("Play"))[2]+"/play"))
	require.NoError(t, err)
	defer c.Close()
	require.NoError(t, c.Join(ctx, wire.Join{Way: wire.JoinHost, Mode: "circuit"}))
	_, _ = io.WriteString(keys, "\n")
	assert.Contains(t, until("Draining"), "rooms: 1")
	until("A host")
	require.Eventually(t, func() bool {
		var v client.View
		_ = c.Command(wire.Command{Kind: wire.CommandStart})
		c.View(&v)
		return v.Track != nil
	}, 30*time.Second, 200*time.Millisecond)

	stop()
	_, _ = io.Copy(io.Discard, screen)
	assert.NoError(t, <-done)
}

func TestItSaysWhenNATSIsNotThere(t *testing.T) {
	assert.ErrorContains(t, run(t.Context(), "127.0.0.1:0", "nats://[", 3, nil, io.Discard), "connecting to NATS")
}
