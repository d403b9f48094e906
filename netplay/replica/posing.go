package replica

import (
	"slices"
	"time"

	"github.com/racekit-go/racekit/internal/wireform"
	"github.com/racekit-go/racekit/sim"
)

// posing is a race whose cars are simulated by the players' engines.
type posing struct {
	racing *racing
	space  *wireform.Space
	cars   []posedCar // by number

	clock    steadyClock
	running  bool          // poses have come since the room was last held
	heard    time.Duration // when the newest did
	timeLeft time.Duration
	reported sim.Tick // of the last reports to be sent
	message  wireform.Poses
}

// posedCar is one car of a posing.
type posedCar struct {
	record wireform.Record // the newest
	trail  trail

	yours bool
	own   ownCar
}

func newPosing(r *racing) *posing {
	return &posing{racing: r, space: r.course.Space, cars: make([]posedCar, len(r.course.Cars)), reported: -wireform.ReportTicks}
}

func (p *posing) setYours(cars []int) {
	for number := range p.cars {
		car := &p.cars[number]
		if yours := slices.Contains(cars, number); yours != car.yours {
			car.yours, car.own = yours, ownCar{}
		}
	}
}

// receive ignores poses that have been overtaken, or are not of every car.
func (p *posing) receive(poses wireform.Poses) {
	r, now, tick := p.racing, p.racing.replica.now, poses.Tick()
	count := 0
	for record := range poses.Records() {
		if record.Car != count {
			return
		}
		count++
	}
	if count != len(p.cars) || tick < r.newest || tick > lastTick {
		return
	}
	if tick > r.newest || !p.running {
		r.clock.observe(now, tick.Duration())
	}
	r.newest = tick
	p.heard, p.timeLeft, p.running = now, poses.TimeLeft(), true
	p.keepTime()
	for record := range poses.Records() {
		p.take(&record, tick)
	}
}

func (p *posing) take(record *wireform.Record, tick sim.Tick) {
	car := &p.cars[record.Car]
	latest := sample{tick: tick - sim.Tick(record.Age), pose: p.space.Unpack(record.Pose)}
	copy(latest.payload[:], record.Payload)
	moved := record.Handover != car.record.Handover
	if moved {
		car.trail.samples = car.trail.samples[:0]
	}
	car.record = *record
	car.trail.add(latest, p.clock.ticks)
	if car.yours && (moved || car.own.placing == 0) {
		replica := p.racing.replica
		replica.placings++
		car.own = ownCar{placing: replica.placings, latest: latest}
	}
}

// keepTime brings the race's clock up to now.
func (p *posing) keepTime() {
	r, replica := p.racing, p.racing.replica
	if replica.state != nil && replica.state.Held {
		p.running, r.clock = false, clock{}
	}
	if !p.running {
		p.clock = steadyClock{ticks: float64(r.newest)}
		return
	}
	least, _ := replica.trips.spread(replica.link.datagrams)
	passed := p.clock.follow(replica.now, ticksIn(replica.now+r.clock.offset+min(least/2, ownersLead)))
	for i := range p.cars {
		p.cars[i].trail.adjust(passed)
	}
}

// view fills in the cars: the player's as they were placed or last reported, and the others as they should be drawn now.
func (p *posing) view(view *View) {
	r, v := p.racing, &view.Race
	state := r.replica.state
	moving := state.Set.Phase == "countdown" || state.Set.Phase == "racing"
	tick := r.newest
	if moving {
		tick = max(sim.Tick(p.clock.ticks), 0)
		view.Ahead = time.Duration(max(p.clock.ticks-float64(tick), 0) * float64(sim.TickTime))
	}
	v.TimeLeft, v.Order = p.timeLeft, append(v.Order[:0], r.frames.order.Cars...)
	for number := range p.cars {
		car := &p.cars[number]
		shown := car.own.latest
		if car.own.placing != 0 {
			view.Yours = append(view.Yours, number)
		} else if moving {
			shown = car.trail.at(p.clock.ticks - car.trail.lag - ticksIn(r.replica.config.Delay))
		} else {
			shown = car.trail.last()
		}
		seen := car.record.View(r.track, shown.pose)
		seen.Class, seen.Handover, seen.Payload = r.course.Cars[number].Class, car.own.placing, shown.payload
		v.Cars = append(v.Cars, seen)
	}
	r.setTimes(v, tick, moving)
}
