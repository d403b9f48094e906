package wire

import (
	"errors"

	"github.com/racekit-go/racekit/drag"
	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/internal/refusal"
	"github.com/racekit-go/racekit/netplay"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"

	"github.com/racekit-go/racekit/internal/names"
)

// Error is a refusal. It matches, by [errors.Is], another with its Code, and the racekit error that its code stands for.
type Error struct {
	Code string `json:"code"`
	Text string `json:"text"`
	// Fatal is set if the server closes the connection next.
	Fatal bool `json:"fatal"`
	// Request is "join", "custom", "say", "rule" or the kind of the command, if it refuses one of those.
	Request string `json:"request"`
	// URL is where a redirect leads.
	URL string `json:"url"`
}

// The refusals that belong to the protocol.
var (
	ErrVersion     = &Error{Code: "version", Text: "the client and the server are of releases that cannot play together"}
	ErrDenied      = &Error{Code: "denied", Text: "the player is not allowed in"}
	ErrFlood       = &Error{Code: "flood", Text: "too many requests"}
	ErrGuesses     = &Error{Code: "guesses", Text: "too many wrong invite codes; wait a minute"}
	ErrSilent      = &Error{Code: "silent", Text: "nothing was heard from the client"}
	ErrSlow        = &Error{Code: "slow", Text: "the client cannot keep up"}
	ErrReplaced    = &Error{Code: "replaced", Text: "another connection has taken the seat"}
	ErrRedirect    = &Error{Code: "redirect", Text: "the room is on another host"}
	ErrUnavailable = &Error{Code: "unavailable", Text: "the server cannot do that just now; try again"}
	ErrNoRoom      = &Error{Code: "no_room", Text: "there is no such room"}
	ErrRefused     = &Error{Code: "refused", Text: "the game does not allow that"}
	ErrInternal    = &Error{Code: "internal", Text: "the server failed"}
)

// codes are tried in order, so the particular come before the general.
var codes = []struct {
	code string
	err  error
}{
	{"name_too_long", names.ErrTooLong}, {"name_empty", names.ErrEmpty}, {"name_control", names.ErrControl}, {"name_not_text", names.ErrNotText},
	{"code", refusal.ErrCode}, {"started", refusal.ErrStarted}, {"full", refusal.ErrFull}, {"too_many_rooms", refusal.ErrTooManyRooms},
	{"token", refusal.ErrToken}, {"seat_lost", refusal.ErrSeatLost}, {"no_seat", refusal.ErrStale}, {"not_host", refusal.ErrNotHost},
	{"barred", refusal.ErrBarred}, {"too_often", refusal.ErrTooOften}, {ErrUnavailable.Code, refusal.ErrDraining},
	{"teleport", race.ErrTeleport}, {"speed", race.ErrSpeed}, {"hit", race.ErrHit},
	{"repeated", drag.ErrRepeated}, {"covered", drag.ErrCovered}, {"too_many_presses", drag.ErrTooManyPresses},
	{"no_entry", scoring.ErrNoEntry}, {"too_large", netplay.ErrTooLarge},
	{"phase", sim.ErrPhase}, {"invalid", codec.ErrRange}, {"malformed", sim.ErrCorrupt}, {"invalid", sim.ErrInvalid},
}

// ErrorOf returns a new Error that tells a client of err. One of no known kind is
// [ErrInternal], without its text, which is not for clients.
func ErrorOf(err error) *Error {
	if known := new(Error); errors.As(err, &known) {
		copied := *known
		return &copied
	}
	for _, c := range codes {
		if errors.Is(err, c.err) {
			return &Error{Code: c.code, Text: err.Error()}
		}
	}
	return ErrorOf(ErrInternal)
}

func (e *Error) Error() string { return e.Text }

// Is implements the matching of [errors.Is].
func (e *Error) Is(target error) bool {
	if other, ok := target.(*Error); ok {
		return other.Code == e.Code
	}
	for _, c := range codes {
		if c.code == e.Code {
			return errors.Is(c.err, target)
		}
	}
	return false
}

// Refusal returns the message that refuses a request for a reason.
func (r *Request) Refusal(reason error) *Message {
	e := ErrorOf(reason)
	switch {
	case r.Join != nil:
		e.Request = "join"
	case r.Command != nil:
		e.Request = string(r.Command.Kind)
	case r.Custom != nil:
		e.Request = "custom"
	case r.Say != "":
		e.Request = "say"
	case r.Rule != nil:
		e.Request = "rule"
	}
	return &Message{Error: e}
}
