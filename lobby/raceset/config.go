package raceset

import (
	"cmp"
	"time"

	"github.com/racekit-go/racekit/ai"
	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/internal/stored"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// Authority says who simulates a person's car.
type Authority uint8

const (
	// Server simulates it from the player's [Drive] commands.
	Server Authority = iota
	// Owner leaves it to the player's client, which sends a [Report].
	Owner
	// Engine leaves every car to your own engine, on any track, and the server runs no physics. See [EngineConfig].
	Engine
)

// String returns the authority's name in lower case.
func (a Authority) String() string { return check.Name(a, "server", "owner", "engine") }

const maxRaces = 100

// Config is the rules of a set.
type Config struct {
	Races     int
	Race      race.Config
	Scoring   scoring.Config
	Authority Authority
	Bots      Bots // only with Engine authority
	// Lenient only records violations, as for a playtest of your limits. Otherwise a serious one disqualifies its car at once.
	Lenient bool
	// Hosted makes every room private, with bots in its slots and [Options] for its host.
	Hosted bool
	// KeepReplay records each race, as inputs or as an engine's poses, for the set's [lobby.Result]. The recordings are in every checkpoint,
	// up to 24 MiB in all. A race that would pass that is handed over in pieces, and its replay in the result is nil.
	KeepReplay bool
	// PieceTime, if it is set, hands those recordings over in pieces of this length instead: see [Heat.SetPieceTime].
	PieceTime time.Duration

	// Banner is how long everything holds still after a race.
	Banner time.Duration
	// Break is the longest, from the end of a race, to wait for players to be [Back]
	// from an advertisement. Zero is for a game that shows none.
	Break time.Duration
	// Standings is the countdown from the break to the next race.
	Standings time.Duration
	// RookieWindow stands for the race's FinishWindow in a rookie room.
	RookieWindow time.Duration
	// Cover is the level of the AI that drives for a player who is away.
	Cover ai.Level
	// BumpCutOver, if it is set, has the AI's cars take hits by [physics.BumpShed] on every day before it.
	BumpCutOver sim.Day

	Tracks Tracks
	// Store, if it is set, has the tracks that can be chosen for a room, for all its races: see [lobby.Track].
	// It is a *trackstore.Store or a *workshop.Workshop.
	Store      stored.Tracks
	NewVehicle func() (physics.Vehicle, error)
	NewDriver  func(Assignment) (race.Driver, error)
	// Choices, if there are any, are the vehicles that players pick from, in place of NewVehicle.
	// The first is the default, and bots take them in turn.
	Choices []Choice
	// NewRules, if it is set, returns new plug-ins for each race, given a seed for their luck.
	NewRules func(t *track.Track, seed uint64) ([]race.Rule, error)
	// Garage and Rulebook are seldom needed. They build what a restored race began with, and this config no longer
	// gives: a vehicle of your own that has been retuned or withdrawn, or a rule that has been withdrawn.
	Garage   race.Garage
	Rulebook race.Rulebook
}

// DefaultConfig returns three races in trucks, on the day's tile tracks.
func DefaultConfig() Config {
	return Config{
		Races: 3, Race: race.DefaultConfig(), Scoring: scoring.DefaultConfig(),
		Banner: 5 * time.Second, Break: 33500 * time.Millisecond, Standings: 5 * time.Second,
		RookieWindow: 2 * time.Minute, Cover: ai.Medium,
		Tracks:     Daily(track.DefaultTiles()),
		NewVehicle: func() (physics.Vehicle, error) { return physics.NewTruck(physics.DefaultTruckConfig()) },
		NewDriver:  rallyDriver,
	}
}

// CircuitConfig returns one hosted race in a car, on the day's first circuit.
func CircuitConfig(car physics.CarConfig) Config {
	c := DefaultConfig()
	c.Races = 1
	c.Hosted = true
	c.Tracks = Daily(track.DefaultCircuits())
	c.NewDriver = CircuitDrivers(ai.Club())
	c.NewVehicle = func() (physics.Vehicle, error) { return physics.NewCar(car) }
	return c
}

// Validate reports the first setting that is out of range.
func (c Config) Validate() error {
	return cmp.Or(c.Race.Validate(), c.Scoring.Validate(), check.First("raceset: Config",
		check.Range("Races", c.Races, 1, maxRaces),
		check.Range("Authority", uint8(c.Authority), 0, uint8(Engine)),
		check.Range("PieceTime", c.PieceTime, 0, time.Hour),
		check.That(c.PieceTime == 0 || c.KeepReplay, "a PieceTime needs KeepReplay"),
		check.Range("Banner", c.Banner, 0, time.Hour),
		check.Range("Break", c.Break, 0, time.Hour),
		check.Range("Standings", c.Standings, 0, time.Hour),
		check.Range("RookieWindow", c.RookieWindow, 0, race.MaxDuration),
		check.Range("Cover", uint8(c.Cover), 0, uint8(ai.Hard)),
		c.validateChoices(),
		c.validateEngine(),
		check.That(c.Tracks != nil && c.choice("").New != nil && (c.NewDriver != nil || c.Authority == Engine), "Tracks, NewVehicle or NewDriver is nil"),
	))
}

// Mode returns a mode with eight seats that plays sets. A config that is not valid
// is refused by [lobby.New]. An engine's cars and rigid cars get fewer seats if a track's grid is smaller.
func Mode(name string, config Config) lobby.Mode {
	mode := lobby.Mode{
		Name: name, Seats: 8, Empty: 30 * time.Second,
		Fill: config.Hosted, PrivateOnly: config.Hosted, Rookies: !config.Hosted, Ranked: !config.Hosted,
		BotName: func(kind lobby.Kind, n int) string { return botFor(kind, n).Name },
		Equip:   config.equip, BotLoadout: config.botLoadout, Prepare: config.prepareSet, Store: stored.ForMode(config.Store),
		NewGame: func() (lobby.Game, error) {
			set, err := New(config)
			if err != nil {
				return nil, err
			}
			return set, nil
		},
	}
	if config.Authority == Engine {
		config.fitToEngine(&mode)
	} else {
		config.fitToSolids(&mode)
	}
	return mode
}
