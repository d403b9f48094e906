package race

import (
	"fmt"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race/internal/referee"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// Reasons for refusing a [Report].
var (
	// ErrTeleport is a position that the car could not have reached, or one beyond a wall.
	ErrTeleport = referee.ErrTeleport
	// ErrSpeed is more speed, acceleration, grip, distance or nitro than the car has, or a clock that runs fast.
	ErrSpeed = referee.ErrSpeed
	// ErrHit is a hit on a car that was not there, or harder than the two could collide.
	ErrHit = referee.ErrHit
)

// Report is an owner's word on its car, which an [OwnCar] makes. That of a proxy
// has only the Handover, the Tick and the last three fields.
type Report struct {
	Handover  int // from the [CarView] that the owner took the car from
	Tick      sim.Tick
	Body      physics.Body
	Canisters int     // of nitro, still unused
	Shoves    []Shove // that it gave since its last report, one a car

	// Pose is in the track's own axes and units. It was true After the Tick, by the sender's
	// clock, so an engine that steps at its own rate may leave the Tick zero.
	Pose    sim.Pose      `codec:"-"`
	After   time.Duration `codec:"-"`
	Payload Payload       `codec:"-"`
}

// Shove is the change in velocity, in m/s, that one car gave another.
type Shove struct {
	Car int // the other car, or for a rule's push the car itself
	Vel sim.Vec2
	// Until is the speed in that direction, in m/s, beyond which the giver could not
	// push. It keeps the late shoves of a lagging owner from adding up. The race sets it.
	Until float64
}

// Report moves a [Remote] car to where its owner says, at the next step, and passes
// its shoves on. One that is stale or repeated is ignored.
//
// One that the car could not have made is refused. Unlike other refusals this has
// an effect: the car gets a new Handover where it is, so that its owner is put right.
// The refusal is also a [Violated] event, and is in the car's result.
//
// A proxy is never put right. It is shown where it is reported, and what the referee finds comes as a [Violated] event.
func (r *Race) Report(car int, report Report) error {
	c, err := r.car(car)
	if err != nil {
		return err
	}
	if c.proxy != nil {
		return r.proxies.reportPose(c, &report)
	}
	return r.reportBody(car, report)
}

// reportBody is [Race.Report] for a car that an [OwnCar] simulates.
func (r *Race) reportBody(car int, report Report) error {
	claim := &r.claim
	*claim = referee.Report{Handover: report.Handover, Tick: report.Tick, Body: report.Body, Canisters: report.Canisters, Shoves: claim.Shoves[:0]}
	if r.referee.Stale(car, claim) {
		return nil
	}
	for _, shove := range report.Shoves {
		claim.Shoves = append(claim.Shoves, referee.Shove(shove))
	}
	if err := r.referee.Validate(car, claim); err != nil {
		return err
	}
	r.note(command{Kind: reportCommand, Car: car, Report: &report})
	if err := r.referee.Judge(car, claim); err != nil {
		return fmt.Errorf("race: car %d: %w", car, err)
	}
	return nil
}

// errOwnSolid refuses to let an owner simulate a car whose motion a report cannot hold.
func errOwnSolid(spec physics.Spec) error {
	return check.First("race", check.Invalid("the vehicle %q moves in three dimensions, and its owner cannot simulate it: let the server, and predict it", spec.Kind))
}

// followOwners takes up what the owners have reported since the last step.
func (r *Race) followOwners(events []Event) []Event {
	for _, d := range r.referee.Step() {
		shoved := r.cars[d.Car]
		hit := physics.Hit{A: d.From, B: d.Car, Point: shoved.body.Pos, Speed: d.Vel.Len(), Impulse: d.Vel.Scale(shoved.spec.Mass)}
		if d.From != d.Car { // a rule's push has been noted
			r.marshals.noteHit(&hit)
		}
		events = append(events, Event{Kind: Shoved, Car: d.Car, Time: r.clock(), Hit: hit, Shove: Shove{d.From, d.Vel, d.Until}})
	}
	return events
}

// handOver gives a car to its owner afresh, if it is under [Remote] control.
func (r *Race) handOver(c *car) {
	switch {
	case c.Control != Remote:
	case c.proxy != nil:
		c.proxy.Handover++
	default:
		r.referee.HandOver(c.Number)
	}
}

// sendAway hands a car over at its start. A proxy's engine has had it on the grid, and keeps it.
func (r *Race) sendAway(c *car) {
	if c.proxy == nil {
		r.handOver(c)
	}
}

// remote reports whether the car's owner is moving it.
func (c *car) remote(phase Phase) bool {
	return c.Control == Remote && phase == Racing && c.Running() && !c.Waiting
}

// refereed is all that the referee sees of a race.
type refereed struct{ race *Race }

func (v refereed) Tick() sim.Tick      { return v.race.state.Tick }
func (v refereed) Racing() bool        { return v.race.state.Phase == Racing }
func (v refereed) Remote(car int) bool { return v.race.cars[car].remote(v.race.state.Phase) }
func (v refereed) Ghost(car int) bool  { return v.race.cars[car].ghost() }

func (v refereed) Sheds(car int) bool {
	return v.race.cars[car].Control == Computer && v.race.config.Bump == physics.BumpShed
}

func (v refereed) Carry(car int, reported physics.Body, from track.Spot, seconds float64) {
	v.race.world.Carry(car, reported, from, seconds)
}
