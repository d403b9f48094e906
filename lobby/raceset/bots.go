package raceset

import (
	"fmt"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
)

// Bots says who simulates the bots, where an engine simulates the cars.
type Bots uint8

const (
	// NoBots leaves the seats that no person has empty.
	NoBots Bots = iota
	// ClientBots gives them to one of the room's clients, and to the next when that one goes or stops reporting.
	// A [Simulator] comes before any player.
	ClientBots
	// StudioBots gives them only to a [Simulator]. In a game that has none, your server reports them, as [lobby.NoSeat].
	StudioBots
)

// Simulator is the Role of a process of your own that takes a seat to simulate the bots. It has no car and no score.
const Simulator = "simulator"

// patience is how long a racing bot may go unreported before the next client is given the bots.
const patience = 3 * sim.TickRate

// ForCar is a [Report] or a [Respawn] for a car by its number. It is refused from any seat but the car's [Heat.Simulator].
type ForCar struct {
	Car     int
	Command lobby.Command
}

// HostOnly implements [lobby.Command].
func (ForCar) HostOnly() bool { return false }

// Routine keeps the command from calling for a new view and a checkpoint. See [lobby.Command].
func (ForCar) Routine() bool { return true }

// duty is who simulates the bots.
type duty struct {
	Bots  Bots
	Taken bool // by the Seat; without a Simulator, StudioBots are taken by NoSeat
	Seat  int
}

// Appoint makes a [Simulator] of a person who has come by [Heat.Reseat].
func (h *Heat) Appoint(seat int) {
	if seat >= 0 && seat < len(h.state.Drivers) && h.state.Authority == Engine {
		h.state.Drivers[seat].Role = Simulator
		h.settleDuty()
	}
}

// Simulator returns the seat that reports a car of the latest race. It is [lobby.NoSeat] if no seat does just now.
func (h *Heat) Simulator(car int) (seat int) {
	t := &h.state
	if car < 0 || car >= len(t.Grid) || t.Grid[car] == lobby.NoSeat || t.Authority == Server {
		return lobby.NoSeat
	}
	switch d := &t.Drivers[t.Grid[car]]; {
	case d.connected():
		return t.Grid[car]
	case d.Occupant == lobby.Bot && t.Duty.Taken:
		return t.Duty.Seat
	}
	return lobby.NoSeat
}

// bot returns the driver of a car that is a bot's, or nil.
func (h *Heat) bot(car int) *driver {
	t := &h.state
	if car < 0 || car >= len(t.Grid) || t.Grid[car] == lobby.NoSeat || t.Drivers[t.Grid[car]].Occupant != lobby.Bot {
		return nil
	}
	return &t.Drivers[t.Grid[car]]
}

// applyForCar carries out a command for a seat's own car, or for a bot that the seat simulates.
func (h *Heat) applyForCar(seat int, c ForCar) error {
	report, isReport := c.Command.(Report)
	if _, isRespawn := c.Command.(Respawn); !isReport && !isRespawn {
		return check.First("raceset", check.Invalid("ForCar takes a Report or a Respawn, and not %T", c.Command))
	}
	if c.Car == h.Car(seat) {
		return h.Apply(seat, c.Command)
	}
	bot, duty := h.bot(c.Car), h.state.Duty
	switch {
	case bot == nil || !h.onTrack() || !duty.Taken || duty.Seat != seat:
		return fmt.Errorf("raceset: seat %d does not simulate car %d: %w", seat, c.Car, sim.ErrPhase)
	case isReport:
		bot.Heard, bot.Reporter = h.state.Tick, seat
		return h.race.Report(c.Car, race.Report(report))
	}
	return h.race.Respawn(c.Car)
}

// claim ranks a driver for the duty: the higher the better, and 0 for one who cannot have it.
func (d *driver) claim(bots Bots) int {
	switch {
	case !d.connected() || bots == NoBots:
		return 0
	case d.Role == Simulator:
		return 2
	case bots == ClientBots:
		return 1
	}
	return 0
}

// settleDuty gives the bots to the first seat with the best claim, unless the seat that has them has as good a one.
func (h *Heat) settleDuty() {
	t := &h.state
	next, best := duty{Bots: t.Duty.Bots}, 0
	hasSimulator := false
	for seat := range t.Drivers {
		d := &t.Drivers[seat]
		hasSimulator = hasSimulator || d.Role == Simulator
		if claim := d.claim(next.Bots); claim > best || claim == best && claim > 0 && t.Duty.Taken && seat == t.Duty.Seat {
			best = claim
			next.Taken, next.Seat = true, seat
		}
	}
	if next.Bots == StudioBots && !hasSimulator {
		next.Taken, next.Seat = true, lobby.NoSeat
	}
	if next != t.Duty {
		t.Duty = next
		h.giveBots()
	}
}

// watchDuty passes the bots on if one of them has gone unreported for too long, and another seat can have them.
func (h *Heat) watchDuty() {
	t := &h.state
	if !t.Duty.Taken || t.Duty.Seat == lobby.NoSeat || t.Tick%(sim.TickRate/2) != 0 || !h.botIsNeglected() {
		return
	}
	for i := 1; i < len(t.Drivers); i++ {
		if seat := (t.Duty.Seat + i) % len(t.Drivers); t.Drivers[seat].claim(t.Duty.Bots) > 0 {
			t.Duty.Seat = seat
			h.giveBots()
			return
		}
	}
}

func (h *Heat) botIsNeglected() bool {
	viewed := false
	for car := range h.state.Grid {
		bot := h.bot(car)
		if bot == nil || h.state.Tick < bot.Heard+patience {
			continue
		}
		if !viewed {
			h.race.View(&h.view)
			viewed = true
		}
		if c := &h.view.Cars[car]; c.Control == race.Remote && !c.Finished && !c.Retired && c.Elapsed >= sim.Tick(patience).Duration() {
			return true
		}
	}
	return false
}

// giveBots hands every bot afresh to whoever has the duty. With nobody, they wait as ghosts.
func (h *Heat) giveBots() {
	if h.state.Authority != Engine || !h.onTrack() {
		return
	}
	control := race.Parked
	if h.state.Duty.Taken && !h.state.Halted {
		control = race.Remote
	}
	for car := range h.state.Grid {
		if bot := h.bot(car); bot != nil {
			bot.Heard = h.state.Tick
			_ = h.race.Reconnect(car) // the car exists
			_ = h.race.SetControl(car, control)
		}
	}
}
