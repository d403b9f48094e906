package session

import (
	"slices"

	"github.com/racekit-go/racekit/internal/units"
	"github.com/racekit-go/racekit/internal/wireform"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/scoring"
)

func (s *Session) sendState() {
	s.changed, s.told = false, s.tick
	v := &s.view
	s.room.View(v)
	state := &wire.State{
		Room: v.ID, Mode: v.Mode, Kind: v.Kind.String(), Phase: v.Phase.String(), Code: v.Code, Listed: v.Listed, Ranked: v.Ranked,
		Held: v.Held, Host: v.Host, StartsIn: v.StartsIn.Milliseconds(), Spectators: s.Spectators(), NewHostIn: v.NewHostIn.Milliseconds(),
	}
	state.Track = wireform.Track{ID: v.Track.ID, Name: v.Track.Name, Author: v.Track.Author}
	if v.Phase != lobby.Waiting {
		state.Day = v.Day.String()
	}
	for _, seat := range v.Seats {
		state.Seats = append(state.Seats, wire.Seat{
			Occupant: seat.Occupant.String(), Name: seat.Name, Colour: seat.Colour, Presence: seat.Presence.String(), Rookie: seat.Rookie,
			Role: seat.Role, Loadout: wire.Loadout(seat.Loadout),
		})
	}
	for seat := range v.Ratings {
		state.Seats[seat].Rating, state.Seats[seat].RatingChange = v.Ratings[seat], v.RatingChanges[seat]
	}
	if s.races != nil {
		state.Set = s.setState()
	}
	if s.match != nil {
		state.Match = s.matchState()
	}
	s.send(lobby.Everyone, states, &wire.Message{State: state})
}

func (s *Session) setState() *wire.Set {
	v := &s.races.setView
	s.viewSet(v)
	set := &wire.Set{Phase: "waiting", Races: v.Races, Hosted: v.Hosted, Laps: v.Options.Laps, Pace: int(units.Scaled(v.Options.Pace, 100))}
	if s.view.Phase == lobby.Waiting { // a room that has reopened has no use for its last set
		return set
	}
	set.Phase, set.Number, set.TimeLeft = v.Phase.String(), v.Number, v.TimeLeft.Milliseconds()
	for _, d := range v.Drivers {
		set.Drivers = append(set.Drivers, wire.Driver{Back: d.Back, Ready: d.Ready, Countdown: d.Countdown.Milliseconds()})
	}
	for _, line := range v.Standings {
		standing := wire.Standing{
			Seat:   slices.IndexFunc(s.view.Seats, func(seat lobby.Seat) bool { return seat.Name == line.Name }),
			Points: line.Points, Time: line.Time.Milliseconds(),
		}
		if i := slices.IndexFunc(v.Results, func(r scoring.Result) bool { return r.Name == line.Name }); i >= 0 {
			standing.BestLap = v.Results[i].BestLap.Milliseconds()
		}
		for race, score := range line.Races {
			standing.Races = append(standing.Races, wire.Score{Place: score.Place, Points: score.Points, Time: score.Time.Milliseconds(), Estimate: v.Estimated(race, line.Name)})
		}
		standing.Unearned = s.unearned(standing.Seat)
		set.Standings = append(set.Standings, standing)
	}
	return set
}

func (s *Session) scoresAsStandings() (standings []scoring.Standing) {
	for _, score := range s.room.Game().Scores() {
		if score.Seat >= 0 && score.Seat < len(s.view.Seats) {
			standings = append(standings, scoring.Standing{Name: s.view.Seats[score.Seat].Name, Points: score.Points, Time: score.Time})
		}
	}
	return standings
}

// unearned reports whether the game is over, and a seat's player did too little of it to be ranked.
func (s *Session) unearned(seat int) bool {
	if s.view.Phase != lobby.Finished || seat == lobby.NoSeat || s.view.Seats[seat].Occupant != lobby.Human {
		return false
	}
	return slices.ContainsFunc(s.room.Game().Scores(), func(score lobby.Score) bool { return score.Seat == seat && (!score.Earned || score.Unranked) })
}

// viewSet shows a game that has no view of a set as a set of one race.
func (s *Session) viewSet(v *raceset.View) {
	if game, ok := lobby.As[setViewer](s.room.Game()); ok {
		game.View(v)
		return
	}
	*v = raceset.View{Phase: raceset.Banner, Number: 1, Races: 1, Options: raceset.Options{Pace: 1}}
	for seat := range s.view.Seats {
		v.Drivers = append(v.Drivers, raceset.DriverView{Car: s.races.game.Car(seat)})
	}
	r := s.races.game.Race()
	if r != nil {
		v.Options.Laps = r.Config().Laps
	}
	switch {
	case s.view.Phase == lobby.Finished:
		v.Phase, v.Standings = raceset.Final, s.scoresAsStandings()
	case r == nil || r.Phase() == race.Over:
	case r.Phase() == race.Countdown:
		v.Phase = raceset.Countdown
	default:
		v.Phase = raceset.Racing
	}
}
