package stunt

import "github.com/racekit-go/racekit/sim"

// brief is what a track is to have. It is settled before any plan is tried, or else the features that are easiest to fit would crowd out the rest.
type brief struct {
	width            float64 // m
	longest          float64 // m a lap
	start            *piece
	stunts           []*piece
	walls            int
	plainLegs        int // those with no stunt
	bridge, shortcut bool
}

// The shortest and the longest plan of a lap, in metres. Hills add a little.
const minLength, maxLength = 1000, 2150

func newBrief(random *sim.Rand) *brief {
	menus := [...]struct{ jumps, loops, walls int }{
		{1, 1, 1}, {1, 1, 1}, {1, 1, 1}, {1, 1, 2}, {1, 1, 0}, {2, 1, 0}, {2, 1, 1}, {1, 2, 0}, {2, 0, 1}, {1, 0, 2},
	}
	menu := menus[random.IntN(len(menus))]
	b := &brief{
		width:    float64(12 + random.IntN(5)),
		walls:    menu.walls,
		bridge:   random.Chance(0.75),
		shortcut: random.Chance(0.75),
	}
	b.start = newStart(b.width)
	for range menu.jumps {
		b.stunts = append(b.stunts, newJump(b.width, random))
	}
	for range menu.loops {
		b.stunts = append(b.stunts, newLoop(b.width, eitherWay(random)))
	}
	b.plainLegs = 3 + random.IntN(7-len(b.stunts)-b.walls)

	const perLeg, perWall = 150, 130 // m
	b.longest = b.start.length + float64(perLeg*(1+len(b.stunts)+b.plainLegs)+perWall*b.walls)
	for _, p := range b.stunts {
		b.longest += p.length
	}
	b.longest = min(b.longest, maxLength)
	return b
}

// sketch appends the legs of a lap in a random order, with random bends. The lap does not close yet.
func (b *brief) sketch(p plan, random *sim.Rand) plan {
	p = append(p, leg{piece: b.start})
	for _, stunt := range b.stunts {
		p = append(p, leg{piece: stunt})
	}
	for range b.plainLegs {
		p = append(p, leg{piece: &piece{}, straight: random.Between(step, 50)})
	}
	for i := 2; i < len(p); i++ {
		j := 1 + random.IntN(i)
		p[i], p[j] = p[j], p[i]
	}
	walls := b.walls
	for i := range len(p) - 1 {
		if random.IntN(len(p)-1-i) < walls {
			p[i].bend = anyWall(random)
			walls--
		} else {
			p[i].bend = anyBend(random, b.bridge)
		}
	}
	p[len(p)-1].bend = anyBend(random, false)
	return p
}
