package physics

import (
	"math"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/sim"
)

// Tyre turns slip into force. It has no state, and one may serve many cars at once.
type Tyre interface {
	// Force returns the force on the wheel, forwards and to the left, with the signs of
	// the slip. It is in units of the wheel's load at rest, and peaks at about 1: the car
	// scales that by its own grip and the surface's.
	Force(Slip) sim.Vec2
}

// Slip is how a tyre meets the ground.
type Slip struct {
	Ratio float64 // positive in wheelspin
	Angle float64 // as a tangent, positive when the wheel slides to the right
	Load  float64 // in units of the wheel's load at rest
}

// TyreCurve is a combined-slip [Tyre]. Both kinds of slip draw on one circle of
// friction, so a locked or spinning wheel has little side force left.
type TyreCurve struct {
	PeakRatio float64 // the slip ratio that grips best
	PeakAngle float64 // the tangent of the slip angle that grips best
	Sliding   float64 // the share of the peak that is left in a full slide
	// LoadLoss is the share of its friction that the tyre loses at twice its usual load.
	LoadLoss float64
}

// DefaultTyreCurve returns a road tyre that peaks at 10% slip or 8°.
func DefaultTyreCurve() TyreCurve {
	return TyreCurve{PeakRatio: 0.1, PeakAngle: 0.14, Sliding: 0.8, LoadLoss: 0.08}
}

// Validate reports the first setting that is out of range.
func (t TyreCurve) Validate() error {
	return check.First("physics: TyreCurve",
		check.Range("PeakRatio", t.PeakRatio, 0.03, 0.5),
		check.Range("PeakAngle", t.PeakAngle, 0.05, 0.5),
		check.Range("Sliding", t.Sliding, 0.3, 1),
		check.Range("LoadLoss", t.LoadLoss, 0, 0.2),
	)
}

// Force implements [Tyre].
func (t TyreCurve) Force(s Slip) sim.Vec2 {
	prepared := t.prepare()
	return prepared.Force(s)
}

// preparedCurve is a [TyreCurve] with its divisions done.
type preparedCurve struct{ perRatio, perAngle, sliding, loadLoss float64 }

func (t TyreCurve) prepare() preparedCurve {
	return preparedCurve{1 / t.PeakRatio, 1 / t.PeakAngle, t.Sliding, t.LoadLoss}
}

func (t *preparedCurve) Force(s Slip) sim.Vec2 {
	slip := sim.Vec2{X: float64(s.Ratio * t.perRatio), Y: float64(s.Angle * t.perAngle)}
	// 2s/(1+s²) has the shape of Pacejka's formula, with its peak at s = 1 and no trigonometry.
	square := slip.Dot(slip)
	perSlip := 2 / (1 + square)
	if square > 1 {
		perSlip = sim.Lerp(perSlip, 1/math.Sqrt(square), t.sliding)
	}
	return slip.Scale(perSlip * (s.Load * (1 - float64(t.loadLoss*(s.Load-1)))))
}
