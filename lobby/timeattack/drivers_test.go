package timeattack_test

import (
	"time"

	"github.com/racekit-go/racekit/ai"
	"github.com/racekit-go/racekit/lobby/timeattack"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
)

// This file has the hands that drive honestly, and those that copy.

const green = 3 * sim.TickRate

func carOf(r *race.Race) *race.CarView {
	var view race.View
	r.View(&view)
	return &view.Cars[0]
}

func stick(speed float64) hand {
	return func(r *race.Race) physics.Input { return controls(r, speed) }
}

// keys turns a hand's steering into keys that are looked at every 3 to 8 ticks, and eased in as the assists do.
func keys(seed uint64, wish hand) hand {
	random := sim.NewRand(seed, "keyboard", 0)
	var wait int
	var key, steer float64
	return func(r *race.Race) physics.Input {
		in := wish(r)
		wait--
		if wait <= 0 {
			wait, key = 3+random.IntN(6), sim.Clamp(float64(in.Steer/20), -1, 1)
		}
		steer = sim.Approach(steer, key, 8*sim.Dt)
		in.Steer = physics.Axis(steer)
		return in
	}
}

func keyboard(seed uint64) hand { return keys(seed, stick(11)) }

// unsteady is a hand on a stick or a wheel, which strays by up to a share of full lock.
func unsteady(seed uint64, share float64, wish hand) hand {
	random := sim.NewRand(seed, "unsteady", 0)
	var stray, towards float64
	return func(r *race.Race) physics.Input {
		if random.IntN(10) == 0 {
			towards = share * (2*random.Float64() - 1)
		}
		stray = sim.Lerp(stray, towards, 0.3)
		in := wish(r)
		in.Steer = physics.Axis(float64(in.Steer)/physics.Full + stray)
		return in
	}
}

// computer gives the inputs that an AI gave on the course, and asks for a respawn where the AI was given one.
func computer(course *timeattack.Course, driver race.Driver) hand {
	own := rebuilt(course, func(p *race.Parts, _ *race.Config) { p.Entries[0].Human, p.Entries[0].Driver = false, driver })
	return func(r *race.Race) physics.Input {
		own.Step(nil)
		if carOf(own).Respawns > carOf(r).Respawns {
			_ = r.Respawn(0) // if it is refused, the run does not finish
		}
		return carOf(own).Input
	}
}

func lineOf(course *timeattack.Course, style ai.Style) *ai.Line {
	return must(ai.NewLine(course.Track(), must(course.NewRace()).Specs()[0], style))
}

func racer(course *timeattack.Course, line *ai.Line, skill, consistency float64, seed uint64) hand {
	return computer(course, must(ai.CircuitConfig{Skill: skill, Consistency: consistency}.New(line, seed, 0)))
}

// chaser is a person who aims at a ghost and matches its speed, with a thumb and a foot that wander.
func chaser(ghost *race.Ghost, seed uint64) hand {
	random := sim.NewRand(seed, "chaser", 0)
	var aside, eagerness float64
	return func(r *race.Race) physics.Input {
		if r.Tick()%sim.TickRate == 0 {
			aside, eagerness = (random.Float64()-0.5)/2, 1+(random.Float64()-0.5)/25 // within 25 cm and 2%
		}
		car := carOf(r)
		gap, _ := ghost.Trace().Gap(car)
		there := ghost.At(car.Elapsed - gap + 100*time.Millisecond)
		mark := ghost.At(car.Elapsed - gap + 600*time.Millisecond)
		aim := mark.Pos.AddScaled(mark.Facing, 2).AddScaled(mark.Facing.Left(), aside).Sub(car.Body.Pos).Unrotate(car.Body.Facing).Unit()
		short := max(there.Speed()*eagerness, 3) - car.Body.Speed()
		return physics.Input{Steer: physics.Axis(-1.5 * aim.Y), Throttle: physics.Axis(sim.Clamp(0.2+short, 0, 0.5)), Brake: physics.Axis(sim.Clamp(-0.3-short, 0, 1))}
	}
}

// taken is a run that somebody has got hold of, tick by tick.
type taken struct {
	replay []byte
	cars   []race.CarView // before each step
	inputs []physics.Input
}

func (e *event) take(h hand) (run taken) {
	run.replay, run.inputs = drive(must(e.course.NewRace()), func(r *race.Race) physics.Input {
		run.cars = append(run.cars, *carOf(r))
		return h(r)
	})
	return run
}

// corrected gives a run's inputs by where the car is, steers it back to the run's path, and holds a share of the run's speed.
func corrected(run taken, pace float64) hand {
	at := green
	return func(r *race.Race) physics.Input {
		if r.Tick() <= green+3*sim.TickRate { // the launch needs no help
			return run.inputs[r.Tick()]
		}
		car := carOf(r)
		for at+1 < len(run.cars) && run.cars[at].Distance+run.cars[at+1].Distance < 2*car.Distance {
			at++
		}
		in, want := run.inputs[at], run.cars[at].Body
		aside, askew := want.Vel.Unit().Cross(car.Body.Pos.Sub(want.Pos)), want.Vel.Unit().Cross(car.Body.Vel.Unit())
		in.Steer = physics.Axis(float64(in.Steer)/physics.Full + (4*aside+30*askew)/max(want.Speed(), 10))
		short := sim.Clamp(want.Speed()*pace-car.Body.Speed(), -0.3, 0.3)
		if in.Brake > 0 {
			in.Brake = physics.Axis(sim.Clamp(float64(in.Brake)/physics.Full-short/2, 0, 1))
		} else {
			in.Throttle = physics.Axis(sim.Clamp(float64(in.Throttle)/physics.Full+short/4, 0, 1))
		}
		return in
	}
}

// between is one hand from one distance to another, and a second hand elsewhere.
func between(from, to float64, inside, outside hand) hand {
	return func(r *race.Race) physics.Input {
		if distance := carOf(r).Distance; distance >= from && distance < to {
			return inside(r)
		}
		return outside(r)
	}
}
