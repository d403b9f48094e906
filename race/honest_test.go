package race_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/ai"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/race/rules"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// link delivers messages in order, with delay, jitter and stalls.
type link[T any] struct {
	random  sim.Rand
	latency int
	stall   int     // ticks, the longest
	loss    float64 // the share of messages that never come
	due     []sim.Tick
	queue   []T
}

func (l *link[T]) send(now sim.Tick, message T) {
	if l.random.Chance(l.loss) {
		return
	}
	delay := l.latency + l.random.IntN(4)
	if l.random.Chance(0.001) {
		delay += l.random.IntN(l.stall)
	}
	l.due, l.queue = append(l.due, now+sim.Tick(delay)), append(l.queue, message)
}

func (l *link[T]) receive(now sim.Tick, take func(T)) {
	for len(l.due) > 0 && l.due[0] <= now {
		take(l.queue[0])
		l.due, l.queue = l.due[1:], l.queue[1:]
	}
}

type word struct {
	view  *race.View
	shove race.Shove
}

// player is an honest client who drives badly: weaving, with nitro and the handbrake.
type player struct {
	*race.OwnCar
	number  int
	vehicle physics.Vehicle
	spec    physics.Spec
	random  sim.Rand
	up      link[race.Report]
	down    link[word]
	seen    *race.View
	seenAt  sim.Tick
	drawn   race.View
	lane    float64
	backing int
	daring  float64 // the share of its grip at which it takes bends
}

func (p *player) input(road *track.Track) physics.Input {
	body, spot := p.vehicle.Body(), p.Spot()
	if p.random.Chance(0.01) {
		p.lane = p.random.Between(-4, 4)
	}
	aim := road.Point(road.SpotAt(spot.Distance+8+body.Speed()/3, p.lane)).Sub(body.Pos).Unrotate(body.Facing).Unit()
	in := physics.Input{Steer: physics.Axis(-2.5 * aim.Y), Throttle: physics.Full, Nitro: p.random.Chance(0.002)}
	for ahead := 0.0; p.spec.TurnRate == 0 && ahead < 300; ahead += 15 {
		bend := math.Abs(road.Section(spot.Distance+ahead).Curvature) + 1e-6
		if body.Speed()*body.Speed() > p.daring*(p.spec.Grip/bend+1.6*p.spec.Braking*ahead) {
			in.Throttle, in.Brake = 0, physics.Full
		}
	}
	if car, ok := p.vehicle.(*physics.Car); ok && p.number%2 == 0 {
		in = physics.Assists{LimitSteering: true, Stability: true}.Apply(in, in, car)
	}
	if p.Tick()%600 < 25 && (p.spec.TurnRate > 0 || p.number == 1) {
		in.Handbrake = physics.Full
	}
	p.backing--
	if p.backing < -90 && body.Vel.Len() < 1 {
		p.backing = 40
	}
	if p.backing > 0 {
		in.Steer, in.Throttle = -in.Steer, -physics.Full
	}
	return in
}

func (p *player) tick(now sim.Tick, road *track.Track) {
	p.down.receive(now, func(w word) {
		if w.view == nil {
			p.Take(w.shove)
			return
		}
		p.seen, p.seenAt = w.view, now
		p.Follow(w.view.Tick, &w.view.Cars[p.number])
	})
	if p.seen == nil || p.seen.Cars[p.number].Control != race.Remote {
		return
	}
	age := min(now-p.seenAt, 12) - 6
	p.drawn.Tick, p.drawn.Cars = p.seen.Tick+age, append(p.drawn.Cars[:0], p.seen.Cars...)
	for i := range p.drawn.Cars {
		// A client draws the others a tenth of a second in the past, and holds them in a stall.
		car := &p.drawn.Cars[i]
		car.Body.Pos = car.Body.Pos.AddScaled(car.Body.Vel, float64(age)*sim.Dt)
	}
	for p.Tick() < now {
		p.Step(p.input(road), &p.drawn)
		if p.Tick()%3 == 0 {
			report := p.Report()
			report.Shoves = slices.Clone(report.Shoves)
			p.up.send(now, report)
		}
	}
}

// garageOf returns what builds each car of a race: trucks or cars, all alike or of every kind.
func garageOf(cars, mixed bool) func(car int) physics.Vehicle {
	return func(car int) physics.Vehicle {
		if !mixed {
			car = 0
		}
		if cars {
			drifter := physics.SportsCar()
			drifter.Rear.Grip, drifter.ShiftAt, drifter.AntiLock = 0.9, 0.55, false
			configs := []physics.CarConfig{physics.RacerCar(), physics.FamilyCar(), physics.GTCar(), physics.OffRoadCar(), drifter}
			return must(physics.NewCar(configs[car%len(configs)]))
		}
		config := physics.DefaultTruckConfig()
		switch car % 3 {
		case 1:
			config.TopSpeed, config.Mass, config.Scrub = 30, 800, 2
		case 2:
			config.TopSpeed, config.Mass, config.Scrub = 55, 4000, 10
		}
		return must(physics.NewTruck(config))
	}
}

// ownersRace is six players and two AI cars. Of every three seeds one has a mixed field, and one boost pads.
// Of every four, one loses a tenth of the reports, and one holds them up for as long as 5 s.
func ownersRace(road *track.Track, cars bool, seed uint64) (*race.Race, []*player) {
	build, parts := garageOf(cars, seed%3 == 1), race.Parts{Track: road}
	for i := range 8 {
		vehicle := build(i)
		var driver race.Driver = must(ai.NewRally(ai.Medium.Profile(), seed, i))
		if cars {
			driver = must(ai.NewCircuit(must(ai.NewLine(road, vehicle.Spec(), ai.Club())), 1))
		}
		parts.Entries = append(parts.Entries, race.Entry{Name: fmt.Sprint(i), Vehicle: vehicle, Driver: driver, Human: i < 6})
	}
	if seed%3 == 2 {
		parts.Rules = []race.Rule{rules.NewZones(
			rules.Zone{Distance: 30, Length: 8, Width: 30, Boost: 25},
			rules.Zone{Distance: road.Length() / 2, Length: 8, Width: 6, Boost: 40},
		)}
	}
	config := race.DefaultConfig()
	config.Laps, config.Countdown = 5, 0
	if cars {
		config.Laps = 2
	}
	r := must(parts.New(config))
	if seed == 1 { // one is replayed
		_ = r.Record()
	}
	var players []*player
	for i := range 6 {
		p := newPlayer(r, i, build(i), seed)
		switch seed / 3 % 4 {
		case 2:
			p.up.loss = 0.1
		case 3:
			p.up.stall = 5 * sim.TickRate
		}
		players = append(players, p)
	}
	return r, players
}

// newPlayer takes a car over, with up to 250 ms of delay each way and stalls of 1.3 s.
func newPlayer(r *race.Race, car int, vehicle physics.Vehicle, seed uint64) *player {
	p := &player{number: car, vehicle: vehicle, spec: vehicle.Spec(), random: sim.NewRand(seed, "player", car)}
	p.OwnCar = must(race.NewOwnCar(r.Track(), vehicle, car, r.Specs()))
	p.daring = p.random.Between(0.6, 1.1)
	p.up = link[race.Report]{random: sim.Rand(p.random.Uint64()), latency: p.random.IntN(12), stall: 80}
	p.down = link[word]{random: sim.Rand(p.random.Uint64()), latency: p.up.latency, stall: 80}
	if err := r.SetControl(car, race.Remote); err != nil {
		panic(err)
	}
	return p
}

// exchange runs one tick of a race and its players, and returns the race's events.
func exchange(r *race.Race, now sim.Tick, players []*player, refused func(error)) []race.Event {
	for _, p := range players {
		p.tick(now, r.Track())
		p.up.receive(now, func(report race.Report) {
			late := r.Tick()-report.Tick > sim.TickRate // only such a one can put a car back with no error
			current := late && view(r).Cars[p.number].Handover == report.Handover
			if err := r.Report(p.number, report); err != nil {
				refused(err)
			} else if current && view(r).Cars[p.number].Handover != report.Handover {
				refused(fmt.Errorf("car %d was put back after a report %d ticks old", p.number, r.Tick()-report.Tick))
			}
		})
	}
	events := r.Step(nil)
	for _, e := range events {
		if e.Kind == race.Shoved && e.Car < len(players) {
			players[e.Car].down.send(now, word{shove: e.Shove})
		}
	}
	if now%3 == 0 {
		v := view(r)
		for _, p := range players {
			p.down.send(now, word{view: &v})
		}
	}
	return events
}

func TestLaggyButHonestOwnersAreNeverRefused(t *testing.T) {
	laps := 400
	if testing.Short() {
		laps = 80
	}
	raceHonestOwners(t, laps)
}

// honestRoad is tiles for most trucks, and otherwise a circuit: every other one steep and banked.
func honestRoad(cars bool, seed uint64) *track.Track {
	if !cars && seed%7 != 0 {
		return must(track.Tiles{MinLength: 600, MaxLength: 800, Width: 14}.Generate(seed))
	}
	circuits := track.DefaultCircuits()
	if seed%2 == 0 {
		circuits.Gradient, circuits.Bank = 0.15, 0.2
	}
	return must(circuits.Generate(seed))
}

// raceHonestly returns how many laps the players drove, and how many shoves were passed on.
func raceHonestly(t *testing.T, seed uint64) (laps, shoves int) {
	cars := seed%5 == 1
	r, players := ownersRace(honestRoad(cars, seed), cars, seed)
	for now := sim.Tick(0); r.Phase() != race.Over; now++ {
		if now%1000 == 700 || now%1000 == 850 { // one drops, and comes back
			require.NoError(t, r.SetControl(0, map[sim.Tick]race.Control{700: race.Computer, 850: race.Remote}[now%1000]))
		}
		for _, e := range exchange(r, now, players, func(err error) { t.Errorf("seed %d, tick %d: %v", seed, now, err) }) {
			if e.Kind == race.LapDone && e.Car < len(players) {
				laps++
			} else if e.Kind == race.Shoved {
				shoves++
			}
		}
	}
	for _, result := range r.Results() {
		assert.Zero(t, result.Violations, "seed %d", seed)
	}
	return laps, shoves
}

// In this race an owner pushes a stalled truck 12 m along its screen.
func TestAHitOnACarThatHasGivenWayIsBelieved(t *testing.T) { raceHonestly(t, 154) }

func raceHonestOwners(t *testing.T, carLaps int) {
	const shards = 4
	each := carLaps / shards
	for shard := range uint64(shards) {
		t.Run(fmt.Sprint(shard), func(t *testing.T) {
			t.Parallel()
			laps, shoves := 0, 0
			for seed := shard; laps < each; seed += shards {
				driven, shoved := raceHonestly(t, seed)
				laps, shoves = laps+driven, shoves+shoved
			}
			t.Logf("%d car-laps, with %d shoves", laps, shoves)
			assert.Greater(t, shoves, laps/2)
		})
	}
}

// alone races one honest player, and returns its greatest speed.
func alone(t *testing.T, parts race.Parts, build func() physics.Vehicle, seconds int) (fastest float64) {
	parts.Entries = append([]race.Entry{{Name: "owner", Vehicle: build(), Human: true}}, parts.Entries...)
	r := must(parts.New(sprint(9)))
	p := newPlayer(r, 0, build(), 5)
	for now := range sim.Tick(seconds * sim.TickRate) {
		exchange(r, now, []*player{p}, func(err error) { require.NoError(t, err) })
		fastest = max(fastest, view(r).Cars[0].Body.Vel.Len())
	}
	return fastest
}

func TestAnOwnerGetsABoostPadsBoost(t *testing.T) {
	road := circle(t, 5000)
	for _, build := range []func() physics.Vehicle{func() physics.Vehicle { return truck(t) }, stockCar} {
		var pads []rules.Zone
		for distance := 500.0; distance < 5000; distance += 250 {
			pads = append(pads, rules.Zone{Distance: distance, Length: 10, Width: 40, Boost: 30})
		}
		fastest := alone(t, race.Parts{Track: road, Rules: []race.Rule{rules.NewZones(pads...)}}, build, 40)
		assert.Greater(t, fastest, build().Spec().TopSpeed+22)
	}
}

func TestAnOwnerMayPassItsTopSpeedDownALongHill(t *testing.T) {
	layout := track.Layout{Open: true, Verge: 10}
	for x := 0.0; x < 7000; x += 20 {
		layout.Waypoints = append(layout.Waypoints, track.Waypoint{Pos: sim.Vec2{X: x}, Left: 20, Right: 20, Height: 1000 - 0.35*x})
	}
	build := func() physics.Vehicle { return must(physics.NewCar(physics.OffRoadCar())) }
	fastest := alone(t, race.Parts{Track: must(track.New(layout))}, build, 80)
	assert.Greater(t, fastest, 1.1*build().Spec().TopSpeed)
}

// tailgater drives at the car ahead.
type tailgater struct {
	idle
	ahead *physics.Body
}

func (d *tailgater) Drive(c race.Cockpit) physics.Input {
	body := c.Body()
	aim := d.ahead.Pos.AddScaled(d.ahead.Vel, 0.3).Sub(body.Pos).Unrotate(body.Facing).Unit()
	return physics.Input{Steer: physics.Axis(-2.5 * aim.Y), Throttle: physics.Full}
}

func TestAnOwnerMayBePushedByAFasterCar(t *testing.T) {
	slow, fast := physics.DefaultTruckConfig(), physics.DefaultTruckConfig()
	slow.TopSpeed, slow.Canisters, fast.Mass = 20, 0, 8000
	driver := new(tailgater)
	parts := race.Parts{Track: circle(t, 5000), Entries: []race.Entry{{Name: "behind", Vehicle: must(physics.NewTruck(fast)), Driver: driver}}}
	fastest := alone(t, parts, func() physics.Vehicle {
		vehicle := must(physics.NewTruck(slow))
		driver.ahead = vehicle.Body() // the owner's is built last
		return vehicle
	}, 40)
	assert.Greater(t, fastest, 1.5*slow.TopSpeed)
}
