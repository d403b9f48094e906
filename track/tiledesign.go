package track

import (
	"slices"

	"github.com/racekit-go/racekit/sim"
)

const (
	maxDesigns    = 60 // loops tried before settling for the best
	pushesPerLoop = 28
	mainStraight  = 5 // tiles
	// infieldDepth is how many tiles inside the loop's outline the infield starts.
	infieldDepth = 2
	allFeatures  = 5
)

// designLoop bends rectangles until one has every feature of a good track. Each
// step keeps the loop valid, so running out of tries costs only interest.
func designLoop(random *sim.Rand, minLength, maxLength float64) loop {
	var best loop
	bestScore := -1
	for try := 0; try < maxDesigns && bestScore < allFeatures; try++ {
		target := random.Between(minLength+minLengthRange/2, maxLength-TileSize)
		l := rectangle(random, float64(target*random.Between(0.6, 0.8)))
		for range pushesPerLoop {
			if pushed := l.push(random); pushed != nil && pushed.length() <= target {
				l = pushed
			}
		}
		if l.length() < minLength {
			l = rectangle(random, minLength+minLengthRange/2)
		}
		if score := l.features(); score > bestScore {
			best, bestScore = l, score
		}
	}
	return best
}

// rectangle returns a loop whose length is up to three tiles short of the one given.
func rectangle(random *sim.Rand, length float64) loop {
	halfway := int(length / (2 * TileSize))
	width := max(int(float64(halfway)*random.Between(0.55, 0.75)), min(mainStraight+1, halfway-1))
	l, heading := loop{{}}, tile{1, 0}
	for _, side := range [...]int{width, halfway - width, width, halfway - width} {
		for range side {
			l = append(l, l[len(l)-1].plus(heading))
		}
		heading = heading.left()
	}
	return l[:len(l)-1]
}

// push moves part of one straight sideways, and returns nil when the road would
// then meet itself or lose its main straight. A narrow push makes a hairpin, a
// shallow one two S-bends, and a deep one towards the middle an infield section.
func (l loop) push(random *sim.Rand) loop {
	from := random.IntN(len(l))
	width := 1 + random.IntN(l.run(from+1)+1)
	depth := 1 + random.IntN(4)
	aside := l.heading(from).left() // inwards, as the rectangle runs anticlockwise
	if random.Chance(0.35) {
		aside = aside.times(-1)
	}

	var pushed loop
	for i := from + width; i <= from+len(l); i++ {
		pushed = append(pushed, l.at(i))
	}
	for _, leg := range [...]struct {
		step  tile
		count int
	}{{aside, depth}, {l.heading(from), width}, {aside.times(-1), depth - 1}} {
		for range leg.count {
			next := pushed[len(pushed)-1].plus(leg.step)
			switch {
			case len(pushed) > 2 && next == pushed[len(pushed)-2]: // back along the road that led here
				pushed = pushed[:len(pushed)-1]
			case slices.Contains(pushed, next):
				return nil
			default:
				pushed = append(pushed, next)
			}
		}
	}
	if len(pushed) < 2*mainStraight { // pushed flat, leaving no corner to end a straight
		return nil
	}
	if _, straight := pushed.longestStraight(); straight < mainStraight {
		return nil
	}
	return pushed
}

// features counts which of these the loop has: a hairpin, an S-bend, an infield
// section, a second straight, and no more than half its tiles in corners.
func (l loop) features() int {
	var hairpins, sBends, straights, corners int
	for i := range l {
		turn := l.turn(i)
		if turn == 0 {
			continue
		}
		corners++
		switch {
		case l.turn(i+1) == turn:
			hairpins++
		case l.turn(i+1) == -turn:
			sBends++
		case l.run(i+1) >= mainStraight-2:
			straights++
		}
	}
	score := 0
	for _, has := range [allFeatures]bool{hairpins > 0, sBends > 0, l.infield() >= 3, straights >= 2, 2*corners <= len(l)} {
		if has {
			score++
		}
	}
	return score
}

// infield counts the tiles that lie well inside the loop's outline, as seen from
// sixteen directions.
func (l loop) infield() int {
	inside := slices.Clone(l)
	for _, out := range [...]tile{{1, 0}, {2, 1}, {1, 1}, {1, 2}} {
		for range 4 {
			furthest := l[0].dot(out)
			for _, at := range l {
				furthest = max(furthest, at.dot(out))
			}
			inside = slices.DeleteFunc(inside, func(at tile) bool {
				depth := furthest - at.dot(out) // in tiles, times the length of out
				return depth*depth < infieldDepth*infieldDepth*out.dot(out)
			})
			out = out.left()
		}
	}
	return len(inside)
}
