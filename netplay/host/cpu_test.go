//go:build unix

package host

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/racekit-go/racekit/sim"
)

func TestAProcessThatFillsItsCoresTakesOnNoMoreGames(t *testing.T) {
	g, began := newGovernor(0.7), time.Now()
	g.cpu.used -= time.Hour // as if it had used that much since
	for i := range sim.TickRate + 2 {
		g.note(began.Add(time.Duration(i)*sim.TickTime), tickCost{games: 100})
	}
	rooms, _ := g.allowance(0)
	assert.Zero(t, rooms)
}

func TestCPUTimeIsNotComparedWithASimulatedClock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { assert.Zero(t, newCPUMeter()) })
}
