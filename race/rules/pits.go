package rules

import (
	"math"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// The names of the events of [Pits].
const (
	PitIn    = "pit in"
	Speeding = "speeding" // as the car came in
	PitStop  = "pit stop" // the car has stopped in its box, and its service has begun
	PitOut   = "pit out"
)

// Service is a rule that has work to do at a pit stop, such as [Fuel] or a rule of your own for damage.
type Service interface {
	// Due reports whether a car should stop now, given that its next chance is so many metres further on.
	Due(car race.Cockpit, next float64) bool
	// Serve does the work on a car that has stopped in its box, and returns how long it takes.
	Serve(t *race.Tower, car race.Car) time.Duration
}

// PitConfig is the settings of [Pits].
type PitConfig struct {
	Limit float64       // m/s in the lane
	Stop  time.Duration // that every stop takes, before any work
}

// DefaultPitConfig returns a limit of 80 km/h.
func DefaultPitConfig() PitConfig { return PitConfig{Limit: 80 / 3.6, Stop: 2 * time.Second} }

const (
	boxSpacing, boxMargin = 8, 18 // m between boxes, and from each end of the lane
	boxReach              = 4     // m from its middle within which a car is in its box
	standing              = 0.5   // m/s
	speedingMargin        = 2     // m/s
	laneStart             = 10    // m past the entry within which a car has come in properly
)

// Pits runs a track's pit lane. Cars in it are ghosts, and are held to its limit. One that stops in its box
// is held there while each [Service] does its work, one after another. Its kind is "pits".
type Pits interface {
	Based
	// Visit returns what a car has done in the pit lane.
	Visit(car int) Visit
	// Limit returns the lane's speed limit, in m/s.
	Limit() float64
}

type pitsRule struct{ Base[PitConfig, []pass] }

// Visit is what a car has done in the pit lane.
type Visit struct {
	In     bool     // the car is in the lane now
	Served bool     // on this pass of the pits
	Held   sim.Tick // left of its service
	Stops  int      // in the whole race
}

// pass is a visit, and how the car came in.
type pass struct {
	Visit
	ByEntry bool    // the car came in at the entry, and not across the verge
	Joined  float64 // m that the car had raced when it came in
}

// NewPits returns the rule. The track needs a pit lane: see [track.Track.WithPit].
func NewPits(config PitConfig) Pits {
	p := &pitsRule{}
	p.Kind, p.Settings = "pits", config
	p.CheckState = p.checkState
	return p
}

func (p *pitsRule) Visit(car int) Visit { return p.pass(car).Visit }

func (p *pitsRule) Limit() float64 { return p.Settings.Limit }

func (p *pitsRule) pass(car int) pass { return atOrZero(p.State, car) }

// Box returns how far past the lane's entry a car's box is, in metres. In a large field, cars share them.
func Box(t *track.Track, car int) float64 {
	_, length := t.Pit()
	boxes := 1 + int(max(length-2*boxMargin, 0)/boxSpacing)
	return boxMargin + float64(float64(max(car, 0)%boxes)*boxSpacing)
}

// secondsLost estimates what a stop costs, before any work.
func (p *pitsRule) secondsLost(t *track.Track) float64 {
	const inAndOut = 10 // s, to slow down and to get back up to speed
	_, length := t.Pit()
	return inAndOut + length/p.Settings.Limit + p.Settings.Stop.Seconds()
}

// Start implements [race.Rule].
func (p *pitsRule) Start(t *race.Tower) error {
	_, length := t.Track().Pit()
	p.State = make([]pass, len(t.Cars()))
	return check.First("rules: PitConfig",
		needsPhysics(t, "Pits"),
		check.That(length > 0, "the track has no pit lane"),
		check.Range("Limit", p.Settings.Limit, 5, 60),
		check.Range("Stop", p.Settings.Stop, 0, time.Hour),
	)
}

// Welcome implements [race.Welcomer].
func (p *pitsRule) Welcome(*race.Tower) { p.State = append(p.State, pass{}) }

// After implements [race.Rule].
func (p *pitsRule) After(t *race.Tower) {
	road := t.Track()
	pit, length := road.Pit()
	for i, car := range t.Cars() {
		v, spot := &p.State[i], car.Spot()
		along := road.Gap(pit.Entry, spot.Distance)
		beside, inLane := along >= 0 && along < length, road.InPit(spot)
		if inLane && car.Running() {
			car.Ghost(sim.TickTime)
		}
		// A car that has come in is held to the limit as far as the exit, even if it leaves the lane.
		// One that is being served is held wherever a respawn puts it.
		switch {
		case !v.In && beside && inLane && car.Running():
			p.enter(t, car, along)
		case v.In && !beside && (v.Held == 0 || !car.Running()):
			v.In = false
			v.ByEntry = v.ByEntry && along > 0
			v.Held = 0
			t.Tell(i, PitOut, "")
		}
		if v.In && car.Running() {
			p.attend(t, car, along)
		}
	}
}

func (p *pitsRule) enter(t *race.Tower, car race.Car, along float64) {
	v := &p.State[car.Number()]
	backedOut := car.Distance() < v.Joined+float64(t.Track().Length()/2) // and so is on the same pass
	*v = pass{Visit: Visit{In: true, Served: v.Served && backedOut, Stops: v.Stops}, ByEntry: along < laneStart, Joined: car.Distance()}
	t.Tell(car.Number(), PitIn, "")
	if v.ByEntry && car.Body().Vel.Len() > p.Settings.Limit+speedingMargin {
		t.Tell(car.Number(), Speeding, "")
	}
}

func (p *pitsRule) attend(t *race.Tower, car race.Car, along float64) {
	v := &p.State[car.Number()]
	inBox := math.Abs(along-Box(t.Track(), car.Number())) < boxReach && t.Track().InPit(car.Spot())
	if !v.Served && inBox && car.Body().Vel.Len() < standing {
		work := p.Settings.Stop
		if !v.ByEntry { // the car waits for as long as the part of the lane that it skipped would have taken
			skipped := sim.Clamp(along-(car.Distance()-v.Joined), 0, t.Track().Length())
			work += time.Duration(skipped / p.Settings.Limit * float64(time.Second))
		}
		for _, rule := range car.Rules() {
			if service, ok := rule.(Service); ok {
				work += min(max(service.Serve(t, car), 0), time.Hour)
			}
		}
		v.Served, v.Held = true, sim.Ticks(work)
		v.Stops++
		t.Tell(car.Number(), PitStop, "")
	}
	car.Ghost(sim.TickTime)
	car.Limit(p.Settings.Limit)
	if v.Held > 0 {
		v.Held--
		car.Limit(0)
		car.Drive(physics.Input{Brake: physics.Full})
	}
}

// Command implements [race.Rule]. It takes only those of [Carry].
func (p *pitsRule) Command(t *race.Tower, car int, data string) error {
	if carried, err := takeCarry(t, car, data, p.State, (*pass).validate); carried {
		return err
	}
	return p.Base.Command(t, car, data)
}

// Carry implements [Carrier].
func (p *pitsRule) Carry(from, to int) string {
	return carry(pass{Visit: Visit{Stops: p.Visit(from).Stops}}, to)
}

func (p *pitsRule) checkState(saved *[]pass) error {
	return validateCars(*saved, p.State, (*pass).validate)
}

func (v *pass) validate() error {
	return check.That(v.Held >= 0 && v.Stops >= 0, "a visit to the pits is out of range")
}
