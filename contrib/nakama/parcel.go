package nakama

import (
	"encoding/json"
	"fmt"
	"sync/atomic"

	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/sim"
)

// In base64, the largest parcel is still under the 256 MB that PostgreSQL allows a JSON string.
var parcelFormat = codec.Format{Name: "nakama parcel", Version: 1, MaxSize: 128 << 20}

// parcel is a game's result on its way to one destination. Until it arrives it is an object in Nakama's storage.
type parcel struct {
	key string // in storage
	contents

	stored, delivered atomic.Bool
	released          atomic.Bool // the outbox has finished with it, or has left it to a later sweep
}

// contents has one of its fields set.
type contents struct {
	Entry  *boardEntry
	Result *lobby.Result // for the Results hook
}

// storedParcel is an object's value, which Nakama requires to be JSON. The contents are
// sealed rather than written as JSON, which PostgreSQL refuses if any text holds a NUL.
type storedParcel struct {
	Sealed []byte `json:"sealed"`
}

// safe reports whether the parcel would outlive a crash.
func (p *parcel) safe() bool { return p.stored.Load() || p.delivered.Load() }

// String gives a leaderboard entry in full, so that an operator could write it from the log.
func (p *parcel) String() string {
	if e := p.Entry; e != nil {
		return fmt.Sprintf("the result for leaderboard %s, user %s, name %q, %d points in %d ms", e.Board, e.User, e.Name, e.Points, e.Time.Milliseconds())
	}
	return "the result of " + p.Result.Match
}

func (p *parcel) encode() (string, error) {
	sealed, err := codec.Seal(nil, parcelFormat, &p.contents)
	if err != nil {
		return "", err
	}
	value, err := json.Marshal(storedParcel{sealed})
	return string(value), err
}

func decodeParcel(key, value string) (*parcel, error) {
	var stored storedParcel
	if err := json.Unmarshal([]byte(value), &stored); err != nil {
		return nil, codec.Corrupt(err)
	}
	p := &parcel{key: key}
	if err := codec.Open(stored.Sealed, parcelFormat, &p.contents); err != nil {
		return nil, err
	}
	if (p.Entry == nil) == (p.Result == nil) {
		return nil, fmt.Errorf("%w: it must hold either a leaderboard entry or a result", sim.ErrCorrupt)
	}
	p.stored.Store(true)
	return p, nil
}
