package ai

import (
	"math"

	"github.com/racekit-go/racekit/sim"
)

// move is what a driver is doing about its place.
type move uint8

const (
	cruising move = iota
	attacking
	defending
	conceding // a corner
	yielding  // to a car that is lapping it
)

// mind is what a driver carries from one glance to the next.
type mind struct {
	Move   move
	Corner int  // the one that it is making for
	Defend bool // it has a defensive move left before that corner
	Held   bool // the traffic is slowing it
	Detour bool // it has left its paths to go round a stopped car
	Seen   [mostAhead]sighting
	Keen   float64 // from 0 to 1, how sure it is that it is quicker than the car ahead
	Lapse  float64 // the share of its speed that it will lose in the corner
	Ease   float64 // the skill that it is giving up for the people in the race
}

const (
	worstLapse = 0.12 // of its speed in a corner, for a driver with no consistency
	// A driver adapts fully to a person adaptSpan m away, and at adaptRate of skill a second.
	adaptSpan, adaptRate = 120, 0.02
	blueFlagPace         = 0.88 // of its speed in corners, for a driver that is being lapped
	towReach             = 35   // m
	blueFlagLift         = 4.0  // m/s slower than the lapping car
)

// Attacking.
const (
	straightShare = 0.45 // of its grip, below which the road counts as straight
	// Being held up makes a driver keen, and a clear road less so, at these rates a second.
	keenRise, keenFade, keenEnough = 2.0, 0.03, 0.15
	// It strikes from within so many metres and seconds, and further by closingTime s of its closing speed.
	strikeGap, strikeTime, closingTime = 4.0, 0.28, 1.5
	persistence                        = 1.4  // times as far back, it keeps up an attack that it has begun
	quickClosing                       = 3.0  // m/s at which it need not be keen, and may go after the braking has begun
	slowShare                          = 0.75 // of its own speed, below which a car is passed anywhere
	// It pulls out this many seconds before the braking, or else towTime s and towGap m before it would touch.
	pullOutTime, towTime, towGap = 2.5, 1.5, 3.0
	// Once a corner takes turnedIn of its grip, it gives up unless it is within abortSpace m and abortTime s.
	turnedIn, abortSpace, abortTime = 0.7, 5.0, 1.0
	passRoom                        = 0.3 // m to spare that it wants on the side that it takes
	// At full aggression it brakes as if it had attackPush more skill, up to attackPace.
	attackPush, attackPace = 0.06, 0.99
	defendTime             = 0.4 // s behind at which a car is a threat
)

// Contesting a corner.
const (
	// A car in another lane has earned room within so many metres and seconds: one behind, and one ahead.
	claimMargin, claimTime = 6.0, 1.0
	aheadMargin, aheadTime = 5.5, 0.8
	contestTime            = 0.3 // s before the braking at which the corner is settled
	leadTime               = 0.6 // s on, by which the cars are judged
	// These count towards a claim, in lengths of a car: having the inside, being on the attack,
	// having been caught, and having given way already.
	insideWorth, attackWorth, caughtWorth, concededWorth = 2.2, 0.9, 0.4, 1.5
	aggressionWorth                                      = 3     // from none to full
	concession                                           = 0.045 // of its speed, given up with the corner
)

// currentPace returns the share of the line's speed that the driver is good for at present.
func (v *scene) currentPace() float64 {
	s, m := v.state, &v.state.Mind
	if m.Corner != v.next.number {
		luck := s.Random.Float64()
		m.Corner, m.Lapse = v.next.number, float64(worstLapse*(1-s.Consistency)*luck*luck)
		m.Defend = s.Random.Chance(float64(s.Aggression * s.Aggression))
	}
	if m.Held {
		m.Keen = min(m.Keen+float64(keenRise*v.glanceTime()), 1)
	} else {
		m.Keen = max(m.Keen-float64(keenFade*v.glanceTime()), 0)
	}
	if s.Adapt > 0 {
		m.Ease = sim.Approach(m.Ease, float64(s.Adapt*sim.Clamp(float64(v.Lead()/adaptSpan), -1, 1)), float64(adaptRate*v.glanceTime()))
	}
	return sim.Clamp(float64((s.Skill-m.Ease)*(1-m.Lapse)), leastSkill, 1)
}

// tactics returns the half of the road to make for, and settles how hard to try.
func (v *scene) tactics() float64 {
	m := &v.state.Mind
	half, move := v.attack(), attacking
	if half == 0 {
		half, move = v.yield(), yielding
	}
	if half == 0 {
		half, move = v.defend(), defending
	}
	if half == 0 {
		move = cruising
	}
	if beside := v.alongside(); beside != nil {
		half = math.Copysign(1, beside.across)
		if move != yielding {
			move = v.contest(beside, half)
		}
	}
	m.Move = move
	if move == attacking {
		pace := &v.state.Intent.Pace
		*pace = min(float64(*pace*(1+float64(attackPush*v.state.Aggression))), max(*pace, attackPace))
	}
	return half
}

// alongside returns the nearest car that has earned room, or nil.
func (v *scene) alongside() (nearest *neighbour) {
	for i := range v.count {
		car := &v.cars[i]
		margin, seconds := aheadMargin, aheadTime
		if car.Gap < 0 {
			margin, seconds = float64(claimMargin*(1.5-v.state.Aggression)), claimTime
		}
		onRoad := math.Abs(car.across) < v.left-v.right+v.spec.Width
		if !car.stopped && onRoad && car.drawingLevel(margin, seconds) && (nearest == nil || car.space < nearest.space) {
			nearest = car
		}
	}
	return nearest
}

// contest settles who has a corner that two cars come to side by side. It belongs to the car
// on the inside, unless that is well behind. The other gives way, so that neither loses much.
func (v *scene) contest(car *neighbour, half float64) move {
	s, move := v.state, v.state.Mind.Move
	if move == defending {
		move = cruising
	}
	if v.next.toBraking > v.speed*contestTime && v.usage < straightShare && move != conceding {
		return move
	}
	lead := float64((v.speed-car.Speed)*leadTime) - car.Gap
	claim := float64(half*v.next.turn*insideWorth) + lead/v.spec.Length + float64(aggressionWorth*(s.Aggression-0.5))
	switch move {
	case attacking:
		claim += attackWorth
	case conceding:
		claim -= concededWorth
	default:
		claim -= caughtWorth
	}
	if claim < 0 {
		s.Intent.Pace = float64(s.Intent.Pace * (1 - concession))
		s.Mind.Keen = 0
		return conceding
	}
	if move == conceding {
		return cruising
	}
	return move
}

// attack returns the half in which to pass the car ahead, or 0.
func (v *scene) attack() float64 {
	s := v.state
	if v.ahead == 0 || v.cars[0].stopped || v.narrowing() {
		return 0
	}
	car, begun := &v.cars[0], s.Mind.Move == attacking && s.Half != 0
	slow := car.Speed < float64(min(float64(car.pace*s.Intent.Pace), v.speed+float64(s.Mind.Keen*crawl))*slowShare) && car.slowing > -1
	striking := float64((float64(v.speed*strikeTime) + strikeGap) * (0.5 + s.Aggression))
	if begun {
		striking = float64(striking * persistence)
	}
	striking += float64(max(car.closing, 0) * closingTime)
	switch {
	case car.space > striking:
		return 0
	case slow:
	case v.usage > straightShare && !begun, v.usage > turnedIn && car.space > abortSpace+float64(max(car.closing, 0)*abortTime):
		return 0
	case begun:
	case s.Mind.Keen < keenEnough && car.closing < quickClosing, v.next.toBraking == 0 && car.closing < quickClosing:
		return 0
	case v.next.toBraking > v.speed*pullOutTime && car.space > float64(max(car.closing, 0)*towTime)+towGap:
		return 0 // until then it has the better line, and the tow
	}
	half := v.next.turn
	if begun {
		half = s.Half
	} else if slow || v.next.toBraking > v.speed*pullOutTime {
		half = math.Copysign(1, car.across+float64((v.left+v.right)/2)-car.Offset)
	}
	for _, half := range [...]float64{half, -half} {
		if room := max(float64(half*v.left), float64(half*v.right)) - float64(half*car.Offset); room > car.apart+passRoom {
			return half
		}
	}
	return 0
}

// tow returns how far aside from its path the driver must be, on a long straight, to sit in the wake of the car ahead.
func (v *scene) tow() float64 {
	if v.spec.Tow == 0 || v.ahead == 0 || v.state.Half != 0 || v.usage > straightShare/2 || v.next.toBraking < v.speed*pullOutTime {
		return 0
	}
	if car := &v.cars[0]; car.space > v.spec.Length && car.space < towReach && math.Abs(car.closing) < quickClosing {
		return car.Offset - car.path
	}
	return 0
}

// defend returns the inside of the next corner, once, if a car behind threatens to take it. The move is made before the braking.
func (v *scene) defend() float64 {
	m := &v.state.Mind
	if v.count == v.ahead || v.usage > straightShare {
		return 0
	}
	if m.Move == defending {
		return v.state.Half
	}
	car := &v.cars[v.ahead]
	due := v.next.toBraking > v.speed && v.next.toBraking < float64(3*v.speed)
	threat := car.space < float64(v.speed*defendTime) && car.space > followGap+car.closing && math.Abs(car.across) < car.apart
	if !m.Defend || !due || !threat || car.Laps != 0 {
		return 0
	}
	m.Defend = false
	return v.next.turn
}

// yield returns the half that leaves the way clear for a car that is lapping this one, or 0.
func (v *scene) yield() float64 {
	s := v.state
	for i := v.ahead; i < v.count; i++ {
		car := &v.cars[i]
		if car.Laps <= 0 || car.stopped {
			continue
		}
		if math.Abs(car.across) > car.apart { // it slows only once it is out of the way
			s.Intent.Pace = float64(s.Intent.Pace * blueFlagPace)
			s.Intent.MaxAcceleration = max(car.Speed-blueFlagLift-v.speed, -2)
			return math.Copysign(1, car.across)
		}
		if s.Mind.Move == yielding {
			return s.Half
		}
		if v.usage < straightShare {
			return -v.next.turn
		}
	}
	return 0
}
