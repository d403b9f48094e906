package wireform

import (
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
)

// Report is an owner's word on its car.
type Report struct {
	Course   int     `json:"course"`
	Handover int     `json:"handover"`
	Tick     int64   `json:"tick"`
	Body     Body    `json:"body"`
	Nitro    int     `json:"nitro"` // canisters left
	Shoves   []Shove `json:"shoves"`
}

// ReportOf rounds a report on a course for the wire.
func ReportOf(course int, r *race.Report) *Report {
	report := &Report{Course: course, Handover: r.Handover, Tick: int64(r.Tick), Body: bodyOf(&r.Body), Nitro: r.Canisters}
	for _, shove := range r.Shoves {
		report.Shoves = append(report.Shoves, ShoveOf(shove))
	}
	return report
}

// Race returns the report in SI units.
func (r *Report) Race() race.Report {
	report := race.Report{Handover: r.Handover, Tick: sim.Tick(r.Tick), Body: r.Body.Physics(), Canisters: r.Nitro}
	for _, shove := range r.Shoves {
		report.Shoves = append(report.Shoves, shove.Race())
	}
	return report
}

// Shove is a change in velocity. In a [Report], Car is the one that was hit; in a message, the one that hit.
type Shove struct {
	Car   int   `json:"car"`
	VX    int32 `json:"vx"`
	VY    int32 `json:"vy"`
	Until int32 `json:"until"` // the speed in that direction beyond which it adds nothing
}

// ShoveOf rounds a shove for the wire.
func ShoveOf(s race.Shove) Shove {
	return Shove{Car: s.Car, VX: cm(s.Vel.X), VY: cm(s.Vel.Y), Until: cm(s.Until)}
}

// Race returns the shove in SI units.
func (s Shove) Race() race.Shove {
	return race.Shove{Car: s.Car, Vel: metres(s.VX, s.VY), Until: float64(s.Until) / 100}
}
