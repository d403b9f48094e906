package compat

import (
	"bytes"
	"encoding"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/drag"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/dragmatch"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/resume"
	"github.com/racekit-go/racekit/resume/filestore"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/track"
)

func fixtures(t *testing.T, pattern string) []string {
	paths := must(filepath.Glob(filepath.Join("testdata", "*", pattern)))
	require.NotEmpty(t, paths)
	return paths
}

func TestWhatWasStoredOpensWhole(t *testing.T) {
	for _, path := range fixtures(t, "contents.txt") {
		assert.Equal(t, string(must(os.ReadFile(path))), contents(t, filepath.Dir(path)), path)
	}
}

// A checkpoint of version 1 has only a hash of each vehicle, so package race must keep any preset that is changed.
func TestTheFirstPresetsComeBackWhateverTodaysAre(t *testing.T) {
	_, tileRoad, trucks := event(false)
	for path, today := range map[string]struct {
		road    *track.Track
		entries []race.Entry
	}{
		"v1/trucks":          {tileRoad, trucks},
		"v1-corners/restart": {circuit(), cars(circuit(), physics.RacerCar(), physics.FamilyCar(), physics.SportsCar(), physics.OffRoadCar(), physics.RacerCar())},
	} {
		r := &reader{T: t, folder: "testdata"}
		var replay race.Replay
		r.open(path+".replay", &replay)
		run, err := race.Restore(r.read(path+".race"), race.Parts{Track: today.road, Entries: today.entries})
		require.NoError(t, err, path)
		assert.Equal(t, replay.Setup().Config, run.Setup().Config, path)
		assert.Equal(t, replay.Setup().Models, run.Setup().Models, "%s: put the old preset in race/oldcheckpoint.go", path)
	}
}

// reader opens a copy of a folder of fixtures, and writes down what it finds.
type reader struct {
	*testing.T
	folder string
	text   strings.Builder
}

// contents also verifies each recording, and plays each checkpoint to its end. How that ends is not
// written down, since a later release may have other AI.
func contents(t *testing.T, folder string) string {
	r := &reader{T: t, folder: t.TempDir()}
	require.NoError(t, os.CopyFS(r.folder, os.DirFS(folder)))
	r.race("trucks", false)
	r.race("cars", true)
	r.drag()
	r.rooms()
	r.board()
	return r.text.String()
}

func (r *reader) note(values ...any) { fmt.Fprintln(&r.text, values...) }

func (r *reader) read(name string) []byte { return must(os.ReadFile(filepath.Join(r.folder, name))) }

func (r *reader) open(name string, v encoding.BinaryUnmarshaler) {
	r.note("#", name)
	require.NoError(r, v.UnmarshalBinary(r.read(name)), name)
}

func (r *reader) noteCars(run *race.Race) {
	var v race.View
	run.View(&v)
	r.note(v.Phase, v.Clock, run.Hash())
	for _, c := range v.Cars {
		r.note(c.Place, c.Name, c.Control, c.Laps, c.BestLap, c.Body.Pos.X, c.Body.Pos.Y)
	}
}

// inRecordedVehicles gives the entries the vehicles of a replay, since a preset may have changed.
func inRecordedVehicles(replay *race.Replay, entries []race.Entry) []race.Entry {
	for car, e := range must(replay.Setup().Parts(nil, nil)).Entries {
		entries[car].Vehicle = e.Vehicle
	}
	return entries
}

func (r *reader) race(name string, cars bool) {
	var replay race.Replay
	r.open(name+".replay", &replay)
	require.NoError(r, replay.Verify(nil))
	for _, result := range replay.Results() {
		r.note(result.Place, result.Name, result.Time)
	}

	_, road, entries := event(cars)
	config := replay.Setup().Config
	config.Version = 0 // which the checkpoint and the lap record must supply
	run := must(race.New(config, road, inRecordedVehicles(&replay, entries)))
	r.open(name+".race", run)
	r.noteCars(run)
	for run.Phase() != race.Over {
		run.Step(nil)
	}
	require.NoError(r, must(run.Replay()).Verify(nil))

	var lap resume.Record
	r.open(name+".record", &lap)
	var resaved resume.Record
	require.NoError(r, resaved.UnmarshalBinary(must(lap.AppendBinary(nil))))
	require.Equal(r, lap, resaved, "an old record loses nothing when it is saved again")
	grid, clock, err := resume.DefaultBatch().Read(bytes.NewReader(r.read(name+"_Grid.ini")), bytes.NewReader(r.read(name+"_Laps.ini")))
	require.NoError(r, err)
	r.note(lap.Lap, lap.Clock, clock, lap.BestLaps)
	for i, slot := range lap.Grid {
		r.note(slot.Name, slot.Class, slot.Laps, grid[i].Name, grid[i].Laps)
	}
	_, _, entries = event(cars)
	r.noteCars(must(must(resume.NewRestart(&lap, config, road, inRecordedVehicles(&replay, entries))).Start()))
}

func (r *reader) noteMatch(log *drag.Log) {
	require.NoError(r, log.Verify())
	r.note(len(log.Runs), log.Outcome, log.Hash())
	for _, line := range log.Standings {
		r.note(line.Place, line.Name, line.Points)
	}
}

func (r *reader) drag() {
	var log drag.Log
	r.open("drag.log", &log)
	r.noteMatch(&log)
	config := log.Config
	config.Tree, config.Version = drag.DefaultConfig().Tree, 0
	m := newMatch(config)
	r.open("drag.match", m)
	r.noteMatch(m.Log())
	for range 120 {
		m.Advance(time.Second, nil)
	}
	assert.Equal(r, drag.Over, m.Phase())
}

func (r *reader) rooms() {
	store := must(filestore.Open(filepath.Join(r.folder, "rooms")))
	for _, token := range must(store.Keys(r.Context())) {
		l := newLobby()
		room := must(l.Restore(must(store.Load(r.Context(), token))[0]))
		var v lobby.View
		room.View(&v)
		r.note("# room", v.ID, v.Mode, v.Kind, v.Phase, v.Code, v.Seats[0].Name, len(room.Entries()))
		switch game := room.Game().(type) {
		case *dragmatch.Game:
			r.noteMatch(game.Match().Log())
		case *raceset.Set:
			var set raceset.View
			game.View(&set)
			if game.Race() != nil {
				r.noteCars(game.Race())
			}
			for _, line := range set.Standings {
				r.note(line.Name, line.Points, line.Time)
			}
		}
		if ticket := must(l.Reconnect(token)); v.Phase == lobby.Waiting {
			require.NoError(r, room.Start(ticket))
		}
		for second := 0; second < 3600 && room.Phase() == lobby.Playing; second++ {
			room.Advance(time.Second, nil)
		}
		assert.Equal(r, lobby.Finished, room.Phase(), v.ID)
	}
}

func (r *reader) board() {
	store := openBoards(r.T, filepath.Join(r.folder, "leaderboard.db"))
	defer store.Close()
	r.note("# leaderboard")
	board := must(scoring.NewBoard(store))
	for _, day := range must(board.Days(r.Context())) {
		for _, e := range must(board.Top(r.Context(), day, 10)) {
			r.note(e.Day, e.Player, e.Name, e.Points, e.Time, e.At)
		}
	}
}
