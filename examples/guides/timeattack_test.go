package guides_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"time"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/lobby/timeattack"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/scoring/memstore"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
	"github.com/racekit-go/racekit/track/roadfile"
)

// hillRoad is a made-up road, as a map editor would export it: longitude, latitude and height.
const hillRoad = `{"type": "Feature", "properties": {"name": "Hill road"}, "geometry": {"type": "LineString", "coordinates": [
	[7.0000, 46.0000, 500], [7.0010, 46.0001, 503], [7.0020, 46.0004, 507], [7.0027, 46.0009, 511],
	[7.0031, 46.0016, 516], [7.0037, 46.0022, 520], [7.0047, 46.0025, 524], [7.0058, 46.0026, 527]]}}`

// drive stands in for a player, who follows the road at a speed in m/s.
func drive(view *race.View, road *track.Track, speed float64) physics.Input {
	car := &view.Cars[0]
	aim := road.Point(road.SpotAt(car.Spot.Distance+9, 0)).Sub(car.Body.Pos).Unrotate(car.Body.Facing).Unit()
	return physics.Input{Steer: physics.Axis(-1.5 * aim.Y), Throttle: physics.Axis(sim.Clamp((speed-car.Body.Speed())/4, 0, 0.5))}
}

// runOffline is a game that drives the course with no server, and returns the replay to send.
func runOffline(course *timeattack.Course, speed float64) []byte {
	r := must(course.NewRace())
	var view race.View
	for r.Phase() != race.Over {
		r.View(&view)
		check(r.SetInput(0, drive(&view, course.Track(), speed)))
		r.Step(nil)
	}
	return must(must(r.Replay()).AppendBinary(nil))
}

// takeRuns is the endpoint that replays are sent to. login is your own check of who sent a request.
func takeRuns(config timeattack.Config, referee *timeattack.Referee, login func(*http.Request) (lobby.Player, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		player, err := login(r)
		if err != nil {
			http.Error(w, "log in first", http.StatusUnauthorized)
			return
		}
		replay, err := io.ReadAll(http.MaxBytesReader(w, r.Body, int64(config.MaxBytes)))
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		now := time.Now()
		course := must(config.Course(sim.DayOf(now.UTC())))
		verdict, err := referee.Submit(r.Context(), course, player, replay, now)
		switch {
		case err == nil:
			fmt.Fprintln(w, "rank", verdict.Rank)
		case errors.Is(err, lobby.ErrTooOften):
			http.Error(w, err.Error(), http.StatusTooManyRequests)
		case slices.ContainsFunc(faults, func(fault error) bool { return errors.Is(err, fault) }):
			http.Error(w, err.Error(), http.StatusUnprocessableEntity)
		default: // the store has failed, and the run may be sound
			http.Error(w, "try again later", http.StatusServiceUnavailable)
		}
	}
}

// faults are what can be wrong with a run.
var faults = []error{
	sim.ErrInvalid, sim.ErrCorrupt, sim.ErrVersion, sim.ErrMismatch, sim.ErrDiverged, timeattack.ErrUnfinished, timeattack.ErrCopied,
}

func Example_timeAttack() {
	ctx, file := context.Background(), strings.NewReader(hillRoad)

	road := must(roadfile.Read(file, roadfile.Options{Shape: roadfile.Open, Width: 9}))
	fmt.Printf("%s is %.1f km long\n", road.Name, road.Track.Length()/1000)

	config := timeattack.DefaultConfig()
	config.Name = "hill"
	config.Tracks = raceset.Supplied(road.Track)
	config.Period = nil // one board for all time
	config.Race.Sectors = 3
	config.NewVehicle = func() (physics.Vehicle, error) { return physics.NewCar(physics.SportsCar()) }

	boards := must(scoring.NewBoards(new(memstore.Keyed)))
	referee := must(timeattack.NewReferee(config, boards))

	hosting := host.DefaultConfig(timeattack.Mode(config))
	hosting.Results = referee.Results
	check(hosting.Validate())

	course := must(config.Course(sim.DayOf(time.Now().UTC())))
	send := func(name string, replay []byte) {
		login := func(*http.Request) (lobby.Player, error) { return lobby.Player{ID: name, Name: name}, nil }
		answer := httptest.NewRecorder()
		takeRuns(config, referee, login)(answer, httptest.NewRequest("POST", "/runs", bytes.NewReader(replay)))
		fmt.Println(name, answer.Code)
	}
	fast := runOffline(course, 18)
	send("Ann", fast)
	send("Bo", runOffline(course, 14))
	send("Cy", fast) // a copy of Ann's

	for _, placing := range must(boards.Page(ctx, course.Key(), 0, 10)) {
		fmt.Println(placing.Rank, placing.Name)
	}

	record := must(referee.Record(ctx, course))
	pose := record.Pose(10 * time.Second) // in a game, at the player's own CarView.Elapsed
	ghost := must(course.Ghost(record.Replay))
	fmt.Println("the ghost is moving:", pose.Vel.Len() > 10, "and has splits:", len(ghost.Splits))
	// Output:
	// Hill road is 0.6 km long
	// Ann 200
	// Bo 200
	// Cy 422
	// 1 Ann
	// 2 Bo
	// the ghost is moving: true and has splits: 2
}
