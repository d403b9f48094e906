package matching

import (
	"cmp"
	"slices"
)

// MaxSkill bounds a skill either way, and AnySkill is a range that takes every skill.
const (
	MaxSkill = 1_000_000
	AnySkill = 2 * MaxSkill
)

// Offer is what matching knows of a waiting room. It is zero for one that is not matched by skill.
type Offer struct {
	Skill  int   `json:"skill"`
	Range  int   `json:"range"` // how far from Skill it accepts
	People int   `json:"people"`
	Free   int   `json:"free"`   // seats
	Opened int64 `json:"opened"` // on any clock. It only says which of two rooms is the older.
	// Fixed is set if its people cannot move, as one of them is away and could not be told.
	Fixed bool `json:"fixed,omitempty"`
}

// Room is an offer under its room's id.
type Room struct {
	ID string
	Offer
}

// Move has everybody in one room go to another.
type Move struct{ From, To string }

// Plan pairs rooms of one pool that should become one: each room asks for the nearest that is in its range and
// fits, and the closest pairs come first. A room is in one move at most. The people of the younger room move, so that
// nobody waits longer than the older room may, and no two hosts can move each other's. Plan sorts the rooms.
func Plan(rooms []Room, allowed func(Move) bool) (moves []Move) {
	slices.SortFunc(rooms, func(a, b Room) int { return cmp.Or(cmp.Compare(a.Skill, b.Skill), compareAges(a, b)) })
	type wish struct {
		Move
		distance int
	}
	var wishes []wish
	for at, room := range rooms {
		for i, distance := range outwards(len(rooms), at, func(i int) int { return rooms[i].Skill - room.Skill }) {
			if distance > room.Range {
				break
			}
			if move, fits := moveOf(room, rooms[i]); i != at && fits && allowed(move) {
				wishes = append(wishes, wish{move, distance})
				break
			}
		}
	}
	slices.SortStableFunc(wishes, func(a, b wish) int { return cmp.Compare(a.distance, b.distance) })
	taken := map[string]bool{}
	for _, w := range wishes {
		if !taken[w.From] && !taken[w.To] {
			taken[w.From], taken[w.To] = true, true
			moves = append(moves, w.Move)
		}
	}
	return moves
}

// compareAges puts the older room first.
func compareAges(a, b Room) int {
	return cmp.Or(cmp.Compare(a.Opened, b.Opened), cmp.Compare(a.ID, b.ID))
}

func moveOf(older, younger Room) (_ Move, fits bool) {
	if compareAges(older, younger) > 0 {
		older, younger = younger, older
	}
	return Move{From: younger.ID, To: older.ID}, !younger.Fixed && younger.People <= older.Free
}
