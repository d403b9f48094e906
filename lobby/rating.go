package lobby

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/racekit-go/racekit/internal/matching"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/scoring/rating"
	"github.com/racekit-go/racekit/sim"
)

// excuseAbsentees is for the start of a game. Whoever misses all of it has not quit it.
func (r *Room) excuseAbsentees() {
	s := &r.state
	s.Excused = nil
	for i := range s.Seats {
		if s.Seats[i].held() {
			s.Excused = append(s.Excused, i)
		}
	}
}

// markQuitters sets Quit in a rated result's scores.
func (r *Room) markQuitters(result *Result) {
	if !result.Rated {
		return
	}
	for i := range result.Scores {
		score := &result.Scores[i]
		if score.Seat >= 0 && score.Seat < len(r.state.Seats) {
			score.Quit = r.hasQuit(*score, result.Abandoned)
		}
	}
}

// hasQuit reports whether a person is to blame for not finishing. Nobody is blamed for what the server did.
func (r *Room) hasQuit(score Score, abandoned bool) bool {
	person := &r.state.Seats[score.Seat]
	switch {
	case person.Occupant != Human || slices.Contains(r.state.Excused, score.Seat):
		return false
	case abandoned:
		return r.err == nil && (person.left() || r.count((*seat).connected) == 0)
	case !score.Earned || score.Unranked: // or a player who was losing could choose to go unrated
		return true
	}
	game, ok := ability[interface{ Deserted(seat int) bool }](r)
	return ok && !person.connected() && game.Deserted(score.Seat)
}

// Rating returns a Rated result as a match for [rating.Ladder.Record], with its final standings as the one race. It
// leaves out people with no id, bots with no Skill, and anybody who did not earn a score and is not to blame.
func (result *Result) Rating() rating.Match {
	match := rating.Match{
		ID: result.Match, At: time.UnixMilli(result.EndedAt), Abandoned: result.Abandoned,
		AI: map[string]float64{}, Names: map[string]string{},
	}
	scores := slices.Clone(result.Scores)
	slices.SortStableFunc(scores, func(a, b Score) int { return cmp.Compare(b.Points, a.Points) })
	var race []scoring.Result
	seen, place := map[int]bool{}, 0
	for i, score := range scores {
		if i == 0 || score.Points != scores[i-1].Points || score.Time != scores[i-1].Time {
			place = i + 1
		}
		if score.Seat < 0 || score.Seat >= min(len(result.Seats), len(result.Players)) || seen[score.Seat] {
			continue
		}
		seen[score.Seat] = true
		line := scoring.Result{Class: result.classOf(score.Seat), Place: place, Retired: score.Quit}
		earned := result.Abandoned || score.Earned && !score.Unranked
		switch p := result.Players[score.Seat]; {
		case result.Seats[score.Seat].Occupant == Bot && score.Skill != 0:
			line.Name = result.botID(score.Seat)
			match.AI[line.Name] = float64(min(max(score.Skill, -matching.MaxSkill), matching.MaxSkill))
		case p.ID != "" && (earned || score.Quit):
			line.Name, line.Disqualified = p.ID, result.cheated(score)
			match.Names[p.ID] = p.Name
		default:
			continue
		}
		race = append(race, line)
	}
	match.Races = [][]scoring.Result{race}
	return match
}

// cheated reports whether a serious violation has cost a score its standing.
func (result *Result) cheated(score Score) bool {
	isOwn := func(v Violation) bool { return v.Serious && v.Seat == score.Seat }
	return (score.Unranked || !score.Earned && !result.Abandoned) && slices.ContainsFunc(result.Violations, isOwn)
}

// classOf returns the class that a seat's car raced in. That of its loadout may be only the player's word.
func (result *Result) classOf(seat int) string {
	name := result.Seats[seat].Name
	if seat < len(result.Cars) {
		name = result.Cars[seat]
	}
	for _, race := range result.Races {
		if i := slices.IndexFunc(race, func(r scoring.Result) bool { return r.Name == name }); i >= 0 {
			return race[i].Class
		}
	}
	return ""
}

// botID returns a name for a seat's bot that is no player's id.
func (result *Result) botID(seat int) string {
	id := "bot " + strconv.Itoa(seat)
	for slices.ContainsFunc(result.Players, func(p Player) bool { return p.ID == id }) {
		id += "+"
	}
	return id
}

// ShowRatings tells a finished room what its game did to its players' ratings. The room's [View] then
// has them, and [Lobby.PlayAgain] matches each player by the new rating.
func (r *Room) ShowRatings(changes []rating.Change) {
	s := &r.state
	if s.Phase != Finished {
		return
	}
	s.Ratings = make([]shownRating, len(s.Seats))
	for _, c := range changes {
		if seat := r.seatWhere(c.Player, func(*seat) bool { return true }); seat != NoSeat {
			s.Ratings[seat] = shownRating{Points: c.After.Points(), Change: c.After.Points() - c.Before.Points()}
			s.Seats[seat].Player.Skill = int(math.Round(sim.Clamp(c.After.Value, -matching.MaxSkill, matching.MaxSkill)))
		}
	}
	r.announce(Changed, NoSeat)
}

type shownRating struct{ Points, Change int }
