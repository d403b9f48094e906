package weekend

import (
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/memo"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/resume"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// Phase is the stage that a weekend has reached.
type Phase uint8

// The phases.
const (
	Waiting Phase = iota // for the room to start
	OnTrack
	Stopped // by a red flag
	Break   // after a session, whose result takes rulings until the break ends
	Over
)

// String returns the phase's name in lower case.
func (p Phase) String() string {
	return check.Name(p, "waiting", "on track", "stopped", "break", "over")
}

// Weekend is the [lobby.Game] of a [Mode].
//
// The weekend runs its Heat, so use the heat only for reading. The heat's Race is the latest session's.
// A race that is over is nil if its room has been restored onto another circuit.
type Weekend struct {
	raceset.Heat
	config   *Config
	circuits *memo.Memo[circuitKey, *track.Track] // with their pit lanes, shared by the mode's rooms
	state    state
	track    *track.Track

	recorder      resume.Recorder
	fresh, events []race.Event // of this step, and those that nobody has collected
	tower         cachedTower
	view          race.View // only for its memory
}

type state struct {
	Sessions []Session // as they were at the start
	Recorded bool
	Day      sim.Day
	Seed     uint64
	Pit      track.Pit
	Seats    []seat
	Cars     []car

	Phase  Phase
	Number int           // of the session, from 0
	Wait   time.Duration // left of a break or a stoppage
	Field  []int         // the Cars in the race that is on, by their numbers there
	Record []byte        // that a red flag would restart from
	// Flagged is set once a car has finished a race.
	Flagged bool
	Hurried bool // an admin has asked for the next phase
	Rulings []Ruling

	Results []Result
	Points  []award
	Pending []lobby.Event

	Ending bool `since:"3"` // an admin has asked for the session's end, and not for its restart
	// Repeat is what is left of the time in which a Next is a repeat.
	Repeat time.Duration `since:"3"`
	// Provisional is set while the last of the Results takes rulings. The first FinalPoints of the Points are then from earlier races.
	Provisional bool `since:"3"`
	FinalPoints int  `since:"3"`

	Track string `since:"3"` // in the config's Store, or empty
}

// Start implements [lobby.Game].
func (w *Weekend) Start(field lobby.Field) error {
	*w = Weekend{config: w.config, circuits: w.circuits, state: state{Sessions: w.config.Sessions, Recorded: w.config.PieceTime > 0, Day: field.Day, Seed: field.Seed}}
	w.state.Track = field.Track
	if err := w.loadTrack(); err != nil {
		return err
	}
	w.Seat(field.Seats, w.config.Authority)
	w.Adopt(w.config.set())
	w.SetPieceTime(w.config.PieceTime)
	w.AllowAmendments()
	w.enterField(field)
	if err := check.First("weekend", check.That(len(w.state.Cars) > 0, "nobody is to drive")); err != nil {
		return err
	}
	return w.begin()
}

// Advance implements [lobby.Game].
func (w *Weekend) Advance(elapsed time.Duration, events []lobby.Event) (_ []lobby.Event, err error) {
	for w.state.Phase != Waiting {
		// The record for a restart must see the race after each of its steps.
		slice := min(max(elapsed, 0), sim.TickTime)
		elapsed -= slice
		tick := w.tick()
		events, err = w.Heat.Advance(slice, events)
		if err == nil {
			err = w.pass(slice, w.tick() > tick)
		}
		if err != nil || elapsed <= 0 {
			break
		}
	}
	events, w.state.Pending = append(events, w.state.Pending...), w.state.Pending[:0]
	return events, err
}

// tick returns the race's, or 0 if there is none.
func (w *Weekend) tick() sim.Tick {
	if w.Race() == nil {
		return 0
	}
	return w.Race().Tick()
}

// pass follows what the race has just done, and moves on if it is time to.
func (w *Weekend) pass(elapsed time.Duration, stepped bool) error {
	const keptEvents = 1024
	s := &w.state
	if len(w.events) > keptEvents { // nobody is collecting them
		w.events = w.events[:0]
	}
	w.fresh = w.Heat.RaceEvents(w.fresh[:0])
	w.events = append(w.events, w.fresh...)
	w.tower.age += elapsed
	if err := w.observe(w.fresh); err != nil {
		return err
	}
	if stepped && s.Phase == Stopped {
		w.holdStopped(w.fresh)
	} else if stepped {
		if err := w.sample(); err != nil {
			return err
		}
	}
	s.Wait = max(s.Wait-elapsed, 0)
	s.Repeat = max(s.Repeat-elapsed, 0)
	// An admin's word waits for a step of the race, which tells of any ruling made just before it.
	raceIsOver := w.Race() == nil || w.Race().Phase() == race.Over
	hurried := s.Hurried && (stepped || raceIsOver)
	ended := s.Phase == OnTrack && raceIsOver
	waited := (s.Phase == Stopped || s.Phase == Break) && s.Wait == 0
	if hurried || ended || waited {
		return w.next()
	}
	return nil
}

func (w *Weekend) enter(phase Phase, wait time.Duration) {
	s := &w.state
	s.Phase, s.Wait = phase, wait
	s.Hurried, s.Ending = false, false
	w.changed()
}

// changed has clients sent the tower again.
func (w *Weekend) changed() {
	w.tower = cachedTower{}
	w.state.Pending = append(w.state.Pending, lobby.Event{Kind: lobby.Changed, To: lobby.Everyone, Seat: lobby.NoSeat})
}

// SetPresence implements [lobby.Game].
func (w *Weekend) SetPresence(seat int, p lobby.Presence) {
	w.Heat.SetPresence(seat, p)
	if p == lobby.Left {
		w.leave(seat)
		w.awaitAll()
	} else {
		w.comeBack(seat)
	}
}

// RaceEvents appends the race's own events since the last call.
func (w *Weekend) RaceEvents(events []race.Event) []race.Event {
	events, w.events = append(events, w.events...), w.events[:0]
	return events
}
