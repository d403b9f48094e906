package netplay_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/netplay/client"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/resume"
)

// skillByID matches by skill, which is the number that a player's id starts with.
func skillByID(c *host.Config) {
	for i := range c.Lobby.Modes {
		c.Lobby.Modes[i].SkillRange = 50
	}
	c.Openings = 1000
	c.Admit = func(_ context.Context, a host.Admission) (lobby.Player, error) {
		a.Skill, _ = strconv.Atoi(strings.Fields(a.ID)[0])
		return a.Player, nil
	}
}

func roomsOf(players ...*player) map[string]int {
	rooms := map[string]int{}
	for _, p := range players {
		rooms[p.view.State.Room]++
	}
	return rooms
}

func TestThreeFarApartMeetAcrossShardsAndKeepTheirNewSeatsThroughACrash(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, 1, skillByID)
		w.set(weather{delay: 50 * ms})
		all := []*player{w.join("500", quick("rally")), w.join("1500", quick("rally")), w.join("2500 j", quick("rally"))}
		require.Len(t, roomsOf(all...), 3)
		oldest := all[0].view.State.Room
		for range 80 {
			w.play(100*ms, all...)
			require.True(t, all[1].view.Link == client.Good && all[2].view.Link == client.Good, "a move keeps the connection")
		}
		assert.Equal(t, map[string]int{oldest: 3}, roomsOf(all...))
		assert.Equal(t, []string{oldest}, must(w.config.Checkpoints.Keys(t.Context())))
		w.crashTo(w.stored())
		w.until(allAt("racing", all...), all...)
		for _, p := range all {
			assert.Equal(t, "connected", p.view.State.Seats[p.view.Seat].Presence)
			assert.Empty(t, p.refusals())
		}
	})
}

func TestPlayersOfOneSkillMeetAtOnceOnAnyShardUnlessTheirBracketsDiffer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, 1, skillByID)
		far, a, b := w.join("2500", quick("rally")), w.join("1499", quick("rally")), w.join("1501", quick("rally"))
		assert.Equal(t, map[string]int{far.view.State.Room: 1, a.view.State.Room: 2}, roomsOf(far, a, b))

		require.NoError(t, far.Close())
		w.play(time.Second, a, b)
		assert.Equal(t, far.view.Token, w.join("2500", quick("rally")).view.Token, "a seat that is held is found")

		booking := must(w.host.Reserve(t.Context(), lobby.Reservation{Mode: "rally", Players: []lobby.Player{{ID: "pro", Skill: 1500, Bracket: "pro"}}}))
		pro := w.join("pro", byToken(booking.Tokens[0]))
		w.until(allAt("playing", a, pro), a, b, pro)
		assert.NotEqual(t, a.view.State.Room, pro.view.State.Room)
	})
}

func TestAPartyMovesTogetherOrNotAtAll(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, 1, skillByID)
		party := func(ids ...string) (all []*player) {
			asked := lobby.Reservation{Mode: "drag"}
			for _, id := range ids {
				asked.Players = append(asked.Players, lobby.Player{ID: id, Skill: must(strconv.Atoi(id))})
			}
			for i, token := range must(w.host.Reserve(t.Context(), asked)).Tokens {
				all = append(all, w.join(ids[i], byToken(token)))
			}
			return all
		}
		two, three, pair := party("1000", "1001"), party("1500", "1501", "1502"), party("2000", "2900")
		all := append(append(two[:2:2], pair...), three...)
		w.until(allAt("playing", all...), all...)
		assert.Equal(t, map[string]int{two[0].view.State.Room: 4, three[0].view.State.Room: 3}, roomsOf(all...))
	})
}

// slowSaves takes a second over each save while it is told to.
type slowSaves struct {
	resume.Store
	slow atomic.Bool
}

func (s *slowSaves) Save(ctx context.Context, id string, data []byte) error {
	if s.slow.Load() {
		time.Sleep(time.Second)
	}
	return s.Store.Save(ctx, id, data)
}

func TestAMoveIsCalledOffIfThePlayerGoesMeanwhile(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := new(slowSaves)
		w := newWorld(t, 1, func(c *host.Config) {
			skillByID(c)
			store.Store, c.Checkpoints = c.Checkpoints, store
		})
		a, b := w.join("1500", quick("rally")), w.join("1590", quick("rally"))
		store.slow.Store(true)
		w.until(func() bool { return a.view.State.Seats[1].Occupant == "human" }, a, b)
		b.do(wire.CommandLeave)
		w.play(3*time.Second, a, b)
		assert.Nil(t, b.view.State)
		assert.Equal(t, "open", a.view.State.Seats[1].Occupant)
	})
}

func TestAThousandClientsOnShardsAreMatchedTwiceAsCloselyAsByChance(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const players, deviation = 1000, 300
		var mu sync.Mutex
		var squares, freedom, seated float64
		w := newWorld(t, 1, func(c *host.Config) {
			skillByID(c)
			c.Checkpoints, c.Silence = nil, time.Minute
			c.Lobby.Modes[0].NewGame = func() (lobby.Game, error) {
				return &census{count: func(skills []float64) {
					mu.Lock()
					defer mu.Unlock()
					squares, freedom, seated = squares+squaresOf(skills), freedom+float64(len(skills)-1), seated+float64(len(skills))
				}}, nil
			}
		})
		random := rand.New(rand.NewPCG(1, 1))
		for i := range players {
			c := w.raw(t, fmt.Sprintf("%.0f %d", 1500+deviation*random.NormFloat64(), i), quick("rally"))
			go c.discard()
			time.Sleep(5 * ms)
		}
		time.Sleep(31 * time.Second)
		mu.Lock()
		defer mu.Unlock()
		t.Logf("%.0f rooms, with a spread of %.0f", seated-freedom, math.Sqrt(squares/freedom))
		assert.EqualValues(t, players, seated)
		assert.Less(t, math.Sqrt(squares/freedom), deviation/2.0)
		assert.Less(t, seated-freedom, 140.0, "rooms are nearly full")
	})
}

func squaresOf(skills []float64) (squares float64) {
	var mean float64
	for _, skill := range skills {
		mean += skill / float64(len(skills))
	}
	for _, skill := range skills {
		squares += (skill - mean) * (skill - mean)
	}
	return squares
}

// census is a game that reports its people's skills, and is then over.
type census struct{ count func(skills []float64) }

func (c *census) Start(field lobby.Field) error {
	var skills []float64
	for _, p := range field.Players {
		if p.ID != "" {
			skills = append(skills, float64(p.Skill))
		}
	}
	c.count(skills)
	return nil
}

func (*census) Apply(int, lobby.Command) error        { return nil }
func (*census) SetPresence(int, lobby.Presence)       {}
func (*census) Scores() []lobby.Score                 { return []lobby.Score{} }
func (*census) AppendBinary(b []byte) ([]byte, error) { return b, nil }
func (*census) UnmarshalBinary([]byte) error          { return nil }
func (*census) Advance(_ time.Duration, events []lobby.Event) ([]lobby.Event, error) {
	return events, nil
}

// discard reads until the connection ends.
func (r raw) discard() {
	for {
		if _, err := r.Read(); err != nil {
			return
		}
	}
}
