package referee

import (
	"cmp"
	"math"
	"time"

	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"
)

// This file works out how far an engine's car could have gone between two fixes.

const (
	// statedMargin allows for a top speed that was measured roughly.
	statedMargin = 1.05
	// coastTime is the seconds in which speed above the top speed fades to a third. That is less drag than any car has.
	// What a hit has lent a car fades in hitTime.
	coastTime, hitTime = 20, 4
	// gridPace is the m/s at which a car may be rolling at its start.
	gridPace = 2
	// A car that has slowed down has lost that speed. Its fixes may be timed unevenly, so
	// it is taken to slow at no more than peakFade m/s², and to have paceHeadroom m/s more than it shows.
	peakFade, paceHeadroom = 15, 5
	// Slack is distance that nothing explains, as when a frame is timed late or the engine pushes a car
	// clear. There is at most slackMetres and slackSeconds at its pace of it, and gridSlack m at the start.
	slackMetres, slackSeconds, gridSlack = 4, 0.15, 3
	// A hop is a move that is too long for a late frame. Hops may add up to slackMetres, of which hopRefill m/s is given back.
	hopRefill = 0.2
	// grantTime is the least for which a granted push waits for the engine to apply it.
	grantTime = 2 * time.Second

	// A rival may have hit a car that is within rivalMargin m of touching, as it was drawn up to rivalDelay seconds late.
	rivalMargin, rivalDelay = 6, 0.5
	// The speed of a rival is unknown beyond rivalKnown seconds from its last fix, and it is forgotten beyond rivalForgotten.
	rivalKnown, rivalForgotten = 0.3, 15
	// rivalBounce is the share of the closing speed at which a car that is hit may leave the one that hit it.
	rivalBounce = 0.5
)

// speedAccount is how much motion an engine's car can account for.
type speedAccount struct {
	Pace float64 // m/s that it could have, besides its grants
	Peak float64 // m/s that it has lately shown, within its limit
	// OwnPace and OwnPeak are the same without what hits have lent it. A car
	// lends only speed of its own, or else those of a pack could excuse each other.
	OwnPace, OwnPeak float64

	Slack  float64 // m
	Hopped float64 // m
	Boost  float64 // m that its engine's own boosts may yet gain

	// Grants are the m/s of the latest pushes, and of those before. When the car's clock reaches GrantsAge they move down by one.
	Grants    [2]float64
	GrantsAge time.Duration
}

func standingStart(limits *physics.ProxyConfig) speedAccount {
	return speedAccount{Pace: gridPace, OwnPace: gridPace, Slack: gridSlack, Boost: lapBoost(limits)}
}

func levelPace(limits *physics.ProxyConfig) float64 { return float64(limits.TopSpeed * statedMargin) }

// lapBoost returns the metres that the engine's own boosts may gain in a lap.
func lapBoost(limits *physics.ProxyConfig) float64 {
	return float64(max(limits.BoostSpeed-limits.TopSpeed, 0) * statedMargin * limits.BoostTime.Seconds())
}

// Grant lets a car go some m/s faster, from now or from when its engine hears of it.
func (p *Poses) Grant(car int, speed float64) {
	const most = 1000 // m/s
	grants := &p.cars[car].Speed.Grants
	grants[0] = min(grants[0]+speed, most)
}

// Fastest returns the most speed that a car could have as of its last fix, in m/s.
func (p *Poses) Fastest(car int) float64 {
	c := &p.cars[car]
	return max(c.Speed.Pace, levelPace(&c.limits), c.limits.BoostSpeed) + c.Speed.granted()
}

func (a *speedAccount) granted() float64 { return a.Grants[0] + a.Grants[1] }

// reach returns how far a car could have gone in a move, and brings its pace up to the move's end.
func (p *Poses) reach(c *engineCar, m *move, now time.Duration) float64 {
	a := &c.Speed
	if m.to.Time >= a.GrantsAge {
		a.Pace += a.Grants[1]
		a.OwnPace += a.Grants[1]
		a.Grants = [2]float64{0, a.Grants[0]}
		a.GrantsAge = now + grantTime
	}
	before, drop := a.Pace, m.from.Pos.Z-m.to.Pos.Z
	a.Pace = paceAfter(&c.limits, before, m.seconds, drop)
	if a.OwnPace == before {
		a.OwnPace = a.Pace
	} else {
		a.OwnPace = paceAfter(&c.limits, a.OwnPace, m.seconds, drop)
		if own := max(a.OwnPace, levelPace(&c.limits)); a.Pace > own {
			a.Pace = own + (a.Pace-own)/(1+float64(m.seconds/hitTime))
		}
	}
	if m.way > (max(before, a.Pace)+a.granted())*m.seconds {
		a.Pace = max(a.Pace, p.shunted(c))
	}
	return float64((max(before, a.Pace) + a.granted()) * m.seconds)
}

// paceAfter returns the most speed that a car can have after some seconds, in which it drops by some metres.
func paceAfter(limits *physics.ProxyConfig, pace, seconds, drop float64) float64 {
	top := levelPace(limits)
	switch {
	case pace > top:
		pace = top + (pace-top)/(1+float64(seconds/coastTime))
	case limits.Acceleration == 0:
		pace = top
	default:
		pace = min(pace+float64(limits.Acceleration*seconds), top)
	}
	// Height is traded for speed, and back. A climb takes only what the car's own power cannot make up.
	square := float64(pace*pace) + float64(2*cmp.Or(limits.Gravity, sim.Gravity)*drop)
	return max(math.Sqrt(max(square, 0)), min(pace, top))
}

// shunted returns the most speed that a hit from a rival could have given a car, in m/s.
func (p *Poses) shunted(c *engineCar) (most float64) {
	for i := range p.cars {
		rival := &p.cars[i]
		apart := math.Abs((c.At.Time - rival.At.Time).Seconds())
		if rival == c || c.alone || rival.Placed || apart > rivalForgotten {
			continue
		}
		speed := rival.Speed.OwnPeak
		if apart > rivalKnown {
			speed = max(speed, max(rival.Speed.OwnPace, levelPace(&rival.limits))+rival.Speed.granted())
		}
		within := float64((c.limits.Length+rival.limits.Length)/2) + rivalMargin + float64(speed*(apart+rivalDelay))
		if rival.At.Pos.Sub(c.At.Pos).Len() < within {
			most = max(most, speed+float64(rivalBounce*max(speed-c.Speed.Peak, 0)))
		}
	}
	return most
}

// spend settles a move that the car drove, and returns the metres of it that nothing explains.
func (a *speedAccount) spend(limits *physics.ProxyConfig, m *move) (excess float64) {
	const unstated = 30 // m/s²
	full, boost := slackMetres+float64(slackSeconds*min(a.Pace, limits.TopSpeed)), 0.0
	a.Slack = min(a.Slack+m.reach-m.way, full)
	if lack := min(float64(full/2)-a.Slack, m.way-m.reach); lack > 0 {
		boost = sim.Clamp(min(lack, float64(limits.BoostSpeed*statedMargin*m.seconds)-m.reach), 0, a.Boost)
		a.Boost -= boost
		a.Slack += boost
	}
	excess, a.Slack = max(-a.Slack, 0), max(a.Slack, 0)
	excess = max(excess, a.hop(m.way-m.reach-boost, m.seconds))

	shown, faded := min(m.way, m.reach+boost)/m.seconds, float64(peakFade*m.seconds)
	a.Peak = max(shown, a.Peak-faded)
	a.OwnPeak = max(min(shown, a.OwnPace+a.granted()+boost/m.seconds), a.OwnPeak-faded)
	a.Pace = min(a.Pace, a.Peak+paceHeadroom+float64(cmp.Or(limits.Acceleration, unstated)*m.seconds))
	a.OwnPace = min(a.OwnPace, a.Pace)
	return excess
}

// hop takes the metres by which a move was out of reach, and returns those that the car has hopped beyond its allowance.
// Slack alone would let it hop as often as it likes wherever the road keeps it under its top speed.
func (a *speedAccount) hop(beyond, seconds float64) (excess float64) {
	hopped := max(a.Hopped-float64(hopRefill*seconds), 0) + max(beyond-float64(slackSeconds*a.Peak), 0)
	a.Hopped = min(hopped, slackMetres)
	return hopped - a.Hopped
}

// refill earns the boosts of a share of a lap.
func (a *speedAccount) refill(limits *physics.ProxyConfig, laps float64) {
	if limits.BoostTime > 0 {
		full := lapBoost(limits)
		a.Boost = min(a.Boost+float64(full*laps), float64(2*full)) // the last lap's may come at its end, and the next one's at its start
	}
}

// respawn takes away the speed of a fall. An engine may put a car back on the move, at up to its top speed.
func (a *speedAccount) respawn(limits *physics.ProxyConfig) {
	top := levelPace(limits)
	a.Pace, a.OwnPace = top, top
	a.Peak, a.OwnPeak = min(a.Peak, top), min(a.OwnPeak, top)
}
