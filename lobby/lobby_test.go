package lobby_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/internal/alloctest"
	"github.com/racekit-go/racekit/internal/codec/codectest"
	"github.com/racekit-go/racekit/internal/names"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/dragmatch"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

func refusal(_ lobby.Ticket, err error) error { return err }

func TestBadNamesCodesAndTokensGetDistinctErrorsAndChangeNothing(t *testing.T) {
	l := newLobby()
	host := must(l.Host("rally", lobby.Player{}))
	code, before := view(host.Room).Code, must(host.Room.AppendBinary(nil))
	named := func(name string) error {
		require.Error(t, refusal(l.Quick("rally", lobby.Player{Name: name})))
		return refusal(l.Join(code, lobby.Player{Name: name}))
	}
	refusals := map[error]error{
		names.ErrTooLong: named(strings.Repeat("é", 21)), names.ErrEmpty: named(" \u200b\u3164 "),
		names.ErrControl: named("Ann\r\n/kick"), names.ErrNotText: named("\xff"),
		lobby.ErrCode: refusal(l.Join("", lobby.Player{})), lobby.ErrToken: refusal(l.Reconnect("")),
		lobby.ErrSeatLost: refusal(l.Reconnect(host.Room.ID() + strings.Repeat("0", 32))), lobby.ErrStale: host.Room.Start(lobby.Ticket{Room: host.Room}),
	}
	for want, got := range refusals {
		for other := range refusals {
			assert.Equal(t, errors.Is(other, want), errors.Is(got, other), "%v against %v", got, other)
		}
	}
	assert.Equal(t, before, must(host.Room.AppendBinary(nil)))
	assert.Equal(t, 1, l.Len())
	assert.Regexp(t, `^[^01258OILSZB]{6}$`, code)
}

func TestACrowdFillsRoomsWithNoSeatWasted(t *testing.T) {
	config := sharedConfig
	config.MaxRooms = 13
	l, seated := must(lobby.New(config, rand.NewChaCha8([32]byte{}), noon)), map[*lobby.Room]int{}
	for range 104 {
		seated[must(l.Quick("rally", lobby.Player{})).Room]++
	}
	for _, people := range seated {
		assert.Equal(t, 8, people)
	}
	assert.ErrorIs(t, refusal(l.Quick("rally", lobby.Player{})), lobby.ErrTooManyRooms)
}

// threeUp is a studio's own rule.
type threeUp struct{}

func (threeUp) StartsIn(w lobby.Wait) (time.Duration, bool) {
	return time.Second - w.SinceArrival, w.People >= 3
}

func TestAStudiosOwnStartRuleAndDayAreUsed(t *testing.T) {
	config := sharedConfig
	config.Quick, config.Zone = threeUp{}, time.FixedZone("Kiritimati", 14*3600)
	l := must(lobby.New(config, rand.NewChaCha8([32]byte{}), noon))
	must(l.Quick("rally", lobby.Player{}))
	r := must(l.Quick("rally", lobby.Player{})).Room
	wait(r, time.Minute)
	must(l.Quick("rally", lobby.Player{}))
	assert.Equal(t, time.Second, view(r).StartsIn)
	wait(r, time.Second)
	assert.Equal(t, "2026-12-26", view(r).Day.String())
}

func TestAGameThatFailsClosesItsRoomAndBadConfigsAreRefused(t *testing.T) {
	config := raceset.DefaultConfig()
	config.Tracks = raceset.Supplied()
	r := must(must(lobby.New(lobby.DefaultConfig(raceset.Mode("m", config)), rand.NewChaCha8([32]byte{}), noon)).Quick("m", lobby.Player{})).Room
	wait(r, time.Minute)
	assert.Equal(t, lobby.Closed, r.Phase())
	assert.ErrorContains(t, r.Err(), "no tracks")

	config.Races = 0
	_, err := lobby.New(lobby.DefaultConfig(raceset.Mode("m", config)), strings.NewReader(""), noon)
	assert.ErrorContains(t, err, "Races")
	assert.ErrorContains(t, refusal(must(lobby.New(sharedConfig, strings.NewReader(""), noon)).Quick("rally", lobby.Player{})), "random source")
}

func trackOf(r *lobby.Room) *track.Track { return r.Game().(*raceset.Set).Race().Track() }

func TestRoomsShareTheDaysTracksInOrder(t *testing.T) {
	l := newLobby()
	a, b := racing(l, "trucks"), racing(l, "trucks")
	assert.Same(t, trackOf(a), trackOf(b))
	for n, want := range must(track.Daily(track.DefaultTiles(), sim.DayOf(noon), 3)) {
		for setView(a).Number <= n {
			wait(a, time.Second)
		}
		assert.Equal(t, want.Hash(), trackOf(a).Hash())
	}
	seeded := raceset.Seeded(track.DefaultTiles())
	assert.NotEqual(t, must(seeded(raceset.Fixture{Day: 0, Seed: 1, Races: 1}))[0].Hash(), must(seeded(raceset.Fixture{Day: 0, Seed: 2, Races: 1}))[0].Hash())
}

func TestARoomCatchesUpWithinABound(t *testing.T) {
	r := racing(newLobby(), "rally")
	before := raceView(r).Tick
	r.Advance(time.Hour, nil)
	assert.Equal(t, before+sim.TickRate, raceView(r).Tick)
}

// racing returns a room at the green. Its eighth car is a person's, who keeps the room open and stands still.
func racing(l *lobby.Lobby, mode string) *lobby.Room {
	ticket, err := l.Quick(mode, lobby.Player{})
	if err != nil {
		ticket = must(l.Host(mode, lobby.Player{}))
	}
	if err := ticket.Room.Start(ticket); err != nil {
		panic(err)
	}
	wait(ticket.Room, 3*time.Second)
	return ticket.Room
}

func TestARacingRoomAllocatesNothingAndHoldsUnder64KiB(t *testing.T) {
	l := newLobby()
	for _, mode := range []string{"trucks", "owner", "cars"} {
		r, events, inner := racing(l, mode), make([]lobby.Event, 0, 16), make([]race.Event, 0, 64)
		assert.Zero(t, alloctest.Count(600, func() func() {
			r := racing(newLobby(), mode)
			wait(r, 2*time.Second) // the set's buffer of race events grows to its size
			r.Game().(*raceset.Set).RaceEvents(nil)
			return func() {
				r.Advance(time.Second/60, events)
				r.Game().(*raceset.Set).RaceEvents(inner)
			}
		}), mode)

		heap := func() (stats runtime.MemStats) {
			runtime.GC()
			runtime.ReadMemStats(&stats)
			return stats
		}
		before := heap()
		for range 100 {
			r := racing(l, mode)
			for range 60 {
				wait(r, time.Second/10)
				r.Game().(*raceset.Set).RaceEvents(inner)
			}
			must(r.AppendBinary(nil))
		}
		each, saved := (heap().HeapAlloc-before.HeapAlloc)/100, len(must(r.AppendBinary(nil)))
		t.Logf("%s: %d bytes a room, and %d a checkpoint", mode, each, saved)
		assert.Less(t, each, uint64(64<<10), mode)
		assert.Less(t, saved, 6000, mode)
	}
}

func TestPinnedRooms(t *testing.T) {
	var outcomes, checkpoints sim.Hash
	for _, mode := range []string{"trucks", "cars", "drag"} {
		r := racing(newLobby(), mode)
		for range 3 {
			wait(r, 20*time.Second)
			r = must(newLobby().Restore(must(r.AppendBinary(nil))))
		}
		switch game := r.Game().(type) {
		case *raceset.Set:
			outcomes = outcomes.Uint(uint64(game.Race().Hash()))
		case *dragmatch.Game:
			outcomes = outcomes.Uint(uint64(game.Match().Log().Hash()))
		}
		outcomes = outcomes.Text(string(must(json.Marshal(view(r)))))
		checkpoints = checkpoints.Text(string(must(r.AppendBinary(nil))))
	}
	assert.Equal(t, "ae1a0882bfebd000", outcomes.String())
	assert.Equal(t, "6704f23eed524154", checkpoints.String(), "the bytes of the checkpoints")
}

func TestListedRoomsStayInOrderOfID(t *testing.T) {
	l := newLobby()
	var want []string
	for i := range 40 {
		host := must(l.Host("hosted", lobby.Player{}))
		require.NoError(t, host.Room.SetListed(host, true))
		require.NoError(t, host.Room.SetListed(host, i%4 != 0))
		switch i % 4 {
		case 1:
			require.NoError(t, host.Room.Start(host))
		case 2:
			host.Room.Close()
		case 3:
			want = append(want, host.Room.ID())
		}
	}
	var got []string
	for _, r := range l.Listed() {
		got = append(got, r.ID())
		r.Close() // which must not disturb the slice
	}
	assert.Equal(t, slices.Sorted(slices.Values(want)), got)
	assert.Empty(t, l.Listed())
}

func FuzzRestore(f *testing.F) {
	for _, mode := range []string{"rally", "owner", "drag"} {
		r := racing(newLobby(), mode)
		f.Add(must(r.AppendBinary(nil)))
		wait(r, 58*time.Second)
		f.Add(must(r.AppendBinary(nil)))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		r, err := newLobby().Restore(codectest.Reseal(data))
		if err != nil {
			require.True(t, errors.Is(err, sim.ErrCorrupt) || errors.Is(err, sim.ErrMismatch) || errors.Is(err, sim.ErrVersion) || errors.Is(err, sim.ErrInvalid), err)
			return
		}
		r.Hold(time.Second)
		wait(r, 10*time.Second)
		view(r)
		r.Entries()
	})
}

// BenchmarkTick times the same minute of the same race, in its room and bare.
func BenchmarkTick(b *testing.B) {
	saved := must(racing(newLobby(), "trucks").AppendBinary(nil))
	events, inner := make([]lobby.Event, 0, 16), make([]race.Event, 0, 64)
	for name, tick := range map[string]func(*lobby.Room, *raceset.Set){
		"room": func(r *lobby.Room, set *raceset.Set) {
			r.Advance(time.Second/60+1, events)
			set.RaceEvents(inner)
		},
		"race": func(_ *lobby.Room, set *raceset.Set) { set.Race().Step(inner) },
	} {
		b.Run(name, func(b *testing.B) {
			var r *lobby.Room
			for n := 0; b.Loop(); n++ {
				if n%3600 == 0 {
					r = must(newLobby().Restore(saved))
				}
				tick(r, r.Game().(*raceset.Set))
			}
		})
	}
}

func BenchmarkCheckpoint(b *testing.B) {
	for _, mode := range []string{"trucks", "cars"} {
		b.Run(mode, func(b *testing.B) {
			r, data := racing(newLobby(), mode), []byte(nil)
			wait(r, 45*time.Second)
			b.ReportAllocs()
			for b.Loop() {
				data = must(r.AppendBinary(data[:0]))
			}
			b.ReportMetric(float64(len(data)), "bytes")
		})
	}
}

func BenchmarkMatchmaking(b *testing.B) {
	for _, rooms := range []int{100, 10_000} {
		b.Run(fmt.Sprint(rooms, " rooms"), func(b *testing.B) {
			l := newLobby()
			for range rooms / 2 {
				racing(l, "drag")
				must(l.Host("rally", lobby.Player{}))
			}
			for b.Loop() {
				ticket := must(l.Quick("rally", lobby.Player{}))
				require.NoError(b, ticket.Room.Leave(ticket))
				ticket.Room.Advance(0, nil)
			}
		})
	}
}
