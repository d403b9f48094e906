package track

import (
	"math"
	"slices"

	"github.com/racekit-go/racekit/sim"
)

// brief is what one circuit should be like. Drawing it afresh for each seed is
// what gives circuits different characters.
type brief struct {
	length        float64 // m
	startStraight float64 // m at the least
	tightest      float64 // m of radius
	gap           float64 // m between the centre lines of two stretches
	sweeper       float64 // m of radius from which a bend is a sweeper

	area    float64 // enclosed, as a share of the length squared
	span    float64 // between the furthest corners, as a share of the length
	bending float64 // share of the lap that is in bends

	corners, hairpins, chicanes, sweepers, straights int
}

const (
	editsPerCorner = 400
	// surveyStep is the spacing, in metres, at which a design is checked against itself.
	surveyStep = 5
	// restlessness is how much worse an early edit may score and still be kept.
	restlessness = 0.6
)

// newBrief takes the lap's length, and the distance from the centre line to each wall.
func newBrief(random *sim.Rand, length, wall float64) brief {
	per := func(metres float64) int { return int(length/metres + random.Float64()) }
	return brief{
		length:        length,
		startStraight: sim.Clamp(float64(length*random.Between(0.11, 0.17)), 100, 1200),
		tightest:      max(wall+2.5, 12.5),
		gap:           wall + wall + 3,
		sweeper:       1.3 * math.Sqrt(length),
		area:          random.Between(0.018, 0.036),
		span:          random.Between(0.26, 0.38),
		bending:       random.Between(0.35, 0.55),
		corners:       7 + random.IntN(3) + per(420),
		hairpins:      1 + per(5000),
		chicanes:      1 + per(5000),
		sweepers:      1 + per(1600),
		straights:     1 + per(3000),
	}
}

// design anneals a rectangle towards the brief. Only edits that leave a valid
// circuit are kept, so running out of them costs only interest.
func (b brief) design(random *sim.Rand) plan {
	long, short := float64(b.length/3), float64(b.length/6)
	current := plan{{}, {pos: sim.Vec2{X: long}}, {pos: sim.Vec2{X: long, Y: short}}, {pos: sim.Vec2{Y: short}}}
	for i := range current {
		current[i].wish = b.tightest
	}
	current.round(b.tightest, b.startStraight)
	var (
		next  plan
		line  []sim.Vec2
		flaws = b.flaws(current)
		edits = editsPerCorner * b.corners
	)
	for left := edits; left > 0; left-- {
		next = b.edit(append(next[:0], current...), random)
		if !b.fit(next) {
			continue
		}
		heat := float64(left) / float64(edits)
		nextFlaws := b.flaws(next)
		if nextFlaws >= flaws+float64(restlessness*heat*heat*random.Between(-1, 1)) {
			continue
		}
		line = next.trace(line[:0], surveyStep)
		if keepsApart(line, surveyStep, b.gap) {
			current, next = next, current
			flaws = nextFlaws
		}
	}
	return current
}

// fit scales a plan to just under the lap's length, and reports whether its bends have room.
func (b brief) fit(p plan) bool {
	if len(p) < 4 || !p.round(b.tightest, b.startStraight) {
		return false
	}
	scale := 0.99 * b.length / p.length()
	for i := range p {
		p[i].pos = p[i].pos.Scale(scale)
	}
	return p.round(b.tightest, b.startStraight) && p.length() <= b.length && p.length() >= 0.97*b.length
}

// edit makes one random change, and never adds to the start straight.
func (b brief) edit(p plan, random *sim.Rand) plan {
	i := 1 + random.IntN(len(p)-1)
	from, hand := p[i], eitherWay(random)
	along := random.Between(0.1, 0.9) * from.side
	// beside places a corner ahead of a point on the side that leaves corner i, and off to one hand.
	beside := func(ahead, aside, wish float64) corner {
		pos := from.pos.AddScaled(from.out, float64(along)+float64(ahead)).AddScaled(from.out.Left(), hand*aside)
		return corner{pos: pos, wish: wish}
	}
	tight := float64(b.tightest * random.Between(1, 1.6))
	stride := float64(b.length * random.Between(0.01, 0.12))
	anyRadius := func() float64 {
		share := random.Float64()
		return sim.Lerp(b.tightest, float64(3*b.sweeper), share*share)
	}
	switch random.IntN(10) {
	case 0: // a bend
		return slices.Insert(p, i+1, beside(0, stride, anyRadius()))
	case 1: // a loop out to one side
		width := random.Between(b.gap, b.gap+stride)
		return slices.Insert(p, i+1, beside(-width, stride, anyRadius()), beside(width, stride, anyRadius()))
	case 2: // a chicane
		return slices.Insert(p, i+1, beside(0, 0, tight), beside(float64(tight*random.Between(0.5, 2)), float64(tight*random.Between(1, 2)), tight))
	case 3: // a hairpin in place of a corner
		across := from.out.Add(p[i-1].out).Unit().Scale(tight)
		return slices.Replace(p, i, i+1, corner{pos: from.pos.Sub(across), wish: tight}, corner{pos: from.pos.Add(across), wish: tight})
	case 4:
		return slices.Delete(p, max(i, 2), max(i, 2)+1)
	case 5:
		p[random.IntN(len(p))].wish = anyRadius()
	default: // move a few corners together
		shift := sim.Direction(random.Between(0, 2*math.Pi)).Scale(stride * random.Float64())
		first := random.IntN(len(p))
		for k := range 1 + random.IntN(4) {
			p.at(first + k).pos = p.at(first + k).pos.Add(shift)
		}
	}
	return p
}

// flaws measures how far a plan is from the brief. A missing feature costs about 1.
func (b brief) flaws(p plan) float64 {
	var hairpins, chicanes, sweepers, straights, slow int
	var area, span, bending, against float64
	for i := range p {
		c, next := &p[i], p.at(i+1)
		linked := c.straight < 2*b.tightest && max(c.radius, next.radius) < 2*b.tightest
		switch {
		case linked && math.Abs(c.turn+next.turn) > 2.7:
			hairpins++
		case linked && c.turn*next.turn < 0 && min(math.Abs(c.turn), math.Abs(next.turn)) > 0.65:
			chicanes++
		case c.radius >= b.sweeper && math.Abs(c.turn) > 1:
			sweepers++
		}
		if c.radius < 2*b.tightest {
			slow++
		}
		if i > 0 && c.straight > 0.6*b.startStraight {
			straights++
		}
		area += c.pos.Cross(next.pos)
		bending += c.arc()
		against = max(against, -c.turn)
		for j := range i {
			between := p[j].pos.Sub(c.pos)
			span = max(span, between.Dot(between))
		}
	}
	flaws := 0.0
	for _, term := range [...]struct{ weight, miss float64 }{
		{1.5, float64(hairpins - b.hairpins)},
		{1, float64(chicanes - b.chicanes)},
		{1, float64(min(sweepers-b.sweepers, 0))},
		{1, float64(min(straights-b.straights, 0))},
		{0.4, float64(len(p) - b.corners)},
		{0.3, float64(max(slow-2*(b.hairpins+b.chicanes)-b.corners/6, 0))},
		{1, min(against-1.5, 0)},                           // a real corner against the way round
		{4, max(p[0].straight/b.startStraight-1.5, 0) / 3}, // a start straight that leaves lap enough
		{120, area/(2*b.length*b.length) - b.area},
		{15, math.Sqrt(span)/b.length - b.span},
		{8, bending/b.length - b.bending},
	} {
		flaws += float64(term.weight * math.Abs(term.miss))
	}
	return flaws
}
