package scoring

import "slices"

// A Class is the table of one class of cars.
type Class struct {
	Name      string
	Standings []Standing
}

// ClassStandings scores each class as if its cars had raced alone: places and
// the size of the field are those within the class. The classes come in order
// of name. A driver who changes class appears in both, absent from one at a time.
func ClassStandings(cfg Config, races ...[]Result) ([]Class, error) {
	if err := validateSeries(cfg, asRounds(races)); err != nil {
		return nil, err
	}
	var names []string
	series := make(map[string][][]Result)
	for i, race := range races {
		for _, r := range byPlace(race) {
			if series[r.Class] == nil {
				series[r.Class] = make([][]Result, len(races))
				names = append(names, r.Class)
			}
			r.Place = r.ClassPlace
			series[r.Class][i] = append(series[r.Class][i], r)
		}
	}
	slices.Sort(names)

	classes := make([]Class, len(names))
	for i, name := range names {
		standings, err := rank(cfg, asRounds(series[name]))
		if err != nil {
			return nil, err
		}
		classes[i] = Class{name, standings}
	}
	return classes, nil
}
