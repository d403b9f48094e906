package referee

import (
	"math"
	"slices"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// Report is an owner's word on its car. Its fields are those of a race's Report.
type Report struct {
	Handover  int
	Tick      sim.Tick
	Body      physics.Body
	Canisters int
	Shoves    []Shove
}

// Stale reports whether a report is repeated, or is about a car that its owner no longer has.
func (r *Referee) Stale(car int, report *Report) bool {
	if !r.race.Remote(car) {
		return true
	}
	o := r.State.Owners[car]
	return report.Handover != o.Handover || report.Tick <= o.Tick
}

// Validate refuses a report that makes no sense, which is not one to judge.
func (r *Referee) Validate(car int, report *Report) error {
	if err := report.Body.Validate(); err != nil {
		return err
	}
	for i, s := range report.Shoves {
		if err := check.First("race: Report", check.Range("the size of a Shove", s.Vel.Len()+math.Abs(s.Until), 0, math.MaxFloat32)); err != nil {
			return err
		}
		repeated := slices.ContainsFunc(report.Shoves[:i], func(t Shove) bool { return t.Car == s.Car })
		if s.Car < 0 || s.Car >= len(r.cars) || s.Car == car || repeated {
			return check.First("race: Report", check.Invalid("a Shove is for car %d, which is its own, unknown or repeated", s.Car))
		}
	}
	return nil
}

// outlasts reports whether a report is older than the trails of the cars that it may have hit.
func (r *Referee) outlasts(report *Report) bool { return report.Tick < r.race.Tick()-oldestReport }

// Judge accepts a valid report that is not stale, or says why the car could not have made it.
// After a refusal the car has a new handover where it is, so that its owner is put right.
func (r *Referee) Judge(car int, report *Report) error {
	c, o := &r.cars[car], r.State.Owners[car]
	spot, left, believed, err := r.weigh(c, report)
	if !believed {
		r.HandOver(car)
		return err
	}
	for _, shove := range report.Shoves {
		r.relay(c, shove, report, spot)
	}
	o.Tick, o.Heard = report.Tick, r.race.Tick()
	o.Body, o.Spot = report.Body, spot
	o.Body.Knock = sim.Vec2{}
	o.Fresh = true
	o.Canisters = min(o.Canisters, report.Canisters)
	o.Allowance = left
	return nil
}

// weigh judges a report, and records an offence. A report that is too old to be sure of may be disbelieved with no error.
func (r *Referee) weigh(c *Car, report *Report) (spot track.Spot, left allowance, believed bool, err error) {
	if !r.Switches.OwnersHeldToGrip {
		if r.outlasts(report) {
			return spot, left, false, nil
		}
		spot, left, err = r.judgeBySpeed(c, report)
		return spot, left, err == nil, err
	}
	spot, left, why := r.judge(c, report)
	if why == nil || r.outlasts(report) {
		return spot, left, why == nil, nil
	}
	r.strike(c, why)
	return spot, left, false, why.err
}
