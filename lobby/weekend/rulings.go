package weekend

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/race/rules"
	"github.com/racekit-go/racekit/sim"
)

// This file has the admin's commands to the stewards, during a session and in the break after it.

const stewards = "stewards"

// maxReason is in bytes.
const maxReason = 200

// instruct passes an admin's command to the stewards. A red flag and a grid penalty are the weekend's own.
func (w *Weekend) instruct(c raceset.RuleCommand) error {
	s := &w.state
	words := append(strings.SplitN(c.Data, " ", 4), "", "", "")
	verb := words[0]
	var err error
	switch {
	case c.Data == "red":
		return w.stop()
	case s.Phase != OnTrack && (verb == "yellow" || verb == "green"):
		return w.outOfTurn(c)
	case s.Phase == Break && (!s.Provisional || w.Race() == nil):
		return fmt.Errorf("weekend: the session's result is final: %w", sim.ErrPhase)
	case verb == "grid":
		err = w.setGridPenalty(words[1], words[2], cmp.Or(words[3], "race control"))
	case w.Race().Phase() == race.Over:
		err = w.amend(c.Data)
	default:
		err = w.Heat.Apply(lobby.NoSeat, c)
	}
	if err != nil {
		return err
	}
	if verb == "delete" || verb == "restore" {
		number, _ := strconv.Atoi(words[1]) // the stewards have accepted both
		lap, _ := strconv.Atoi(words[2])
		s.Cars[s.Field[number]].Sectors.void(lap, verb == "delete")
	}
	if s.Phase == Break {
		s.Results, s.Points = slices.Clip(s.Results[:s.Number]), s.Points[:s.FinalPoints]
		w.classify()
		w.changed()
	}
	return nil
}

// amend gives the stewards of a race that is over a command.
func (w *Weekend) amend(data string) error {
	events, err := w.Race().Amend(stewards, data, nil)
	for i := range events {
		w.noteRuling(&events[i])
	}
	w.events = append(w.events, events...)
	return err
}

// setGridPenalty sets how many places a car of the latest session drops on the grid of the next race.
func (w *Weekend) setGridPenalty(carText, placesText, reason string) error {
	s := &w.state
	number, carErr := strconv.Atoi(carText)
	places, placesErr := strconv.Atoi(placesText)
	if err := check.First("weekend",
		check.That(carErr == nil && placesErr == nil, "a grid penalty is written as grid CAR PLACES REASON, with two whole numbers"),
		check.Range("the car's number", number, 0, len(s.Field)-1),
		check.Range("the places of a grid penalty", places, 0, MaxCars),
		check.Range("the length of the reason", len(reason), 0, maxReason),
	); err != nil {
		return err
	}
	if !slices.ContainsFunc(s.Sessions[s.Number+1:], func(later Session) bool { return later.Kind == Race }) {
		return fmt.Errorf("weekend: a grid penalty needs a race that is still to come: %w", sim.ErrPhase)
	}
	c := &s.Cars[s.Field[number]]
	if places == c.NextGridPenalty {
		return nil
	}
	var view race.View
	w.Race().View(&view)
	tell := func(kind string, places int) {
		w.noteRuling(&race.Event{Kind: race.Ruled, Car: number, Time: view.Clock, Name: kind, Data: fmt.Sprintf("grid +%d: %s", places, reason)})
	}
	if c.NextGridPenalty > 0 {
		tell(rules.Pardoned, c.NextGridPenalty)
	}
	if places > 0 {
		tell(rules.Penalized, places)
	}
	c.NextGridPenalty = places
	return nil
}
