package weekend

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/racekit-go/racekit/ai"
	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/memo"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/internal/stored"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/race/rules"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// MaxCars is the largest field. A short circuit's grid may hold fewer.
const MaxCars = 64

const maxSessions = 32

// Kind is what a session is for.
type Kind uint8

// The kinds of session.
const (
	Practice   Kind = iota // ranked by best lap
	Qualifying             // the same, and it sets the grid of the races after it
	Race
)

// String returns the kind's name in lower case.
func (k Kind) String() string { return check.Name(k, "practice", "qualifying", "race") }

// Session is one part of a weekend.
type Session struct {
	Kind Kind
	// A race has Laps or a Duration, and any other session a Duration.
	Laps     int
	Duration time.Duration
	Rolling  bool // a race starts after a formation lap
	Stops    int  // that every car must make in a race
	Ghosts   bool // cars drive through each other
	// Reversed, if it is above zero, takes a race's grid from the latest race or qualifying, with so many
	// at the front of each class in reverse order. 1 keeps the order as it was, and [MaxCars] reverses all of it.
	Reversed int `since:"3"`
}

// Config is the rules of a weekend.
type Config struct {
	Sessions []Session
	// Tracks gives the circuit. One without a pit lane is given one by [track.Track.WithPit], unless it is a route or an engine simulates the cars.
	Tracks raceset.Tracks
	// Store, if it is set, has the circuits that can be chosen for a room: see [raceset.Config].
	Store stored.Tracks
	// Choices are the vehicles that players pick from, with their classes. Bots take them in turn.
	Choices []raceset.Choice
	// Authority is Server, or Engine for vehicles that your own engine simulates, and Bots then says who simulates those. See [EngineConfig].
	Authority raceset.Authority
	Bots      raceset.Bots
	// Lenient only records violations. Otherwise the stewards disqualify a car from the session for a serious one.
	Lenient bool
	// Team, if it is set, names a player's team, or none. A team shares the car of its first player.
	Team func(lobby.Player) string

	// Race is the config of every session, but for its length. With no FinishWindow,
	// cars have as long to take the flag as a slow lap would take.
	Race     race.Config
	Pits     rules.PitConfig
	Stewards rules.StewardConfig
	// NewRules, if it is set, returns a session's other rules, such as fuel and tyres. The track has its pit lane.
	NewRules func(*track.Track, Session) ([]race.Rule, error)
	// NewDriver returns a car's AI. The weekend gives it a pit crew.
	NewDriver func(raceset.Assignment) (race.Driver, error)
	// Points scores each race, for the room's scores.
	Points scoring.System

	// Break is the time between sessions, and Review the time after the last. A session's result
	// takes rulings until that time is over. An admin can cut either short.
	Break, Review time.Duration
	// Stoppage is how long a red flag stands, unless an admin restarts or ends the race.
	Stoppage time.Duration
	// PieceTime, if it is set, records every session, and hands the recording over in pieces of this length: see [lobby.Piece].
	PieceTime time.Duration
	// Garage and Rulebook are seldom needed: see [raceset.Config].
	Garage   race.Garage
	Rulebook race.Rulebook
}

// DefaultConfig returns practice, qualifying and a race of ten laps, in racers and on the day's first circuit.
func DefaultConfig() Config {
	set := raceset.CircuitConfig(physics.RacerCar())
	set.Race.FinishWindow, set.Race.Sectors = 0, 3
	return Config{
		Sessions: []Session{{Kind: Practice, Duration: 10 * time.Minute}, {Kind: Qualifying, Duration: 5 * time.Minute}, {Kind: Race, Laps: 10}},
		Tracks:   set.Tracks, Choices: []raceset.Choice{{Name: "racer", New: set.NewVehicle}},
		Race: set.Race, Pits: rules.DefaultPitConfig(), Stewards: rules.DefaultStewardConfig(),
		NewDriver: set.NewDriver, Points: scoring.Table{25, 18, 15, 12, 10, 8, 6, 4, 2, 1},
		Break: 30 * time.Second, Review: time.Minute, Stoppage: 5 * time.Minute,
	}
}

// EngineConfig returns the default sessions on a circuit, in cars that your own engine simulates within some limits.
// It has no pit lane and no bots.
func EngineConfig(car physics.ProxyConfig, circuit *track.Track) Config {
	c, set := DefaultConfig(), raceset.EngineConfig(car, circuit)
	c.Authority = raceset.Engine
	c.Tracks = set.Tracks
	c.Choices = []raceset.Choice{{Name: "car", New: set.NewVehicle}}
	c.Pits = rules.PitConfig{}
	c.NewDriver = nil
	return c
}

// RigidConfig returns the default sessions on a circuit, in cars that racekit simulates in three
// dimensions. With a nil circuit they are on the day's first stunt track. A route has no pit lane.
func RigidConfig(car physics.CarConfig, circuit *track.Track) Config {
	c, set := DefaultConfig(), raceset.RigidConfig(car)
	c.Tracks = set.Tracks
	if circuit != nil {
		c.Tracks = raceset.Supplied(circuit)
	}
	c.Choices = []raceset.Choice{{Name: "car", New: set.NewVehicle}}
	return c
}

// hasPits reports whether the cars can be held in a pit lane. An engine's cannot, and a route has none.
func (c *Config) hasPits(road *track.Track) bool {
	return c.Authority != raceset.Engine && !road.IsRoute()
}

// validateEngine refuses what an engine's cars cannot do.
func (c *Config) validateEngine() error {
	if c.Authority != raceset.Engine {
		return nil
	}
	err := check.First("weekend: Config", check.That(c.Pits == rules.PitConfig{}, "Pits must be zero with Engine authority, as there is no pit lane"))
	for i, s := range c.Sessions {
		err = cmp.Or(err, check.First(fmt.Sprintf("weekend: Sessions[%d]", i),
			check.That(s.Stops == 0, "Stops must be zero with Engine authority, as there is no pit lane"),
			check.That(!s.Rolling, "a Rolling start is refused with Engine authority, as the server cannot drive the formation lap"),
		))
	}
	return err
}

// Validate reports the first setting that is out of range.
func (c Config) Validate() error {
	return cmp.Or(validateSessions(c.Sessions), check.First("weekend: Config",
		check.That(c.Authority != raceset.Owner, "its Authority is Server or Engine, and not Owner"),
		check.That(len(c.Choices) > 0, "there are no Choices"),
		check.That(c.Tracks != nil && (c.NewDriver != nil || c.Authority == raceset.Engine) && c.Points != nil, "Tracks, NewDriver or Points is nil"),
		check.That(c.Race.Interval == 0, "its Race has an Interval"),
		check.Range("PieceTime", c.PieceTime, 0, time.Hour),
		check.Range("Break", c.Break, 0, time.Hour),
		check.Range("Review", c.Review, 0, 24*time.Hour),
		check.Range("Stoppage", c.Stoppage, 0, 24*time.Hour),
	), c.validateEngine(), c.set().Validate())
}

func validateSessions(sessions []Session) error {
	isRanked := func(s Session) bool { return s.Kind != Practice }
	err := check.First("weekend: Config", check.Range("the number of Sessions", len(sessions), 1, maxSessions))
	for i, s := range sessions {
		err = cmp.Or(err, check.First(fmt.Sprintf("weekend: Sessions[%d]", i),
			check.Range("Kind", uint8(s.Kind), 0, uint8(Race)),
			check.Range("Laps", s.Laps, 0, race.MaxLaps),
			check.Range("Duration", s.Duration, 0, race.MaxDuration-time.Hour),
			check.Range("Stops", s.Stops, 0, 50),
			check.Range("Reversed", s.Reversed, 0, MaxCars),
			check.That(s.Reversed == 0 || s.Kind == Race && slices.ContainsFunc(sessions[:i], isRanked), "only a race after a qualifying or a race can be Reversed"),
			check.That((s.Laps > 0) != (s.Duration > 0), "it needs either Laps or a Duration"),
			check.That(s.Kind == Race || s.Laps == 0 && s.Stops == 0 && !s.Rolling, "only a race has Laps, Stops or a Rolling start"),
		))
	}
	return err
}

// set returns the config of a set with the same cars and AI. A weekend shares its checks, its loadouts and its way to build a race.
func (c Config) set() raceset.Config {
	set := raceset.DefaultConfig()
	set.Hosted = true
	set.Race = c.Race
	set.Scoring.System = c.Points
	set.Choices = c.Choices
	set.Garage, set.Rulebook = c.Garage, c.Rulebook
	set.Authority, set.Bots = c.Authority, c.Bots
	set.Lenient, set.Store = c.Lenient, c.Store
	set.Races, set.Tracks = 1, c.Tracks
	if c.Authority == raceset.Engine {
		set.NewDriver = c.NewDriver
		return set
	}
	set.NewDriver = func(a raceset.Assignment) (race.Driver, error) {
		driver, err := c.NewDriver(a)
		if err != nil {
			return nil, err
		}
		return ai.NewCrew(driver)
	}
	return set
}

// hasSolids reports whether any of the vehicles is in three dimensions. One that cannot be built is left for a room to report.
func (c *Config) hasSolids() (found bool) {
	for _, choice := range c.Choices {
		_ = check.Try(func() {
			vehicle, _ := choice.New()
			_, isSolid := vehicle.(physics.Solid)
			found = found || isSolid
		})
	}
	return found
}

// choice falls back on the first, as one that was picked may have been withdrawn since.
func (c *Config) choice(name string) raceset.Choice {
	return c.Choices[max(slices.IndexFunc(c.Choices, func(choice raceset.Choice) bool { return choice.Name == name }), 0)]
}

// Mode returns a mode of private rooms with [MaxCars] seats and no bots. Change its Seats, and set its
// MinSeats to have bots make up the field. An engine's cars need Bots for that.
// A config that is not valid is refused by [lobby.New].
func Mode(name string, config Config) lobby.Mode {
	config.Sessions, config.Choices = slices.Clone(config.Sessions), slices.Clone(config.Choices)
	mode := raceset.Mode(name, config.set())
	mode.Seats = MaxCars
	mode.Fill = false
	mode.Empty = 5 * time.Minute
	circuits := &memo.Memo[circuitKey, *track.Track]{Size: 64}
	mode.Prepare = func(day sim.Day, seed uint64) {
		w := Weekend{config: &config, circuits: circuits, state: state{Day: day, Seed: seed}}
		if w.loadTrack() == nil { // a failure comes again when the weekend starts
			config.set().Prepare(w.track)
		}
	}
	var unfit error
	if config.Authority == raceset.Engine || config.hasSolids() {
		_, unfit = mode.NewGame() // a set's mode has tried the vehicles and the circuit
		unfit = cmp.Or(config.Validate(), unfit, config.trySessions(circuits))
	}
	mode.NewGame = func() (lobby.Game, error) {
		if err := cmp.Or(config.Validate(), unfit); err != nil {
			return nil, err
		}
		w := &Weekend{config: &config, circuits: circuits}
		w.Seat(nil, config.Authority)
		return w, nil
	}
	return mode
}
