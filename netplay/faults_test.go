package netplay_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vmihailenco/msgpack/v5"

	"github.com/racekit-go/racekit/internal/wireform"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/resume"
	"github.com/racekit-go/racekit/scoring"
	boards "github.com/racekit-go/racekit/scoring/memstore"
	"github.com/racekit-go/racekit/sim"
)

// oneRace makes the rally a single race, so that its result comes soon.
func oneRace(c *host.Config, change func(*raceset.Config)) {
	set := shortSet(raceset.DefaultConfig(), raceset.Server)
	set.Races = 1
	if change != nil {
		change(&set)
	}
	c.Lobby.Modes[0] = raceset.Mode("rally", set)
}

func (w *world) finishASet(id string) *player {
	p := w.join(id, quick("rally"))
	p.do(wire.CommandStart)
	w.until(func() bool { return p.at("finished") }, p)
	w.play(3*time.Second, p)
	return p
}

func (w *world) ranked() []scoring.Placing {
	return must(w.config.Boards["rally"].Top(w.t.Context(), sim.DayOf(time.Now().UTC()), 10))
}

// unsavable is a vehicle whose state cannot be saved.
type unsavable struct {
	physics.Vehicle
	panics bool
}

func (u unsavable) AppendBinary(b []byte) ([]byte, error) {
	if u.panics {
		panic("in AppendBinary")
	}
	return b, errors.New("its state has a NaN")
}

// lenient is a game that ranks its players however little they drive.
type lenient struct{ lobby.Game }

func (g lenient) Scores() []lobby.Score {
	scores := slices.Clone(g.Game.Scores())
	for i := range scores {
		scores[i].Unranked = false
	}
	return scores
}

func TestARoomThatCannotBeSavedIsReportedAndItsResultIsRanked(t *testing.T) {
	for _, panics := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			w := newWorld(t, 1, func(c *host.Config) {
				oneRace(c, func(set *raceset.Config) {
					set.NewVehicle = func() (physics.Vehicle, error) {
						return unsavable{must(physics.NewTruck(physics.DefaultTruckConfig())), panics}, nil
					}
				})
				newSet := c.Lobby.Modes[0].NewGame
				c.Lobby.Modes[0].NewGame = func() (lobby.Game, error) { return lenient{must(newSet())}, nil }
			})
			r := w.raw(t, "a", quick("rally"))
			r.send(wire.Request{Command: &wire.Command{Kind: wire.CommandStart}})
			r.await(func(m *wire.Message) bool {
				if m.Frame != nil {
					r.send(wire.Request{Drive: &wireform.Drive{}})
				}
				return m.State != nil && m.State.Phase == "finished"
			})
			r.send(wire.Request{Command: &wire.Command{Kind: wire.CommandLeave}})
			time.Sleep(time.Second)
			assert.Len(t, w.ranked(), 1)
			assert.EqualValues(t, 1, w.host.Counters().Failures)
		})
	}
}

type fullDisk struct{ resume.Store }

func (fullDisk) Save(context.Context, string, []byte) error { return errors.New("no space left") }

func TestAFullCheckpointDiskKeepsNothingFromTheBoardAndRunSaysWhatIsUnsaved(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, 1, func(c *host.Config) {
			oneRace(c, nil)
			c.Checkpoints = fullDisk{c.Checkpoints}
		})
		p := w.finishASet("a")
		assert.Len(t, w.ranked(), 1)
		assert.ErrorContains(t, w.halt(), p.view.State.Room)
	})
}

// brittleBoard panics until it is mended.
type brittleBoard struct {
	boards.Keyed
	mended atomic.Bool
}

func (b *brittleBoard) Update(ctx context.Context, key, player string, change func(scoring.Entry, bool) scoring.Change) error {
	if !b.mended.Load() {
		panic("in Update")
	}
	return b.Keyed.Update(ctx, key, player, change)
}

func TestAPanicInABoardsStoreLosesNeitherTheServerNorTheResult(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := new(brittleBoard)
		w := newWorld(t, 1, func(c *host.Config) {
			oneRace(c, nil)
			c.Boards["rally"] = must(scoring.NewBoard(store))
		})
		p := w.finishASet("a")
		assert.ErrorContains(t, w.halt(), "the results of "+p.view.State.Room)
		w.start()
		w.play(3*time.Second, p)
		store.mended.Store(true)
		w.play(3*time.Second, p)
		assert.Len(t, w.ranked(), 1)
	})
}

func TestAPlayerWhoLeavesAtTheLastBannerKeepsTheResult(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, 1, func(c *host.Config) { oneRace(c, nil) })
		p := w.join("a", quick("rally"))
		w.until(func() bool { return p.at("banner") }, p)
		p.do(wire.CommandLeave)
		w.play(time.Second)
		assert.Len(t, w.ranked(), 1)
	})
}

func TestABoardUnderAWrongNameIsRefused(t *testing.T) {
	config := host.DefaultConfig(raceset.Mode("rally", raceset.DefaultConfig()))
	config.Boards["Rally"] = must(scoring.NewBoard(new(boards.Keyed)))
	_, err := host.New(config)
	assert.ErrorContains(t, err, `"Rally", which is no mode`)
}

type brittleConn struct{ netplay.Conn }

func (brittleConn) Write([]byte) error { panic("in Write") }

func TestAPanicInATransportEndsOnlyItsConnection(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, 1, nil)
		near, far := netplay.Pipe()
		raw{t, near}.send(wire.Request{Hello: &wire.Hello{Version: wire.Version}})
		w.host.Serve(t.Context(), brittleConn{far}, "")
		assert.Equal(t, "waiting", w.join("a", quick("rally")).view.State.Phase)
	})
}

func TestAnAccountCannotUseAnothersToken(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, 1, func(c *host.Config) {
			c.Authenticate = func(_ context.Context, h wire.Hello) (string, error) { return h.Player, nil }
		})
		back := wire.Join{Way: wire.JoinToken, Token: w.join("a", quick("rally")).view.Token}
		assert.ErrorIs(t, w.player("thief", wire.JSON).Join(t.Context(), back), lobby.ErrToken)
		assert.NoError(t, w.player("a", wire.JSON).Join(t.Context(), back))
	})
}

// slowBoard takes 3 s over a page.
type slowBoard struct{ boards.Keyed }

func (*slowBoard) Range(context.Context, string, int, int) ([]scoring.Entry, error) {
	time.Sleep(3 * time.Second)
	return nil, nil
}

func TestWaitingForAStoreIsNotAClientsSilence(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, 1, func(c *host.Config) { c.Boards["rally"] = must(scoring.NewBoard(new(slowBoard))) })
		p := w.join("a", quick("drag"))
		w.until(func() bool { return p.at("running") }, p)
		require.NoError(t, p.Command(wire.Command{Kind: wire.CommandBoard, Mode: "rally"}))
		w.play(4*time.Second, p)
		assert.True(t, slices.ContainsFunc(p.notices, func(m wire.Message) bool { return m.Board != nil }))
		assert.False(t, slices.ContainsFunc(p.notices, func(m wire.Message) bool { return m.Event != nil && m.Event.Kind == "drag covered" }))
	})
}

func TestWhatOrdinaryEncodersWriteIsUnderstood(t *testing.T) {
	type list = []any
	for _, c := range []struct {
		encode      func(any) ([]byte, error)
		hello, join any
		slot        func(float64) any
	}{
		{
			msgpack.Marshal, list{nil, nil, nil, nil, list{2.0, nil, false}, nil, nil, nil}, list{nil, nil, nil, nil, nil, list{"host", []byte("rally"), nil, nil}, nil, []byte{}},
			func(slot float64) any { return list{nil, nil, nil, nil, nil, nil, list{"slot", slot, true}} },
		},
		{
			json.Marshal, json.RawMessage(`{"hello":{"version":2.0,"player":"2.0"},"join":null,"custom":""}`), json.RawMessage(`{"join":{"way":"host","mode":"rally","name":null}}`),
			func(slot float64) any {
				return json.RawMessage(fmt.Sprintf(`{"command":{"kind":"slot","slot":%e,"on":true}}`, slot))
			},
		},
	} {
		synctest.Test(t, func(t *testing.T) {
			r := raw{t, newWorld(t, 1, nil).direct("")}
			for _, request := range []any{c.hello, c.join, c.slot(0.5), c.slot(math.MaxFloat32), c.slot(3)} {
				require.NoError(t, r.Write(must(c.encode(request))))
			}
			for range 2 {
				e := r.refusal()
				assert.Equal(t, wire.Error{Code: "invalid", Request: "slot", Text: e.Text}, *e)
			}
			r.await(func(m *wire.Message) bool { return m.State != nil && m.State.Seats[3].Occupant == "bot" })
		})
	}
}

func TestTheNewestInputCountsHoweverManyCameBefore(t *testing.T) {
	for _, firstTick := range []int64{0, 1_000_000} {
		synctest.Test(t, func(t *testing.T) {
			r := newWorld(t, 1, nil).raw(t, "a", hosting("rally")) // alone, so that nobody pushes the truck
			r.send(wire.Request{Command: &wire.Command{Kind: wire.CommandStart}})
			r.await(func(m *wire.Message) bool { return m.Course != nil })
			for number := range int64(150) {
				r.send(wire.Request{Drive: &wireform.Drive{Course: 1, Inputs: []wireform.Input{{Number: number + 1, Tick: firstTick, Throttle: 127}}}})
			}
			r.send(wire.Request{Drive: &wireform.Drive{Course: 1, Inputs: []wireform.Input{{Number: 151, Brake: 127}}}})
			states := 0
			last := r.await(func(m *wire.Message) bool {
				if m.State != nil {
					states++
				}
				if m.Frame != nil {
					r.send(wire.Request{Drive: &wireform.Drive{}})
				}
				return m.Frame != nil && m.Frame.Tick == 900
			})
			require.Len(t, last.Frame.Cars, 1)
			assert.LessOrEqual(t, last.Frame.Cars[0].Distance, int32(0))
			assert.GreaterOrEqual(t, states, 7, "one comes every 2 s, in a race too")
		})
	}
}

// picky refuses every word.
type picky struct{ tally }

func (*picky) Apply(int, lobby.Command) error { return errors.New("not your turn") }

func TestAGamesRefusalNamesItsReasonAndCostsNoSeat(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, 1, func(c *host.Config) {
			c.Lobby.Modes = []lobby.Mode{{Name: "picky", Seats: 1, Empty: time.Minute, NewGame: func() (lobby.Game, error) { return new(picky), nil }}}
		})
		p := w.join("a", quick("picky"))
		require.NoError(t, p.Custom([]byte("a")))
		w.play(time.Second, p)
		assert.Equal(t, &wire.Error{Code: "refused", Text: "not your turn", Request: "custom"}, p.notices[len(p.notices)-1].Error)
		assert.NotNil(t, p.view.State)
	})
}

// marshalled is a set in which seat 0 has no car.
type marshalled struct{ *raceset.Set }

func (m marshalled) Start(field lobby.Field) error {
	field.Seats[0] = lobby.Seat{}
	return m.Set.Start(field)
}

func TestASeatWithNoCarGetsEveryFrame(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, 1, func(c *host.Config) {
			inner := c.Lobby.Modes[0].NewGame
			c.Lobby.Modes[0].NewGame = func() (lobby.Game, error) { return marshalled{must(inner()).(*raceset.Set)}, nil }
		})
		r, join := raw{t, w.direct("")}, quick("rally")
		r.send(wire.Request{Hello: &wire.Hello{Version: wire.Version, Predict: true}})
		r.send(wire.Request{Join: &join})
		r.await(func(m *wire.Message) bool { return m.Frame != nil && m.Frame.Tick == 3 })
		for tick := int64(6); tick < 60; tick += 3 {
			require.Equal(t, tick, r.await(func(m *wire.Message) bool { return m.Frame != nil }).Frame.Tick)
		}
	})
}

func TestThereIsNoCorrectionOnTheGrid(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, 1, nil)
		p := w.join("a", quick("rally"))
		w.until(func() bool {
			require.Zero(t, p.view.Correction)
			return p.view.Race.Tick > 120
		}, p)
	})
}
