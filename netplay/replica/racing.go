package replica

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/wireform"
	"github.com/racekit-go/racekit/netplay/internal/physicsdata"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

const (
	// overrun is how far anything is carried on past the last frame.
	overrun = 200 * time.Millisecond
	// ownersLead is the most that an owner runs ahead of its frames. It is within what the server allows a
	// clock to be fast, since after a stall every round trip that the replica knows may be far too long.
	ownersLead = 200 * time.Millisecond
	// sendTicks is the least time between two requests with inputs or reports.
	sendTicks = 3
	// lastTick is beyond the end of any race.
	lastTick = 1 << 30
)

// racing is one race as the replica knows it.
type racing struct {
	replica *Replica
	course  *wireform.Course
	seats   []int          // by car
	specs   []physics.Spec // by car
	track   *track.Track
	car     int
	clock   clock
	newest  sim.Tick // of the frames so far
	frames  frames
	inputs  inputs
	news    news

	// With authority on the server, the player's car is moved by the rollback while that has the
	// race, and otherwise by the predictor. With authority on the client, it is moved by the owner.
	rollback  *rollback
	predictor *predictor
	owner     *owner
	// posing is set in place of those three if the players' engines simulate the cars.
	posing *posing

	lacks      string // the hash of the mesh that the track is waiting for
	predictErr error  // why the race is not predicted
}

// newRacing fails if the player cannot take part. It still returns the race if that can be watched.
func newRacing(replica *Replica, course *wireform.Course) (*racing, error) {
	r := &racing{replica: replica, course: course, newest: -1}
	err := check.First("the course", r.buildTrack(),
		check.Range("the number of cars", len(course.Cars), 1, race.MaxCars),
		check.Range("the tick of the green", course.Green, 0, lastTick),
		check.That(!course.Engine || course.Space != nil, "it does not say how poses are measured"),
	)
	if err != nil {
		return nil, err
	}
	for _, e := range course.Cars {
		r.seats = append(r.seats, e.Seat)
		r.specs = append(r.specs, physics.Spec{Kind: e.Kind, Length: float64(e.Length) / 100, Width: float64(e.Width) / 100})
	}
	r.car = r.carOf(replica.seat)
	if course.Engine {
		r.posing = newPosing(r)
		return r, nil
	}
	if r.car == race.NoCar {
		return r, nil
	}
	replica.controls.tapped = physics.Input{}
	if course.Owner {
		return r, r.startOwning()
	}
	r.predictErr = r.startPredicting()
	return r, nil
}

// buildTrack builds the course's. Until the replica has its mesh, that is the route alone, which is enough to follow cars along.
func (r *racing) buildTrack() error {
	layout, err := physicsdata.ReadLayout(r.course.Physics)
	if err != nil {
		return err
	}
	r.lacks = ""
	ground := r.replica.meshes.find(layout.Mesh)
	if ground == nil {
		if !r.course.Engine { // whose cars never touch it
			r.lacks = layout.Mesh
		}
		layout.Mesh = ""
	}
	road, err := track.NewOn(layout, ground)
	if err == nil {
		r.track = road
	}
	return err
}

// takeMesh starts to predict, now that the replica has the track's mesh.
func (r *racing) takeMesh() {
	err := r.buildTrack()
	if r.predictor == nil {
		return
	}
	r.predictErr = err
	if err == nil {
		r.predictErr = r.startPredicting()
	}
}

func (r *racing) readSetup() (race.Setup, error) {
	setup, err := physicsdata.ReadSetup(r.course.Physics, r.track)
	return setup, check.First("the race's setup", err, check.That(len(setup.Entrants) == len(r.course.Cars), "its cars are not those of the course"))
}

func (r *racing) startOwning() error {
	setup, err := r.readSetup()
	if err != nil {
		return err
	}
	r.owner = newOwner(&setup, r.car, r.replica.config.Garage)
	if r.owner == nil {
		return errors.New("the garage cannot build one of the race's vehicles")
	}
	return nil
}

// startPredicting predicts as much as it can. After an error the race is still played, from the server's frames.
func (r *racing) startPredicting() error {
	config := &r.replica.config
	setup, err := r.readSetup()
	if err == nil && r.lacks != "" {
		err = errNoMesh
	}
	if err != nil {
		r.predictor = new(predictor) // with no vehicle, so the inputs are only sent
		return err
	}
	r.predictor = newPredictor(&setup, r.car, config.Garage, sim.Tick(r.course.Green))
	if config.PredictAll {
		r.rollback, err = newRollback(r, setup)
	}
	return err
}

// build returns nil for a vehicle that the garage does not have.
func build(garage race.Garage, setup *race.Setup, car int) (vehicle physics.Vehicle) {
	m := setup.Models[setup.Entrants[car].Model]
	_ = check.Try(func() {
		if built, err := garage(m.Kind, m.Settings); err == nil {
			vehicle = built
		}
	})
	return vehicle
}

func (r *racing) carOf(seat int) int {
	return slices.IndexFunc(r.course.Cars, func(e wireform.Entrant) bool { return e.Seat == seat && seat >= 0 })
}

func (r *racing) following() bool { return r.rollback != nil && r.rollback.started }

func (r *racing) receive(m *wire.Message) {
	switch {
	case m.Order != nil && m.Order.Course == r.course.ID:
		r.frames.setOrder(m.Order, len(r.course.Cars))
	case r.posing != nil && m.Yours != nil && m.Yours.Course == r.course.ID:
		r.posing.setYours(m.Yours.Cars)
	case r.posing != nil && m.Poses != nil && m.Poses.Of(r.course.ID):
		r.posing.receive(m.Poses)
	case r.posing != nil:
	case m.Shove != nil && r.owner != nil:
		r.owner.Take(m.Shove.Race())
	case m.Frame != nil && m.Frame.Course == r.course.ID && m.Frame.Tick >= 0 && m.Frame.Tick <= lastTick:
		r.receiveFrame(m.Frame)
	}
}

func (r *racing) receiveFrame(f *wireform.Frame) {
	tick := sim.Tick(f.Tick)
	if tick > r.newest { // which a datagram may not be
		r.newest = tick
		r.clock.observe(r.replica.now, tick.Duration())
	}
	r.inputs.acknowledge(f.Acked)
	if r.rollback != nil {
		r.rollback.receive(f)
	}
	if len(f.Cars) != len(r.course.Cars) || tick < r.newest {
		return
	}
	if r.rollback != nil && r.rollback.stopped {
		// What the frames and the predictor had is from before the rollback took over.
		r.rollback, r.frames.views, r.predictor.synced = nil, nil, false
	}
	v := r.frames.add(f, r.course, r.track)
	if r.owner != nil {
		r.owner.follow(v, r.car)
	} else if r.predictor != nil && f.Own != nil && !r.following() {
		r.predictor.reconcile(tick, f.Own.Vehicle, &r.inputs)
	}
}

// hear reports an event that the replica cannot have made for itself.
func (r *racing) hear(e *wire.Event) {
	if found, ok := r.finding(e); ok {
		r.replica.report(&found)
	}
	name, secret := strings.CutPrefix(e.Kind, wireform.SecretEvent)
	public := false
	if !secret && !r.following() {
		name, public = strings.CutPrefix(e.Kind, wireform.RuleEvent)
	}
	if secret || public {
		r.news.take(&race.Event{
			Kind: race.Ruled, Car: r.carOf(e.Seat), Time: time.Duration(e.Time) * time.Millisecond, Name: name, Data: e.Data, Private: secret,
		}, r.newest, true, r.replica)
	}
}

// ticksIn returns how many ticks, and how much of another, are in a time.
func ticksIn(d time.Duration) float64 { return d.Seconds() * sim.TickRate }

// advance moves whatever is predicted up to the present, and sends what is due.
func (r *racing) advance() {
	if r.newest < 0 {
		return
	}
	if r.posing != nil {
		r.posing.keepTime()
		r.posing.sendReports()
		return
	}
	now := r.replica.now
	least, usual := r.replica.trips.spread(r.replica.link.datagrams)
	arrived := r.clock.read(now, overrun)
	switch {
	case r.owning():
		// An owner keeps level with the server, and must never be ahead of it.
		drawn := &r.owner.drawn
		r.interpolate(drawn)
		if r.frames.guessed(drawn.Tick) { // the server would refuse a hit there
			drawn.Cars = drawn.Cars[:0]
		}
		report := r.owner.advance(ticksIn(arrived+min(least/2, ownersLead)), &r.replica.controls, r.course.ID)
		if report != nil {
			_ = r.replica.send(&wire.Request{Report: report})
		}
	case r.predictor != nil:
		// An input has to be there before the server takes its tick, though it waits to be sent with others.
		r.predict(ticksIn(arrived+usual) + sendTicks + 1)
		inputs := r.inputs.due(r.replica.link.datagrams)
		if inputs != nil {
			_ = r.replica.send(&wire.Request{Drive: &wireform.Drive{Course: r.course.ID, Inputs: inputs}})
		}
	}
}

func (r *racing) owning() bool {
	latest := r.frames.latest()
	return r.owner != nil && latest != nil && latest.Cars[r.car].Control == race.Remote && latest.Tick >= sim.Tick(r.course.Green)
}

func (r *racing) predict(target float64) {
	in, controls := &r.inputs, &r.replica.controls
	jumped := in.aim(r.replica.now, target)
	if jumped {
		r.predictor.synced = false
	}
	if r.rollback != nil {
		r.rollback.catchUp()
	}
	for in.behind() {
		if r.following() {
			in.add(controls.next(r.rollback.Vehicle(r.car)))
			r.rollback.advance()
		} else {
			in.add(controls.next(r.predictor.vehicle))
			r.predictor.advance(in)
		}
	}
}

func (r *racing) interpolate(v *race.View) {
	delay := r.replica.config.Delay
	r.frames.interpolate(ticksIn(r.clock.read(r.replica.now, overrun+delay)-delay), r.track.Axes(), v)
}

// view fills in the race as it should be drawn now, once there is any.
func (r *racing) view(v *View) {
	state := r.replica.state
	switch {
	case r.following():
		r.rollback.view(&v.Race, state.Held)
		v.Predicted, v.Correction = true, r.rollback.missed
		if !state.Held && r.rollback.Predicted().Phase() != race.Over {
			v.Ahead = r.inputs.ahead()
		}
	case r.posing != nil && r.newest >= 0:
		r.posing.view(v)
	case r.frames.latest() != nil:
		r.viewFrames(v)
	default:
		return
	}
	v.Track, v.Course, v.Car = r.track, r.course, r.car
	v.Laps, v.Seats, v.Specs = r.course.Laps, r.seats, r.specs
	for i := 0; i < len(v.Race.Cars) && r.posing == nil; i++ { // now that each body has been smoothed
		if car := &v.Race.Cars[i]; !car.Solid {
			car.Pose = race.PoseOf(car.Body, car.Gauges)
		}
	}
	for i, e := range r.course.Cars {
		var seat wire.Seat
		if e.Seat >= 0 && e.Seat < len(state.Seats) {
			seat = state.Seats[e.Seat]
			v.Race.Cars[i].Name = seat.Name
		}
		v.Away = append(v.Away, seat.Occupant == "human" && seat.Presence != "connected")
	}
}

func (r *racing) viewFrames(view *View) {
	v, state := &view.Race, r.replica.state
	r.interpolate(v)
	latest, moving := r.frames.latest(), state.Set.Phase == "countdown" || state.Set.Phase == "racing"
	tick := sim.Tick(ticksIn(r.clock.read(r.replica.now, overrun)))
	switch {
	case !moving || state.Held:
		tick, v.Cars = latest.Tick, append(v.Cars[:0], latest.Cars...)
	case r.owning():
		v.Cars[r.car] = latest.Cars[r.car]
		tick = r.owner.show(&v.Cars[r.car])
	case r.predictor != nil && r.predictor.synced && latest.Cars[r.car].Control == race.Manual:
		v.Cars[r.car] = latest.Cars[r.car]
		r.predictor.show(&v.Cars[r.car])
		tick, view.Correction, view.Ahead = r.inputs.tick, r.predictor.missed, r.inputs.ahead()
	}
	r.setTimes(v, tick, moving)
}

// setTimes gives a view that is not predicted its clock, its phase and its cars' places and times.
func (r *racing) setTimes(v *race.View, tick sim.Tick, moving bool) {
	green := sim.Tick(r.course.Green)
	v.Tick, v.Countdown, v.Clock = tick, max(green-tick, 0).Duration(), max(tick-green, 0).Duration()
	switch {
	case !moving:
		v.Phase = race.Over
	case tick < green:
		v.Phase = race.Countdown
	default:
		v.Phase = race.Racing
	}
	r.frames.rank(v)
	for i := range v.Cars {
		car := &v.Cars[i]
		car.Elapsed = v.Clock - (sim.Tick(i) * sim.Tick(min(max(r.course.Interval, 0), lastTick/race.MaxCars))).Duration()
		if car.Finished && r.course.Laps == 1 && car.LastLap > 0 {
			car.Elapsed = car.LastLap
		}
	}
}
