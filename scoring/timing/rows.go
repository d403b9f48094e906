package timing

import (
	"cmp"
	"slices"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/racekit-go/racekit/internal/names"
	"github.com/racekit-go/racekit/internal/table"
)

// A crossing is one row of a file.
type crossing struct {
	row         table.Row
	name, class string
	at          time.Duration
}

// maxSpellings bounds the names in a file before any are found to be one car's.
const maxSpellings = 4 * maxCars

// readRows returns the crossings, without the rows that sum them up.
func readRows(file *table.Table, at columns) ([]crossing, error) {
	written := file.Values(at.name)
	if len(written) > maxSpellings {
		return nil, file.Rows[0].Invalid("there are more than %d cars", maxCars)
	}
	total, subtotal := map[string]bool{}, map[string]bool{}
	for _, name := range written {
		of := table.SubtotalOf(name)
		_, ofACar := slices.BinarySearch(written, of)
		total[name], subtotal[name] = table.IsTotal(name), of != "" && ofACar
	}
	var crossings []crossing
	for _, row := range file.Rows {
		c := crossing{row: row, name: row.Cell(at.name), class: norm.NFC.String(row.Cell(at.class))}
		if subtotal[c.name] || total[c.name] && row.Cell(at.time) == "" {
			continue
		}
		var err error
		c.at, err = file.Duration(row, at.time, "time")
		if err != nil {
			return nil, err
		}
		crossings = append(crossings, c)
	}
	for _, name := range written {
		if !total[name] {
			continue
		}
		isCar, err := isACar(name, crossings, total)
		if err != nil {
			return nil, err
		}
		if !isCar {
			crossings = slices.DeleteFunc(crossings, func(c crossing) bool { return c.name == name })
		}
	}
	if len(crossings) == 0 {
		return nil, file.Rows[0].Invalid("the file has no crossings")
	}
	return crossings, nil
}

// isACar tells whether the rows with a name such as "Total" are a car's, or sum up others. It refuses if they could be either.
func isACar(name string, crossings []crossing, total map[string]bool) (bool, error) {
	var own []crossing
	var sum, sumAbove, above time.Duration
	allSubtotals, allHaveClass := true, true
	for _, c := range crossings {
		switch {
		case c.name == name:
			own = append(own, c)
			allSubtotals = allSubtotals && (isSum(c.at, sumAbove) || c.at == above)
			sumAbove = 0
		case !total[c.name]:
			sum += c.at
			sumAbove += c.at
			above = c.at
			allHaveClass = allHaveClass && c.class != ""
		}
	}
	switch {
	case sum == 0:
		return true, nil
	case len(own) != 1:
		return !allSubtotals, nil
	case isSum(own[0].at, sum) && sum > above || own[0].class == "" && allHaveClass:
		return false, nil
	}
	return false, own[0].row.Invalid("%.40q could be a total or a car; remove a total, or rename a car", name)
}

// isSum allows for a spreadsheet's rounding.
func isSum(cell, sum time.Duration) bool { return (cell - sum).Abs() < time.Second }

// unifyNames gives the crossings of one car one name.
func unifyNames(crossings []crossing) {
	written := make([]string, len(crossings))
	for i, c := range crossings {
		written[i] = c.name
	}
	var lap time.Duration
	unified := names.Unify(written, func(spellings [][]int) bool {
		if lap == 0 {
			lap = quickestPace(crossings)
		}
		return areSeveralCars(crossings, spellings, lap)
	})
	for i, name := range unified {
		crossings[i].name = name
	}
}

// quickestPace returns the least of the names' median laps, each by that name's own crossings.
func quickestPace(crossings []crossing) time.Duration {
	times := map[string][]time.Duration{}
	var order []string
	for _, c := range crossings {
		if times[c.name] == nil {
			times[c.name] = []time.Duration{0}
			order = append(order, c.name)
		}
		times[c.name] = append(times[c.name], c.at)
	}
	quickest := never
	for _, name := range order {
		at := times[name]
		slices.Sort(at)
		laps := make([]time.Duration, len(at)-1)
		for i := range laps {
			laps[i] = at[i+1] - at[i]
		}
		slices.Sort(laps)
		quickest = min(quickest, max(laps[len(laps)/2], 1))
	}
	return quickest
}

// areSeveralCars reports whether some spellings of a name are in different classes, or
// whether one of them mostly crosses too near in time to another for both to be one car's.
func areSeveralCars(crossings []crossing, spellings [][]int, lap time.Duration) bool {
	type pass struct {
		at       time.Duration
		spelling int
	}
	var passes []pass
	class := ""
	for i, rows := range spellings {
		for _, row := range rows {
			c := crossings[row]
			class = cmp.Or(class, c.class)
			if c.class != "" && !names.Alike(c.class, class) {
				return true
			}
			passes = append(passes, pass{c.at, i})
		}
	}
	slices.SortStableFunc(passes, func(a, b pass) int { return cmp.Compare(a.at, b.at) })
	clashes := make([]int, len(spellings))
	for i := 1; i < len(passes); i++ {
		if a, b := passes[i-1], passes[i]; a.spelling != b.spelling && b.at-a.at < lap/5*3 {
			clashes[max(a.spelling, b.spelling)]++ // the rarer
		}
	}
	for i, rows := range spellings {
		if 2*clashes[i] > len(rows) {
			return true
		}
	}
	return false
}
