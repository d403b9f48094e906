package compat

import (
	"encoding"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/ai"
	"github.com/racekit-go/racekit/drag"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/dragmatch"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/resume"
	"github.com/racekit-go/racekit/resume/filestore"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

var record = flag.String("record", "", "write new fixtures to this `folder` of testdata")

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// What follows, down to the recording, is today's settings. Rooms are restored under them. A race or
// a match that is opened without a room takes its settings from the recording that is stored beside it.

var now = time.Date(2026, 12, 25, 12, 0, 0, 0, time.UTC)

func modes() []lobby.Mode {
	owned := raceset.DefaultConfig()
	owned.Authority = raceset.Owner
	return []lobby.Mode{
		raceset.Mode("rally", raceset.DefaultConfig()), raceset.Mode("owner", owned),
		raceset.Mode("circuit", raceset.CircuitConfig(physics.RacerCar())), dragmatch.Mode("drag", drag.DefaultConfig()),
	}
}

func newLobby() *lobby.Lobby {
	config := lobby.DefaultConfig(append(modes(), leagueModes()...)...)
	config.KeepResults, config.KeepPieces = true, true
	return must(lobby.New(config, rand.NewChaCha8([32]byte{}), now))
}

// event is a race's settings: trucks with a person among them, or two classes of car.
func event(cars bool) (race.Config, *track.Track, []race.Entry) {
	config, road := race.DefaultConfig(), must(track.Daily(track.DefaultTiles(), sim.DayOf(now), 1))[0]
	config.Laps = 2
	if cars {
		road = must(track.DefaultCircuits().Generate(1))
	}
	entries := make([]race.Entry, 4)
	for i := range entries {
		e := &entries[i]
		e.Name = ai.Roster(i).Name
		if cars {
			e.Class, e.Vehicle = []string{"road", "race"}[i%2], must(physics.NewCar([]physics.CarConfig{physics.OffRoadCar(), physics.RacerCar()}[i%2]))
			e.Driver = must(ai.NewCircuit(must(ai.NewLine(road, e.Vehicle.Spec(), ai.Pro())), 1))
		} else {
			e.Vehicle, e.Driver = must(physics.NewTruck(physics.DefaultTruckConfig())), must(ai.NewRally(ai.Roster(i).Level.Profile(), 1, i))
		}
	}
	entries[3].Human = true
	return config, road, entries
}

func newMatch(config drag.Config) *drag.Match {
	return must(drag.New(config, 1, []drag.Entry{{Name: "Ann"}, {Name: "Bob"}, {Name: "Cy"}}))
}

// boardFile is a leaderboard in bbolt.
type boardFile interface {
	scoring.KeyedStore
	Keyed() scoring.KeyedStore
	Close() error
}

type recorder struct {
	*testing.T
	folder string
}

func TestRecord(t *testing.T) {
	if *record == "" {
		t.Skip("there is no -record")
	}
	r := recorder{t, filepath.Join("testdata", *record)}
	require.NoError(t, os.Mkdir(r.folder, 0o777), "a fixture is never replaced")
	r.race("trucks", false)
	r.race("cars", true)
	r.drag()
	r.rooms()
	r.league()
	r.write("contents.txt", []byte(contents(t, r.folder)))
	for name, requests := range scripts {
		r.write(name+".exchange", transcribe(t, requests))
	}
}

func (r recorder) write(name string, data []byte) {
	require.NoError(r, os.WriteFile(filepath.Join(r.folder, name), data, 0o666))
}

func (r recorder) save(name string, v encoding.BinaryAppender) {
	r.write(name, must(v.AppendBinary(nil)))
}

// race has its person barge through the field with every control, respawn, and hand over to the AI.
func (r recorder) race(name string, cars bool) {
	run := must(race.New(event(cars)))
	require.NoError(r, run.Record())
	var laps resume.Recorder
	script := map[sim.Tick]physics.Input{
		1: {Throttle: 127}, 200: {Throttle: 127, Steer: -12, Nitro: true}, 330: {Steer: 127, Handbrake: 127}, 400: {Brake: 127}, 480: {Throttle: -127, Steer: 60},
	}
	for run.Phase() != race.Over {
		events := run.Step(nil)
		lap := must(laps.Observe(run, events))
		if lap != nil {
			r.save(name+".record", lap)
			r.save(name+".race", run)
			grid, counts, err := resume.DefaultBatch().Files(lap.Grid, lap.Clock)
			require.NoError(r, err)
			r.write(name+"_Grid.ini", grid)
			r.write(name+"_Laps.ini", counts)
		}
		if in, ok := script[run.Tick()]; ok {
			require.NoError(r, run.SetInput(3, in))
		} else if run.Tick() == 600 {
			require.NoError(r, run.Respawn(3))
			require.NoError(r, run.SetControl(3, race.Computer))
		}
	}
	r.save(name+".replay", must(run.Replay()))
}

func (r recorder) drag() {
	m := newMatch(drag.DefaultConfig())
	for second := 0; m.Phase() != drag.Over; second++ {
		m.Advance(time.Second, nil)
		if second == 30 {
			r.save("drag.match", m)
		}
	}
	r.save("drag.log", m.Log())
}

// rooms saves one that is waiting, one of each mode in play, and a finished one with its result.
func (r recorder) rooms() {
	l, store := newLobby(), must(filestore.Open(filepath.Join(r.folder, "rooms")))
	entries := openBoards(r.T, filepath.Join(r.folder, "leaderboard.db"))
	defer entries.Close()
	for n, room := range []struct {
		open    func(string, lobby.Player) (lobby.Ticket, error)
		mode    string
		seconds int
	}{{l.Host, "rally", 0}, {l.Quick, "rally", 160}, {l.Quick, "owner", 20}, {l.Host, "circuit", 50}, {l.Host, "drag", 35}, {l.Quick, "rally", 600}} {
		ticket := must(room.open(room.mode, lobby.Player{ID: fmt.Sprint("player ", n), Name: "Zoë"}))
		if room.seconds > 0 {
			require.NoError(r, ticket.Room.Start(ticket))
		}
		for range room.seconds {
			ticket.Room.Advance(time.Second, nil)
		}
		require.NoError(r, store.Save(r.Context(), ticket.Token, must(ticket.Room.AppendBinary(nil))))
		for _, e := range ticket.Room.Entries() {
			require.NoError(r, must(scoring.NewBoard(entries)).Record(r.Context(), e))
			e.Player, e.Points, e.Day = "another", 26, e.Day-1
			require.NoError(r, must(scoring.NewBoard(entries)).Record(r.Context(), e))
		}
	}
}
