// Package dragmatch is the [lobby.Game] of a drag match.
//
// Leaving the room is resigning, and a bot covers for a player who drops. Players
// send a [Press] through [lobby.Room.Do]. To draw the match, find the room's [*Game] by [lobby.As].
package dragmatch

import (
	"fmt"
	"slices"
	"time"

	"github.com/racekit-go/racekit/ai"
	"github.com/racekit-go/racekit/drag"
	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/sim"
)

// Late tells a player that a press came too late to go where it was made, and lost Time.
const Late lobby.EventKind = "late"

// Event returns the kind that one of the match's events has in its room. Those are the game's other events.
func Event(k drag.EventKind) lobby.EventKind { return lobby.EventKind("drag " + k.String()) }

// Mode returns a mode with four seats that plays drag matches. A config that is not
// valid is refused by [lobby.New].
func Mode(name string, config drag.Config) lobby.Mode {
	return lobby.Mode{
		Name: name, Seats: drag.MaxLanes, MinSeats: drag.MinLanes, Fill: true,
		// A room with nobody in it lasts until its run is over and the match has been abandoned.
		Empty:   2*time.Minute + config.Pause + config.Silence,
		BotName: func(_ lobby.Kind, n int) string { return ai.Roster(n).Name },
		NewGame: func() (lobby.Game, error) {
			if err := config.Validate(); err != nil {
				return nil, err
			}
			return &Game{config: &config}, nil
		},
	}
}

// Press is a player's command. See [drag.Match.Press].
type Press struct {
	Staging int
	drag.Press
}

// HostOnly implements [lobby.Command].
func (Press) HostOnly() bool { return false }

// Game is one room's match. It implements [lobby.Game].
type Game struct {
	config *drag.Config
	match  *drag.Match
	state  state
	events []drag.Event
}

type state struct {
	Lanes   []lane
	Pending []lobby.Event
}

type lane struct {
	Seat  int
	Name  string
	Human bool

	Presses  int `since:"3"` // that the player has made in this run
	Undriven int `since:"3"` // runs in which the player made no press, or fewer than the bot did
	Skill    int `since:"3"` // of a bot that was picked by skill
}

// A middling bot stands for a newcomer's skill, and the weak and the strong for one skillStep below and above that.
const middlingSkill, skillStep = 1500, 300

// strengthFor returns the strength that is nearest to a skill, and the skill that it stands for.
func strengthFor(skill int) (drag.Strength, int) {
	switch {
	case skill < middlingSkill-skillStep/2:
		return drag.Weak, middlingSkill - skillStep
	case skill > middlingSkill+skillStep/2:
		return drag.Strong, middlingSkill + skillStep
	}
	return drag.Middling, middlingSkill
}

// Config returns the rules of the next match. One that was restored keeps its own: see [drag.Match.Config].
func (g *Game) Config() drag.Config { return *g.config }

// Match returns the match, or nil before the start. It is for reading: its view, standings and log.
func (g *Game) Match() *drag.Match { return g.match }

// Lane returns a seat's lane, or [drag.NoLane].
func (g *Game) Lane(seat int) int {
	return slices.IndexFunc(g.state.Lanes, func(l lane) bool { return l.Seat == seat })
}

func entriesOf(lanes []lane) []drag.Entry {
	entries := make([]drag.Entry, len(lanes))
	for i, l := range lanes {
		entries[i] = drag.Entry{Name: l.Name, Human: l.Human}
	}
	return entries
}

// Start implements [lobby.Game].
func (g *Game) Start(field lobby.Field) error {
	var lanes []lane
	for i, seat := range field.Seats {
		if seat.Occupant != lobby.Open {
			lanes = append(lanes, lane{Seat: i, Name: seat.Name, Human: seat.Occupant == lobby.Human})
		}
	}
	entries := entriesOf(lanes)
	for i, l := range lanes {
		if l.Seat >= len(field.Skills) {
			continue
		}
		strength, skill := strengthFor(field.Skills[l.Seat])
		entries[i].Driver, _ = drag.NewBot(strength, field.Seed, i) // the strength is one of drag's
		if !l.Human {
			lanes[i].Skill = skill
		}
	}
	match, err := drag.New(*g.config, field.Seed, entries)
	if err != nil {
		return err
	}
	g.match, g.state = match, state{Lanes: lanes}
	for i, seat := range field.Seats {
		g.SetPresence(i, seat.Presence)
	}
	return nil
}

// Apply implements [lobby.Game].
func (g *Game) Apply(seat int, c lobby.Command) error {
	press, ok := c.(Press)
	switch {
	case !ok:
		return check.First("dragmatch", check.Invalid("%T is not one of its commands", c))
	case g.match == nil:
		return fmt.Errorf("dragmatch: a press before the start: %w", sim.ErrPhase)
	}
	lost, err := g.match.Press(g.Lane(seat), press.Staging, press.Press)
	if err == nil {
		g.state.Lanes[g.Lane(seat)].Presses++
	}
	if lost > 0 {
		g.state.Pending = append(g.state.Pending, lobby.Event{Kind: Late, To: seat, Seat: seat, Time: lost})
	}
	return err
}

// SetPresence implements [lobby.Game]. The match refuses it for a bot, or for a player who is already out.
func (g *Game) SetPresence(seat int, p lobby.Presence) {
	switch {
	case g.match == nil:
	case p == lobby.Left && !g.hasFinished(g.Lane(seat)):
		_ = g.match.Resign(g.Lane(seat))
	default:
		_ = g.match.SetAway(g.Lane(seat), p != lobby.Connected)
	}
}

// hasFinished reports whether a lane has done the match's last run, and only waits for the others. It has nothing left to resign.
func (g *Game) hasFinished(lane int) bool {
	var v drag.View
	g.match.View(&v)
	return lane != drag.NoLane && v.Phase == drag.Running && v.Run == g.match.Config().Runs && v.Lanes[lane].Dash.Done
}

// Conclude implements [lobby.Concluder]. The last run goes on to its end if any car has finished it. Otherwise the match is abandoned.
func (g *Game) Conclude() (decided bool) {
	if g.match == nil {
		return false
	}
	for lane := range g.state.Lanes {
		if g.hasFinished(lane) {
			return true
		}
	}
	g.SetHeld(true)
	g.match.Advance(g.match.Config().Silence, nil) // for which a match that is held is abandoned
	return false
}

// SetHeld reruns a run that was on when the room lost its host.
func (g *Game) SetHeld(held bool) {
	if g.match != nil {
		_ = g.match.SetHeld(held) // refused only once the match is over
	}
}

// Advance implements [lobby.Game].
func (g *Game) Advance(elapsed time.Duration, events []lobby.Event) ([]lobby.Event, error) {
	events, g.state.Pending = append(events, g.state.Pending...), g.state.Pending[:0]
	if g.match == nil {
		return events, nil
	}
	g.events = g.match.Advance(elapsed, g.events[:0])
	for _, e := range g.events {
		event := lobby.Event{Kind: Event(e.Kind), To: lobby.Everyone, Seat: lobby.NoSeat}
		if e.Lane >= 0 && e.Lane < len(g.state.Lanes) {
			event.Seat = g.state.Lanes[e.Lane].Seat
		}
		events = append(events, event)
		if e.Kind == drag.Scored {
			g.judgeRun()
		}
	}
	return events, nil
}

// judgeRun notes who did not drive the run that has just been scored.
func (g *Game) judgeRun() {
	runs := g.match.Log().Runs
	for _, result := range runs[len(runs)-1].Lanes {
		l := &g.state.Lanes[result.Lane]
		byBot := len(result.Presses) - l.Presses
		if l.Human && (l.Presses == 0 || byBot > l.Presses) {
			l.Undriven++
		}
		l.Presses = 0
	}
}

// Scores implements [lobby.Game]. Those of an abandoned match are not earned, nor
// is that of a player who resigned, or who left more than half of the runs undriven.
func (g *Game) Scores() (scores []lobby.Score) {
	if g.match == nil || g.match.Phase() != drag.Over {
		return nil
	}
	log := g.match.Log()
	for _, line := range log.Standings {
		l := g.state.Lanes[line.Lane]
		earned := log.Outcome != drag.Abandoned && !line.Out && 2*l.Undriven <= len(log.Runs)
		scores = append(scores, lobby.Score{Seat: l.Seat, Points: line.Points, Earned: earned, Skill: l.Skill})
	}
	return scores
}

// Report implements [lobby.Reporter]. The match's log is its one replay.
func (g *Game) Report(result *lobby.Result) {
	log := g.match.Log()
	result.Abandoned = result.Abandoned || log.Outcome == drag.Abandoned
	if data, err := log.AppendBinary(nil); err == nil { // a match's own log is within its limits
		result.Replays = [][]byte{data}
	}
}

type snapshot struct {
	State state
	Match []byte
}

// AppendBinary implements [sim.Stateful].
func (g *Game) AppendBinary(b []byte) (_ []byte, err error) {
	saved := snapshot{State: g.state}
	if g.match != nil {
		saved.Match, err = g.match.AppendBinary(nil)
		if err != nil {
			return b, err
		}
	}
	return codec.Append(b, &saved)
}

// UnmarshalBinary implements [sim.Stateful].
func (g *Game) UnmarshalBinary(data []byte) (err error) {
	var saved snapshot
	if err := codec.Decode(data, &saved); err != nil {
		return err
	}
	var match *drag.Match
	if saved.Match != nil {
		match, err = drag.Restore(saved.Match, g.config.Tree, entriesOf(saved.State.Lanes))
		if err != nil {
			return err
		}
	}
	g.match, g.state = match, saved.State
	return nil
}
