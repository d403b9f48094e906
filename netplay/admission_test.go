package netplay_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay/client"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/physics"
)

func hosting(mode string) wire.Join { return wire.Join{Way: wire.JoinHost, Mode: mode} }
func byCode(code string) wire.Join  { return wire.Join{Way: wire.JoinCode, Code: code} }
func byToken(token string) wire.Join {
	return wire.Join{Way: wire.JoinToken, Token: token}
}

// tryJoin returns the refusal of a join, if there is one.
func (w *world) tryJoin(id string, j wire.Join) error {
	p := w.player(id, wire.JSON)
	defer p.Close()
	return p.Join(w.t.Context(), j)
}

func twoTrucks(c *raceset.Config) {
	for name, length := range []float64{4, 6} {
		truck := physics.DefaultTruckConfig()
		truck.Length = length
		c.Choices = append(c.Choices, raceset.Choice{
			Name: []string{"short", "long"}[name], Class: []string{"light", "heavy"}[name], New: func() (physics.Vehicle, error) { return physics.NewTruck(truck) },
		})
	}
}

// doorman names players after their ids, and keeps the long truck for Ann.
func doorman(_ context.Context, asked host.Admission) (lobby.Player, error) {
	p := asked.Player
	switch {
	case p.ID == "cheat":
		return p, fmt.Errorf("no %s for you", asked.Mode)
	case p.ID == "jinx":
		panic("a secret")
	case p.ID == "ann":
		p.Role = "admin"
	case p.Loadout.Vehicle == "long":
		p.Loadout.Vehicle = "short"
	}
	p.Name, p.ID = strings.ToUpper(p.ID), "ignored"
	return p, nil
}

func TestTheServerDecidesWhoAPlayerIsAndWhatTheyRace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, 1, func(c *host.Config) {
			oneRace(c, twoTrucks)
			c.Admit = doorman
		})
		long := wire.Loadout{Vehicle: "long", Livery: "red"}
		ann := w.join("ann", wire.Join{Way: wire.JoinHost, Mode: "rally", Name: "The Boss"})
		code := ann.view.State.Code
		bo := w.join("bo", wire.Join{Way: wire.JoinCode, Code: code, Loadout: long})
		for _, j := range []wire.Join{quick("rally"), hosting("rally"), byCode(code), {Way: wire.JoinWatch, Code: code}} {
			err := w.tryJoin("cheat", j)
			assert.ErrorIs(t, err, wire.ErrRefused)
			assert.EqualError(t, err, "no rally for you")
		}
		assert.Equal(t, wire.ErrInternal.Text, w.tryJoin("jinx", byCode(code)).Error())

		for _, p := range []*player{ann, bo} {
			require.NoError(t, p.Command(wire.Command{Kind: wire.CommandLoadout, Loadout: long}))
			require.NoError(t, p.Command(wire.Command{Kind: wire.CommandName, Name: "Rude"}))
		}
		require.NoError(t, bo.Command(wire.Command{Kind: wire.CommandLoadout, Loadout: wire.Loadout{Vehicle: "tank"}}))
		w.play(time.Second, ann, bo)
		assert.Equal(t, []string{"invalid"}, bo.refusals())
		seats := bo.view.State.Seats
		assert.Equal(t, []string{"ANN", "admin", "BO", ""}, []string{seats[0].Name, seats[0].Role, seats[1].Name, seats[1].Role})
		assert.Equal(t, wire.Loadout{Vehicle: "long", Class: "heavy", Livery: "red"}, seats[0].Loadout)
		assert.Equal(t, lobby.Player{ID: "bo", Name: "BO", Loadout: lobby.Loadout{Vehicle: "short", Class: "light", Livery: "red"}},
			must(w.host.Inspect(t.Context(), bo.view.State.Room)).Players[1])

		bo.do(wire.CommandLeave)
		w.play(time.Second, ann)
		cy := w.join("cy", byCode(code))
		assert.Equal(t, wire.Loadout{Vehicle: "short", Class: "light"}, cy.view.State.Seats[1].Loadout)
		ann.do(wire.CommandStart)
		w.until(func() bool { return cy.view.Course != nil }, ann, cy)
		cars := cy.view.Course.Cars
		for car, e := range cars {
			assert.Equal(t, []any{e.Seat, e.Kind}, []any{cy.view.Seats[car], cy.view.Specs[car].Kind})
			assert.InDelta(t, e.Length, 100*cy.view.Specs[car].Length, 1e-6)
		}
		assert.Equal(t, []any{int32(600), "heavy", int32(400), "light"}, []any{cars[0].Length, cars[0].Class, cars[1].Length, cars[1].Class})
	})
}

func TestTheServerAssignsABracketForEachQuickRoom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var promoted, banned atomic.Bool
		w := newWorld(t, 1, func(c *host.Config) {
			c.Admit = func(_ context.Context, asked host.Admission) (lobby.Player, error) {
				if asked.ID == "gold" || promoted.Load() {
					asked.Bracket = "gold"
				}
				return asked.Player, map[bool]error{true: errors.New("no")}[banned.Load()]
			}
		})
		a, b, gold := w.join("a", quick("drag")), w.join("b", quick("drag")), w.join("gold", quick("drag"))
		first := a.view.State.Room
		assert.Equal(t, first, b.view.State.Room)
		assert.NotEqual(t, first, gold.view.State.Room)
		w.until(func() bool { return a.at("finished") }, a, b, gold)

		banned.Store(true)
		a.do(wire.CommandAgain)
		w.play(time.Second, a)
		assert.Equal(t, []string{"refused"}, a.refusals())
		require.Equal(t, first, a.view.State.Room)

		banned.Store(false)
		promoted.Store(true)
		a.do(wire.CommandAgain)
		w.play(time.Second, a)
		assert.Equal(t, "gold", must(w.host.Inspect(t.Context(), a.view.State.Room)).Bracket)
	})
}

func TestAClientGetsFreshCredentialsToReconnect(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pass := func() string { return fmt.Sprint("pass ", time.Now().Unix()/60) }
		w := newWorld(t, 1, func(c *host.Config) {
			c.Authenticate = func(_ context.Context, hello wire.Hello) (string, error) {
				return "ann", map[bool]error{false: errors.New("expired")}[hello.Player == pass()]
			}
		})
		stale := w.join(pass(), hosting("rally"))
		config, asked := client.DefaultConfig(w.dial, "here"), 0
		config.Credentials = func(context.Context) (string, error) {
			asked++
			return pass(), map[int]error{2: errors.New("the login service is down")}[asked]
		}
		fresh := &player{Client: must(client.New(config))}
		defer fresh.Close()
		require.NoError(t, fresh.Join(t.Context(), hosting("rally")))
		w.play(61*time.Second, fresh)
		token := fresh.view.Token

		w.stop()
		w.start()
		w.play(5*time.Second, stale, fresh)
		assert.ErrorIs(t, stale.view.Err, wire.ErrDenied)
		assert.Equal(t, []any{client.Good, token, "connected"}, []any{fresh.view.Link, fresh.view.Token, fresh.view.State.Seats[0].Presence})
	})
}
