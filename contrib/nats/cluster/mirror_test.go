package cluster

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func (m *mirror) pass(beats int, alive ...string) {
	for range beats {
		for _, id := range append(alive, m.self) {
			m.takeBeat(id, heartbeat{URL: "to " + id, Lease: m.lease})
		}
	}
}

func TestADeadHostsRoomsAreSharedOutAndNoneIsLeft(t *testing.T) {
	a, b := newMirror("a", longLease), newMirror("b", longLease)
	for other, m := range map[string]*mirror{"b": a, "a": b} {
		for i := range 100 {
			m.takeLease(fmt.Sprint(i), lease{Host: "dead", Epoch: 1}, 1)
		}
		m.pass(beatsPerLease, other)
		assert.Empty(t, m.orphans(nil))
		m.pass(1, other)
		assert.InDelta(t, 50, len(m.orphans(nil)), 15)
	}
	assert.Equal(t, 100, len(a.orphans(nil))+len(b.orphans(nil)))
	a.pass(beatsPerLease, "b")
	assert.Len(t, a.orphans(nil), 100)
}

func TestAQuickPlayerGoesToAnOpenRoomUnlessItsHostIsFarBusierOrFailing(t *testing.T) {
	m := newMirror("a", longLease)
	m.pass(1, "b")
	m.takeLease("open", lease{Host: "b", Epoch: 1, Mode: "rally", Gathering: true}, 1)
	assert.Equal(t, []string{"open"}, m.gathering("rally", "", false, false))
	assert.Empty(t, m.gathering("drag", "", false, false))
	assert.Empty(t, m.gathering("rally", "gold", false, false))
	m.pass(beatsOverdue)
	assert.Empty(t, m.gathering("rally", "", false, false))
	m.pass(1, "b")
	for i := range 20 {
		m.takeLease(fmt.Sprint(i), lease{Host: "b", Epoch: 1}, 1)
	}
	assert.Empty(t, m.gathering("rally", "", false, false))
	assert.Equal(t, []string{"open"}, m.gathering("rally", "", true, false), "a host that is retiring has no better")
}

func TestARetiringHostHasNoShareOfOrphansAndIsRelievedByTheIdlest(t *testing.T) {
	m := newMirror("a", longLease)
	for i := range 100 {
		m.takeLease(fmt.Sprint(i), lease{Epoch: 1}, 1)
	}
	m.pass(1)
	m.takeBeat("retiring", heartbeat{URL: "to retiring", Retiring: true})
	assert.Len(t, m.orphans(nil), 100)
	assert.Empty(t, m.relief())

	m.takeBeat("busy", heartbeat{URL: "to busy"})
	m.takeLease("room", lease{Host: "busy", Epoch: 1}, 1)
	assert.Equal(t, "to busy", m.relief())
	m.takeBeat("idle", heartbeat{URL: "to idle"})
	assert.Equal(t, "to idle", m.relief())
}

// outlasts returns how long the host "b" keeps its rooms from now on, if it is not heard again.
func (m *mirror) outlasts() (kept time.Duration) {
	const id = "b"
	for !m.dead(id) {
		m.takeOwnBeat(heartbeat{}, m.lease/beatsPerLease)
		kept += m.lease / beatsPerLease
		m.takeLease("kept", lease{Host: id, Epoch: 1}, 1)
	}
	return kept
}

func TestAHostIsGivenTheLeaseThatItStatesAndLongerAfterAStall(t *testing.T) {
	const short, beat = 1600 * time.Millisecond, 200 * time.Millisecond
	heard := func(stated time.Duration) *mirror {
		m := newMirror("a", short)
		m.takeBeat("b", heartbeat{Lease: stated})
		m.takeLease("kept", lease{Host: "b", Epoch: 1}, 1)
		return m
	}
	assert.Equal(t, short+beat, heard(short).outlasts())
	assert.Equal(t, 10*time.Second+beat, heard(10*time.Second).outlasts())
	assert.Equal(t, longestLease+beat, heard(1<<62).outlasts())
	assert.Equal(t, longLease+beat, heard(0).outlasts(), "its lease is not known")

	m := heard(short)
	m.takeOwnBeat(heartbeat{}, 9*time.Second)
	for range 100 {
		assert.False(t, m.takeOwnBeat(heartbeat{}, time.Millisecond), "a burst is no time")
	}
	assert.Equal(t, longLease, m.outlasts())
	m.takeBeat("b", heartbeat{Lease: short})
	assert.Equal(t, short+beat, m.outlasts())
}
