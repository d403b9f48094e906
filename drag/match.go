package drag

import (
	"fmt"
	"slices"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/version"
)

// Phase is the stage that a match has reached.
type Phase uint8

// The phases.
const (
	Running Phase = iota // from staging until the run's result is final
	Paused               // between runs
	Held                 // waiting for a host or a player
	Over
)

// String returns the phase's name in lower case.
func (p Phase) String() string { return check.Name(p, "running", "paused", "held", "over") }

// Entry is one lane of a match.
type Entry struct {
	Name  string // unique in the match
	Human bool
	// Driver drives the car unless it is Human, and covers for a person who is away.
	// If it is nil, the seed picks a [Bot].
	Driver Driver
}

// Match is a series of runs. Lanes are numbered from 0 in the order of their entries.
//
// It is not safe for concurrent use. A command that returns an error has changed
// nothing. The events that a command causes come from the next [Match.Advance].
type Match struct {
	config        Config // whose Version is never zero
	versionPinned bool   // the caller chose the Version, so a saved match must have the same
	drivers       []Driver
	lanes         []*Lane
	state         state

	driverPresses []Press // reused by each glance
}

type state struct {
	Seed    uint64
	Phase   Phase
	Staging int
	Now     time.Duration // since the phase began
	Spare   time.Duration // under a millisecond, not yet spent
	NoHost  bool
	Seats   []seat
	Runs    []Run
	Outcome Outcome
	Pending []Event
}

// enter begins a phase, with its clock at zero.
func (s *state) enter(phase Phase) { s.Phase, s.Now = phase, 0 }

type seat struct {
	Name        string
	Human, Away bool
	Out         bool          // resigned or forfeit
	Attended    bool          // at some time in this run
	MissedRuns  int           // in a row
	CoverEnded  time.Duration // when the player got the car back from the bot, in this run
	Sent        []Press       // this run's presses, with the moments that the player gave
}

// New stages the first run. Keep the seed from the players until the match is over: it decides the tree.
func New(config Config, seed uint64, entries []Entry) (*Match, error) {
	if err := config.Validate(); err != nil {
		return nil, err
	}
	names := make([]string, len(entries))
	for i, e := range entries {
		names[i] = e.Name
	}
	if err := validateNames(names); err != nil {
		return nil, err
	}
	versionPinned := config.Version != 0
	config.Version = version.OrNewest(config.Version)
	m := &Match{config: config, versionPinned: versionPinned, state: state{Seed: seed}, driverPresses: make([]Press, 0, 4)}
	for i, e := range entries {
		if e.Driver == nil {
			e.Driver, _ = NewBot(StrengthOf(seed, i), seed, i) // the strength is one of ours
		}
		m.drivers = append(m.drivers, e.Driver)
		m.lanes = append(m.lanes, newLane(&config))
		m.state.Seats = append(m.state.Seats, seat{Name: e.Name, Human: e.Human})
	}
	m.stage()
	return m, nil
}

func validateNames(names []string) error {
	if err := check.First("drag", check.Range("the number of lanes", len(names), MinLanes, MaxLanes)); err != nil {
		return err
	}
	for i, name := range names {
		if err := check.First(fmt.Sprintf("drag: lane %d", i),
			check.Range("the length of Name", len(name), 1, 256),
			check.That(!slices.Contains(names[:i], name), fmt.Sprintf("Name %.40q is taken", name)),
		); err != nil {
			return err
		}
	}
	return nil
}

// Config returns the rules, with the Version that the match runs under.
func (m *Match) Config() Config { return m.config }

// Phase returns the stage that the match has reached.
func (m *Match) Phase() Phase { return m.state.Phase }

// Advance lets time pass, and appends what happened to events. How the time is
// divided between calls makes no difference.
func (m *Match) Advance(elapsed time.Duration, events []Event) []Event {
	s := &m.state
	s.Spare += min(max(elapsed, 0), 1000*time.Hour)
	for s.Spare >= time.Millisecond && s.Phase != Over {
		step := s.Spare.Truncate(time.Millisecond)
		switch s.Phase {
		case Running:
			step = min(step, glance-s.Now%glance)
			m.race(step)
		case Paused:
			step = min(step, m.config.Pause-s.Now)
			s.Now += step
			if s.Now >= m.config.Pause {
				m.stage()
			}
		default:
			step = min(step, m.config.Silence-s.Now)
			s.Now += step
			if s.Now >= m.config.Silence {
				m.end(Abandoned)
			}
		}
		s.Spare -= step
	}
	if s.Phase == Over {
		s.Spare = 0
	}
	events, s.Pending = append(events, s.Pending...), s.Pending[:0]
	return events
}

// stage starts a run, or holds the match if there is nobody to run it for.
func (m *Match) stage() {
	s := &m.state
	players := slices.ContainsFunc(s.Seats, func(t seat) bool { return t.Human && !t.Out })
	present := slices.ContainsFunc(s.Seats, func(t seat) bool { return t.Human && !t.Out && !t.Away })
	if s.NoHost || players && !present {
		if s.Phase != Held {
			s.enter(Held)
			m.announce(Stopped, NoLane)
		}
		return
	}
	s.enter(Running)
	s.Staging++
	lights := m.config.Lights(s.Seed, s.Staging)
	for i, lane := range m.lanes {
		seat := &s.Seats[i]
		seat.Attended = !seat.Away
		seat.CoverEnded = 0
		seat.Sent = seat.Sent[:0]
		lane.Stage()
		lane.SetLights(lights)
	}
	m.announce(Staged, NoLane)
}

// race moves every lane on, no further than the next glance.
func (m *Match) race(step time.Duration) {
	s := &m.state
	final := true
	for i, lane := range m.lanes {
		if s.Seats[i].Out {
			continue
		}
		if covered := !s.Seats[i].Human || s.Seats[i].Away; covered && s.Now%glance == 0 && !lane.done() {
			m.glance(i)
		}
		lane.AdvanceTo(s.Now + step)
		// A result is final once a press from before it could no longer be on its way.
		final = final && lane.done() && s.Now+step >= lane.car.now+m.config.FreeLag
	}
	lights := &m.lanes[0].lights
	if s.Now < lights.Ambers[0] && s.Now+step >= lights.Ambers[0] {
		m.announce(Amber, NoLane)
	}
	if s.Now < lights.Green && s.Now+step >= lights.Green {
		m.announce(Green, NoLane)
	}
	s.Now += step
	if final && s.Now%glance == 0 {
		m.score()
	}
}

func (m *Match) glance(lane int) {
	now := m.state.Now
	m.driverPresses = m.drivers[lane].Drive(m.lanes[lane].Dash(), m.driverPresses[:0])
	for _, p := range m.driverPresses {
		p.At = min(max(p.At, now), now+glance-time.Millisecond)
		_ = m.lanes[lane].Press(p) // a bad press is dropped
	}
}

// score closes a run, and takes the seats of those who have been away too long.
func (m *Match) score() {
	s := &m.state
	run := Run{Lights: m.lanes[0].lights}
	for i, lane := range m.lanes {
		if !s.Seats[i].Out {
			run.Lanes = append(run.Lanes, Result{Lane: i, Presses: lane.Presses(), Slip: lane.Slip()})
		}
	}
	run.score()
	s.Runs = append(s.Runs, run)
	s.enter(Paused)
	m.announce(Scored, NoLane)
	for i := range s.Seats {
		switch seat := &s.Seats[i]; {
		case seat.Attended || seat.Out:
			seat.MissedRuns = 0
		case seat.MissedRuns+1 < m.config.ForfeitRuns:
			seat.MissedRuns++
		default:
			seat.Out = true
			m.announce(Forfeited, i)
		}
	}
	if len(s.Runs) == m.config.Runs || m.remaining() < MinLanes {
		m.end(Won)
	}
}

func (m *Match) remaining() (cars int) {
	for i := range m.state.Seats {
		if !m.state.Seats[i].Out {
			cars++
		}
	}
	return cars
}

func (m *Match) end(outcome Outcome) {
	s := &m.state
	if table := m.Standings(); outcome == Won && table[1].Place == 1 {
		outcome = Drawn
	}
	s.Outcome = outcome
	s.enter(Over)
	m.announce(Ended, NoLane)
}
