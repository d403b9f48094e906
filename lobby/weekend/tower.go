package weekend

import (
	"encoding/json"
	"time"

	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/race/rules"
	"github.com/racekit-go/racekit/scoring"
)

// shownRulings is how many of the latest go to clients.
const shownRulings = 5

// View is the timing tower: the session that is on, or the last while there is none.
// While a race is under way, its Lines go by where the cars are on the road.
type View struct {
	Result
	Phase            Phase
	Number, Sessions int           // from 1, and in all
	Wait             time.Duration // left of a break or a stoppage
	Flag             rules.Flag    // on the whole course
}

// View returns the weekend as it stands. Its slices must be left as they are.
func (w *Weekend) View() View {
	s := &w.state
	t := View{Phase: s.Phase, Number: s.Number + 1, Sessions: len(s.Sessions), Wait: s.Wait}
	switch s.Phase {
	case Waiting:
		t.Sessions, t.Session = len(w.config.Sessions), w.config.Sessions[0]
	case OnTrack, Stopped:
		t.Result, t.Flag = w.result(), find[rules.Stewards](w.Race()).Flag()
		if t.Kind == Race && w.Race().Phase() != race.Over {
			w.goLive(t.Lines)
		}
	default:
		t.Result = s.Results[s.Number]
	}
	return t
}

// cachedTower spares each client of a large room a tower of its own at every frame.
type cachedTower struct {
	json []byte
	age  time.Duration
}

// AppendView appends the tower as JSON. It is the same for every seat, and changes about once a second at most.
func (w *Weekend) AppendView(b []byte, _ int) []byte {
	if w.tower.json == nil || w.tower.age >= time.Second {
		t := w.View()
		t.Rulings = t.Rulings[max(len(t.Rulings)-shownRulings, 0):]
		shown := sheetOf(t.Result)
		shown.Phase = t.Phase.String()
		shown.Number, shown.Sessions = t.Number, t.Sessions
		shown.Flag = t.Flag.String()
		shown.Wait = t.Wait.Round(time.Second).Milliseconds()
		w.tower.json, _ = json.Marshal(shown) // it has only text and whole numbers
		w.tower.age = 0
	}
	return append(b, w.tower.json...)
}

// sheet is a View or a Result as JSON. Times are in milliseconds.
type sheet struct {
	Phase    string        `json:"phase,omitzero"`
	Number   int           `json:"number,omitzero"`
	Sessions int           `json:"sessions,omitzero"`
	Wait     int64         `json:"wait,omitzero"`
	Flag     string        `json:"flag,omitzero"`
	Kind     string        `json:"kind"`
	Laps     int           `json:"laps,omitzero"`
	Duration int64         `json:"duration,omitzero"`
	Stops    int           `json:"stops,omitzero"`
	Lines    []sheetLine   `json:"lines,omitzero"`
	Rulings  []sheetRuling `json:"rulings,omitzero"`
}

type sheetLine struct {
	Name        string `json:"name"`
	Class       string `json:"class,omitzero"`
	ClassPlace  int    `json:"class_place,omitzero"`
	Car         int    `json:"car"`
	Seat        int    `json:"seat"`
	Grid        int    `json:"grid"`
	GridPenalty int    `json:"grid_penalty,omitzero"`
	Status      string `json:"status,omitzero"`
	Why         string `json:"why,omitzero"`
	Laps        int    `json:"laps,omitzero"`
	Time        int64  `json:"time,omitzero"`
	Last        int64  `json:"last,omitzero"`
	Best        int64  `json:"best,omitzero"`
	BestNumber  int    `json:"best_number,omitzero"`
	Gap         int64  `json:"gap,omitzero"`
	LapsDown    int    `json:"laps_down,omitzero"`
	Interval    int64  `json:"interval,omitzero"`
	Stops       int    `json:"stops,omitzero"`
	InPit       bool   `json:"in_pit,omitzero"`
	Penalty     int64  `json:"penalty,omitzero"`
	Owed        int    `json:"owed,omitzero"`
}

type sheetRuling struct {
	At   int64  `json:"at"`
	Car  string `json:"car,omitzero"`
	Kind string `json:"kind"`
	What string `json:"what"`
}

func sheetOf(r Result) sheet {
	s := sheet{Kind: r.Kind.String(), Laps: r.Laps, Duration: r.Duration.Milliseconds(), Stops: r.Stops}
	for _, l := range r.Lines {
		line := sheetLine{
			Name: l.Name, Class: l.Class, Car: l.Car, Seat: l.Seat, Grid: l.Grid, GridPenalty: l.GridPenalty, Laps: l.Laps,
			Last: l.LastLap.Milliseconds(), Best: l.BestLap.Milliseconds(), BestNumber: l.BestLapNumber,
			Gap: l.Gap.Time.Milliseconds(), LapsDown: l.Gap.Laps, Interval: l.Interval.Time.Milliseconds(),
			Stops: l.Stops, InPit: l.InPit, Penalty: l.Penalty.Time.Milliseconds(), Owed: l.Owed,
		}
		if l.Class != "" {
			line.ClassPlace = l.ClassPlace
		}
		if l.Status != scoring.Running {
			line.Status, line.Time = l.Status.String(), l.Time.Milliseconds()
			if l.Status != scoring.Finished && l.Status != scoring.Disqualified {
				line.Status, line.Why = "stopped", line.Status
			}
		}
		s.Lines = append(s.Lines, line)
	}
	for _, ruling := range r.Rulings {
		s.Rulings = append(s.Rulings, sheetRuling{ruling.At.Milliseconds(), ruling.Car, ruling.Kind, ruling.What})
	}
	return s
}
