package host

import (
	"math"
	"slices"
	"time"

	"github.com/racekit-go/racekit/sim"
)

const (
	unlimited = math.MaxInt32
	// firstGames is how many games a shard starts before it knows their cost. It also runs that
	// many however busy the process or the machine is, so long as their own ticks fit.
	firstGames = 16
	// spareRooms is how many rooms may gather on a shard, beyond one for each game under way.
	spareRooms = 128
	// A game shows its cost within settlingSeconds of its start. The costs of its phases are remembered for keptSeconds.
	settlingSeconds, keptSeconds = 5, 60
	// outliers is how many of the kept seconds are put down to a pause of the whole process.
	outliers = 2
	// longestSample keeps one slow tick, such as a game's start, from passing for a steady load.
	longestSample = 2 * sim.TickTime
)

// governor finds how many games a shard can carry, from what those under way cost.
// Tell it of each tick, and then ask it for the allowance until the next.
type governor struct {
	maxLoad float64 // or zero for no limit
	cpu     cpuMeter

	latest    tickCost
	began     time.Time // this second
	ticks     int
	sum       tickCost
	seconds   []second // the latest last
	capacity  int      // in games
	rampLimit int      // so that no more start than have shown their cost
}

// tickCost is one tick of a shard, or the sum of several.
type tickCost struct {
	late, work time.Duration
	games      int
}

// second is how many games ran for a second, and how many its load suggests would fit.
type second struct{ games, capacity int }

func newGovernor(maxLoad float64) governor {
	return governor{maxLoad: maxLoad, cpu: newCPUMeter(), capacity: unlimited, rampLimit: firstGames}
}

func (g *governor) note(now time.Time, tick tickCost) {
	if g.ticks == 0 {
		g.began = now
	}
	g.latest = tick
	g.ticks++
	g.sum.late += min(tick.late, sim.TickTime)
	g.sum.work += min(tick.work, longestSample)
	g.sum.games += tick.games
	if g.maxLoad > 0 && now.Sub(g.began) >= time.Second {
		g.endSecond(now)
	}
}

func (g *governor) endSecond(now time.Time) {
	games := float64(g.sum.games) / float64(g.ticks)
	own := float64(g.sum.work) / float64(now.Sub(g.began))
	// Most of a room's cost is its sockets', outside the tick. That shows in the process's CPU, and at last in lateness.
	whole := max(g.cpu.share(now), own+float64(g.sum.late)/float64(sim.TickTime)/float64(g.ticks))
	capacity := min(max(g.extrapolate(games, own), 1), max(g.extrapolate(games, whole), firstGames))
	g.seconds = append(g.seconds[max(len(g.seconds)+1-keptSeconds, 0):], second{int(games), capacity})
	g.ticks, g.sum = 0, tickCost{}

	var known []int
	for _, s := range g.seconds {
		if float64(s.games) >= 0.8*games { // with fewer, too much of the load was not the games'
			known = append(known, s.capacity)
		}
	}
	slices.Sort(known)
	g.capacity = capacity
	if len(known) > outliers {
		g.capacity = min(capacity, known[outliers])
	}
	settled := 0
	if len(g.seconds) >= settlingSeconds {
		settled = slices.MinFunc(g.seconds[len(g.seconds)-settlingSeconds:], func(a, b second) int { return a.games - b.games }).games
	}
	g.rampLimit = firstGames + 2*settled
}

// extrapolate returns how many games would make the greatest load allowed. A light load says too little.
func (g *governor) extrapolate(games, load float64) int {
	if load < g.maxLoad/3 {
		return unlimited
	}
	return int(games * g.maxLoad / load)
}

// allowance returns how many rooms may open and games start, given how many rooms are gathering for a start.
func (g *governor) allowance(gathering int) (rooms, games int) {
	if g.maxLoad == 0 {
		return unlimited, unlimited
	}
	playing := g.latest.games
	rooms = max(min(g.capacity-playing, spareRooms+playing)-gathering, 0)
	oneMoreFits := playing == 0 || float64(g.latest.work)*float64(playing+1) <= g.maxLoad*float64(sim.TickTime)*float64(playing)
	if playing < min(g.capacity, g.rampLimit) && oneMoreFits {
		games = 1 // so that the next tick shows its cost before another starts
	}
	return rooms, games
}
