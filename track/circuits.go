package track

import (
	"math"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/sim"
)

// Circuits generates smooth tarmac circuits with straights, hairpins, chicanes
// and sweepers, over rolling ground and between grass verges. The road never
// touches itself, walls included.
type Circuits struct {
	MinLength, MaxLength float64 // m a lap
	Width                float64 // m of road
	Verge                float64 // m from each edge of the road to its wall
	Gradient             float64 // the steepest climb, as rise per metre; 0 is flat
	Bank                 float64 // the steepest banking, as rise per metre across the road
}

// DefaultCircuits returns laps of about 720 m on a road 12 m wide.
func DefaultCircuits() Circuits {
	return Circuits{MinLength: 680, MaxLength: 760, Width: 12, Verge: 4, Gradient: 0.06, Bank: 0.08}
}

const (
	kerbWidth   = 1.0 // m
	circuitStep = 3.0 // m between waypoints
	// easingPasses turns the step in curvature where a bend meets a straight into a ramp.
	easingPasses = 2
)

// Validate reports the first setting that is out of range.
func (g Circuits) Validate() error {
	return check.First("track: Circuits",
		check.Range("MinLength", g.MinLength, 500, 20_000),
		check.Range("MaxLength", g.MaxLength, g.MinLength, 20_000),
		check.Range("Width", g.Width, 8, 20),
		check.Range("Verge", g.Verge, kerbWidth, 12),
		check.Range("Gradient", g.Gradient, 0, 0.15),
		check.Range("Bank", g.Bank, 0, 0.2),
	)
}

// Generate returns the circuit for a seed, in bounded time.
func (g Circuits) Generate(seed uint64) (*Track, error) {
	if err := g.Validate(); err != nil {
		return nil, err
	}
	random := sim.NewRand(seed, "circuits", 0)
	length, half := random.Between(g.MinLength, g.MaxLength), float64(g.Width/2)
	line := newBrief(&random, length, half+g.Verge).design(&random).trace(nil, circuitStep)

	xs, ys := make([]float64, len(line)), make([]float64, len(line))
	mirror := eitherWay(&random)
	for i, p := range line {
		xs[i], ys[i] = p.X, float64(mirror*p.Y)
	}
	blur(xs, easingPasses)
	blur(ys, easingPasses)
	points := make([]Waypoint, len(line))
	for i := range points {
		points[i] = Waypoint{Pos: sim.Vec2{X: xs[i], Y: ys[i]}, Left: half, Right: half}
	}
	// The design is never too long, so this only opens out its bends and gaps.
	stretch := length / perimeter(points)
	for i := range points {
		points[i].Pos = points[i].Pos.Scale(stretch)
	}
	raiseHills(points, &random, length, g.Gradient)
	bankBends(points, g.Bank)
	return New(Layout{Waypoints: points, Kerb: kerbWidth, Verge: g.Verge, Outside: Grass})
}

// eitherWay returns 1 or -1.
func eitherWay(random *sim.Rand) float64 { return float64(2*random.IntN(2) - 1) }

// blur smooths values round a loop with a binomial filter.
func blur(values []float64, passes int) {
	for range passes {
		first, before := values[0], values[len(values)-1]
		for i, value := range values {
			after := first
			if i+1 < len(values) {
				after = values[i+1]
			}
			values[i], before = float64((before+value+value+after)/4), value
		}
	}
}

// raiseHills sums a few waves round the lap, as tall as the gradient allows and
// with crests so wide that a car keeps most of its weight at the lap's top speed.
func raiseHills(points []Waypoint, random *sim.Rand, length, gradient float64) {
	const (
		waves      = 4
		hillLength = 1500 // m of lap for each hill of the longest wave
	)
	crestRadius := sim.Clamp(float64(1.5*length), 1200, 3000) // m
	n := len(points)
	heights, hills := make([]float64, n), 0
	for wave := range waves {
		hills += 1 + random.IntN(1+int(length/hillLength))
		size, phase := random.Between(0.3, 1)/float64(hills*(wave+1)*(wave+1)), random.Between(0, 2*math.Pi)
		for i := range heights {
			sin, _ := sim.SinCos(phase + 2*math.Pi*float64(hills*i)/float64(n))
			heights[i] += float64(size * sin)
		}
	}
	scale := math.Inf(1)
	for i, height := range heights {
		step := points[(i+1)%n].Pos.Sub(points[i].Pos).Len()
		in, out := height-heights[(i+n-1)%n], heights[(i+1)%n]-height
		scale = min(scale, gradient*step/max(math.Abs(out), 1e-12), step*step/crestRadius/max(math.Abs(out-in), 1e-12))
	}
	for i, height := range heights {
		points[i].Height = float64(scale * (height - heights[0]))
	}
}

// bankBends raises the outside of each bend, easing in over many car lengths so
// that the road's edges have no crests of their own.
func bankBends(points []Waypoint, steepest float64) {
	const (
		fullBankRadius = 70  // m; wider bends lean less
		passes         = 110 // spreads a change over some 90 m
	)
	n := len(points)
	banks := make([]float64, n)
	for i, p := range points {
		in, out := p.Pos.Sub(points[(i+n-1)%n].Pos), points[(i+1)%n].Pos.Sub(p.Pos)
		banks[i] = sim.Clamp(fullBankRadius*out.Unit().Cross(in.Unit())/out.Len(), -1, 1)
	}
	blur(banks, passes)
	for i, bank := range banks {
		points[i].Bank = float64(steepest * bank)
	}
}
