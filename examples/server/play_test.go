//go:build realtime

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	// The player's own car is moving, and is not the AI's.
	driving = `car.gauges.speed > 8 && car.control === 'manual'`
	racing  = `state.set.phase === 'racing'`
	markup  = `<img src=x onerror>`
)

// answer presses the gas in a standing car, and returns its speed in the next picture. The page's clock is
// held to that sixtieth of a second, and no message can arrive in it. On a busy machine the race may be waiting
// for its server, and take no tick in that picture. The key is then let go, unused, and pressed again later.
func (p *page) answer() float64 {
	for range 20 {
		p.await(racing + ` && game.view.race.clock > 1000 && game.view.roundTrip >= 140 && car.control === 'manual'`)
		seen := read[struct{ Before, After, Passed float64 }](p, `(() => {
			const now = performance.now(), gas = type => document.body.dispatchEvent(new KeyboardEvent(type, {code: 'ArrowUp', bubbles: true}));
			const picture = time => {
				performance.now = () => time;
				paint(time);
				return {speed: game.view.race.cars[game.view.car].gauges.speed, clock: game.view.race.clock};
			};
			const before = picture(now);
			gas('keydown');
			const after = picture(now + 1000 / 60);
			if (after.clock === before.clock) {
				gas('keyup');
				picture(now + 1000 / 60);
			}
			delete performance.now;
			return {before: before.speed, after: after.speed, passed: after.clock - before.clock};
		})()`)
		assert.InDelta(p.t, 0, seen.Before, 0.001)
		if seen.Passed != 0 {
			return seen.After
		}
		time.Sleep(100 * time.Millisecond)
	}
	p.t.Fatal("the race took no tick in any picture")
	return 0
}

func TestTheCarAnswersInOnePictureAt150msOfLag(t *testing.T) {
	t.Parallel()
	p := startBrowser(t).open(startPredicting(t).url, desktop)
	p.click("#lag")
	p.says("#lag", "150 ms")
	p.shoot("menu")
	for _, mode := range []string{"#friends", "#kart-friends"} {
		p.click(mode)
		p.click("#start")
		assert.Greater(t, p.answer(), 0.05, mode)
		p.await(driving)
		p.shoot("lag-" + mode[1:])
		p.key("ArrowUp", false)
		p.click("#quit")
		p.click("#leave")
	}

	p.click("#predict")
	p.await("game.online && !game.predicting")
	p.click("#friends")
	p.click("#start")
	assert.InDelta(t, 0, p.answer(), 0.001, "without prediction it waits for the server")
	p.await(driving)
}

func TestTheFirstStartBuildsTheWebAssemblyWhileThePageIsOpen(t *testing.T) {
	t.Parallel()
	b := startBrowser(t)
	p := b.open(startServer(t).url, portrait)
	p.see("#kart:disabled")
	p.shoot("menu-without-go")

	// With a warm cache the build could be over before the page is open, so this go command waits to be let through.
	gate := t.TempDir()
	script := fmt.Sprintf("#!/bin/sh\nwhile [ \"$1\" = build ] && [ -e '%s/shut' ]; do sleep 0.1; done\nexec '%s' \"$@\"\n", gate, must(exec.LookPath("go")))
	require.NoError(t, os.WriteFile(filepath.Join(gate, "go"), []byte(script), 0o777))
	require.NoError(t, os.WriteFile(filepath.Join(gate, "shut"), nil, 0o666))
	p.send("Page.navigate", object{"url": startServerIn(t, t.TempDir(), gate+":"+os.Getenv("PATH")).url})
	p.see("#building progress")
	p.shoot("menu-building")
	require.NoError(t, os.Remove(filepath.Join(gate, "shut")))
	p.see("#kart:enabled")
	p.shootBothWays("menu")
}
