package race

import (
	"fmt"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/version"
	"github.com/racekit-go/racekit/internal/world"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race/internal/progress"
	"github.com/racekit-go/racekit/race/internal/referee"
	"github.com/racekit-go/racekit/scoring/timing"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// Phase is the stage that a race has reached.
type Phase uint8

// The phases.
const (
	Countdown Phase = iota // cars stand on the grid with the brake on
	// Formation is a restarted race's lap behind a virtual pace car. The race itself
	// drives the cars, as ghosts and in the order of the grid, and the clock stands still.
	Formation
	Racing
	Over // nothing moves any more
)

// String returns the phase's name in lower case.
func (p Phase) String() string { return check.Name(p, "countdown", "formation", "racing", "over") }

// Race is one race. Cars are numbered from 0 in the order of their entries.
//
// It is not safe for concurrent use. A command that returns an error has changed nothing.
type Race struct {
	setup     Setup
	config    *Config // the setup's
	pinned    bool    // it was built with a Version
	commanded bool    // it has been given a command, or restored
	hasSolids bool    // it simulates some car in three dimensions
	onMesh    bool    // it does so with all, on the track's mesh, and their spots go by the gates
	switches  version.Switches
	ticks     intervals
	track     *track.Track

	state  state
	cars   []*car
	inputs []physics.Input // by car, as its driver chose for the latest step
	err    error

	world    world.World
	sheet    progress.Sheet
	referee  *referee.Referee
	marshals marshals
	proxies  proxies
	judge    *judge

	rules  []Rule
	public []Rule // those that are not secret
	tower  *Tower // nil without rules

	recording *recording      // nil unless it is being recorded
	feed      *feed           // nil unless it is being mirrored
	logged    []physics.Input // by car, the last to be written to a log or read from one

	// None of these carries anything from one step to the next.
	traffic traffic
	orders  []world.Orders
	spots   []track.Spot
	hits    []physics.Hit
	claim   referee.Report
	saved   snapshot
	scratch []byte
}

// intervals are the settings that are counted in ticks.
type intervals struct{ order, ghost, stuck sim.Tick }

// state is what is saved of a race, besides its cars, its sheet, its referee and its rules.
type state struct {
	Phase  Phase
	Tick   sim.Tick // steps taken
	Green  sim.Tick // the tick at which the clock starts
	Ending bool     // it has been cut short, as of the next step

	// These are zero unless the race was restarted.
	Base      time.Duration // the clock at the green
	PaceSpeed float64

	Told    []Event // by rules, since the last step
	Secrets secrets
	Flagged []flagged // since the last step
}

// New puts the entries on the grid, the first on pole, and starts the countdown.
//
// Either all their vehicles are proxies, or none is. If all are solids they race on the track's mesh, and
// a route takes no others. On a ribbon solids can share a race with flat vehicles, but then meet only in plan view.
func New(config Config, t *track.Track, entries []Entry) (*Race, error) {
	r, err := newUnjudged(config, t, entries)
	if err != nil {
		return nil, err
	}
	r.judge = &judge{r.proxies.playPose, r.Report, r.proxies.followProxies}
	return r, nil
}

// judge is how a race deals with cars that are simulated elsewhere. A [Mirror] has
// none, so that the referee is not linked into a client.
type judge struct {
	playPose      func(car int, pose []byte) error
	report        func(car int, report Report) error
	followProxies func([]Event) []Event
}

// constructor is [New] or newUnjudged.
type constructor func(Config, *track.Track, []Entry) (*Race, error)

func newUnjudged(config Config, t *track.Track, entries []Entry) (*Race, error) {
	if err := config.Validate(); err != nil {
		return nil, err
	}
	if t == nil || t.Length() == 0 {
		return nil, check.First("race", check.Invalid("the Track is nil or was not built by package track"))
	}
	places := t.GridSize()
	if config.Interval > 0 {
		places = MaxCars
	}
	if t.Open() {
		config.Laps, config.Duration = 1, 0
	}
	if err := validateEntries(entries, places); err != nil {
		return nil, err
	}
	r := &Race{
		setup: Setup{Track: t, TrackHash: t.Hash()}, pinned: config.Version != 0, track: t,
		state: state{Green: sim.Ticks(config.Countdown)},
		hits:  make([]physics.Hit, 0, 6*len(entries)),
	}
	if err := r.chooseWorld(entries); err != nil {
		return nil, err
	}
	r.marshals = marshals{race: r, narrowest: narrowest(t)}
	r.proxies.race = r
	r.referee = referee.New(refereed{r}, t)
	r.configure(config)
	if r.proxies.poses != nil && !r.switches.Proxies {
		return nil, check.First("race", check.Invalid("proxies need a Version of 3 or later"))
	}
	for i, entry := range entries {
		if err := r.enter(entry); err != nil {
			return nil, fmt.Errorf("race: entry %d: %w", i, err)
		}
	}
	r.traffic = newTraffic(r.cars)
	return r, nil
}

// chooseWorld gives a new race the world that its track and its vehicles call for.
func (r *Race) chooseWorld(entries []Entry) (err error) {
	switch t := r.track; {
	case isProxy(entries[0].Vehicle):
		r.world, r.proxies.poses = new(proxyWorld), referee.NewPoses(t)
	case !t.IsRoute() && !allSolid(entries):
		r.world = world.OnRibbon(t)
	default:
		if err := checkOnMesh(t, entries); err != nil {
			return err
		}
		r.onMesh = true
		r.world, err = world.OnMesh(t.Mesh())
	}
	return err
}

// configure gives the config to every part of the race.
func (r *Race) configure(config Config) {
	config.Version = version.OrNewest(config.Version)
	r.setup.Config, r.config = config, &r.setup.Config
	r.switches = version.SwitchesOf(config.Version)
	r.ticks = intervals{sim.Ticks(config.OrderInterval), sim.Ticks(config.GhostTime), sim.Ticks(config.StuckTime)}
	r.referee.Switches = r.switches
	r.sheet.Config = progress.Config{
		Track: r.track, Splits: r.track.Splits(config.Sectors), Switches: r.switches,
		Laps: config.Laps, Duration: config.Duration, FlagAll: config.FlagAll,
		TimeLimit: config.TimeLimit, FinishWindow: config.FinishWindow,
		ReferencePace: config.ReferencePace, OvertakeMargin: config.OvertakeMargin,
	}
	if config.ByBestLap {
		r.sheet.Config.Order = timing.ByBestLap
	}
	for _, c := range r.cars {
		c.configure(r.config)
	}
}

// Track returns the track that is being raced on.
func (r *Race) Track() *track.Track { return r.track }

// Tick returns how many steps the race has taken.
func (r *Race) Tick() sim.Tick { return r.state.Tick }

// Config returns the rules. Their Version is zero if the race was left to take the newest.
func (r *Race) Config() Config {
	config := *r.config
	if !r.pinned && config.Version == version.Newest {
		config.Version = 0
	}
	return config
}

// Specs returns each car's vehicle's, by number.
func (r *Race) Specs() []physics.Spec {
	specs := make([]physics.Spec, len(r.cars))
	for i, c := range r.cars {
		specs[i] = c.spec
	}
	return specs
}

// Phase returns the stage that the race has reached.
func (r *Race) Phase() Phase { return r.state.Phase }

// Step advances the race by one tick, and appends what happened to events.
// Once the race is over it does nothing.
func (r *Race) Step(events []Event) []Event {
	if r.state.Phase == Over {
		return events
	}
	first := len(events)
	events = r.beforeMoving(events)
	events = r.moveCars(events, first)
	if r.err == nil {
		r.state.Tick++
		events = r.afterMoving(events, first)
	}
	if r.err != nil {
		events = events[:first]
	}
	if r.recording != nil || r.feed != nil {
		r.logStep()
	}
	if r.tower != nil && r.state.Phase == Racing {
		events = r.tower.consultSecrets(events, first)
	}
	return events
}

// beforeMoving carries out whatever has fallen due or been asked for since the last step.
func (r *Race) beforeMoving(events []Event) []Event {
	if r.tower != nil {
		events = r.tower.publish(events)
	}
	events = r.release(events) // for a race with no countdown
	events = r.sendOff(events)
	events = r.followOwners(events)
	events = r.marshals.tellViolations(events)
	return r.marshals.respawnCars(events)
}

// moveCars chooses the inputs, and has the world move the cars. Events from first on are those of this step.
func (r *Race) moveCars(events []Event, first int) []Event {
	if r.tower != nil {
		return r.tower.moveCars(events, first)
	}
	r.chooseInputs()
	r.stepWorld()
	return events
}

// afterMoving judges where the step has left the cars. Events from first on are those of this step.
func (r *Race) afterMoving(events []Event, first int) []Event {
	s, clock := &r.state, r.clock()
	if r.proxies.poses == nil {
		r.sheet.Move(r.spots, clock, s.Phase == Racing)
	}
	if r.hasSolids {
		events = r.marshals.watchSolids(events)
	}
	switch {
	case s.Phase != Racing && s.Ending:
		return r.conclude(events)
	case s.Phase == Countdown:
		return r.release(events)
	case s.Phase == Formation:
		return r.endFormation(events)
	}
	if r.proxies.poses != nil {
		events = r.judge.followProxies(events)
	} else {
		events = appendContacts(events, r.hits, clock)
		events = r.marshals.watchLimits(events)
		events = r.appendProgress(events, r.sheet.TakeSplits(clock))
		events = r.appendProgress(events, r.sheet.CountLaps(clock))
	}
	events = r.marshals.marshalCars(events)
	if r.tower != nil {
		events = r.tower.afterStep(events, first)
	}
	switch {
	case r.err != nil:
	case s.Ending || r.isOver():
		events = r.conclude(events)
	case (s.Tick-s.Green)%r.ticks.order == 0 && r.sheet.Reorder():
		events = append(events, Event{Kind: OrderChanged, Car: NoCar, Time: clock})
	}
	return events
}

// release ends the countdown when it is due.
func (r *Race) release(events []Event) []Event {
	if r.state.Phase != Countdown || r.state.Tick < r.state.Green {
		return events
	}
	if r.state.PaceSpeed > 0 && r.canForm() {
		r.state.Phase = Formation
		return events
	}
	return r.green(events)
}

func (r *Race) green(events []Event) []Event {
	r.state.Phase = Racing
	for _, c := range r.cars {
		r.sendAway(c)
	}
	return append(events, Event{Kind: Green, Car: NoCar, Time: r.clock()})
}

// clock returns the race time.
func (r *Race) clock() time.Duration {
	if r.state.Phase < Racing {
		return r.state.Base
	}
	return r.state.Base + (r.state.Tick - r.state.Green).Duration()
}
