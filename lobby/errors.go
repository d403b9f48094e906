package lobby

import (
	"github.com/racekit-go/racekit/internal/names"
	"github.com/racekit-go/racekit/internal/refusal"
)

// Reasons for refusing to seat a player.
var (
	// ErrCode is an invite code that no room has.
	ErrCode = refusal.ErrCode
	// ErrStarted is an invite to a room whose game has begun.
	ErrStarted = refusal.ErrStarted
	// ErrFull is a room with no seat to spare.
	ErrFull = refusal.ErrFull
	// ErrTooManyRooms is a lobby that may open no more.
	ErrTooManyRooms = refusal.ErrTooManyRooms
	// ErrDraining is a lobby that starts no more games. See [Lobby.Drain].
	ErrDraining = refusal.ErrDraining
	// ErrBarred is a player who has been barred from the room.
	ErrBarred = refusal.ErrBarred
	// ErrToken is text that was never a reconnect token.
	ErrToken = refusal.ErrToken
	// ErrSeatLost is a token whose seat was given up, or whose room has closed.
	ErrSeatLost = refusal.ErrSeatLost
)

// Reasons for refusing a command.
var (
	// ErrStale is a ticket whose connection has dropped or been replaced.
	ErrStale = refusal.ErrStale
	// ErrTooOften is a player who has sent too many messages, loadouts or commands just now.
	ErrTooOften = refusal.ErrTooOften
	// ErrNotHost is a command that only the room's host may give.
	ErrNotHost = refusal.ErrNotHost
)

// MaxName is the longest name, in characters. The error for a name that is refused matches [sim.ErrInvalid].
const MaxName = names.Max
