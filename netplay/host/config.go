package host

import (
	"context"
	"log/slog"
	"maps"
	"runtime"
	"slices"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/netplay/session"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/resume"
	"github.com/racekit-go/racekit/resume/trackstore"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/scoring/rating"
)

// Config is a host's settings.
type Config struct {
	Lobby lobby.Config
	// Authenticate returns the id of the player who said hello, given the context of their
	// connection. An error turns them away. If it is nil, the hello's Player is their id.
	Authenticate func(context.Context, wire.Hello) (player string, err error)
	// Admit, if it is set, decides who a player is in a room: their name, role, loadout and bracket. It is
	// given what the client asked for, and the context of its connection. It is asked again when a player
	// wants another name or loadout, or plays again in a new room. The error of a refusal is shown to the player.
	Admit func(context.Context, Admission) (lobby.Player, error)
	// Results, if it is set, is given every finished game, away from the tick. Until it returns nil it is
	// called again, after a crash or on another host too. So it may get a game twice: keep each Match.
	Results func(context.Context, lobby.Result) error
	// Pieces, if it is set, is given each piece of a recording that a game hands over, in order, once a checkpoint
	// holds it. It is called again as Results is, so it may get a piece twice: store each by its Key, in place of any other.
	// Without it, each piece is logged and counted as lost.
	Pieces func(context.Context, lobby.Piece) error
	// Violations, if it is set, is given each violation while its game goes on, away from the tick. It is
	// called again as Results is, so it may get one twice: know each by its Match and Number.
	Violations func(context.Context, lobby.Violation) error
	// Tracks, if it is set, is given each track with a mesh of its own that a room races on, before any hook gets
	// a replay of it. Without it, each replay and each first piece comes with its mesh, as from race.Export.
	Tracks *trackstore.Store
	// Boards has the leaderboard of each ranked mode that is to have one.
	Boards map[string]*scoring.Board
	// Ratings has the ladder of each mode that is rated. Such a mode is matched by skill, and the host gives each
	// player's Skill from the ladder. Each game of a quick room, or of one that is booked as Ranked, is recorded there once.
	Ratings map[string]rating.Ladder
	Logger  *slog.Logger

	// Checkpoints, if it is set, is where rooms are saved: after every event, and every
	// CheckpointInterval of play. From a [resume.SharedStore], the host also takes the rooms of hosts that have gone.
	Checkpoints        resume.Store
	CheckpointInterval time.Duration
	// ReconnectTime is how long a restored room stands still for its players.
	ReconnectTime time.Duration
	// Dormancy is how long it waits for the first of them, before that time begins.
	Dormancy time.Duration
	// UserData, if it is set, is the folder whose ResumeRace.json can have each race's laps saved.
	UserData string
	Batch    resume.Batch // how it writes them
	// Cluster, if it is set, shares the rooms with other hosts, and decides which this one restores.
	Cluster Cluster

	// Shards is how many goroutines share out the rooms: by default, one for each core. So several games run at once,
	// beside each mode's Prepare, and whatever they share must be safe for concurrent use.
	Shards int
	// MaxLoad is the share of its time and its cores that the host fills with games. Beyond that it refuses new rooms, and
	// holds back starts, so that no game under way runs late. Zero turns that off, for measuring what a machine carries.
	MaxLoad float64

	MaxConnections int
	// Limits are what each client is allowed.
	session.Limits
}

// Admission is a player who wants to be in a room.
type Admission struct {
	lobby.Player // whose ID cannot be changed
	Mode         string
	Watching     bool // as a spectator, for whom only a refusal matters
	Hosting      bool // a new private room
}

// DefaultConfig returns a host of the given modes, which stores nothing.
func DefaultConfig(modes ...lobby.Mode) Config {
	c := Config{
		Lobby: lobby.DefaultConfig(modes...), Boards: map[string]*scoring.Board{}, Ratings: map[string]rating.Ladder{}, Logger: slog.Default(),
		CheckpointInterval: 2 * time.Second, ReconnectTime: 15 * time.Second,
		Shards: runtime.GOMAXPROCS(0), MaxLoad: 0.7,
		Batch: resume.DefaultBatch(), MaxConnections: 20_000, Limits: session.DefaultLimits(),
	}
	c.Lobby.MaxRooms = 2000
	return c
}

// Validate reports the first setting that is out of range.
func (c Config) Validate() error {
	if err := c.Lobby.Validate(); err != nil {
		return err
	}
	return check.First("host: Config",
		check.That(c.Logger != nil, "Logger is nil"),
		c.validateBoards(),
		c.validateRatings(),
		check.Range("CheckpointInterval", c.CheckpointInterval, 50*time.Millisecond, time.Hour),
		check.Range("ReconnectTime", c.ReconnectTime, 0, time.Hour),
		check.Range("Dormancy", c.Dormancy, 0, 2*time.Hour),
		check.That(c.Cluster == nil || c.Checkpoints != nil, "a Cluster needs Checkpoints"),
		c.Batch.Validate(),
		check.Range("Shards", c.Shards, 0, 1024),
		check.Range("MaxLoad", c.MaxLoad, 0, 1),
		check.Range("MaxConnections", c.MaxConnections, 1, 10_000_000),
		check.Range("Rate", c.Rate, 30, 1_000_000),
		check.Range("Guesses", c.Guesses, 1, 1_000_000),
		check.Range("Openings", c.Openings, 1, 1_000_000),
		check.Range("Silence", c.Silence, time.Second, time.Hour),
		check.Range("MaxQueue", c.MaxQueue, 64, 1_000_000),
	)
}

// validateBoards refuses a board under a name that is no mode's, if that leaves a ranked mode without one.
func (c Config) validateBoards() error {
	bare := slices.IndexFunc(c.Lobby.Modes, func(m lobby.Mode) bool { return m.Ranked && c.Boards[m.Name] == nil })
	for _, name := range slices.Sorted(maps.Keys(c.Boards)) {
		if bare >= 0 && !slices.ContainsFunc(c.Lobby.Modes, func(m lobby.Mode) bool { return m.Name == name }) {
			return check.Invalid("Boards has one for %q, which is no mode, and none for the ranked mode %q", name, c.Lobby.Modes[bare].Name)
		}
	}
	return nil
}
