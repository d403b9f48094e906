package lobby

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/matching"
	"github.com/racekit-go/racekit/internal/venue"
	"github.com/racekit-go/racekit/sim"
)

// maxSeats is the most seats that a mode can have.
const maxSeats = 128

// Config is the rules of a lobby's rooms.
type Config struct {
	Modes []Mode
	// Quick, Private and Rookie say when each kind of room starts.
	Quick, Private, Rookie StartRule

	// Grace is how long a seat is held for a player who drops while waiting.
	Grace time.Duration
	// HostAway is how long a host may be away before another player takes over.
	HostAway time.Duration
	// Idle closes a room that is waiting or finished when nothing is done for this long.
	Idle time.Duration
	// MaxCatchUp is the most time that one call of [Room.Advance] plays. The rest is lost.
	MaxCatchUp time.Duration
	MaxRooms   int
	// Zone decides when one day's tracks give way to the next's.
	Zone *time.Location
	// KeepResults has each room keep the [Result] of every game, in its checkpoints too, until it is [Room.Delivered].
	KeepResults bool
	// KeepPieces does the same for each [Piece] of a recording. Without it they are thrown away.
	KeepPieces bool
	// PrivateGrace lets a host go away to send the invite code. A waiting private room is kept this long with nobody
	// connected, and so is the seat of the first of its people to have come. It never shortens Grace or a mode's Empty.
	PrivateGrace time.Duration
}

// DefaultConfig returns the rally rules, for the given modes.
func DefaultConfig(modes ...Mode) Config {
	return Config{
		Modes: modes,
		Quick: Timer{AfterArrival: 8 * time.Second, AfterOpening: 30 * time.Second}, Private: OnRequest{}, Rookie: Timer{},
		Grace: 30 * time.Second, PrivateGrace: 10 * time.Minute, HostAway: 30 * time.Second, Idle: 30 * time.Minute,
		MaxCatchUp: time.Second, MaxRooms: 100_000, Zone: time.UTC,
	}
}

const longestTimer = 1000 * time.Hour

// Validate reports the first setting that is out of range.
func (c Config) Validate() error {
	for i, m := range c.Modes {
		repeated := slices.ContainsFunc(c.Modes[:i], func(other Mode) bool { return other.Name == m.Name })
		if err := check.First(fmt.Sprintf("lobby: Mode %q", m.Name),
			check.Range("the length of Name", len(m.Name), 1, 64),
			check.That(!repeated, "another has its Name"),
			check.Range("Seats", m.Seats, 1, maxSeats),
			check.Range("MinSeats", m.MinSeats, 0, m.Seats),
			check.That(!m.NoBots || !m.Fill && m.MinSeats == 0, "Fill and MinSeats need bots, and it has NoBots"),
			check.Range("SkillRange", m.SkillRange, 0, matching.AnySkill),
			check.Range("Empty", m.Empty, time.Millisecond, longestTimer),
			check.Range("Spectators", m.Spectators, 0, 1000),
			check.Range("SpectatorDelay", m.SpectatorDelay, 0, 5*time.Minute),
			check.Range("the length of Rotation", len(m.Rotation), 0, maxRotation),
			check.That(!slices.Contains(m.Rotation, ""), "its Rotation has an empty id"),
			check.That(m.Store.Get != nil || len(m.Rotation) == 0 && m.HostTracks == nil, "Rotation and HostTracks need a Store in the game's config"),
			check.That(m.NewGame != nil, "NewGame is nil"),
		); err != nil {
			return err
		}
		if _, err := m.newGame(); err != nil {
			return fmt.Errorf("lobby: Mode %q: %w", m.Name, err)
		}
	}
	return check.First("lobby: Config",
		check.That(len(c.Modes) > 0, "there are no Modes"),
		check.That(c.Quick != nil && c.Private != nil && c.Rookie != nil, "a StartRule is nil"),
		check.Range("Grace", c.Grace, 0, longestTimer),
		check.Range("PrivateGrace", c.PrivateGrace, 0, longestTimer),
		check.Range("HostAway", c.HostAway, 0, longestTimer),
		check.Range("Idle", c.Idle, time.Second, longestTimer),
		check.Range("MaxCatchUp", c.MaxCatchUp, 50*time.Millisecond, time.Hour),
		check.Range("MaxRooms", c.MaxRooms, 1, 100_000_000),
		check.That(c.Zone != nil, "Zone is nil"),
	)
}

// Mode is a game that rooms can play. The game's package makes one.
type Mode struct {
	Name string
	// A room has Seats, at most 128, and bots make up the numbers to at least MinSeats.
	Seats, MinSeats int
	// Fill starts a private room's slots as bots, which give way to people once no slot is open.
	Fill bool
	// NoBots keeps bots out of every room, for a game that has nothing to drive them.
	NoBots bool
	// PrivateOnly refuses quick races.
	PrivateOnly bool
	// Rookies seats a rookie who asks for a quick race in a rookie room.
	Rookies bool
	// Ranked makes its quick rooms give [Room.Entries] for a leaderboard.
	Ranked bool
	// SkillRange, if it is not zero, matches quick rooms by their players' Skill. A room accepts a player who is within this
	// of its people's mean. The range grows by as much again every 2 s, and takes in everybody for the last 3 s before the start.
	SkillRange int
	// Empty closes a room that has had nobody connected for this long.
	Empty time.Duration

	// BotName names a room's nth bot, from 0. If it is nil, they are numbered.
	BotName func(kind Kind, n int) string
	// BotLoadout, if it is set, gives a room's nth bot its loadout.
	BotLoadout func(n int) Loadout
	// Equip, if it is set, returns the loadout that a player gets for the one that they ask for, or refuses it.
	Equip func(asked Loadout) (Loadout, error)
	// Spectators is how many may watch a room over netplay, and SpectatorDelay how much later than its players they see it.
	// A finished room stays open for that long after its players have gone.
	Spectators     int
	SpectatorDelay time.Duration
	// Prepare, if it is set, does the slow part of starting a game with a [Field]'s day and seed, such as generating
	// its tracks and planning its AI's lines, and keeps the results for the game to find. A server may call it ahead of
	// time, from another goroutine: see [Room.Preparation]. The game must not count on that.
	Prepare func(day sim.Day, seed uint64)
	// Rotation has the ids of up to 64 tracks of the Store, which new rooms take in turn. [New] loads them.
	Rotation []string
	// HostTracks, if it is set, reports whether a room's host may choose a track that is not in the Rotation. It must be quick.
	HostTracks func(id string) bool
	// Store is set by the game's package, from its config's. With one, the mode's functions must be safe for concurrent use.
	Store venue.Store
	// NewGame returns the game for one room, to start or to restore.
	NewGame func() (Game, error)
}

func (m *Mode) newGame() (game Game, err error) {
	defer check.Contain(&err)
	game, err = m.NewGame()
	return game, cmp.Or(err, check.That(game != nil, "NewGame gave nil"))
}

// Kind is how players get into a room.
type Kind uint8

// The kinds of room.
const (
	Quick   Kind = iota // with strangers, and bots in every empty seat
	Private             // by invite code, under a host
	Rookie              // one new player, and bots
	Booked              // only by [Lobby.Reserve]; it starts once they have all come
)

// String returns the kind's name in lower case.
func (k Kind) String() string { return check.Name(k, "quick", "private", "rookie", "booked") }
