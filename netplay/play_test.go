package netplay_test

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/drag"
	"github.com/racekit-go/racekit/internal/wireform"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/dragmatch"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay/client"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/resume/filestore"
	"github.com/racekit-go/racekit/sim"
)

const ms = time.Millisecond

func quick(mode string) wire.Join { return wire.Join{Way: wire.JoinQuick, Mode: mode} }

// serversRoom is the room as the host last saved it.
func (w *world) serversRoom(id string) *lobby.Room {
	l := must(lobby.New(w.config.Lobby, os.Stdin, time.Now()))
	return must(l.Restore(must(w.config.Checkpoints.Load(w.t.Context(), id))[0]))
}

func (w *world) serversPoints(id string) (points []int) {
	switch game := w.serversRoom(id).Game().(type) {
	case *raceset.Set:
		var v raceset.View
		game.View(&v)
		for _, line := range v.Standings {
			points = append(points, line.Points, int(line.Time.Milliseconds()))
		}
	case *dragmatch.Game:
		var v drag.View
		game.Match().View(&v)
		for _, lane := range v.Lanes {
			points = append(points, lane.Points)
		}
	}
	return points
}

func (p *player) points() (points []int) {
	if s := p.view.State; s.Set != nil {
		for _, line := range s.Set.Standings {
			points = append(points, line.Points, int(line.Time))
		}
		return points
	}
	for _, lane := range p.view.Match.Lanes {
		points = append(points, lane.Points)
	}
	return points
}

func TestAfterAStormEveryClientAgreesWithTheServer(t *testing.T) {
	seeds := uint64(12)
	if testing.Short() {
		seeds = 3
	}
	for seed := range seeds {
		mode := []string{"rally", "owner", "drag"}[seed%3]
		t.Run(fmt.Sprint(mode, seed), func(t *testing.T) {
			t.Parallel()
			synctest.Test(t, func(t *testing.T) {
				w := newWorld(t, seed, nil)
				all := []*player{w.join("a", quick(mode)), w.join("bb", quick(mode)), w.join("c", quick(mode))}
				w.set(weather{delay: time.Duration(seed) * 10 * ms, jitter: 60 * ms, stalls: 0.002, cuts: 0.001})
				w.play(45*time.Second, all...)
				w.set(weather{delay: 20 * ms})
				w.until(func() bool { return all[0].at("finished") }, all...)
				w.play(8*time.Second, all...)
				for _, p := range all {
					require.Equal(t, client.Good, p.view.Link, "%v", p.view.Err)
					require.Equal(t, all[0].view.State, p.view.State)
					require.Equal(t, all[0].view.Race, p.view.Race)
					require.Equal(t, w.serversPoints(p.view.State.Room), p.points())
					require.Equal(t, "connected", p.view.State.Seats[p.view.Seat].Presence)
					require.Empty(t, slices.DeleteFunc(p.refusals(), func(code string) bool { return code == "covered" }))
				}
				assert.Equal(t, 3, w.host.Counters().Connections)
			})
		})
	}
}

func TestPredictionIsExactAndAnswersAtOnce(t *testing.T) {
	for _, mode := range []string{"rally", "cars"} {
		synctest.Test(t, func(t *testing.T) {
			w := newWorld(t, 1, nil)
			w.set(weather{delay: 75 * ms, jitter: 10 * ms})
			p := w.join("aa", wire.Join{Way: wire.JoinHost, Mode: mode})
			for slot := range 7 {
				require.NoError(t, p.Command(wire.Command{Kind: wire.CommandSlot, Slot: slot + 1}))
			}
			w.play(2*time.Second, p)
			p.do(wire.CommandStart)
			w.until(func() bool { return p.view.Race.Clock > time.Second }, p)
			assert.InDelta(t, 160, p.view.RoundTrip.Milliseconds(), 15)
			for range 300 {
				w.play(0, p)
				require.Zero(t, p.view.Correction, mode)
			}

			speed := p.view.Race.Cars[0].Gauges.Speed
			require.NoError(t, p.Drive(physics.Input{Brake: physics.Full}))
			time.Sleep(60 * ms)
			p.View(&p.view)
			assert.Less(t, p.view.Race.Cars[0].Gauges.Speed, speed-0.2, mode)
		})
	}
}

func TestOtherCarsMoveSmoothlyAndAnOwnersCarRaces(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, 1, nil)
		w.set(weather{delay: 50 * ms, jitter: 30 * ms})
		p := w.join("a", quick("owner"))
		w.until(func() bool { return p.view.Race.Clock > 3*time.Second }, p)
		for range 200 {
			before := p.view.Race.Cars[3].Body
			w.play(0, p)
			require.Less(t, p.view.Race.Cars[3].Body.Pos.Sub(before.Pos.AddScaled(before.Vel, 0.02)).Len(), 0.7)
			require.Equal(t, race.Remote, p.view.Race.Cars[0].Control)
			require.Equal(t, p.view.Race.Cars[3].Body.Pos, p.view.Race.Cars[3].Pose.Pos.Plan())
		}
		w.until(func() bool { return p.at("banner") }, p)
		w.play(time.Second, p)
		assert.True(t, p.view.Race.Cars[0].Finished)
		assert.Empty(t, p.refusals())
	})
}

func TestLagCostsADragRacerNothingAndSilenceBringsABotInHalfASecond(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, 1, nil)
		w.set(weather{delay: 120 * ms, jitter: 15 * ms})
		p := w.join("a", quick("drag"))
		w.until(func() bool { return p.view.Dash.Done }, p)
		own := p.view.Dash
		w.until(func() bool { return p.at("paused") }, p)
		slip := p.view.LastRun[0].Slip
		assert.InDelta(t, 11_225, slip.ET.Milliseconds(), 40)
		assert.Equal(t, math.Round(own.Speed*100)/100, slip.TrapSpeed, "the client's own lane had it right")
		assert.False(t, slices.ContainsFunc(p.notices, func(m wire.Message) bool { return m.Event != nil && m.Event.Kind == "late" }))

		w.set(weather{})
		silent := w.raw(t, "b", quick("drag"))
		silent.send(wire.Request{Command: &wire.Command{Kind: wire.CommandStart}})
		start := time.Now()
		silent.await(func(m *wire.Message) bool { return m.Event != nil && m.Event.Kind == "drag covered" })
		assert.InDelta(t, 450, time.Since(start).Milliseconds(), 50)
		silent.send(wire.Request{Ping: &wireform.Ping{}})
		silent.await(func(m *wire.Message) bool { return m.Event != nil && m.Event.Kind == "drag returned" })
	})
}

func TestARestartedHostCarriesOnAndRecordsTheResult(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, 1, nil)
		a, racer := w.join("a", quick("rally")), w.join("d", quick("drag"))
		w.until(func() bool {
			return a.at("racing") && a.view.State.Set.Number == 2 && racer.view.Dash.Left && !racer.view.Dash.Done
		}, a, racer)
		points, staging, run := a.points(), racer.view.Match.Staging, racer.view.Match.Run
		w.stop()
		w.play(time.Minute, a, racer)
		assert.Equal(t, client.Connecting, a.view.Link)
		w.start()
		w.play(2*time.Second, a, racer)
		assert.True(t, a.at("racing"))
		assert.Equal(t, points, a.points())
		assert.Equal(t, [2]int{staging + 1, run}, [2]int{racer.view.Match.Staging, racer.view.Match.Run})

		w.until(func() bool { return a.at("finished") }, a)
		require.NoError(t, a.Command(wire.Command{Kind: wire.CommandName, Name: "Zoë"}))
		w.play(time.Second, a)
		board := a.notices[len(a.notices)-1].Board
		require.Len(t, board.Top, 1)
		assert.Equal(t, [2]any{"Zoë", true}, [2]any{board.Top[0].Name, board.Top[0].Own})

		a.do(wire.CommandAgain)
		w.play(time.Second, a)
		assert.True(t, a.at("waiting"))
		assert.Equal(t, "Zoë", a.view.State.Seats[0].Name)
		a.do(wire.CommandLeave)
		racer.do(wire.CommandLeave)
		w.play(time.Second)
		assert.Empty(t, must(w.config.Checkpoints.Keys(t.Context())))

		rename := wire.Command{Kind: wire.CommandName, Name: "Zed", Mode: "rally", Day: board.Day}
		require.NoError(t, errors.Join(a.Command(rename), racer.Command(rename)))
		w.play(time.Second, a, racer)
		assert.Equal(t, "Zed", a.notices[len(a.notices)-1].Board.Top[0].Name, "a player with no seat names their entry")
		assert.Contains(t, racer.refusals(), "no_entry")
	})
}

func TestFriendsFindAListedRoomAndASecondClientTakesTheSeat(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, 1, nil)
		a, b := w.join("a", wire.Join{Way: wire.JoinHost, Mode: "cars", Name: "Ann"}), w.player("b", wire.JSON)
		require.NoError(t, a.Command(wire.Command{Kind: wire.CommandList, On: true}))
		require.NoError(t, a.Command(wire.Command{Kind: wire.CommandOptions, Laps: 4, Pace: 70}))
		w.play(time.Second, a, b)
		b.do(wire.CommandRooms)
		w.play(time.Second, b)
		require.Equal(t, []wire.Listing{{Code: a.view.State.Code, Mode: "cars", Host: "Ann", People: 1, Laps: 4, Pace: 70}}, b.notices[0].Rooms.Listed)
		require.ErrorIs(t, b.Join(t.Context(), wire.Join{Way: wire.JoinCode, Code: "AAAAAA"}), lobby.ErrCode)
		require.NoError(t, b.Join(t.Context(), wire.Join{Way: wire.JoinCode, Code: a.view.State.Code}))
		b.do(wire.CommandStart)
		w.play(time.Second, b)
		assert.Equal(t, []string{"not_host"}, b.refusals())

		again := w.join("a", wire.Join{Way: wire.JoinToken, Token: a.view.Token})
		w.play(5*time.Second, a, again)
		assert.ErrorIs(t, a.view.Err, wire.ErrReplaced)
		assert.Equal(t, client.Good, again.view.Link)
	})
}

func TestTheHostHonoursResumeRaceJSON(t *testing.T) {
	folder := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(folder, "ResumeRace.json"), []byte(`{"enable": true}`), 0o666))
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, 1, func(c *host.Config) { c.UserData = folder })
		p := w.join("a", wire.Join{Way: wire.JoinHost, Mode: "cars"})
		require.NoError(t, p.Command(wire.Command{Kind: wire.CommandOptions, Laps: 3, Pace: 100}))
		p.do(wire.CommandStart)
		w.until(func() bool { return p.at("finished") }, p)
		p.do(wire.CommandAgain)
		w.until(func() bool { return p.at("waiting") && p.view.Track == nil }, p)
	})
	laps := must(filestore.SavedLaps(folder))
	require.Len(t, laps, 2)
	assert.Len(t, must(laps[1].Read()).Grid, 8)
}

func TestTheChaseCameraEasesOnlyItsHeading(t *testing.T) {
	camera, car := client.DefaultChase(), race.CarView{Body: physics.Body{Facing: sim.Vec2{X: 1}}}
	camera.Follow(&car, 0)
	car.Body.Pos.X = 100
	eye, target := camera.Follow(&car, ms)
	assert.Equal(t, [2]sim.Vec3{{X: 93, Z: 2.6}, {X: 104, Z: 1}}, [2]sim.Vec3{eye, target})
	car.Body.Facing = sim.Direction(1)
	eye, target = camera.Follow(&car, 250*ms)
	assert.InDelta(t, 1-1/math.E, math.Atan2(target.Y-eye.Y, target.X-eye.X), 1e-9)
}
