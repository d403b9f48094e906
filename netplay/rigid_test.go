package netplay_test

import (
	"context"
	"errors"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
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
	"github.com/racekit-go/racekit/netplay/ws"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/resume/trackstore"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// get asks the world's host for a URL, through its HTTP handler and with no socket.
func (w *world) get(url string) *http.Response {
	w.mu.Lock()
	h := w.host
	w.mu.Unlock()
	recorder := httptest.NewRecorder()
	ws.Handler{Serve: h.Serve}.ServeHTTP(recorder, httptest.NewRequest(http.MethodGet, "/"+url, nil))
	return recorder.Result()
}

func (w *world) fetch(_ context.Context, url, _ string) ([]byte, error) {
	response := w.get(url)
	if response.StatusCode != http.StatusOK {
		return nil, errors.New(response.Status)
	}
	return io.ReadAll(response.Body)
}

func (w *world) joinWith(j wire.Join, change func(*client.Config)) *player {
	config := client.DefaultConfig(w.dial, "here")
	config.Fetch = w.fetch
	change(&config)
	p := &player{Client: must(client.New(config))}
	w.t.Cleanup(func() { _ = p.Close() })
	require.NoError(w.t, p.Join(w.t.Context(), j))
	return p
}

// driveSolid aims a car in three dimensions down a lane, and slows it for the bends.
func driveSolid(v *client.View, lane float64) physics.Input {
	const step, grip = 10, 6.5
	road, car := v.Track, &v.Race.Cars[v.Car]
	pose, here, speed := road.Axes().In(car.Pose), car.Spot.Distance, car.Gauges.Speed
	wanted, from := 38.0, road.Pose(road.SpotAt(here, 0))
	for ahead := 0.0; ahead < 100; ahead += step {
		to := road.Pose(road.SpotAt(here+ahead+step, 0))
		bend := math.Abs(from.Rot.Unrotate(to.Rot.Rotate(sim.Vec3{X: 1})).Y)/step + 1e-9
		wanted, from = min(wanted, math.Sqrt(grip/bend+grip*ahead)), to
	}
	aim := pose.Rot.Unrotate(road.Pose(road.SpotAt(here+8+0.4*max(speed, 0), lane)).Pos.Sub(pose.Pos)).Plan().Unit()
	return physics.Input{
		Steer:    physics.Axis(-2.5 * aim.Y),
		Throttle: physics.Axis(sim.Clamp((wanted-speed)/4, 0, max(1-2*math.Abs(aim.Y), 0.3))),
		Brake:    physics.Axis(max(speed-wanted, 0) / 2),
	}
}

// earlyLoop returns the first stunt track that has a loop soon after its start.
func earlyLoop() *track.Track {
	for seed := uint64(0); ; seed++ {
		road := must(track.Stunts{}.Generate(seed))
		for distance := 0.0; distance < 600; distance += 5 {
			if road.Pose(road.SpotAt(distance, 0)).Rot.Rotate(sim.Vec3{Z: 1}).Z < -0.9 {
				return road
			}
		}
	}
}

// unityTrack is that track in axes that are not racekit's.
func unityTrack() *track.Track {
	road, axes := earlyLoop(), track.Axes{YUp: true, LeftHanded: true, Scale: 0.5}
	layout := road.Layout()
	route := layout.Route
	route.Axes = axes
	for _, points := range append([][]track.RoutePoint{route.Line, route.Gates, route.Grid, route.Respawns}, route.Branches...) {
		for i := range points {
			out := axes.Out(sim.Pose{Pos: points[i].Pos, Vel: points[i].Up})
			points[i].Pos, points[i].Up = out.Pos, out.Vel.Scale(axes.Scale)
			points[i].Width /= axes.Scale
		}
	}
	return must(track.NewOn(layout, road.Mesh()))
}

func TestEveryKindOfClientDrawsRigidCarsWhereTheyAre(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		road, server := unityTrack(), newTruth()
		config := raceset.RigidConfig(physics.SportsCar(), road)
		config.NewRules = func(*track.Track, uint64) ([]race.Rule, error) { return []race.Rule{server}, nil }
		mode := raceset.Mode("stunts", config)
		mode.Seats, mode.Spectators, mode.SpectatorDelay = 4, 1, 0
		w := newWorld(t, 1, func(c *host.Config) { c.Lobby.Modes, c.Boards = []lobby.Mode{mode}, nil })
		w.weather.delay = 30 * ms

		var fetches atomic.Int64
		cache, another := trackstore.New(nil), must(must(track.Stunts{}.Generate(2)).Mesh().MarshalBinary())
		late := w.joinWith(quick("stunts"), func(c *client.Config) {
			c.Tracks = cache
			c.Fetch = func(ctx context.Context, url, hash string) ([]byte, error) {
				if fetches.Add(1) <= 5 { // for long after the green
					return another, nil
				}
				return w.fetch(ctx, url, hash)
			}
		})
		alone := w.joinWith(quick("stunts"), func(c *client.Config) { c.PredictAll = false })
		meshless := w.joinWith(quick("stunts"), func(c *client.Config) {
			c.Encoding, c.Fetch = wire.JSON, func(context.Context, string, string) ([]byte, error) { return nil, errors.New("no disc") }
		})
		w.until(func() bool { return late.view.Track != nil }, late)
		watcher := w.joinWith(wire.Join{Way: wire.JoinWatch, Room: late.view.State.Room}, func(*client.Config) {})
		players, drawn := []*player{late, alone, meshless, watcher}, make([][]client.View, 4)
		for late.view.Race.Clock < 45*time.Second {
			time.Sleep(2 * sim.TickTime)
			for i, p := range players {
				p.view = client.View{}
				p.View(&p.view)
				if p.view.Track != nil && p.view.Car != race.NoCar {
					require.NoError(t, p.Drive(driveSolid(&p.view, float64(3*i-3))))
				}
				drawn[i] = append(drawn[i], p.view)
			}
			if fetches.Load() == 5 {
				require.ErrorIs(t, late.view.PredictErr, sim.ErrMismatch)
			}
		}
		time.Sleep(time.Second)
		assert.True(t, late.view.Predicted && late.view.Mismatches == 0)
		assert.EqualValues(t, 6, fetches.Load())
		assert.NotNil(t, must(cache.Mesh(t.Context(), road.Mesh().Hash())))
		assert.ErrorContains(t, meshless.view.PredictErr, "no disc")
		assert.Equal(t, road.Hash(), watcher.view.Track.Hash())

		server.mu.Lock()
		defer server.mu.Unlock()
		for i, views := range drawn {
			var misses, turns []float64
			lowestRoof := 1.0
			for _, v := range views {
				for car := 0; car < len(v.Race.Cars) && v.Race.Phase == race.Racing; car++ {
					pose := road.Axes().In(v.Race.Cars[car].Pose)
					miss, turn := server.nearest(pose, car, v.Race.Tick)
					misses, turns = append(misses, miss), append(turns, turn)
					lowestRoof = min(lowestRoof, pose.Rot.Rotate(sim.Vec3{Z: 1}).Z)
				}
			}
			assert.Less(t, percentile(misses, 0.99), 0.4, "client %d", i)
			assert.Less(t, percentile(turns, 0.99), 0.1, "client %d", i)
			assert.Less(t, lowestRoof, -0.9, "client %d sees a car upside down in the loop", i)
		}
	})
}

// nearest returns how far a pose is from a car's in the half second up to a tick, in metres and about in radians.
func (r *truth) nearest(pose sim.Pose, car int, tick sim.Tick) (miss, turn float64) {
	miss = math.Inf(1)
	for at := tick - sim.TickRate/2; at <= tick; at++ {
		if cars := r.cars[at]; cars != nil && cars[car].Pos.Sub(pose.Pos).Len() < miss {
			miss, turn = cars[car].Pos.Sub(pose.Pos).Len(), 0
			for _, axis := range []sim.Vec3{{X: 1}, {Z: 1}} {
				turn = max(turn, cars[car].Rot.Rotate(axis).Sub(pose.Rot.Rotate(axis)).Len())
			}
		}
	}
	return miss, turn
}

func TestReplaysOfGeneratedTracksOutliveARestartWithOrWithoutAStore(t *testing.T) {
	for _, stored := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			config := raceset.RigidConfig(physics.SportsCar())
			config.Races, config.KeepReplay, config.Tracks = 2, true, raceset.Seeded(track.Stunts{})
			config.Race.TimeLimit, config.Banner, config.Standings = 5*time.Second, 0, 0
			mode, results := raceset.Mode("stunts", config), make(chan lobby.Result, 2)
			mode.Seats = 2
			w := newWorld(t, 1, func(c *host.Config) {
				c.Lobby.Modes, c.Boards = []lobby.Mode{mode}, nil
				c.Results = func(_ context.Context, result lobby.Result) error {
					results <- result
					return nil
				}
				if stored {
					c.Tracks = trackstore.New(c.Checkpoints)
				}
			})
			var fetches atomic.Int64
			ann := w.joinWith(quick("stunts"), func(c *client.Config) {
				c.Fetch = func(ctx context.Context, url, hash string) ([]byte, error) {
					fetches.Add(1)
					return w.fetch(ctx, url, hash)
				}
			})
			w.until(func() bool { return ann.at("racing") && ann.view.State.Set.Number == 2 && ann.view.Predicted }, ann)
			w.stop()
			w.start()
			w.until(func() bool { return len(results) > 0 }, ann)
			assert.EqualValues(t, 2, fetches.Load(), "one for each track")
			assert.Zero(t, w.host.Counters().Failures)

			replays := (<-results).Replays
			require.Len(t, replays, 2)
			for _, data := range replays {
				replay := new(race.Replay)
				require.NoError(t, replay.UnmarshalBinary(data))
				assert.Equal(t, stored, replay.MissingMesh() != "")
				assert.NoError(t, must(trackstore.New(w.config.Checkpoints).Complete(t.Context(), replay)).Verify(nil))
			}
		})
	}
}

func TestAHostServesItsStoresMeshesAtARate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tracks, ground := trackstore.New(nil), must(track.Stunts{}.Generate(1)).Mesh()
		require.NoError(t, tracks.PutMesh(t.Context(), ground))
		w := newWorld(t, 1, func(c *host.Config) { c.Tracks = tracks })
		assert.Equal(t, http.StatusBadRequest, w.get("?mesh=../x").StatusCode)
		assert.Equal(t, http.StatusNotFound, w.get("?mesh="+strings.Repeat("0", 64)).StatusCode)
		for range 149 {
			require.Contains(t, w.get("?mesh="+ground.Hash()).Header.Get("Cache-Control"), "immutable")
		}
		refusal := w.get("?mesh=" + ground.Hash())
		assert.Equal(t, http.StatusServiceUnavailable, refusal.StatusCode)
		assert.Equal(t, "no-store", refusal.Header.Get("Cache-Control"))
		time.Sleep(time.Minute)
		assert.Equal(t, must(ground.MarshalBinary()), must(w.fetch(t.Context(), "?mesh="+ground.Hash(), "")))
	})
}

func TestADefaultClientFetchesFromADefaultHandler(t *testing.T) {
	h := must(host.New(host.DefaultConfig(raceset.Mode("stunts", raceset.RigidConfig(physics.SportsCar())))))
	ctx, stop := context.WithCancel(t.Context())
	stopped := make(chan error)
	go func() { stopped <- h.Run(ctx) }()
	server := httptest.NewServer(ws.Handler{Serve: h.Serve})
	defer server.Close()
	c := must(client.New(client.DefaultConfig(ws.Dial, "ws"+strings.TrimPrefix(server.URL, "http")+"/play?build=7")))
	require.NoError(t, c.Join(ctx, quick("stunts")))
	require.NoError(t, c.Command(wire.Command{Kind: wire.CommandStart}))
	var v client.View
	assert.Eventually(t, func() bool {
		c.View(&v)
		return v.Predicted
	}, time.Minute, 10*ms)
	stop()
	assert.NoError(t, errors.Join(c.Close(), <-stopped))
}

func TestAnEarlierReleasesPredictingClientIsToldThatItCannotPlayARoute(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		mode := raceset.Mode("stunts", raceset.RigidConfig(physics.SportsCar()))
		conn := newWorld(t, 1, func(c *host.Config) { c.Lobby.Modes, c.Boards = []lobby.Mode{mode}, nil }).direct("old")
		defer conn.Close()
		join := quick("stunts")
		for _, r := range []wire.Request{{Hello: &wire.Hello{Version: wire.Version, Predict: true}}, {Join: &join}, {Command: &wire.Command{Kind: wire.CommandStart}}} {
			require.NoError(t, conn.Write(must(r.Append(nil, wire.Msgpack))))
		}
		var m wire.Message
		for m.Error == nil {
			require.NoError(t, m.Decode(must(conn.Read())))
			require.Nil(t, m.Course)
		}
		assert.ErrorContains(t, m.Error, "update the client")
	})
}
