package ai

import (
	"math"

	"github.com/racekit-go/racekit/sim"
)

const (
	bendingSteps = 40 // towards the least curvature
	timingSteps  = 50 // and from there towards the least time
	// timeScale, in 1/(m·s), makes prices in seconds about as large as those of curvature alone.
	timeScale     = 0.02
	timingBarrier = 1e-8 // firm enough for the path to come away from a bound when the prices change
	priceBlur     = 10   // passes
	// Every bend costs at least leastPrice, and a metre lengthWeight times what it costs a
	// point mass, because a real car takes time to change direction and to change gear.
	leastPrice, lengthWeight = 0.15, 1.2
	nudge                    = 1e-4 // the share by which a value is changed to find a slope
)

// shape finds a path through gates, and leaves it in the planner's points.
//
// The path of least curvature comes first. For the least time, the planner then works out what a
// bend and a metre at each point cost the lap, and lets the path settle under those prices, over and
// over. A bend is dear where it delays a long straight, and cheap where the car has grip to spare.
func (p *planner) shape(gates []gate) {
	n := len(gates)
	p.points, p.road = make([]LinePoint, n), make([]stretch, n)
	s := newStrip(gates, p.track.Open())
	if !p.style.LeastTime {
		for range bendingSteps {
			s.settle(lastBarrier)
		}
		p.follow(s)
		return
	}
	for range bendingSteps / 2 {
		s.settle(lastBarrier)
	}
	squares := make([]float64, n)
	worth := make([]float64, n)
	prices := make([]price, n)
	for step := range timingSteps {
		p.follow(s)
		p.appraise(squares, worth, prices)
		for range priceBlur {
			blur(prices)
		}
		// The prices are averaged, since the place that limits a corner moves about as the path does.
		share := 2 / float64(step+6)
		for i := range prices {
			s.prices[i].bend = sim.Lerp(s.prices[i].bend, float64(prices[i].bend*timeScale)+leastPrice, share)
			s.prices[i].length = sim.Lerp(s.prices[i].length, float64(prices[i].length*timeScale*lengthWeight), share)
		}
		s.settle(timingBarrier)
	}
	p.follow(s)
}

// drive finds the square of the speed at each point.
func (p *planner) drive(squares []float64) {
	n := len(p.road)
	squares[p.first] = p.road[p.first].limit
	if p.track.Open() {
		squares[p.first] = slowest * slowest
	}
	for k := range n - 1 {
		i, next := (p.first+k)%n, (p.first+k+1)%n
		squares[next] = min(p.road[next].limit, p.after(&p.road[i], squares[i]))
	}
}

// appraise sets the prices, in seconds. It drives the path, and then traces the worth of speed
// at each point, in seconds for each m²/s², back to the bends that limited it.
func (p *planner) appraise(squares, worth []float64, prices []price) {
	n, steps := len(p.road), p.steps()
	p.drive(squares)
	for i, square := range squares {
		speed := math.Sqrt(square)
		worth[i], prices[i] = p.road[i].length/(2*square*speed), price{length: 1 / speed}
	}
	for k := n - 2; k >= 0; k-- { // accelerating, a point's speed comes from the one before
		if i, next := (p.first+k)%n, (p.first+k+1)%n; squares[next] < p.road[next].limit {
			worth[i] += prices[i].charge(p.after, &p.road[i], squares[i], worth[next])
			worth[next] = 0
		}
	}
	for k := range steps { // braking, it comes from the one after, and at last from a bend
		i, next := (p.first+k)%n, (p.first+k+1)%n
		if r := &p.road[i]; r.limit < p.cornering(r) {
			worth[next] += prices[i].charge(p.before, r, p.road[next].limit, worth[i])
		} else {
			prices[i].charge(func(r *stretch, _ float64) float64 { return p.cornering(r) }, r, r.limit, worth[i])
		}
	}
}

// charge charges a stretch for its part in a square of speed that has a worth. The function gives that
// square from another, whose worth is returned.
func (c *price) charge(step func(*stretch, float64) float64, r *stretch, from, worth float64) float64 {
	to, bend := step(r, from), r.bend
	r.bend = bend + float64(nudge*(bend+1e-3))
	byBend := max(worth*(to-step(r, from))/((r.bend-bend)*(r.bend+bend)*r.length), 0)
	r.bend = bend
	c.bend += byBend
	// A metre gives room to change speed. The strip charges for its bend already.
	c.length -= worth*(to-from)/r.length + float64(byBend*bend*bend)
	return float64(worth * sim.Clamp((step(r, float64(from*(1+nudge)))-to)/(from*nudge), 0, 1))
}

// blur shares each price with its neighbours, which keeps the steering smooth.
func blur(prices []price) {
	first, last := prices[0], prices[len(prices)-1]
	for i, own := range prices {
		next := first
		if i+1 < len(prices) {
			next = prices[i+1]
		}
		prices[i] = price{float64((last.bend + own.bend + next.bend) / 3), float64((last.length + own.length + next.length) / 3)}
		last = own
	}
}
