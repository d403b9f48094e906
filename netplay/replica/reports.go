package replica

import (
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/wireform"
	"github.com/racekit-go/racekit/netplay"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
)

// posesOverdue is how long after the newest poses reports stop, as the server may have stood still.
const posesOverdue = 250 * time.Millisecond

// ownCar is a car that the player's engine simulates.
type ownCar struct {
	// placing is the Handover that the engine is shown, which no other placing has had. It is zero until the car has been placed.
	placing  int
	latest   sample // where it was placed, and then its latest report
	unsent   bool
	respawns bool // it is asking to
}

// Report says where your engine has one of the view's Yours. Call it as often as you like: the latest is sent 20 times a second.
//
// The report needs the car's Handover from the view that it was last placed by, its Pose, and any Payload. Its Tick and After say when the
// pose was true, on the clock of the view's Race.Tick and Ahead. Your engine must not simulate more time than passes on that clock.
// A report is ignored if the car has been placed again, or is no longer yours.
func (r *Replica) Report(car int, report race.Report) error {
	pose := &report.Pose
	err := check.First("replica: Report",
		check.Range("Tick", report.Tick, 0, lastTick),
		check.Range("After", report.After, 0, sim.Tick(lastTick).Duration()),
		check.That(pose.Pos.Len()+pose.Vel.Len()+math.Abs(pose.Rot.X+pose.Rot.Y+pose.Rot.Z+pose.Rot.W) <= math.MaxFloat32, "the Pose is not finite"),
	)
	if own := r.ownCar(car); err == nil && own != nil && own.placing == report.Handover {
		tick := report.Tick + sim.Tick(math.Round(ticksIn(report.After)))
		own.latest = sample{tick, wireform.Carry(*pose, tick.Duration()-report.Tick.Duration()-report.After), report.Payload}
		own.unsent = true
	}
	return err
}

// Respawn asks for one of the view's Yours to be put back on the road. Go on reporting it until its Handover changes.
func (r *Replica) Respawn(car int) error {
	own := r.ownCar(car)
	if own == nil {
		return fmt.Errorf("replica: car %d is not this client's to simulate: %w", car, sim.ErrPhase)
	}
	own.respawns = true
	return nil
}

// ownCar returns nil unless the car has been placed for the player's engine.
func (r *Replica) ownCar(number int) *ownCar {
	if r.race == nil || r.race.posing == nil {
		return nil
	}
	if cars := r.race.posing.cars; number >= 0 && number < len(cars) && cars[number].own.placing != 0 {
		return &cars[number].own
	}
	return nil
}

// sendReports sends the latest of each car, if they are due, in as few messages as hold them.
func (p *posing) sendReports() {
	replica, tick := p.racing.replica, sim.Tick(math.MinInt32)
	for i := range p.cars {
		if own := &p.cars[i].own; own.unsent {
			tick = max(tick, own.latest.tick)
		}
	}
	if tick < p.reported+wireform.ReportTicks || !p.running || p.clock.waiting || replica.now > p.heard+posesOverdue {
		return
	}
	limit := wire.MaxRequestBytes
	if replica.link.datagrams {
		limit = netplay.MaxDatagram
	}
	p.reported = tick
	p.startMessage()
	for number := range p.cars {
		car := &p.cars[number]
		if car.own.unsent && tick-car.own.latest.tick <= math.MaxInt8 && !car.record.Parked() {
			record := p.recordOf(number)
			if !p.message.Fits(&record, limit) {
				p.sendMessage()
				p.startMessage()
			}
			p.message = p.message.Add(&record)
		}
		car.own.unsent = false
	}
	p.sendMessage()
}

func (p *posing) recordOf(number int) wireform.Record {
	car := &p.cars[number]
	latest := &car.own.latest
	record := wireform.Record{
		Car: number, Handover: car.record.Handover, Age: int8(p.reported - latest.tick),
		Pose: p.space.Pack(latest.pose), Payload: wireform.TrimPayload(&latest.payload),
	}
	if car.own.respawns {
		record.Flags = wireform.AsksRespawn
	}
	return record
}

func (p *posing) startMessage() {
	p.message = wireform.NewPoses(p.message, p.racing.course.ID, p.reported, 0)
}

func (p *posing) sendMessage() {
	if !p.message.Empty() {
		_ = p.racing.replica.send(&wire.Request{Poses: p.message}) // a new connection brings a new course
	}
}

// finding returns the race's event for what the server has told a player of a car that is simulated elsewhere.
func (r *racing) finding(e *wire.Event) (found race.Event, ok bool) {
	found = race.Event{Car: r.carOf(e.Seat), Time: time.Duration(e.Time) * time.Millisecond, Private: true}
	switch {
	case e.Kind == wireform.ViolationEvent:
		found.Kind = race.Violated
		found.Violation = scoring.Violation{Offence: wireform.OffenceNamed(e.Data), Serious: e.Serious, Amount: float32(e.Amount) / 1000, Time: found.Time}
	case e.Kind == wireform.MissedGateEvent:
		found.Kind = race.MissedGate
		found.Gate, _ = strconv.Atoi(e.Data)
		return found, found.Car != race.NoCar && found.Gate >= 0 && r.posing != nil && found.Gate < len(r.posing.space.Gates)
	case e.Kind == wireform.PushedEvent && e.Push != nil && r.posing != nil:
		found.Kind, found.Push = race.Pushed, r.posing.space.Push(e.Push)
	default:
		return found, false
	}
	return found, found.Car != race.NoCar
}
