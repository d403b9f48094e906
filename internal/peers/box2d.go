package main

import (
	"math"
	"time"

	"github.com/ByteArena/box2d"
)

const (
	tick          = 1.0 / 60 // s
	length, width = 4, 1.8   // m
	mass          = 1250     // kg
	axleOffset    = 1.3      // m from the centre
	lock          = 0.42     // rad
	cruise        = 12       // m/s
	thrust        = 5000     // N
	// In a tick an axle takes away the slip of sideMass, up to 1.2 g on its half of the car.
	sideMass, sideImpulse = 600, 1.2 * 9.81 * mass / 2 * tick
)

// topDown is the usual car of a 2D engine: a box whose axles resist sliding. Its nose is along Y.
type topDown struct{ *box2d.B2Body }

func newTopDown(world *box2d.B2World, slot int) topDown {
	body, shape := box2d.MakeB2BodyDef(), box2d.MakeB2PolygonShape()
	body.Type, body.Position = box2d.B2BodyType.B2_dynamicBody, box2d.MakeB2Vec2(float64(slot%4*6-9), float64(slot/4*8-4))
	shape.SetAsBox(width/2, length/2)
	c := topDown{world.CreateBody(&body)}
	c.CreateFixture(&shape, mass/(length*width)).SetRestitution(0.3)
	return c
}

// Worked out once, so that the peer is not timed for it.
var lockSin, lockCos = math.Sincos(lock)

func (c topDown) drive() {
	sin := lockSin
	if centre := c.GetLocalPoint(box2d.B2Vec2{}); centre.X > 0 {
		sin = -sin
	}
	c.grip(axleOffset, box2d.MakeB2Vec2(lockCos, sin))
	c.grip(-axleOffset, box2d.MakeB2Vec2(1, 0))
	if c.GetLinearVelocity().Length() < cruise {
		c.ApplyForceToCenter(c.GetWorldVector(box2d.MakeB2Vec2(0, thrust)), true)
	}
}

func (c topDown) grip(offset float64, axle box2d.B2Vec2) {
	hub, across := c.GetWorldPoint(box2d.MakeB2Vec2(0, offset)), c.GetWorldVector(axle)
	slip := box2d.B2Vec2Dot(across, c.GetLinearVelocityFromWorldPoint(hub))
	c.ApplyLinearImpulse(box2d.B2Vec2MulScalar(min(max(-sideMass*slip, -sideImpulse), sideImpulse), across), hub, true)
}

func buildRing(world *box2d.B2World) *box2d.B2Body {
	const radius, sides = 30, 64
	var posts [sides]box2d.B2Vec2
	for i := range posts {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / sides)
		posts[i].Set(radius*cos, radius*sin)
	}
	fixed := box2d.MakeB2BodyDef()
	ring := world.CreateBody(&fixed)
	for i, post := range posts {
		wall := box2d.MakeB2EdgeShape()
		wall.Set(post, posts[(i+1)%sides])
		ring.CreateFixture(&wall, 0)
	}
	return ring
}

// runBox2D turns off continuous collision, which favours Box2D: racekit's contacts are swept.
func runBox2D() (figure, error) {
	const velocityIterations, positionIterations = 8, 3 // as its manual advises
	world := box2d.MakeB2World(box2d.B2Vec2{})
	world.SetAllowSleeping(false)
	world.M_continuousPhysics = false
	ring := buildRing(&world)
	var field []topDown
	for slot := range cars {
		field = append(field, newTopDown(&world, slot))
	}
	play := func(ticks int) (contacts float64) {
		for range ticks {
			for _, c := range field {
				c.drive()
			}
			world.Step(tick, velocityIterations, positionIterations)
			for c := world.GetContactList(); c != nil; c = c.GetNext() {
				if c.IsTouching() && c.GetFixtureA().GetBody() != ring && c.GetFixtureB().GetBody() != ring {
					contacts++
				}
			}
		}
		return contacts
	}
	play(warmUp)
	start := time.Now()
	contacts := play(steps)
	return figure{float64(time.Since(start)) / (steps * cars), contacts / steps}, nil
}
