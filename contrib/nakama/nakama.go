// Package nakama runs racekit's rooms inside a Nakama server, one to a match.
//
//	func InitModule(_ context.Context, _ runtime.Logger, _ *sql.DB, _ runtime.NakamaModule, i runtime.Initializer) error {
//		return nakama.Register(i, nakama.DefaultConfig(raceset.Mode("rally", raceset.DefaultConfig())))
//	}
//
// A client finds a match by an RPC and joins it through Nakama. From then on it speaks
// racekit's protocol, as match data with [OpCode]. docs/nakama.md has the steps.
package nakama

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/sim"
)

// OpCode marks the match data that is racekit's.
const OpCode = 1

// Config is the settings of every match.
type Config struct {
	Lobby lobby.Config
	// Name is the match handler's. It also starts the ids of the RPC, NAME_join, of the
	// leaderboards, NAME_MODE_DAY, and of the storage collection NAME_results.
	Name string
	// ReserveTime is how long a seat is kept between a player's join attempt and their join request.
	ReserveTime time.Duration
	// BoardDays is how many days before today keep their leaderboards. The records of an older board are
	// moved to Nakama's storage, as Nakama holds every leaderboard in memory. Zero moves none.
	BoardDays int
	// Admit is as [host.Config.Admit]; the player's ID is the Nakama user's. It is asked about a quick player twice: by the
	// RPC, for the bracket, and by the match. A waiting room stands still for it, so it has 2 s to answer.
	Admit func(context.Context, host.Admission) (lobby.Player, error)
	// Results, if it is set, is given every finished game, away from the tick. Until it returns nil
	// it is called again, after the match has ended and after a restart too, so keep each Match.
	Results func(context.Context, lobby.Result) error
}

// DefaultConfig returns matches of the given modes, under the name "racekit".
func DefaultConfig(modes ...lobby.Mode) Config {
	return Config{Lobby: lobby.DefaultConfig(modes...), Name: "racekit", ReserveTime: 10 * time.Second, BoardDays: 30}
}

// Validate reports the first setting that is out of range.
func (c Config) Validate() error {
	switch {
	case len(c.Name) < 1 || len(c.Name) > 32:
		return fmt.Errorf("nakama: Config: %w: Name has %d bytes; it must have from 1 to 32", sim.ErrInvalid, len(c.Name))
	case c.ReserveTime < time.Second || c.ReserveTime > time.Minute:
		return fmt.Errorf("nakama: Config: %w: ReserveTime is %v; it must be from 1s to 1m", sim.ErrInvalid, c.ReserveTime)
	case c.BoardDays < 0 || c.BoardDays > 36500:
		return fmt.Errorf("nakama: Config: %w: BoardDays is %d; it must be from 0 to 36500", sim.ErrInvalid, c.BoardDays)
	}
	if i := slices.IndexFunc(c.Lobby.Modes, func(m lobby.Mode) bool { return m.SkillRange != 0 }); i >= 0 {
		return fmt.Errorf("nakama: Config: %w: mode %q has a SkillRange, and matches are not found by skill: use Nakama's matchmaker", sim.ErrInvalid, c.Lobby.Modes[i].Name)
	}
	return c.Lobby.Validate()
}

func (c *Config) mode(name string) (*lobby.Mode, error) {
	if i := slices.IndexFunc(c.Lobby.Modes, func(m lobby.Mode) bool { return m.Name == name }); i >= 0 {
		return &c.Lobby.Modes[i], nil
	}
	return nil, fmt.Errorf("%w: there is no mode %.64q", sim.ErrInvalid, name)
}

// Register adds the match handler and the RPC to a server.
//
// To open a match from your own matchmaking, call MatchCreate with the handler's name and the
// parameters "mode" and "kind" (quick, private or rookie). Add "user" to say who must be first in,
// and "bracket" if Admit gives a quick match's players one.
func Register(initializer runtime.Initializer, config Config) error {
	if err := config.Validate(); err != nil {
		return err
	}
	n := newNode(&config)
	return errors.Join(
		initializer.RegisterRpc(config.Name+"_join", n.find),
		initializer.RegisterMatch(config.Name, n.newMatch),
	)
}
