package rules

import (
	"cmp"
	"slices"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/internal/version"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
)

// The names of the events of [Stewards]. The Data of the first four says what, and why.
const (
	Warned    = "warned"
	Penalized = "penalized"
	Served    = "served"
	Pardoned  = "pardoned"
	Flagged   = "flagged" // Data is the car's [Flag], or with no car that of the whole course
)

// StewardConfig is the settings of [Stewards].
type StewardConfig struct {
	// A car's first Warnings cuts cost what the race charges for them. Each later one costs at least CutPenalty.
	Warnings   int
	CutPenalty time.Duration
	// SpeedingPenalty is for entering the pit lane too fast, and for an engine's car that does not slow for a full-course yellow.
	SpeedingPenalty time.Duration

	// A drive-through or a stop-go must be served within ServeLaps, or the car is disqualified.
	// One that is still owed at the end costs Unserved, and a stop-go its StopGo too.
	ServeLaps        int
	StopGo, Unserved time.Duration

	// Stops is how many pit stops every car must make. Each that is missed costs MissedStop.
	Stops      int
	MissedStop time.Duration

	BlueGap     time.Duration // within which a car that is lapping another gets it a blue flag; zero shows none
	YellowSpeed float64       // m/s that every car is held to under a full-course yellow
}

// DefaultStewardConfig returns at least 5 s for each cut after the third, and no mandatory stop.
func DefaultStewardConfig() StewardConfig {
	return StewardConfig{
		Warnings: 3, CutPenalty: 5 * time.Second, SpeedingPenalty: 5 * time.Second,
		ServeLaps: 3, StopGo: 10 * time.Second, Unserved: 30 * time.Second, MissedStop: 2 * time.Minute,
		BlueGap: 1500 * time.Millisecond, YellowSpeed: 80 / 3.6,
	}
}

// Stewards enforce track limits, the pit lane's limit and mandatory stops, show flags, and see that penalties
// are served. List them after [Pits]. Their kind is "stewards". They take these commands from the server:
//
//	penalize CAR 5s REASON       also drive-through, stop-go or disqualify in place of a time
//	pardon CAR 5s REASON         also drive-through, stop-go or disqualify, or all
//	delete CAR LAP REASON        takes away a lap's time, and restore gives it back
//	call CAR                     has the car's pit crew make a stop, and uncall takes that back
//	yellow                       a full-course yellow
//	red                          stops every car where it is, and all judging
//	green                        ends either
type Stewards interface {
	Based
	// Record returns a car's cuts, penalties and flag.
	Record(car int) Record
	// Flag returns the flag that is out on the whole course.
	Flag() Flag
}

type stewardsRule struct {
	Base[StewardConfig, stewarding]
}

type stewarding struct {
	Cars   []docket
	Course Flag
}

// Record is what the stewards have on a car.
type Record struct {
	Cuts                   int
	Time                   time.Duration // of penalties
	DriveThroughs, StopGos int           // that it owes
	Deadline               float64       // the distance by which it must have served the next
	Disqualified           bool
	Flag                   Flag
}

// docket is a car's record with the stewards' working notes.
type docket struct {
	Record
	Charged time.Duration // to the race's results so far
	Hit     sim.Tick      // when another car last hit this one
	Serving bool          // the car owed a drive-through as it entered the pit lane

	Later laterNotes `since:"3"`
}

// laterNotes are those that version 2 of the rules did not keep.
type laterNotes struct {
	Deeds   [keptDeeds]deed // the latest first
	AtEnd   time.Duration   // of the Record's Time, what was added as the race ended
	Called  bool            // into the pits
	Carried bool            // from another race
	Allowed float64         // the distance that a proxy may have reached under a full-course yellow, or zero
}

// NewStewards returns the rule.
func NewStewards(config StewardConfig) Stewards {
	s := &stewardsRule{}
	s.Kind, s.Settings = "stewards", config
	s.CheckState = s.checkState
	return s
}

func (s *stewardsRule) Record(car int) Record { return atOrZero(s.State.Cars, car).Record }

func (s *stewardsRule) Flag() Flag { return s.State.Course }

// Start implements [race.Rule].
func (s *stewardsRule) Start(t *race.Tower) error {
	c := &s.Settings
	s.State.Cars = make([]docket, len(t.Cars()))
	longest := max(c.CutPenalty, c.SpeedingPenalty, c.StopGo, c.Unserved, c.MissedStop, c.BlueGap)
	shortest := min(c.CutPenalty, c.SpeedingPenalty, c.StopGo, c.Unserved, c.MissedStop, c.BlueGap)
	return check.First("rules: StewardConfig",
		check.That(shortest >= 0 && longest <= time.Hour, "each time must be from 0 to an hour"),
		check.Range("Warnings", c.Warnings, 0, 1000), check.Range("ServeLaps", c.ServeLaps, 2, race.MaxLaps),
		check.Range("Stops", c.Stops, 0, 50), check.Range("YellowSpeed", c.YellowSpeed, 5, 100),
		check.That(c.Stops == 0 || ruleOf[*pitsRule](t.Cars()[0].Cockpit) != nil, "mandatory Stops need the rule Pits"),
	)
}

// Welcome implements [race.Welcomer].
func (s *stewardsRule) Welcome(*race.Tower) { s.State.Cars = append(s.State.Cars, docket{}) }

// After implements [race.Rule].
func (s *stewardsRule) After(t *race.Tower) {
	for i := range t.Events() {
		if e := &t.Events()[i]; e.Car != race.NoCar && (s.State.Course != Red || e.Cost > 0) {
			s.judge(t, t.Cars()[e.Car], e)
		}
	}
	for i, car := range t.Cars() {
		r := &s.State.Cars[i]
		if car.Running() && s.State.Course != Red && r.DriveThroughs+r.StopGos > 0 && car.Distance() > r.Deadline {
			s.disqualify(t, car, "a penalty was not served")
		}
		switch s.State.Course {
		case Yellow:
			car.Limit(s.Settings.YellowSpeed)
			s.suspendPenalties(car)
		case Red:
			car.Limit(0)
		}
		if isProxy(car) {
			s.watchPace(t, car)
		}
		s.charge(car)
	}
	s.showFlags(t)
}

// suspendPenalties keeps a car from serving a drive-through under a full-course yellow, when the
// lane is as quick as the road. It leaves the car two laps from the green in which to do so.
func (s *stewardsRule) suspendPenalties(car race.Car) {
	if r := &s.State.Cars[car.Number()]; r.DriveThroughs > 0 && version.SwitchesOf(car.Config().Version).NoServingUnderYellow {
		r.Serving = false
		r.Deadline = max(r.Deadline, car.Distance()+float64(2*car.Track().Length()))
	}
}

func (s *stewardsRule) judge(t *race.Tower, car race.Car, e *race.Event) {
	const pushedOff = 3 * sim.TickRate // ticks after a hit within which leaving the road is forgiven
	r, c := &s.State.Cars[e.Car], &s.Settings
	switch {
	case e.Kind == race.Contact && e.Hit.B != physics.WallHit:
		r.Hit, s.State.Cars[e.Hit.B].Hit = t.Tick(), t.Tick()
	case e.Kind == race.Cut && e.Cost > 0:
		s.judgeCut(t, car, e.Cost)
	case e.Kind == race.Cut && (r.Hit == 0 || t.Tick() > r.Hit+pushedOff):
		r.Cuts++
		if r.Cuts <= c.Warnings || c.CutPenalty == 0 {
			t.Tell(e.Car, Warned, "track limits")
		} else {
			s.addTime(t, car, c.CutPenalty, "track limits")
		}
	case e.Kind == race.Finished:
		s.addTime(t, car, s.missedStops(s.stops(car.Cockpit)), missedStop)
	case e.Kind != race.Ruled:
	case e.Name == Speeding:
		s.addTime(t, car, c.SpeedingPenalty, "speeding in the pit lane")
	case e.Name == PitStop:
		r.Later.Called = false
		s.remember(car, madeStop)
	case e.Name == PitIn:
		r.Serving = r.DriveThroughs > 0
	case e.Name == PitOut && r.Serving && r.DriveThroughs > 0 && car.Running():
		if v := ruleOf[*pitsRule](car.Cockpit).pass(e.Car); v.ByEntry && !v.Served {
			r.DriveThroughs--
			s.served(t, car, driveThrough)
		}
	}
}

// judgeCut makes what the race has charged for a cut the stewards' own penalty, which they
// can pardon or carry over. Once the car has had its warnings, they raise that to CutPenalty.
func (s *stewardsRule) judgeCut(t *race.Tower, car race.Car, cost time.Duration) {
	r := &s.State.Cars[car.Number()]
	r.Cuts++
	r.Charged = min(r.Charged+cost, race.MaxDuration)
	if r.Cuts > s.Settings.Warnings {
		cost = max(cost, s.Settings.CutPenalty)
	}
	s.addTime(t, car, cost, "track limits")
}

func (s *stewardsRule) stops(car race.Cockpit) int {
	if pits := ruleOf[*pitsRule](car); pits != nil {
		return pits.Visit(car.Number()).Stops
	}
	return 0
}

// charge keeps the race's results as they would be if it ended now.
func (s *stewardsRule) charge(car race.Car) {
	r, c := &s.State.Cars[car.Number()], &s.Settings
	owed := r.Time + time.Duration(r.DriveThroughs+r.StopGos)*c.Unserved + time.Duration(r.StopGos)*c.StopGo
	owed = min(owed, race.MaxDuration)
	if owed != r.Charged {
		car.Penalize(scoring.Penalty{Time: owed - r.Charged})
		r.Charged = owed
	}
}

// Due implements [Service]. Mandatory stops are spread through the race, and over the field.
func (s *stewardsRule) Due(car race.Cockpit, next float64) bool {
	left, made := car.ToGo(), s.stops(car)
	if r := atOrZero(s.State.Cars, car.Number()); (r.StopGos > 0 || r.Later.Called) && left > next/2 {
		return true
	}
	owed, stagger := s.Settings.Stops-made, float64(float64(car.Number()%5-2)*0.08)
	window := (float64(made+1) + stagger) / float64(s.Settings.Stops+1)
	return owed > 0 && (car.Distance() > window*(car.Distance()+left) || left < float64(owed+1)*next)
}

// Serve implements [Service]. A stop-go is served before any work.
func (s *stewardsRule) Serve(t *race.Tower, car race.Car) time.Duration {
	r := &s.State.Cars[car.Number()]
	if r.StopGos == 0 {
		return 0
	}
	r.StopGos--
	s.served(t, car, stopGo)
	return s.Settings.StopGo
}

// Carry implements [Carrier].
func (s *stewardsRule) Carry(from, to int) string {
	was := atOrZero(s.State.Cars, from)
	r := was.Record
	r.Deadline, r.Flag = 0, Green
	r.Time = max(r.Time-was.Later.AtEnd, 0)
	return carry(docket{Record: r, Charged: was.Charged, Later: laterNotes{Deeds: was.Later.Deeds, Carried: true}}, to)
}

// AppendBinary implements [race.Rule]. The state is part of a race's hash, so one with no later notes is written as version 2 wrote it.
func (s *stewardsRule) AppendBinary(data []byte) ([]byte, error) {
	if slices.ContainsFunc(s.State.Cars, func(r docket) bool { return r.Later != laterNotes{} }) {
		return s.Base.AppendBinary(data)
	}
	return codec.AppendAs(data, &s.State, codec.Form{Version: 2})
}

func (s *stewardsRule) checkState(saved *stewarding) error {
	return validateCars(saved.Cars, s.State.Cars, (*docket).validate)
}

const mostOwed = 100

func (r *docket) validate() error {
	return cmp.Or(
		check.Range("a time penalty", r.Time, 0, race.MaxDuration), check.Range("the time charged", r.Charged, 0, race.MaxDuration),
		check.Range("the drive-throughs owed", r.DriveThroughs, 0, mostOwed), check.Range("the stop-gos owed", r.StopGos, 0, mostOwed),
		check.Range("the time added at the end", r.Later.AtEnd, 0, race.MaxDuration),
	)
}
