package wire

import "github.com/racekit-go/racekit/netplay/internal/wireform"

// Request is what a client sends. Exactly one part is set.
type Request struct {
	Drive   *Drive           `json:"drive,omitempty"`
	Report  *wireform.Report `json:"report,omitempty"`
	Ping    *Ping            `json:"ping,omitempty"`
	Press   *wireform.Press  `json:"press,omitempty"`
	Hello   *Hello           `json:"hello,omitempty"`
	Join    *Join            `json:"join,omitempty"`
	Command *Command         `json:"command,omitempty"`
	// Custom is for a studio's own game.
	Custom []byte `json:"custom,omitempty"`
	// Say is a message for the game, such as chat or an emote.
	Say    string  `json:"say,omitempty"`
	Rule   *Rule   `json:"rule,omitempty"`
	Follow *Follow `json:"follow,omitempty"`
}

// Hello is the first request. The server answers in its encoding from then on.
type Hello struct {
	Version int `json:"version"`
	// Player is whatever the server's authentication asks for. By default it is the
	// player's id, which the client makes up, keeps and shows to nobody.
	Player string `json:"player"`
	// Predict asks for what racekit's own physics needs to run on the client.
	Predict bool `json:"predict"`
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

// Follow is for a racekit client that runs the race itself. It asks for the race's state, and for
// everybody's inputs from then on. The server sends a client the state twice a second at most.
type Follow struct {
	Course   int  `json:"course"`
	Mismatch bool `json:"mismatch"` // the client's race has gone otherwise than the server's
	Stop     bool `json:"stop"`     // go back to frames of cars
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
}

// Ping has its Sent sent straight back. It also shows that the client is still there, and says for the host's metrics how it is doing.
type Ping struct {
	Sent int64 `json:"sent"` // on any clock of the client's
	// Trip is the latest round trip that has been measured since the last ping, in ms from 1, or 0 for none.
	Trip int32 `json:"trip,omitempty"`
	// Rollbacks is how often the client has predicted its race anew since the last ping, and Redone is how many ticks that took back.
	Rollbacks int32 `json:"rollbacks,omitempty"`
	Redone    int32 `json:"redone,omitempty"`
}

// Pong returns the answer to a ping.
func (p *Ping) Pong() *Message { return &Message{Pong: &Ping{Sent: p.Sent}} }

// MaxInputs is the most in one [Drive].
const MaxInputs = 32

// Drive carries a car's latest inputs, the oldest first. Repeat some in case one is lost.
type Drive struct {
	Course int     `json:"course"`
	Inputs []Input `json:"inputs"`
}

// Input is the controls, which hold until the next. One whose Number is not above the last's is ignored.
type Input struct {
	Number    int64  `json:"number"` // from 1, in each course and connection
	Tick      int64  `json:"tick"`   // of the race, from which it applies; 0 for at once
	Steer     int8   `json:"steer"`
	Throttle  int8   `json:"throttle"`
	Brake     int8   `json:"brake"`
	Handbrake int8   `json:"handbrake"`
	Nitro     bool   `json:"nitro"`
	Buttons   uint16 `json:"buttons,omitempty"`
}
