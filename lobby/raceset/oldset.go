package raceset

import (
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
)

// This file converts the layouts in which earlier releases saved a set.

// firstState is a set as version 1 stored it.
type firstState struct {
	Phase       Phase
	Options     Options
	Kind        lobby.Kind
	Day         sim.Day
	Seed        uint64
	Drivers     []driver
	Grid        []int
	Number      int
	Results     [][]scoring.Result
	Spare       int64
	Tick, Until sim.Tick
	Pending     []lobby.Event
}

// upgrade converts a set of version 1. It takes what that version did not store from today's config.
func (s *snapshot) upgrade(config *Config) {
	f := s.First
	if f == nil {
		return
	}
	s.State = state{
		Phase: f.Phase, Options: f.Options, Chosen: config.Hosted, Terms: termsOf(config),
		Kind: f.Kind, Day: f.Day, Seed: f.Seed, Number: f.Number, Until: f.Until, Results: f.Results,
	}
	s.State.Terms.Races = s.Races
	s.Heat = heatState{Drivers: f.Drivers, Grid: f.Grid, Authority: s.Authority, Spare: f.Spare, Tick: f.Tick, Pending: f.Pending}
	if f.Phase == Final { // where it went on counting
		s.Heat.Spare = 0
	}
}
