package raceset

import (
	"fmt"
	"slices"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/race/rules"
	"github.com/racekit-go/racekit/scoring"
)

// keptViolations is how many serious violations a game keeps for each seat, and how many others.
const keptViolations = 16

// Violations returns those of the game so far, for [lobby.Room.Violations]: the first 16 serious
// ones of each seat, and its first 16 others. The slice must be left as it is.
func (h *Heat) Violations() []lobby.Violation { return slices.Clip(h.state.Violations) }

// judge keeps a violation, and disqualifies the car for a serious one. That cannot wait for
// the results, as a car that raced on could end the race early for everybody, or outlast them in an elimination.
func (h *Heat) judge(car int, found scoring.Violation) {
	t := &h.state
	if car >= len(t.Grid) || t.Grid[car] == lobby.NoSeat {
		return
	}
	v := lobby.Violation{Race: t.Races, Violation: found, Seat: t.Grid[car], Reporter: t.Grid[car]}
	if bot := h.bot(car); bot != nil {
		v.Reporter = bot.Reporter
	}
	alike := 0
	for _, other := range t.Violations {
		if other.Seat == v.Seat && other.Serious == v.Serious {
			alike++
		}
	}
	if alike < keptViolations {
		t.Violations = append(t.Violations, v)
	}
	if v.Serious && !t.Lenient {
		t.Drivers[v.Seat].Cheated = true
		h.disqualify(car, v.Offence)
	}
}

// disqualify takes a car out of the race. Where there are stewards it is their ruling, which can be pardoned.
func (h *Heat) disqualify(car int, offence scoring.Offence) {
	stewards := h.stewards()
	if stewards == nil {
		_ = h.race.Retire(car) // refused if its race is over
		return
	}
	if stewards.Record(car).Disqualified {
		return
	}
	ruling := fmt.Sprintf("penalize %d disqualify %v", car, offence)
	if h.onTrack() {
		_ = h.race.Command(stewards.Model().Kind, race.NoCar, ruling) // they take it for any car
	} else {
		h.events, _ = h.race.Amend(stewards.Model().Kind, ruling, h.events)
	}
}

// stewards returns those of the race, or nil.
func (h *Heat) stewards() rules.Stewards {
	for _, rule := range h.race.Rules() {
		if stewards, ok := rule.(rules.Stewards); ok {
			return stewards
		}
	}
	return nil
}

// excludeCheats disqualifies a driver who has cheated in one of the set's races from all of them.
// A race whose places change is scored again.
func (s *Set) excludeCheats() (err error) {
	t := &s.state
	for number := 0; number < len(t.Results) && err == nil; number++ {
		var penalties []scoring.Penalty
		for _, r := range t.Results[number] {
			if !r.Disqualified && s.drivers()[s.seatOf(r.Name)].Cheated {
				penalties = append(penalties, scoring.Penalty{Name: r.Name, Disqualify: true})
			}
		}
		if penalties != nil {
			t.Points = slices.Clip(t.Points[:min(number, len(t.Points))])
			t.Results = slices.Clone(t.Results) // which views share
			t.Results[number], err = scoring.Penalize(t.Results[number], penalties...)
		}
	}
	return err
}
