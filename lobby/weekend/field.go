package weekend

import (
	"slices"

	"github.com/racekit-go/racekit/ai"
	"github.com/racekit-go/racekit/internal/names"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/race"
)

// The roles of the players who may give an admin's commands.
const (
	Admin    = "admin"
	Official = "official" // has no car
)

// none stands for a car that a seat lacks.
const none = -1

type seat struct {
	Car   int // of the weekend's, which it may share
	Admin bool
	Left  bool

	Player string `since:"3"` // the id of its person
}

// car is an entry for the whole weekend.
type car struct {
	Name, Team     string
	Vehicle, Class string
	Human          bool
	Level          ai.Level
	Seat, Relief   int // who drives it, and who is to take over at the next stop
	Grid           int // its place at the start of the session, from 1

	Sectors   sectorTimes `since:"3"`
	Withdrawn bool        `since:"3"` // a bot's, which has given way to a person
	Trail     trail       `since:"3"`
	Called    bool        `since:"3"` // into the pits, for its Relief
	// GridPenalty is how many places it dropped for this session, and NextGridPenalty how many it will for the next race.
	GridPenalty, NextGridPenalty int `since:"3"`
}

func (w *Weekend) enterField(field lobby.Field) {
	s, bots := &w.state, 0
	s.Seats = slices.Repeat([]seat{{Car: none}}, len(field.Seats))
	for i, who := range field.Seats { // people first, as bots must not take their places on a short grid
		if who.Occupant == lobby.Human {
			p := field.Players[i]
			p.Name = who.Name
			w.enterPlayer(i, p)
		}
	}
	for i, who := range field.Seats {
		if who.Occupant == lobby.Bot {
			w.enterCar(i, car{Name: who.Name, Vehicle: who.Loadout.Vehicle, Level: ai.Roster(bots).Level})
			bots++
		}
	}
}

// enterPlayer gives a person their team's car or a new one, and reports whether it is new.
func (w *Weekend) enterPlayer(i int, p lobby.Player) bool {
	s, team := &w.state, w.teamOf(p)
	s.Seats[i] = seat{Car: w.carOfTeam(team), Admin: p.Role == Admin || p.Role == Official, Player: p.ID}
	if !w.drives(p) || s.Seats[i].Car != none {
		return false
	}
	name, err := names.Clean(team)
	if team == "" || err != nil {
		name = p.Name
	}
	return w.enterCar(i, car{Name: name, Team: team, Vehicle: p.Loadout.Vehicle, Human: true, Level: ai.Medium})
}

// enterCar adds a seat's car, and reports whether the grid had room for it.
func (w *Weekend) enterCar(i int, c car) bool {
	s := &w.state
	if w.full() {
		return false
	}
	var taken []string
	for _, other := range s.Cars {
		taken = append(taken, other.Name)
	}
	c.Name = names.Distinct(c.Name, taken)
	c.Class = w.config.choice(c.Vehicle).Class
	c.Seat, c.Relief = i, lobby.NoSeat
	s.Seats[i].Car = len(s.Cars)
	s.Cars = append(s.Cars, c)
	return true
}

func (w *Weekend) full() bool {
	places := min(MaxCars, w.track.GridSize())
	for _, c := range w.state.Cars {
		if !c.Withdrawn {
			places--
		}
	}
	return places <= 0
}

// drives reports whether a player's role comes with a car.
func (w *Weekend) drives(p lobby.Player) bool {
	return p.Role != Official && (p.Role != raceset.Simulator || w.Authority() != raceset.Engine)
}

func (w *Weekend) teamOf(p lobby.Player) string {
	if w.config.Team == nil || !w.drives(p) {
		return ""
	}
	return w.config.Team(p)
}

func (w *Weekend) carOfTeam(team string) int {
	return slices.IndexFunc(w.state.Cars, func(c car) bool { return team != "" && c.Team == team })
}

// Admits implements [lobby.Doorkeeper]. A new car may come while a practice or a qualifying is
// on or still to come. An official, a driver of a team that has a car, or a player who has left, may come at any time.
func (w *Weekend) Admits(p lobby.Player) bool {
	s := &w.state
	if s.Phase == Waiting || s.Phase == Over {
		return false
	}
	left := s.Sessions[s.Number:]
	if s.Phase == Break {
		left = left[1:]
	}
	hasPlace := len(left) > 0 && left[0].Kind != Race && (!w.full() || w.spareCar() != none)
	return !w.drives(p) || w.hasSeat(p.ID) || w.carOfTeam(w.teamOf(p)) != none || hasPlace
}

// Arrive implements [lobby.Usher].
func (w *Weekend) Arrive(i int, p lobby.Player) {
	s := &w.state
	if s.Phase == Waiting || s.Phase == Over || w.Reseat(i) != nil {
		return
	}
	w.makeWay(i, p)
	if p.Role == raceset.Simulator {
		w.Appoint(i)
	}
	if w.enterPlayer(i, p) && s.Phase == OnTrack && w.session().Kind != Race {
		_ = w.sendOut(s.Seats[i].Car) // if a rule takes no late car, it waits for the next session
	}
	if s.Seats[i].Car != none {
		w.findRelief(s.Seats[i].Car)
	}
}

// Depart implements [lobby.Usher].
func (*Weekend) Depart(int) {}

// sendOut adds a car to the session that is on.
func (w *Weekend) sendOut(index int) error {
	s, c := &w.state, &w.state.Cars[index]
	parts, err := w.parts([]int{index})
	if err != nil {
		return err
	}
	if err := addDrivers(parts.Entries, parts); err != nil {
		return err
	}
	if err := w.Race().Enter(parts.Entries[0]); err != nil {
		return err
	}
	s.Field = append(s.Field, index)
	c.Grid = len(s.Field)
	w.tower = cachedTower{}
	return w.Hand(len(s.Field)-1, c.Seat)
}

// leave notes that a player has gone, and has a teammate take their car over as if by [Swap].
func (w *Weekend) leave(i int) {
	s := &w.state
	if i < 0 || i >= len(s.Seats) || s.Seats[i].Car == none {
		return
	}
	s.Seats[i].Left = true
	if c := &s.Cars[s.Seats[i].Car]; c.Relief == i {
		c.Relief = lobby.NoSeat
	}
	w.findRelief(s.Seats[i].Car)
}

// findRelief gives a car whose driver has left to the first of its team who has not, unless another has asked for it.
func (w *Weekend) findRelief(index int) {
	s, c := &w.state, &w.state.Cars[index]
	mate := slices.IndexFunc(s.Seats, func(who seat) bool { return who.Car == index && !who.Left })
	if s.Seats[c.Seat].Left && c.Relief == lobby.NoSeat && mate >= 0 {
		_ = w.swap(mate) // the seat shares the car
	}
}

// relieve gives a car of the race to the driver who is waiting for it, if one is.
func (w *Weekend) relieve(number int) error {
	c := &w.state.Cars[w.state.Field[number]]
	if c.Relief == lobby.NoSeat || w.Race().Phase() == race.Over {
		return nil
	}
	c.Seat, c.Relief = c.Relief, lobby.NoSeat
	w.tower = cachedTower{}
	return w.Hand(number, c.Seat)
}
