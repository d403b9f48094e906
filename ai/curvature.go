package ai

import (
	"math"

	"github.com/racekit-go/racekit/sim"
)

// gate is a line across the road that a path must cross between two offsets.
type gate struct {
	centre, left sim.Vec2
	lo, hi       float64 // m to the left
}

func (g *gate) at(offset float64) sim.Vec2 { return g.centre.AddScaled(g.left, offset) }

const (
	// The barrier keeps the path off its bounds, and fades until it hardly does.
	firstBarrier, lastBarrier, barrierFade = 1e-4, 1e-10, 0.7
	// toBound is how much of the way to a bound one step may go.
	toBound = 0.9
	// restraint damps the steps where the road is straight and any offset would do.
	restraint = 1e-9
)

// price is what a path pays at one point.
type price struct {
	bend   float64 // for each unit of the integral of squared curvature
	length float64 // for each metre to the next point
}

// strip is a path through gates, which settles like a spring to where it pays
// least. It is a Gauss-Newton method with a primal-dual barrier.
type strip struct {
	gates          []gate
	ends           [2]gate // those before the first and after the last
	open           bool
	prices         []price
	offsets        []float64
	fromLo, fromHi []float64 // how hard each bound pushes
	barrier        float64
	system         ringSystem
}

// newStrip returns a strip down the middle of the gates, which pays for curvature alone.
func newStrip(gates []gate, open bool) *strip {
	n := len(gates)
	s := &strip{
		gates: gates, ends: [2]gate{gates[n-1], gates[0]}, open: open, barrier: firstBarrier, system: make(ringSystem, n),
		prices: make([]price, n), offsets: make([]float64, n), fromLo: make([]float64, n), fromHi: make([]float64, n),
	}
	for i, g := range gates {
		s.prices[i].bend, s.offsets[i] = 1, float64((g.lo+g.hi)/2)
		s.fromLo[i], s.fromHi[i] = s.barrier/(s.offsets[i]-g.lo), s.barrier/(g.hi-s.offsets[i])
	}
	return s
}

// around returns the gates before and after one.
func (s *strip) around(i int) (before, after *gate) {
	before, after = &s.ends[0], &s.ends[1]
	if i > 0 {
		before = &s.gates[i-1]
	}
	if i+1 < len(s.gates) {
		after = &s.gates[i+1]
	}
	return before, after
}

// settle takes one step, after which the barrier is no less than a floor.
func (s *strip) settle(floor float64) {
	gates := s.gates
	offsets := s.offsets
	system := s.system
	clear(system)
	for i := range gates {
		if !s.open || i > 0 && i < len(gates)-1 {
			s.charge(i)
		}
		below, above := offsets[i]-gates[i].lo, gates[i].hi-offsets[i]
		system.add(i, i, restraint+s.fromLo[i]/below+s.fromHi[i]/above)
		*system.value(i) += s.barrier/below - s.barrier/above
	}
	system.solve()

	stride := 1.0
	for i, g := range gates {
		step := *system.value(i)
		if room := math.Abs(sim.Clamp(math.Copysign(math.MaxFloat64, step), g.lo, g.hi) - offsets[i]); math.Abs(step) > toBound*room {
			stride = min(stride, toBound*room/math.Abs(step))
		}
	}
	for i, g := range gates {
		step := *system.value(i)
		below := offsets[i] - g.lo
		above := g.hi - offsets[i]
		s.fromLo[i] = max((s.barrier-float64(s.fromLo[i]*step))/below, float64(s.fromLo[i]*(1-toBound)))
		s.fromHi[i] = max((s.barrier+float64(s.fromHi[i]*step))/above, float64(s.fromHi[i]*(1-toBound)))
		offsets[i] = sim.Clamp(offsets[i]+float64(stride*step), g.lo+1e-9, g.hi-1e-9)
	}
	s.barrier = max(float64(s.barrier*barrierFade), floor)
}

// charge adds the terms for one point: its turning angle over the root of the length that it stands for, and its chord.
func (s *strip) charge(i int) {
	gates := s.gates
	offsets := s.offsets
	system := s.system
	n := len(s.gates)
	index := [3]int{(i + n - 1) % n, i, (i + 1) % n}
	pos := gates[i].at(offsets[i])
	before, after := s.around(i)
	in, out := pos.Sub(before.at(offsets[index[0]])), after.at(offsets[index[2]]).Sub(pos)
	inLength, outLength := in.Len()+1e-6, out.Len()+1e-6
	angle, weight := out.Unrotate(in).Angle(), s.prices[i].bend/(inLength+outLength)

	// How the term changes as the far end of each chord moves: it turns, and it stretches.
	stretch := angle / (2 * (inLength + outLength))
	byIn := in.Left().Scale(-1/(inLength*inLength)).AddScaled(in, -stretch/inLength)
	byOut := out.Left().Scale(1/(outLength*outLength)).AddScaled(out, -stretch/outLength)
	slopes := [3]float64{-byIn.Dot(before.left), byIn.Sub(byOut).Dot(gates[i].left), byOut.Dot(after.left)}
	for a, slope := range slopes {
		slope = float64(slope * weight)
		*system.value(index[a]) -= float64(slope * angle)
		for b := range a + 1 {
			system.add(index[a], index[b], float64(slope*slopes[b]))
		}
	}

	// The term above is a quarter of the integral, so the chord's is a quarter too.
	tension, next := s.prices[i].length/(4*outLength), index[2]
	*system.value(i) += float64(tension * out.Dot(gates[i].left))
	*system.value(next) -= float64(tension * out.Dot(after.left))
	tension = max(tension, 0)
	system.add(i, i, tension)
	system.add(next, next, tension)
	system.add(i, next, -tension)
}
