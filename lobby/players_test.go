package lobby_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/internal/ration"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/race/rules"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// The limits that the manual states.
const (
	maxExtra, maxMessageBytes = 256, 1024
	messageBurst              = 20
	messageInterval           = 200 * time.Millisecond
)

// parlour is a studio's game that notes what it is told, passes messages on, and is over after ten seconds.
type parlour struct {
	lobby.Post
	told   []string
	field  lobby.Field
	played time.Duration
}

type order string

func (order) HostOnly() bool { return true }

func (g *parlour) note(words ...any) {
	g.told = append(g.told, strings.TrimSpace(fmt.Sprintln(words...)))
}

func (g *parlour) Arrive(seat int, p lobby.Player) {
	g.note("arrive", seat, p.ID, p.Role, p.Loadout.Vehicle)
}
func (g *parlour) Depart(seat int)               { g.note("depart", seat) }
func (*parlour) SetPresence(int, lobby.Presence) {}
func (*parlour) UnmarshalBinary([]byte) error    { return nil }

func (*parlour) AppendBinary(b []byte) ([]byte, error) { return b, nil }

func (g *parlour) Start(field lobby.Field) error {
	g.field, g.played = field, 0
	return nil
}

func (g *parlour) Apply(seat int, c lobby.Command) error {
	if c == order("nonsense") {
		return errors.New("no such order")
	}
	g.note(c, seat)
	return nil
}

func (g *parlour) Hear(seat int, data string) error {
	switch data {
	case "rude":
		return errors.New("mind your language")
	case "boom":
		panic(data)
	case "psst":
		return g.Send(1, seat, data)
	}
	return g.Send(lobby.Everyone, seat, data)
}

func (g *parlour) Advance(elapsed time.Duration, events []lobby.Event) ([]lobby.Event, error) {
	g.played += elapsed
	return events, nil
}

func (g *parlour) Scores() []lobby.Score {
	if g.played < 10*time.Second {
		return nil
	}
	return []lobby.Score{{Points: 1, Earned: true}}
}

func parlourOf(r *lobby.Room) *parlour { return r.Game().(*parlour) }

func sizedTruck(name, class string, length float64) raceset.Choice {
	return raceset.Choice{Name: name, Class: class, New: truckWith(func(c *physics.TruckConfig) { c.Length = length })}
}

// studioLobby keeps results. It has the modes of the other tests, a parlour, a sprint of one lap, and a choice of trucks.
func studioLobby(change func(*lobby.Config)) *lobby.Lobby {
	sprint := slotRacing(raceset.DefaultConfig())
	sprint.Races, sprint.Race.Laps, sprint.KeepReplay = 1, 1, true
	choice := raceset.DefaultConfig()
	choice.Tracks, choice.Choices = raceset.Supplied(ring), []raceset.Choice{sizedTruck("short", "light", 4), sizedTruck("long", "heavy", 6)}
	config := lobby.DefaultConfig(append([]lobby.Mode{
		{Name: "parlour", Seats: 4, Empty: 30 * time.Second, Rookies: true, Ranked: true, NewGame: func() (lobby.Game, error) { return new(parlour), nil }},
		raceset.Mode("sprint", sprint), raceset.Mode("choice", choice),
	}, sharedConfig.Modes...)...)
	config.KeepResults = true
	if change != nil {
		change(&config)
	}
	return must(lobby.New(config, rand.NewChaCha8([32]byte{}), noon))
}

func people(ids ...string) (players []lobby.Player) {
	for _, id := range ids {
		players = append(players, lobby.Player{ID: id})
	}
	return players
}

// refuses requires that do gives an error of a kind, and leaves a room as it was.
func refuses(t *testing.T, r *lobby.Room, kind error, do func() error) {
	t.Helper()
	before := must(r.AppendBinary(nil))
	require.ErrorIs(t, do(), kind)
	require.Equal(t, before, must(r.AppendBinary(nil)))
}

func messagesIn(events []lobby.Event) []lobby.Event {
	return slices.DeleteFunc(events, lobby.Event.Changes)
}

func TestAGameIsToldWhoComesAndGoesAndWhoPlays(t *testing.T) {
	l := studioLobby(nil)
	ann := must(l.Host("parlour", lobby.Player{ID: "ann", Role: "admin"}))
	r, code := ann.Room, view(ann.Room).Code
	require.NoError(t, r.Leave(must(l.Join(code, lobby.Player{ID: "bo"}))))
	require.NoError(t, r.Drop(must(l.Join(code, lobby.Player{ID: "cy"}))))
	wait(r, 30*time.Second)
	require.NoError(t, r.SetLoadout(ann, lobby.Loadout{Vehicle: "kart"}))
	di := must(l.Join(code, lobby.Player{ID: "di"}))
	require.NoError(t, errors.Join(r.Start(ann), r.Leave(di)))

	field := parlourOf(r).field
	assert.Equal(t, []lobby.Player{{ID: "ann", Role: "admin", Loadout: lobby.Loadout{Vehicle: "kart"}}, {ID: "di"}, {}, {}}, field.Players)
	assert.Contains(t, field.Match, r.ID())
	assert.Equal(t, field.Match, view(r).Match)

	wait(r, 10*time.Second)
	must(l.PlayAgain(ann))
	assert.Equal(t, []string{
		"arrive 0 ann admin", "arrive 1 bo", "depart 1", "arrive 1 cy", "depart 1", "arrive 0 ann admin kart", "arrive 1 di", "depart 1",
	}, parlourOf(r).told)
}

func TestEachSeatRacesItsOwnVehicleAndANewcomerInheritsNothing(t *testing.T) {
	l := studioLobby(nil)
	ann := must(l.Host("choice", lobby.Player{ID: "ann"}))
	r, code := ann.Room, view(ann.Room).Code
	require.NoError(t, r.SetLoadout(ann, lobby.Loadout{Vehicle: "long", Class: "light", Livery: "red"}))
	bo := must(l.Join(code, lobby.Player{ID: "bo", Role: "vip", Loadout: lobby.Loadout{Vehicle: "long", Livery: "gold", Extra: "hat"}}))
	require.NoError(t, r.Leave(bo))
	require.Equal(t, bo.Seat, must(l.Join(code, lobby.Player{ID: "cy"})).Seat)
	require.NoError(t, errors.Join(r.SetSlot(ann, 2, lobby.Bot), r.SetSlot(ann, 3, lobby.Bot), r.Start(ann)))

	short, long := lobby.Loadout{Vehicle: "short", Class: "light"}, lobby.Loadout{Vehicle: "long", Class: "heavy"}
	for _, r := range []*lobby.Room{r, must(studioLobby(nil).Restore(must(r.AppendBinary(nil))))} {
		assert.Equal(t, lobby.Player{ID: "cy", Loadout: short}, r.Players()[1])
		assert.Empty(t, view(r).Seats[1].Role)
		for seat, want := range []lobby.Loadout{{Vehicle: "long", Class: "heavy", Livery: "red"}, short, short, long} {
			assert.Equal(t, want, view(r).Seats[seat].Loadout)
			assert.Equal(t, want.Class, raceView(r).Cars[seat].Class)
			assert.Equal(t, map[string]float64{"short": 4, "long": 6}[want.Vehicle], currentRace(r).Specs()[seat].Length)
		}
	}
	refuses(t, r, sim.ErrPhase, func() error { return r.SetLoadout(ann, short) })
}

func TestABadPlayerOrLoadoutIsRefusedAndChangesNothing(t *testing.T) {
	l := studioLobby(nil)
	ann := must(l.Host("choice", lobby.Player{}))
	r, long := ann.Room, strings.Repeat("x", lobby.MaxLabel+1)
	players := []lobby.Player{{Role: long}, {Bracket: long}, {Role: "\xff"}}
	for _, bad := range []lobby.Loadout{{Vehicle: "tank"}, {Class: long}, {Livery: long}, {Livery: "\xff"}, {Extra: strings.Repeat("x", maxExtra+1)}} {
		refuses(t, r, sim.ErrInvalid, func() error { return r.SetLoadout(ann, bad) })
		players = append(players, lobby.Player{Loadout: bad})
	}
	for _, p := range players {
		refuses(t, r, sim.ErrInvalid, func() error { return refusal(l.Join(view(r).Code, p)) })
		assert.ErrorIs(t, refusal(l.Quick("choice", p)), sim.ErrInvalid)
		assert.ErrorIs(t, refusal(l.Host("choice", p)), sim.ErrInvalid)
	}
	assert.Equal(t, 1, l.Len())

	for n := range messageBurst {
		require.NoError(t, r.SetLoadout(ann, lobby.Loadout{Livery: fmt.Sprint(n)}))
	}
	refuses(t, r, lobby.ErrTooOften, func() error { return r.SetLoadout(ann, lobby.Loadout{}) })
	wait(r, messageInterval)
	assert.NoError(t, r.SetLoadout(ann, lobby.Loadout{}))
}

func TestMessagesGoOutInOrderInEveryPhase(t *testing.T) {
	l := studioLobby(nil)
	ann := must(l.Host("parlour", lobby.Player{}))
	r := ann.Room
	must(l.Join(view(r).Code, lobby.Player{}))
	chat := func(phase lobby.Phase) {
		wait(r, 0)
		require.Equal(t, phase, r.Phase())
		require.NoError(t, errors.Join(r.Say(ann, "hi"), r.Say(ann, "psst")))
		assert.Equal(t, []lobby.Event{{Kind: lobby.Message, To: lobby.Everyone, Data: "hi"}, {Kind: lobby.Message, To: 1, Data: "psst"}}, wait(r, 0))
	}
	chat(lobby.Waiting)
	require.NoError(t, r.Start(ann))
	chat(lobby.Playing)
	wait(r, 10*time.Second)
	chat(lobby.Finished)
	r.Hold(time.Minute)
	ann = must(l.Reconnect(ann.Token))
	chat(lobby.Finished)
}

func TestAMessageForALeaverDoesNotReachTheNewcomer(t *testing.T) {
	l := studioLobby(nil)
	ann, bo := must(l.Quick("parlour", lobby.Player{})), must(l.Quick("parlour", lobby.Player{}))
	require.NoError(t, errors.Join(ann.Room.Say(ann, "psst"), ann.Room.Say(ann, "hi"), bo.Room.Leave(bo)))
	must(l.Quick("parlour", lobby.Player{}))
	assert.Equal(t, []lobby.Event{{Kind: lobby.Message, To: lobby.Everyone, Data: "hi"}}, messagesIn(wait(ann.Room, 0)))
}

func TestABadMessageIsRefusedAndChangesNothing(t *testing.T) {
	l := studioLobby(nil)
	ann, deaf := must(l.Host("parlour", lobby.Player{})), must(l.Host("sprint", lobby.Player{}))
	r := ann.Room
	refuses(t, deaf.Room, sim.ErrInvalid, func() error { return deaf.Room.Say(deaf, "hi") })
	wait(r, time.Second)
	for _, bad := range []string{"\xff", strings.Repeat("x", maxMessageBytes+1)} {
		refuses(t, r, sim.ErrInvalid, func() error { return r.Say(ann, bad) })
		assert.ErrorIs(t, parlourOf(r).Send(0, 0, bad), sim.ErrInvalid)
	}
	assert.ErrorIs(t, parlourOf(r).Send(-2, 0, "hi"), sim.ErrInvalid)
	assert.ErrorIs(t, parlourOf(r).Send(0, 128, "hi"), sim.ErrInvalid)
	before := must(r.AppendBinary(nil))
	require.EqualError(t, r.Say(ann, "rude"), "mind your language")
	require.Equal(t, before, must(r.AppendBinary(nil)))

	wait(r, time.Minute)
	for range messageBurst {
		require.NoError(t, r.Say(ann, strings.Repeat("x", maxMessageBytes)))
	}
	ann = must(l.Reconnect(ann.Token)) // which refills nothing
	refuses(t, r, lobby.ErrTooOften, func() error { return r.Say(ann, "hi") })
	assert.Len(t, messagesIn(wait(r, messageInterval)), messageBurst)
	require.NoError(t, r.Say(ann, "hi"))
	assert.ErrorIs(t, r.Say(ann, "hi"), lobby.ErrTooOften)

	wait(r, time.Second)
	assert.ErrorContains(t, r.Say(ann, "boom"), "panic: boom")
	assert.Equal(t, lobby.Closed, r.Phase())
}

// bell is a rule that counts its commands.
type bell struct{ rules.Base[int, int] }

func (b *bell) Command(*race.Tower, int, string) error {
	b.State++
	return nil
}

func TestAPlayersRuleCommandsHaveARateAndTheServersDoNot(t *testing.T) {
	config, rule := oneLap(), new(bell)
	rule.Kind = "bell"
	config.NewRules = func(*track.Track, uint64) ([]race.Rule, error) { return []race.Rule{rule}, nil }
	ann := must(lobbyOf(raceset.Mode("rally", config)).Quick("rally", lobby.Player{}))
	r, ring := ann.Room, raceset.RuleCommand{Kind: "bell"}
	refuses(t, r, sim.ErrPhase, func() error { return r.Do(ann, ring) })
	require.NoError(t, r.Start(ann))
	refuses(t, r, sim.ErrInvalid, func() error {
		return r.Do(ann, raceset.RuleCommand{Kind: "bell", Data: strings.Repeat("x", 1025)})
	})
	wait(r, time.Second)
	for range ration.RuleCommandBurst {
		require.NoError(t, errors.Join(r.Do(ann, ring), r.Direct(ring), r.Direct(ring)))
	}
	refuses(t, r, lobby.ErrTooOften, func() error { return r.Do(ann, ring) })
	wait(r, ration.RuleCommandInterval)
	require.NoError(t, r.Do(ann, ring))
	assert.Equal(t, 3*ration.RuleCommandBurst+1, rule.State)
}
