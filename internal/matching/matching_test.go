package matching_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/racekit-go/racekit/internal/matching"
)

func gap(a, b int) int { return max(a-b, b-a) }

func TestAQueueYieldsItsNearestOpenRooms(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var q matching.Queue[int]
		open := map[int]int{} // skills, by room
		room, skill := rapid.IntRange(1, 60), rapid.IntRange(-20, 20)
		for range rapid.IntRange(0, 200).Draw(t, "changes") {
			r, s := room.Draw(t, "room"), skill.Draw(t, "skill")
			delete(open, r)
			switch rapid.IntRange(0, 5).Draw(t, "change") {
			case 0:
				q.Remove(r)
				require.Zero(t, q.Holding(fmt.Sprint(r)))
			case 1:
				q.File(r, s, false, []string{fmt.Sprint(r)})
				require.Equal(t, r, q.Holding(fmt.Sprint(r)))
			default:
				q.File(r, s, true, nil)
				open[r] = s
			}
		}
		require.ElementsMatch(t, slices.Collect(maps.Keys(open)), slices.Collect(q.Open))
		asked := skill.Draw(t, "asked")
		want, got := []int{}, []int{}
		for _, s := range open {
			want = append(want, gap(s, asked))
		}
		slices.Sort(want)
		for r, distance := range q.Near(asked) {
			require.Equal(t, gap(open[r], asked), distance)
			got = append(got, distance)
		}
		require.Equal(t, want[:min(len(want), 32)], got)
	})
}

func TestEveryHostMakesTheSamePlanOfMovesThatFit(t *testing.T) {
	always := func(matching.Move) bool { return true }
	rapid.Check(t, func(t *rapid.T) {
		byID := map[string]matching.Offer{}
		var rooms []matching.Room
		for i := range rapid.IntRange(0, 20).Draw(t, "rooms") {
			people := rapid.IntRange(1, 7).Draw(t, "people")
			offer := matching.Offer{
				Skill: rapid.IntRange(0, 30).Draw(t, "skill"), Range: rapid.IntRange(1, 10).Draw(t, "range"), People: people, Free: 8 - people,
				Opened: rapid.Int64Range(0, 5).Draw(t, "opened"), Fixed: rapid.Bool().Draw(t, "fixed"),
			}
			byID[fmt.Sprint(i)] = offer
			rooms = append(rooms, matching.Room{ID: fmt.Sprint(i), Offer: offer})
		}
		canMove := func(from, to matching.Offer) bool {
			return !from.Fixed && from.People <= to.Free && gap(from.Skill, to.Skill) <= max(from.Range, to.Range)
		}
		moves := matching.Plan(rooms, always)
		require.Equal(t, moves, matching.Plan(rapid.Permutation(rooms).Draw(t, "order"), always))
		seen := map[string]bool{}
		for _, m := range moves {
			from, to := byID[m.From], byID[m.To]
			require.True(t, canMove(from, to) && from.Opened >= to.Opened)
			require.False(t, seen[m.From] || seen[m.To] || m.From == m.To)
			seen[m.From], seen[m.To] = true, true
		}
		for _, from := range rooms {
			if slices.ContainsFunc(rooms, func(to matching.Room) bool { return from.Opened > to.Opened && canMove(from.Offer, to.Offer) }) {
				assert.NotEmpty(t, moves)
			}
		}
	})
}
