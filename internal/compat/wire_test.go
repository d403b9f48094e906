package compat

import (
	"bytes"
	"context"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/netplay"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/scoring/memstore"
	"github.com/racekit-go/racekit/sim"
)

// An exchange has a line for each request, and for each message with a field or an error code that
// none before it had: ">" or "<", the JSON and the msgpack, with tabs between. A "wait" is for a time.
var scripts = map[string][]string{
	"race": {
		`{"hello":{"version":2,"player":"a"}}`, `{"join":{"way":"code","code":"AAAAAA"}}`, `{"join":{"way":"watch","room":"0123456789abcdef"}}`,
		`{"join":{"way":"host","mode":"circuit","name":"Ann","loadout":{"livery":"red"}}}`, `{"command":{"kind":"loadout","loadout":{"extra":"hat"}}}`, `{"say":"hello"}`,
		`{"command":{"kind":"slot","slot":7,"on":false}}`, `{"command":{"kind":"options","laps":1,"pace":90}}`, `{"command":{"kind":"list","on":true}}`,
		`{"command":{"kind":"rooms"}}`, `{"command":{"kind":"start"}}`, "4s", `{"drive":{"course":1,"inputs":[{"number":1,"steer":-20,"throttle":127}]}}`,
		`{"command":{"kind":"respawn"}}`, "2m", `{"command":{"kind":"again"}}`, `{"command":{"kind":"leave"}}`, `{"command":{"kind":"board","mode":"rally"}}`,
	},
	"owner": {
		`{"hello":{"version":2,"player":"a"}}`, `{"join":{"way":"quick","mode":"owner","rookie":true}}`, "4s",
		`{"report":{"course":1,"handover":2,"tick":9999,"body":{"x":1,"vx":900},"nitro":3,"shoves":[{"car":1,"vx":50}]}}`,
	},
	"drag": {
		`{"hello":{"version":2,"player":"a"}}`, `{"join":{"way":"host","mode":"drag"}}`, `{"command":{"kind":"start"}}`, "3s",
		`{"press":{"staging":1,"at":3000,"action":0}}`, "30s",
	},
	// What the Go client is sent. Package physicsdata checks the opaque parts.
	"predict-trucks": {
		`{"hello":{"version":2,"player":"a","predict":true}}`, `{"join":{"way":"quick","mode":"rally","rookie":true}}`, "5s",
		`{"follow":{"course":1}}`, `{"rule":{"kind":"fuel","data":"auto"}}`, `{"drive":{"course":1,"inputs":[{"number":1,"throttle":127,"buttons":3}]}}`, "1s",
	},
	"predict-cars": {
		`{"hello":{"version":2,"player":"a","predict":true}}`, `{"join":{"way":"host","mode":"circuit"}}`, `{"command":{"kind":"start"}}`, "5s",
	},
	"predict-drag": {
		`{"hello":{"version":2,"player":"a","predict":true}}`, `{"join":{"way":"host","mode":"drag"}}`, `{"command":{"kind":"start"}}`, "1s",
		`{"press":{"staging":1,"at":900,"action":0}}`, "1s",
	},
}

type codable interface {
	Append([]byte, wire.Encoding) ([]byte, error)
	Decode([]byte) error
}

func convert(v codable, data []byte, to wire.Encoding) []byte {
	must(0, v.Decode(data))
	return must(v.Append(nil, to))
}

// fields adds the path of each in some JSON, and any error's code.
func fields(found map[string]bool, path string, value any) {
	switch value := value.(type) {
	case map[string]any:
		for name, field := range value {
			found[path+"."+name] = true
			fields(found, path+"."+name, field)
		}
	case []any:
		for _, item := range value {
			fields(found, path, item)
		}
	case string:
		if path == ".error.code" {
			found[value] = true
		}
	}
}

// isNews reports whether a message added to what was found.
func isNews(found map[string]bool, text []byte) bool {
	var value any
	must(0, json.Unmarshal(text, &value))
	before := len(found)
	fields(found, "", value)
	return len(found) > before
}

// transcribe plays a script on a new host, pinging while it waits.
func transcribe(t *testing.T, script []string) []byte {
	var lines bytes.Buffer
	synctest.Test(t, func(t *testing.T) {
		config := host.DefaultConfig(modes()...)
		config.Logger, config.Boards["rally"] = slog.New(slog.DiscardHandler), must(scoring.NewBoard(new(memstore.Keyed)))
		require.NoError(t, config.Boards["rally"].Record(t.Context(), scoring.Entry{Day: sim.DayOf(time.Now()), Player: "a", Points: 26}))
		h := must(host.New(config))
		ctx, stop := context.WithCancel(t.Context())
		ours, theirs := netplay.Pipe()
		var mu sync.Mutex
		write := func(way string, v codable, text []byte) {
			mu.Lock()
			defer mu.Unlock()
			fmt.Fprintf(&lines, "%s\t%s\t%x\n", way, text, convert(v, text, wire.Msgpack))
		}
		var running sync.WaitGroup
		running.Go(func() { assert.NoError(t, h.Run(ctx)) })
		running.Go(func() { h.Serve(ctx, theirs, "") })
		running.Go(func() {
			found := map[string]bool{}
			for text, err := ours.Read(); err == nil; text, err = ours.Read() {
				if isNews(found, text) {
					write("<", new(wire.Message), text)
				}
			}
		})
		for _, step := range script {
			wait, err := time.ParseDuration(step)
			if err != nil {
				write(">", new(wire.Request), []byte(step))
				require.NoError(t, ours.Write([]byte(step)))
			} else {
				mu.Lock()
				fmt.Fprintf(&lines, "wait\t%s\t\n", step)
				mu.Unlock()
			}
			start := time.Now()
			for time.Since(start) <= wait {
				require.NoError(t, ours.Write([]byte(`{"ping":{"sent":1}}`)))
				time.Sleep(100 * time.Millisecond)
			}
		}
		require.NoError(t, ours.Close())
		synctest.Wait()
		stop()
		running.Wait()
	})
	return lines.Bytes()
}

// study checks that both encodings of each line mean the same, and returns the script and what the server used.
func study(t *testing.T, exchange []byte) (script, used []string) {
	found := map[string]bool{}
	for line := range strings.Lines(string(exchange)) {
		parts := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		way, text, packed := parts[0], []byte(parts[1]), must(hex.DecodeString(parts[2]))
		var v codable = new(wire.Request)
		if way == "<" {
			v = new(wire.Message)
			isNews(found, text)
		} else {
			script = append(script, parts[1])
		}
		if way != "wait" {
			assert.Equal(t, packed, convert(v, text, wire.Msgpack), "%.80s", text)
			assert.Equal(t, packed, convert(v, packed, wire.Msgpack), "%.80s", text)
		}
	}
	return script, slices.Sorted(maps.Keys(found))
}

// errorCodes picks those from what a server used. The rest are the paths of fields, of which it may gain more.
func errorCodes(used []string) []string {
	return slices.DeleteFunc(slices.Clone(used), func(item string) bool { return strings.HasPrefix(item, ".") })
}

func TestAReleasedClientIsUnderstoodAndIsSentAllThatItKnows(t *testing.T) {
	for _, path := range fixtures(t, "*.exchange") {
		script, then := study(t, must(os.ReadFile(path)))
		_, today := study(t, transcribe(t, script))
		assert.Subset(t, today, then, path)
		assert.Equal(t, errorCodes(then), errorCodes(today), path)
	}
}
