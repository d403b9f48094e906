package championship

import (
	"encoding/json"
	"time"

	"github.com/racekit-go/racekit/scoring"
)

type jsonReport struct {
	Events []jsonEvent `json:"events"`
	Tables []jsonTable `json:"tables"`
}

type jsonEvent struct {
	Name    string    `json:"name"`
	Sprint  bool      `json:"sprint,omitempty"`
	Results []jsonCar `json:"results"`
}

type jsonCar struct {
	Place      int          `json:"place"`
	ClassPlace int          `json:"class_place"`
	Car        string       `json:"car"`
	Class      string       `json:"class"`
	Team       string       `json:"team"`
	Drivers    []jsonDriver `json:"drivers"`
	Status     string       `json:"status"`
	Laps       int          `json:"laps"`
	Time       int64        `json:"time_ms"`
	BestLap    int64        `json:"best_lap_ms"`
	Points     int          `json:"points"`
	Rulings    []jsonRuling `json:"rulings"`
}

type jsonDriver struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

type jsonRuling struct {
	Time       int64  `json:"time_ms"`
	Places     int    `json:"places"`
	Points     int    `json:"points"`
	Disqualify bool   `json:"disqualify"`
	Reason     string `json:"reason"`
}

type jsonTable struct {
	Class   string     `json:"class"`
	Drivers []jsonLine `json:"drivers"`
	Teams   []jsonLine `json:"teams"`
}

type jsonLine struct {
	Place  int         `json:"place"`
	ID     string      `json:"id"`
	Name   string      `json:"name"`
	Team   string      `json:"team,omitempty"`
	Points int         `json:"points"`
	Events []jsonScore `json:"events"`
}

type jsonScore struct {
	Place        int  `json:"place"`
	Points       int  `json:"points"`
	Absent       bool `json:"absent"`
	Disqualified bool `json:"disqualified"`
	Dropped      bool `json:"dropped"`
}

// MarshalJSON writes the report with times in whole milliseconds, and no list null.
func (r Report) MarshalJSON() ([]byte, error) {
	return json.Marshal(jsonReport{
		Events: each(r.Events, func(e Classification) jsonEvent { return jsonEvent{e.Name, e.Sprint, each(e.Cars, Car.json)} }),
		Tables: each(r.Tables, func(t Table) jsonTable {
			return jsonTable{t.Class, each(t.Drivers, Line.json), each(t.Teams, Line.json)}
		}),
	})
}

func (c Car) json() jsonCar {
	return jsonCar{
		Place: c.Place, ClassPlace: c.ClassPlace, Car: c.Name, Class: c.Class, Team: c.Team, Status: c.status(),
		Laps: c.Laps, Time: millis(c.raceTime()), BestLap: millis(c.BestLap), Points: c.Points,
		Drivers: each(c.Drivers, func(d Driver) jsonDriver { return jsonDriver{d.ID, d.shown()} }),
		Rulings: each(c.Rulings, func(r Ruling) jsonRuling {
			return jsonRuling{millis(r.Time), r.Places, r.Points, r.Disqualify, r.Reason}
		}),
	}
}

func (l Line) json() jsonLine {
	scores := make([]jsonScore, len(l.Races))
	for i, s := range l.Races {
		scores[i] = jsonScore{s.Place, s.Points, s.Absent, s.Status == scoring.Disqualified, s.Dropped}
	}
	return jsonLine{l.Place, l.ID, l.Name, l.Team, l.Points, scores}
}

// status calls a car that was still running "unfinished", since its race is over.
func (c Car) status() string {
	if c.Status() == scoring.Running {
		return "unfinished"
	}
	return c.Status().String()
}

// raceTime leaves out an unfinished car's estimate, which is not for publishing.
func (c Car) raceTime() time.Duration {
	if !c.Finished {
		return 0
	}
	return c.Time
}

func (d Driver) shown() string {
	if d.Name == "" {
		return d.ID
	}
	return d.Name
}

func millis(d time.Duration) int64 { return d.Round(time.Millisecond).Milliseconds() }

func each[From, To any](from []From, convert func(From) To) []To {
	to := make([]To, len(from))
	for i, v := range from {
		to[i] = convert(v)
	}
	return to
}
