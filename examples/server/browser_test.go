//go:build realtime

package main

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func (p page) autopilot() {
	_, script, _ := strings.Cut(string(must(os.ReadFile("testdata/autopilot.js"))), "\n")
	p.eval(script)
}

const (
	// The player's own car is moving, and is not the AI's.
	driving   = `game.race?.frames.length && (car => car.speed > 12 && !(car.flags & 16))(game.race.cars(true)[game.race.own])`
	standings = `$('#screen table').innerText`
	markup    = `<img src=x onerror>`
)

func TestTwoPagesRaceByInviteCodeAndOneReloads(t *testing.T) {
	t.Parallel()
	s, b := startServer(t), startBrowser(t)
	ann, bob := b.open(s.url, 1000, 640, false), b.open(s.url, 390, 720, true)
	ann.shoot("menu")
	ann.fill("#name", markup)
	ann.click("#friends")
	for _, slot := range []string{"2", "3", "4", "5"} {
		ann.click("#slot-" + slot)
	}
	bob.fill("#code", strings.ToLower(strings.Trim(ann.eval(`$('#invite').innerText`), `"`)))
	bob.click("#code-go")
	bob.see("#waiting")
	assert.Contains(t, bob.eval(standings), markup)
	assert.Equal(t, "0", bob.eval("document.images.length"))
	ann.shoot("waiting")

	ann.click("#start")
	ann.see("#place")
	ann.shoot("countdown")
	ann.autopilot()
	bob.await("game.state.set.phase === 'racing'")
	bob.eval(`$('#pad-gas').dispatchEvent(new PointerEvent('pointerdown'))`)
	bob.await(driving)
	bob.shoot("touch")
	bob.eval("window.before = true")
	bob.call(bob.session, "Page.reload", object{})
	bob.await("!window.before && game.seat === 1")
	bob.autopilot()
	bob.await(driving)
	ann.shoot("racing")

	ann.see("#banner")
	ann.shoot("banner")
	ann.click("#ready:enabled")
	ann.shoot("standings")
	bob.click("#ready:enabled")
	ann.await("game.state.set.number === 2 && " + driving)
	s.kill()
	ann.await(`$('#link').innerText.includes('Reconnecting')`)
	ann.shoot("reconnecting")
	s.start()
	ann.await("game.state?.set.number === 3")
	ann.see("#final")
	bob.see("#final")
	assert.Equal(t, ann.eval(standings), bob.eval(standings))
	assert.Equal(t, "7", bob.eval(`$('#screen table').rows.length`))
	bob.shoot("final-touch")
}

func TestADragMatchAndACircuitRaceArePlayedToTheirEnds(t *testing.T) {
	t.Parallel()
	p := startBrowser(t).open(startServer(t).url, 1000, 640, false)
	p.autopilot()
	p.click("#drag")
	p.click("#start")
	p.await("game.run?.now > game.run?.strip.lights?.[2]")
	p.shoot("tree")
	p.await("game.run.strip.lanes[0].flags & 128")
	p.shoot("drag")
	p.see("#slip")
	p.shoot("slip")
	p.see("#final")
	assert.Equal(t, "true", p.eval("game.state.match.lanes[0].slip.et > 11000 && game.state.match.lanes[0].slip.et < 13000"))

	p.click("#leave")
	p.click("#circuit")
	p.await(`$('#laps') && Object.assign($('#laps'), {value: 1}).dispatchEvent(new Event('change'))`)
	p.await("game.state.set.laps === 1")
	p.shoot("hosted")
	p.click("#start")
	p.await(driving + " && game.race.time(true) > 7000")
	p.shoot("circuit")
	p.await(driving + " && game.race.cars(true)[game.race.own].distance > 200")
	p.see("#final")
	assert.Equal(t, "9", p.eval(`$('#screen table').rows.length`))
}

func TestAQuickSetGoesOnTheLeaderboardAndRookiesStartAtOnce(t *testing.T) {
	t.Parallel()
	p := startBrowser(t).open(startServer(t).url, 800, 600, false)
	p.click("#quick")
	p.await("game.state?.kind === 'rookie' && $('#place')")
	p.click("#quit")
	p.eval("localStorage.veteran = true")
	p.autopilot()
	p.click("#quick")
	p.click("#start")
	p.await("game.state.set.number === 2")
	p.await("game.state.set.number === 3")
	p.fill("#entry", markup)
	p.shoot("final")
	p.click("#entry-go")
	p.see("#board .own")
	p.shoot("leaderboard")
	assert.Contains(t, p.eval(standings), markup)
	assert.Equal(t, "0", p.eval("document.images.length"))
}
