package main

import (
	"fmt"
	"time"

	"github.com/racekit-go/racekit/examples/internal/cli"
	"github.com/racekit-go/racekit/examples/internal/player"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/race"
)

// timeline follows the room that the first player is given.
type timeline struct {
	lobby   *lobby.Lobby
	kind    lobby.Kind
	room    *lobby.Room
	set     *raceset.Set
	tickets []lobby.Ticket
	arrived int

	now, start time.Duration
	lines      []string
	view       lobby.View
	setView    raceset.View
	raceView   race.View
}

func (t *timeline) note(format string, args ...any) {
	t.lines = append(t.lines, fmt.Sprintf("%9s  %s", cli.Clock(t.now), fmt.Sprintf(format, args...)))
}

func (t *timeline) arrive() {
	t.arrived++
	p := lobby.Player{ID: fmt.Sprint("player-", t.arrived), Rookie: t.kind == lobby.Rookie}
	var ticket lobby.Ticket
	var err error
	switch {
	case t.kind != lobby.Private:
		ticket, err = t.lobby.Quick(mode, p)
	case t.room == nil:
		ticket, err = t.lobby.Host(mode, p)
	default:
		ticket, err = t.lobby.Join(t.view.Code, p)
	}
	if t.room == nil {
		t.room, t.set = ticket.Room, ticket.Room.Game().(*raceset.Set)
	}
	switch {
	case err != nil:
		t.note("arrival %d is refused: %v", t.arrived, err)
	case ticket.Room != t.room:
		t.note("arrival %d is seated in another room", t.arrived)
	default:
		t.tickets = append(t.tickets, ticket)
		t.advance(0)
	}
}

func (t *timeline) fillAndStart() error {
	for slot := len(t.tickets); slot < len(t.view.Seats); slot++ {
		if err := t.room.SetSlot(t.tickets[0], slot, lobby.Bot); err != nil {
			return err
		}
	}
	defer t.advance(0)
	return t.room.Start(t.tickets[0])
}

// play has each player drive, sit through ten seconds of advertisement, and press Ready.
func (t *timeline) play() error {
	for _, ticket := range t.tickets {
		var c lobby.Command
		switch set := &t.setView; {
		case set.Phase == raceset.Racing:
			t.set.Race().View(&t.raceView)
			c = raceset.Drive(player.Drive(t.set.Race().Track(), t.raceView.Tick, &t.raceView.Cars[set.Drivers[ticket.Seat].Car]))
		case set.Phase == raceset.Break && set.TimeLeft <= 18500*time.Millisecond:
			c = raceset.Back{}
		case set.Phase == raceset.Standings && set.TimeLeft <= 2*time.Second:
			c = raceset.Ready{}
		default:
			continue
		}
		if err := t.room.Do(ticket, c); err != nil {
			return err
		}
	}
	return nil
}

func (t *timeline) advance(elapsed time.Duration) {
	if t.view.StartsIn > 0 {
		elapsed = min(elapsed, t.view.StartsIn) // to note the start at its exact moment
	}
	t.now += elapsed
	events := t.room.Advance(elapsed, nil)
	t.room.View(&t.view)
	t.set.View(&t.setView)
	for _, e := range events {
		switch e.Kind {
		case lobby.Started:
			t.start = t.now
			t.note("the %v room starts", t.view.Kind)
		case lobby.Joined, lobby.Graduated:
			t.note("%s has %s", t.view.Seats[e.Seat].Name, e.Kind)
		case lobby.HostChanged:
			t.note("%s is the host, and the invite code is %s", t.view.Seats[e.Seat].Name, t.view.Code)
		case "countdown", "racing", "break", "standings":
			t.note("race %d: %s", t.setView.Number, e.Kind)
		case "banner":
			t.note("race %d: %s wins", t.setView.Number, t.setView.Results[0].Name)
		}
	}
}
