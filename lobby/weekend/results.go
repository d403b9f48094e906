package weekend

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/race/rules"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/scoring/timing"
)

// Result is a session's classification.
type Result struct {
	Session
	Lines   []Line // the leader's first
	Rulings []Ruling
	// Raced is the classification as the session's race, and so its replay, gives it. Once the session is over, it is that of Lines.
	Raced []scoring.Result `since:"3"`
}

// Line is one car's place in a session. In a race, its Time has its penalties in it.
type Line struct {
	timing.Standing
	Car       int // its number in the race, for the stewards' commands
	Seat      int // of its latest driver
	Grid      int // its place at the start, from 1
	Penalties int // how many it has been given, less those pardoned
	Owed      int // drive-throughs and stop-gos that it has yet to serve

	GridPenalty int `since:"3"` // the places that it was to drop on this session's grid
}

// Ruling is something that the stewards or an admin decided.
type Ruling struct {
	At   time.Duration // on the session's clock
	Car  string        // its name, or empty for a flag on the whole course
	Kind string        // [rules.Warned], Penalized, Served, Pardoned or Flagged
	What string        // such as "5s: track limits", or "red"
}

// Results returns those of the sessions that are over. During a [Break], a ruling can still replace the last. They must be left as they are.
func (w *Weekend) Results() []Result { return slices.Clip(w.state.Results) }

// result returns the current session's classification as it stands. It is the race's own, with what the pits and the stewards know.
func (w *Weekend) result() Result {
	s, r := &w.state, w.Race()
	judges := find[rules.Stewards](r)
	result := Result{Session: w.session(), Rulings: slices.Clip(s.Rulings), Raced: r.Results()}
	order := timing.ByBestLap
	if result.Kind == Race {
		order = timing.ByDistance
	}
	for _, standing := range r.Standings(order) {
		index := w.carNamed(standing.Name)
		c, number := &s.Cars[index], slices.Index(s.Field, index)
		record, visit := judges.Record(number), w.visit(number)
		standing.Stops, standing.InPit = visit.Stops, visit.In
		standing.BestSectors = c.Sectors.best(standing.Laps + standing.Penalty.Laps)
		result.Lines = append(result.Lines, Line{
			Standing: standing, Car: number, Seat: c.Seat, Grid: c.Grid, GridPenalty: c.GridPenalty,
			Penalties: penalties(s.Rulings, standing.Name), Owed: record.DriveThroughs + record.StopGos,
		})
	}
	if w.inOldSession() {
		result.Raced = racedFromLines(result)
	}
	return result
}

func penalties(rulings []Ruling, car string) (n int) {
	for i := range rulings {
		switch r := &rulings[i]; {
		case r.Car != car:
		case r.Kind == rules.Penalized:
			n++
		case r.Kind == rules.Pardoned && strings.HasPrefix(r.What, "all:"):
			n = 0
		case r.Kind == rules.Pardoned:
			n = max(n-1, 0)
		}
	}
	return n
}

// Scoring returns a copy of Raced, which is what a championship takes.
func (r Result) Scoring() []scoring.Result { return slices.Clone(r.Raced) }

// Scores implements [lobby.Game]. Each of a team's drivers has the points of its car in the races.
// A car that is disqualified from one for a violation has none.
func (w *Weekend) Scores() []lobby.Score {
	s := &w.state
	if s.Phase != Over {
		return nil
	}
	scores := []lobby.Score{}
	for _, line := range s.Results[len(s.Results)-1].Lines {
		total, index := w.total(line.Name), w.carNamed(line.Name)
		cheated := w.cheated(index)
		if cheated {
			total.Points, total.Unranked = 0, true
		}
		for i, who := range s.Seats {
			if who.Car == index {
				total.Seat, total.Earned = i, w.earned(i) && !cheated
				total.Estimated = w.estimated(line.Name)
				scores = append(scores, total)
			}
		}
	}
	slices.SortStableFunc(scores, func(a, b lobby.Score) int { return cmp.Compare(b.Points, a.Points) })
	return scores
}

func (w *Weekend) total(name string) (total lobby.Score) {
	for _, points := range w.state.Points {
		if points.Name == name {
			total.Points += points.Points
			total.Time += points.Time
		}
	}
	return total
}

// award is what a car scored in one race. It is kept, so that a change to the config rescores nothing.
type award struct {
	Name   string
	Points int
	Time   time.Duration
}

// score gives the points of a race that has just ended.
func (w *Weekend) score(result Result) {
	s := &w.state
	round := scoring.Round{Results: result.Scoring()}
	for _, done := range s.Results {
		if done.Kind == Race {
			round.Number++
		}
	}
	for _, r := range round.Results {
		if status := r.Status(); status != scoring.Disqualified && status != scoring.NotClassified && status != scoring.DidNotStart {
			s.Points = append(s.Points, award{r.Name, w.config.Points.Points(r, round), r.Time})
		}
	}
}

// Report implements [lobby.Reporter]. Races has every session's classification, and Details is JSON:
// a list of the sessions in the form of the timing tower, each with all its rulings.
func (w *Weekend) Report(report *lobby.Result) {
	var sheets []sheet
	for _, result := range w.state.Results {
		report.Races = append(report.Races, result.Scoring())
		sheets = append(sheets, sheetOf(result))
	}
	report.Cars = make([]string, len(w.state.Seats))
	for i, who := range w.state.Seats {
		if who.Car != none {
			report.Cars[i] = w.state.Cars[who.Car].Name
		}
	}
	report.Details, _ = json.Marshal(sheets) // it has only text and whole numbers
}
