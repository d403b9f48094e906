package drag

import (
	"fmt"
	"slices"
	"time"

	"github.com/racekit-go/racekit/sim"
)

// Verify simulates every run again from its presses. The error names the first
// result that does not follow from them, and matches [sim.ErrDiverged].
func (l *Log) Verify() error {
	if err := l.validate(); err != nil {
		return err
	}
	lane := newLane(&l.Config)
	runs := make([]Run, len(l.Runs))
	for n, logged := range l.Runs {
		runs[n] = Run{Lights: logged.Lights, Lanes: slices.Clone(logged.Lanes)}
		for i := range logged.Lanes {
			lane.replay(logged.Lights, logged.Lanes[i].Presses, logged.Lights.Green+l.Config.RunLimit)
			runs[n].Lanes[i].Slip = lane.Slip()
		}
		runs[n].score()
		if err := compareRuns(&logged, &runs[n]); err != nil {
			return fmt.Errorf("drag: %w: run %d, %w", sim.ErrDiverged, n+1, err)
		}
	}
	if problem := l.checkStandings(runs); problem != "" {
		return fmt.Errorf("drag: %w: %s", sim.ErrDiverged, problem)
	}
	return nil
}

// replay sets a lane to a run whose presses are valid and in order.
func (l *Lane) replay(lights Lights, presses []Press, now time.Duration) {
	l.Stage()
	l.lights, l.presses = lights, append(l.presses, presses...)
	l.AdvanceTo(now)
}

// compareRuns looks at every slip before any place, since one wrong slip moves the others' places.
func compareRuns(logged, actual *Run) error {
	for _, scores := range []bool{false, true} {
		for i := range logged.Lanes {
			got := actual.Lanes[i].figures()
			for k, f := range logged.Lanes[i].figures() {
				if f.score == scores && f.value != got[k].value {
					return fmt.Errorf("lane %d: %s is logged as %v, but the presses give %v", logged.Lanes[i].Lane, f.name, f.value, got[k].value)
				}
			}
		}
	}
	return nil
}

func (l *Log) checkStandings(runs []Run) string {
	table, remaining := slices.Clone(l.Standings), 0
	rank(table, runs)
	for i, s := range table {
		if s != l.Standings[i] {
			return fmt.Sprintf("line %d of the standings is logged as %+v, but the runs give %+v", i+1, l.Standings[i], s)
		}
		if run := firstUnexcusedAbsence(runs, s); run > 0 {
			return fmt.Sprintf("lane %d is missing from run %d, but had not left the match", s.Lane, run)
		}
		if !s.Out {
			remaining++
		}
	}
	due := Won
	switch {
	case len(runs) < l.Config.Runs && remaining >= MinLanes:
		due = Undecided
		if l.Outcome == Abandoned {
			return ""
		}
	case table[1].Place == 1:
		due = Drawn
	}
	if l.Outcome != due {
		return fmt.Sprintf("the match is logged as %v, but the runs leave it %v", l.Outcome, due)
	}
	return ""
}

// firstUnexcusedAbsence returns the first run, from 1, that a car missed. It returns 0 if the car
// missed none, or if the car had left the match for good.
func firstUnexcusedAbsence(runs []Run, car Standing) int {
	ran := func(run Run) bool {
		return slices.ContainsFunc(run.Lanes, func(r Result) bool { return r.Lane == car.Lane })
	}
	first := slices.IndexFunc(runs, func(run Run) bool { return !ran(run) })
	if first < 0 || car.Out && !slices.ContainsFunc(runs[first:], ran) {
		return 0
	}
	return first + 1
}

// figure is one number of a result.
type figure struct {
	name  string
	value float64
	score bool // it depends on the other lanes
}

func (r *Result) figures() [15]figure {
	s := &r.Slip
	ms := func(name string, d time.Duration) figure {
		return figure{name: name + " in ms", value: float64(float64(d) / float64(time.Millisecond))}
	}
	flag := func(name string, set bool) figure {
		if set {
			return figure{name: name, value: 1}
		}
		return figure{name: name}
	}
	margin := ms("the margin", r.Margin)
	margin.score = true
	return [...]figure{
		flag("leaving", s.Left), {name: "the launch rpm", value: float64(s.LaunchRPM)}, ms("the reaction", s.Reaction),
		ms("60 ft", s.Feet60), ms("330 ft", s.Feet330), ms("the eighth", s.Eighth), {name: "the speed at the eighth", value: s.EighthSpeed},
		ms("1,000 ft", s.Feet1000), ms("the ET", s.ET), {name: "the trap speed", value: s.TrapSpeed},
		{name: "the distance", value: s.Distance}, flag("finishing", s.Finished),
		{"the place", float64(r.Place), true}, {"the score", float64(r.Points), true}, margin,
	}
}
