package cluster

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"maps"
	"slices"
	"time"
)

// A host beats this many times in a lease, and is not sent clients once it has missed a few.
const beatsPerLease, beatsOverdue = 8, 3

// longLease is the least that a host is given if its own lease is not known, or if NATS
// has stalled since it was heard. A connection to NATS may wait over 2 s before it tries again.
const longLease = 4 * time.Second

// heartbeat is a host's row in the directory.
type heartbeat struct {
	URL string `json:"url"`
	// Draining is set once the host has stopped, and is handing its rooms on.
	Draining bool `json:"draining,omitempty"`
	// Retiring is set by [host.Host.Drain]. The host wants no more rooms, but still takes the clients of those that it has.
	Retiring bool `json:"retiring,omitempty"`
	// Lease is the host's own [Config.Lease], so that hosts which beat at different rates can share a cluster.
	Lease time.Duration `json:"lease_ns,omitempty"`
}

// mirror is a node's copy of the directory, a little behind it. It tells time by the node's
// own heartbeats coming back, so that nobody seems dead for NATS, or this node, having stalled.
type mirror struct {
	self  string
	lease time.Duration // the node's own
	beats int
	hosts map[string]*member
	rooms map[string]mirrored
	open  map[string]lease // the rooms that are gathering or listed
}

func newMirror(self string, ownLease time.Duration) *mirror {
	return &mirror{self: self, lease: ownLease, hosts: map[string]*member{}, rooms: map[string]mirrored{}, open: map[string]lease{}}
}

type member struct {
	heartbeat
	heard   int  // the mirror's beats at the time
	excused bool // NATS or this node has stalled since then
	times   int  // that it has been heard
	rooms   int
}

type mirrored struct {
	lease
	revision uint64
	heard    int
}

// member gives a host that was unknown a whole lease in which to be heard.
func (m *mirror) member(id string) *member {
	if m.hosts[id] == nil {
		m.hosts[id] = &member{heard: m.beats}
	}
	return m.hosts[id]
}

func (m *mirror) takeBeat(id string, beat heartbeat) {
	if id == m.self {
		m.beats++
		for other, h := range m.hosts {
			if h.rooms == 0 && m.dead(other) {
				delete(m.hosts, other)
			}
		}
	}
	h := m.member(id)
	h.heartbeat = beat
	h.heard = m.beats
	h.excused = false
	h.times++
}

// takeOwnBeat takes the node's own beat, which NATS stored a gap after the last that counted, and reports
// whether it counts. Those that NATS stores in a burst after a stall do not: others' may be just behind them.
func (m *mirror) takeOwnBeat(beat heartbeat, gap time.Duration) bool {
	if gap >= 0 && gap < m.lease/beatsPerLease/2 {
		return false
	}
	if gap < 0 || gap > m.lease/2 {
		for _, h := range m.hosts {
			h.excused = true
		}
	}
	m.takeBeat(m.self, beat)
	return true
}

// patience returns for how many of the node's beats a host may go unheard.
func (m *mirror) patience(h *member) int {
	allowed := max(m.lease, min(h.Lease, longestLease))
	if h.Lease == 0 || h.excused {
		allowed = max(allowed, longLease)
	}
	return int((allowed*beatsPerLease + m.lease - 1) / m.lease)
}

func (m *mirror) takeLease(id string, l lease, revision uint64) {
	if old, ok := m.rooms[id]; ok {
		m.member(old.Host).rooms--
	}
	delete(m.open, id)
	delete(m.rooms, id)
	if l.Gathering || l.People > 0 {
		m.open[id] = l
	}
	if l.exists() {
		m.member(l.Host).rooms++
		m.rooms[id] = mirrored{l, revision, m.beats}
	}
}

// takeDamage puts a room whose lease cannot be read under a host that is never heard. Its
// owner then has a lease's time to write it again, before it is an orphan.
func (m *mirror) takeDamage(id string, revision uint64) {
	old := m.rooms[id]
	m.takeLease(id, lease{Host: fmt.Sprint("unknown ", revision), Epoch: max(old.Epoch, 1), Mode: old.Mode, Code: old.Code}, revision)
}

// expiry returns the last of the node's beats at which a host still has its rooms.
func (m *mirror) expiry(id string) int {
	h := m.member(id)
	return h.heard + m.patience(h)
}

func (m *mirror) dead(id string) bool { return id == "" || m.beats > m.expiry(id) }

// url returns where to send a host's clients, or "" if it is in no state to take them.
func (m *mirror) url(id string) string {
	if h := m.hosts[id]; h != nil && !h.Draining && (m.beats-h.heard)*beatsPerLease <= m.patience(h)*beatsOverdue {
		return h.URL
	}
	return ""
}

func (m *mirror) takesRooms(id string) bool { return m.url(id) != "" && !m.hosts[id].Retiring }

// hasOrphans spares a node from looking at every room of the cluster at each beat.
func (m *mirror) hasOrphans(held map[string]*holding) bool {
	unheld := m.member(m.self).rooms
	for id := range held {
		if m.rooms[id].Host == m.self {
			unheld--
		}
	}
	for id, h := range m.hosts {
		if h.rooms > 0 && m.dead(id) {
			return true
		}
	}
	return unheld > 0
}

// orphans returns the rooms without a live owner that this node should take: its share
// of them at once, any that another has refused, and any that another has left for a lease.
// One under the node's own name is an orphan too, unless it holds it.
func (m *mirror) orphans(held map[string]*holding) map[string]mirrored {
	if !m.hasOrphans(held) {
		return nil
	}
	var takers []string
	for _, id := range slices.Sorted(maps.Keys(m.hosts)) {
		if m.takesRooms(id) {
			takers = append(takers, id)
		}
	}
	orphans := map[string]mirrored{}
	for id, r := range m.rooms {
		if held[id] != nil || len(takers) == 0 || r.Host != m.self && !m.dead(r.Host) {
			continue
		}
		since := r.heard
		if r.Host != "" {
			since = max(since, m.expiry(r.Host))
		}
		share := fnv.New32a()
		share.Write([]byte(id))
		if r.Host == m.self || r.Refused != 0 || takers[share.Sum32()%uint32(len(takers))] == m.self || m.beats-since > beatsPerLease {
			orphans[id] = r
		}
	}
	return orphans
}

// gathering returns the ids of the open quick rooms that a player may be sent to, this host's first. It passes over
// a host that is much the busier, which would otherwise draw every player, unless this one is retiring.
// With offers set it keeps that host's rooms that are matched by skill, as they take only players who have found nobody nearer.
func (m *mirror) gathering(mode, bracket string, retiring, offers bool) []string {
	own := m.member(m.self).rooms
	var here, elsewhere []string
	for id, r := range m.open {
		switch {
		case !r.Gathering || r.Mode != mode || r.Bracket != bracket:
		case r.Host == m.self:
			if !retiring {
				here = append(here, id)
			}
		case m.takesRooms(r.Host) && (retiring || offers && r.Offer.Range > 0 || m.hosts[r.Host].rooms <= own+own/4+8):
			elsewhere = append(elsewhere, id)
		}
	}
	slices.Sort(here)
	slices.Sort(elsewhere)
	return append(here, elsewhere...)
}

// relief returns the URL of the other host that should open a room in this one's place, or "" if none can.
func (m *mirror) relief() string {
	others := slices.DeleteFunc(slices.Collect(maps.Keys(m.hosts)), func(id string) bool { return id == m.self || !m.takesRooms(id) })
	if len(others) == 0 {
		return ""
	}
	idlest := slices.MinFunc(others, func(a, b string) int { return cmp.Or(m.hosts[a].rooms-m.hosts[b].rooms, cmp.Compare(a, b)) })
	return m.url(idlest)
}
