package timeattack_test

import (
	"testing"
	"time"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/timeattack"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/scoring/memstore"
	"github.com/racekit-go/racekit/sim"
)

var noon = time.Date(2026, 12, 25, 12, 0, 0, 0, time.UTC)

// event is a referee and one day's course.
type event struct {
	tb      testing.TB
	config  timeattack.Config
	boards  *scoring.Boards
	referee *timeattack.Referee
	course  *timeattack.Course
	now     time.Time
}

func newEvent(tb testing.TB, config timeattack.Config) *event {
	boards := must(scoring.NewBoards(new(memstore.Keyed)))
	return &event{tb, config, boards, must(timeattack.NewReferee(config, boards)), must(config.Course(sim.DayOf(noon))), noon}
}

// submit waits long enough to be within the rates.
func (e *event) submit(player string, replay []byte) (timeattack.Verdict, error) {
	e.now = e.now.Add(time.Minute)
	return e.referee.Submit(e.tb.Context(), e.course, lobby.Player{ID: player}, replay, e.now)
}

func (e *event) players() (ids []string) {
	for _, p := range must(e.boards.Page(e.tb.Context(), e.course.Key(), 0, 1000)) {
		ids = append(ids, p.Player)
	}
	return ids
}

// A hand gives the input for a race's next step, and may give it commands.
type hand func(*race.Race) physics.Input

// drive runs a race to its end, and returns its replay and the inputs of each tick.
func drive(r *race.Race, h hand) (replay []byte, inputs []physics.Input) {
	for r.Phase() != race.Over {
		inputs = append(inputs, h(r))
		if err := r.SetInput(0, inputs[len(inputs)-1]); err != nil {
			panic(err)
		}
		r.Step(nil)
	}
	return must(must(r.Replay()).AppendBinary(nil)), inputs
}

func (e *event) run(h hand) []byte {
	replay, _ := drive(must(e.course.NewRace()), h)
	return replay
}

func opened(data []byte) *race.Replay {
	replay := new(race.Replay)
	return must(replay, replay.UnmarshalBinary(data))
}

// rebuilt returns a recorded race like a course's, but for some change.
func rebuilt(course *timeattack.Course, change func(*race.Parts, *race.Config)) *race.Race {
	setup := must(course.NewRace()).Setup()
	parts := must(setup.Parts(nil, nil))
	change(&parts, &setup.Config)
	r := must(parts.New(setup.Config))
	return must(r, r.Record())
}
