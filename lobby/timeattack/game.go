package timeattack

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/internal/stored"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
)

// freshTicks is the least that a run lasts, even with no countdown. Each new one sends the course to the clients.
const freshTicks = sim.TickRate / 2

// Restart throws the run away, and puts the car back on the start line for a new countdown. It does
// nothing to a run that has yet to leave it. Over netplay it is the custom command "restart".
type Restart struct{}

// HostOnly implements [lobby.Command].
func (Restart) HostOnly() bool { return false }

// Mode returns a mode whose rooms seat one player. A config that is not valid is refused by [lobby.New].
func Mode(config Config) lobby.Mode {
	authority, unfit := config.tryCar()
	return lobby.Mode{
		Name: config.Name, Seats: 1, NoBots: true, Empty: 30 * time.Second, Store: stored.ForMode(config.Store),
		Prepare: func(day sim.Day, _ uint64) { _, _ = config.Course(day) }, // a failure comes again when a game starts
		NewGame: func() (lobby.Game, error) {
			if err := cmp.Or(config.Validate(), unfit); err != nil {
				return nil, err
			}
			g := &Game{config: &config, authority: authority}
			g.Seat(nil, authority)
			return g, nil
		},
	}
}

// Game is one player's runs on the day's course, until one of them ends. It takes [Restart] and the
// commands of its heat. Nobody drives for a player who is away: the car stops, and the clock runs on.
type Game struct {
	raceset.Heat
	config    *Config
	course    *Course
	state     state
	authority raceset.Authority // of the config's car
}

type state struct {
	Day    sim.Day
	Runs   int
	Spent  sim.Tick        // in the runs before this one
	Result *scoring.Result // once a run has ended
	Track  string          `since:"3"` // in the config's Store, or empty
}

type savedGame struct {
	State state
	Heat  []byte
}

// Course returns what is being raced, or nil before the start.
func (g *Game) Course() *Course { return g.course }

// Start implements [lobby.Game].
func (g *Game) Start(field lobby.Field) (err error) {
	if err := check.First("timeattack", check.Range("the number of seats", len(field.Seats), 1, 1)); err != nil {
		return err
	}
	g.course, err = g.config.CourseOn(context.Background(), field.Track, field.Day)
	if err != nil {
		return err
	}
	g.state = state{Day: field.Day, Track: field.Track}
	g.Seat(field.Seats, g.authority)
	return g.startRun()
}

func (g *Game) startRun() error {
	if err := checkCourse(g.course); err != nil {
		return err
	}
	r, err := g.course.NewRace()
	if err != nil {
		return err
	}
	g.state.Runs++
	return g.Run(r, []int{0})
}

// Apply implements [lobby.Game].
func (g *Game) Apply(seat int, c lobby.Command) error {
	switch c.(type) {
	case Restart:
		return g.restart()
	case raceset.RuleCommand:
		if seat == lobby.NoSeat {
			return check.First("timeattack", check.Invalid("a run takes no command from the server, as it would not verify"))
		}
	}
	return g.Heat.Apply(seat, c)
}

func (g *Game) restart() error {
	r := g.Race()
	switch {
	case r == nil || r.Phase() == race.Over:
		return fmt.Errorf("timeattack: restarting with no run under way: %w", sim.ErrPhase)
	case r.Phase() == race.Countdown || r.Tick() < freshTicks:
		return nil
	case g.state.Spent.Duration() >= g.config.Practice:
		return fmt.Errorf("timeattack: this game has had its %v of restarts; finish the run, or leave: %w", g.config.Practice, sim.ErrPhase)
	}
	if err := g.startRun(); err != nil {
		return err
	}
	g.state.Spent += r.Tick()
	return nil
}

// Advance implements [lobby.Game].
func (g *Game) Advance(elapsed time.Duration, events []lobby.Event) ([]lobby.Event, error) {
	events, err := g.Heat.Advance(elapsed, events)
	if r := g.Race(); err == nil && r != nil && r.Phase() == race.Over && g.state.Result == nil {
		result := r.Results()[0]
		result.Disqualified = result.Disqualified || result.Violations.Serious > 0
		g.state.Result = &result
	}
	return events, err
}

// Scores implements [lobby.Game]. A run with no time is not Earned.
func (g *Game) Scores() []lobby.Score {
	if g.state.Result == nil {
		return nil
	}
	return []lobby.Score{{Time: g.state.Result.Time, Earned: timed(*g.state.Result)}}
}

// Report implements [lobby.Reporter]. Only a run with a time or a violation has a replay.
func (g *Game) Report(result *lobby.Result) {
	if g.state.Result == nil {
		return
	}
	result.Races = [][]scoring.Result{{*g.state.Result}}
	if g.Race() == nil || !timed(*g.state.Result) && g.state.Result.Violations.Count == 0 {
		return
	}
	replay, err := g.Race().Replay()
	if err != nil { // the recording was given up, as the room was restored without the car that it began in
		return
	}
	if data, err := replay.AppendBinary(nil); err == nil {
		result.Replays = [][]byte{data}
	}
}

// Decode reads a client's custom command.
func (g *Game) Decode(data []byte) (lobby.Command, error) {
	if string(data) != "restart" {
		return nil, check.First("timeattack", check.Invalid(`the only custom command is "restart"`))
	}
	return Restart{}, nil
}

// AppendView appends what clients are sent, as JSON: which run this is, from 1, and its splits
// so far in milliseconds. For example, {"run":2,"splits":[21350,44017]}.
func (g *Game) AppendView(b []byte, _ int) []byte {
	b = fmt.Appendf(b, `{"run":%d,"splits":[`, g.state.Runs)
	if r := g.Race(); r != nil {
		splits, _ := r.Splits(0) // the car exists
		for i, split := range splits {
			if i > 0 {
				b = append(b, ',')
			}
			b = strconv.AppendInt(b, split.Milliseconds(), 10)
		}
	}
	return append(b, "]}"...)
}

// AppendBinary implements [sim.Stateful].
func (g *Game) AppendBinary(b []byte) ([]byte, error) {
	heat, err := g.Heat.AppendBinary(nil)
	if err != nil {
		return b, err
	}
	return codec.Append(b, &savedGame{g.state, heat})
}

// UnmarshalBinary implements [sim.Stateful]. A run goes on in the car and under the rules that it began with.
// If the day's track has changed, a game that is over keeps its result, and any other starts a new run.
func (g *Game) UnmarshalBinary(data []byte) error {
	var saved savedGame
	if err := codec.Decode(data, &saved); err != nil {
		return err
	}
	if err := check.First("timeattack",
		check.Range("the number of runs", saved.State.Runs, 0, 1<<30),
		check.Range("the ticks spent", saved.State.Spent, 0, sim.Ticks(3*race.MaxDuration)),
	); err != nil {
		return codec.Corrupt(err)
	}
	next := Game{config: g.config, state: saved.State, authority: g.authority}
	next.Seat(nil, g.authority)
	if saved.State.Runs > 0 {
		if err := next.resume(saved.Heat); err != nil {
			return err
		}
	}
	*g = next
	return nil
}

func (g *Game) resume(heat []byte) error {
	parts := func() (_ race.Parts, err error) {
		g.course, err = g.config.CourseOn(context.Background(), g.state.Track, g.state.Day)
		if err != nil {
			return race.Parts{}, err
		}
		return g.course.parts()
	}
	if g.state.Result != nil {
		return g.Resume(heat, parts, nil)
	}
	return g.Resume(heat, parts, g.startRun)
}
