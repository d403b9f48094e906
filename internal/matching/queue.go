package matching

import (
	"cmp"
	"iter"
	"slices"
)

// neighbours is how many rooms a search looks at, so that its cost does not grow with the queue.
const neighbours = 32

// Queue is the waiting rooms of one pool, in order of skill. Its zero value is empty.
type Queue[Room comparable] struct {
	open   []*place[Room] // those with a seat to spare, by skill and then by age
	places map[Room]*place[Room]
	held   map[string]Room // by player id
	filed  uint64
}

type place[Room comparable] struct {
	room   Room
	skill  int
	number uint64 // counts the rooms as they are first filed
	isOpen bool
	held   []string
}

func comparePlaces[Room comparable](a, b *place[Room]) int {
	return cmp.Or(cmp.Compare(a.skill, b.skill), cmp.Compare(a.number, b.number))
}

// Len returns the number of rooms.
func (q *Queue[Room]) Len() int { return len(q.places) }

// File adds a room or brings it up to date. The queue keeps held, the ids of the players whose seats wait for them.
func (q *Queue[Room]) File(room Room, skill int, isOpen bool, held []string) {
	if q.places == nil {
		q.places, q.held = map[Room]*place[Room]{}, map[string]Room{}
	}
	p := q.places[room]
	if p == nil {
		q.filed++
		p = &place[Room]{room: room, number: q.filed}
		q.places[room] = p
	}
	q.setHeld(p, held)
	if p.skill == skill && p.isOpen == isOpen {
		return
	}
	q.close(p)
	p.skill, p.isOpen = skill, isOpen
	if isOpen {
		i, _ := slices.BinarySearchFunc(q.open, p, comparePlaces)
		q.open = slices.Insert(q.open, i, p)
	}
}

// Remove takes a room out, if it is there.
func (q *Queue[Room]) Remove(room Room) {
	if p := q.places[room]; p != nil {
		q.setHeld(p, nil)
		q.close(p)
		delete(q.places, room)
	}
}

func (q *Queue[Room]) close(p *place[Room]) {
	if i, found := slices.BinarySearchFunc(q.open, p, comparePlaces); found {
		q.open = slices.Delete(q.open, i, i+1)
	}
}

func (q *Queue[Room]) setHeld(p *place[Room], held []string) {
	for _, id := range p.held {
		if q.held[id] == p.room {
			delete(q.held, id)
		}
	}
	p.held = held
	for _, id := range held {
		q.held[id] = p.room
	}
}

// Holding returns the room that keeps a seat for a player id, or the zero Room.
func (q *Queue[Room]) Holding(player string) Room { return q.held[player] }

// Open yields each room that has a seat to spare, in order of skill.
func (q *Queue[Room]) Open(yield func(Room) bool) {
	for _, p := range q.open {
		if !yield(p.room) {
			return
		}
	}
}

// Near yields the open rooms that are nearest to a skill, each with its distance, the nearest first.
func (q *Queue[Room]) Near(skill int) iter.Seq2[Room, int] {
	return func(yield func(Room, int) bool) {
		from, _ := slices.BinarySearchFunc(q.open, &place[Room]{skill: skill}, comparePlaces)
		for i, distance := range outwards(len(q.open), from, func(i int) int { return q.open[i].skill - skill }) {
			if !yield(q.open[i].room, distance) {
				return
			}
		}
	}
}

// outwards yields indexes on both sides of from, the nearest first, each with its distance.
// The offsets rise with the index, and from is the first whose offset is not negative.
func outwards(length, from int, offset func(int) int) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		below, above := from-1, from
		for range min(length, neighbours) {
			next := above
			if above == length || below >= 0 && -offset(below) < offset(above) {
				next = below
				below--
			} else {
				above++
			}
			if !yield(next, max(offset(next), -offset(next))) {
				return
			}
		}
	}
}
