package cluster

import (
	"context"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/netplay/client"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/netplay/wire"
)

// skillByName matches by skill, which a player's name gives.
func skillByName(c *host.Config) {
	c.Lobby.Modes[0].SkillRange = 50
	c.Admit = func(_ context.Context, a host.Admission) (lobby.Player, error) {
		a.Skill, _ = strconv.Atoi(a.Name)
		return a.Player, nil
	}
}

// queueAt has a player of a skill take a seat on a host, wherever the open rooms are.
func (p *peer) queueAt(skill int) *guest {
	return p.rig.join(p.config.URL, wire.Join{Way: wire.JoinQuick, Mode: "rally", Name: strconv.Itoa(skill), Redirected: true})
}

// awaitRace returns the rooms in which some players race, with the names of those who are connected to each.
func (r *rig) awaitRace(guests ...*guest) map[string][]string {
	rooms := map[string][]string{}
	for _, g := range guests {
		var v client.View
		r.await("a race", func() bool { g.View(&v); return v.State != nil && v.State.Phase == "playing" })
		require.Equal(r, "connected", v.State.Seats[v.Seat].Presence)
		rooms[v.State.Room] = append(rooms[v.State.Room], v.State.Seats[v.Seat].Name)
	}
	return rooms
}

func TestThreeFarApartMeetFromThreeHostsThoughOneIsFarTheBusiest(t *testing.T) {
	r := newRig(t, "")
	a, b, c := r.start(skillByName), r.start(skillByName), r.start(skillByName)
	for i := range 12 {
		must(a.host.Reserve(t.Context(), lobby.Reservation{Mode: "rally", Kind: lobby.Private, Players: []lobby.Player{{ID: strconv.Itoa(i)}}}))
	}
	first := a.queueAt(500)
	room := first.room()
	assert.Equal(t, map[string][]string{room: {"500", "1500", "2500"}}, r.awaitRace(first, b.queueAt(1500), c.queueAt(2500)))
	assert.Empty(t, append(b.host.Rooms(), c.host.Rooms()...))
}

func TestHostsPoolTheirPlayersByLevel(t *testing.T) {
	r := newRig(t, "")
	hosts := []*peer{r.start(skillByName), r.start(skillByName)}
	var guests []*guest
	for i := range 16 {
		guests = append(guests, hosts[i/2%2].queueAt(1000+i%2*1000+i))
	}
	rooms := r.awaitRace(guests...)
	require.Len(t, rooms, 2)
	for _, names := range rooms {
		for _, name := range names {
			assert.Equal(t, names[0][0], name[0], "%v", names)
		}
	}
}
