package rating

import (
	"cmp"
	"math"
	"slices"

	"github.com/racekit-go/racekit/scoring"
)

// aiHeadroom is how far above the strongest AI driver of a race the AI can lift a player.
const aiHeadroom = 200

// conduct orders drivers before their places do.
type conduct uint8

const (
	stayed conduct = iota
	quit
	cheated
)

func (m Match) conductOf(r scoring.Result) conduct {
	switch {
	case r.Disqualified || r.Violations.Serious > 0:
		return cheated
	case r.Retired:
		return quit
	case (r.NotClassified || r.DidNotStart) && !m.Abandoned: // which may have left no time to do more
		return quit
	}
	return stayed
}

// A driver is one car of a race, with its rating from before the start.
type driver struct {
	name, class string
	conduct     conduct
	place       int
	isAI        bool
	rating      Rating
}

// compare is negative if d did better than a rival.
func (d driver) compare(rival driver) int {
	return cmp.Or(cmp.Compare(d.conduct, rival.conduct), cmp.Compare(d.place, rival.place))
}

// A field is a race's drivers. They are sorted, so that the order of the results changes no bit of a rating.
type field []driver

func (m Match) fieldOf(race []scoring.Result, ratings map[string]Rating) field {
	f := make(field, len(race))
	for i, r := range race {
		f[i] = driver{name: r.Name, class: r.Class, conduct: m.conductOf(r), place: r.Place, rating: ratings[r.Name]}
		if value, isAI := m.AI[r.Name]; isAI {
			f[i].isAI = true
			f[i].rating = Rating{Value: value}
		}
	}
	slices.SortFunc(f, func(a, b driver) int { return cmp.Or(a.compare(b), cmp.Compare(a.name, b.name)) })
	return f
}

// after returns a player's rating after the race.
func (f field) after(system System, d driver) Rating {
	rivals := make(field, 0, len(f))
	ceiling := math.Inf(-1) // of what the AI can give
	for _, rival := range f {
		if rival.name == d.name || rival.class != d.class || rival.conduct == cheated {
			continue
		}
		rivals = append(rivals, rival)
		if rival.isAI {
			ceiling = max(ceiling, rival.rating.Value+aiHeadroom)
		}
	}
	if len(rivals) == 0 {
		return d.rating
	}

	after := rivals.against(system, d)
	if !math.IsInf(ceiling, -1) {
		amongPeople := slices.DeleteFunc(rivals, func(rival driver) bool { return rival.isAI }).against(system, d)
		after.Value = min(after.Value, max(amongPeople.Value, ceiling))
		if d.rating.Value >= ceiling { // certainty is worth points too
			after.Uncertainty = max(after.Uncertainty, amongPeople.Uncertainty)
		}
	}
	if d.conduct != stayed {
		samePoints := d.rating.proven() + float64(caution*after.Uncertainty)
		after.Value = max(min(after.Value, d.rating.Value, samePoints), -maxValue)
	}
	after.Races = d.rating.Races + 1
	after.At = d.rating.At
	return after
}

// against asks the system what d's place among these rivals, if there are any, does to d's rating.
func (f field) against(system System, d driver) Rating {
	if len(f) == 0 {
		return d.rating
	}
	ratings := make([]Rating, len(f))
	var ahead, notBehind int
	for i, rival := range f {
		ratings[i] = rival.rating
		order := rival.compare(d)
		if order < 0 {
			ahead++
		}
		if order <= 0 {
			notBehind++
		}
	}
	return system.After(d.rating, ratings[:ahead:ahead], ratings[ahead:notBehind:notBehind], ratings[notBehind:])
}
