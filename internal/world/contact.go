package world

import (
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"
)

const (
	restitution     = 0.3
	bounceSpeed     = 1.0 // m/s; a slower touch does not bounce, so a queue settles
	contactFriction = 0.2
	// maxEase is how far bodies that already overlap are eased apart in a tick, in
	// metres, so that a ghost that turns solid inside another car is not flung out.
	maxEase = 0.25
)

// resolve pushes the bodies apart and exchanges one impulse between them. The
// push changes no velocity and the impulse only opposes the closing speed, so no
// number of contacts can add energy.
func (o *overlap) resolve(hits []physics.Hit) []physics.Hit {
	a, b := o.a, o.b
	point := o.point()
	armA, armB := point.Sub(a.body.Pos), point.Sub(b.body.Pos)

	push := o.depth
	if !o.wereApart && push > maxEase {
		push = maxEase
	}
	push = float64(push * (1 / (a.perMass + b.perMass)))
	a.body.Pos = a.body.Pos.AddScaled(o.normal, -push*a.perMass)
	b.body.Pos = b.body.Pos.AddScaled(o.normal, push*b.perMass)

	// From here on X is along the normal and Y along the face.
	armA, armB = armA.Unrotate(o.normal), armB.Unrotate(o.normal)
	relative := b.velocityAt(armB, o.normal).Sub(a.velocityAt(armA, o.normal))
	hits, hit := appendHit(hits, a.index, b.index, point)
	if relative.X < 0 {
		impulse := a.complianceAt(armA).plus(b.complianceAt(armB)).impulse(relative)
		hit.Speed, hit.Impulse = -relative.X, impulse.Rotate(o.normal)
		a.knock(hit.Impulse.Scale(-1), -armA.Cross(impulse))
		b.knock(hit.Impulse, armB.Cross(impulse))
	}
	return hits
}

// appendHit returns the new hit too. Filling that in where it lies is much quicker than copying it there.
func appendHit(hits []physics.Hit, a, b int, point sim.Vec2) ([]physics.Hit, *physics.Hit) {
	hits = append(hits, physics.Hit{})
	hit := &hits[len(hits)-1]
	hit.A, hit.B = a, b
	hit.Point = point
	return hits, hit
}

// velocityAt returns the velocity of a point of the body. The velocity and the arm to the
// point are in the frame of the normal.
func (a *Actor) velocityAt(arm, normal sim.Vec2) sim.Vec2 {
	return a.body.Vel.Unrotate(normal).AddScaled(arm.Left(), a.body.Spin)
}

// knock applies another vehicle's impulse, and its moment.
func (a *Actor) knock(impulse sim.Vec2, moment float64) {
	a.push(impulse, moment)
	a.noteKnock(impulse)
}

// noteKnock remembers an impulse that the vehicle is to shed.
func (a *Actor) noteKnock(impulse sim.Vec2) {
	if a.Bump == physics.BumpShed {
		a.body.Knock = a.body.Knock.AddScaled(impulse, a.perMass)
	}
}

func (a *Actor) push(impulse sim.Vec2, moment float64) {
	a.body.Vel = a.body.Vel.AddScaled(impulse, a.perMass)
	a.body.Spin += float64(moment * a.perInertia)
}

// compliance is the symmetric matrix that turns an impulse at a point into a
// change in that point's velocity.
type compliance struct{ normal, coupled, tangent float64 }

func (a *Actor) complianceAt(arm sim.Vec2) compliance {
	return compliance{
		normal:  a.perMass + float64(arm.Y*arm.Y*a.perInertia),
		coupled: float64(-arm.X * arm.Y * a.perInertia),
		tangent: a.perMass + float64(arm.X*arm.X*a.perInertia),
	}
}

func (c compliance) plus(d compliance) compliance {
	return compliance{c.normal + d.normal, c.coupled + d.coupled, c.tangent + d.tangent}
}

// impulse returns the bounce, and then the Coulomb friction against whatever
// sliding the bounce leaves.
func (c compliance) impulse(relative sim.Vec2) sim.Vec2 {
	// The reciprocals do not wait for the velocity, as divisions would.
	perNormal, perTangent := 1/c.normal, 1/c.tangent
	bounce := float64(-relative.X * perNormal)
	if relative.X < -bounceSpeed {
		bounce = float64(bounce * (1 + restitution))
	}
	sliding, limit := relative.Y+float64(bounce*c.coupled), float64(bounce*contactFriction)
	return sim.Vec2{X: bounce, Y: sim.Clamp(float64(-sliding*perTangent), -limit, limit)}
}

// shedShare of a knock goes each tick.
const shedShare = 0.25

// restingKnock is the speed below which a knock is over, in m/s.
const restingKnock = 1e-3

// shed takes away part of the knock. Tyres and walls wear the knock down too, so shed takes
// no more than the body's speed in that direction, and never speeds the body up.
func shed(b *physics.Body) {
	size := b.Knock.Len()
	if size < restingKnock {
		b.Knock = sim.Vec2{}
		return
	}
	direction := b.Knock.Scale(1 / size)
	size = sim.Clamp(b.Vel.Dot(direction), 0, size)
	b.Vel = b.Vel.AddScaled(direction, -shedShare*size)
	b.Knock = direction.Scale((1 - shedShare) * size)
}
