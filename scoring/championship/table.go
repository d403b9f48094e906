package championship

import (
	"cmp"
	"slices"

	"github.com/racekit-go/racekit/scoring"
)

// A field is one table's part of each event.
type field []heat

// A heat is the cars of one table in one event, winner first.
type heat struct {
	*Event
	cars []entrant
}

// An entrant is a car, with its result among those of its table and what that earned.
type entrant struct {
	*Car
	result           scoring.Result
	earned, deducted int
}

func newField(events []Event) field {
	f := make(field, len(events))
	for i := range f {
		f[i].Event = &events[i]
	}
	return f
}

func (f field) table(config Config, names map[string]string) (table Table, err error) {
	if err := f.award(config); err != nil {
		return table, err
	}
	drivers, teams := make([]scoring.Round, len(f)), make([]scoring.Round, len(f))
	teamOf := map[string]string{}
	for i, h := range f {
		drivers[i], teams[i] = h.driversRound(), h.teamsRound(config.TeamCars)
		for _, car := range h.cars {
			for _, d := range car.Drivers {
				teamOf[d.ID] = car.Team
			}
		}
	}
	table.Drivers, err = rank(config.Config, drivers)
	if err != nil {
		return table, err
	}
	for i := range table.Drivers {
		line := &table.Drivers[i]
		line.Name, line.Team = names[line.ID], teamOf[line.ID]
	}
	config.BestOf = config.TeamBestOf
	table.Teams, err = rank(config.Config, teams)
	return table, err
}

// rank orders drivers or teams, whose rounds have their cars' points as bonuses.
func rank(config scoring.Config, rounds []scoring.Round) ([]Line, error) {
	config.System = scoring.Table{0}
	standings, err := scoring.Rank(config, rounds...)
	lines := make([]Line, len(standings))
	for i, standing := range standings {
		lines[i] = Line{Standing: standing, ID: standing.Name}
	}
	return lines, err
}

// byKind is the System of a season with races and sprints.
type byKind struct{ race, sprint scoring.System }

func (k byKind) Points(r scoring.Result, round scoring.Round) int {
	if round.Sprint && k.sprint != nil {
		return k.sprint.Points(r, round)
	}
	return k.race.Points(r, round)
}

// award sets each car's points. The System sees cars, so that a shared car does not swell the field.
func (f field) award(config Config) error {
	rounds := make([]scoring.Round, len(f))
	for i, h := range f {
		rounds[i] = scoring.Round{Sprint: h.Sprint, Results: each(h.cars, func(e entrant) scoring.Result { return e.result })}
	}
	standings, err := scoring.Rank(scoring.Config{System: byKind{config.System, config.Sprint}}, rounds...)
	if err != nil {
		return err
	}
	scores := make(map[string][]scoring.Score, len(standings))
	for _, s := range standings {
		scores[s.Name] = s.Races
	}
	for event, h := range f {
		bonuses := h.bonuses(config)
		for i := range h.cars {
			car := &h.cars[i]
			bonus := bonuses[car.Name]
			for _, ruling := range car.Rulings {
				bonus += max(ruling.Points, 0)
				car.deducted += max(-ruling.Points, 0)
			}
			if !car.Disqualified {
				car.earned = scores[car.Name][event].Points + bonus
			}
			car.Points = car.earned - car.deducted
		}
	}
	return nil
}

// bonuses returns the points for pole and the fastest lap, by car. Of equal laps, the better placed car's is the fastest.
func (h heat) bonuses(config Config) map[string]int {
	if h.Sprint {
		return nil
	}
	bonuses := make(map[string]int, len(h.cars))
	var fastest scoring.Result
	for _, car := range h.cars {
		bonuses[car.Name] = 0
		if car.BestLap > 0 && !car.Disqualified && (fastest.BestLap == 0 || car.BestLap < fastest.BestLap) {
			fastest = car.result
		}
	}
	if config.FastestLapPlaces == 0 || !fastest.NotClassified && fastest.Place <= config.FastestLapPlaces {
		bonuses[fastest.Name] += config.FastestLapPoints
	}
	for _, name := range h.Qualifying {
		if _, inTable := bonuses[name]; inTable {
			bonuses[name] += config.PolePoints
			break
		}
	}
	return bonuses
}

func (h heat) newRound() scoring.Round {
	return scoring.Round{Sprint: h.Sprint, Bonus: map[string]int{}, Deduction: map[string]int{}}
}

// driversRound gives each driver the result and the points of the car.
func (h heat) driversRound() scoring.Round {
	round := h.newRound()
	for _, car := range h.cars {
		for _, d := range car.Drivers {
			car.result.Name = d.ID
			round.Results = append(round.Results, car.result)
			round.Bonus[d.ID], round.Deduction[d.ID] = car.earned, car.deducted
		}
	}
	return round
}

// teamsRound gives each team its best car's result, the points of the cars that count, and the deductions of them all.
func (h heat) teamsRound(counted int) scoring.Round {
	round := h.newRound()
	var best []entrant
	earned := map[string][]int{}
	for _, car := range h.cars {
		if car.Team == "" {
			continue
		}
		if earned[car.Team] == nil {
			best = append(best, car)
		}
		earned[car.Team] = append(earned[car.Team], car.earned)
		round.Deduction[car.Team] += car.deducted
	}
	place := 0
	for i, car := range best {
		if i == 0 || car.Place != best[i-1].Place {
			place = i + 1
		}
		own := earned[car.Team]
		slices.SortFunc(own, func(a, b int) int { return cmp.Compare(b, a) })
		for _, points := range own[:min(cmp.Or(counted, len(own)), len(own))] {
			round.Bonus[car.Team] += points
		}
		car.result.Name, car.result.Place = car.Team, place
		round.Results = append(round.Results, car.result)
	}
	return round
}
