package main

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"

	"github.com/racekit-go/racekit/internal/names"
	"github.com/racekit-go/racekit/internal/table"
	"github.com/racekit-go/racekit/scoring"
)

const (
	maxPoints  = 1000 // for one result
	maxPlace   = 1000
	maxRounds  = 1000
	maxDrivers = 3000

	// surelyScores is the last place that has points in every usual table. Behind it, a bonus can leave an honest gap.
	surelyScores = 6
)

func inPoints(units int) float64 { return float64(units) / point }

func fromPoints(points float64) (units int, ok bool) {
	return int(math.Round(points * point)), math.Abs(points) <= maxPoints
}

// A season is a file's results, as package scoring takes them.
type season struct {
	rounds    []scoring.Round
	names     map[string]string // to show, by the Name in the rounds; none for a car that stays out of the table
	hasPoints bool
	warnings  []string
}

func readSeason(r io.Reader) (*season, error) {
	lines, hasPoints, err := readLines(r)
	if err != nil {
		return nil, err
	}
	s := &season{names: map[string]string{}, hasPoints: hasPoints}
	if err := s.identify(lines); err != nil {
		return nil, err
	}
	var races [][]line
	for _, l := range lines {
		if l.race == len(races) {
			races = append(races, nil)
		}
		races[l.race] = append(races[l.race], l)
	}
	for _, race := range races {
		round, err := roundOf(race)
		if err != nil {
			return nil, err
		}
		s.rounds = append(s.rounds, round)
	}
	return s, nil
}

// identify gives each line the id of its driver. Without one in the file, that is the name in its usual spelling.
func (s *season) identify(lines []line) error {
	written := make([]string, len(lines))
	for i, l := range lines {
		written[i] = cmp.Or(l.id, l.name)
	}
	metInARace := func(spellings [][]int) bool {
		spellingIn := map[int]int{}
		for spelling, rows := range spellings {
			for _, row := range rows {
				if other, raced := spellingIn[lines[row].race]; raced && other != spelling {
					return true
				}
				spellingIn[lines[row].race] = spelling
			}
		}
		return false
	}
	for i, id := range names.Unify(written, metInARace) {
		l := &lines[i]
		if id == "" {
			return l.row.Invalid("the driver is missing")
		}
		s.names[id] = id
		if l.id != "" {
			s.names[id] = cmp.Or(names.Tidy(l.name), id)
		}
		l.id = id
		if len(s.names) > maxDrivers {
			return l.row.Invalid("there are more than %d drivers", maxDrivers)
		}
	}
	like := map[string]string{}
	for _, id := range slices.Sorted(maps.Keys(s.names)) {
		letters := table.Spelling(id)
		if other, taken := like[letters]; taken && letters != "" {
			s.warnings = append(s.warnings, fmt.Sprintf("%q and %q are counted as two drivers.", other, id))
		}
		like[letters] = id
	}
	return nil
}

// exclude takes a driver out of the table. The results stand, so nobody moves up in a race.
func (s *season) exclude(name string) error {
	for _, id := range slices.Sorted(maps.Keys(s.names)) {
		if names.Alike(id, name) || names.Alike(s.names[id], name) {
			delete(s.names, id)
			return nil
		}
	}
	return fmt.Errorf("there is no driver %q to exclude", name)
}

// roundOf makes a round of one race's lines. Those without a number follow the rest, in the order of the file.
func roundOf(lines []line) (scoring.Round, error) {
	round := scoring.Round{Sprint: lines[0].sprint, Bonus: map[string]int{}, Deduction: map[string]int{}}
	last := slices.MaxFunc(lines, func(a, b line) int { return cmp.Compare(a.result.Place, b.result.Place) }).result.Place
	lastScorer := 0
	for _, l := range lines {
		if l.points > 0 {
			lastScorer = max(lastScorer, l.result.Place)
		}
	}
	lineOf := map[string]int{}
	for _, l := range lines {
		if l.noPoints && l.result.Place > 0 && l.result.Place < lastScorer && l.result.Place <= surelyScores {
			return round, l.row.Invalid("points is missing, though place %d has some; write 0 for none", lastScorer)
		}
		if lineOf[l.id] != 0 {
			return round, l.row.Invalid("%.40q is in this race on line %d too; give each race its own event, and namesakes a column \"driver id\"",
				l.id, lineOf[l.id])
		}
		lineOf[l.id] = l.row.Line
		l.result.Name = l.id
		if l.result.Place == 0 {
			last++
			l.result.Place = last
		}
		round.Results = append(round.Results, l.result)
		round.Bonus[l.id], round.Deduction[l.id] = max(l.points, 0), max(-l.points, 0)
	}
	// A file may list only some of a field, and a race needs as many cars as places.
	for n := range last - len(lines) {
		round.Results = append(round.Results, scoring.Result{Name: fmt.Sprint("\x00", n), Place: last, DidNotStart: true})
	}
	return round, nil
}
