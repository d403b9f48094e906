package main

import (
	"slices"

	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
)

// madeUpSeason has eight races and two sprints, and the last two cars of each retire.
func madeUpSeason() *season {
	drivers := []string{"Ann", "Bo", "Cy", "Dee", "Eli", "Fay", "Gus", "Hana", "Ivo", "Jo", "Kit", "Lou"}
	s := &season{names: map[string]string{}}
	for _, name := range drivers {
		s.names[name] = name
	}
	for n := range 10 {
		luck, form := sim.NewRand(1, "form", n), map[string]int{}
		for rank, name := range drivers {
			form[name] = rank + luck.IntN(16)
		}
		round := scoring.Round{Sprint: n%5 == 2}
		for i, name := range slices.SortedStableFunc(slices.Values(drivers), func(a, b string) int { return form[a] - form[b] }) {
			out := i >= len(drivers)-2
			round.Results = append(round.Results, scoring.Result{Name: name, Place: i + 1, Finished: !out, Retired: out, NotClassified: out})
		}
		s.rounds = append(s.rounds, round)
	}
	return s
}
