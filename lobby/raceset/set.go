package raceset

import (
	"cmp"
	"slices"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// Phase is the stage that a set has reached.
type Phase uint8

// The phases. On entering each but the first, the set gives an event whose kind is the phase's name.
const (
	Waiting Phase = iota
	Countdown
	Racing
	Banner
	Break
	Standings
	Final
)

// String returns the phase's name in lower case.
func (p Phase) String() string {
	return check.Name(p, "waiting", "countdown", "racing", "banner", "break", "standings", "final")
}

// The other kinds of event.
const (
	// OwnCountdown tells a player who missed the start that the car will be released after Time.
	OwnCountdown lobby.EventKind = "own countdown"
	// Reported is a Seat that has said [Back] or [Ready].
	Reported lobby.EventKind = "reported"
)

// Set is one room's game. It implements [lobby.Game]. A game of your own can embed one.
//
// The set runs its Heat, so use the heat only for reading. The heat's Race is the current one, or the last until
// the next is on the grid. A race that is over is nil if its room has been restored onto other tracks.
type Set struct {
	Heat
	config *Config
	state  state

	// These follow from the state.
	tracks    []*track.Track
	standings []scoring.Standing
	scores    []lobby.Score
}

type state struct {
	Phase   Phase
	Options Options
	Chosen  bool // the host or the server has set the Options
	Terms   terms
	Kind    lobby.Kind
	Day     sim.Day
	Seed    uint64
	Number  int      // of the race, from 1
	Until   sim.Tick // the end of a phase that has a timer
	Results [][]scoring.Result
	Points  [][]int  // for each of the Results
	Replays [][]byte // of the races before this one
	Track   string   `since:"3"` // in the config's Store, or empty
}

// New returns a set that is waiting to start. [Mode] makes one for each room.
func New(config Config) (*Set, error) {
	if err := config.Validate(); err != nil {
		return nil, err
	}
	s := &Set{config: &config, state: state{Options: Options{Pace: 1}}}
	s.takeConfig()
	return s, nil
}

// takeConfig gives a set that has yet to start the settings that it will then keep.
func (s *Set) takeConfig() {
	s.state.Terms = termsOf(s.config)
	s.Heat.state.Authority = s.config.Authority
}

// Start implements [lobby.Game].
func (s *Set) Start(field lobby.Field) error {
	next := &Set{config: s.config, state: state{
		Options: s.state.Options, Chosen: s.state.Chosen, Terms: termsOf(s.config), Kind: field.Kind, Day: field.Day, Seed: field.Seed, Number: 1,
		Track: field.Track,
	}}
	next.Seat(field.Seats, s.config.Authority)
	next.Adopt(*s.config)
	next.SetPieceTime(s.config.PieceTime)
	var grid []int
	bots := 0
	for seat := range field.Seats {
		d := &next.Heat.state.Drivers[seat]
		d.Level = s.config.Cover
		if d.Occupant == lobby.Bot {
			d.Level = botFor(field.Kind, bots).Level
			bots++
		}
		if seat < len(field.Skills) && next.state.Options.Pace == 1 && s.config.Authority != Engine {
			d.matchSkill(field.Skills[seat])
		}
		if d.enters() {
			grid = append(grid, seat)
		}
	}
	if err := next.loadTracks(); err != nil {
		return err
	}
	if err := next.startRace(grid); err != nil {
		return err
	}
	*s = *next
	return nil
}

// Advance implements [lobby.Game].
func (s *Set) Advance(elapsed time.Duration, events []lobby.Event) (_ []lobby.Event, err error) {
	if s.running() {
		s.add(elapsed)
	}
	for err == nil && s.running() && s.due() {
		err = s.step()
		if err == nil {
			err = s.moveOn()
		}
	}
	return s.collect(events), err
}

func (s *Set) running() bool { return s.state.Phase != Waiting && s.state.Phase != Final }

// moveOn follows the race, and leaves each phase between races whose time is up, or for which nobody is waiting.
func (s *Set) moveOn() error {
	t, config := &s.state, s.config
	now := s.Heat.state.Tick
	if t.Phase == Countdown && s.race.Phase() >= race.Racing {
		t.Phase = Racing
	}
	if t.Phase == Racing && s.race.Phase() == race.Over {
		t.Phase = Banner
		t.Until = now + sim.Ticks(config.Banner)
		t.Results = append(t.Results, s.race.Results())
		if err := cmp.Or(s.excludeCheats(), s.rank()); err != nil {
			return err
		}
	}
	if t.Phase == Banner && now >= t.Until {
		if t.Number == t.Terms.Races {
			s.finish()
			return nil
		}
		t.Phase = Break // which is announced only if there is one
		if t.Kind != lobby.Rookie || t.Number > 1 {
			t.Until += sim.Ticks(config.Break - config.Banner)
		}
		if now < t.Until && s.awaits(Break) {
			s.enter(Break)
		}
	}
	if t.Phase == Break && (now >= t.Until || !s.awaits(Break)) {
		t.Until = now + sim.Ticks(config.Standings)
		s.enter(Standings)
	}
	if t.Phase == Standings && (now >= t.Until || !s.awaits(Standings) && slices.ContainsFunc(s.drivers(), func(d driver) bool { return d.connected() && d.enters() })) {
		return s.nextRace()
	}
	return nil
}

// enters reports whether a seat has a car in a set.
func (d *driver) enters() bool { return d.Occupant != lobby.Open && d.Role != Simulator }

func (s *Set) drivers() []driver { return s.Heat.state.Drivers }

// awaits reports whether a connected player has yet to report for a phase.
func (s *Set) awaits(phase Phase) bool {
	return slices.ContainsFunc(s.drivers(), func(d driver) bool {
		return d.connected() && d.enters() && (phase == Break && !d.Back || phase == Standings && !d.Ready)
	})
}

func (s *Set) seatOf(name string) int {
	return slices.IndexFunc(s.drivers(), func(d driver) bool { return d.Name == name })
}

func (s *Set) enter(phase Phase) {
	s.state.Phase = phase
	s.announce(phase)
}

// Conclude implements [lobby.Concluder]. A set is decided once a car has finished its last race.
func (s *Set) Conclude() (decided bool) {
	decided = s.Heat.Conclude() && s.state.Number == s.state.Terms.Races
	if s.running() && !s.onTrack() {
		s.finish()
	}
	return decided
}

func (s *Set) finish() {
	s.scores = s.score()
	s.enter(Final)
}

func (s *Set) score() []lobby.Score {
	scores := make([]lobby.Score, len(s.standings))
	for i, line := range s.standings {
		score := lobby.Score{Seat: s.seatOf(line.Name), Points: line.Points, Time: line.Time}
		laps := 0
		for _, results := range s.state.Results {
			for _, r := range results {
				if r.Name == line.Name {
					laps += r.Laps + r.PenaltyLaps
					score.Estimated = score.Estimated || !r.Finished
				}
			}
		}
		score.Earned = s.Earned(score.Seat)
		_, covered := s.Driven(score.Seat)
		helped := covered > 0 && s.Authority() == Owner // an owner can drop for the hard parts, and take the car back
		score.Unranked = (laps == 0 || helped) && !s.Heat.state.Converted || s.drivers()[score.Seat].Cheated
		if d := &s.drivers()[score.Seat]; d.Occupant == lobby.Bot {
			score.Skill = int(d.Skill)
		}
		scores[i] = score
	}
	return scores
}

// Scores implements [lobby.Game]. A result is not earned if the AI drove more than half of it, or it has a serious violation.
// One with no whole lap is not ranked, nor is an owner's that the AI drove any of.
func (s *Set) Scores() []lobby.Score { return s.scores }

// Report implements [lobby.Reporter]. There are replays if the config has KeepReplay and no PieceTime.
func (s *Set) Report(result *lobby.Result) {
	for _, results := range s.state.Results {
		result.Races = append(result.Races, slices.Clone(results))
	}
	result.Replays = s.appendReplay(slices.Clone(s.state.Replays))
}
