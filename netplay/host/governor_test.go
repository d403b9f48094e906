package host

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/racekit-go/racekit/sim"
)

// machine gives a governor ticks on a clock of its own, and starts every game that it allows.
type machine struct {
	governor
	now   time.Time
	games int
}

func newMachine() *machine {
	m := &machine{governor: newGovernor(0.7), now: time.Unix(0, 0)}
	m.cpu = cpuMeter{}
	return m
}

// run returns the most games that were under way.
func (m *machine) run(length time.Duration, late func(games int) time.Duration) (most int) {
	for range length / sim.TickTime {
		m.now = m.now.Add(sim.TickTime)
		m.note(m.now, tickCost{late: late(m.games), work: time.Duration(m.games) * 10 * time.Microsecond, games: m.games})
		_, starts := m.allowance(0)
		m.games += starts
		most = max(most, m.games)
	}
	return most
}

func TestTicksThatBeginLateLimitGamesThoughTheirOwnWorkIsLight(t *testing.T) {
	const carried = 200
	most := newMachine().run(2*time.Minute, func(games int) time.Duration { return time.Duration(games) * sim.TickTime / carried })
	assert.InDelta(t, 0.65*carried, most, 0.1*carried)
}

func TestABusyMachineStillRunsAFewGames(t *testing.T) {
	assert.Equal(t, firstGames, newMachine().run(time.Minute, func(int) time.Duration { return time.Second }))
}

func TestAPauseIsSoonForgottenAndAHeavyPhaseIsNot(t *testing.T) {
	for length, full := range map[time.Duration]bool{time.Second: false, 10 * time.Second: true} {
		m := newMachine()
		for i := range 30 * sim.TickRate {
			tick := tickCost{work: time.Millisecond, games: 100}
			if time.Duration(i)*sim.TickTime < length {
				tick.late = sim.TickTime
			}
			m.note(m.now.Add(time.Duration(i)*sim.TickTime), tick)
		}
		rooms, _ := m.allowance(0)
		assert.Equal(t, full, rooms == 0, length)
	}
}
