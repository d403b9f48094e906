package main

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
)

// simulatedSeason has 30 races between drivers whose skill is in the order of their initials. Each misses some, and retires from some.
func simulatedSeason() []race {
	drivers := []string{"Ann", "Bo", "Cy", "Dee", "Eli", "Fay", "Gus", "Hana", "Ivo", "Jo", "Kit", "Lou"}
	races := make([]race, 30)
	for n := range races {
		luck, times := sim.NewRand(1, "luck", n), map[string]float64{}
		var results []scoring.Result
		for rank, name := range drivers {
			if luck.Chance(0.15) {
				continue
			}
			retired := luck.Chance(0.05)
			times[name] = float64(rank) + luck.Between(0, 8)
			if retired {
				times[name] += 100
			}
			results = append(results, scoring.Result{Name: name, Finished: !retired, Retired: retired})
		}
		slices.SortFunc(results, func(a, b scoring.Result) int { return cmp.Compare(times[a.Name], times[b.Name]) })
		for i := range results {
			results[i].Place = i + 1
		}
		races[n] = race{fmt.Sprint("Round ", n+1), results}
	}
	return races
}
