package lobby_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/drag"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/sim"
)

// queue is a lobby that matches by skill, and the tickets of its players.
type queue struct {
	*lobby.Lobby
	tickets map[string]lobby.Ticket
	now     time.Duration
	started map[*lobby.Room]time.Duration
}

func newQueue(only ...lobby.Mode) *queue {
	if only == nil {
		only = modes()
	}
	config := lobby.DefaultConfig(only...)
	config.KeepResults = true
	for i := range config.Modes {
		config.Modes[i].SkillRange = 50
	}
	l := must(lobby.New(config, rand.NewChaCha8([32]byte{}), noon))
	return &queue{Lobby: l, tickets: map[string]lobby.Ticket{}, started: map[*lobby.Room]time.Duration{}}
}

func (q *queue) join(mode, id string, skill int) *lobby.Room {
	q.tickets[id] = must(q.Quick(mode, lobby.Player{ID: id, Skill: skill}))
	return q.room(id)
}

func (q *queue) room(id string) *lobby.Room { return q.tickets[id].Room }

// wait lets time pass in the rooms that have yet to start.
func (q *queue) wait(d time.Duration) {
	const step = 250 * time.Millisecond
	for range (d + step - 1) / step {
		q.now += step
		for r := range q.Rooms() {
			if q.started[r] == 0 {
				r.Advance(step, nil)
				if r.Phase() == lobby.Playing {
					q.started[r] = q.now
				}
			}
		}
		q.Regroup(func(old, next lobby.Ticket) {
			id := must(next.Room.Player(next)).ID
			if q.tickets[id] != old {
				panic("the old ticket is not the player's")
			}
			q.tickets[id] = next
		})
	}
}

func TestPlayersOfNearlyOneSkillMeetAtOnce(t *testing.T) {
	q := newQueue()
	assert.Same(t, q.join("rally", "a", 1499), q.join("rally", "b", 1501))
}

func TestTwoLevelsThatComeTogetherGetARoomEach(t *testing.T) {
	q := newQueue()
	for i := range 16 {
		q.join("rally", fmt.Sprint(i), 1000+i%2*1000+i)
	}
	require.Equal(t, 2, q.Len())
	for i := range 16 {
		assert.Same(t, q.room(fmt.Sprint(i%2)), q.room(fmt.Sprint(i)))
	}
}

func TestTheRangeWidensAsPlayersWait(t *testing.T) {
	q := newQueue()
	first, second := q.join("rally", "a", 1500), q.join("rally", "b", 1640)
	var ranges []int
	for range 2 {
		ranges = append(ranges, view(first).SkillRange)
		assert.NotSame(t, first, q.room("b"))
		q.wait(2 * time.Second)
	}
	assert.Equal(t, []int{50, 100, 150}, append(ranges, view(first).SkillRange))
	assert.Same(t, q.room("a"), q.room("b"))
	assert.Equal(t, 1570, view(q.room("a")).Skill)
	assert.ElementsMatch(t, []lobby.Phase{lobby.Waiting, lobby.Closed}, []lobby.Phase{first.Phase(), second.Phase()})
}

func TestThreeMeetHoweverFarApartWheneverTheyWouldHaveWithoutSkill(t *testing.T) {
	for gap := time.Duration(0); gap < 8*time.Second; gap += 250 * time.Millisecond {
		q := newQueue()
		for i, skill := range []int{-1_000_000, 1_000_000, 1500} {
			q.join("rally", fmt.Sprint(i), skill)
			q.wait(gap)
		}
		q.wait(30 * time.Second)
		require.Len(t, q.started, 1, "%v apart", gap)
		require.Equal(t, []*lobby.Room{q.room("0"), q.room("0")}, []*lobby.Room{q.room("1"), q.room("2")})
		require.LessOrEqual(t, q.started[q.room("0")], 30*time.Second)
	}
}

func TestAThousandPlayersAreMatchedTwiceAsCloselyAsByChance(t *testing.T) {
	for _, over := range []time.Duration{0, 10 * time.Second, time.Minute} {
		for _, deviation := range []float64{150, 350} {
			q, random := newQueue(), rand.New(rand.NewPCG(uint64(over), uint64(deviation)))
			skills, came := map[string]float64{}, map[string]time.Duration{}
			var inOrder [][]float64
			for i := range 1000 {
				q.wait(over*time.Duration(i)/1000 - q.now)
				id := fmt.Sprint(i)
				skills[id], came[id] = math.Round(1500+deviation*random.NormFloat64()), q.now
				q.join("rally", id, int(skills[id]))
				if i%8 == 0 {
					inOrder = append(inOrder, nil)
				}
				inOrder[i/8] = append(inOrder[i/8], skills[id])
			}
			q.wait(30 * time.Second)
			var matched [][]float64
			for r := range q.started {
				var room []float64
				for _, p := range r.Players() {
					if p.ID != "" {
						room = append(room, skills[p.ID])
						require.LessOrEqual(t, q.started[r]-came[p.ID], 30*time.Second)
					}
				}
				matched = append(matched, room)
			}
			t.Logf("over %v, deviation %v: %d rooms, spread %.0f, by chance %.0f", over, deviation, len(matched), spread(matched), spread(inOrder))
			assert.Len(t, slices.Concat(matched...), 1000)
			assert.Less(t, spread(matched), spread(inOrder)/2)
			assert.Less(t, len(matched), 140, "rooms are nearly full")
		}
	}
}

// spread returns the standard deviation of skill within a room.
func spread(rooms [][]float64) float64 {
	var squares, freedom float64
	for _, room := range rooms {
		var mean float64
		for _, skill := range room {
			mean += skill / float64(len(room))
		}
		for _, skill := range room {
			squares += (skill - mean) * (skill - mean)
		}
		freedom += float64(len(room) - 1)
	}
	return math.Sqrt(squares / freedom)
}

func TestAPartyIsMatchedByItsMeanAndMovesAsOne(t *testing.T) {
	q := newQueue()
	middle, low := q.join("rally", "middle", 1500), q.join("rally", "low", 1000)
	party := func(a, b int) lobby.Reservation {
		return lobby.Reservation{Mode: "rally", Players: []lobby.Player{{ID: fmt.Sprint(a), Skill: a}, {ID: fmt.Sprint(b), Skill: b}}}
	}
	r, _, err := q.Reserve(party(1000, 2000))
	require.NoError(t, err)
	assert.Same(t, middle, r)
	middle.Close()

	q.wait(time.Second)
	r, tokens, err := q.Reserve(party(2500, 2600))
	require.NoError(t, err)
	q.tickets["2500"] = must(q.Reconnect(tokens[0]))
	q.wait(6 * time.Second)
	assert.Same(t, r, q.room("2500"), "it waits for the other")
	q.tickets["2600"] = must(q.Reconnect(tokens[1]))
	q.wait(250 * time.Millisecond)
	assert.Equal(t, []*lobby.Room{low, low}, []*lobby.Room{q.room("2500"), q.room("2600")})
}

func TestARepeatedReservationIsKnownThoughARatingHasChanged(t *testing.T) {
	asked := func(skill int) lobby.Reservation {
		return lobby.Reservation{Mode: "rally", Players: []lobby.Player{{ID: "a", Skill: skill}}}
	}
	assert.Equal(t, asked(1500).ID(), asked(1520).ID())
}

func TestRegroupingKeepsBracketsBarsAndOneSeatForAnID(t *testing.T) {
	q := newQueue()
	q.join("rally", "a", 1500)
	q.tickets["pro"] = must(q.Quick("rally", lobby.Player{ID: "pro", Skill: 1500, Bracket: "pro"}))
	require.NoError(t, q.join("drag", "b", 1500).Bar("pest"))
	twice := q.join("trucks", "c", 1500)
	q.wait(time.Second)
	q.join("drag", "pest", 1500)
	assert.NotSame(t, twice, q.join("trucks", "c", 1500))
	q.wait(10 * time.Second)
	assert.Len(t, q.started, 6)
}

func TestAHeldSeatIsFoundAtAnySkillAndAfterARestore(t *testing.T) {
	q := newQueue()
	r := q.join("rally", "a", 1500)
	other := newQueue()
	restored := must(other.Restore(must(r.AppendBinary(nil))))
	restored.Hold(time.Minute)
	assert.Same(t, restored, other.join("rally", "a", 2500))
	assert.Equal(t, 1500, view(restored).Skill)

	require.NoError(t, r.Drop(q.tickets["a"]))
	assert.Same(t, r, q.join("rally", "a", 2500))
}

func TestAModeWithNoSkillRangeIgnoresSkill(t *testing.T) {
	l := newLobby()
	a, b := must(l.Quick("rally", lobby.Player{Skill: 1})), must(l.Quick("rally", lobby.Player{Skill: 3000}))
	assert.Same(t, a.Room, b.Room)
	_, err := l.Quick("rally", lobby.Player{Skill: 1_000_001})
	assert.ErrorIs(t, err, sim.ErrInvalid)
}

func TestTheBotsDriveAtThePlayersPace(t *testing.T) {
	q := newQueue()
	for _, skill := range []int{300, 1500, 1900} {
		q.join("trucks", fmt.Sprint(skill), skill)
	}
	q.wait(30 * time.Second)
	r := must(newQueue().Restore(must(q.room("300").AppendBinary(nil))))
	for r.Phase() == lobby.Playing && setView(r).Phase != raceset.Banner {
		wait(r, time.Second)
	}
	results := setView(r).Results
	r.Close()
	var skills []int // of the bots, in the order that they finished
	for _, result := range results {
		for _, score := range r.Results()[0].Scores {
			if seat := r.Results()[0].Seats[score.Seat]; seat.Name == result.Name && seat.Occupant == lobby.Bot {
				skills = append(skills, score.Skill)
			}
		}
	}
	require.Len(t, skills, 5)
	assert.Subset(t, skills, []int{900, 1500, 1900}, "each player has a bot, as near as the AI can drive")
	assert.True(t, slices.IsSortedFunc(skills, func(a, b int) int { return b/300 - a/300 }), "%v", skills)
}

func TestDragBotsAreOfThePlayersStrength(t *testing.T) {
	times := map[int]time.Duration{}
	for _, skill := range []int{1200, 1800} {
		q := newQueue()
		r := q.join("drag", "a", skill)
		wait(r, 3*time.Minute)
		result := r.Results()[0]
		for _, score := range result.Scores[:3] {
			assert.Equal(t, skill, score.Skill)
		}
		var log drag.Log
		require.NoError(t, log.UnmarshalBinary(result.Replays[0]))
		for _, lane := range log.Runs[0].Lanes[1:] {
			times[skill] += lane.Slip.Reaction + lane.Slip.ET
		}
	}
	assert.Greater(t, times[1200], times[1800]+time.Second)
}

// BenchmarkQuickBySkill has a player join and leave among 10,000 rooms that are all waiting in one pool.
func BenchmarkQuickBySkill(b *testing.B) {
	const rooms, apart = 10_000, 150
	for name, offset := range map[string]int{"into a room": 10, "into a new room": apart / 2} {
		b.Run(name, func(b *testing.B) {
			q := newQueue()
			for i := range rooms {
				q.join("trucks", fmt.Sprint(i), (i-rooms/2)*apart)
			}
			require.Equal(b, rooms, q.Len())
			random := rand.New(rand.NewPCG(1, 1))
			var events []lobby.Event
			for b.Loop() {
				t := must(q.Quick("trucks", lobby.Player{ID: "new", Skill: (random.IntN(rooms)-rooms/2)*apart + offset}))
				_ = t.Room.Leave(t)
				events = t.Room.Advance(0, events[:0])
			}
		})
	}
}
