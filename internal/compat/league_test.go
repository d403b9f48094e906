package compat

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/ai"
	"github.com/racekit-go/racekit/drag"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/lobby/timeattack"
	"github.com/racekit-go/racekit/lobby/weekend"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/race/rules"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/scoring/championship"
	"github.com/racekit-go/racekit/scoring/timing"
	"github.com/racekit-go/racekit/track"
)

// This file records and opens what the first release did not have: rules, stages, weekends, timing, seasons and keyed boards.

func leagueModes() []lobby.Mode {
	event := weekend.DefaultConfig()
	event.Sessions = []weekend.Session{{Kind: weekend.Qualifying, Duration: 40 * time.Second}, {Kind: weekend.Race, Laps: 4, Stops: 1, Rolling: true}}
	event.Tracks, event.Break, event.Stoppage, event.PieceTime = raceset.Supplied(circuit()), time.Second, 5*time.Second, 2*time.Minute
	event.Choices = append(event.Choices, raceset.Choice{Name: "gt", Class: "GT", New: func() (physics.Vehicle, error) { return physics.NewCar(physics.GTCar()) }})
	event.NewRules = func(*track.Track, weekend.Session) ([]race.Rule, error) {
		return []race.Rule{rules.NewFuel(rules.DefaultFuelConfig()), rules.NewTyres(rules.DefaultTyreConfig())}, nil
	}
	league := weekend.Mode("weekend", event)
	league.Seats, league.MinSeats, league.Empty = 4, 3, time.Hour
	attack := timeattack.DefaultConfig()
	attack.Tracks, attack.Race.TimeLimit = raceset.Supplied(stage()), time.Minute
	run := timeattack.Mode(attack)
	run.Empty = time.Hour
	return []lobby.Mode{league, run, recordedMode()}
}

func stage() *track.Track {
	stages := track.DefaultStages()
	stages.MinLength, stages.MaxLength = 600, 800
	return must(stages.Generate(1))
}

func (r recorder) league() {
	r.weekend()
	r.ruled("items", tiles(), trucks(ai.Hard, ai.Medium, ai.Easy), func(c *race.Config) { c.Laps, c.Sectors = 2, 3 },
		rules.NewZones(rules.Zone{Name: "pad", Distance: 60, Length: 20, Width: 14, Boost: 8, Grip: 0.6, Rest: time.Second}),
		rules.NewCheckpoints(20*time.Second, rules.Gate{Distance: 200, Bonus: 20 * time.Second}), rules.NewElimination(12*time.Second))
	r.ruled("stage", stage(), cars(stage(), physics.OffRoadCar(), physics.GTCar()), func(c *race.Config) { c.Interval, c.Ghosts = 4*time.Second, true })

	config := drag.DefaultConfig()
	config.RedLight, config.ProTree, config.SpeedTrap = true, 400*time.Millisecond, true
	m := newMatch(config)
	for m.Phase() != drag.Over {
		m.Advance(time.Second, nil)
	}
	r.save("league.log", m.Log())

	l := newLobby()
	ticket := must(l.Quick("stage", lobby.Player{ID: "a", Name: "Ann"}))
	require.NoError(r, ticket.Room.Do(ticket, raceset.Drive{Throttle: 60}))
	for range 6 {
		ticket.Room.Advance(time.Second, nil)
	}
	r.save("attack.room", ticket.Room)
	r.tables()
	r.write("league.txt", []byte(leagueContents(r.T, r.folder)))
}

func (r recorder) ruled(name string, road *track.Track, entries []race.Entry, change func(*race.Config), all ...race.Rule) {
	config := firstConfig()
	change(&config)
	run := must(race.Parts{Track: road, Entries: entries, Rules: all}.New(config))
	require.NoError(r, run.Record())
	for run.Phase() != race.Over {
		run.Step(nil)
	}
	r.save(name+".replay", must(run.Replay()))
}

// weekend saves a room under a red flag, with the pieces that it has yet to deliver, and then the same room when it is over.
func (r recorder) weekend() {
	l := newLobby()
	ticket := must(l.Host("weekend", lobby.Player{ID: "a", Name: "Ann", Role: weekend.Admin, Loadout: lobby.Loadout{Vehicle: "gt", Livery: "red"}}))
	room, game := ticket.Room, ticket.Room.Game().(*weekend.Weekend)
	require.NoError(r, room.Start(ticket))
	var v lobby.View
	room.View(&v)
	room.Advance(time.Second, nil)
	require.NoError(r, room.Drop(must(l.Join(v.Code, lobby.Player{ID: "b", Name: "Bo"}))))
	require.NoError(r, room.Drop(ticket))
	for game.View().Number < 2 || game.View().Lines[0].Laps < 1 {
		room.Advance(time.Second, nil)
	}
	for _, order := range []string{"penalize 0 5s contact", "penalize 1 drive-through", "penalize 2 stop-go", "red"} {
		require.NoError(r, room.Direct(raceset.RuleCommand{Kind: "stewards", Data: order}))
	}
	room.Advance(time.Second, nil)
	r.save("stopped.room", room)
	for room.Phase() == lobby.Playing {
		room.Advance(time.Second, nil)
	}
	r.save("over.room", room)
}

func (r recorder) tables() {
	sheet := must(timing.New(timing.Config{Laps: 2, Sectors: 2}))
	for i, name := range []string{"7", "12"} {
		require.NoError(r, sheet.Add(name, "GT"))
		for n, point := range []timing.Point{1, timing.Line, 1, timing.PitIn, timing.Line} {
			require.NoError(r, sheet.Cross(name, point, time.Duration((n+1)*(30+i))*time.Second))
		}
	}
	require.NoError(r, sheet.SetPenalty("7", timing.Penalty{Time: 10 * time.Second}))
	r.save("race.timing", sheet)

	var season championship.Season
	require.NoError(r, season.Record(championship.Event{
		Name: "Opener", Results: sheet.Results(), Rulings: []championship.Ruling{{Penalty: scoring.Penalty{Name: "12", Places: 1}, Reason: "Collision"}},
		Entries: []championship.Entry{
			{Car: "7", Team: "Red", Drivers: []championship.Driver{{ID: "a", Name: "Ann"}}},
			{Car: "12", Team: "Blue", Drivers: []championship.Driver{{ID: "b", Name: "Bo"}, {ID: "c", Name: "Cy"}}},
		},
	}))
	r.save("year.season", &season)

	store := openBoards(r.T, filepath.Join(r.folder, "boards.db"))
	defer store.Close()
	for i, player := range []string{"a", "b"} {
		entry := scoring.Entry{Player: player, Name: "Zoë", Time: time.Duration(90-i) * time.Second, At: now}
		must(must(scoring.NewBoards(store.Keyed())).Record(r.Context(), "stage/all", entry, []byte("the replay of "+player)))
	}
}

// The live tower of stopped.room is not stored, but worked out. Version 2 ranked the cars by their last crossings of the
// line, which only AcidBurn had made. A tower now goes by where the cars are on the road, where Ann is ahead of Bo.
// Only the places differ. Every car's laps, best lap, stops and penalties are the same.
const (
	towerAtTheLine = `race 1 AcidBurn 1 28.69249867s 0 5s 0
race 2 Bo 0 0s 0 30s 1
race 3 Ann 0 0s 0 40s 1
race 4 CrashOverride 0 0s 0 0s 0
`
	towerAsTheRaceStands = `race 1 AcidBurn 1 28.69249867s 0 5s 0
race 2 Ann 0 0s 0 40s 1
race 3 Bo 0 0s 0 30s 1
race 4 CrashOverride 0 0s 0 0s 0
`
)

func TestWhatALeagueStoredOpensWhole(t *testing.T) {
	for _, path := range fixtures(t, "league.txt") {
		want := string(must(os.ReadFile(path)))
		if filepath.Base(filepath.Dir(path)) == "v2" {
			require.Equal(t, 1, strings.Count(want, towerAtTheLine))
			want = strings.Replace(want, towerAtTheLine, towerAsTheRaceStands, 1)
		}
		assert.Equal(t, want, leagueContents(t, filepath.Dir(path)), path)
	}
}

func leagueContents(t *testing.T, folder string) string {
	r := &reader{T: t, folder: t.TempDir()}
	require.NoError(t, os.CopyFS(r.folder, os.DirFS(folder)))
	for _, name := range []string{"items.replay", "stage.replay"} {
		var replay race.Replay
		r.open(name, &replay)
		r.noteReplay(&replay)
	}
	var log drag.Log
	r.open("league.log", &log)
	r.noteMatch(&log)
	for _, name := range []string{"attack.room", "stopped.room", "over.room"} {
		r.leagueRoom(name, true)
	}
	r.tables()
	return r.text.String()
}

func (r *reader) noteReplay(replay *race.Replay) {
	require.NoError(r, replay.With(rules.Book()).Verify(nil))
	for _, result := range replay.Results() {
		r.note(result.Place, result.Name, result.Laps, result.Time, result.PenaltyTime)
	}
}

// leagueRoom returns the room, which it has played to its end. The tower is not stored, so it may be left out.
func (r *reader) leagueRoom(name string, withTower bool) *lobby.Room {
	room := must(newLobby().Restore(r.read(name)))
	r.note("#", name, room.Phase(), room.Players()[0].Role, room.Players()[0].Loadout.Livery, len(room.Pieces()))
	r.noteCars(room.Game().(interface{ Race() *race.Race }).Race())
	if game, ok := room.Game().(*weekend.Weekend); ok {
		tower := game.View().Result
		if !withTower {
			tower.Lines = nil
		}
		for _, result := range append(game.Results(), tower) {
			for _, line := range result.Lines {
				r.note(result.Kind, line.Place, line.Name, line.Laps, line.BestLap, line.Stops, line.Penalty.Time, line.Owed)
			}
			for _, ruling := range result.Rulings {
				r.note(ruling.At, ruling.Car, ruling.Kind, ruling.What)
			}
		}
	}
	for _, result := range room.Results() {
		r.note(result.Match, len(result.Races), len(result.Details), result.Scores[0].Points)
	}
	for _, replay := range recordingsOf(room) {
		r.noteReplay(replay)
	}
	for second := 0; second < 3600 && room.Phase() == lobby.Playing; second++ {
		room.Advance(time.Second, nil)
	}
	assert.Equal(r, lobby.Finished, room.Phase(), name)
	return room
}

// recordingsOf opens the pieces that a room has yet to deliver.
func recordingsOf(room *lobby.Room) (replays []*race.Replay) {
	recordings := make([][][]byte, 3)
	for _, piece := range room.Pieces() {
		recordings[piece.Race-1] = append(recordings[piece.Race-1], piece.Data)
	}
	for _, pieces := range recordings {
		if len(pieces) > 0 {
			replays = append(replays, must(race.OpenPieces(len(pieces), func(n int) ([]byte, error) { return pieces[n], nil })))
		}
	}
	return replays
}

func (r *reader) tables() {
	var sheet timing.Session
	r.open("race.timing", &sheet)
	for _, line := range sheet.Standings() {
		r.note(line.Place, line.Name, line.Status, line.Laps, line.Time, line.BestLap, line.BestSectors, line.InPit)
	}
	var season championship.Season
	r.open("year.season", &season)
	for _, line := range must(season.Report(championship.DefaultConfig())).Tables[0].Drivers {
		r.note(line.Place, line.Name, line.Team, line.Points)
	}
	store := openBoards(r.T, filepath.Join(r.folder, "boards.db"))
	defer store.Close()
	boards := must(scoring.NewBoards(store.Keyed()))
	for _, p := range must(boards.Page(r.Context(), "stage/all", 0, 10)) {
		r.note(p.Rank, p.Player, p.Name, p.Time, p.At, fmt.Sprintf("%q", must(boards.Replay(r.Context(), "stage/all", p.Player))))
	}
}
