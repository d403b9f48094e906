package wire

import "github.com/racekit-go/racekit/internal/wireform"

// Message is what a server sends. One part is set.
type Message struct {
	Frame   *wireform.Frame   `json:"frame,omitempty"`
	Strip   *wireform.Strip   `json:"strip,omitempty"`
	Order   *wireform.Order   `json:"order,omitempty"`
	Pong    *wireform.Ping    `json:"pong,omitempty"`
	Event   *Event            `json:"event,omitempty"`
	Shove   *wireform.Shove   `json:"shove,omitempty"`
	State   *State            `json:"state,omitempty"`
	Course  *wireform.Course  `json:"course,omitempty"`
	Welcome *wireform.Welcome `json:"welcome,omitempty"`
	Seated  *wireform.Seated  `json:"seated,omitempty"`
	Board   *Board            `json:"board,omitempty"`
	Rooms   *Rooms            `json:"rooms,omitempty"`
	Error   *Error            `json:"error,omitempty"`
	// Custom is the view of a studio's own game.
	Custom []byte          `json:"custom,omitempty"`
	Yours  *wireform.Yours `json:"yours,omitempty" since:"3"`
	// Poses take the place of a Frame.
	Poses wireform.Poses `json:"-" codec:"-"`
}

// Event is something that happened. Ignore a kind that you do not know. A rule's event NAME has the Kind
// "rule NAME", or "secret NAME" if the rule is secret.
type Event struct {
	Kind string `json:"kind"`
	Seat int    `json:"seat"` // or -1
	Time int64  `json:"time"`
	Data string `json:"data,omitempty"` // of a game's message, or a rule's event
	// Serious is set for a violation that costs the player the result. Amount is its size, in thousandths.
	Serious bool  `json:"serious,omitempty" since:"3"`
	Amount  int32 `json:"amount,omitempty" since:"3"`
	// Push is the change in velocity that a rule gives a car that an engine simulates.
	Push *wireform.Point `json:"push,omitempty" since:"3"`
}

// State is the room and its game. It is sent when they change, and replaces the last.
type State struct {
	Room     string `json:"room"`
	Mode     string `json:"mode"`
	Kind     string `json:"kind"`
	Phase    string `json:"phase"`
	Code     string `json:"code"`
	Listed   bool   `json:"listed"`
	Ranked   bool   `json:"ranked"`
	Held     bool   `json:"held"`
	Host     int    `json:"host"`
	StartsIn int64  `json:"starts_in"`
	Day      string `json:"day"`
	Seats    []Seat `json:"seats"`
	Set      *Set   `json:"set,omitempty"`
	// Match is in the protocol's form. A client's view has it in that of package drag.
	Match *wireform.Match `json:"match,omitempty"`

	Spectators int `json:"spectators,omitempty"`
	// NewHostIn is how long a host who is away has left before another player takes over.
	NewHostIn int64 `json:"new_host_in,omitempty"`
	// Track is the one that has been chosen for the room, if any.
	Track wireform.Track `json:"track,omitzero" since:"3"`
}

// Seat is one place in a room.
type Seat struct {
	Occupant string `json:"occupant"`
	Name     string `json:"name"`
	Colour   int    `json:"colour"`
	Presence string `json:"presence"`
	Rookie   bool   `json:"rookie"`

	Role    string  `json:"role,omitempty"`
	Loadout Loadout `json:"loadout,omitzero"`

	// Once a finished game has been rated, these are the player's rating and what the game added to it.
	Rating       int `json:"rating,omitempty" since:"3"`
	RatingChange int `json:"rating_change,omitempty" since:"3"`
}

// Board is part of a day's leaderboard. If it has no Day it is of a mode's ratings, which are its lines' Points.
type Board struct {
	Mode   string    `json:"mode"`
	Day    string    `json:"day"`
	Top    []Placing `json:"top"`
	Around []Placing `json:"around"` // the player's own, if any, and its neighbours
	// Season is that of the ratings, or empty if they are everybody's.
	Season string `json:"season,omitempty" since:"3"`
}

// Placing is one line of a [Board].
type Placing struct {
	Rank   int    `json:"rank"`
	Name   string `json:"name"`
	Points int    `json:"points"`
	Time   int64  `json:"time"`
	Own    bool   `json:"own"`
	// Estimate is set if some of the Time is one, as a race was not finished.
	Estimate bool `json:"estimate,omitempty" since:"3"`
}

// Rooms is the directory of listed rooms.
type Rooms struct {
	Listed []Listing `json:"listed"`
}

// Listing is one room that can be joined by its code.
type Listing struct {
	Code   string `json:"code"`
	Mode   string `json:"mode"`
	Host   string `json:"host"`
	People int    `json:"people"`
	// A hosted race has these, as in a [Set].
	Laps int `json:"laps,omitempty"`
	Pace int `json:"pace,omitempty"`

	Track wireform.Track `json:"track,omitzero" since:"3"`
}
