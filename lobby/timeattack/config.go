package timeattack

import (
	"cmp"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/lobby/internal/stored"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// Config is one time attack: what is raced, and on which boards.
type Config struct {
	// Name is that of the mode, and the start of its boards' keys.
	Name string
	// Period names the span of days that share a board, such as a week. If it is nil, boards are for all time.
	Period func(sim.Day) string

	// Race's TimeLimit is also the longest run that can be submitted.
	Race race.Config
	// Tracks is asked for one track, by the day alone.
	Tracks raceset.Tracks
	// Store, if it is set, has the tracks that can be chosen for a room, each with boards of its own: see [raceset.Config].
	Store      stored.Tracks
	NewVehicle func() (physics.Vehicle, error)
	// NewRules, if it is set, returns plug-ins for a track. They must be the same each time, and none secret.
	NewRules func(*track.Track) ([]race.Rule, error)
	// Garage and Rulebook are seldom needed: see [raceset.Config]. They let a run finish and count across a change to the config.
	Garage   race.Garage
	Rulebook race.Rulebook

	// Practice is how much racing a room may have thrown away before it refuses a [Restart], so that every game ends.
	Practice time.Duration

	// MaxBytes is the largest replay that is read.
	MaxBytes int
	// PlayerRate limits one player's submissions, and TotalRate everybody's together.
	PlayerRate, TotalRate Rate
	// Refused, if it is set, is told of a run in a room that [Referee.Results] keeps off its board.
	Refused func(player string, reason error)
}

// Rate allows Burst at once, and then one each Interval.
type Rate struct {
	Burst    int
	Interval time.Duration
}

// DefaultConfig returns a stage of the day, in the racer, with a board for each day.
func DefaultConfig() Config {
	c := Config{
		Name: "stage", Period: sim.Day.String, Race: race.DefaultConfig(), Tracks: raceset.Daily(track.DefaultStages()),
		NewVehicle: func() (physics.Vehicle, error) { return physics.NewCar(physics.RacerCar()) },
		Practice:   30 * time.Minute, MaxBytes: 4 << 20,
		PlayerRate: Rate{5, 10 * time.Second}, TotalRate: Rate{20, 100 * time.Millisecond},
	}
	c.Race.Laps = 1
	return c
}

// EngineConfig returns one lap of a track, with a board for all time, in a car that your own engine simulates within some limits.
func EngineConfig(car physics.ProxyConfig, road *track.Track) Config {
	c, set := DefaultConfig(), raceset.EngineConfig(car, road)
	c.Period = nil
	c.Tracks, c.NewVehicle = set.Tracks, set.NewVehicle
	c.Race.TimeLimit = set.Race.TimeLimit
	return c
}

// RigidConfig returns one lap of a track, with a board for all time, in a car that racekit simulates in
// three dimensions. With a nil road it is the day's first stunt track, with a board for each day.
func RigidConfig(car physics.CarConfig, road *track.Track) Config {
	c, set := DefaultConfig(), raceset.RigidConfig(car)
	if road != nil {
		c.Period, set = nil, raceset.RigidConfig(car, road)
	}
	c.Tracks, c.NewVehicle = set.Tracks, set.NewVehicle
	c.Race.TimeLimit = set.Race.TimeLimit
	return c
}

// Validate reports the first setting that is out of range.
func (c Config) Validate() error {
	return cmp.Or(c.Race.Validate(), check.First("timeattack: Config",
		check.Range("the length of Name", len(c.Name), 1, 64),
		check.That(c.Race.Duration == 0, "Race has a Duration; a time attack is measured in Laps"),
		check.That(c.Tracks != nil && c.NewVehicle != nil, "Tracks or NewVehicle is nil"),
		check.Range("Practice", c.Practice, 0, race.MaxDuration),
		check.Range("MaxBytes", c.MaxBytes, 1, scoring.MaxReplayBytes),
		c.PlayerRate.validate("PlayerRate"), c.TotalRate.validate("TotalRate"),
	))
}

func (r Rate) validate(name string) error {
	return cmp.Or(check.Range(name+".Burst", r.Burst, 1, 10_000), check.Range(name+".Interval", r.Interval, time.Microsecond, 24*time.Hour))
}
