package physics

import (
	"math"

	"github.com/racekit-go/racekit/sim"
)

// A [RigidCar]'s anti-lock holds each tyre at the slip that grips best. A tyre at that slip has little left for
// cornering, so as the rear's slip angle grows to a tangent of corneringSlip, its brakes ease off to corneringShare of it.
const corneringSlip, corneringShare = 0.03, 0.35

func (c *RigidCar) fitAntiLock() {
	if !c.config.AntiLock {
		return
	}
	peak := c.peakRatio()
	for i := range c.mounts {
		c.mounts[i].lock = peak
	}
}

func easeRearBrakes(treads *[4]tread) {
	for i := 2; i < len(treads); i++ {
		t := &treads[i]
		t.lock = float64(t.lock * sim.Lerp(1, corneringShare, sim.Clamp(float64(math.Abs(t.slipAngle)/corneringSlip), 0, 1)))
	}
}
