package raceset

import (
	"slices"
	"time"

	"github.com/racekit-go/racekit/ai"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/scoring"
)

// View is a set at one moment. Nothing in it will change, but its results and
// standings are shared with the set, and must be left as they are.
type View struct {
	Phase   Phase
	Hosted  bool
	Options Options
	Number  int // of the race, from 1
	Races   int
	// TimeLeft is the most that is left of a banner, a break or the standings.
	TimeLeft time.Duration
	Drivers  []DriverView // by seat

	Results   []scoring.Result // of the last race to end
	Standings []scoring.Standing

	all [][]scoring.Result
}

// Estimated reports whether a driver's time in a race of the set, from 0, is an estimate, as the car did not finish.
func (v *View) Estimated(race int, name string) bool {
	return race >= 0 && race < len(v.all) && slices.ContainsFunc(v.all[race], func(r scoring.Result) bool { return r.Name == name && !r.Finished })
}

// DriverView is one seat in a [View].
type DriverView struct {
	Car         int // in the race, or [race.NoCar] for an empty seat
	Back, Ready bool
	Countdown   time.Duration // left of its own
}

// View fills v, reusing its slice of drivers.
func (s *Set) View(v *View) {
	t := &s.state
	*v = View{
		Phase: t.Phase, Hosted: s.config.Hosted, Options: t.Options,
		Number: t.Number, Races: t.Terms.Races, Drivers: v.Drivers[:0], Standings: s.standings, all: t.Results,
	}
	if s.running() && s.race != nil {
		v.Options.Laps = s.race.Config().Laps
	} else if !t.Chosen {
		v.Options.Laps = s.config.Race.Laps
	}
	if len(t.Results) > 0 {
		v.Results = t.Results[len(t.Results)-1]
	}
	now := s.Heat.state.Tick
	if t.Phase > Racing {
		v.TimeLeft = max(t.Until-now, 0).Duration()
	}
	for i := range s.drivers() {
		d := &s.drivers()[i]
		v.Drivers = append(v.Drivers, DriverView{d.Car, d.Back, d.Ready, max(d.Release-now, 0).Duration()})
	}
}

// Level returns how good a seat's bot is, or the AI that covers for its player. It is not for players to see.
func (s *Set) Level(seat int) (level ai.Level, ok bool) {
	if seat < 0 || seat >= len(s.drivers()) {
		return 0, false
	}
	return s.drivers()[seat].Level, s.drivers()[seat].Occupant != lobby.Open
}
