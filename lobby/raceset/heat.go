package raceset

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/racekit-go/racekit/ai"
	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/ration"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
)

// Heat runs one race at a time in a room. It takes the players' commands, has each car's
// Driver cover for a player who is away, and turns elapsed time into steps. An engine's car has no Driver,
// and waits as a ghost. A [Set] embeds one.
// Embed one in a [lobby.Game] of your own, which netplay then plays as it does a set.
//
// The zero Heat has no race. Call [Heat.Seat] as the game starts, and [Heat.Run] for each race.
// [Tracks.Load] and [Config.Parts] give what a race is built from.
type Heat struct {
	state  heatState
	race   *race.Race
	events []race.Event
	saved  []byte
	view   race.View
	// keptBytes is the size of the replays that the game keeps of its earlier races.
	keptBytes int
	amendable bool // see AllowAmendments
}

type heatState struct {
	Drivers   []driver // by seat
	Grid      []int    // the seats, in the order of the race's cars
	Authority Authority
	// Spare is time not yet spent, in sixtieths of a nanosecond so that ticks divide it exactly.
	Spare   int64
	Tick    sim.Tick // since the seats were taken
	Pending []lobby.Event

	Recording recording
	Counting  counting `since:"3"`
	// Converted is set if an earlier release began the game. See oldheat.go.
	Converted bool `since:"3"`

	Races      int               `since:"3"` // that have been put on
	Violations []lobby.Violation `since:"3"`
	Lenient    bool              `since:"3"`
	Duty       duty              `since:"3"`
	Halted     bool              `since:"3"` // an engine's cars are parked for a red flag
}

type driver struct {
	lobby.Seat
	Level       ai.Level // of a set's AI
	Car         int
	Back, Ready bool     // for a set's next race
	Release     sim.Tick // the end of a countdown of its own
	// Own and Covered are how far it has got with its player and without.
	Own, Covered lapParts
	Done         bool // with this race
	// Counted is how far round the race its car was when those were last added to.
	Counted lapParts `since:"3"`
	// Heard is when a bot that an engine simulates was last reported or handed over, and Reporter the seat that last reported it.
	Heard    sim.Tick `since:"3"`
	Reporter int      `since:"3"`
	Cheated  bool     `since:"3"` // it has been disqualified for a serious violation
	Deserted bool     `since:"3"` // its player was away when its car was last racing
	Skill    int16    `since:"3"` // at which a set's AI drives the car, or zero if the room is not matched by skill

	quiet sim.Tick `codec:"-"` // by which its rule commands so far are paid for
}

// ration counts one rule command against the driver's rate, or refuses it. Each costs a copy of the race, and stays in its replay.
func (d *driver) ration(now sim.Tick) error {
	interval := sim.Ticks(ration.RuleCommandInterval)
	debt, wait := ration.Charge(d.quiet-now, interval, ration.RuleCommandBurst*interval)
	if wait > 0 {
		return fmt.Errorf("raceset: %w", lobby.ErrTooOften)
	}
	d.quiet = now + debt
	return nil
}

func (d *driver) connected() bool { return d.Occupant == lobby.Human && d.Presence == lobby.Connected }

// Seat starts afresh with a game's seats, and no race.
func (h *Heat) Seat(seats []lobby.Seat, authority Authority) {
	h.endRecording()
	*h = Heat{state: heatState{Authority: authority, Recording: h.state.Recording, Counting: everySession}}
	for _, seat := range seats {
		d := newDriver(seat)
		if seat.Role == Simulator && authority == Engine {
			d.Role = Simulator
		}
		h.state.Drivers = append(h.state.Drivers, d)
	}
}

// Adopt takes a config's Bots and Lenient, which are then saved with the heat. Call it after [Heat.Seat].
func (h *Heat) Adopt(config Config) {
	h.state.Duty.Bots = min(config.Bots, StudioBots)
	h.state.Lenient = config.Lenient
}

func newDriver(seat lobby.Seat) driver {
	// The room saves the rest, which no race needs.
	seat.Role = ""
	seat.Loadout = lobby.Loadout{Vehicle: seat.Loadout.Vehicle, Class: seat.Loadout.Class}
	return driver{Seat: seat, Car: race.NoCar}
}

// Run puts a new race on, in place of any other. The grid has the seat of each of its cars, or
// [lobby.NoSeat] for a car that is nobody's. Give a person's car a Driver too, for when they are away.
func (h *Heat) Run(r *race.Race, grid []int) error {
	t := &h.state
	if err := checkGrid(r, grid, len(t.Drivers)); err != nil {
		return err
	}
	h.countDriving()
	if r != h.race {
		h.endRecording()
		t.Recording.Ended = false
	}
	h.race = r
	h.events = h.events[:0]
	t.Grid = slices.Clone(grid)
	for seat := range t.Drivers {
		d := &t.Drivers[seat]
		d.Car = slices.Index(grid, seat)
		d.Done = false
		d.Release = 0
	}
	t.Races++
	t.followVehicles(r.Specs())
	t.Halted = h.halted()
	h.giveCars()
	h.settleDuty()
	h.beginCounting()
	h.announce(Countdown)
	return nil
}

// giveCars hands every car to whoever should have it now.
func (h *Heat) giveCars() {
	for _, seat := range h.state.Grid {
		if seat != lobby.NoSeat {
			h.giveCar(&h.state.Drivers[seat])
		}
	}
	h.giveBots()
}

func checkGrid(r *race.Race, grid []int, seats int) error {
	err := check.That(r != nil && len(r.Specs()) == len(grid), "the Race is nil, or the grid is not of its cars")
	for car, seat := range grid {
		err = cmp.Or(err,
			check.Range("a seat on the grid", seat, lobby.NoSeat, seats-1),
			check.That(seat == lobby.NoSeat || slices.Index(grid, seat) == car, "a seat is on the grid twice"),
		)
	}
	return check.First("raceset", err)
}

// Race returns the latest race, or nil before the first. It is for reading: its view, results and replay.
func (h *Heat) Race() *race.Race { return h.race }

// RaceEvents appends the race's own events since the last call, such as laps, contacts
// and the shoves that owners must be told of. Call it after each [lobby.Room.Advance].
func (h *Heat) RaceEvents(events []race.Event) []race.Event {
	events, h.events = append(events, h.events...), h.events[:0]
	return events
}

// Car returns a seat's car in the latest race, or [race.NoCar].
func (h *Heat) Car(seat int) int {
	if seat < 0 || seat >= len(h.state.Drivers) {
		return race.NoCar
	}
	return h.state.Drivers[seat].Car
}

// Authority says who simulates the players' cars.
func (h *Heat) Authority() Authority { return h.state.Authority }

// Conclude implements [lobby.Concluder]. A race that has had its winner runs on, as it would have
// with somebody watching, for up to two minutes more. Any other race is cut short by [race.Race.End].
func (h *Heat) Conclude() (decided bool) {
	const longestRunIn = 2 * time.Minute
	if !h.onTrack() {
		return true
	}
	h.race.View(&h.view)
	var sinceFlag time.Duration
	for i := range h.view.Cars {
		if car := &h.view.Cars[i]; car.Finished {
			decided, sinceFlag = true, max(sinceFlag, h.view.Clock-car.LapStart)
		}
	}
	if !decided || sinceFlag > longestRunIn {
		_ = h.race.End() // the race is on
	}
	return decided
}

func (h *Heat) onTrack() bool { return h.race != nil && h.race.Phase() != race.Over }

// Apply takes [Drive], [Report], [Respawn], [ForCar] and [RuleCommand], as [lobby.Game] does.
func (h *Heat) Apply(seat int, c lobby.Command) error {
	car, authority := h.Car(seat), h.state.Authority
	racing := h.onTrack() && car != race.NoCar
	switch c := c.(type) {
	case Drive:
		if racing && authority == Server {
			return h.race.SetInput(car, physics.Input(c))
		}
	case Report:
		if racing && authority != Server {
			return h.race.Report(car, race.Report(c))
		}
	case Respawn:
		if h.race != nil && car != race.NoCar {
			return h.race.Respawn(car)
		}
	case ForCar:
		return h.applyForCar(seat, c)
	case RuleCommand:
		if racing {
			if err := h.state.Drivers[seat].ration(h.state.Tick); err != nil {
				return err
			}
		}
		if racing || h.onTrack() && seat == lobby.NoSeat {
			return h.race.Command(c.Kind, car, c.Data)
		}
	default:
		return check.First("raceset", check.Invalid("%T is not one of its commands", c))
	}
	if racing {
		return fmt.Errorf("raceset: %T with %v authority: %w", c, authority, sim.ErrPhase)
	}
	return fmt.Errorf("raceset: %T from a seat that is not racing: %w", c, sim.ErrPhase)
}

// SetPresence is that of [lobby.Game].
func (h *Heat) SetPresence(seat int, p lobby.Presence) {
	t := &h.state
	if seat < 0 || seat >= len(t.Drivers) || t.Drivers[seat].Occupant != lobby.Human {
		return
	}
	h.countDriving()
	d := &t.Drivers[seat]
	switch {
	case p != lobby.Connected:
		d.Release = 0
	case d.Presence == lobby.Reconnecting && h.onTrack() && h.race.Phase() == race.Racing:
		countdown := h.race.Config().Countdown
		d.Release = t.Tick + sim.Ticks(countdown)
		h.tell(lobby.Event{Kind: OwnCountdown, To: seat, Seat: seat, Time: countdown})
	}
	d.Presence = p
	if h.onTrack() {
		h.giveCar(d)
	}
	if p == lobby.Connected && t.Duty.Taken && t.Duty.Seat == seat { // on a new connection, which has none of the bots
		h.giveBots()
	}
	h.settleDuty()
}

// giveCar hands a person's car to whoever should have it now.
func (h *Heat) giveCar(d *driver) {
	if d.Occupant != lobby.Human || d.Car == race.NoCar {
		return
	}
	h.noteDesertion(d)
	control := race.Computer
	switch {
	case d.Presence == lobby.Reconnecting || d.Release > h.state.Tick || h.state.Halted:
		control = race.Parked
	case d.connected():
		_ = h.race.Reconnect(d.Car) // the car exists
		control = [...]race.Control{Server: race.Manual, Owner: race.Remote, Engine: race.Remote}[h.state.Authority]
	case h.state.Authority == Engine:
		control = race.Parked
	}
	if h.race.SetControl(d.Car, control) != nil { // the car has no Driver
		_ = h.race.SetControl(d.Car, race.Parked)
	}
	_ = h.race.SetAwaited(d.Car, d.Presence != lobby.Left) // the car exists
}

// Advance is that of [lobby.Game]. It gives the events of [Countdown], [Racing] and [Banner] as
// a race reaches those. Its error is that of a rule that has stopped the race.
func (h *Heat) Advance(elapsed time.Duration, events []lobby.Event) ([]lobby.Event, error) {
	var err error
	h.add(elapsed)
	for err == nil && h.due() {
		err = h.step()
	}
	return h.collect(events), err
}

func (h *Heat) add(elapsed time.Duration) {
	h.state.Spare += int64(min(max(elapsed, 0), time.Hour)) * sim.TickRate
}

func (h *Heat) due() bool { return h.state.Spare >= int64(time.Second) }

// step spends one tick, and takes a step of any race that is on.
func (h *Heat) step() error {
	const keptEvents = 1024
	t := &h.state
	t.Spare -= int64(time.Second)
	t.Tick++
	if !h.onTrack() {
		return nil
	}
	if len(h.events) > keptEvents { // nobody is collecting them
		h.events = h.events[:0]
	}
	seen, racing := len(h.events), h.race.Phase() == race.Racing
	h.events = h.race.Step(h.events)
	if racing {
		h.releaseLatecomers()
		h.watchDuty()
	}
	for i := seen; i < len(h.events); i++ {
		switch e := &h.events[i]; {
		case e.Kind == race.Green:
			h.announce(Racing)
		case e.Kind == race.Ended:
			h.countDriving()
			h.announce(Banner)
		case e.Kind == race.Violated:
			h.judge(e.Car, e.Violation)
		case e.Kind == race.Ruled && e.Car == race.NoCar && h.onTrack():
			h.followFlag()
		case e.Kind == race.Finished && e.Car < len(t.Grid) && t.Grid[e.Car] != lobby.NoSeat:
			h.countDriving()
			t.Drivers[t.Grid[e.Car]].Done = true
		}
	}
	h.takeDuePiece()
	return h.race.Err()
}

// releaseLatecomers gives each player whose own countdown has ended their car.
func (h *Heat) releaseLatecomers() {
	t := &h.state
	for i := range t.Drivers {
		if d := &t.Drivers[i]; d.Release == t.Tick {
			h.giveCar(d)
		}
	}
}

func (h *Heat) announce(phase Phase) {
	h.tell(lobby.Event{Kind: lobby.EventKind(phase.String()), To: lobby.Everyone, Seat: lobby.NoSeat})
}

func (h *Heat) tell(e lobby.Event) {
	const maxPending = 4096
	if len(h.state.Pending) < maxPending {
		h.state.Pending = append(h.state.Pending, e)
	}
}

func (h *Heat) collect(events []lobby.Event) []lobby.Event {
	events, h.state.Pending = append(events, h.state.Pending...), h.state.Pending[:0]
	return events
}
