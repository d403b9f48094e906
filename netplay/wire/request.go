package wire

import "github.com/racekit-go/racekit/internal/wireform"

// Request is what a client sends. Exactly one part is set.
type Request struct {
	Drive   *wireform.Drive  `json:"drive,omitempty"`
	Report  *wireform.Report `json:"report,omitempty"`
	Ping    *wireform.Ping   `json:"ping,omitempty"`
	Press   *wireform.Press  `json:"press,omitempty"`
	Hello   *Hello           `json:"hello,omitempty"`
	Join    *Join            `json:"join,omitempty"`
	Command *Command         `json:"command,omitempty"`
	// Custom is for a studio's own game.
	Custom []byte `json:"custom,omitempty"`
	// Say is a message for the game, such as chat or an emote.
	Say    string           `json:"say,omitempty"`
	Rule   *Rule            `json:"rule,omitempty"`
	Follow *wireform.Follow `json:"follow,omitempty"`
	// Poses are those of the cars that the client's engine simulates.
	Poses wireform.Poses `json:"-" codec:"-"`
}

// Pong returns the answer to a request that is a ping, or nil for any other.
func (r *Request) Pong() *Message {
	if r.Ping == nil {
		return nil
	}
	return &Message{Pong: &wireform.Ping{Sent: r.Ping.Sent}}
}

// Hello is the first request. The server answers in its encoding from then on.
type Hello struct {
	Version int `json:"version"`
	// Player is whatever the server's authentication asks for. By default it is the
	// player's id, which the client makes up, keeps and shows to nobody.
	Player string `json:"player"`
	// Predict asks for what racekit's own physics needs to run on the client.
	Predict bool `json:"predict"`
	// Tolerant says that the client ignores msgpack fields that it does not know. Those of earlier releases refuse them.
	Tolerant bool `json:"tolerant,omitempty" since:"3"`
	// Poses says that the client reads packed poses, as a room whose cars an engine simulates needs. It implies Tolerant.
	Poses bool `json:"poses,omitempty" since:"3"`
}

// Way is a way to join.
type Way string

// The ways to join, with the field that each uses.
const (
	JoinQuick Way = "quick" // Mode
	JoinHost  Way = "host"  // Mode
	JoinCode  Way = "code"  // Code
	JoinToken Way = "token" // Token
	JoinWatch Way = "watch" // Code, or Room if it is not private
)

// Join asks for a seat. The answer is a [Message] with Seated or Error.
type Join struct {
	Way    Way    `json:"way"`
	Mode   string `json:"mode"`
	Code   string `json:"code"`
	Token  string `json:"token"`
	Name   string `json:"name"`
	Rookie bool   `json:"rookie"`
	// Redirected is set after following a redirect.
	Redirected bool   `json:"redirected"`
	Room       string `json:"room,omitempty"`
	// Loadout is only a request, as is Name: the server decides.
	Loadout Loadout `json:"loadout,omitzero"`
}

// Loadout is what a player races with.
type Loadout struct {
	Vehicle string `json:"vehicle"`
	Class   string `json:"class"`
	Livery  string `json:"livery"`
	Extra   string `json:"extra"`
}

// Rule is a command to one of the race's rules.
type Rule struct {
	Kind string `json:"kind"`
	Data string `json:"data"`
}

// CommandKind says what a [Command] is.
type CommandKind string

// The kinds of command, with the fields that each uses.
const (
	CommandStart   CommandKind = "start"
	CommandLeave   CommandKind = "leave"
	CommandAgain   CommandKind = "again"
	CommandSlot    CommandKind = "slot"    // Slot, On for a bot
	CommandList    CommandKind = "list"    // On
	CommandOptions CommandKind = "options" // Laps, Pace
	CommandRespawn CommandKind = "respawn"
	CommandBack    CommandKind = "back"
	CommandReady   CommandKind = "ready"
	CommandName    CommandKind = "name"    // Name, and with no seat Mode and Day; answered with a Board
	CommandBoard   CommandKind = "board"   // Mode, and Day or else today; needs no seat
	CommandRooms   CommandKind = "rooms"   // needs no seat
	CommandLoadout CommandKind = "loadout" // Loadout
	CommandRatings CommandKind = "ratings" // Mode, and a Day of the season or else today; needs no seat; answered with a Board
	CommandTrack   CommandKind = "track"   // Track
)

// Command is anything that a player does now and then. A refusal is an [Error].
type Command struct {
	Kind CommandKind `json:"kind"`
	Slot int         `json:"slot"`
	On   bool        `json:"on"`
	Laps int         `json:"laps"`
	Pace int         `json:"pace"` // percent
	Name string      `json:"name"`
	Mode string      `json:"mode"`
	Day  string      `json:"day"` // as 2026-12-25

	Loadout Loadout `json:"loadout,omitzero"`
	Track   string  `json:"track,omitempty" since:"3"` // its id
}
