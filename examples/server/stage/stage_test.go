package stage_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/examples/server/stage"
	"github.com/racekit-go/racekit/lobby/timeattack"
	"github.com/racekit-go/racekit/netplay"
	"github.com/racekit-go/racekit/netplay/client"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/scoring/memstore"
	"github.com/racekit-go/racekit/sim"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type site struct {
	mux     http.ServeMux
	hosting host.Config
	course  *timeattack.Course
}

func newSite(t *testing.T) *site {
	s := &site{hosting: host.DefaultConfig(), course: must(timeattack.DefaultConfig().Course(sim.DayOf(time.Now().UTC())))}
	require.NoError(t, stage.Add(&s.hosting, must(scoring.NewBoards(new(memstore.Keyed))), &s.mux))
	return s
}

// ask posts a body, if there is one.
func (s *site) ask(player, path string, body []byte) *httptest.ResponseRecorder {
	method := http.MethodGet
	if body != nil {
		method = http.MethodPost
	}
	w, r := httptest.NewRecorder(), httptest.NewRequest(method, "/stage/"+path, bytes.NewReader(body))
	r.Header.Set("Racekit-Player", player)
	s.mux.ServeHTTP(w, r)
	return w
}

func (s *site) controls(car *race.CarView, speed float64) physics.Input {
	road := s.course.Track()
	aim := road.Point(road.SpotAt(car.Spot.Distance+9, 0)).Sub(car.Body.Pos).Unrotate(car.Body.Facing).Unit()
	return physics.Input{Steer: physics.Axis(-1.5 * aim.Y), Throttle: physics.Axis(sim.Clamp((speed-car.Body.Speed())/4, 0, 0.5))}
}

func (s *site) drive(speed float64) (replay []byte, milliseconds int64) {
	r := must(s.course.NewRace())
	view := new(race.View)
	for r.Phase() != race.Over {
		r.View(view)
		_ = r.SetInput(0, s.controls(&view.Cars[0], speed))
		r.Step(nil)
	}
	return must(must(r.Replay()).AppendBinary(nil)), r.Results()[0].Time.Milliseconds()
}

func TestRunsGoOnTheBoardAndComeBackAsGhosts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t)
		slow, slowTime := s.drive(10)
		quick, quickTime := s.drive(12)
		assert.Contains(t, s.ask("secret-1", "runs?name=Ann", slow).Body.String(), `"best":true,"rank":1`)
		assert.Contains(t, s.ask("", "ghost", nil).Body.String(), fmt.Sprint(`"name":"Ann","time":`, slowTime))
		assert.Equal(t, http.StatusOK, s.ask("secret-2", "runs?name=Bo", quick).Code)
		assert.JSONEq(t, fmt.Sprintf(`{"count":2,"lines":[{"rank":1,"name":"Bo","time":%d,"own":false},{"rank":2,"name":"Ann","time":%d,"own":true}]}`,
			quickTime, slowTime), s.ask("secret-1", "board", nil).Body.String())

		for path, want := range map[string]int64{"ghost": quickTime, "ghost?rank=2": slowTime, "ghost?rank=own": slowTime} {
			var ghost struct {
				Time   int64
				Splits []int64
				Poses  [][7]float64
			}
			require.NoError(t, json.Unmarshal(s.ask("secret-1", path, nil).Body.Bytes(), &ghost))
			assert.Equal(t, want, ghost.Time)
			assert.InDelta(t, s.course.Track().Splits(0)[1], ghost.Poses[ghost.Splits[1]/100][3], 1.5)
			assert.InDelta(t, s.course.Track().Length(), ghost.Poses[len(ghost.Poses)-1][3], 1)
			pose := ghost.Poses[600]
			ground, slope, _ := s.course.Track().Terrain(s.course.Track().SpotAt(pose[3], 0))
			assert.InDelta(t, ground+0.5, pose[4], 0.5)
			assert.InDelta(t, slope.Dot(sim.Direction(pose[2])), pose[5], 0.02)
		}
		record := s.ask("", "replay", nil).Body.Bytes()
		assert.Equal(t, quickTime, must(s.course.Ghost(record)).Time.Milliseconds())
		assert.Error(t, new(race.Replay).UnmarshalBinary(record), "it has no inputs to play")
		assert.Equal(t, http.StatusConflict, s.ask("secret-1", "runs", quick).Code)

		time.Sleep(24 * time.Hour)
		assert.JSONEq(t, `{"count":0,"lines":[]}`, s.ask("", "board", nil).Body.String())
		assert.Contains(t, s.ask("", "board?day=2000-01-01", nil).Body.String(), `"count":2`)
		assert.Equal(t, http.StatusUnprocessableEntity, s.ask("secret-1", "runs", slow).Code)
	})
}

func TestMistakesAreNamed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, junk := newSite(t), []byte("junk")
		refused := func(status int, cause string, got *httptest.ResponseRecorder) {
			assert.Equal(t, status, got.Code, cause)
			assert.Contains(t, got.Body.String(), cause)
		}
		refused(400, "the day must be", s.ask("a", "board?day=2000-01-02", nil))
		refused(400, "soon", s.ask("a", "board?day=soon", nil))
		refused(400, "the rank must be", s.ask("a", "ghost?rank=0", nil))
		refused(404, "nobody has rank 1", s.ask("a", "ghost", nil))
		refused(404, "no result", s.ask("a", "replay?rank=own", nil))
		refused(400, "Racekit-Player", s.ask("", "runs", junk))
		refused(400, "name", s.ask("a", "runs?name=%07", junk))
		refused(413, "up to 4194304 bytes", s.ask("a", "runs", make([]byte, 4<<20+1)))
		for range 5 {
			refused(422, "damaged", s.ask("a", "runs", junk))
		}
		refused(429, "in 10s", s.ask("a", "runs", junk))
	})
}

func TestARunInARoomGoesOnTheBoardAfterARestart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t)
		h := must(host.New(s.hosting))
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		go func() { assert.NoError(t, h.Run(ctx)) }()
		config := client.DefaultConfig(func(context.Context, string) (netplay.Conn, error) {
			near, far := netplay.Pipe()
			go h.Serve(ctx, far, "")
			return near, nil
		}, "pipe")
		config.Player = "ann"
		c := must(client.New(config))
		defer c.Close()
		require.NoError(t, c.Join(ctx, wire.Join{Way: wire.JoinQuick, Mode: "stage", Name: "Ann"}))
		time.Sleep(5 * time.Second)
		require.NoError(t, c.Custom([]byte("restart")))

		var view client.View
		c.View(&view)
		for view.State.Phase != "finished" {
			require.NoError(t, c.Drive(s.controls(&view.Race.Cars[0], 11)))
			time.Sleep(sim.TickTime)
			c.View(&view)
		}
		time.Sleep(time.Second)
		c.View(&view)
		assert.Len(t, view.State.Set.Drivers, 1, "one for each seat, as a set has")
		assert.Regexp(t, `^{"run":2,"splits":\[\d+,\d+,\d+\]}$`, string(view.Custom))
		assert.JSONEq(t, fmt.Sprintf(`{"count":1,"lines":[{"rank":1,"name":"Ann","time":%d,"own":true}]}`, view.State.Set.Standings[0].Time),
			s.ask("ann", "board", nil).Body.String())
	})
}
