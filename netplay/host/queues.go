package host

import (
	"slices"

	"github.com/racekit-go/racekit/internal/matching"
	"github.com/racekit-go/racekit/lobby"
)

// This file keeps the directory's queues, by which a player finds the room of the nearest skill on any shard.

// party is one player or more, who want a quick room of a mode that is matched by skill.
type party struct {
	pool
	first       string // a player's id
	skill, size int
}

func (h *Host) matchesBySkill(mode string) bool {
	return slices.ContainsFunc(h.config.Lobby.Modes, func(m lobby.Mode) bool { return m.Name == mode && m.SkillRange > 0 })
}

// quickDestination returns where to seat players who want a quick room together.
func (h *Host) quickDestination(mode string, players ...lobby.Player) destination {
	key := pool{mode, players[0].Bracket}
	if !h.matchesBySkill(mode) {
		return destination{pool: &key}
	}
	total := 0
	for _, p := range players {
		total += p.Skill
	}
	return destination{party: &party{pool: key, first: players[0].ID, skill: total / len(players), size: len(players)}}
}

// nearest returns the room that a party would be given if the shards were one lobby, or nil. The directory must be locked.
func (d *directory) nearest(p *party) *room {
	if p == nil || d.queues[p.pool] == nil {
		return nil
	}
	queue := d.queues[p.pool]
	if r := queue.Holding(p.first); r != nil && !r.shard.stalled.Load() {
		return r
	}
	for r, distance := range queue.Near(p.skill) {
		if distance <= r.offer.Range && p.size <= r.offer.Free && !r.shard.stalled.Load() {
			return r
		}
	}
	return nil
}

// requeue tells the directory if the offer of a room that is matched by skill has changed.
func (s *shard) requeue(r *room) {
	var offer matching.Offer
	if r.Room().Phase() == lobby.Waiting {
		r.Room().View(&s.view)
		offer = r.offerOf(&s.view)
	}
	if offer == r.offer && !offer.Fixed { // as who is away may have changed
		return
	}
	var held []string
	if offer.Fixed {
		for seat, p := range r.Room().Players() {
			if p.ID != "" && s.view.Seats[seat].Presence != lobby.Connected {
				held = append(held, p.ID)
			}
		}
	}
	s.host.directory.enqueue(r, offer, held)
}

func (r *room) offerOf(v *lobby.View) matching.Offer {
	offer := matching.Offer{Skill: v.Skill, Range: v.SkillRange, Opened: r.opened, Fixed: r.Spectators() > 0}
	for i := range v.Seats {
		if seat := &v.Seats[i]; seat.Occupant == lobby.Human {
			offer.People++
			offer.Fixed = offer.Fixed || seat.Presence != lobby.Connected
		}
	}
	if v.Joinable && !v.Held { // the people of a room that has been restored may never come back
		offer.Free = len(v.Seats) - offer.People
	}
	return offer
}

// enqueue files a room by its offer, or takes it out if that is zero. Its shard must be locked.
func (d *directory) enqueue(r *room, offer matching.Offer, held []string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	r.offer = offer
	if offer.Range == 0 || d.byID[r.id] != r {
		d.dequeue(r)
		return
	}
	if d.queues[r.pool] == nil {
		d.queues[r.pool] = new(matching.Queue[*room])
	}
	d.queues[r.pool].File(r, offer.Skill, offer.Free > 0, held)
}

// dequeue needs the directory to be locked.
func (d *directory) dequeue(r *room) {
	if queue := d.queues[r.pool]; queue != nil {
		queue.Remove(r)
		if queue.Len() == 0 {
			delete(d.queues, r.pool)
		}
	}
}

// offers returns those of the open rooms of each pool that has any, but for the rooms of stalled shards.
func (d *directory) offers() map[pool][]matching.Room {
	d.mu.Lock()
	defer d.mu.Unlock()
	offers := map[pool][]matching.Room{}
	for key, queue := range d.queues {
		for r := range queue.Open {
			if !r.shard.stalled.Load() {
				offers[key] = append(offers[key], matching.Room{ID: r.id, Offer: r.offer})
			}
		}
	}
	return offers
}
