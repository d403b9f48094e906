package compat

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/lobby/weekend"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/race/rules"
	"github.com/racekit-go/racekit/track"
)

// This file records and opens races in which something goes wrong: flags, cuts, resets and refused reports.

var recordIncidents = flag.String("incidents", "", "write races with incidents to this `folder` of testdata")

var incidentRooms = []string{"qualifying.room", "break.room", "yellow.room", "green.room", "red.room", "recorded.room"}

// An incident is a race that is saved at its worst moment, and whose recording is taken in pieces.
type incident struct {
	name  string
	build func(*race.Config) race.Parts
	// direct is called before each step of the recording, and reports whether this is a moment to save.
	direct func(*race.Race, *race.View) bool
}

func incidents() []incident {
	return []incident{
		{"cut", func(c *race.Config) race.Parts {
			c.Laps, c.TimeLimit = 2, 100*time.Second
			road := must(track.Circuits{MinLength: 500, MaxLength: 560, Width: 10, Verge: 12}.Generate(2))
			entries := cars(road, physics.OffRoadCar(), physics.OffRoadCar())
			entries[0].Human = true
			stewards := rules.DefaultStewardConfig()
			stewards.Warnings = 1
			return race.Parts{Track: road, Entries: entries, Rules: []race.Rule{rules.NewStewards(stewards)}}
		}, cutTheBends},
		{"reset", func(c *race.Config) race.Parts {
			c.Laps, c.TimeLimit = 1, 25*time.Second
			entries := trucks(0, 0)
			entries[0].Human = true
			return race.Parts{Track: tiles(), Entries: entries}
		}, resetWhileStanding},
		{"refused", func(c *race.Config) race.Parts {
			c.Laps, c.TimeLimit = 1, 20*time.Second
			entries := trucks(0, 0, 0)
			entries[2].Human = true
			return race.Parts{Track: tiles(), Entries: entries}
		}, jumpAhead()},
	}
}

func cutTheBends(r *race.Race, v *race.View) bool {
	own := &v.Cars[0]
	aim := r.Track().Point(r.Track().SpotAt(own.Spot.Distance+55, 0))
	in := physics.Input{Steer: physics.Axis(-3 * aim.Sub(own.Body.Pos).Unrotate(own.Body.Facing).Angle())}
	if own.Body.Speed() < 17 {
		in.Throttle = physics.Full
	}
	must(0, r.SetInput(0, in))
	return own.Void && own.OffRoad
}

func resetWhileStanding(r *race.Race, v *race.View) bool {
	if v.Phase == race.Racing && v.Tick%150 == 0 {
		must(0, r.Respawn(0))
	}
	return v.Cars[0].Respawns == 4
}

func jumpAhead() func(*race.Race, *race.View) bool {
	direct := ownerDirector()
	return func(r *race.Race, v *race.View) bool {
		must(0, direct(r, v))
		return v.Tick > 480 && v.Cars[2].Handover > 4
	}
}

func TestRecordIncidents(t *testing.T) {
	if *recordIncidents == "" {
		t.Skip("there is no -incidents")
	}
	r := recorder{t, filepath.Join("testdata", *recordIncidents)}
	require.NoError(t, os.Mkdir(r.folder, 0o777), "a fixture is never replaced")
	for _, i := range incidents() {
		r.incident(i)
	}
	r.flaggedWeekend()
	r.recordedSet()
	r.write("incidents.txt", []byte(incidentContents(t, r.folder)))
}

func (r recorder) incident(i incident) {
	const pieceTicks = 600
	config := firstConfig()
	parts := i.build(&config)
	run := must(parts.New(config))
	require.NoError(r, run.Record())
	takePiece := func() {
		number, data, err := run.TakePiece()
		require.NoError(r, err)
		r.write(fmt.Sprintf("%s.%d.piece", i.name, number), data)
	}
	var v race.View
	saved := false
	for run.Phase() != race.Over {
		run.View(&v)
		if i.direct(run, &v) && !saved {
			r.save(i.name+".race", run)
			saved = true
		}
		run.Step(nil)
		if run.Tick()%pieceTicks == 0 || run.Phase() == race.Over {
			takePiece()
		}
	}
	require.True(r, saved, "%s never happened", i.name)
}

// flaggedWeekend saves a room in qualifying, in the break, and in a race under a yellow, the green after it, and a red flag.
func (r recorder) flaggedWeekend() {
	ticket := must(newLobby().Host("weekend", lobby.Player{ID: "a", Name: "Ann"}))
	room, game := ticket.Room, ticket.Room.Game().(*weekend.Weekend)
	require.NoError(r, room.Start(ticket))
	require.NoError(r, room.Drop(ticket))
	until := func(done func(weekend.View) bool) {
		for !done(game.View()) {
			room.Advance(100*time.Millisecond, nil)
		}
	}
	show := func(flag string, seconds int) {
		require.NoError(r, room.Direct(raceset.RuleCommand{Kind: "stewards", Data: flag}))
		for range seconds {
			room.Advance(time.Second, nil)
		}
		r.save(flag+".room", room)
	}
	until(func(v weekend.View) bool { return v.Lines[2].Laps == 1 })
	r.save("qualifying.room", room)
	until(func(v weekend.View) bool { return v.Phase == weekend.Break })
	r.save("break.room", room)
	until(func(v weekend.View) bool { return v.Number == 2 && v.Lines[0].Laps == 1 })
	show("yellow", 35)
	show("green", 15)
	show("red", 2)
}

// recordedSet saves a set in its second race, with the first one's replay and the second's recording so far.
func (r recorder) recordedSet() {
	ticket := must(newLobby().Host("recorded", lobby.Player{ID: "a", Name: "Ann"}))
	require.NoError(r, ticket.Room.Start(ticket))
	require.NoError(r, ticket.Room.Drop(ticket))
	var v raceset.View
	for v.Number < 2 || v.Phase != raceset.Racing {
		ticket.Room.Advance(time.Second, nil)
		ticket.Room.Game().(*raceset.Set).View(&v)
	}
	r.save("recorded.room", ticket.Room)
}

func recordedMode() lobby.Mode {
	config := raceset.DefaultConfig()
	config.Races, config.KeepReplay, config.Race.Laps = 2, true, 1
	mode := raceset.Mode("recorded", config)
	mode.Empty = time.Hour
	return mode
}

func TestIncidentsStayAsTheyWere(t *testing.T) {
	for _, path := range fixtures(t, "incidents.txt") {
		assert.Equal(t, string(must(os.ReadFile(path))), incidentContents(t, filepath.Dir(path)), path)
	}
}

func incidentContents(t *testing.T, folder string) string {
	r := &reader{T: t, folder: folder}
	for _, i := range incidents() {
		r.incident(i)
	}
	for _, name := range incidentRooms {
		room := r.leagueRoom(name, false)
		for _, data := range room.Results()[0].Replays {
			var replay race.Replay
			require.NoError(t, replay.UnmarshalBinary(data))
			require.NoError(t, replay.Verify(nil))
		}
		r.note(len(room.Results()[0].Replays), "replays")
		r.verifyPieces(room)
	}
	return r.text.String()
}

// incident plays the pieces through, which checks every tick, and then has the checkpoint go on to the end.
func (r *reader) incident(i incident) {
	load := func(n int) ([]byte, error) { return r.read(fmt.Sprintf("%s.%d.piece", i.name, n)), nil }
	count := len(must(filepath.Glob(filepath.Join(r.folder, i.name+".*.piece"))))
	replay := must(race.OpenPieces(count, load)).With(rules.Book())
	r.note("#", i.name, count, "pieces", replay.Hash())
	for playback := must(replay.Play(nil)); !playback.Done(); {
		for _, e := range must(playback.Step(nil)) {
			if e.Kind != race.OrderChanged && e.Kind != race.Contact {
				r.note(e.Time, e.Kind, e.Car, e.Void, e.Name, e.Data, ".")
			}
		}
	}
	for _, result := range replay.Results() {
		r.note(result.Place, result.Name, result.Finished, result.Laps, result.Time, result.BestLap, result.PenaltyTime)
	}

	config := firstConfig()
	parts := i.build(&config)
	parts.Rulebook = rules.Book()
	run := must(race.Restore(r.read(i.name+".race"), parts))
	r.noteCars(run)
	var v race.View
	run.View(&v)
	for _, c := range v.Cars {
		r.note(c.Void, c.OffRoad, c.Handover, c.Respawns, c.Penalty)
	}
	for run.Phase() != race.Over {
		run.Step(nil)
	}
	require.NoError(r, run.Err())
}

// verifyPieces checks the recordings of a room that was restored in the middle of them.
func (r *reader) verifyPieces(room *lobby.Room) {
	for _, replay := range recordingsOf(room) {
		require.NoError(r, replay.With(rules.Book()).Verify(nil))
	}
}
