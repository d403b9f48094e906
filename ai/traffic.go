package ai

import (
	"math"

	"github.com/racekit-go/racekit/race"
)

const (
	elbowRoom = 0.6 // m kept between cars side by side
	// A follower stays this far behind: so many metres, and so many seconds more.
	followGap, cornerGap, straightGap = 1.0, 0.15, 0.03
	// A driver pulls out within this many seconds of the car ahead.
	strikingTime = 0.45
	// A straight is road that takes less than this share of the car's grip.
	straightShare = 0.45
	lift          = 1.0 // m/s given up to tuck in
	lookBehind    = 0.5 // s before a faster car draws level at which it is given room
)

// room is what the traffic leaves a driver.
type room struct {
	half        float64 // of the road, to make for
	left, right float64 // the offsets to stay between
	speed       float64 // m/s
	queueing    bool    // behind a car that is moving off
}

// readTraffic applies the rules of racing in company to the nearest cars, the furthest first.
func (d *Circuit) readTraffic(c race.Cockpit, speed float64, here *LinePoint) room {
	spec, own := c.Spec(), c.Spot()
	left, right := c.Track().Edges(own)
	left, right = left-float64(spec.Width/2), float64(spec.Width/2)-right
	r := room{left: math.MaxFloat64, right: -math.MaxFloat64, speed: math.MaxFloat32}
	straight := speed*speed*math.Abs(here.Curvature) < straightShare*spec.Grip
	braking := float64(spec.Braking * 0.6)

	for _, n := range [...]int{4, 3, -2, 2, -1, 1} {
		rival, ok := c.Rival(n)
		if !ok {
			continue
		}
		space, closing := math.Abs(rival.Gap)-float64((rival.Length+spec.Length)/2), speed-rival.Speed
		apart, across := float64((rival.Width+spec.Width)/2), own.Offset-rival.Offset
		inLine := math.Abs(across) < apart+elbowRoom/2
		level := space < followGap || n < 0 && space < followGap-float64(closing*lookBehind)

		switch {
		case level && (math.Abs(across) > apart-elbowRoom || space < 0):
			r.half = math.Copysign(1, across)
			if across > 0 {
				r.right = min(max(r.right, rival.Offset+apart+elbowRoom), left)
			} else {
				r.left = max(min(r.left, rival.Offset-apart-elbowRoom), right)
			}
			if squeezed := inLine || !straight && closing < 0; squeezed && rival.Gap > float64(spec.Length/4) {
				r.speed = min(r.speed, rival.Speed-lift)
			}
		case n > 0:
			stopping := max(closing, 0) * (speed + rival.Speed) / (2 * braking)
			near := space < float64(speed*strikingTime)+stopping+spec.Length
			if near && (straight || d.state.Half != 0 || rival.Speed < float64(here.Speed/2)) && (closing > -lift) {
				r.half = d.passingSide(across, left-rival.Offset, rival.Offset-right, apart)
				if rival.Speed < crawl && r.half > 0 { // it will not move over
					r.right = min(max(r.right, rival.Offset+apart+elbowRoom), left)
				} else if rival.Speed < crawl && r.half < 0 {
					r.left = max(min(r.left, rival.Offset-apart-elbowRoom), right)
				}
			}
			// The car may be in the way now, or by the time that this one gets there.
			there := d.line.beside(d.state.Side, own.Distance+rival.Gap).Offset + d.state.Aside
			if !inLine && math.Abs(there-rival.Offset) >= apart {
				continue
			}
			gap := cornerGap
			if straight {
				gap = straightGap
			}
			spare, pace := space-followGap-float64(speed*gap), max(rival.Speed, 0)
			follow := min(math.Sqrt(float64(pace*pace)+float64(2*braking*max(spare, 0))), pace+float64(2*spare))
			if pace < slowest && r.half != 0 {
				follow = max(follow, slowest) // keep moving, to steer round it
			}
			r.speed, r.queueing = min(r.speed, follow), r.queueing || follow < slowest && pace > 1
		}
	}
	if r.right > r.left { // a car on each side
		r.right = float64((r.left + r.right) / 2)
		r.left = r.right
	}
	return r
}

// passingSide picks the side of a rival that has more room, and keeps to its choice while a car fits.
func (d *Circuit) passingSide(across, leftRoom, rightRoom, apart float64) float64 {
	side := math.Copysign(1, leftRoom-rightRoom+across+float64(d.state.Half*apart))
	if side > 0 && leftRoom < apart || side < 0 && rightRoom < apart {
		return 0
	}
	return side
}
