package lobby

import (
	"maps"
	"slices"
	"time"

	"github.com/racekit-go/racekit/internal/matching"
)

const (
	// A room's range grows by its mode's SkillRange in each wideningTime of waiting.
	wideningTime = 2 * time.Second
	// lastCall is how long before its start a room accepts any skill. That is time enough for a room on another host to hear of it.
	lastCall = 3 * time.Second
)

// pool is the quick rooms that a player may be matched into.
type pool string

// poolOf puts a byte between the two that no bracket has, as those are UTF-8.
func poolOf(mode, bracket string) pool { return pool(mode + "\xff" + bracket) }

// requeue brings a quick room's place in its pool up to date.
func (l *Lobby) requeue(r *Room) {
	s := &r.state
	if s.Kind != Quick || l.byID[s.ID] != r {
		return
	}
	key := poolOf(s.Mode, s.Bracket)
	switch queue := l.gathering[key]; {
	case s.Phase == Waiting:
		if queue == nil {
			queue = new(matching.Queue[*Room])
			l.gathering[key] = queue
		}
		queue.File(r, r.skill(), r.vacancies() > 0, r.heldIDs())
	case queue != nil:
		queue.Remove(r)
		if queue.Len() == 0 {
			delete(l.gathering, key)
		}
	}
}

func (r *Room) heldIDs() (ids []string) {
	for i := range r.state.Seats {
		if seat := &r.state.Seats[i]; seat.held() && seat.Player.ID != "" {
			ids = append(ids, seat.Player.ID)
		}
	}
	return ids
}

// heldSeat returns the seat that a waiting quick room keeps for a player, or NoSeat.
func (l *Lobby) heldSeat(m *Mode, p Player) (*Room, int) {
	if queue := l.gathering[poolOf(m.Name, p.Bracket)]; queue != nil {
		if r := queue.Holding(p.ID); r != nil {
			return r, r.seatWhere(p.ID, (*seat).held)
		}
	}
	return nil, NoSeat
}

// gather returns the open quick room of the nearest skill that accepts some players and has seats for them all, or nil.
func (l *Lobby) gather(m *Mode, players ...Player) *Room {
	queue := l.gathering[poolOf(m.Name, players[0].Bracket)]
	if queue == nil || l.draining {
		return nil
	}
	total := 0
	for _, p := range players {
		total += p.Skill
	}
	for r, distance := range queue.Near(m.meanSkill(total, len(players))) {
		if distance <= r.skillRange() && r.refusal(players...) == nil {
			return r
		}
	}
	return nil
}

// meanSkill is zero if the mode ignores skill.
func (m *Mode) meanSkill(total, people int) int {
	if m.SkillRange == 0 || people == 0 {
		return 0
	}
	return total / people
}

func (r *Room) skill() int {
	total, people := 0, 0
	for i := range r.state.Seats {
		if seat := &r.state.Seats[i]; seat.belongs() {
			total += seat.Player.Skill
			people++
		}
	}
	return r.mode.meanSkill(total, people)
}

// skillRange returns how far from its own skill a waiting room accepts players, or zero if it is not matched by skill.
func (r *Room) skillRange() int {
	s := &r.state
	if r.mode.SkillRange == 0 || s.Kind != Quick || s.Phase != Waiting {
		return 0
	}
	if r.startsAt-s.Now <= lastCall {
		return matching.AnySkill
	}
	steps := int64(1 + (s.Now-s.OpenedAt)/wideningTime)
	return int(min(steps*int64(r.mode.SkillRange), matching.AnySkill))
}

// bySkill reports whether the room's mode goes by skill, and the room is not one whose players have chosen each other.
func (r *Room) bySkill() bool {
	return r.mode.SkillRange > 0 && (r.state.Kind == Quick || r.state.Ranked)
}

// skills returns a [Field]'s. The people get a bot each in turn, and a person's bots are by turns a little quicker and slower.
func (r *Room) skills() []int {
	if !r.bySkill() {
		return nil
	}
	const step, rounds = 40, 7
	people, seats := r.people(), r.state.Seats
	skills, bots := make([]int, len(seats)), 0
	for i := range seats {
		skills[i] = seats[i].Player.Skill
		if seats[i].Occupant != Bot {
			continue
		}
		round := bots / len(people) % rounds
		offset := step * ((round + 1) / 2)
		if round%2 == 1 {
			offset = -offset
		}
		skills[i] = people[bots%len(people)].Skill + offset
		bots++
	}
	return skills
}

// Regroup makes one room of each two waiting rooms whose ranges have come to take in each other's skill.
// Everybody in the younger room moves, and moved is told each player's old ticket and new one. Call it a
// few times a second if a mode has a SkillRange, or players who were far apart when they came never meet.
func (l *Lobby) Regroup(moved func(old, next Ticket)) {
	if l.draining {
		return
	}
	canMove := func(m matching.Move) bool {
		return l.byID[m.To].refusal(l.byID[m.From].people()...) == nil
	}
	var moves []matching.Move
	for _, key := range slices.Sorted(maps.Keys(l.gathering)) {
		moves = append(moves, matching.Plan(l.offers(key), canMove)...)
	}
	var tickets [][2]Ticket
	for _, m := range moves {
		tickets = l.byID[m.From].moveTo(l.byID[m.To], tickets)
	}
	for _, pair := range tickets { // last, so that moved may use the lobby
		moved(pair[0], pair[1])
	}
}

func (l *Lobby) offers(key pool) (offers []matching.Room) {
	for r := range l.gathering[key].Open {
		s := &r.state
		offer := matching.Offer{
			Skill: r.skill(), Range: r.skillRange(), People: r.count((*seat).belongs), Free: r.vacancies(),
			Opened: int64(s.OpenedAt - s.Now), Fixed: r.count((*seat).held) > 0,
		}
		if offer.Range > 0 && s.HoldLeft == 0 {
			offers = append(offers, matching.Room{ID: s.ID, Offer: offer})
		}
	}
	return offers
}

func (r *Room) people() (players []Player) {
	for i := range r.state.Seats {
		if seat := &r.state.Seats[i]; seat.belongs() {
			players = append(players, seat.player())
		}
	}
	return players
}

// moveTo seats all of a room's people in another, or none, and appends the old ticket and the new of each.
func (r *Room) moveTo(other *Room, tickets [][2]Ticket) [][2]Ticket {
	_, tokens, err := r.lobby.Reserve(Reservation{Room: other.ID(), Players: r.people()})
	if err != nil {
		return tickets
	}
	for i := range r.state.Seats {
		if !r.state.Seats[i].belongs() {
			continue
		}
		if next, err := r.lobby.Reconnect(tokens[0]); err == nil { // or else the other room's game has failed
			tickets = append(tickets, [2]Ticket{r.ticket(i), next})
			r.depart(i)
		}
		tokens = tokens[1:]
	}
	r.settle()
	return tickets
}
