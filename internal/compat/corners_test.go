package compat

import (
	"flag"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/resume/filestore"
)

var recordCorners = flag.String("corners", "", "write the scenes, and rooms in their rarer phases, to this `folder` of testdata")

// savedAt is the tick of each scene's checkpoint.
const savedAt = 450

func TestRecordCorners(t *testing.T) {
	if *recordCorners == "" {
		t.Skip("there is no -corners")
	}
	r := recorder{t, filepath.Join("testdata", *recordCorners)}
	require.NoError(t, os.Mkdir(r.folder, 0o777), "a fixture is never replaced")
	for _, s := range scenes {
		r.scene(s)
	}
	r.rareRooms()
	r.write("corners.txt", []byte(corners(t, r.folder)))
}

func (r recorder) scene(s scene) {
	run := s.race()
	require.NoError(r, run.Record())
	v := new(race.View)
	for run.Phase() != race.Over {
		if run.Tick() == savedAt {
			r.save(s.name+".race", run)
		}
		run.View(v)
		if s.direct != nil {
			require.NoError(r, s.direct(run, v), s.name)
		}
		run.Step(nil)
	}
	r.save(s.name+".replay", must(run.Replay()))
}

// rareRooms saves a rookie's race, a set between races, a hosted race that is waiting again with other options, and a finished drag match.
func (r recorder) rareRooms() {
	l, store := newLobby(), must(filestore.Open(filepath.Join(r.folder, "rooms")))
	play := func(ticket lobby.Ticket, done func() bool) lobby.Ticket {
		if ticket.Room.Phase() == lobby.Waiting {
			require.NoError(r, ticket.Room.Start(ticket))
		}
		for !done() {
			ticket.Room.Advance(time.Second, nil)
		}
		return ticket
	}
	reaches := func(ticket lobby.Ticket, phase raceset.Phase) lobby.Ticket {
		return play(ticket, func() bool {
			var v raceset.View
			ticket.Room.Game().(*raceset.Set).View(&v)
			return v.Phase == phase
		})
	}
	zoe := lobby.Player{ID: "zoe", Name: "Zoë"}
	hosted := reaches(must(l.Host("circuit", zoe)), raceset.Final)
	must(l.PlayAgain(hosted))
	require.NoError(r, hosted.Room.Do(hosted, raceset.Options{Laps: 2, Pace: 0.8}))
	match := must(l.Host("drag", zoe))
	for _, ticket := range []lobby.Ticket{
		reaches(must(l.Quick("rally", lobby.Player{ID: "new", Rookie: true})), raceset.Racing),
		reaches(must(l.Quick("rally", zoe)), raceset.Break),
		hosted,
		play(match, func() bool { return match.Room.Phase() == lobby.Finished }),
	} {
		require.NoError(r, store.Save(r.Context(), ticket.Token, must(ticket.Room.AppendBinary(nil))))
	}
}

func TestTheCornersOfEachRulesVersionStayAsTheyWere(t *testing.T) {
	for _, path := range fixtures(t, "corners.txt") {
		assert.Equal(t, string(must(os.ReadFile(path))), corners(t, filepath.Dir(path)), path)
	}
}

func corners(t *testing.T, folder string) string {
	r := &reader{T: t, folder: t.TempDir()}
	require.NoError(t, os.CopyFS(r.folder, os.DirFS(folder)))
	for _, s := range scenes {
		var replay race.Replay
		r.open(s.name+".replay", &replay)
		r.replay(s.name, &replay)

		// The checkpoint's recording began under its own rules, so it verifies only if it goes on under them.
		config := firstConfig()
		road, entries := s.build(&config)
		run := must(race.New(config, road, inRecordedVehicles(&replay, entries)))
		r.open(s.name+".race", run)
		r.noteCars(run)
		for run.Phase() != race.Over {
			run.Step(nil)
		}
		r.verify(s.name+", continued", must(run.Replay()))
	}
	r.rooms()
	return r.text.String()
}

// verify plays through a replay that has an owner's car, which checks each tick too.
func (r *reader) verify(name string, replay *race.Replay) {
	if err := replay.Verify(nil); name != "owner" && name != "owner, continued" {
		require.NoError(r, err, name)
	}
	require.NoError(r, must(replay.Play(nil)).Seek(replay.Ticks()), name)
}

func (r *reader) replay(name string, replay *race.Replay) {
	r.verify(name, replay)
	counts := map[race.EventKind]int{}
	for playback := must(replay.Play(nil)); !playback.Done(); {
		for _, e := range must(playback.Step(nil)) {
			counts[e.Kind]++
		}
	}
	r.note(replay.Ticks(), "ticks;", counts[race.Contact], "contacts;", counts[race.Respawned], "respawns;", counts[race.Shoved], "shoves")
	for _, result := range replay.Results() {
		r.note(result.Place, result.Name, result.Finished, result.Laps, result.Time, result.BestLap)
	}
}
