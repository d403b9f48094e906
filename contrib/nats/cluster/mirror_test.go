package cluster

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

func (m *mirror) pass(beats int, alive ...string) {
	for range beats {
		for _, id := range append(alive, m.self) {
			m.takeBeat(id, heartbeat{URL: "to " + id})
		}
	}
}

func TestADeadHostsRoomsAreSharedOutAndNoneIsLeft(t *testing.T) {
	a, b := newMirror("a"), newMirror("b")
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
	m := newMirror("a")
	m.pass(1, "b")
	m.takeLease("open", lease{Host: "b", Epoch: 1, Mode: "rally", Gathering: true}, 1)
	assert.Equal(t, "to b", m.gathering("rally"))
	assert.Empty(t, m.gathering("drag"))
	m.pass(beatsOverdue)
	assert.Empty(t, m.gathering("rally"))
	m.pass(1, "b")
	for i := range 20 {
		m.takeLease(fmt.Sprint(i), lease{Host: "b", Epoch: 1}, 1)
	}
	assert.Empty(t, m.gathering("rally"))
}
