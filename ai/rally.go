package ai

import (
	"math"

	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
)

const (
	// steerGain makes up for the slide, and for the steering's lag.
	steerGain = 3
	// Below settledSpeed, in m/s, the aim draws in, to nearestAim of the turn-in distance.
	settledSpeed = 28
	nearestAim   = 0.35
	crawl        = 8 // m/s, below which there is no point in braking to turn
	caution      = 2.5
	laneRate     = 15   // m/s
	wobbleTicks  = 20   // between changes of mind
	wobbleEase   = 0.15 // of the way to the new one each tick
)

// Rally is an arcade driver. It aims at the middle of the road a little way ahead,
// brakes when it cannot turn tightly enough, steers round a truck that it is
// catching, and reverses when it is pinned. It never uses nitro.
type Rally struct{ state rallyState }

type rallyState struct {
	Profile        Profile
	Random         sim.Rand
	TurnIn         float64 // m, on the day
	Wobble, Wander float64 // the steering error, and where it is heading
	Lane           float64 // m left of the centre line
	Recovery       recovery
}

// NewRally returns a driver. Give each car of a race the same seed and its own seat.
func NewRally(profile Profile, seed uint64, seat int) (*Rally, error) {
	if err := profile.Validate(); err != nil {
		return nil, err
	}
	random := sim.NewRand(seed, "rally driver", seat)
	turnIn := float64(profile.TurnIn * random.Between(1-profile.Wobble, 1+profile.Wobble))
	return &Rally{rallyState{Profile: profile, Random: random, TurnIn: turnIn}}, nil
}

// Drive implements [race.Driver].
func (d *Rally) Drive(c race.Cockpit) physics.Input {
	s := &d.state
	t := c.Track()
	body := c.Body()
	spot := c.Spot()
	speed := body.Speed()
	lane, within := passingLane(c, speed)
	s.Lane = sim.Approach(s.Lane, lane, laneRate*sim.Dt)
	reach := float64(s.TurnIn * sim.Clamp(float64(speed*(1.0/settledSpeed)), nearestAim, 1))
	aim := t.SpotAt(spot.Distance+sim.Clamp(within, float64(s.TurnIn*nearestAim), reach), s.Lane)

	// Pure pursuit: the share of full lock that puts the aim on the truck's arc.
	to := t.Point(aim).Sub(body.Pos).Unrotate(body.Facing)
	lock := -2 * to.Y / ((to.Dot(to) + 1) * c.Spec().Lock(speed))
	if to.X < 0 {
		lock = math.Copysign(2, lock)
	}
	reversing := s.Recovery.reversing(c, math.Abs(speed) <= pinnedTruck)
	if reversing {
		return physics.Input{Steer: physics.Axis(math.Copysign(1, -lock)), Throttle: -physics.Full}
	}
	in := physics.Input{Steer: physics.Axis(float64(lock*steerGain) + d.wobble(c.Tick())), Throttle: physics.Full}
	// An untidy driver keeps some lock in hand, and so brakes sooner.
	switch excess := math.Abs(lock) - 1/(1+float64(caution*s.Profile.Wobble)); {
	case excess > 0 && speed > crawl:
		in.Throttle, in.Brake = 0, physics.Axis(float64(excess*steerGain))
	case s.Profile.SpeedLimit > 0:
		in.Throttle = physics.Axis(sim.Clamp(s.Profile.SpeedLimit-speed, 0, 1))
	}
	if s.Profile.Dropped > 0 && s.Random.Chance(s.Profile.Dropped) {
		return physics.Input{}
	}
	return in
}

func (d *Rally) wobble(tick sim.Tick) float64 {
	s := &d.state
	if tick%wobbleTicks == 0 {
		s.Wander = s.Random.Between(-s.Profile.Wobble, s.Profile.Wobble)
	}
	s.Wobble = sim.Lerp(s.Wobble, s.Wander, wobbleEase)
	return s.Wobble
}

// AppendBinary implements [sim.Stateful].
func (d *Rally) AppendBinary(b []byte) ([]byte, error) { return codec.Append(b, &d.state) }

// UnmarshalBinary implements [sim.Stateful]. The driver takes on the saved Profile in place
// of its own, so a race that is under way is not disturbed when the levels are retuned.
func (d *Rally) UnmarshalBinary(data []byte) error {
	var saved rallyState
	err := codec.Decode(data, &saved)
	if err == nil && saved.Profile.Validate() == nil { // or else it is another release's, and the driver starts afresh
		d.state = saved
	}
	return err
}
