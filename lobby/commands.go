package lobby

import (
	"cmp"
	"fmt"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/names"
	"github.com/racekit-go/racekit/sim"
)

// Start asks for the game to begin: "race now". In a private room only the host may,
// and may also once a game is over.
func (r *Room) Start(t Ticket) error {
	if _, err := r.seatOf(t); err != nil {
		return err
	}
	s := &r.state
	switch {
	case s.Kind == Private && t.Seat != s.Host:
		return fmt.Errorf("lobby: %w", ErrNotHost)
	case r.startRefusal() != nil:
		return r.startRefusal()
	case s.Kind == Private && s.Phase == Finished:
		r.reopen()
	case s.Phase != Waiting:
		return fmt.Errorf("lobby: starting a room that is %v: %w", s.Phase, sim.ErrPhase)
	}
	s.Asked, s.LastActivity = true, s.Now
	r.settle()
	return nil
}

// SetSlot is the host marking a seat that no person has as [Open] or [Bot].
func (r *Room) SetSlot(t Ticket, slot int, occupant Occupant) error {
	if err := r.requireWaitingHost(t); err != nil {
		return err
	}
	s := &r.state
	if err := check.First("lobby",
		check.Range("the slot", slot, 0, len(s.Seats)-1),
		check.That(occupant == Open || occupant == Bot, "a slot is Open or Bot"),
		check.That(occupant != Bot || !r.mode.NoBots, "this mode has no bots"),
	); err != nil {
		return err
	}
	if s.Seats[slot].Occupant == Human {
		return check.First("lobby", check.Invalid("a person has slot %d", slot))
	}
	s.Seats[slot].Occupant, s.LastActivity = occupant, s.Now
	r.announce(Changed, slot)
	return nil
}

// SetListed is the host putting the room in [Lobby.Listed], or taking it out.
func (r *Room) SetListed(t Ticket, listed bool) error {
	if err := r.requireWaitingHost(t); err != nil {
		return err
	}
	r.state.Listed, r.state.LastActivity = listed, r.state.Now
	r.lobby.reindex(r)
	r.announce(Changed, NoSeat)
	return nil
}

// requireWaitingHost refuses any ticket but that of the host of a waiting room.
func (r *Room) requireWaitingHost(t Ticket) error {
	switch _, err := r.seatOf(t); {
	case err != nil:
		return err
	case t.Seat != r.state.Host:
		return fmt.Errorf("lobby: %w", ErrNotHost)
	case r.state.Phase != Waiting:
		return fmt.Errorf("lobby: arranging a room that is %v: %w", r.state.Phase, sim.ErrPhase)
	}
	return nil
}

// Do passes a player's command to the game.
func (r *Room) Do(t Ticket, c Command) error {
	if _, err := r.seatOf(t); err != nil {
		return err
	}
	return r.apply(t.Seat, c)
}

func (r *Room) apply(seat int, c Command) (err error) {
	defer func() { err = cmp.Or(err, r.err) }()
	defer r.contain()
	if c == nil {
		return check.First("lobby", check.Invalid("the Command is nil"))
	}
	hostOnly := c.HostOnly()
	if hostOnly && seat != NoSeat && seat != r.state.Host {
		return fmt.Errorf("lobby: %w", ErrNotHost)
	}
	if t, isTrack := c.(Track); isTrack {
		err = r.chooseTrack(seat, t)
	} else {
		err = r.game.Apply(seat, c)
	}
	if err != nil {
		return err
	}
	r.state.LastActivity = r.state.Now
	if seat == NoSeat && !isRoutine(c) || hostOnly {
		r.announce(Changed, NoSeat)
	}
	return nil
}

func isRoutine(c Command) bool {
	routine, ok := c.(interface{ Routine() bool })
	return ok && routine.Routine()
}

// Player returns who has a ticket's seat.
func (r *Room) Player(t Ticket) (Player, error) {
	s, err := r.seatOf(t)
	if err != nil {
		return Player{}, err
	}
	return s.player(), nil
}

// SetName gives a ticket's player a saved name, to race under after [Lobby.PlayAgain]. This room's seat keeps its own.
func (r *Room) SetName(t Ticket, name string) error {
	s, err := r.seatOf(t)
	if err != nil {
		return err
	}
	if name == "" {
		return names.ErrEmpty
	}
	name, err = names.Clean(name)
	if err != nil {
		return fmt.Errorf("lobby: %w", err)
	}
	s.Player.Name = name
	s.Player.Rookie = false
	r.state.LastActivity = r.state.Now
	return nil
}
